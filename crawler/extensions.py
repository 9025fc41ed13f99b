"""The extension that opens a crawl's run, commits what comes in, and closes it."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.utils.asyncio import create_looping_call

from crawler.download.handler import downloads_ended
from crawler.jobs.crawl import Run
from crawler.jobs.oversight import Oversight
from crawler.jobs.summary import summary
from crawler.sample import serving_sample_web, with_sample_web
from crawler.spiders.configuration import fix_core
from crawler.spiders.topic import TopicSpider, spider_of
from crawler.store.runs import results_of
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.processes import allow_more_open_files

logger = logging.getLogger(__name__)

COMMIT_SECONDS = 0.1
IDLE_COMMIT_SECONDS = 1
COMMIT_SHARE = 0.05
LOG_SECONDS = 5


class RunExtension:
    def __init__(self, crawler: Crawler) -> None:
        fix_core(crawler.settings)
        self._crawler = crawler
        self._clock = create_looping_call(self._tick)
        self._logged = self._committed = self._not_before = time.time()
        self._task: asyncio.Task[None] | None = None  # Beginning or settling.
        self._stopping: asyncio.Task[None] | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        # Before the engine exists, so that a crawl which cannot start empties no feed.
        if crawler.spider and self._spider.is_crawl:
            self._open_run()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def _spider(self) -> TopicSpider:
        return spider_of(self._crawler)

    def _open_run(self) -> None:
        spider = self._spider
        with ExitStack() as opening:
            opening.push(spider.resources)
            self._run = run = Run(spider.home, spider.topic, spider.options, spider.resources)
            spider.resources.enter_context(serving_sample_web([run.topic]))
            self._oversight = Oversight(run)
            opening.pop_all()
        spider.run, spider.topic = run, run.topic
        self._crawler.signals.connect(self._started, signals.engine_started)
        self._crawler.signals.connect(self._idle, signals.spider_idle)
        self._crawler.signals.connect(self._conclude, downloads_ended)

    def _opened(self) -> None:
        spider = self._spider
        if spider.offline_job:
            self._crawler.signals.connect(_fetch_nothing, signals.request_scheduled)
        elif not spider.run:
            spider.topic = with_sample_web(spider.topic)
            spider.resources.enter_context(serving_sample_web([spider.topic]))

    def _started(self) -> None:
        self._task = asyncio.create_task(self._guarded(self._begin()))

    async def _begin(self) -> None:
        await self._run.begin(self._spider.replay)
        self._oversight.heed_blocks(time.time())
        settings = self._crawler.settings
        self._run.focus_state.focus.limit_depth(settings.getint("DEPTH_LIMIT"))
        self._run.frontier.hosts.connections = settings.getint("CONCURRENT_REQUESTS") or math.inf
        allow_more_open_files()
        self._clock.start(COMMIT_SECONDS, now=False)

    def _idle(self) -> None:
        """Settle while the engine still runs, since a pipeline may want to download something."""
        if self._task and self._task.done() and not (self._run.is_settled or self._run.leases):
            settling = self._run.settle(partial(self._spider.replay, announce=True))
            self._task = asyncio.create_task(self._guarded(settling))
        if self._task and not self._task.done():
            raise DontCloseSpider

    async def _conclude(self) -> None:
        if self._task:
            if not self._run.begun:
                self._task.cancel()  # The next crawl reads the stored pages again.
            with suppress(asyncio.CancelledError):
                await self._task
        if self._clock.running:
            self._clock.stop()
        if self._run.begun and not self._spider.failure:
            await self._guarded(self._conclude_run())

    async def _conclude_run(self) -> None:
        self._oversight.tell_wait(time.time(), is_closing=True)
        await self._run.conclude(partial(self._spider.replay, announce=True))

    def _closed(self, reason: str) -> None:
        spider, run = self._spider, self._spider.run
        said: list[Message] = []
        try:
            with spider.resources:  # Leaving it without an error brings search up to date.
                if spider.failure:
                    raise spider.failure
                if run and run.begun:
                    run.finish(reason)
                    self._count(final=True)
                    is_void = self._oversight.drop_replaced_sample()
                    said += [Message("verdict.sample_replaced")] if is_void else summary(run)
        except Exception as error:
            spider.failure = error
            self._crawler.stats.set_value("finish_reason_error", True)
            known = isinstance(error, TussahError)
            cause = error.message if isinstance(error, TussahError) else repr(error)
            logger.error(Message("crawl.failed", cause=cause), exc_info=not known)
            return
        if dropped := self._crawler.stats.get_value("item_dropped_count"):
            logger.info(Message("crawl.items_dropped", count=dropped))
        if failed := self._crawler.stats.get_value("tussah/item_errors"):
            logger.warning(Message("crawl.items_failed", count=failed))
        for message in said:
            logger.info(message)

    async def _guarded(self, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:
            self._spider.fail(error)

    def _tick(self) -> None:
        if not self._spider.failure:
            try:
                self._keep_up(time.time())
            except Exception as error:  # Such as a full disk.
                self._spider.fail(error)

    def _keep_up(self, now: float) -> None:
        run, oversight = self._run, self._oversight
        oversight.heed_blocks(now)
        if now < self._not_before:
            return
        if run.wants_commit or now > self._committed + IDLE_COMMIT_SECONDS:
            self._committed = now
            if run.commit() or oversight.is_sample_replaced:
                self._stop("shutdown")
            oversight.tell_wait(now, is_closing=bool(self._task and not self._task.done()))
            self._count()
            # A commit waits for the disk, and nothing is fetched meanwhile.
            self._not_before = now + min(IDLE_COMMIT_SECONDS, (time.time() - now) / COMMIT_SHARE)
        if run.deadline and now > run.deadline:
            self._stop("time")
        if now > self._logged + LOG_SECONDS:
            self._logged = now
            logger.info(run.tally.message)
            if oversight.wait:
                logger.info(oversight.wait)

    def _count(self, *, final: bool = False) -> None:
        run, counts = self._run, asdict(self._run.tally)
        if final:
            results = results_of(run.database, run.id)
            counts |= {f"outcome/{outcome}": count for outcome, count in results.items()}
            counts["stop_reason"] = run.reason
        for name, value in counts.items():
            self._crawler.stats.set_value(f"tussah/{name}", value)

    def _stop(self, reason: str) -> None:
        if not self._stopping:
            closing = self._crawler.engine.close_spider_async(reason=reason)
            self._stopping = asyncio.create_task(closing)


def _fetch_nothing() -> None:
    raise IgnoreRequest
