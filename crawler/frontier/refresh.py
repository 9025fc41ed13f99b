"""Chooses which of a shop's pages a round fetches, once its listings have been read."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, zip_longest

from sqlalchemy import ColumnElement, Connection, exists, select

from crawler.frontier.confirmation import Confirmation
from crawler.frontier.stored_shop import CYCLE, SMALLEST_SHOP, StoredShop
from crawler.store.pages import AT_ONCE, PageState
from index.catalog.tables import pages, prices, records

_OLD = 7  # A page that has not been fetched for this many rounds is old.
# A round may make this share of the requests that fetching every kept page would take.
_SHARE = 1 / 5
_other = prices.alias()
# A variant's or tier's price changed, and the product's own, which its card shows, did not.
_BEHIND_THE_CARD = ~exists().where(
    _other.c.record_id == prices.c.record_id,
    _other.c.seen == prices.c.seen,
    _other.c.variant.is_(None),
)


class ShopRefresh:
    def __init__(
        self, connection: Connection, shop: StoredShop, confirmation: Confirmation
    ) -> None:
        self._connection, self._shop = connection, shop
        self._confirmed, self._partly_shown, self._changed = confirmation

    def pages_to_fetch(self, seeds: Container[str], useful: Container[str]) -> list[PageState]:
        """`useful` are the listings on which a new product would show."""
        shop, partly_shown = self._shop, self._partly_shown
        needed = self._unconfirmed()
        if partly_shown and self._has_repriced(_BEHIND_THE_CARD):
            needed += partly_shown
        needed += self._returned()
        of_products = {url for p in shop.products.values() for url in (p.state.url, *p.parts)}
        others = [s for s in shop.states.values() if shop.is_due(s) and s.url not in of_products]
        needed += [
            state.url
            for state in others
            if state.due == AT_ONCE
            or state.failing_since  # It was not asked for, when the host was given up.
            or (state.url in seeds and state.outcome != "redirect")
        ]
        kept = (shop.kept | of_products).difference(needed)
        old = [url for url in kept if self._is_old(shop.states[url])]
        needed += self._oldest_first(old)[: shop.old_quota * shop.round.is_new]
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
        needed.sort(key=lambda u: (shop.is_failing(u), u not in self._changed, shop.changes[u]))
        working = [url for url in needed if not shop.is_failing(url)]
        return list(map(self._to_ask_with, (*working, *spare, *needed[len(working) :])))

    def _unconfirmed(self) -> list[str]:
        shop, needed = self._shop, []
        for url, product in shop.products.items():
            is_due = url not in self._confirmed and shop.is_due(product.state)
            if url in self._changed or (is_due and url not in self._resting):
                needed += [url, *product.parts]
            needed += [part for part in product.parts if shop.states[part].due == AT_ONCE]
        return needed

    def _to_ask_with(self, url: str) -> PageState:
        """A page whose card has changed is asked for in full, since a 304 may hide a new price."""
        state = self._shop.states[url]
        return replace(state, etag=None, last_modified=None) if url in self._changed else state

    @cached_property
    def _resting(self) -> set[str]:
        """Where no listing shows prices and nothing has lately changed, products take turns."""
        shop = self._shop
        states = [product.state for product in shop.products.values()]
        if shop.listings or any(state.failing_since for state in states) or self._has_repriced():
            return set()
        due = [state.url for state in states if shop.is_due(state) and state.due != AT_ONCE]
        read = sum(state.fetched >= shop.round.started for state in states)
        return set(self._oldest_first(due)[max(int(_SHARE * len(states)) - read, 0) :])

    def _has_repriced(self, *how: ColumnElement[bool]) -> bool:
        shop = self._shop
        lately = shop.round.started - CYCLE * shop.round.every
        # Variants that are joined page by page change a record's prices within one crawl.
        change = (prices.c.seen > lately) & exists().where(
            _other.c.record_id == prices.c.record_id,
            _other.c.variant.is_not_distinct_from(prices.c.variant),
            _other.c.seen < prices.c.seen - shop.round.every / 2,
        )
        query = select(prices.c.key).join(records, records.c.id == prices.c.record_id)
        urls = records.c.url.in_(select(pages.c.url).where(pages.c.host == shop.host))
        return self._connection.scalar(query.where(urls, change, *how).limit(1)) is not None

    def _returned(self) -> list[str]:
        """Products that had gone, and that a listing has since begun to show again."""
        shop = self._shop
        gone = [s.url for s in shop.states.values() if s.kind == "product" and s.digest is None]
        return [
            url
            for url, cards in zip(gone, shop.cards_of(gone), strict=True)
            if any(card.since > shop.states[url].fetched for _, card in cards)
        ]

    def _allowance(self, needed: int) -> int:
        """How many pages may be fetched that can wait."""
        shop = self._shop
        spent = sum(state.fetched >= shop.round.started for state in shop.states.values())
        whole = int(_SHARE * max(len(shop.kept), SMALLEST_SHOP))
        return max(whole - spent - needed, (1 + needed // 10) * shop.round.is_new)

    def _in_turn(self, lanes: list[set[str]]) -> Iterator[str]:
        """One URL from each lane in turn. Each round starts with another lane."""
        lead = int(self._shop.round.started / self._shop.round.every) % len(lanes)
        ordered = map(self._oldest_first, lanes[lead:] + lanes[:lead])
        return filter(None, chain.from_iterable(zip_longest(*ordered)))

    def _oldest_first(self, urls: Iterable[str]) -> list[str]:
        return sorted(self._askable(urls), key=lambda url: (self._shop.states[url].fetched, url))

    def _askable(self, urls: Iterable[str]) -> list[str]:
        shop = self._shop
        return [
            url
            for url in dict.fromkeys(urls)
            if shop.changes[url] <= shop.round.position and not shop.is_refused(url)
        ]

    def _is_old(self, state: PageState) -> bool:
        is_crawled = state.due is not None and state.digest is not None
        return is_crawled and self._shop.now - state.fetched > (_OLD - 0.5) * self._shop.round.every
