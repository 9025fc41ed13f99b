"""One record's page, the click that leads to it, and several records side by side."""

import math
from itertools import pairwise

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from index.catalog.history import PricePoint
from index.choices import choices, every_choice, variant_key, variant_keys, variant_of
from index.duplicates.groups import copies
from index.duplicates.offers import offers
from index.offers import tier_key
from index.record import Record, Tier
from index.search.request import MAX_DEPTH, MAX_QUERY_LENGTH
from webapp import formats
from webapp.charts import LineChart, line_chart
from webapp.site.cards import card, tick_of, web_link
from webapp.site.context import SiteContext
from webapp.site.specs import compared_rows, fields_of, specs_of
from webapp.site.variants import variant_rows
from webapp.visitors import counted_visitor

MAX_COMPARED = 4
MAX_LISTED = 20
MAX_SIMILAR = 5
MAX_SNAPSHOT = 20_000


def _record(site: SiteContext) -> Record:
    record_id = request.args.get("id", "")
    return ("\0" not in record_id and site.collection.records.get(record_id)) or abort(404)


def _variant(site: SiteContext, record: Record, key: str | None) -> Record | None:
    keys = variant_keys(record)
    return site.as_variant(record, every_choice(record)[keys.index(key)]) if key in keys else None


def _chosen(site: SiteContext, record: Record) -> Record:
    """The product as the variant in the address. One that is gone leaves the whole product."""
    if variant := _variant(site, record, request.args.get("v")):
        return variant
    # A range of prices means nothing across packs of several sizes.
    mixed = len({choice.variant.unit for choice in choices(record)}) > 1
    return site.offered(record) if mixed or record.price is None else record


def go(topic: str) -> ResponseReturnValue:
    """Counts a click on a result. Where it leads depends on the record alone."""
    site = SiteContext(topic)
    record = _record(site)
    query, position = request.args.get("q", ""), request.args.get("n", 0, type=int)
    if (
        (visitor := counted_visitor())
        and len(query) <= MAX_QUERY_LENGTH
        and 0 < position <= MAX_DEPTH
    ):
        words = site.collection.words(query)
        site.collection.signals.clicked(words, record.id, position, visitor)
    variant = request.args.get("v")
    return redirect(site.item_url(record, variant if variant in variant_keys(record) else None))


def item(topic: str) -> str:
    site = SiteContext(topic)
    product = _record(site)
    database = site.collection.database
    sellers = offers(database, product)
    site.prices.compare_among([product, *sellers])
    record = _chosen(site, product)
    sellers = [site.offered(offer, like=variant_of(record)) for offer in sellers]
    sellers.sort(key=lambda offer: site.prices.compared(offer) or math.inf)
    # Each product once, however many sell it.
    listed = {offer.id for offer in sellers}
    alike = site.collection.similar(product, 3 * MAX_SIMILAR)
    similar = list({other.name: other for other in alike if other.id not in listed}.values())
    stored = site.collection.records.price_histories([record.id])
    histories = {variant: points for (_, variant), points in stored.items()}
    history = histories.get(variant_key(record), [])
    # Prices in another currency or unit do not belong on one axis.
    history = [p for p in history if (p.currency, p.unit) == (record.currency, record.unit)]
    return render_template(
        "site/item.html",
        site=site,
        record=record,
        this=card(site, record),
        variant=variant_of(record),
        variants=variant_rows(site, product, histories, variant_key(record)),
        fields=fields_of(site, record),
        specs=specs_of(site, record),
        source=web_link(record.url),
        history=history,
        tier_changes=_tier_changes(record, histories),
        chart=_history_chart(site, record, history),
        offers=[card(site, offer) for offer in sellers[:MAX_LISTED]],
        copies=[card(site, site.offered(copy)) for copy in copies(database, record)[:MAX_LISTED]],
        similar=[card(site, site.offered(other)) for other in similar[:MAX_SIMILAR]],
        snapshot=record.text[:MAX_SNAPSHOT].splitlines(),
        compared=[tick_of(one) for one in [record, *sellers][:MAX_COMPARED]],
    )


def _tier_changes(
    record: Record, histories: dict[str | None, list[PricePoint]]
) -> list[tuple[Tier, PricePoint, PricePoint]]:
    changes = [
        (tier, before, after)
        for tier in record.tiers
        for before, after in pairwise(histories.get(tier_key(tier), ()))
    ]
    return sorted(changes, key=lambda change: -change[2].seen)[:MAX_LISTED]


def _history_chart(
    site: SiteContext, record: Record, history: list[PricePoint]
) -> LineChart | None:
    if len(history) < 2:
        return None
    rates, terms = site.prices.rates, site.prices.leading(record.currency, record.unit)
    points = [(p.seen, rates.convert(p.price, p.currency, p.unit, terms) or 0) for p in history]
    if record.last_seen and record.last_seen > points[-1][0]:
        points.append((record.last_seen, points[-1][1]))
    sign = site.prices.sign(terms.currency)
    return line_chart(points, site.day, lambda price: sign + formats.amount(price), steps=True)


def _ticked(site: SiteContext, tick: str) -> Record | None:
    """The record or the variant that a card's `tick` names."""
    if record := site.collection.records.get(tick):
        return record
    record_id, _, key = tick.rpartition("~")
    record = site.collection.records.get(record_id)
    return record and (_variant(site, record, key) or record)


def compare(topic: str) -> str:
    site = SiteContext(topic)
    ids = [text for text in dict.fromkeys(request.args.getlist("id")) if "\0" not in text]
    ticked = {text: record for text in ids[:MAX_COMPARED] if (record := _ticked(site, text))}
    products, prices = list(ticked.values()), site.prices
    prices.compare_among(products)
    prices.assume_smallest_order([site.offered(product) for product in products])
    records = [site.offered(product) for product in products]
    figures = [price for record in records if (price := prices.compared(record)) is not None]
    return render_template(
        "site/compare.html",
        site=site,
        ticks=list(ticked),
        cards=[card(site, record) for record in records],
        tiers=list(map(prices.tiers, records)),
        orders=list(map(prices.min_order, records)),
        stock=[
            site.stock(None if record.unconfirmed else record.availability) for record in records
        ],
        rows=compared_rows(site, products),
        lowest=min(figures) if len(set(figures)) > 1 else None,
        too_many=len(ids) > MAX_COMPARED,
    )
