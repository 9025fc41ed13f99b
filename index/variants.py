"""Gives a record its variants, and the price, unit and stock that follow from them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from index.record import Record, Variant
from tussah_core.trade.sale_units import (
    cut_length,
    is_sample,
    labelled_unit,
    named_unit,
    pack_size,
    said_unit,
)
from tussah_core.trade.units import PIECE
from tussah_core.trade.words import trade_words

MAX_VARIANTS = 500


def described_unit(record: Record, nearby: str = "") -> str | None:
    """What a price buys, by a record's name, specs and text, and any text `nearby` the price."""
    unit = (
        said_unit(nearby)
        or named_unit(record.name)
        or labelled_unit(record.specs.items())
        or said_unit(record.text)
        or _packed(record, [("", record.name), *_contents(record)])
    )
    return None if unit == PIECE else unit


def option_in(name: str, product: str) -> dict[str, str]:
    """The option that a variant's name adds to its product's, as in "Silk scarf - Red"."""
    pairs = zip(name.lower().split(), product.lower().split(), strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    rest = (
        name.removeprefix(product) if name.startswith(product) else " ".join(name.split()[shared:])
    )
    return {"Option": value} if (value := rest.strip(" -–—,/|:()")) else {}


def set_variants(record: Record, variants: Iterable[Variant]) -> None:
    """Sets `variants`, and `price`, `price_max`, `unit` and `availability` from those on sale.

    The record's `unit` so far holds for each variant that has none and whose options name none.
    Afterwards it is the cheapest variant's, and only those that differ keep their own.
    """
    distinct: dict[object, Variant] = {}
    for one in variants:
        distinct.setdefault((*one.options.items(), one.sku, one.price), one)
    every = [_completed(one, record) for one in distinct.values()]
    if not every:
        return
    goods = [one for one in every if not one.sample]
    if not goods:  # The product is itself a sample.
        every = goods = [replace(one, sample=False) for one in every]
    on_sale = [one for one in goods if one.availability != "OutOfStock"]
    priced = [one for one in on_sale if one.price] or [one for one in goods if one.price]
    priced.sort(key=lambda one: one.price or 0)
    cheapest = (priced or goods)[0]
    if priced:
        record.price = cheapest.price
        record.price_max = priced[-1].price if priced[-1].price != cheapest.price else None
    elif any(one.sample and one.price == record.price for one in every):
        record.price = record.price_max = None
    unit = cheapest.unit
    record.unit = None if unit == PIECE else unit
    if not on_sale:
        record.availability = "OutOfStock"
    elif any(one.availability for one in on_sale):
        record.availability = "InStock"
    if len(every) == 1:
        record.sku, record.variants = record.sku or cheapest.sku, []
    else:
        kept = _capped(every, cheapest)
        record.variants = [replace(one, unit=None) if one.unit == unit else one for one in kept]


def _completed(variant: Variant, record: Record) -> Variant:
    """A copy that says whether it is a sample, and names its unit even if that is a piece."""
    options = variant.options
    sample = variant.sample or any(map(is_sample, options.values()))
    cuts = (cut_length(value, label, record.name) for label, value in options.items())
    unit = (
        variant.unit
        or _packed(record, options.items())
        or labelled_unit(options.items())
        or next(filter(None, map(named_unit, options.values())), None)
        or next(filter(None, cuts), None)
        or (None if sample else record.unit)
    )
    return replace(variant, price=variant.price or None, unit=unit or PIECE, sample=sample)


def _packed(record: Record, pairs: Iterable[tuple[str, str]]) -> str | None:
    context = " ".join(record.categories)
    sizes = (pack_size(text, record.name, context, label, record.unit) for label, text in pairs)
    return next(filter(None, sizes), None)


def _contents(record: Record) -> list[tuple[str, str]]:
    """The specs that give a pack's contents. One that lists several sizes is the variants'."""
    label = trade_words("contents_label")
    return [(k, v) for k, v in record.specs.items() if label.search(k.lower()) and ", " not in v]


def _capped(variants: list[Variant], cheapest: Variant) -> list[Variant]:
    """Of too many variants, one at each price is kept before any other."""
    if len(variants) <= MAX_VARIANTS:
        return variants
    firsts = {one.price: id(one) for one in reversed(variants)} | {cheapest.price: id(cheapest)}
    ranked = sorted(variants, key=lambda one: (one is not cheapest, firsts[one.price] != id(one)))
    kept = set(map(id, ranked[:MAX_VARIANTS]))
    return [one for one in variants if id(one) in kept]
