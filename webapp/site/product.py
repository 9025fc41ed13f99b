"""One record's page, the click that leads to it, and several records side by side."""

from decimal import Decimal
from typing import NamedTuple

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from index.choices import choices, every_choice, variant_key, variant_keys, variant_of
from index.duplicates.groups import copies
from index.duplicates.offers import offers
from index.record import Record
from index.search.request import MAX_DEPTH, MAX_QUERY_LENGTH
from index.usage.visitors import visitor_of
from webapp import formats
from webapp.charts import LineChart, line_chart
from webapp.site.cards import card, tick_of, web_link
from webapp.site.context import SiteContext
from webapp.site.variants import variant_rows

MAX_COMPARED = 4
MAX_LISTED = 20
MAX_SIMILAR = 5
MAX_SNAPSHOT = 20_000


class ComparedRow(NamedTuple):
    """A row of the comparison."""

    title: str
    values: list[str]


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


def _fields(site: SiteContext, record: Record) -> dict[str, list[str]]:
    """The topic's fields, with the values of every variant unless the record is one."""
    found: dict[str, list[str]] = {}
    for choice in () if variant_of(record) else choices(record):
        for name, values in (
            record.fields | site.collection.field_values.of_options(choice.variant)
        ).items():
            found[name] = list(dict.fromkeys([*found.get(name, ()), *values]))
    return found or record.fields


def go(topic: str) -> ResponseReturnValue:
    """Counts a click on a result. Where it leads depends on the record alone."""
    site = SiteContext(topic)
    record = _record(site)
    query, position = request.args.get("q", ""), request.args.get("n", 0, type=int)
    if request.method == "GET" and len(query) <= MAX_QUERY_LENGTH and 0 < position <= MAX_DEPTH:
        words = site.collection.words(query)
        site.collection.signals.clicked(words, record.id, position, visitor_of(request.remote_addr))
    variant = request.args.get("v")
    return redirect(site.item_url(record, variant if variant in variant_keys(record) else None))


def item(topic: str) -> str:
    site = SiteContext(topic)
    product = _record(site)
    database = site.collection.database
    sellers = offers(database, product)
    site.compare_among([product, *sellers])
    record = _chosen(site, product)
    sellers = [site.offered(offer, like=variant_of(record)) for offer in sellers]
    sellers.sort(key=lambda offer: site.comparable(offer) or Decimal("Infinity"))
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
        fields=_fields(site, record),
        source=web_link(record.url),
        history=history,
        chart=_history_chart(site, record, [(p.seen, float(p.price)) for p in history]),
        offers=[card(site, offer) for offer in sellers[:MAX_LISTED]],
        copies=[card(site, site.offered(copy)) for copy in copies(database, record)[:MAX_LISTED]],
        similar=[card(site, site.offered(other)) for other in similar[:MAX_SIMILAR]],
        snapshot=record.text[:MAX_SNAPSHOT].splitlines(),
        compared=[tick_of(one) for one in [record, *sellers][:MAX_COMPARED]],
    )


def _history_chart(
    site: SiteContext, record: Record, points: list[tuple[float, float]]
) -> LineChart | None:
    if len(points) < 2:
        return None
    if record.last_seen and record.last_seen > points[-1][0]:
        points.append((record.last_seen, points[-1][1]))
    return line_chart(
        points, site.day, lambda price: site.money(price, record.currency), steps=True
    )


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
    records = [record for text in ids[:MAX_COMPARED] if (record := _ticked(site, text))]
    site.compare_among(records)
    fields = [_fields(site, record) for record in records]
    records = [site.offered(record) for record in records]
    lines = [
        ComparedRow(
            site.field_title(name),
            [", ".join(site.value_title(name, v) for v in its.get(name, ())) for its in fields],
        )
        for name in site.topic.fields
    ]
    labels = dict.fromkeys(label for record in records for label in record.specs)
    stock = {"InStock": gettext("In stock"), "OutOfStock": gettext("Out of stock")}
    prices = [price for record in records if (price := site.comparable(record)) is not None]
    return render_template(
        "site/compare.html",
        site=site,
        cards=[card(site, record) for record in records],
        fields=lines,
        specs=[
            ComparedRow(label, [record.specs.get(label, "") for record in records])
            for label in labels
        ],
        lowest=min(prices) if len(set(prices)) > 1 else None,
        too_many=len(ids) > MAX_COMPARED,
        orders=[
            (r.min_order and f"{formats.number(r.min_order)} {site.times(r.unit)}") or ""
            for r in records
        ],
        stock=[stock.get(record.availability or "", "") for record in records],
    )
