"""One crawl of a topic, from taking up what is stored to leaving search up to date."""

import logging
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection, select

from crawler.analysis.pool import AnalysisPool
from crawler.download.chromium import why_no_browser
from crawler.download.proxies import Proxies
from crawler.download.sites import SiteExtras
from crawler.frontier.freshness import make_due, revisit_often
from crawler.frontier.frontier import Frontier
from crawler.frontier.sources import queries_for
from crawler.frontier.visit import Visit
from crawler.jobs.leases import HostLeases, run_to_join
from crawler.jobs.options import Options
from crawler.jobs.ranking import rank
from crawler.jobs.revisits import Revisits
from crawler.sources.found import Found
from crawler.store.focus_state import FocusState, as_crawled
from crawler.store.host_counts import add_requests, store_counts
from crawler.store.pages import page_state
from crawler.store.redirects import with_landings
from crawler.store.review import Chain, reread, settle
from crawler.store.runs import (
    RunTally,
    begin_run,
    count_new_records,
    end_run,
    results_of,
    update_run,
)
from crawler.store.site_names import name_sites
from crawler.store.sources import PROBLEMS
from crawler.store.templates import SiteTemplates
from crawler.store.writer import BatchWriter, Outcome, Seed
from index.catalog.database import Database, is_postgres, upsert
from index.catalog.postgres import advisory_lock
from index.catalog.tables import hosts
from index.indexer import following
from index.locking import sole_crawler
from index.ownership import open_own_catalog
from index.ranking.store import best_hubs
from tussah_core.messages import Message
from tussah_core.processes import Limits, Worker, spare_the_collector
from tussah_core.topic.home import Home
from tussah_core.topic.loading import require_start
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

logger = logging.getLogger(__name__)

QUERY_PAGES = 100
QUERY_SECONDS = 120
HUBS = 20
COUNT_SECONDS = 2


