"""Scrapy's downloader, which also tells the frontier of requests that never reach the spider."""

import logging
from typing import Any

from scrapy import Request
from scrapy.core.downloader import Downloader
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from crawler.download.errors import BadRedirect, Refused
from crawler.download.redirects import MAX_REDIRECTS
from crawler.scheduler import FrontierScheduler
from crawler.spiders.topic import spider_of
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.urls import clean_url

logger = logging.getLogger(__name__)


class TopicDownloader(Downloader):
    _is_first = True

    def fetch(self, request: Request) -> Deferred[Any]:  # type: ignore[override]
        spider = spider_of(self.crawler)
        is_typed = self._is_first and not (spider.is_crawl or spider.offline_job)
        if is_typed and (typed := clean_url(request.url)):
            # After `scrapy parse`, `fetch` or `shell`, so it may be private.
            spider.topic = spider.topic.with_seeds([typed])
        self._is_first = False
        request.meta["download_handler"] = "guarded"
        handlers = request.callback, request.errback
        return super().fetch(request).addBoth(self._ended, request, handlers)

    def _ended(
        self, result: Response | Request | Failure, request: Request, handlers: tuple[Any, Any]
    ) -> Any:
        spider, scheduler = spider_of(self.crawler), self.crawler.engine.scheduler
        visit = spider.visits.get(request)
        error = result.value if isinstance(result, Failure) else None
        if isinstance(error, Refused) and (not visit or visit.purpose == "custom"):
            logger.warning(Message("fetch.failed", url=request.url, cause=error.message))
        if not (visit and spider.run and isinstance(scheduler, FrontierScheduler)):
            return result
        if is_frontiers := scheduler.is_frontiers(request, visit):
            request.callback, request.errback = handlers  # It waits to hear from one of them.
        if isinstance(result, Request):
            if len(visit.trail) > MAX_REDIRECTS:
                raise BadRedirect("fetch.redirects", limit=MAX_REDIRECTS)
            fetch = spider.fetch_of(request)
            spider.run.frontier.hand_over(fetch)
            scheduler.expect(result, visit)
        elif not is_frontiers:
            fetch = spider.fetch_of(request)
            fetch.visit.purpose = "custom"
            fetch.response = result if isinstance(result, Response) else None
            fetch.error = error if isinstance(error, TussahError) else None
            spider.run.frontier.finish(fetch)
        elif isinstance(result, Response) and result.request not in (None, request):
            return result.replace(request=request)
        return result
