"""Quantity discounts that stand under a price, in sentences or in a table."""

import re
from collections.abc import Iterator
from decimal import Decimal

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from tussah_core.trade.prices import Price, find_money, tidy

REACH = 30  # Lines from the headline.

_NUMBER = re.compile(r"\d+(?:,\d{3})*")
_ORDER_SIZE = re.compile(r"\d[\d,]*(?: ?[-–] ?\d[\d,]*|\+)?")
_SHARE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d\d?)?) ?%")


def quantity_steps(layout: Layout, price: Price) -> dict[Decimal, Decimal]:
    """Each least quantity, with the price from there on."""
    steps = {}
    for size, amount in (*_in_sentences(layout, price), *_in_tables(layout, price)):
        if amount and (number := _NUMBER.search(size)):
            steps[Decimal(number[0].replace(",", ""))] = amount
    return steps


def _in_sentences(layout: Layout, price: Price) -> Iterator[tuple[str, Decimal | None]]:
    priced, shares = set(layout.priced), []
    for place, block in layout.near(REACH):
        if len(block.text) > 200 or not (place in priced or "%" in block.text):
            continue
        for line in re.split(r"\. |[;。]", tidy(block.text).lower()):
            amounts = [money for money in find_money(line, price.currency) if money.currency]
            # No phrase reaches across the amount, as it would in "48 states, $50 or more".
            rest = line[: amounts[0].start] + "\n" + line[amounts[0].end :] if amounts else line
            if len(amounts) > 1 or not (size := words("sale.from_quantity").search(rest)):
                continue
            if amounts:
                yield size[0], amounts[0].low
            # "Buy 2, get one 50% off" lowers the price of one piece only.
            elif words("sale.reduction").search(line) and not words("sale.one_piece").search(line):
                shares.append((size[0], _paid(line, price, is_saving=True)))
    # One share alone is more often a promotion of the whole shop.
    yield from shares if len(shares) > 1 else ()


def _in_tables(layout: Layout, price: Price) -> Iterator[tuple[str, Decimal | None]]:
    """Tables whose first column is headed "Quantity", and whose second is a price or a discount."""
    for table in layout.page.tree.css("table")[:10] if layout.page.tree else ():
        place = layout.place_of(table)
        if place >= len(layout.blocks) or place in layout.in_card or layout.distance(place) > REACH:
            continue
        rows = [[tidy(c.text()).lower() for c in r.css("th, td")[:2]] for r in table.css("tr")[:12]]
        if rows and len(rows[0]) == 2 and words("variants.quantity").match(rows[0][0]):
            is_price = words("price.label").search(rows[0][1])
            is_saving = not is_price and bool(words("sale.reduction").search(rows[0][1]))
            for row in rows[1:] if is_saving or is_price else ():
                if len(row) == 2 and _ORDER_SIZE.fullmatch(row[0]):
                    yield row[0], _paid(row[1], price, is_saving)


def _paid(text: str, price: Price, is_saving: bool) -> Decimal | None:
    """The price that a text states, or that is left after the saving that it states."""
    amount = next((one.low for one in find_money(text, price.currency) if one.currency), None)
    if not is_saving or not price.amount:
        return None if is_saving else amount
    if not amount and (share := _SHARE.search(text)):
        amount = round(price.amount * Decimal(share[1].replace(",", ".")) / 100, 2)
    return amount and price.amount - amount
