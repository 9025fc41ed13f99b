"""Chooses one price from what a page shows, its markup and its scripts."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from crawler.extract.evidence import Candidate, Chooser, weigh
from crawler.extract.layout import Layout
from crawler.extract.markup import Markup, MarkupOffer
from crawler.extract.price.options import option_prices
from crawler.extract.price.terms import read_terms, with_tiers
from crawler.extract.price.visible import VisiblePrice, visible_prices
from crawler.extract.price.weights import ENOUGH, WEIGHTS
from crawler.extract.stock import has_notice
from tussah_core.messages import Message
from tussah_core.trade.prices import Money, Price

FAR = 10  # Lines from the headline.

_MERITS = {
    "near_name": "source.near_name",
    "labelled": "source.labelled",
    "by_button": "source.by_button",
    "price_style": "source.price_style",
    "selling_label": "source.selling_label",
    "current_style": "source.current_style",
    "usual_place": "price.usual_place",
}


class Chosen(NamedTuple):
    price: Price
    sources: tuple[Message, ...] = ()
    shown: VisiblePrice | None = None  # Where the page shows it.


def choose_price(layout: Layout, markup: Markup, local: str | None, chooser: Chooser) -> Chosen:
    shown = visible_prices(layout, local)
    options = option_prices(layout, local)
    terms = read_terms(layout)
    candidates = _candidates(layout, markup.offers, shown, options)
    leader = max(candidates, key=lambda one: one.score, default=None)
    # Tiers are costly to look for, and make a row of look-alikes the price.
    tiered = with_tiers(Price(leader.value), layout, shown).tiers if leader else ()
    far = {one.money.low for one in shown if layout.distance(one.place) > FAR}
    far -= {one.money.low for one in shown if layout.distance(one.place) <= FAR}
    sold_out = bool(far and has_notice(layout, "OutOfStock"))
    for at, one in enumerate(candidates):
        context = weigh(
            WEIGHTS,
            tiers=any(tier[0] == one.value for tier in tiered),
            on_request=terms.negotiable,
            far_and_sold_out=sold_out and one.value in far and not one.stated,
        )
        candidates[at] = replace(one, features={**one.features, **context})
    if not (best := chooser.choose("price", candidates, ENOUGH)):
        return Chosen(terms)

    same = [one for one in shown if one.money.low == best.value and one.score > 0]
    seen = max(same, key=lambda one: one.score, default=None)
    offers = [offer for offer in markup.offers if offer.low == best.value]
    listed = [money for money in options if money.low == best.value]
    readings: list[MarkupOffer | Money] = [*offers, *([seen.money] if seen else []), *listed]
    high = next((one.high for one in readings if one.high), None)
    if not seen and not high:
        others = [o for o in markup.offers if o.source == offers[0].source] if offers else options
        dearest = max((one.low for one in others), default=best.value)
        high = dearest if dearest > best.value else None
    # Markup often keeps its theme's currency, so a sign that cannot mean that one outweighs it.
    sign = seen.money.currency if seen and seen.money.currency != local else None
    currency = sign or next((one.currency for one in readings if one.currency), None)
    units = [*(one.money.unit for one in same), *(one.unit for one in readings)]
    price = Price(
        best.value, high, currency, next(filter(None, units), None), min_order=terms.min_order
    )
    price = with_tiers(price, layout, shown)
    price = replace(price, unit=price.unit or terms.unit)
    syntaxes = dict.fromkeys(offer.source for offer in offers)
    sources = [Message("source.markup", syntax=syntax) for syntax in syntaxes]
    if seen:
        sources.append(_source(layout, seen, best.features))
    return Chosen(price, tuple(sources or [best.source]), seen)


def _candidates(
    layout: Layout, offers: list[MarkupOffer], shown: list[VisiblePrice], options: list[Money]
) -> list[Candidate[Decimal]]:
    """Each amount where it is shown, and once more if it is also stated out of sight."""
    has_current = any(one.score >= ENOUGH for one in shown)
    former = {one.money.low for one in shown if not one.is_current and has_current}
    former -= {one.money.low for one in shown if one.is_current}
    syntaxes: dict[Decimal, set[str]] = {}
    for offer in sorted(offers, key=lambda offer: offer.low):
        syntaxes.setdefault(offer.low, set()).add(offer.source)
    unseen: dict[Decimal, Candidate[Decimal]] = {}
    for amount, names in syntaxes.items():
        syntax = max(names, key=WEIGHTS.__getitem__)
        signs = {syntax: 1, "more_markup": len(names) - 1, "stale_markup": amount in former}
        source = Message("source.markup", syntax=syntax)
        unseen[amount] = Candidate(
            amount, source, weigh(WEIGHTS, **signs), stated=amount not in former
        )
    for amount in sorted(money.low for money in options):
        unseen.setdefault(
            amount,
            Candidate(amount, Message("price.option"), weigh(WEIGHTS, option=1), stated=True),
        )
    candidates = list(unseen.values())
    for one in shown:
        backing = unseen.get(one.money.low)
        candidates.append(
            Candidate(
                one.money.low,
                Message("source.text", text=layout.blocks[one.place].text[:60]),
                {**one.features, **(backing.features if backing else {})},
                one.node,
                layout.blocks[one.place].text,
                bool(backing and backing.stated),
            )
        )
    return candidates


def _source(layout: Layout, seen: VisiblePrice, features: Mapping[str, float]) -> Message:
    weights = {**features, **seen.features}
    merits = [Message(code) for name, code in _MERITS.items() if weights.get(name, 0) >= 1]
    code = "source.price_text" if merits else "source.text"
    return Message(code, text=layout.blocks[seen.place].text[:60], merits=merits)
