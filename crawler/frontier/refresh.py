"""Refreshes a shop from its listings and feeds, where one request can confirm dozens of prices."""

import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, zip_longest

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, update

from crawler.frontier.cover import fewest_covering
from crawler.frontier.freshness import EARLY
from crawler.store.cards import StoredCard, listings_of
from crawler.store.focus_state import FocusState
from crawler.store.life_cycle import LIVE, Round
from crawler.store.pages import AT_ONCE, PageState
from index.catalog.database import chunks
from index.catalog.records import IS_PRODUCT
from index.catalog.tables import cards, pages, prices, records, variant_pages
from index.offers import offers_of
from index.record import Record, decimal_text, id_for
from index.writing.records import confirm_records
from tussah_core.urls import host_of

# In rounds. A page is old after the first, and old pages take turns over about the second.
_OLD, _CYCLE = 7, 30
# A round may spend this share of the cost of fetching every kept page, and a small shop's more.
_SHARE, _SMALLEST_SHOP = 1 / 5, 30
_FAILING_LISTINGS = 2  # That may come before a shop's products.
_other = prices.alias()
# A variant's or tier's price changed, and the product's own, which its card shows, did not.
_BEHIND_THE_CARD = ~exists().where(
    _other.c.record_id == prices.c.record_id,
    _other.c.seen == prices.c.seen,
    _other.c.variant.is_(None),
)


@dataclass(slots=True)
class _Product:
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
    """Those that have many products, or cards and either records or a seed."""
    listed = set(connection.scalars(select(cards.c.host).distinct()))
    products = func.count().filter(IS_PRODUCT)
    query = select(records.c.site, products).where(LIVE).group_by(records.c.site)
    selling = {host: count for host, count in connection.execute(query) if host}
    large = {host for host, count in selling.items() if count >= _SMALLEST_SHOP}
    return large | listed.intersection([*selling, *map(host_of, seeds)])


