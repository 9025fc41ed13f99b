"""What each listing or feed showed when it was last read, and since when it has shown that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, delete, select, update

from crawler.analysis.results import Sighting
from index.catalog.database import chunks, upsert
from index.catalog.tables import cards
from tussah_core.urls import host_of


class StoredCard(NamedTuple):
    prices: list[str]  # The lowest first.
    digest: int
    since: float
    has_changed: bool  # Otherwise `since` is when the listing first showed the product.
    is_sold_out: bool = False


class Listing(NamedTuple):
    seen: float
    cards: dict[str, StoredCard]  # By the product's address.


class CardReading(NamedTuple):
    seen: float
    sightings: Sequence[Sighting]
    is_reread: bool = False  # From the stored copy, so a difference is no change in the shop.


def store_cards(connection: Connection, readings: Mapping[str, CardReading]) -> None:
    """By the listing's address. One that shows nothing is forgotten."""
    for urls in chunks(list(readings)):
        before: defaultdict[str, dict[str, StoredCard]] = defaultdict(dict)
        for row in connection.execute(select(cards).where(cards.c.url.in_(urls))):
            before[row.url] |= _load(row.cards)
        if before:
            connection.execute(delete(cards).where(cards.c.url.in_(before)))
        rows = [
            {"url": url, "host": host, "seen": readings[url].seen, "cards": _dump(its)}
            for url in urls
            for host, its in _by_host(readings[url], before[url]).items()
        ]
        upsert(connection, cards, rows)


def cards_unchanged(connection: Connection, seen: Mapping[str, float]) -> None:
    if seen:
        statement = update(cards).where(cards.c.url == bindparam("which"))
        rows = [{"which": url, "when": when} for url, when in seen.items()]
        connection.execute(statement.values(seen=bindparam("when")), rows)


def listings_of(connection: Connection, host: str) -> dict[str, Listing]:
    """Those that show the host's products, by their addresses."""
    rows = connection.execute(select(cards).where(cards.c.host == host))
    return {row.url: Listing(row.seen, _load(row.cards)) for row in rows}


def _by_host(
    reading: CardReading, before: Mapping[str, StoredCard]
) -> dict[str, dict[str, StoredCard]]:
    found: defaultdict[str, dict[str, StoredCard]] = defaultdict(dict)
    for url, prices, digest, is_sold_out in reading.sightings:
        card = StoredCard(prices, digest, reading.seen, url in before, is_sold_out)
        if (old := before.get(url)) and (old.digest == digest or reading.is_reread):
            card = old._replace(prices=prices, digest=digest, is_sold_out=is_sold_out)
        found[host_of(url)][url] = card
    return found


def _dump(its: Mapping[str, StoredCard]) -> str:
    return orjson.dumps(its, default=tuple).decode()


def _load(text: str) -> dict[str, StoredCard]:
    return {url: StoredCard(*card) for url, card in orjson.loads(text).items()}
