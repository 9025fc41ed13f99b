"""One spider for each topic file."""

from __future__ import annotations

import builtins
from contextlib import suppress
from typing import Self

from scrapy import Request, Spider
from scrapy.settings import BaseSettings

from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from tussah_core.urls import clean_url, site_of


class NoSuchSpider(TussahError, KeyError):
    """Scrapy expects a KeyError."""

    def __str__(self) -> str:
        return str(self.message)


class TopicLoader:
    """Files are read only when their topic is crawled, so a broken one stops no other."""

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls()

    def load(self, spider_name: str) -> type[Spider]:
        home = Home.find()
        try:
            home.require(spider_name)
        except TussahError as error:
            raise NoSuchSpider(error.message) from None
        attributes = {"name": spider_name, "home": home, "topic": home.topic(spider_name)}
        from crawler.spiders.topic import TopicSpider  # Slow to load, and `list` has no need.

        return type(TopicSpider.__name__, (TopicSpider,), attributes)

    def list(self) -> builtins.list[str]:
        return Home.find().names()

    def find_by_request(self, request: Request) -> builtins.list[str]:
        """The topics that have a seed on the request's site."""
        home, url, found = Home.find(), clean_url(request.url), []
        for name in home.names() if url else ():
            with suppress(TussahError):
                seeds = filter(None, map(clean_url, home.topic(name).seeds))
                if url and site_of(url) in map(site_of, seeds):
                    found.append(name)
        return found
