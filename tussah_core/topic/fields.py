"""Fills a topic's fields from a record's specs, categories and name, or a variant's options."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from tussah_core.text.words import normalize, normalize_in_place
from tussah_core.topic.categories import category_field
from tussah_core.topic.measure_field import NUMBER, MeasureField, in_figures
from tussah_core.topic.schema import Topic
from tussah_core.topic.word_field import MAX_VALUE_LENGTH, WordField
from tussah_core.trade.prices import tidy
from tussah_core.trade.units import SPELLINGS, any_word

MAX_VALUES = 20

_JOIN = r" ?(?:[-~–/、x×*至]|to) ?"
LABEL_OPENING = re.compile("^(产品|商品|主要|请?选择|product|item|main|(select|choose)(your)?)")
# An option with such a label may be about anything, as a name may.
_ANY_OPTION = re.compile(
    r"(options?|title|variants?|variation|style|type|size|choice|规格|款式|型号|选项|类型|尺寸)?\d*"
)
# A percentage in a name is a share only for a field with such a label.
_MADE_OF = ("material", "composition", "材质", "成分")


def _label_key(label: str) -> str:
    return re.sub(r"[\W_]+", "", normalize(label))


class FieldFiller:
    def __init__(self, topic: Topic) -> None:
        self._names = list(topic.fields)
        self._words: dict[str, WordField] = {}
        self._measures: dict[str, MeasureField] = {}
        self._labels: dict[str, list[str]] = {}
        for name, field in topic.fields.items():
            labels = [name, field.title, *field.labels]
            for key in {_label_key(label) for label in labels} - {""}:
                self._labels.setdefault(key, []).append(name)
            if field.unit:
                self._measures[name] = MeasureField(field.unit, field, labels)
            else:
                self._words[name] = WordField(field, topic)
        self._listed = [name for name in self._words if topic.fields[name].values]
        self._category = category_field(topic)
        made_of = {name for label in _MADE_OF for name in self._labels.get(label, ())}
        self._made_of = [name for name in self._listed if name in made_of]
        # A unit of the trade's own, such as momme, says which field it is wherever it stands.
        self._own_units = [name for name, m in self._measures.items() if m.unit not in SPELLINGS]
        units = SPELLINGS.union(*(measure.own_names for measure in self._measures.values()))
        self._quantity = re.compile(
            rf"(?<![\d.])({NUMBER}(?:{_JOIN}{NUMBER}){{0,5}})(?!\d)"
            rf"(?: ?(?:± ?{NUMBER} ?)?[(-]?({any_word(units)}|%))?"
        )
        # Labels and values repeat from row to row.
        self._fields_for = lru_cache(maxsize=4096)(self._match_label)
        self._read = lru_cache(maxsize=16384)(self._read_value)
        self.read_shares = lru_cache(maxsize=4096)(self._read_shares)
        self._values = {n: lru_cache(maxsize=4096)(m.values) for n, m in self._measures.items()}

    def fill(
        self, name: str, specs: Mapping[str, str], categories: Sequence[str] = ()
    ) -> dict[str, list[str]]:
        """Each field's values, in the topic's order. Fields without any are left out."""
        if not self._names:
            return {}
        found = self._from_specs(specs)
        if len(found) < len(self._names) and (self._listed or self._measures or categories):
            named = self._from_name(in_figures(normalize(name)))
            if (field := self._category) and categories:
                named[field] = self._from_categories(field, categories, named.get(field, []))
            found = named | found
        return self._in_order(found)

    def fill_options(self, options: Mapping[str, str]) -> dict[str, list[str]]:
        """The fields that a variant's options fill. "Length: 50 cm" gives no width."""
        found = self._from_specs(options)
        for label, value in options.items():
            anything = _ANY_OPTION.fullmatch(LABEL_OPENING.sub("", _label_key(label)))
            named = self._from_name(in_figures(normalize(value)))
            if anything and not self.knows(label):
                found = {field: values for field, values in named.items() if values} | found
            for field in self._own_units:
                # Under another label, 5mm is more likely a length than a weight of silk.
                if field in named and self._measures[field].names_own_unit(normalize(value)):
                    found.setdefault(field, named[field])
        return self._in_order(found)

    def shares(self, name: str, specs: Mapping[str, str]) -> dict[str, list[tuple[str, Decimal]]]:
        """For each field, the values whose percentage the specs give, or else the name."""
        found: dict[str, list[tuple[str, Decimal]]] = {}
        if "%" not in (texts := name + "".join(specs.values())) and "％" not in texts:
            return found
        for label, value in specs.items():
            for field in self._fields_for(label)[0] if "%" in value or "％" in value else ():
                if pairs := self.read_shares(field, value):
                    found.setdefault(field, []).extend(pairs)
        for field in self._made_of if "%" in name or "％" in name else ():
            if pairs := self._words[field].shares_in_name(normalize(name)):
                found.setdefault(field, pairs)
        return found

    def _read_shares(self, field: str, value: str) -> list[tuple[str, Decimal]]:
        pairs = self._words[field].shares(value) if field in self._words else ()
        return [(part, share) for part, share in pairs if share]

    def _from_specs(self, specs: Mapping[str, str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for label, value in specs.items():
            fields, unit = self._fields_for(label)
            for field in fields:
                if values := self._read(field, value, unit):
                    found.setdefault(field, []).extend(values)
        return found

    def _from_categories(
        self, field: str, categories: Sequence[str], named: list[str]
    ) -> list[str]:
        """The listed values in the narrowest category that has any, or else the shop's words."""
        words = self._words[field]
        own = [words.canonical(each) for each in categories if len(each) <= MAX_VALUE_LENGTH]
        if field not in self._listed:
            return own
        listed = next(filter(None, (words.find(normalize(c)) for c in reversed(categories))), [])
        # In "Scarves & Ties", the name says which.
        return [value for value in listed if value in named] or listed or named or own[-1:]

    def _in_order(self, found: dict[str, list[str]]) -> dict[str, list[str]]:
        return {
            field: list(dict.fromkeys(values))[:MAX_VALUES] if len(values) > 1 else values[:]
            for field in self._names
            if (values := found.get(field))
        }

    def knows(self, label: str) -> bool:
        """Whether a spec with this label fills a field."""
        return bool(self._names and self._fields_for(label)[0])

    def read(self, field: str, value: str) -> list[str]:
        """The values in text that is known to be about `field`."""
        return list(dict.fromkeys(self._read(field, value, None)))[:MAX_VALUES]

    def is_measure(self, field: str) -> bool:
        return field in self._measures

    def quantities(self, field: str, text: str) -> list[tuple[str, list[str]]]:
        """The quantities in running text that belong to a field: as written, and as values."""
        plain = normalize_in_place(text) if field in self._measures else ""
        return [
            (text[match.start() : match.end()], self._measures[field].values(*match.groups()))
            for match in self._quantity.finditer(plain)
            if match[2] and self._measured_by(match) == field
        ]

    def write(self, field: str, values: Sequence[str], like: str = "") -> str:
        """Text that gives these values. It spells the unit as `like` does, if that has the same."""
        if field not in self._measures or not values:
            return ", ".join(values)
        number = "/".join(values)
        alike = re.sub(rf"^{NUMBER}(?:{_JOIN}{NUMBER})*", number, like)
        is_same = self.read(field, alike) == values
        return alike if is_same else f"{number} {self._measures[field].unit}"

    def canonical(self, field: str, typed_value: str) -> str:
        """The stored form of a value that someone typed: `1.14 m` gives `114`."""
        value = tidy(typed_value)
        if field in self._words:
            return self._words[field].canonical(value)
        values = self._read(field, value, None) if field in self._measures else ()
        return values[0] if len(values) == 1 else value

    def _match_label(self, label: str) -> tuple[list[str], str | None]:
        """The fields that a label fills, and the unit that it names, as in 门幅(cm)."""
        if fields := self._labels.get(_label_key(label)):
            return fields, None
        bare, *notes = re.split(r"[(\[/,]", normalize(label))
        note = notes[0].strip(" )]:") if notes else ""
        key = _label_key(bare)
        key = key if key in self._labels else LABEL_OPENING.sub("", key)
        return self._labels.get(key, []), note if note in SPELLINGS else None

    def _read_value(self, field: str, value: str, unit: str | None) -> tuple[str, ...]:
        if field in self._words:
            return tuple(self._words[field].read(value))
        quantities = self._quantity.findall(in_figures(normalize(value)))
        quantities = [pair for pair in quantities if pair[1]] or quantities
        values: list[str] = []
        first_unit = None
        for numbers, written in quantities:
            # In "114cm (45 inches)" the second only repeats the first.
            if first_unit in (None, written) and (
                more := self._measures[field].values(numbers, written or unit)
            ):
                first_unit = written
                values += more
        return tuple(values)

    def _from_name(self, name: str) -> dict[str, list[str]]:
        found = {field: self._words[field].find(name) for field in self._listed}
        for match in self._quantity.finditer(name) if self._measures else ():
            if match[2] and (field := self._measured_by(match)):
                found.setdefault(field, []).extend(self._values[field](match[1], match[2]))
        return found

    def _measured_by(self, match: re.Match[str]) -> str | None:
        """The one field that a quantity in a name belongs to."""
        name, (numbers, written) = match.string, match.groups()
        fits = {f: m for f, m in self._measures.items() if self._values[f](numbers, written)}
        for field, measure in fits.items():
            if measure.label_before.search(name, max(0, match.start() - 20), match.start()):
                return field
        for field, measure in fits.items():
            if measure.label_after.match(name, match.end()):
                return field
        around = name[max(0, match.start() - 2) : match.end() + 3]
        if re.search(r"[x×*] ?\d", around):
            return None  # A size such as 90x90cm does not say which side is which.
        owners = [field for field, measure in fits.items() if written in measure.own_names]
        owners = owners or [f for f, measure in fits.items() if measure.is_usual(numbers, written)]
        return owners[0] if len(owners) == 1 else None
