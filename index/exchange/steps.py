"""Prices that are spread over several columns, one for each order size or each variant."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from index.exchange.basis import beside_basis
from index.exchange.columns import PRICE_WORD
from tussah_core.trade.prices import Price, PriceTier
from tussah_core.trade.units import PIECE, SPELLINGS, any_word, unit_name

_FILLER = re.compile(
    r"(?:含税|批发|出厂|阶梯)?单?价格?|数量|起订量?|[()\[\]:@]|"
    r"\b(?:unit price|qty|quantity|moq|for|at|orders?|of|tier|wholesale)\b"
)
_COUNT = r"(\d{1,3}(?:[,.]\d{3})+|\d{1,9})([k千万](?![a-z克米]))?"
_UNIT = any_word(SPELLINGS)
_QUANTITY = re.compile(
    rf"(?:(?P<over>[≥>]=?|over|from|above|满|大于)|"
    rf"(?P<under>[≤<]=?|under|below|up to|less than|小于))?"
    rf" ?{_COUNT} ?({_UNIT})?(?: ?(?:[-~–—至到]|to) ?{_COUNT})? ?(?P<plus>\+)? ?({_UNIT})? ?"
    r"(?:(?P<up>\+|及?以上|起|(?:and|&|or) (?:up|above|more|over))|(?P<down>及?以[下内]|or less))?"
)
_TIMES = {None: 1, "k": 1000, "千": 1000, "万": 10_000}


class PriceStep(NamedTuple):
    column: str
    label: str  # Such as 100米以上 or XL.
    label_column: str | None = None  # Where each row states its own quantity.


class QuantityRange(NamedTuple):
    least: Decimal | None
    most: Decimal | None
    unit: str | None
    is_span: bool  # 100+ is an order's size. 100 g may be a pack's.


@lru_cache(maxsize=1024)
def step_label(title: str) -> str:
    """What a title says besides that it is a price."""
    rest = PRICE_WORD.sub(" ", _FILLER.sub(" ", beside_basis(title)))
    return " ".join(rest.split()).strip(" ,-")


@lru_cache(maxsize=1024)
def quantity_in(title: str) -> QuantityRange | None:
    if not (found := _QUANTITY.fullmatch(step_label(title))):
        return None
    low, high = (
        Decimal(re.sub("[,.]", "", found[at])) * _TIMES[found[at + 1]] if found[at] else None
        for at in (3, 6)
    )
    unit = unit_name(written) if (written := found[5] or found[9]) else None
    if found["under"] or found["down"]:
        return QuantityRange(None, low, unit, True)
    return QuantityRange(
        low, high, unit, bool(high or found["over"] or found["plus"] or found["up"])
    )


def combined(prices: Sequence[tuple[str, Price]]) -> Price:
    """The range of some labelled prices, with tiers if the labels are sizes of an order."""
    amounts = [price.amount for _, price in prices if price.amount]
    low, high = min(amounts), max(amounts)
    whole = replace(prices[0][1], amount=low, amount_max=high if high > low else None)
    # A price without a label is the one for the smallest order.
    sizes = [
        quantity_in(label) if label else QuantityRange(None, None, None, False)
        for label, _ in prices
    ]
    known = [size for size in sizes if size]
    if len(known) < len(prices):
        return whole
    pairs = zip(amounts, known, strict=True)
    tiers: list[PriceTier] = [(amount, size.least, size.most) for amount, size in pairs]
    tiers.sort(key=lambda tier: tier[1] or 0)
    falls = len(tiers) > 1 and tiers == sorted(tiers, key=lambda tier: -tier[0])
    if not (falls or any(size.is_span for size in known)):
        return whole
    unit = next((size.unit for size in known if size.unit not in (None, PIECE)), None)
    least = whole.min_order or tiers[0][1]
    return replace(whole, tiers=tuple(tiers), unit=whole.unit or unit, min_order=least)
