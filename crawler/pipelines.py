"""The item pipelines: read the page, judge it and queue its links, then store its records."""

import asyncio
import logging
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.analysis.isolation import WorkFailed
from crawler.frontier.visit import Fetch
from crawler.spiders.topic import spider_of

logger = logging.getLogger(__name__)


class Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = spider_of(crawler).run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class ExtractPipeline(Pipeline):
    """Gets name, price, specs, fields and links from a page, in the reader process."""

    async def process_item(self, fetch: Fetch) -> Fetch:
        visit = fetch.visit
        if not fetch.answer or fetch.answer.status != 200 or visit.purpose == "robots":
            return fetch
        try:
            if visit.purpose == "page":
                is_example = self.run.focus_state.labels.get(visit.url, False)
                analysis = self.run.reader.submit(fetch.raw, is_example)
                fetch.analysis = await asyncio.wrap_future(analysis)
            else:
                found = self.run.source_reader.submit(visit.purpose, fetch.raw, visit.about)
                fetch.found = await asyncio.wrap_future(found)
        except WorkFailed as error:
            fetch.error = error
            if visit.purpose == "page":
                logger.warning("Could not read %s: %s", visit.url, error)
        return fetch


class FocusPipeline(Pipeline):
    """Classifies the page, scores its links, and frees its host."""

    def process_item(self, fetch: Fetch) -> Fetch:
        fetch.outcome = self.run.frontier.finish(fetch)
        return fetch


class CatalogPipeline(Pipeline):
    """Hands the outcome to the catalog, which the index follows, and passes on the record."""

    async def process_item(self, fetch: Fetch) -> dict[str, Any]:
        if fetch.outcome:
            self.run.add(fetch.outcome)
        if not fetch.outcome or not fetch.outcome.kept:
            raise DropItem("no record")
        *rows, last = fetch.outcome.kept
        for record in rows:  # A price list has many, and a pipeline returns one.
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped,
                item=record.to_json(),
                response=None,
                spider=self.crawler.spider,
            )
        return last.to_json()
