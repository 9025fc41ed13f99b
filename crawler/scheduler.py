"""The frontier as Scrapy's scheduler."""

import asyncio
import math
import time
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from crawler.spiders.topic import spider_of

# With nothing to hand out, the engine would sleep for 5 s. Offering it any request wakes it.
_WAKE_UP = Request("data:,")
_SHORTEST_NAP, _LONGEST_NAP = 0.002, 0.1


class FrontierScheduler(BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._run = self._spider.run
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def has_pending_requests(self) -> bool:
        return self._run.has_work()

    def enqueue_request(self, request: Request) -> bool:
        """Links reach the frontier through the pipelines, with their evidence, never this way."""
        return request is _WAKE_UP

    def next_request(self) -> Request | None:
        if visit := self._run.frontier.next():
            return self._spider.request_for(visit)
        if self._alarm:
            self._alarm.cancel()
        now = time.time()
        nap = min(self._run.frontier.next_alarm() or math.inf, now + _LONGEST_NAP) - now
        self._alarm = asyncio.get_running_loop().call_later(max(nap, _SHORTEST_NAP), self._wake)
        return None

    def _wake(self) -> None:
        if self._crawler.engine.running:
            self._crawler.engine.crawl(_WAKE_UP)
