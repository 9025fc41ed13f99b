"""Scrapy's downloader, which also tells the frontier of requests that never reach the spider."""

import logging
from typing import Any

from scrapy import Request
from scrapy.core.downloader import Downloader
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from crawler.download.errors import Refused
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
        if self._is_first and not spider.is_crawl and (typed := clean_url(request.url)):
            # It was typed after `scrapy parse`, `fetch` or `shell`, so it may be private.
            spider.topic = spider.topic.with_seeds([typed])
        self._is_first = False
        request.meta["download_handler"] = "guarded"
        return super().fetch(request).addBoth(self._ended, request)

    def _ended(self, result: Response | Request | Failure, request: Request) -> Any:
        spider, scheduler = spider_of(self.crawler), self.crawler.engine.scheduler
        visit = spider.visits.get(request)
        error = result.value if isinstance(result, Failure) else None
        if isinstance(error, Refused) and (not visit or visit.purpose == "custom"):
            logger.warning(Message("fetch.failed", url=request.url, cause=error.message))
        if not (visit and spider.run and isinstance(scheduler, FrontierScheduler)):
            return result
        if isinstance(result, Request):
            fetch = spider.fetch_of(request)
            spider.run.frontier.hand_over(fetch)
            scheduler.expect(result, visit)
        elif visit.purpose == "custom" or not spider.is_own(request):
            fetch = spider.fetch_of(request)
            fetch.visit.purpose = "custom"
            fetch.response = result if isinstance(result, Response) else None
            fetch.error = error if isinstance(error, TussahError) else None
            spider.run.frontier.finish(fetch)
        elif isinstance(result, Response) and result.request not in (None, request):
            return result.replace(request=request)
        return result
