"""Fills a topic's fields from a record's specs, or failing that from its name."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache

from tussah_core.text.han import HAN
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic, TopicField
from tussah_core.trade.prices import parse_number, tidy
from tussah_core.trade.units import SPELLINGS, any_word, convert, unit_name

MAX_VALUE_LENGTH = 40  # Anything longer is a sentence, and no use as a facet value.
MAX_VALUES = 20

_SEPARATORS = re.compile(rf"[,;、|]|(?<!\d)/|/(?!\d)|(?<=[{HAN}]) (?=[{HAN}])")
_EMPTY = frozenset(["", "-", "--", "—", "无", "暂无", "n", "a", "n/a", "none", "null", "见描述"])
_DENIED_BEFORE = re.compile(r"(?:[仿非]|不含|不是|\b(?:faux|fake|imitation|non|not|no)[ -])$")
_DENIED_AFTER = re.compile(r"-(?:like|free|look|feel)\b|般")
_NUMBER = r"\d{1,9}(?:[.,]\d{1,4})?"
_FIGURES = dict(zip("半一两二三四五六七八九十", "0.5 1 2 2 3 4 5 6 7 8 9 10".split(), strict=True))
_SPELLED = re.compile(
    f"(?<![{''.join(_FIGURES)}百千])[{''.join(_FIGURES)}](?=公?斤(?![{''.join(_FIGURES)}]))"
)
_JOIN = r" ?(?:[-~–/、x×*至]|to) ?"


def _label_key(label: str) -> str:
    return re.sub(r"[\W_]+", "", normalize(label))


def _in_figures(text: str) -> str:
    """Writes the weights that traders spell out, such as 半斤 and 两公斤, with digits."""
    return _SPELLED.sub(lambda match: _FIGURES[match[0]], text) if "斤" in text else text


def _number_text(amount: Decimal) -> str:
    return f"{amount.normalize():f}"


class _Words:
    """A field whose values are words."""

    def __init__(self, field: TopicField, topic: Topic) -> None:
        self._values = {normalize(w): value for value, words in field.values.items() for w in words}
        self._values |= {normalize(value): value for value in field.values}
        self._synonyms: dict[str, str] = {}
        for group in topic.synonyms:
            words = [normalize(word) for word in group]
            if value := next((self._values[word] for word in words if word in self._values), None):
                self._values = dict.fromkeys(words, value) | self._values
            else:
                self._synonyms |= dict.fromkeys(words, group[0])
        # An excluded phrase hides the shorter words inside it.
        known = sorted({*self._values, *map(normalize, topic.exclude)} - {""}, key=len)[::-1]
        self._pattern = re.compile("|".join(map(self._whole, known)) or "(?!)")

    @staticmethod
    def _whole(word: str) -> str:
        # The look back follows the first letter, so that the search can skip to that letter.
        start = "(?<![a-z].)" if "a" <= word[0] <= "z" else ""
        end = "(?=(?:e?s)?(?![a-z]))" if "a" <= word[-1] <= "z" else ""
        return re.escape(word[0]) + start + re.escape(word[1:]) + end

    def find(self, text: str) -> list[str]:
        """The vocabulary's values in normalised text."""
        return [
            self._values[match[0]]
            for match in self._pattern.finditer(text)
            if match[0] in self._values
            and not _DENIED_BEFORE.search(text, max(0, match.start() - 11), match.start())
            and not _DENIED_AFTER.match(text, match.end())
        ]

    def read(self, value: str) -> list[str]:
        if listed := self.find(normalize(value)):
            return listed
        parts = [part.strip() for part in _SEPARATORS.split(tidy(value))]
        return [
            self.canonical(part)
            for part in parts
            if len(part) <= MAX_VALUE_LENGTH and part.lower() not in _EMPTY
        ]

    def canonical(self, value: str) -> str:
        key = normalize(value)
        return self._values.get(key) or self._synonyms.get(key) or value