class Run:
    """Making one takes the topic's lock. Then `begin`, `conclude` and `finish`, in that order."""

    def __init__(self, home: Home, topic: Topic, options: Options, stack: ExitStack) -> None:
        self.home, self.options, self._stack = home, options, stack
        self.tally, self._stored = RunTally(), RunTally()
        self.leases: HostLeases | None = None
        self._revisits: Revisits | None = None  # A crawl for words has none.
        self.begun = False
        self.reason = "finished"
        self._is_last, self._is_concluding = True, False
        self._counted = 0.0
        self._settled_at: int | None = None
        SiteExtras(topic).check()
        Proxies(topic)  # Fails now if one is miswritten.
        self._scripted = [host for host, site in topic.sites.items() if site.javascript]
        self._no_browser = why_no_browser() if self._scripted else None
        open_own_catalog(home, topic).close()  # Before the lock, which is in the data's folder.
        stack.enter_context(sole_crawler(home, topic.name, worker=True))
        self.database = stack.enter_context(closing(Database.open(home, topic.name)))
        self.writer = BatchWriter(self.database)
        for url in options.seeds:
            self.writer.add_seed(Seed(url, "typed"))
        self.writer.commit()
        self.topic = as_crawled(topic, self.database)
        require_start(home.topic_path(topic.name), self.topic)
        pool = AnalysisPool(self.topic, SiteTemplates(self.database))
        self.pool = stack.enter_context(closing(pool))
        stack.enter_context(following(home, topic.name))

    async def begin(self, chain: Chain) -> None:
        """Take up what is stored, and fill the frontier."""
        topic, database, query = self.topic, self.database, self.options.query
        with ExitStack() as starting:
            if is_postgres(database.engine):  # Workers start one at a time.
                starting.enter_context(
                    advisory_lock(database.engine, "start", shared=False, wait=True)
                )
            await reread(database, topic, self.pool, chain)
            self.focus_state = FocusState(
                self.home.data(topic.name), topic, database, query, self._no_browser
            )
            self._fill_frontier()
        self.deadline = time.time() + QUERY_SECONDS if query else None
        self.begun = True
        spare_the_collector()

    @cached_property
    def source_reader(self) -> Worker[list[Found]]:
        from crawler.sources.reader import SourceReader

        return self._stack.enter_context(
            Worker(SourceReader, queries_for(self.topic), limits=Limits())
        )

    def add(self, outcome: Outcome) -> None:
        self.writer.add(outcome)
        self.frontier.stored(outcome)
        if self._revisits:
            self._revisits.notice(outcome)
        if outcome.state.outcome == "ok":
            self.tally.pages += 1
            self.tally.on_topic += bool(outcome.state.on_topic)
            self.tally.products += sum(record.kind == "product" for record in outcome.records)

    def has_work(self) -> bool:
        frontier = self.frontier
        if self._has_news and not frontier.is_busy:
            self.commit()
        if self.leases:
            return not self.leases.all_idle
        return frontier.is_busy or (frontier.budget > 0 and frontier.has_requests())

    @property
    def _budget_left(self) -> float:
        return self.leases.budget_left if self.leases else self.frontier.budget

    @property
    def _has_news(self) -> bool:
        """Whether a commit would turn something into revisits."""
        frontier, revisits = self.frontier, self._revisits
        waiting = frontier.sources.changed_at or frontier.prober.changed
        return bool(waiting or (revisits and revisits.wants_commit(self._budget_left)))

    @property
    def wants_commit(self) -> bool:
        return bool(
            len(self.writer)
            or self._has_news
            or self.frontier.sources.backlog
            or (self.leases and self.leases.is_due)
        )

    def commit(self) -> bool:
        """Store what has come in. Returns whether someone has asked the crawl to stop."""
        frontier, leases = (
            self.frontier,
            self.leases if self.leases and self.leases.is_due else None,
        )
        frontier.sources.take_in()
        if leases and not (frontier.is_busy or frontier.has_requests()):
            self.focus_state.learn()  # It may open links, so it comes before saying "idle".
        self.tally.queued = self.focus_state.focus.queued
        with self.writer.committing() as connection:
            self._add_revisits(connection)
            upsert(connection, hosts, frontier.hosts.news())
            add_requests(connection, frontier.hosts.requests)
            if time.time() > self._counted + COUNT_SECONDS:
                self._counted = time.time()
                self.tally.new_records = count_new_records(connection, self.id)
            stop = update_run(connection, self.id, self.tally, self._stored)
            if leases:
                leases.sync(connection, frontier, self.focus_state.position)
        frontier.hosts.requests.clear()
        self._stored = replace(self.tally)
        if leases:
            self.focus_state.catch_up(self.writer.id)
            leases.start_using(frontier)
        if self._revisits and not self._is_concluding:
            self._revisits.keep_schedule()
        return stop

    def _add_revisits(self, connection: Connection) -> None:
        frontier, parameters = self.frontier, self.focus_state.parameters
        for state in make_due(connection, frontier.sources.changed_at):
            if host_of(state.url) not in frontier.held:
                frontier.revisit(state)
        frontier.sources.changed_at.clear()
        parameters.store(connection)
        while frontier.prober.changed:
            for state in parameters.outdated(connection, frontier.prober.changed.pop()):
                frontier.revisit(state, urgent=True)
        if self._revisits:
            self._revisits.go_on(connection, self._budget_left)

    @property
    def is_settled(self) -> bool:
        return self._settled_at == self.tally.pages

    async def settle(self, chain: Chain) -> None:
        """Judge every stored page with all that the crawl has learned."""
        self._settled_at = self.tally.pages
        self.commit()
        await settle(self.database, self.focus_state.verdicts(), self.pool, chain)

    async def conclude(self, chain: Chain) -> None:
        """After the last request, while the pipelines are still open."""
        self._is_concluding = True
        self.frontier.release()
        self.commit()
        if self.leases:
            with self.database.write() as connection:
                self._is_last = self.leases.leave(connection, self.frontier)
            if not self._is_last:
                return  # The last worker out does the rest.
            self.focus_state.catch_up(self.writer.id)
        if self.leases or not self.is_settled:
            await settle(self.database, self.focus_state.verdicts(), self.pool, chain)

    def finish(self, reason: str) -> None:
        self.reason = self._why_finished() if reason == "finished" else reason
        with self.database.write() as connection:
            self.tally.new_records = count_new_records(connection, self.id)
        if not self._is_last:
            return
        if self._revisits:
            self._revisits.end_round(is_whole=reason == "finished")
        self.focus_state.checkpoint(self.writer.id)
        seeds = with_landings(self.database, self.topic.seeds)
        store_counts(self.database, self.focus_state, seeds)
        name_sites(self.database)
        # Ranking a large crawl needs the memory.
        del self.focus_state.focus
        self.pool.close()
        rank(self.database)
        revisit_often(self.database, best_hubs(self.database, HUBS), self.topic.crawl.every_seconds)
        end_run(self.database, self.id, self.reason)

    def _fill_frontier(self) -> None:
        topic, options, database = self.topic, self.options, self.database
        budget, due = topic.crawl.max_pages, []
        if options.query:
            budget = min(budget, QUERY_PAGES)
            # Half is left for the products that they turn out to show.
            listings = self.focus_state.focus.listings()[: budget // 2]
            due = [state for url in listings if (state := page_state(database, url))]
        else:
            self._revisits = Revisits(topic, database, self.focus_state, options.refresh)
            budget = max(budget, len(self._revisits.asked))
        with database.write() as connection:
            shared = is_postgres(connection)
            joined = run_to_join(connection) if shared else None
            self.id = joined or begin_run(connection, options.query, budget)
            if shared:
                self.leases = HostLeases(connection, self.writer.id, self.id)
            resting = connection.execute(
                select(hosts).where(hosts.c.not_before > time.time())
            ).all()
        self.frontier = frontier = Frontier(
            topic, self.focus_state, self.writer, self.id, self.leases
        )
        frontier.budget = 0 if self.leases else budget
        for row in resting:
            frontier.hosts.ask_for_rest(row.host, row.not_before, time.time())
        for state in due:
            frontier.revisit(state)
        if self._revisits:
            self._revisits.begin(frontier, self.writer, self.id)
        for url in topic.examples.on_topic + topic.examples.off_topic:
            is_queued = url in topic.examples.on_topic and not self.focus_state.refusal(url)
            if not is_queued and not page_state(database, url):
                frontier.ask(Visit(url))  # An example need not be in scope.
        frontier.sources.recall(database)
        for url in topic.seeds:
            if rule := self.focus_state.refusal(url):
                logger.warning(Message("crawl.seed_left_out", url=url, rule=rule))
        if options.query or not joined:
            frontier.sources.begin(options.query)
        if self._no_browser:
            left_out = Message("browser.left_out", hosts=self._scripted, cause=self._no_browser)
            self.writer.notes[PROBLEMS, "browser"] = left_out.dump()

    def _why_finished(self) -> str:
        if self._budget_left <= 0:
            return "budget"
        if self.frontier.gave_up:
            return "nothing on topic"
        results = results_of(self.database, self.id)
        if self.frontier.waiting_hosts() or (results["error"] and not results["ok"]):
            return "hosts away"
        return "finished" if results else "nothing due"
