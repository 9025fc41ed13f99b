"""One crawl of a topic, from taking up what is stored to leaving search up to date."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property

from sqlalchemy import select

from crawler.analysis.isolation import Isolated, spare_the_collector
from crawler.analysis.pool import AnalysisPool
from crawler.download.chromium import find_chromium
from crawler.download.sites import SiteExtras
from crawler.frontier.freshness import (
    due_after_changes,
    due_pages,
    make_all_due,
    make_due,
    revisit_often,
    with_landings,
)
from crawler.frontier.frontier import Frontier
from crawler.frontier.sources import queries_for
from crawler.frontier.visit import Visit
from crawler.jobs.leases import HostLeases, run_to_join
from crawler.jobs.locking import sole_crawler
from crawler.jobs.options import Options
from crawler.jobs.ranking import rank
from crawler.sources.found import Found
from crawler.store.focus_state import FocusState, start_urls, with_typed_seeds
from crawler.store.pages import page_state
from crawler.store.review import reread, settle
from crawler.store.runs import Tally, begin_run, end_run, results_of, update_run
from crawler.store.writer import BatchWriter, Outcome, Seed
from index.catalog.database import Database, is_postgres, upsert
from index.catalog.postgres import advisory_lock
from index.catalog.sample import drop_stale_sample
from index.catalog.tables import hosts
from index.indexer import following
from index.ranking.store import best_hubs
from tussah_core.topic.home import Home
from tussah_core.topic.loading import require_start
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)

QUERY_PAGES = 100
QUERY_SECONDS = 120
HUBS = 20


class Run:
    def __init__(
        self, home: Home, topic: Topic, database: Database, options: Options, stack: ExitStack
    ) -> None:
        self.home, self.topic, self.database, self.options = home, topic, database, options
        self.tally = Tally()
        self.reason = "finished"
        self.failure: BaseException | None = None
        self._stack = stack
        self.reader = stack.enter_context(closing(AnalysisPool(topic)))
        self.writer = BatchWriter(database)
        self.leases: HostLeases | None = None
        self._stored = Tally()
        with ExitStack() as starting:
            if is_postgres(database.engine):  # Workers start one at a time.
                starting.enter_context(
                    advisory_lock(database.engine, "start", shared=False, wait=True)
                )
            reread(database, topic, self.reader, always=False)
            self.focus_state = FocusState(home.data(topic.name), topic, database, options.query)
            self._begin()
        self.deadline = time.time() + QUERY_SECONDS if options.query else None

    @cached_property
    def source_reader(self) -> Isolated[list[Found]]:
        from crawler.sources.reader import SourceReader

        return self._stack.enter_context(Isolated(SourceReader, queries_for(self.topic)))

    def add(self, outcome: Outcome) -> None:
        self.writer.add(outcome)
        if outcome.state.outcome == "ok":
            self.tally.pages += 1
            self.tally.on_topic += bool(outcome.state.on_topic)
            self.tally.products += sum(record.kind == "product" for record in outcome.kept)

    def has_work(self) -> bool:
        frontier = self.frontier
        if frontier.sources.changed_at and not frontier.in_flight:
            self.commit()  # Which turns what the sources said into revisits.
        if self.leases:
            return not self.leases.all_idle
        return frontier.in_flight > 0 or (frontier.budget > 0 and frontier.has_requests())

    @property
    def wants_commit(self) -> bool:
        return bool(
            len(self.writer)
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
        self.tally.queued = self.focus_state.focus.queued
        with self.writer.committing() as connection:
            for state in make_due(connection, frontier.sources.changed_at):
                frontier.revisit(state)
            frontier.sources.changed_at.clear()
            upsert(connection, hosts, frontier.hosts.news())
            stop = update_run(connection, self.id, self.tally, self._stored)
            if leases:
                leases.sync(connection, frontier, self.focus_state.position)
        self._stored = replace(self.tally)
        if leases:
            self.focus_state.catch_up(self.writer.writer)
            leases.start_using(frontier)
        return stop

    def finish(self) -> None:
        self.frontier.release()
        self.commit()
        if self.reason == "finished":
            self.reason = self._why_finished()
        if self.leases:
            with self.database.write() as connection:
                if not self.leases.leave(connection, self.frontier):
                    return  # The last worker out does the rest.
            self.focus_state.catch_up(self.writer.writer)
        settle(self.database, self.focus_state.verdicts(), self.reader)
        self.focus_state.checkpoint(self.writer.writer)
        # Ranking a large crawl needs the memory.
        del self.focus_state.focus
        self.reader.close()
        rank(self.database)
        hubs = [
            *with_landings(self.database, start_urls(self.topic)),
            *best_hubs(self.database, HUBS),
        ]
        revisit_often(self.database, hubs, self.topic.crawl.every_hours * 3600)
        end_run(self.database, self.id, self.reason)

    def _begin(self) -> None:
        topic, options, database = self.topic, self.options, self.database
        budget, due = topic.crawl.max_pages, []
        if options.query:
            budget = min(budget, QUERY_PAGES)
        else:
            due_after_changes(database, topic)
            if options.refresh_all:
                make_all_due(database)
            seeds = with_landings(database, start_urls(topic))
            limit = None if options.refresh_all else budget
            due = due_pages(database, seeds, self.focus_state.refusal, limit)
            budget = limit or max(budget, len(due))
        with database.write() as connection:
            shared = is_postgres(connection)
            joined = run_to_join(connection) if shared else None
            self.id = joined or begin_run(connection, options.query, budget)
            if shared:
                self.leases = HostLeases(connection, self.writer.writer, self.id)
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
            frontier.revisit(state, urgent=options.refresh_all)
        for url in topic.examples.on_topic + topic.examples.off_topic:
            is_queued = url in topic.examples.on_topic and not self.focus_state.refusal(url)
            if not is_queued and not page_state(database, url):
                frontier.ask(Visit(url))  # An example need not be in scope.
        for url in start_urls(topic):
            if rule := self.focus_state.refusal(url):
                logger.warning("The seed %s is left out. %s", url, rule)
        if options.query or not joined:
            frontier.sources.begin(options.query)

    def _why_finished(self) -> str:
        if self.leases.budget_spent if self.leases else self.frontier.budget <= 0:
            return "budget"
        if self.frontier.gave_up:
            return "nothing on topic"
        results = results_of(self.database, self.id)
        if self.frontier.waiting_hosts() or (results["error"] and not results["ok"]):
            return "hosts away"
        return "finished" if results else "nothing due"


@contextmanager
def running(home: Home, name: str, options: Options) -> Iterator[Run]:
    """A run that is ready for its first request. On leaving, search is up to date."""
    topic = home.topic(name)
    SiteExtras(topic).check()
    if any(site.javascript for site in topic.sites.values()):
        find_chromium()
    with ExitStack() as stack:
        stack.enter_context(sole_crawler(home, name, worker=True))
        database = Database.open(home, name)
        stack.callback(database.close)
        writer = BatchWriter(database)
        for url in options.seeds:
            writer.add_seed(Seed(url, "typed"))
        writer.commit()
        topic = with_typed_seeds(topic, database)
        require_start(home.topic_path(name), topic)
        drop_stale_sample(database, topic)
        if topic.uses_sample:
            from crawler.sample import serve_sample

            stack.enter_context(serve_sample())
            logger.info("Crawling sample data: a made-up web served on this machine.")
        stack.enter_context(following(home, name))
        run = Run(home, topic, database, options, stack)
        spare_the_collector()
        yield run
        if run.failure:
            raise run.failure
        run.finish()
