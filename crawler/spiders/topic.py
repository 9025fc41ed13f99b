"""The spider. It passes every fetch to the pipelines; the scheduler makes all the requests."""

import time
from collections.abc import AsyncIterator
from typing import Any, ClassVar

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.download.client import Unreachable
from crawler.frontier.visit import Fetch, Visit
from crawler.jobs.crawl import Run
from tussah_core.errors import TussahError


class TopicSpider(Spider):
    run: Run  # Given by the crawl command.

    custom_settings: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        "SCHEDULER": "crawler.scheduler.FrontierScheduler",
        "DOWNLOAD_HANDLERS": dict.fromkeys(["data", "file", "ftp", "s3", "http", "https"]),
        "DOWNLOAD_HANDLERS_BY_NAME": {"guarded": "crawler.download.handler.GuardedHandler"},
        # The frontier does robots.txt, delays, retries and redirects, so that each of these
        # requests waits its turn; the client does headers, cookies, proxies and compression.
        "DOWNLOADER_MIDDLEWARES_BASE": {},
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOAD_DELAY_JITTER": 0,
        "RESPONSE_MAX_ACTIVE_SIZE": 100 << 20,
        "ITEM_PIPELINES_BASE": {
            "crawler.pipelines.ExtractPipeline": 10,
            "crawler.pipelines.FocusPipeline": 20,
            "crawler.pipelines.CatalogPipeline": 30,
        },
        "CONCURRENT_ITEMS": 1,
        "EXTENSIONS": {
            "crawler.extensions.Progress": 0,
            "scrapy.extensions.logstats.LogStats": None,
        },
        "LOG_FORMATTER": "crawler.extensions.QuietFormatter",
    }

    async def start(self) -> AsyncIterator[Any]:
        return
        yield

    def request_for(self, visit: Visit) -> Request:
        meta = {
            "fetch": Fetch(visit),
            "download_handler": "guarded",
            "download_slot": visit.host,
            "verbatim_url": True,
        }
        return Request(visit.url, self.parse, errback=self.failed, meta=meta, dont_filter=True)

    def parse(self, response: Response, **_: Any) -> list[Fetch]:
        return [response.meta["fetch"]]

    def failed(self, failure: Failure) -> list[Fetch]:
        fetch: Fetch = failure.request.meta["fetch"]  # type: ignore[attr-defined]
        error = failure.value
        fetch.error = error if isinstance(error, TussahError) else Unreachable(repr(error))
        fetch.ended = time.time()
        return [fetch]


def spider_of(crawler: Crawler) -> TopicSpider:
    assert isinstance(crawler.spider, TopicSpider)
    return crawler.spider
