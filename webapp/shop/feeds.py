"""For feed readers and browsers: a search as an Atom feed, and the OpenSearch description."""

import re
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from flask import Response, jsonify, render_template, request
from flask_babel import gettext

from index.market.drops import recent_drops
from index.search.request import MAX_QUERY_LENGTH
from webapp.params import parse_request
from webapp.shop import filters
from webapp.shop.cards import Card, card
from webapp.shop.front import Front
from webapp.shop.links import Links

ENTRIES = 50  # Of new records, and as many of price drops.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Entry(NamedTuple):
    id: str
    time: int
    title: str
    card: Card


def feed(topic: str) -> Response:
    front = Front(topic)
    search = replace(parse_request(request.args), page=1)
    matches = front.collection.matches(replace(search, sort="newest"))
    front.basis = matches.basis or front.basis
    records = front.collection.records
    entries = []
    for record in records.by_keys(matches.keys[:ENTRIES]).values():
        new = card(front, record)
        title = gettext("New: %(name)s", name=new.name)
        entries.append(Entry(_uuid(topic, record.id), record.first_seen or 0, title, new))
    for record, before, after in recent_drops(records, set(matches.keys), ENTRIES):
        cheaper = card(front, record)
        title = gettext(
            "Down from %(before)s to %(after)s: %(name)s",
            before=front.money(before.price, before.currency),
            after=front.money(after.price, after.currency),
            name=cheaper.name,
        )
        entry_id = _uuid(topic, record.id, after.seen, after.price)
        entries.append(Entry(entry_id, after.seen, title, cheaper))
    entries.sort(key=lambda entry: -entry.time)
    links = Links(front.url, search)
    response = _xml(
        "shop/feed.xml",
        "application/atom+xml",
        front=front,
        id=_uuid(links.at("")),
        links=links,
        terms=[search.query, *(chip.label for chip in filters.chips(front, search, links))],
        entries=entries,
        updated=entries[0].time if entries else time.time(),
        stamp=lambda seconds: datetime.fromtimestamp(int(seconds), UTC).isoformat(),
    )
    response.add_etag()
    response.make_conditional(request)
    return response


def opensearch(topic: str) -> Response:
    return _xml("shop/opensearch.xml", "application/opensearchdescription+xml", front=Front(topic))


def suggestions(topic: str) -> Response:
    """In the form that a browser's own search box reads."""
    typed = request.args.get("q", "")[:MAX_QUERY_LENGTH]
    return jsonify([typed, Front(topic).collection.suggest(typed)])


def _uuid(*parts: object) -> str:
    return uuid5(NAMESPACE_URL, " ".join(map(str, parts))).urn


def _xml(template: str, mimetype: str, **context: Any) -> Response:
    # One control character in a crawled name would make readers refuse the whole feed.
    text = render_template(template, origin=request.host_url.rstrip("/"), **context)
    return Response(_NOT_XML.sub("", text), mimetype=mimetype)
