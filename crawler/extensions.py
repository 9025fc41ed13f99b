"""The crawl's clock: commits what has come in, logs progress, and stops the crawl when it must."""

import asyncio
import logging
import time
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter
from scrapy.utils.asyncio import create_looping_call
from twisted.python.failure import Failure

from crawler.spiders.topic import spider_of

logger = logging.getLogger(__name__)

COMMIT_SECONDS = 0.1
IDLE_COMMIT_SECONDS = 1
COMMIT_SHARE = 0.1
LOG_SECONDS = 5


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = spider_of(crawler).run
        self._clock = create_looping_call(self._tick)
        self._logged = self._committed = self._not_before = time.time()
        self._stopping: asyncio.Task[None] | None = None
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _opened(self) -> None:
        self._clock.start(COMMIT_SECONDS, now=False)

    def _closed(self, reason: str) -> None:
        self._run.reason = reason
        if self._clock.running:
            self._clock.stop()

    def _failed(self, failure: Failure) -> None:
        self._stop("failed", failure.value)

    def _tick(self) -> None:
        run, now = self._run, time.time()
        if run.failure or now < self._not_before:
            return
        if run.wants_commit or now > self._committed + IDLE_COMMIT_SECONDS:
            self._committed = now
            try:
                if run.commit():
                    self._stop("shutdown")
            except Exception as error:  # Such as a full disk. Going on would only lose more pages.
                self._stop("failed", error)
            # A commit waits for the disk, and nothing is fetched meanwhile.
            self._not_before = now + min(IDLE_COMMIT_SECONDS, (time.time() - now) / COMMIT_SHARE)
        if run.deadline and now > run.deadline:
            self._stop("time")
        if now > self._logged + LOG_SECONDS:
            self._logged = now
            logger.info("%s", run.tally)

    def _stop(self, reason: str, failure: BaseException | None = None) -> None:
        self._run.failure = self._run.failure or failure
        if not self._stopping:
            closing = self._crawler.engine.close_spider_async(reason=reason)
            self._stopping = asyncio.create_task(closing)


class QuietFormatter(LogFormatter):
    """No line for each request or item, and no time spent preparing one."""

    def crawled(self, *_: Any, **__: Any) -> Any:
        return None

    scraped = dropped = crawled