class ShopRefresh:
    """One shop as the catalog has it now. Ask for `cover`, and once that is read, for `rest`."""

    def __init__(
        self, connection: Connection, host: str, focus_state: FocusState, round_: Round
    ) -> None:
        self._connection, self._host, self._round = connection, host, round_
        self._focus_state, self._now = focus_state, time.time()
        rows = connection.execute(select(pages).where(pages.c.host == host)).all()
        self._states = {row.url: PageState.of(row) for row in rows}
        self._changes = {row.url: row.change for row in rows}
        self.listings = listings_of(connection, host)
        self._kept: set[str] = set()
        self._products = self._load_products()

    def cover(self) -> list[PageState]:
        """The fewest listings that show the products that are due, and a few that have failed."""
        owed = sorted(filter(self._is_owed, self.listings), key=self._changes.__getitem__)
        # The others wait for `rest`, or they would end the host's turn before any product's.
        later = set([url for url in owed if self._is_failing(url)][_FAILING_LISTINGS:])
        shown: defaultdict[str, set[str]] = defaultdict(set)
        for url, product in self._products.items():
            if self._needs_confirming(product.state):
                for listing, card in product.cards:
                    is_usable = listing not in later and self._is_usable(listing)
                    if is_usable and product.is_borne_out_by(card):
                        shown[listing].add(url)
        chosen = [url for url in owed if url not in later]
        # A feed is read in every crawl anyway.
        free = [url for url in shown if url not in self._states or self._is_fresh(url)]
        done = set().union(*(shown[url] for url in free + chosen))
        left = {url: its - done for url, its in shown.items() if not its <= done}
        # A category of the topic also shows what is new in it, so it wins a tie.
        chosen += fewest_covering(left, {url: self._states[url].score or 0 for url in left})
        # So that they take turns if `crawl.max_pages` does not reach to them all.
        chosen.sort(key=self._changes.__getitem__)
        return [self._states[url] for url in chosen]

    def rest(self, seeds: Container[str], useful: Container[str]) -> list[PageState]:
        """Confirms what the cards bear out, and returns the pages that are still to be fetched.

        `useful` are the listings on which a new product would show.
        """
        needed, partly_shown = self._confirm()
        if partly_shown and self._has_repriced(_BEHIND_THE_CARD):
            needed += partly_shown
        needed += self._returned()
        of_products = {url for p in self._products.values() for url in (p.state.url, *p.parts)}
        others = [s for s in self._states.values() if self._is_due(s) and s.url not in of_products]
        needed += [
            state.url
            for state in others
            if state.due == AT_ONCE
            or state.failing_since  # It was not asked for, when the host was given up.
            or (state.url in seeds and state.outcome != "redirect")
        ]
        kept = (self._kept | of_products).difference(needed)
        old = [url for url in kept if self._is_old(self._states[url])]
        needed += self._oldest_first(old)[: self._old_quota * self._round.is_new]
        needed = self._askable(needed)
        optional = {state.url for state in others}.difference(needed)
        lanes = [
            set(partly_shown).difference(needed),
            {url for url in optional if url in useful},
            set(old).difference(needed, partly_shown, optional),
            {url for url in optional if url not in useful},
        ]
        spare = islice(self._in_turn(lanes), self._allowance(len(needed)))
        # Pages that fail come last, or five in a row would end the host's turn in every crawl.
        needed.sort(key=lambda u: (self._is_failing(u), u not in self._changed, self._changes[u]))
        working = [url for url in needed if not self._is_failing(url)]
        return list(map(self._to_ask_with, (*working, *spare, *needed[len(working) :])))

    def _to_ask_with(self, url: str) -> PageState:
        """A site that dates a page by its text may call it unmodified at a new price."""
        state = self._states[url]
        return replace(state, etag=None, last_modified=None) if url in self._changed else state

    @cached_property
    def _changed(self) -> set[str]:
        """The pages of the products whose card has changed since they were read."""
        return {
            url
            for product in self._products.values()
            if any(c.has_changed and product.state.fetched < c.since for _, c in product.cards)
            for url in (product.state.url, *product.parts)
        }

    def _confirm(self) -> tuple[list[str], list[str]]:
        """Returns the pages that need a fetch, and those with prices that no card shows."""
        needed, partly_shown, confirmed = [], [], defaultdict(list)
        for url, product in self._products.items():
            state = product.state
            fresh = [(at, card) for at, card in product.cards if self._is_fresh(at)]
            agreeing = [(at, card) for at, card in fresh if product.is_borne_out_by(card)]
            if agreeing and self._needs_confirming(state) and url not in self._changed:
                confirmed[max(self.listings[at].seen for at, _ in agreeing)].append(url)
                is_whole = any(product.prices <= set(card.prices) for _, card in agreeing)
                partly_shown += [] if is_whole else product.parts or [url]
            elif url in self._changed or (self._is_due(state) and url not in self._resting):
                needed += [url, *product.parts]
            needed += [part for part in product.parts if self._states[part].due == AT_ONCE]
        for seen, urls in confirmed.items():
            self._store_confirmation(urls, seen)
        return needed, partly_shown

    @cached_property
    def _resting(self) -> set[str]:
        """Where no listing shows prices and nothing has lately changed, products take turns."""
        states = [product.state for product in self._products.values()]
        if self.listings or any(state.failing_since for state in states) or self._has_repriced():
            return set()
        due = [state.url for state in states if self._is_due(state) and state.due != AT_ONCE]
        read = sum(state.fetched >= self._round.started for state in states)
        return set(self._oldest_first(due)[max(int(_SHARE * len(states)) - read, 0) :])

    def _has_repriced(self, *how: ColumnElement[bool]) -> bool:
        lately = self._round.started - _CYCLE * self._round.every
        # Variants that are joined page by page change a record's prices within one crawl.
        change = (prices.c.seen > lately) & exists().where(
            _other.c.record_id == prices.c.record_id,
            _other.c.variant.is_not_distinct_from(prices.c.variant),
            _other.c.seen < prices.c.seen - self._round.every / 2,
        )
        query = select(prices.c.key).join(records, records.c.id == prices.c.record_id)
        urls = records.c.url.in_(select(pages.c.url).where(pages.c.host == self._host))
        return self._connection.scalar(query.where(urls, change, *how).limit(1)) is not None

    def _store_confirmation(self, urls: list[str], seen: float) -> None:
        statement = update(pages).where(pages.c.url == bindparam("which"))
        statement = statement.values(due=seen + EARLY * self._round.every, failing_since=None)
        self._connection.execute(statement, [{"which": url} for url in urls])
        for piece in chunks(urls):
            confirm_records(self._connection, LIVE & records.c.url.in_(piece), seen)

    def _returned(self) -> list[str]:
        """Products that had gone, and that a listing has since begun to show again."""
        gone = [s.url for s in self._states.values() if s.kind == "product" and s.digest is None]
        return [
            url
            for url, product in zip(gone, self._focus_state.focus.products_at(gone), strict=True)
            if any(card.since > self._states[url].fetched for _, card in self._cards[product])
        ]

    def _allowance(self, needed: int) -> int:
        """How many pages may be fetched that can wait."""
        spent = sum(state.fetched >= self._round.started for state in self._states.values())
        whole = int(_SHARE * max(len(self._kept), _SMALLEST_SHOP))
        return max(whole - spent - needed, (1 + needed // 10) * self._round.is_new)

    def _in_turn(self, lanes: list[set[str]]) -> Iterator[str]:
        """One from each. Another lane leads in each round."""
        lead = int(self._round.started / self._round.every) % len(lanes)
        ordered = map(self._oldest_first, lanes[lead:] + lanes[:lead])
        return filter(None, chain.from_iterable(zip_longest(*ordered)))

    def _oldest_first(self, urls: Iterable[str]) -> list[str]:
        return sorted(self._askable(urls), key=lambda url: (self._states[url].fetched, url))

    def _askable(self, urls: Iterable[str]) -> list[str]:
        return [
            url
            for url in dict.fromkeys(urls)
            if self._changes[url] <= self._round.position and not self._focus_state.refusal(url)
        ]

    def _load_products(self) -> dict[str, _Product]:
        products = {}
        # Some themes hide "sold out" in every card, and others never show it.
        marks = {card.is_sold_out for its in self.listings.values() for card in its.cards.values()}
        query = select(*records.c["id", "url", "data"]).where(LIVE)
        for urls in chunks(list(self._states)):  # By address, since the site has no index.
            for row in self._connection.execute(query.where(records.c.url.in_(urls))):
                self._kept.add(row.url)
                record, state = Record.from_json(orjson.loads(row.data)), self._states[row.url]
                amounts = {decimal_text(offer.price) for offer in offers_of(record).values()}
                if record.kind == "product" and row.id == id_for(row.url):
                    is_sold_out = record.availability == "OutOfStock" if len(marks) > 1 else None
                    products[row.url] = _Product(state, amounts, is_sold_out)
                elif record.kind == "product":  # A row of a price list, which no card shows.
                    products[row.url] = _Product(state, {None})
        parts = select(variant_pages.c.url, variant_pages.c.product).join(
            pages, pages.c.url == variant_pages.c.url
        )
        for url, whole in self._connection.execute(parts.where(pages.c.host == self._host)):
            if whole in products and url != whole:
                products[whole].parts.append(url)
        owners = [(url, one) for one in products.values() for url in (one.state.url, *one.parts)]
        found = self._focus_state.focus.products_at([url for url, _ in owners])
        for (_, product), same in zip(owners, found, strict=True):
            product.cards += self._cards[same]
        return products

    @cached_property
    def _cards(self) -> defaultdict[int | str, list[tuple[str, StoredCard]]]:
        """By product, whichever of its addresses a card leads to."""
        strip, found = self._focus_state.parameters.strip, defaultdict(list)
        for url, listing in self.listings.items():
            products = self._focus_state.focus.products_at(list(map(strip, listing.cards)))
            for product, card in zip(products, listing.cards.values(), strict=True):
                found[product].append((url, card))
        return found

    def _needs_confirming(self, state: PageState) -> bool:
        """Whether it is due, and a card will do."""
        return self._is_due(state) and state.due != AT_ONCE and self._cards_are_trusted

    @cached_property
    def _cards_are_trusted(self) -> bool:
        """Not for the round after old pages have turned out to be gone, though still listed."""
        lately = self._round.started - 1.5 * self._round.every
        belied = sum(
            lately < (product.state.failing_since or 0) < self._round.started
            and product.state.outcome not in ("ok", "error")
            and any(self._is_fresh(listing) for listing, _ in product.cards)
            for product in self._products.values()
        )
        return belied < self._old_quota / 4

    @property
    def _old_quota(self) -> int:
        return max(1, round(len(self._kept) / _CYCLE))

    def _is_old(self, state: PageState) -> bool:
        is_crawled = state.due is not None and state.digest is not None
        return is_crawled and self._now - state.fetched > (_OLD - 0.5) * self._round.every

    def _is_due(self, state: PageState) -> bool:
        return state.due is not None and state.due <= self._now

    def _is_failing(self, url: str) -> bool:
        return self._states[url].outcome != "ok"

    def _is_fresh(self, listing: str) -> bool:
        return self.listings[listing].seen >= self._round.started

    def _is_usable(self, listing: str) -> bool:
        if listing not in self._states:  # A feed, unless the topic no longer has it.
            return self._now - self.listings[listing].seen < 2 * self._round.every
        return not self._focus_state.refusal(listing) and self._states[listing].due is not None

    def _is_owed(self, listing: str) -> bool:
        state = self._states.get(listing)
        return state is not None and state.due == AT_ONCE and self._is_usable(listing)
