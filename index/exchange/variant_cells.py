"""Reads a row's variants, and the one of them that a search's export shows."""

from dataclasses import replace
from typing import Any

from index.choices import span, variant_name
from index.exchange import values
from index.exchange.values import BadRow
from index.record import Record, Variant
from tussah_core.topic.rates import sale_unit

_KEYS = frozenset(Variant.__slots__)


def read_variants(value: Any) -> list[Variant] | None:
    """None if the cell holds something else, such as colours or another program's data."""
    items = values.nested(value, list)
    if items is None and isinstance(value, str) and value.lstrip().startswith("[{"):
        raise BadRow("row.bad_variants")
    if items is None or not all(isinstance(i, dict) and i.keys() <= _KEYS for i in items):
        return None
    return list(map(_variant, items))


def _variant(item: dict[str, Any]) -> Variant:
    options, sample = item.get("options") or {}, item.get("sample") or False
    stock, unit = values.line(item.get("availability")), values.line(item.get("unit"))
    availability = values.availability(stock)
    if (
        not isinstance(options, dict)
        or not isinstance(sample, bool)
        or (stock and not availability)
    ):
        raise BadRow("row.bad_variants")
    return Variant(
        {values.line(label): values.line(text) for label, text in options.items()},
        values.amount(item.get("price"), "row.bad_variant_price"),
        availability,
        values.line(item.get("sku")) or None,
        sale_unit(unit) if unit else None,
        sample,
    )


def widen(record: Record, shown: Any) -> Variant:
    """Makes a row that shows one variant the whole product again, and returns that variant.

    The row's price and stock are that variant's, so an edit to them goes to it.
    """
    name = variant_name(_variant(shown)) if isinstance(shown, dict) else values.line(shown)
    named = [at for at, one in enumerate(record.variants) if variant_name(one) == name]
    if not named:
        raise BadRow("row.unknown_variant", text=name[:60])
    place = min(named, key=lambda at: record.variants[at].price != record.price)
    variant = record.variants[place]
    if record.price is not None and any(one.price is not None for one in record.variants):
        variant = replace(variant, price=record.price)
    if variant.availability and record.availability:
        variant, record.availability = replace(variant, availability=record.availability), None
    record.variants[place] = variant
    span(record)
    return variant
