"""Completes a product's terms of sale: what its price buys, the least order, and tax."""

import re
from decimal import Decimal
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from crawler.extract.variants.lists import is_own
from index.exchange.platforms.values import amount
from index.record import Record
from index.variants import described_unit
from tussah_core.trade.prices import find_money, tidy
from tussah_core.trade.sale_units import labelled_unit
from tussah_core.trade.units import PIECE, measured

NEAR = 15  # Lines from the headline.

Tax = Literal["included", "excluded"]


def add_terms(record: Record, layout: Layout, markup: Markup, tree: LexborHTMLParser) -> None:
    """Fills in what the price's own text did not say."""
    offers = [offer for offer in markup.offers if offer.low in (record.price, record.price_max)]
    field = _quantity_field(layout, tree)
    if not record.unit:
        nearby = "\n".join(block.text for _, block in layout.near(NEAR) if len(block.text) < 200)
        record.unit = described_unit(record, nearby) or (_counted_in(field) if field else None)
    if not record.tiers and (tiers := next((one.tiers for one in offers if one.tiers), None)):
        record.tiers, prices = list(tiers), sorted(tier.price for tier in tiers)
        record.price, record.price_max = prices[0], prices[-1] if prices[-1] > prices[0] else None
    if not record.min_order:
        stated = [amount(field.attrs.get("min")) if field else None, *(o.min_order for o in offers)]
        record.min_order = next((least for least in stated if least and least > 1), None)
    if record.price:
        marked = next((offer.taxed for offer in offers if offer.taxed is not None), None)
        # Some platforms write `false` wherever no tax is set up.
        record.tax = _shown_tax(record, layout) or ("included" if marked else None)


def _quantity_field(layout: Layout, tree: LexborHTMLParser) -> LexborNode | None:
    fields = tree.css('input:is([type=number], [name*="qty" i], [name*="quantity" i])')[:10]
    shown = (one for one in fields if one.attrs.get("type") != "hidden" and is_own(one, layout))
    return next(shown, None)


def _counted_in(field: LexborNode) -> str | None:
    """The measure that stands beside the quantity, as in "Quantity (metres)" or "数量 [1] 米"."""
    node = field
    for _ in range(3):
        node = node.parent or node
        if len(line := tidy(node.text(separator=" "))) > 60:
            break
        for word in re.findall(r"(?:(?<=[ (])|^)[^\W\d]+(?=\)|$)", line):
            unit = labelled_unit([("unit", word)])
            if unit and unit != PIECE and measured(unit) in ("length", "mass", "area", "volume"):
                return unit
    return None


def _shown_tax(record: Record, layout: Layout) -> Tax | None:
    """What the notes near the price say. A note with another amount says the opposite of ours."""
    ours = {record.price, record.price_max, *(tier.price for tier in record.tiers)}
    said: set[Tax] = set()
    for place, block in layout.near(2 * NEAR):
        if len(block.text) > 160 or not words("sale.tax").search(block.text.lower()):
            continue
        line = tidy(block.text).lower()
        if block.tag in ("th", "dt") and place + 1 < len(layout.blocks):
            line += f" {tidy(layout.blocks[place + 1].text)}"
        amounts = [money for money in find_money(line, record.currency) if money.currency]
        notes = [
            match[0] for match in words("sale.tax_included", "sale.tax_excluded").finditer(line)
        ]
        paired = [money.low for money in amounts] if len(amounts) == len(notes) else []
        for at, note in enumerate(notes):
            price = paired[at] if paired else None
            if price is None or price in ours:
                said.add("excluded" if words("sale.tax_excluded").search(note) else "included")
            elif record.price and Decimal("0.7") < price / record.price < Decimal("1.4"):
                said.add("included" if price < record.price else "excluded")
    return said.pop() if len(said) == 1 else None
