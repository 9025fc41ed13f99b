"""Gives the frontier the stored pages that are due, round after round, and ends each round."""

import time
from collections.abc import Container, Iterable

from sqlalchemy import ColumnElement, Connection, select

from crawler.frontier import freshness
from crawler.frontier.confirmation import confirm_by_cards
from crawler.frontier.cover import listings_to_read
from crawler.frontier.frontier import Frontier
from crawler.frontier.refresh import ShopRefresh
from crawler.frontier.stored_shop import Sales, StoredShop, shop_hosts
from crawler.frontier.visit import Visit
from crawler.store.focus_state import FocusState
from crawler.store.life_cycle import deserted_hosts, mark_stale, review_failures
from crawler.store.live_records import has_record
from crawler.store.pages import PageState
from crawler.store.redirects import with_landings
from crawler.store.writer import BatchWriter, Outcome
from index.catalog.database import Database
from index.catalog.tables import hosts, pages
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

_TRIES = 2  # The lost pages that each round tries in a shop which has no record left.


class Revisits:
    def __init__(
        self, topic: Topic, database: Database, focus_state: FocusState, refresh: str
    ) -> None:
        """`refresh` names pages that an editor wants checked now."""
        self._database, self._focus_state = database, focus_state
        self._every = every = topic.crawl.every_seconds
        self._limit = None if refresh else topic.crawl.max_pages
        # Listings may not use up the budget, or what they show would never be fetched.
        self._reserve = topic.crawl.max_pages // 4
        freshness.due_after_changes(database, topic)
        freshness.rescale_intervals(database, every)
        self.asked = freshness.make_due_now(database, refresh) if refresh else set()
        self._seeds = set(with_landings(database, topic.seeds))
        self._join_round(anew=refresh == "all")
        self._feeds: dict[str, set[str]] = {}  # For each held shop, the other hosts that list it.
        self._sales: dict[str, Sales] = {}  # For each held shop, what its records said.
        self._deserted: set[str] = set()
        self._revived: set[str] = set()
        # The hosts that have been at work since the crawl began. None in its first round.
        self._slow: set[str] | None = None

    def begin(self, frontier: Frontier, writer: BatchWriter, run: int) -> None:
        self._frontier, self._writer = frontier, writer
        # A worker that joins late must not take a page's second miss in the same crawl.
        failed = select(pages.c.url).where(pages.c.run == run, pages.c.outcome != "ok")
        with self._database.read() as connection:
            self._focus_state.done_by_others |= set(connection.scalars(failed)) - self.asked
        self._plan(())

    def _join_round(self, *, anew: bool = False) -> None:
        self._useful = set(self._focus_state.focus.listings())
        self._round = freshness.join_round(
            self._database, self._every, self._seeds, self._useful, anew=anew
        )

    def _plan(self, busy: Container[str]) -> None:
        frontier, refusal = self._frontier, self._focus_state.refusal
        freshness.retry_seeds(self._database, list(self._seeds))
        with self._database.read() as connection:
            self._deserted = deserted_hosts(connection)
            shops = shop_hosts(connection, self._seeds) - self._deserted
            shops = {host for host in shops if host not in busy}
            frontier.sources.shops |= shops
            for host in sorted(shops):
                sales = self._sales[host] = {}
                shop = StoredShop(connection, host, self._focus_state, self._round, sales)
                listings = [
                    state for state in listings_to_read(shop) if state.url not in self.asked
                ]
                self._add(listings, are_listings=True)
                self._feeds[host] = set(map(host_of, shop.listings)) - {host}
                frontier.held.add(host)
            tries = [
                state
                for host in self._deserted
                if host not in busy
                for state in _lost(connection, host, has_record())[:_TRIES]
            ]

        def is_left_out(url: str) -> object:
            host = host_of(url)
            return host in busy or (host in shops and url not in self.asked) or refusal(url)

        due = freshness.due_pages(self._database, is_left_out, self._limit)
        self._add({state.url: state for state in due + tries if not refusal(state.url)}.values())

    def _add(self, states: Iterable[PageState], *, are_listings: bool = False) -> None:
        for state in states:
            if are_listings:
                self._frontier.ask(Visit(state.url, before=state, is_listing=True))
            else:
                self._frontier.revisit(state, urgent=state.url in self.asked)
            self._frontier.budget += self._slow is not None  # A later round adds to the budget.

    def notice(self, outcome: Outcome) -> None:
        host = host_of(outcome.state.url)
        if host in self._deserted and outcome.records:
            self._deserted.remove(host)
            self._revived.add(host)

    def wants_commit(self, budget: float) -> bool:
        return bool(self._revived or self._read_shops(budget))

    def go_on(self, connection: Connection, budget: float) -> None:
        """Call in the transaction that stores all that has been fetched."""
        for host in self._read_shops(budget):
            self._frontier.held.remove(host)
            sales = self._sales.pop(host)
            shop = StoredShop(connection, host, self._focus_state, self._round, sales)
            refresh = ShopRefresh(connection, shop, confirm_by_cards(connection, shop))
            self._add(refresh.pages_to_fetch(self._seeds, self._useful)[: self._limit])
        while self._revived:
            unasked = pages.c.title.is_not(None) & (pages.c.change <= self._round.position)
            self._add(_lost(connection, self._revived.pop(), unasked))

    def _read_shops(self, budget: float) -> list[str]:
        frontier = self._frontier
        if budget <= self._reserve and self._slow is None:  # Later rounds add to the budget.
            return list(frontier.held)
        return [
            host
            for host in frontier.held
            if not frontier.sources.backlog
            and not any(map(frontier.has_urgent, {host} | self._feeds[host] - frontier.hosts.away))
        ]

    def keep_schedule(self) -> None:
        """While slow hosts keep a crawl going, the others begin a new round whenever it is due."""
        if time.time() < self._round.started + self._every or self._slow == set():
            return
        frontier = self._frontier
        working = frontier.working_hosts()
        self._slow = (working if self._slow is None else self._slow & working) - frontier.hosts.away
        if self._slow:
            self.end_round()
            self._join_round()
            self.asked = set()
            frontier.begin_round()
            self._plan(working)
            frontier.sources.read_again(working)

    def end_round(self, *, is_whole: bool = False) -> None:
        away = self._frontier.given_up()
        with self._database.read() as connection:
            rows = connection.execute(select(hosts).where(hosts.c.trouble.is_not(None)))
            given_up = {row.host: Message.load(row.trouble) for row in rows if row.host in away}
        review_failures(self._database, self._writer, self._round, given_up, time.time())
        if is_whole:
            mark_stale(self._database, self._every, time.time())


def _lost(connection: Connection, host: str, which: ColumnElement[bool]) -> list[PageState]:
    """The host's pages that have gone, those tried longest ago first."""
    query = select(pages).where(pages.c.host == host, pages.c.digest.is_(None), which)
    return list(map(PageState.of, connection.execute(query.order_by(pages.c.change))))
