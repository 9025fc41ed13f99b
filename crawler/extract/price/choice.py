"""Chooses one price from what a page shows, its markup and its scripts."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from crawler.extract.layout import Layout
from crawler.extract.markup import Markup, Offer
from crawler.extract.price.visible import FORMER, VisiblePrice, visible_prices
from crawler.extract.stock import sold_out_notice
from crawler.extract.terms import read_terms, with_tiers
from crawler.page import Page
from tussah_core.messages import Message
from tussah_core.trade.currencies import OF_COUNTRY
from tussah_core.trade.prices import Money, Price
from tussah_core.urls import host_of

ENOUGH = 3.6  # With less, no price is better than a guess.

_WEIGHTS = {"JSON-LD": 5.0, "microdata": 4.5, "OpenGraph": 3.8}
_OF_LANGUAGE = {"ja": "JPY", "nb": "NOK", "no": "NOK", "nn": "NOK", "da": "DKK", "is": "ISK"}


class Chosen(NamedTuple):
    price: Price
    sources: tuple[Message, ...] = ()
    shown: VisiblePrice | None = None  # Where the page shows it.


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
    shown = visible_prices(layout, local)
    best: dict[Decimal, VisiblePrice] = {}
    for one in sorted(shown, key=lambda one: -one.score):
        best.setdefault(one.money.low, one)
    has_current = any(one.score >= ENOUGH for one in shown)
    scores = {amount: max(one.score, 0) for amount, one in best.items()}
    for amount in scores:
        # Pages repeat their own price, in a bar or a summary.
        scores[amount] += 0.7 * (
            len({o.place for o in shown if o.money.low == amount and o.score > 1}) > 1
        )
    stated: dict[Decimal, list[Offer]] = {}
    for offer in sorted(markup.offers, key=lambda offer: offer.low):
        stated.setdefault(offer.low, []).append(offer)
    for amount, offers in stated.items():
        # Markup often keeps the list price during a sale.
        if not (has_current and amount in best and best[amount].score == FORMER):
            weights = {_WEIGHTS[offer.source] for offer in offers}
            scores[amount] = scores.get(amount, 0) + max(weights) + 0.5 * (len(weights) - 1)
    terms = read_terms(layout)
    amount = max(scores, key=scores.__getitem__, default=Decimal(0))
    if not scores.get(amount):
        return Chosen(terms)
    seen = best[amount] if amount in best and best[amount].score > 0 else None
    offers = stated.get(amount, [])
    syntaxes = list(dict.fromkeys(offer.source for offer in offers))
    readings: list[Offer | Money] = [*offers, seen.money] if seen else [*offers]
    high = next((one.high for one in readings if one.high), None)
    if not seen and not high:
        variants = [offer.low for offer in markup.offers if offer.source == syntaxes[0]]
        high = max(variants) if max(variants) > amount else None
    units = [one.money.unit for one in shown if one.money.low == amount and one.score > 0]
    price = Price(
        amount,
        high,
        next((one.currency for one in readings if one.currency), None),
        next(filter(None, [*units, *(offer.unit for offer in offers)]), None),
        min_order=terms.min_order,
    )
    sources = [Message("source.markup", syntax=syntax) for syntax in syntaxes]
    if seen:
        text, merits = layout.blocks[seen.place].text[:60], [Message(one) for one in seen.merits]
        code = "source.price_text" if merits else "source.text"
        sources.append(Message(code, text=text, merits=merits))
    price = with_tiers(price, layout, shown)
    price = replace(price, unit=price.unit or terms.unit)
    # A page that says it has no price, or no stock, often shows only other products' prices.
    far = not offers and seen is not None and layout.distance(seen.place) > 10
    doubt = ENOUGH * terms.negotiable + 1.5 * (far and bool(sold_out_notice(layout)))
    if scores[amount] + 2.5 * bool(price.tiers) < ENOUGH + doubt:
        return Chosen(terms)
    return Chosen(price, tuple(sources), seen)
