"""Chooses one price from what a page shows, its markup and its scripts."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from crawler.extract import wording
from crawler.extract.layout import Layout
from crawler.extract.markup import Markup, Offer
from crawler.extract.shown import FORMER, Shown, price_line, shown_prices
from crawler.page import Page
from topics.currencies import OF_COUNTRY
from topics.prices import NEGOTIABLE, Price, find_min_order, find_money, find_tiers, tidy
from topics.urls import host_of

ENOUGH = 2.8  # With less, no price is better than a guess.
MAX_TIER_BLOCKS = 30

_WEIGHTS = {"JSON-LD": 5.0, "microdata": 4.5, "OpenGraph": 3.0}
_OF_LANGUAGE = {"ja": "JPY", "nb": "NOK", "no": "NOK", "nn": "NOK", "da": "DKK", "is": "ISK"}


class Chosen(NamedTuple):
    price: Price
    source: str = ""
    shown: Shown | None = None  # Where the page shows it.


def local_currency(page: Page, markup: Markup) -> str | None:
    """What $, ¥, 元 or kr means on this page."""
    if stated := next((offer.currency for offer in markup.offers if offer.currency), None):
        return stated
    root = page.tree.root if page.tree else None
    tag = (root and root.attrs.get("lang")) or page.meta.get("og:locale", "")
    language, *regions = re.split("[-_]", tag.lower())
    countries = [host_of(page.url).rpartition(".")[2] if "://" in page.url else "", *regions]
    known = (OF_COUNTRY[country] for country in countries if country in OF_COUNTRY)
    if currency := next(known, None) or _OF_LANGUAGE.get(language):
        return currency
    return "JPY" if re.search("[ぁ-んァ-ン]{2}", page.title) else None


def choose_price(layout: Layout, markup: Markup, local: str | None) -> Chosen:
    shown = shown_prices(layout, local)
    best: dict[Decimal, Shown] = {}
    for one in sorted(shown, key=lambda one: -one.score):
        best.setdefault(one.money.low, one)
    has_current = any(one.score >= ENOUGH for one in shown)
    scores = {amount: max(one.score, 0) for amount, one in best.items()}
    stated: dict[Decimal, list[Offer]] = {}
    for offer in sorted(markup.offers, key=lambda offer: offer.low):
        stated.setdefault(offer.low, []).append(offer)
    for amount, offers in stated.items():
        # Markup often keeps the list price during a sale.
        if not (has_current and amount in best and best[amount].score == FORMER):
            weights = {_WEIGHTS[offer.source] for offer in offers}
            scores[amount] = scores.get(amount, 0) + max(weights) + 0.5 * (len(weights) - 1)
    terms = _terms(layout)
    amount = max(scores, key=scores.__getitem__, default=Decimal(0))
    if scores.get(amount, 0) < (ENOUGH if not terms.negotiable else 2 * ENOUGH):
        return Chosen(terms)
    seen = best[amount] if amount in best and best[amount].score > 0 else None
    offers = stated.get(amount, [])
    sources = list(dict.fromkeys(offer.source for offer in offers))
    readings = [*offers, seen.money] if seen else [*offers]
    high = next((one.high for one in readings if one.high), None)
    if not seen and not high:
        variants = [offer.low for offer in markup.offers if offer.source == sources[0]]
        high = max(variants) if max(variants) > amount else None
    units = [one.money.unit for one in shown if one.money.low == amount and one.score > 0]
    price = Price(
        amount,
        high,
        next((one.currency for one in readings if one.currency), None),
        next(filter(None, [*units, *(offer.unit for offer in offers), terms.unit]), None),
        min_order=terms.min_order,
    )
    if seen:
        sources.append(f"the text “{layout.blocks[seen.place].text[:60]}” ({seen.reason})")
    return Chosen(_with_tiers(price, layout, shown, local), ", ".join(sources), seen)


def _terms(layout: Layout) -> Price:
    """The minimum order, and whether the price is only given on request."""
    lines = [block.text for _, block in layout.near(40) if len(block.text) < 80]
    text = tidy("\n".join(lines)).lower()
    min_order, unit = find_min_order(text) or (None, None)
    negotiable = any(
        wording.PRICE_LABEL.search(text, max(0, match.start() - 20), match.start())
        for match in NEGOTIABLE.finditer(text)
    )
    return Price(unit=unit, min_order=min_order, negotiable=negotiable or "面议" in lines)


def _with_tiers(price: Price, layout: Layout, shown: list[Shown], local: str | None) -> Price:
    """Adds the fullest table of quantities and prices that holds this price."""
    places = [one.place for one in shown if one.money.low == price.amount and one.score != FORMER]
    if len({one.money.low for one in shown}) < 2:
        return price
    for place in places[:3]:
        start = layout.blocks[place].box
        for box in start.lineage() if start else ():
            if box.end - box.start > MAX_TIER_BLOCKS:
                break
            own = [at for at in range(box.start, box.end) if at > (layout.headline or -1)]
            text = " | ".join(price_line(layout, at).text for at in own if layout.is_own(at))
            amounts = [money for money in find_money(text, local) if money.currency]
            tiers, unit = find_tiers(text, amounts)
            if len(tiers) > len(price.tiers) and price.amount in (tier[0] for tier in tiers):
                price = replace(price, tiers=tiers, unit=price.unit or unit)
    if not price.tiers:
        return price
    (high, least, _), low = price.tiers[0], price.tiers[-1][0]
    return replace(
        price,
        amount=low,
        amount_max=high if high > low else None,
        min_order=least or price.min_order,
    )
