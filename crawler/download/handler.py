"""Scrapy's download handler for a topic's crawl: the guarded client, and the browser if asked."""

import time
from functools import cached_property

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.download.client import Client
from crawler.download.content_types import accepted_types
from crawler.frontier.visit import Fetch
from crawler.spiders.topic import spider_of


class GuardedHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._topic = spider_of(crawler).run.topic
        self._wanted = accepted_types(self._topic)
        self._browser = None
        if any(site.javascript for site in self._topic.sites.values()):
            from crawler.download.browser import Browser

            self._browser = Browser(crawler, spider_of(crawler).run.frontier.disallows)

    @cached_property
    def _client(self) -> Client:
        settings = self.crawler.settings
        return Client(
            self._topic,
            agent=settings["USER_AGENT"],
            max_bytes=settings.getint("DOWNLOAD_MAXSIZE"),
            timeout=settings.getfloat("DOWNLOAD_TIMEOUT"),
        )

    async def download_request(self, request: Request) -> Response:
        fetch: Fetch = request.meta["fetch"]
        visit = fetch.visit
        is_page = visit.purpose == "page"
        browser = self._browser if is_page and self._topic.site(visit.host).javascript else None
        answer = await self._client.request(
            visit.address or visit.url,
            # A scripted page's shell stays the same while its prices change.
            None if browser else visit.conditions,
            wanted=self._wanted if is_page else None,
        )
        if browser and answer.status == 200 and "html" in answer.content_type:
            answer = await browser.render(answer, self._client)
        fetch.answer, fetch.ended = answer, time.time()
        return Response(request.url, answer.status, body=answer.body)

    async def close(self) -> None:
        if self._browser:
            await self._browser.close()
        await self._client.close()
