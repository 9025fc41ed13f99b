"""What a price becomes at the quantity that a buyer orders.

Each tier is a row of the index, and an engine only multiplies by the plan's factors, so new rates
or a buyer's terms need no rebuild.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from index.choices import tiers_of
from index.record import Record, Tier

_ANY = Decimal(0)
NO_END = Decimal("Infinity")


class Band(NamedTuple):
    """The price for orders from `start` up to but not including `end`, in the seller's unit."""

    price: Decimal
    start: Decimal = _ANY
    end: Decimal = NO_END


def bands(price: Decimal, tiers: Sequence[Tier], min_order: Decimal | None) -> list[Band]:
    """Without gaps, from the smallest order that the seller takes."""
    if not tiers:
        return [Band(price, min_order if min_order and min_order > 1 else _ANY)]
    prices: dict[Decimal, Decimal] = {}
    reached = _ANY
    for tier in sorted(tiers, key=lambda t: t.max_quantity or t.min_quantity or NO_END):
        prices[tier.min_quantity or reached] = tier.price
        reached = tier.max_quantity or reached
    # Tiers may list only the discounts on the plain price.
    if price > max(prices.values()):
        prices.setdefault(_ANY, price)
    starts, least = sorted(prices), min_order or _ANY
    found = [
        Band(prices[start], max(start, least), end)
        for start, end in zip(starts, [*starts[1:], NO_END], strict=True)
        if end > least
    ]
    # Whoever sells one metre also serves a buyer of one yard.
    return found if found[0].start > 1 else [found[0]._replace(start=_ANY), *found[1:]]


def bands_of(record: Record, price: Decimal | None, unit: str | None) -> list[Band]:
    """For the record's own price and unit, or a variant's."""
    if price is None:
        return []
    if record.price_max and not record.tiers and not record.variants:
        # Of a bare range, only the top is sure to hold for the buyer's order.
        price = max(price, record.price_max)
    return bands(price, record.tiers and tiers_of(record, price, unit), record.min_order)


def price_for(record: Record, quantity: Decimal | None) -> Decimal | None:
    """With no quantity, the record's own price. None if the seller takes no order so small."""
    if quantity is None:
        return record.price
    its = bands_of(record, record.price, record.unit)
    return next((band.price for band in its if band.start <= quantity < band.end), None)


def tier_for(record: Record, quantity: Decimal | None) -> Tier | None:
    """The tier that gives `price_for` its price at a quantity, if one does."""
    price = quantity and record.tiers and price_for(record, quantity)
    return next((tier for tier in record.tiers if tier.price == price), None)
