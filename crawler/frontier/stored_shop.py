"""One shop as the catalog has it: its pages, its products, and the cards that show them."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, func, select

from crawler.store.cards import StoredCard, listings_of
from crawler.store.focus_state import FocusState
from crawler.store.live_records import LIVE
from crawler.store.pages import AT_ONCE, PageState
from crawler.store.runs import Round
from index.catalog.database import chunks
from index.catalog.records import IS_PRODUCT
from index.catalog.tables import cards, pages, records, variant_pages
from index.offers import offers_of
from index.record import Record, decimal_text, id_for
from tussah_core.urls import host_of

CYCLE = 30  # Old pages take turns to be fetched over about this many rounds.
SMALLEST_SHOP = 30  # In products.


class _Sale(NamedTuple):
    """What a record says that a card may say too."""

    is_product: bool
    prices: set[str | None]
    is_sold_out: bool


# By a record's id and change number, so that one that has not changed is parsed only once.
Sales = dict[tuple[str, int], _Sale]


@dataclass(slots=True)
class StoredProduct:
    state: PageState
    prices: set[str | None]
    is_sold_out: bool | None = None  # None where cards do not show stock.
    parts: list[str] = field(default_factory=list)  # Its variants' own pages.
    cards: list[tuple[str, StoredCard]] = field(default_factory=list)  # With their listings.

    def is_borne_out_by(self, card: StoredCard) -> bool:
        if self.state.fetched < card.since:
            # A card that is new may show an old price struck out beside the one that holds,
            # or have come to this listing because what is sold out is sorted last.
            is_same = set(card.prices[:1]) <= self.prices
            is_same &= self.is_sold_out in (None, card.is_sold_out)
            return is_same and not card.has_changed and self._fits(card)
        return self._fits(card)

    def _fits(self, card: StoredCard) -> bool:
        if self.is_sold_out and card.is_sold_out and not card.prices:
            return True  # Many themes hide the price, and the card changes when it is back.
        return not self.prices.isdisjoint(card.prices) if self.prices else not card.prices


def shop_hosts(connection: Connection, seeds: Iterable[str]) -> set[str]:
    """The hosts to refresh as shops: with many products, or cards and either records or a seed."""
    listed = set(connection.scalars(select(cards.c.host).distinct()))
    products = func.count().filter(IS_PRODUCT)
    query = select(records.c.site, products).where(LIVE).group_by(records.c.site)
    selling = {host: count for host, count in connection.execute(query) if host}
    large = {host for host, count in selling.items() if count >= SMALLEST_SHOP}
    return large | listed.intersection([*selling, *map(host_of, seeds)])


class StoredShop:
    def __init__(
        self,
        connection: Connection,
        host: str,
        focus_state: FocusState,
        round_: Round,
        sales: Sales,
    ) -> None:
        """`sales` is read and added to. Pass the same one when the shop is loaded again."""
        self.host, self.round, self.now = host, round_, time.time()
        self._focus_state = focus_state
        rows = connection.execute(select(pages).where(pages.c.host == host)).all()
        self.states = {row.url: PageState.of(row) for row in rows}
        self.changes = {row.url: row.change for row in rows}
        self.listings = listings_of(connection, host)
        self.kept: set[str] = set()  # The pages that have a record.
        self.products: dict[str, StoredProduct] = {}
        self._load_records(connection, sales)
        self._join_parts(connection)
        products = self.products.values()
        owners = [(url, one) for one in products for url in (one.state.url, *one.parts)]
        for (_, product), its in zip(
            owners, self.cards_of([url for url, _ in owners]), strict=True
        ):
            product.cards += its

    def cards_of(self, urls: list[str]) -> list[list[tuple[str, StoredCard]]]:
        """For each page, the cards that lead to any address of its product, with their listings."""
        return [self._cards[product] for product in self._focus_state.focus.products_at(urls)]

    def is_refused(self, url: str) -> bool:
        return bool(self._focus_state.refusal(url))

    def is_due(self, state: PageState) -> bool:
        return state.due is not None and state.due <= self.now

    def is_failing(self, url: str) -> bool:
        return self.states[url].outcome != "ok"

    def is_fresh(self, listing: str) -> bool:
        return self.listings[listing].seen >= self.round.started

    def needs_confirming(self, state: PageState) -> bool:
        """Whether it is due, and a card will do."""
        return self.is_due(state) and state.due != AT_ONCE and self._cards_are_trusted

    @property
    def old_quota(self) -> int:
        """How many old pages a round fetches."""
        return max(1, round(len(self.kept) / CYCLE))

    @cached_property
    def _cards_are_trusted(self) -> bool:
        """False for one round after products that were still listed turned out to be gone."""
        lately = self.round.started - 1.5 * self.round.every
        belied = sum(
            lately < (product.state.failing_since or 0) < self.round.started
            and product.state.outcome not in ("ok", "error")
            and any(self.is_fresh(listing) for listing, _ in product.cards)
            for product in self.products.values()
        )
        return belied < self.old_quota / 4

    def _load_records(self, connection: Connection, sales: Sales) -> None:
        # Some themes hide "sold out" in every card, and others never show it.
        marks = {card.is_sold_out for its in self.listings.values() for card in its.cards.values()}
        query = select(*records.c["id", "change", "url", "data"]).where(LIVE)
        for urls in chunks(list(self.states)):  # By address, since the site has no index.
            for id_, change, url, data in connection.execute(query.where(records.c.url.in_(urls))):
                self.kept.add(url)
                if not (sale := sales.get((id_, change))):
                    sale = sales[id_, change] = _sale_of(data)
                if sale.is_product and id_ == id_for(url):
                    is_sold_out = sale.is_sold_out if len(marks) > 1 else None
                    self.products[url] = StoredProduct(self.states[url], sale.prices, is_sold_out)
                elif sale.is_product:  # A row of a price list, which no card shows.
                    self.products[url] = StoredProduct(self.states[url], {None})

    def _join_parts(self, connection: Connection) -> None:
        parts = select(variant_pages.c.url, variant_pages.c.product).join(
            pages, pages.c.url == variant_pages.c.url
        )
        for url, whole in connection.execute(parts.where(pages.c.host == self.host)):
            if whole in self.products and url != whole:
                self.products[whole].parts.append(url)

    @cached_property
    def _cards(self) -> defaultdict[int | str, list[tuple[str, StoredCard]]]:
        """By product, whichever of its addresses a card leads to."""
        strip, found = self._focus_state.parameters.strip, defaultdict(list)
        for url, listing in self.listings.items():
            products = self._focus_state.focus.products_at(list(map(strip, listing.cards)))
            for product, card in zip(products, listing.cards.values(), strict=True):
                found[product].append((url, card))
        return found


def _sale_of(data: str) -> _Sale:
    record = Record.from_json(orjson.loads(data))
    amounts = {decimal_text(offer.price) for offer in offers_of(record).values()}
    return _Sale(record.kind == "product", amounts, record.availability == "OutOfStock")
