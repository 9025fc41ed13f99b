"""The values that the index holds for a record's fields, and for each of its variants'."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from index.choices import Choice, choices
from index.engines.protocol import PRICE_BASIS, Row
from index.record import Record, Variant, decimal_text
from index.search.prices import row_prices
from index.tiers import bands_of
from tussah_core.text.words import normalize
from tussah_core.topic.categories import CATEGORY, category_field
from tussah_core.topic.precision import nominal
from tussah_core.topic.schema import FoundField, Topic
from tussah_core.trade.units import unit_name

if TYPE_CHECKING:
    from index.facets.reading import FacetReader
    from tussah_core.topic.fields import FieldFiller

Fields = dict[str, tuple[str, ...]]

# Fields that every topic has, unless its file defines one of that name.
BUILT_IN_FACETS = ("site", "kind", "source", "availability")
_BUILT_IN_FIELDS = (*BUILT_IN_FACETS, "filetype", "brand")
# After a field's name, these name the fields of its shares (93% silk) and of its spellings.
SHARE, SPELLING = ".share", "$spelling"
_FRACTIONAL = re.compile(r"\d{1,9}\.\d{1,9}")
_HYPHEN = re.compile(r"(?<=[a-z])[-_](?=[a-z])")


@lru_cache(50_000)
def fold(value: str) -> str:
    """The same for Off-White, OFF WHITE and off white."""
    return " ".join(_HYPHEN.sub(" ", normalize(value)).split()) or value


class FieldValues:
    def __init__(self, topic: Topic, found: Mapping[str, FoundField] | None = None) -> None:
        self._own, self.found = topic, found or {}
        # With the facets that Tussah found after the topic's own fields.
        self.topic = topic = topic.model_copy(update={"fields": {**topic.fields, **self.found}})
        self.built_in = [name for name in _BUILT_IN_FIELDS if name not in topic.fields]
        self.own_category = CATEGORY not in topic.fields and not category_field(topic)
        self.worded = [name for name, field in topic.fields.items() if not field.unit]
        # The fields whose values are folded, with the spellings beside them.
        self.folded = {*self.worded, *({"brand", CATEGORY} - topic.fields.keys())}
        # Values and options repeat from record to record.
        self._indexed = lru_cache(20_000)(self._index)
        self._options = lru_cache(20_000)(self._read_options)

    @cached_property
    def filler(self) -> "FieldFiller":
        from tussah_core.topic.fields import FieldFiller

        return FieldFiller(self.topic)

    @cached_property
    def _own_filler(self) -> "FieldFiller":
        return type(self.filler)(self._own) if self.found else self.filler

    @cached_property
    def _reader(self) -> "FacetReader":
        from index.facets.reading import FacetReader

        return FacetReader(self.found, self.filler)

    def found_in(self, record: Record) -> dict[str, list[str]]:
        """The values of the found facets, which a record does not store."""
        return self._reader.of_record(record) if self.found else {}

    def found_in_options(self, options: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
        return self._reader.of_specs(options) if self.found else {}

    def of_options(self, variant: Variant) -> dict[str, list[str]]:
        """The topic's fields that a variant's options fill. The result is shared."""
        return self._options(tuple(variant.options.items()))[0]

    def rounded(self, name: str, value: str) -> str:
        """What a measure's stored value is found under: 140 for 139.7 cm."""
        field = self.topic.fields.get(name)
        if not (field and field.unit and _FRACTIONAL.fullmatch(value)):
            return value
        return f"{nominal(Decimal(value), unit_name(field.unit)).normalize():f}"

    def rows(self, record: Record) -> list[Row]:
        """One for each variant and tier."""
        if every := choices(record) if record.variants else ():
            return [row for rows in self.variant_rows(record, every) for row in rows]
        return _priced(self._of_record(record), record, record.price, record.unit)

    def variant_rows(self, record: Record, every: Iterable[Choice]) -> Iterator[list[Row]]:
        shared = self._of_record(record)
        for _, variant, counts in every:
            fields = shared | self._options(tuple(variant.options.items()))[1]
            if variant.availability and "availability" in self.built_in:
                fields["availability"] = (variant.availability,)
            yield _priced(fields, record, variant.price if counts else None, variant.unit)

    def _of_record(self, record: Record) -> Fields:
        fields: Fields = {}
        for name, values in (record.fields | self.found_in(record)).items():
            fields |= self._indexed(name, *values)
        if fields:
            fields |= self._shares(record.name, record.specs, fields)
        for name in self.built_in:
            if value := getattr(record, name):
                fields |= self._indexed(name, value)
        if self.own_category and record.categories:
            fields |= self._indexed(CATEGORY, *record.categories)
        if record.filetype is None and record.source == "crawled":
            fields.setdefault("filetype", ("html",))
        return fields

    def _read_options(
        self, options: tuple[tuple[str, str], ...]
    ) -> tuple[dict[str, list[str]], Fields]:
        own = self._own_filler.fill_options(dict(options)) if self._own.fields else {}
        filled = own | self.found_in_options(options)
        # The record's shares do not hold for a variant of another material.
        fields: Fields = {name + SHARE: () for name in filled if name in self.worded}
        for name, values in filled.items():
            fields |= self._indexed(name, *values)
        return own, fields | self._shares("", dict(options), fields)

    def _index(self, name: str, *values: str) -> Fields:
        """A value may be as an editor or a file stated it, or as an earlier release read it."""
        if name not in self.folded:
            values = tuple(self.rounded(name, value) for value in values)
            return {name: tuple(dict.fromkeys(values))}
        fields: Fields = {}
        if name in self.worded and name not in self.found and any("%" in v for v in values):
            shares = [pair for value in values for pair in self.filler.read_shares(name, value)]
            fields[name + SHARE] = _share_values(shares)
            parts = ((self.filler.read(name, v) if "%" in v else ()) or [v] for v in values)
            values = tuple(part for some in parts for part in some)
        fields[name] = tuple(dict.fromkeys(map(fold, values)))
        return fields | {name + SPELLING: tuple(dict.fromkeys(values))}

    def _shares(self, name: str, specs: dict[str, str], fields: Fields) -> Fields:
        """Only of the values that the fields have, which an editor may have corrected."""
        if not (found := self.worded and self.filler.shares(name, specs)):
            return {}
        return {
            field + SHARE: _share_values(p for p in pairs if fold(p[0]) in fields.get(field, ()))
            for field, pairs in found.items()
            if not fields.get(field + SHARE)
        }


def _priced(fields: Fields, record: Record, price: Decimal | None, unit: str | None) -> list[Row]:
    if record.unconfirmed:  # Its price and stock are shown, but never compared or counted.
        return [Row({name: its for name, its in fields.items() if name != "availability"}, None)]
    if price is None:
        return [Row(fields, None)]
    its = row_prices(price, record.currency, unit, tuple(bands_of(record, price, unit)))
    return [Row({**fields, PRICE_BASIS: (basis,)}, amount) for basis, amount in its]


def _share_values(pairs: Iterable[tuple[str, Decimal]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{decimal_text(share)}% {fold(value)}" for value, share in pairs))


def split_share(value: str) -> tuple[str, str]:
    """The number and the material of a value such as `93% Silk`."""
    number, _, material = value.partition("%")
    return number.strip(), material.strip()
