"""For feed readers and browsers: a search as an Atom feed, and the OpenSearch description."""

import re
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from flask import Response, jsonify, render_template, request

from index.market.drops import recent_drops
from index.search.matches import Matches
from index.search.request import MAX_QUERY_LENGTH, SearchRequest
from webapp.language import gettext
from webapp.params import parse_request
from webapp.site import filters
from webapp.site.cards import ResultCard, card
from webapp.site.context import SiteContext
from webapp.site.links import Links
from webapp.site.searching import links_for, read_search

ENTRIES = 50  # Of new records, and as many of price drops.
PREVIEWED = 8
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Entry(NamedTuple):
    id: str
    time: int
    title: str
    card: ResultCard


def _entries(site: SiteContext, search: SearchRequest) -> tuple[list[Entry], Links, Matches]:
    topic, prices = site.name, site.prices
    matches = site.collection.matches(replace(search, sort="newest"), whole=True)
    prices.compare_on(matches.basis)
    records = site.collection.records
    entries = []
    for record in records.by_keys(matches.keys[:ENTRIES].tolist()).values():
        new = card(site, matches.picker.pick(record))
        title = gettext("New: %(name)s", name=new.name)
        entries.append(Entry(_uuid(topic, record.id), record.first_seen or 0, title, new))
    for record, before, after, tier in recent_drops(records, matches, prices.rates, ENTRIES):
        cheaper = card(site, record)
        name = cheaper.name
        if tier and tier.min_quantity:
            name += f" (≥ {prices.order(tier.min_quantity, record)})"
        title = gettext(
            "Down from %(before)s to %(after)s: %(name)s",
            before=prices.shown(before.price, before.currency, before.unit, per=False),
            after=prices.shown(after.price, after.currency, after.unit),
            name=name,
        )
        entry_id = _uuid(topic, record.id, after.seen, after.price)
        entries.append(Entry(entry_id, after.seen, title, cheaper))
    entries.sort(key=lambda entry: -entry.time)
    return entries, links_for(site, search, matches.basis), matches


def follow(topic: str) -> str:
    """Explains the feed to someone who has never used one."""
    site = SiteContext(topic)
    search = replace(read_search(site), page=1)
    entries, links, matches = _entries(site, search)
    return render_template(
        "site/follow.html",
        site=site,
        search=search,
        links=links,
        address=request.host_url.rstrip("/") + links.feed,
        chips=filters.chips(site, search, links, matches.typed_price),
        matches=matches,
        entries=entries[:PREVIEWED],
    )


def feed(topic: str) -> Response:
    site = SiteContext(topic)
    search = replace(read_search(site), page=1)
    entries, links, matches = _entries(site, search)
    chips = filters.chips(site, search, links, None)  # A typed price is in the query.
    response = _xml(
        "site/feed.xml",
        "application/atom+xml",
        site=site,
        id=_uuid(Links(site.url, replace(parse_request(request.args), page=1)).at("")),
        links=links,
        terms=[matches.corrected or search.query, *(chip.label for chip in chips)],
        entries=entries,
        updated=entries[0].time if entries else time.time(),
        stamp=lambda seconds: datetime.fromtimestamp(int(seconds), UTC).isoformat(),
    )
    response.add_etag()
    response.make_conditional(request)
    return response


def opensearch(topic: str) -> Response:
    return _xml(
        "site/opensearch.xml", "application/opensearchdescription+xml", site=SiteContext(topic)
    )


def suggestions(topic: str) -> Response:
    """In the form that a browser's own search box reads."""
    typed = request.args.get("q", "")[:MAX_QUERY_LENGTH]
    return jsonify([typed, SiteContext(topic).collection.suggest(typed)])


def _uuid(*parts: object) -> str:
    return uuid5(NAMESPACE_URL, " ".join(map(str, parts))).urn


def _xml(template: str, mimetype: str, **context: Any) -> Response:
    # One control character in a crawled name would make readers refuse the whole feed.
    text = render_template(template, origin=request.host_url.rstrip("/"), **context)
    return Response(_NOT_XML.sub("", text), mimetype=mimetype)
