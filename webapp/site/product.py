"""One record's page, the click that leads to it, and several records side by side."""

from decimal import Decimal
from typing import NamedTuple

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from index.duplicates.groups import copies
from index.duplicates.offers import offers
from index.record import Record
from index.search.request import MAX_DEPTH, MAX_QUERY_LENGTH
from index.usage.visitors import visitor_of
from webapp import formats
from webapp.charts import LineChart, line_chart
from webapp.site.cards import card, web_link
from webapp.site.context import SiteContext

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


def go(topic: str) -> ResponseReturnValue:
    """Counts a click on a result. Where it leads depends on the record alone."""
    site = SiteContext(topic)
    record = _record(site)
    query, position = request.args.get("q", ""), request.args.get("n", 0, type=int)
    if request.method == "GET" and len(query) <= MAX_QUERY_LENGTH and 0 < position <= MAX_DEPTH:
        words = site.collection.words(query)
        site.collection.signals.clicked(words, record.id, position, visitor_of(request.remote_addr))
    return redirect(site.item_url(record))


def item(topic: str) -> str:
    site = SiteContext(topic)
    record = _record(site)
    database = site.collection.database
    sellers = offers(database, record)
    site.compare_among([record, *sellers])
    sellers.sort(key=lambda offer: site.comparable(offer) or Decimal("Infinity"))
    # Each product once, however many sell it.
    listed = {offer.id for offer in sellers}
    alike = site.collection.similar(record, 3 * MAX_SIMILAR)
    similar = list({other.name: other for other in alike if other.id not in listed}.values())
    history = site.collection.records.price_history([record.id]).get(record.id, [])
    # Prices in another currency or unit do not belong on one axis.
    history = [p for p in history if (p.currency, p.unit) == (record.currency, record.unit)]
    return render_template(
        "site/item.html",
        site=site,
        record=record,
        this=card(site, record),
        source=web_link(record.url),
        history=history,
        chart=_history_chart(site, record, [(p.seen, float(p.price)) for p in history]),
        offers=[card(site, offer) for offer in sellers[:MAX_LISTED]],
        copies=[card(site, copy) for copy in copies(database, record)[:MAX_LISTED]],
        similar=[card(site, other) for other in similar[:MAX_SIMILAR]],
        snapshot=record.text[:MAX_SNAPSHOT].splitlines(),
        compared=[record.id, *(offer.id for offer in sellers)][:MAX_COMPARED],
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


def compare(topic: str) -> str:
    site = SiteContext(topic)
    ids = [text for text in dict.fromkeys(request.args.getlist("id")) if "\0" not in text]
    records = list(filter(None, map(site.collection.records.get, ids[:MAX_COMPARED])))
    site.compare_among(records)
    lines = [
        ComparedRow(
            site.field_title(name),
            [", ".join(site.value_title(name, v) for v in r.fields.get(name, ())) for r in records],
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
            (r.min_order and f"{formats.number(r.min_order)} {site.unit(r.unit)}") or ""
            for r in records
        ],
        stock=[stock.get(record.availability or "", "") for record in records],
    )
