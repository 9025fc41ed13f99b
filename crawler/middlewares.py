"""The downloader middlewares for redirects and retries, and the spider middlewares for storage."""

import logging
import time
from collections.abc import AsyncIterator
from typing import Any, Self
from weakref import WeakSet

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import retry
from scrapy.exceptions import DropItem
from scrapy.http import Response

from crawler.download.redirects import next_step
from crawler.download.responses import location
from crawler.pipelines import current_page
from crawler.spiders.topic import spider_of
from crawler.store.writer import Outcome
from tussah_core.messages import Message
from tussah_core.urls import routed_url

logger = logging.getLogger(__name__)

_read_to_end: WeakSet[Response] = WeakSet()


class RedirectMiddleware:
    """Follows a redirect, unless it leads from a page to another, which must win its own turn."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        link, meta = location(response), request.meta
        if not link or meta.get("dont_redirect") or meta.get("handle_httpstatus_all"):
            return response
        spider = spider_of(self._crawler)
        if spider.run and (visit := spider.visits.get(request)) and visit.purpose == "page":
            # A site may send a page back to itself, with a session id or a cookie.
            target = routed_url(link, visit.url)
            if not target or spider.run.focus_state.parameters.strip(target) != visit.url:
                return response
        return next_step(request, response) or response


class RetryMiddleware(retry.RetryMiddleware):
    """For components' own requests. The frontier retries its own, after their host has rested."""

    def _is_frontiers(self, request: Request) -> bool:
        visit = spider_of(self.crawler).visits.get(request)
        return bool(visit and visit.purpose != "custom")

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        if self._is_frontiers(request):
            return response
        return super().process_response(request, response)

    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> Request | Response | None:
        if self._is_frontiers(request):
            return None
        return super().process_exception(request, exception)


class ReadToEndMiddleware:
    """Stands next to the spider, and notes whether the others took all of a page's items.

    One that fails part way has not, even if `process_spider_exception` then hides the error.
    """

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        if response:
            _read_to_end.add(response)


class WholePageMiddleware:
    """Sees each of a page's items through the pipelines, and only then lets the page be stored.

    So a page and its records are committed together, whenever the crawl is killed.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._item_failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        spider = spider_of(self._crawler)
        page = (
            spider.outcomes.pop(response.request, None) if response and response.request else None
        )
        if not (page and response):
            async for output in result:
                yield output
            return
        is_stored = "stored" in response.flags
        page.complete = page.analysis is not None
        try:
            async for output in result:
                if not isinstance(output, Request):
                    await self._process(output, response, page)
                elif not is_stored:
                    yield output
            if page.extracted and response not in _read_to_end:
                page.complete = False
        except Exception:
            page.complete = False
            raise
        finally:
            if page.analysis and not page.complete:
                _ask_again(page)
            if spider.run and not is_stored:
                spider.run.add(page)

    async def _process(self, item: Any, response: Response, page: Outcome) -> None:
        if item is None:
            return
        scraper, token = self._crawler.engine.scraper, current_page.set(page)
        try:
            if response.meta.get("announce", True):
                await scraper.start_itemproc_async(item, response=response)
            else:
                await scraper.itemproc.process_item_async(item)
        except DropItem:
            pass
        except Exception:
            logger.exception(Message("crawl.item_failed", url=response.url))
            self._item_failed()
        finally:
            current_page.reset(token)

    def _item_failed(self) -> None:
        self._crawler.stats.inc_value("tussah/item_errors")
        if page := current_page.get():
            page.complete = False


def _ask_again(page: Outcome) -> None:
    """Its old records stay, and the next crawl fetches it whole."""
    state = page.state
    state.etag = state.last_modified = None
    state.due = state.due and time.time()