class _Measure:
    """A field whose values are numbers in one unit."""

    def __init__(self, unit: str, field: TopicField, labels: Iterable[str]) -> None:
        self.unit = unit_name(unit)
        self.own_names = {normalize(word) for word in (unit, *field.unit_names) if word}
        label = any_word(normalize(word) for word in labels if word)
        self.label_before = re.compile(rf"(?<![a-z]){label}[ :约为是]{{0,3}}$")
        self.label_after = re.compile(rf" ?{label}(?![ :约]{{0,3}}\d)")

    def values(self, numbers: str, written: str | None) -> list[str]:
        """Numbers such as `44/45` in the field's unit; none if `written` is of another kind."""
        unit = self.unit if not written or written in self.own_names else unit_name(written)
        values = []
        for number in re.findall(_NUMBER, numbers):
            if (amount := parse_number(number)) and (value := convert(amount, unit, self.unit)):
                # Converted values keep four significant figures, or all of their whole part.
                places = max(0, 3 - value.adjusted())
                values.append(_number_text(value if unit == self.unit else round(value, places)))
        return values

    def is_usual(self, numbers: str, written: str) -> bool:
        """Whether a quantity in a name is likely this field's: 1.14m is a width, 5m a length."""
        size = convert(Decimal(1), unit_name(written), self.unit)
        if size is None or written == "in":
            return False
        if Decimal("0.3") < size < 3:
            return True
        return size > 1 and bool(re.fullmatch(r"[1-9]\.\d+", numbers))


class FieldFiller:
    def __init__(self, topic: Topic) -> None:
        self._names = list(topic.fields)
        self._words: dict[str, _Words] = {}
        self._measures: dict[str, _Measure] = {}
        self._labels: dict[str, list[str]] = {}
        for name, field in topic.fields.items():
            labels = [name, field.title, *field.labels]
            for key in {_label_key(label) for label in labels} - {""}:
                self._labels.setdefault(key, []).append(name)
            if field.unit:
                self._measures[name] = _Measure(field.unit, field, labels)
            else:
                self._words[name] = _Words(field, topic)
        self._listed = [name for name in self._words if topic.fields[name].values]
        units = SPELLINGS.union(*(measure.own_names for measure in self._measures.values()))
        self._quantity = re.compile(
            rf"(?<![\d.])({_NUMBER}(?:{_JOIN}{_NUMBER}){{0,5}})(?!\d)"
            rf"(?: ?(?:± ?{_NUMBER} ?)?[(-]?({any_word(units)}|%))?"
        )
        # Labels and values repeat from row to row.
        self._fields_for = lru_cache(maxsize=4096)(self._match_label)
        self._read = lru_cache(maxsize=16384)(self._read_value)

    def fill(self, name: str, specs: Mapping[str, str]) -> dict[str, list[str]]:
        """Each field's values, in the topic's order. Fields without any are left out."""
        if not self._names:
            return {}
        found: dict[str, list[str]] = {}
        for label, value in specs.items():
            fields, unit = self._fields_for(label)
            for field in fields:
                if values := self._read(field, value, unit):
                    found.setdefault(field, []).extend(values)
        if len(found) < len(self._names):
            found = self._from_name(_in_figures(normalize(name))) | found
        return {
            field: list(dict.fromkeys(found[field]))[:MAX_VALUES]
            for field in self._names
            if found.get(field)
        }

    def knows(self, label: str) -> bool:
        """Whether a spec with this label fills a field."""
        return bool(self._names and self._fields_for(label)[0])

    def read(self, field: str, value: str) -> list[str]:
        """The values in text that is known to be about `field`."""
        return list(dict.fromkeys(self._read(field, value, None)))[:MAX_VALUES]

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
        key = key if key in self._labels else re.sub("^(产品|商品|主要|product|item|main)", "", key)
        return self._labels.get(key, []), note if note in SPELLINGS else None

    def _read_value(self, field: str, value: str, unit: str | None) -> tuple[str, ...]:
        if field in self._words:
            return tuple(self._words[field].read(value))
        quantities = self._quantity.findall(_in_figures(normalize(value)))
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
                found.setdefault(field, []).extend(self._measures[field].values(match[1], match[2]))
        return found

    def _measured_by(self, match: re.Match[str]) -> str | None:
        """The one field that a quantity in a name belongs to."""
        name, (numbers, written) = match.string, match.groups()
        fits = {f: m for f, m in self._measures.items() if m.values(numbers, written)}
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
