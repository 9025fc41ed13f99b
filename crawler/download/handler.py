"""Scrapy's download handler for a topic: the guarded client, and the browser if asked."""

import asyncio
import time
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, cast

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.download.browser_cookies import SharedCookies
from crawler.download.chromium import find_chromium
from crawler.download.client import Client
from crawler.download.content_types import accepted_types
from crawler.download.responses import content_type, has_content, location
from crawler.download.robots import RobotsGuard
from crawler.extract.catalogue import is_catalogue
from tussah_core.topic.schema import Topic
from tussah_core.urls import absolute_url, host_of

if TYPE_CHECKING:
    from crawler.download.browser import Browser

# A signal: the last download has ended, and the pipelines are still open.
downloads_ended = object()


class _Spider(Protocol):
    topic: Topic
    is_crawl: bool

    def is_page(self, request: Request) -> bool: ...


class GuardedHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._browser: Browser | None = None
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._free_at: dict[str, float] = {}

    # These wait for the first request, when the topic has all its seeds.
    @cached_property
    def _spider(self) -> _Spider:
        return cast(_Spider, self.crawler.spider)

    @cached_property
    def _client(self) -> Client:
        settings = self.crawler.settings
        self._wanted = accepted_types(self._spider.topic)
        return Client(
            self._spider.topic,
            max_bytes=settings.getint("DOWNLOAD_MAXSIZE"),
            timeout=settings.getfloat("DOWNLOAD_TIMEOUT"),
            keep_cookies=settings.getbool("COOKIES_ENABLED"),
        )

    @cached_property
    def _guard(self) -> RobotsGuard:
        return RobotsGuard(self._spider.topic, self._download_in_turn)

    @cached_property
    def _browser_cookies(self) -> SharedCookies:
        return SharedCookies(self._client.cookies)

    async def download_request(self, request: Request) -> Response:
        try:
            return await self._guard.download(request)
        finally:
            request.meta["download_ended"] = time.time()

    async def _download_in_turn(self, request: Request) -> Response:
        """The frontier's requests have waited already. A pipeline's come straight here."""
        url = absolute_url(request.url)
        assert url  # The guard has refused any other.
        if not (delay := max(self._spider.topic.crawl.delay, self._guard.crawl_delay(url))):
            return await self._download(request)
        async with self._turns[host := host_of(url)]:
            await asyncio.sleep(self._free_at.get(host, 0) - time.monotonic())
            try:
                return await self._download(request)
            finally:
                self._free_at[host] = time.monotonic() + delay

    async def _download(self, request: Request) -> Response:
        spider, client = self._spider, self._client
        is_page = spider.is_page(request)
        is_document = is_page and not is_catalogue(request.url)
        response = await client.download(request, self._wanted if is_document else None)
        if not spider.topic.site(host_of(f"{request.url}/")).javascript:
            return response
        is_shell = (
            (is_page or not spider.is_crawl)
            and has_content(response.status)
            and not location(response)
            and "html" in content_type(response)
        )
        self._browser_cookies.hear(response)
        if not is_shell:
            return response
        if not self._browser:
            find_chromium()  # Says what is missing, before the import can fail.
            from crawler.download.browser import Browser

            agent = self.crawler.settings["USER_AGENT"]
            self._browser = Browser(agent, client, self._guard, self._browser_cookies)
        return await self._browser.render(request, response)

    async def close(self) -> None:
        await self.crawler.signals.send_catch_log_async(downloads_ended)
        if self._browser:
            await self._browser.close()
        if "_client" in vars(self):
            await self._client.close()
