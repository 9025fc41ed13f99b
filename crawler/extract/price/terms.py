"""The terms of sale: what one price buys, quantity tiers, the minimum order and tax."""

import re
from dataclasses import replace
from itertools import pairwise

from crawler.extract.layout import Layout
from crawler.extract.price.lines import price_line
from crawler.extract.price.steps import quantity_steps
from crawler.extract.price.visible import VisiblePrice
from crawler.extract.price.wording import is_price_label
from crawler.page import Box
from tussah_core.trade.prices import (
    NEGOTIABLE,
    Money,
    Price,
    PriceTier,
    find_min_order,
    find_tiers,
    tidy,
)
from tussah_core.trade.units import any_word, spellings_of, unit_name

MAX_TIER_BLOCKS = 30

_DIMENSION = any_word(spellings_of("cm", "mm"))  # Nobody orders in these.
_ORDER_SIZE = re.compile(
    r"(?:(?:起批量|[订采]购量|数量|qty|quantity|buy)[ :]*)?[≥>≤<=]{0,2} ?[\d,]+(?: ?(?:[-~–至]|"
    r"to) ?[\d,]+)?"
    rf"\+? ?(?!{_DIMENSION}|姆米|%)[^\W\d]{{0,8}}(?: or more|起批)?"
)


def read_terms(layout: Layout) -> Price:
    """The minimum order, and whether the price is only given on request."""
    lines = [block.text for _, block in layout.near(40) if len(block.text) < 80]
    text = tidy(" | ".join(lines)).lower()
    min_order, unit = find_min_order(text) or (None, None)
    if sold_by := re.search(r"(?:计[量价]|销售|售卖)单位[ :|]+([^\W\d]{1,3})\b", text):
        unit = unit_name(sold_by[1])
    negotiable = any(
        is_price_label(text[: match.start()][-20:].rstrip(" |"))
        for match in NEGOTIABLE.finditer(text)
    )
    return Price(unit=unit, min_order=min_order, negotiable=negotiable or "面议" in lines)


def with_tiers(price: Price, layout: Layout, shown: list[VisiblePrice]) -> Price:
    """Adds the fullest table of quantities and prices that holds this price."""
    current = [one for one in shown if one.is_current]
    several = len({one.money.low for one in shown}) > 1
    for place in [one.place for one in current if several and one.money.low == price.amount][:3]:
        start = layout.blocks[place].box
        for box in start.lineage() if start else ():
            if box.end - box.start > MAX_TIER_BLOCKS:
                break
            tiers, unit = find_tiers(*_tier_text(layout, box, current))
            if len(tiers) > len(price.tiers) and any(tier[0] == price.amount for tier in tiers):
                price = replace(price, tiers=tiers, unit=price.unit or unit)
    price = replace(price, tiers=price.tiers or _discounts(price, layout, current))
    if not price.tiers:
        return price
    (high, least, _), low = price.tiers[0], price.tiers[-1][0]
    least = least or price.min_order
    return replace(price, amount=low, amount_max=high if high > low else None, min_order=least)


def _discounts(price: Price, layout: Layout, current: list[VisiblePrice]) -> tuple[PriceTier, ...]:
    """Tiers from lines such as "10 or more $26.64", under a price that names no quantity."""
    steps = quantity_steps(layout, price)
    if not steps:
        return ()
    dearest = max(steps.values())
    base = price.amount
    if base in steps.values():
        base = next((one.money.low for one in current if one.money.low > dearest), None)
    tiers: list[PriceTier] = [(steps[least], least, None) for least in sorted(steps)]
    tiers[:0] = [(base, price.min_order, None)] if base else []
    # A much lower amount is a saving, or the price of something else.
    falls = all(a[0] > b[0] > a[0] / 2 for a, b in pairwise(tiers))
    return tuple(tiers) if len(tiers) > 1 and falls and min(steps) > (price.min_order or 1) else ()


def _tier_text(layout: Layout, box: Box, current: list[VisiblePrice]) -> tuple[str, list[Money]]:
    """A box's prices and order sizes as one text, without its other lines."""
    text = ""
    amounts = []
    for place in range(box.start, box.end):
        if here := [one.money for one in current if one.place == place]:
            amounts += [m._replace(start=m.start + len(text), end=m.end + len(text)) for m in here]
            text += f"{price_line(layout, place).text} | "
        elif _ORDER_SIZE.fullmatch(line := tidy(layout.blocks[place].text).lower()):
            text += f"{line} | "
    return text, amounts
