"""Confirms stored products by the cards on listings that this round has read."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, update

from crawler.frontier.freshness import EARLY
from crawler.frontier.stored_shop import StoredShop
from crawler.store.live_records import LIVE
from index.catalog.database import chunks
from index.catalog.tables import pages, records
from index.writing.records import confirm_records


class Confirmation(NamedTuple):
    confirmed: set[str]  # Products.
    partly_shown: list[str]  # The pages of those that have prices which no card shows.
    changed: set[str]  # The pages of the products whose card has changed since they were read.


def confirm_by_cards(connection: Connection, shop: StoredShop) -> Confirmation:
    changed = {
        url
        for product in shop.products.values()
        if any(card.has_changed and product.state.fetched < card.since for _, card in product.cards)
        for url in (product.state.url, *product.parts)
    }
    partly_shown, by_time = [], defaultdict(list)
    for url, product in shop.products.items():
        fresh = [(at, card) for at, card in product.cards if shop.is_fresh(at)]
        agreeing = [(at, card) for at, card in fresh if product.is_borne_out_by(card)]
        if agreeing and shop.needs_confirming(product.state) and url not in changed:
            by_time[max(shop.listings[at].seen for at, _ in agreeing)].append(url)
            if not any(product.prices <= set(card.prices) for _, card in agreeing):
                partly_shown += product.parts or [url]
    for seen, urls in by_time.items():
        _store(connection, urls, seen, shop.round.every)
    return Confirmation(set().union(*by_time.values()), partly_shown, changed)


def _store(connection: Connection, urls: list[str], seen: float, every: float) -> None:
    statement = update(pages).where(pages.c.url == bindparam("which"))
    statement = statement.values(due=seen + EARLY * every, failing_since=None)
    connection.execute(statement, [{"which": url} for url in urls])
    for piece in chunks(urls):
        confirm_records(connection, LIVE & records.c.url.in_(piece), seen)
