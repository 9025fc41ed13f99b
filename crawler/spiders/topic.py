"""The spider. It has each page analysed, gives its links to the frontier, and yields its items."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, closing
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.python.failure import Failure

from crawler.analysis.pool import AnalysisPool
from crawler.download.errors import Refused, Unreachable
from crawler.download.responses import has_content, is_turned_away, location
from crawler.focus import Features
from crawler.frontier.sources import prepare
from crawler.frontier.trouble import retry_after
from crawler.frontier.visit import Fetch, Visit, raw_page
from crawler.items import RecordItem, item_of
from crawler.jobs import options
from crawler.jobs.crawl import Run
from crawler.spiders.configuration import add_components, has_own_components
from crawler.store.review import Chain
from crawler.store.writer import Outcome
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.processes import WorkFailed
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules
from tussah_core.urls import clean_url

logger = logging.getLogger(__name__)

_EVERY_STATUS = range(100, 1000)


class TopicSpider(Spider):
    # Given by the loader.
    home: Home
    topic: Topic

    run: Run | None = None  # Only in a crawl, which the extension opens.
    offline_job: Callable[[Chain], Awaitable[None]] | None = None  # Done in place of a crawl.
    failure: BaseException | None = None

    def __init__(self, *args: Any, **arguments: Any) -> None:
        super().__init__(*args, **arguments)
        self.options = options.Options.parse(arguments)
        self.resources = ExitStack()  # The extension closes these.
        self.visits: dict[Request, Visit] = {}  # What the frontier has handed out.
        self.outcomes: dict[Request, Outcome] = {}  # Pages whose items have yet to be stored.

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        add_components(settings, cls.home, cls.topic)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        for name in arguments.keys() - {*options.NAMES, "offline_job"}:
            # Scrapyd's start with an underscore, and a home's components may read any other.
            usable = name.startswith("_") or has_own_components(crawler.settings)
            if not usable or hasattr(cls, name) or get_close_matches(name, options.NAMES, 1, 0.8):
                raise TussahError("crawl.unknown_argument", name=name)
        if "offline_job" in arguments:  # It must not empty a feed, or be cut short.
            limits = [name for name in crawler.settings if name.startswith("CLOSESPIDER_")]
            crawler.settings.setdict({"FEEDS": {}} | dict.fromkeys(limits, 0), "cmdline")
        return super().from_crawler(crawler, *args, **arguments)

    @cached_property
    def is_crawl(self) -> bool:
        """False under `scrapy parse` and `fetch`, which replace `start`, and under `shell`."""
        starts_itself = type(self).start is TopicSpider.start
        return self.crawler.crawling and starts_itself and not self.offline_job

    async def start(self) -> AsyncIterator[Any]:
        """Gives no requests, since the frontier chooses each one as late as it can."""
        if self.offline_job:
            try:
                await self.offline_job(self.replay)
            except Exception as error:
                self.fail(error)
        return
        yield

    def fail(self, error: BaseException) -> None:
        """Stop, since going on would only lose more pages."""
        if not self.failure:
            self.failure = error
            closing = self.crawler.engine.close_spider_async(reason="failed", error=True)
            self._closing = asyncio.ensure_future(closing)

    def request_for(self, visit: Visit) -> Request:
        if visit.request:
            request = visit.request.copy() if visit.failures else visit.request
            request.meta.pop("download_ended", None)
        else:
            # A scripted page's shell stays the same while its prices change.
            conditions = None if self.topic.site(visit.host).javascript else visit.conditions
            request = Request(visit.url, headers=conditions, meta={"verbatim_url": True})
            prepare(request, visit, self.settings)
        request.meta["download_slot"] = visit.host
        if visit.purpose != "custom":
            request.callback, request.errback = self.parse, self._failed
            request.meta["handle_httpstatus_list"] = _EVERY_STATUS
        self.visits[request] = visit
        return request

    def is_own(self, request: Request) -> bool:
        """Whether the response is for this spider, and not for a component's callback."""
        return request.callback in (None, self.parse)

    def is_page(self, request: Request) -> bool:
        return request in self.visits and self.visits[request].purpose == "page"

    def fetch_of(self, request: Request) -> Fetch:
        """Takes back a request that the frontier handed out."""
        ended = request.meta.get("download_ended")
        return Fetch(self.visits.pop(request), ended or time.time(), reached_host=bool(ended))

    async def parse(self, response: Response, **_: Any) -> list[RecordItem | Request]:
        if not self.run or response.request not in self.visits:
            return await self._inspect(response)
        fetch = self.fetch_of(response.request)
        fetch.response = response
        try:
            if has_content(response.status) and not location(response):
                await self._analyze(self.run, fetch, response)
            outcome = self._finish(self.run, fetch, response.request)
        except Exception as error:
            self.fail(error)
            return []
        if not outcome:
            return []
        self.outcomes[response.request] = outcome
        return [item_of(record) for record in outcome.extracted]

    async def replay(self, outcome: Outcome, *, announce: bool = False) -> None:
        """Send a stored page's items the way of a fetched one's.

        Feeds and the item signals hear of them only with `announce`.
        """
        raw = outcome.raw
        assert raw
        headers = {"Content-Type": raw.content_type}
        request = Request(
            raw.url,
            lambda *_, **__: [item_of(record) for record in outcome.extracted],
            meta={"verbatim_url": True, "announce": announce},
        )
        kind = responsetypes.from_args(url=raw.url, body=raw.body[:5000])
        response = kind(raw.url, headers=headers, body=raw.body, flags=["stored"], request=request)
        self.outcomes[request] = outcome
        scraping = self.crawler.engine.scraper.enqueue_scrape(response, request)
        await asyncio.shield(maybe_deferred_to_future(scraping))  # Scrapy logs a cancel as a bug.
        self.outcomes.pop(request, None)

    async def _analyze(self, run: Run, fetch: Fetch, response: Response) -> None:
        visit = fetch.visit
        raw = raw_page(visit.url, response)
        try:
            if visit.purpose in ("page", "probe"):
                is_example = run.focus_state.labels.get(visit.url, False)
                fetch.analysis = await asyncio.wrap_future(run.pool.submit(raw, is_example))
            elif visit.purpose != "robots":
                found = run.source_reader.submit(visit.purpose, raw, visit.about)
                fetch.found = await asyncio.wrap_future(found)
        except WorkFailed as error:
            fetch.error = error
            if visit.purpose == "page":
                logger.warning(Message("crawl.unreadable", url=visit.url, cause=error.message))

    def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if not self.run or request not in self.visits:
            return
        fetch, error = self.fetch_of(request), failure.value
        if isinstance(error, TussahError):
            fetch.error = error
        elif isinstance(error, IgnoreRequest):
            fetch.error = Refused("fetch.ignored")
        else:
            fetch.error = TussahError("fetch.component", error=repr(error)[:200])
            said = Message("crawl.unreadable", url=request.url, cause=fetch.error.message)
            logger.error(said, exc_info=error)
        try:
            if outcome := self._finish(self.run, fetch, request):
                self.run.add(outcome)
        except Exception as fault:
            self.fail(fault)

    def _finish(self, run: Run, fetch: Fetch, request: Request) -> Outcome | None:
        is_put_off = fetch.response and is_turned_away(fetch.response) and retry_after(fetch)
        if (
            isinstance(fetch.error, Unreachable)
            or fetch.status in self._retried_statuses
            or is_put_off
        ):
            times = request.meta.get("max_retry_times", self.settings.getint("RETRY_TIMES"))
            if self.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry"):
                fetch.may_retry = fetch.visit.failures < times
                self.crawler.stats.inc_value(
                    "retry/count" if fetch.may_retry else "retry/max_reached"
                )
        return run.frontier.finish(fetch)

    @cached_property
    def _retried_statuses(self) -> set[int]:
        return set(map(int, self.settings.getlist("RETRY_HTTP_CODES")))

    async def _inspect(self, response: Response) -> list[RecordItem | Request]:
        """What a page holds, on topic or not, and its links. Nothing is learned or stored."""
        raw = raw_page(clean_url(response.url) or response.url, response)
        analysis = await asyncio.wrap_future(self._pool.submit(raw, True))
        scope, links = ScopeRules(self.topic), Features.from_bytes(analysis.features).urls
        followed = [] if self.run else [url for url in links if not scope.refusal(url)]
        return [*map(item_of, analysis.records), *map(Request, followed)]

    @cached_property
    def _pool(self) -> AnalysisPool:
        return self.resources.enter_context(closing(AnalysisPool(self.topic)))


def spider_of(crawler: Crawler) -> TopicSpider:
    assert isinstance(crawler.spider, TopicSpider)
    return crawler.spider
