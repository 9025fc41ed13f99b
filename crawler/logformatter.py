"""Keeps a crawl's log short."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter


class QuietFormatter(LogFormatter):
    """No line for each request or item, and no time spent preparing one, unless debugging."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return LogFormatter() if crawler.settings["LOG_LEVEL"] == "DEBUG" else cls()  # type: ignore[return-value]

    def crawled(self, *_: Any, **__: Any) -> Any:
        return None

    scraped = dropped = crawled
