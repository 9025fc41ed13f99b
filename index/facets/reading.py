"""Reads the values of found facets from a record. They are indexed, but never stored in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from index.facets.labels import Label, is_placeholder, is_vague, lexicon, meaning_of, read_label
from index.facets.values import is_choice, letter_size, mentions_a_quantity, quantities
from index.record import Record
from tussah_core.text.glossary import glossary
from tussah_core.text.han import HAN
from tussah_core.text.words import normalize
from tussah_core.topic.categories import CATEGORY
from tussah_core.topic.fields import MAX_VALUES, FieldFiller
from tussah_core.topic.schema import TopicField
from tussah_core.trade.units import SPELLINGS

BRAND = "brand"
_PACK_LABELS = {"mass": "net weight", "volume": "capacity"}
# Not part of the value: a remark such as *Sold out*, the 年 of a year, and a thousands' comma.
_NOISE = re.compile(
    r"\*[^*\d]{3,20}\*|(?<=^(?:19|20)\d\d)年份?$|(?<=(?<![\d,])\d),(?=\d{3}(?![\d,]))"
)
_SHADE_NUMBER = re.compile(r"^#?\d{2,4}[#号]?[ -]*(?=[^\W\d]{2})")

Found = dict[str, list[str]]


@cache
def _colours() -> frozenset[str]:
    return frozenset(word for row in glossary().colours for words in row for word in words)


@cache
def _provinces() -> re.Pattern[str]:
    names = "|".join(lexicon()["provinces"].split())
    return re.compile(rf"(中国(?={names})|{names})(?:省|市|\w{{0,3}}自治区)?+(?=[{HAN}]{{2}})")


def statement(written: str, value: str) -> tuple[Label, str]:
    """What a spec or option states. `Option 1: Red` is a colour, and `Size: 100 g` a weight."""
    label, value = read_label(written), _NOISE.sub("", value).strip()
    if label.unit and (bare := quantities(value)) and not bare[-1].unit:
        value = f"{value} {label.unit}"
    if is_vague(label):
        if (amounts := quantities(value)) and amounts[0].dimension in _PACK_LABELS:
            label = read_label(_PACK_LABELS[amounts[0].dimension])
        elif amounts and label.meaning == "storage":  # And not how to keep it.
            label = read_label("Storage capacity")
        elif is_placeholder(label) and normalize(value) in _colours():
            label = read_label("colour")
        elif is_placeholder(label) and letter_size(normalize(value)):
            label = read_label("size")
    elif label.meaning == "origin":
        value = _provinces().sub(r"\1,", value)
    return label, _SHADE_NUMBER.sub("", value) if label.meaning == "colour" else value


def names_of(record: Record) -> Iterator[tuple[str, str]]:
    """Its categories and brand, which are taken whole, whatever they look like."""
    yield from ((CATEGORY, category) for category in record.categories)
    if record.brand:
        yield BRAND, record.brand


class FacetReader:
    def __init__(self, fields: Mapping[str, TopicField], filler: FieldFiller) -> None:
        self._fields, self._filler = fields, filler
        self._by_meaning: dict[str, list[str]] = {}
        for name, field in fields.items():
            for meaning in set(map(meaning_of, field.labels)):
                self._by_meaning.setdefault(meaning, []).append(name)
        # Labels and values repeat from record to record.
        self._wanted = lru_cache(5000)(self._is_wanted)
        self._read = lru_cache(20_000)(self._read_one)
        self._name = lru_cache(20_000)(filler.canonical)

    def of_record(self, record: Record) -> Found:
        names: Found = {}
        for meaning, value in names_of(record):
            for name in self._by_meaning.get(meaning, ()):
                names.setdefault(name, []).append(self._name(name, value))
        return self.of_specs(record.specs.items()) | names

    def of_specs(self, specs: Iterable[tuple[str, str]]) -> Found:
        """Or of a variant's options."""
        found: Found = {}
        for label, value in specs:
            for name, values in self._read(label, value) if self._wanted(label) else ():
                if name in found:
                    values = list(dict.fromkeys(found[name] + values))[:MAX_VALUES]
                found[name] = values
        return found

    def _is_wanted(self, written: str) -> bool:
        return (label := read_label(written)).meaning in self._by_meaning or is_vague(label)

    def _read_one(self, written: str, value: str) -> list[tuple[str, list[str]]]:
        label, value = statement(written, value)
        read = [
            (name, self._values(name, value)) for name in self._by_meaning.get(label.meaning, ())
        ]
        return [(name, values) for name, values in read if values]

    def _values(self, name: str, value: str) -> list[str]:
        field = self._fields[name]
        if not field.unit:
            fits = is_choice(value)
        elif amounts := quantities(value):
            # To the filler, a number with a unit that it does not know is a bare number.
            own = ("", field.unit.lower(), *field.unit_names)
            fits = all(unit in SPELLINGS or unit in own for _, unit in amounts)
        else:
            fits = mentions_a_quantity(value)
        return self._filler.read(name, value) if fits else []
