"""The frontier as Scrapy's scheduler."""

import asyncio
import logging
import math
import time
from collections import deque
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.core.scheduler import BaseScheduler, Scheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.python.failure import Failure

from crawler.frontier.visit import Visit
from crawler.spiders.topic import spider_of
from crawler.store.pages import page_state
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.urls import absolute_url, clean_url

logger = logging.getLogger(__name__)

_SHORTEST_NAP, _LONGEST_NAP = 0.002, 0.1


class FrontierScheduler(BaseScheduler):
    """Links reach the frontier from the spider, with their evidence. Requests that components
    make join them here, and wait their host's turn like any other.
    """

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._spider = crawler, spider_of(crawler)
        if not self._spider.run:
            raise TussahError("crawl.no_extension")
        self._run = self._spider.run
        self._seen = build_from_crawler(load_object(crawler.settings["DUPEFILTER_CLASS"]), crawler)
        self._arrivals: deque[tuple[Request, str]] = deque()
        self._replaced: WeakKeyDictionary[Request, Visit] = WeakKeyDictionary()
        self._alarm: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        return cls(crawler) if spider_of(crawler).is_crawl else Scheduler.from_crawler(crawler)

    def close(self, reason: str) -> None:
        if self._alarm:
            self._alarm.cancel()

    def has_pending_requests(self) -> bool:
        return not self._run.begun or bool(self._arrivals) or self._run.has_work()

    def is_frontiers(self, request: Request, visit: Visit) -> bool:
        """A middleware may take a page for its own callback, but not robots.txt or a source."""
        return (
            self._spider.is_own(request) if visit.purpose == "page" else visit.purpose != "custom"
        )

    def expect(self, request: Request, visit: Visit) -> None:
        """A downloader middleware has put this request in the place of the visit's."""
        if self.is_frontiers(request, visit):
            self._replaced[request] = visit

    def enqueue_request(self, request: Request) -> bool:
        if not (address := absolute_url(request.url)):
            logger.warning(Message("fetch.failed", url=request.url, cause=Message("fetch.scheme")))
            return False
        if visit := self._replaced.pop(request, None):
            url = visit.url if visit.purpose == "page" else address
            trail = (*visit.trail, visit.url)
            self._run.frontier.ask(
                replace(visit, url=url, address=address, request=request, trail=trail)
            )
            return True
        again = request.meta.pop("skip_dupefilter_once", False) or "redirect_urls" in request.meta
        if not (request.dont_filter or again) and self._seen.request_seen(request):
            self._seen.log(request, self._spider)
            return False
        self._arrivals.append((request, address))
        return True

    def next_request(self) -> Request | None:
        run, nap = self._run, _SHORTEST_NAP
        if run.begun:
            while self._arrivals:
                self._take_in(*self._arrivals.popleft())
            while visit := run.frontier.next():
                if request := self._announced(visit):
                    return request
            nap = min((run.frontier.next_alarm() or math.inf) - time.time(), _LONGEST_NAP)
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(max(nap, _SHORTEST_NAP), self._wake)
        return None

    def _take_in(self, request: Request, address: str) -> None:
        run, url = self._run, clean_url(address)
        if not (url and self._spider.is_own(request)):
            run.frontier.ask(Visit(address, "custom", request=request))
        elif request.method != "GET":  # Its answer would replace the page at that address.
            logger.warning(Message("fetch.failed", url=url, cause=Message("project.no_callback")))
        elif rule := run.focus_state.refusal(url):
            logger.warning(Message("fetch.failed", url=url, cause=rule))
        elif run.frontier.asked.claim(url) or request.dont_filter:
            for name in ("If-None-Match", "If-Modified-Since"):  # A copy has another page's.
                request.headers.pop(name, None)
            before = page_state(run.database, url)
            run.frontier.ask(Visit(url, before=before, request=request, address=address))

    def _announced(self, visit: Visit) -> Request | None:
        """The visit's request, unless a handler of `request_scheduled` turns it down."""
        request = self._spider.request_for(visit)
        if visit.request:  # The engine has sent the signal for it.
            return request
        if visit.purpose == "page":
            request.meta["depth"] = self._run.focus_state.focus.depth(visit.url)
        results = self._crawler.signals.send_catch_log(
            signals.request_scheduled, request=request, spider=self._spider, dont_log=IgnoreRequest
        )
        for _, result in results:
            if (
                isinstance(result, Failure)
                and isinstance(result.value, IgnoreRequest)
                and request.errback
            ):
                result.request = request  # type: ignore[attr-defined]
                request.errback(result)
                return None
        return request

    def _wake(self) -> None:
        # Left alone, the engine would sleep for 5 s. It has no public way to be woken.
        if slot := self._crawler.engine._slot:
            slot.nextcall.schedule()
