"""A product's variants as things to buy: what each costs, and which stands for the product."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest

from index.record import Record, Tier, Variant
from tussah_core.text.words import normalize
from tussah_core.trade.units import PIECE

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[a-z]+|\w")
_CODE = re.compile(r"(?=.*\d)[a-z\d]{4,}")  # It may be a part of a SKU.
_PUNCTUATION = re.compile(r"[\W_]")


class Choice(NamedTuple):
    """A variant, with what it leaves unsaid taken from its record."""

    place: int
    variant: Variant
    # Whether its price may be the product's. Not a sample's, nor one sold out while others are not.
    counts: bool


@dataclass(slots=True)
class VariantRecord(Record):
    """A product with the price, unit, stock and fields of one of its variants."""

    variant: Variant = field(default_factory=Variant)
    place: int = 0

    def to_json(self) -> dict[str, Any]:
        return Record.to_json(self) | {"variant": self.variant.to_json()}


def variant_of(record: Record) -> Variant | None:
    return record.variant if isinstance(record, VariantRecord) else None


def variant_key(record: Record) -> str | None:
    return variant_keys(record)[record.place] if isinstance(record, VariantRecord) else None


def variant_name(variant: Variant) -> str:
    options = "; ".join(f"{label}: {value}" for label, value in variant.options.items())
    return options or variant.sku or ""


def variant_keys(record: Record) -> list[str]:
    """What histories, corrections and links know each variant by, in whatever order they come."""
    keys, seen = [], dict[str, int]()
    for variant in record.variants:
        # Shops rename an option's label more readily than its values.
        name = "\n".join(sorted(map(normalize, variant.options.values()))) or variant.sku or ""
        seen[name] = seen.get(name, 0) + 1
        keys.append(xxh3_64_hexdigest(f"{seen[name]} {name}".encode(errors="replace")))
    return keys


def every_choice(record: Record) -> list[Choice]:
    goods = [one for one in record.variants if not one.sample]
    one_price = None if any(one.price is not None for one in goods) else record.price
    variants = [
        Variant(
            one.options,
            one_price if one.price is None and not one.sample else one.price,
            one.availability or record.availability,
            one.sku,
            None if one.unit == PIECE else one.unit or record.unit,
            one.sample,
        )
        for one in record.variants
    ]
    on_sale = [
        not one.sample and one.availability != "OutOfStock" and one.price is not None
        for one in variants
    ]
    counting = on_sale if any(on_sale) else [not one.sample for one in variants]
    return list(map(Choice, range(len(variants)), variants, counting))


def choices(record: Record) -> list[Choice]:
    """Those that a search can find the product by, which leaves out samples."""
    return [choice for choice in every_choice(record) if not choice.variant.sample]


@lru_cache(20_000)
def _tokens(text: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(normalize(text)))


def best_choice(
    among: Iterable[Choice],
    comparable: Callable[[Choice], Decimal | float | None],
    words: Sequence[str] = (),
) -> Choice:
    """Of those that count, the one that has most of the words, and then the cheapest."""
    wanted = _tokens(" ".join(words))
    codes = [word for word in words if _CODE.fullmatch(word)]

    def order(choice: Choice) -> tuple[object, ...]:
        one, price = choice.variant, comparable(choice)
        named = wanted and wanted & _tokens(" ".join([*one.options.values(), one.sku or ""]))
        in_code = sum(word in _PUNCTUATION.sub("", normalize(one.sku or "")) for word in codes)
        amount = one.price if price is None else price
        return not choice.counts, -in_code, -len(named), price is None, amount is None, amount or 0

    return min(among, key=order)


def as_variant(record: Record, choice: Choice, fields: Mapping[str, list[str]]) -> VariantRecord:
    """`fields` are those that the variant's options fill."""
    one, own = choice.variant, record.variants[choice.place]
    made = VariantRecord(**{name: getattr(record, name) for name in Record.__slots__})
    made.variant, made.place, made.fields = one, choice.place, record.fields | dict(fields)
    made.price, made.unit, made.availability = one.price, one.unit, one.availability
    if own.price is not None or one.price is None:
        made.price_max = None
    made.tiers = tiers_of(record, one.price, one.unit)
    if one.unit != record.unit:
        made.variants = with_units(record)
    return made


def tiers_of(record: Record, price: Decimal | None, unit: str | None) -> list[Tier]:
    """A product's tiers hold only for the variants that have its own price."""
    return record.tiers if (price, unit) == (record.price, record.unit) else []


def with_units(record: Record) -> list[Variant]:
    """The variants, each naming its unit."""
    return [replace(one, unit=one.unit or record.unit or PIECE) for one in record.variants]


def span(record: Record) -> None:
    """Makes the record's price, unit and stock follow its variants again."""
    from index.variants import set_variants  # Its word lists are slow to load.

    set_variants(record, with_units(record))
