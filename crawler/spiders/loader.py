"""One spider for each topic file."""

from __future__ import annotations

import builtins
from typing import Self

from scrapy import Request, Spider
from scrapy.settings import BaseSettings

from tussah_core.topic.home import Home


class TopicLoader:
    """Files are read only when their topic is crawled, so a broken one stops no other."""

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls()

    def load(self, spider_name: str) -> type[Spider]:
        from crawler.spiders.topic import TopicSpider

        if spider_name not in self.list():
            raise KeyError(f"There is no topic {spider_name!r}.")
        return type(TopicSpider.__name__, (TopicSpider,), {"name": spider_name})

    def list(self) -> builtins.list[str]:
        return Home.find().names()

    def find_by_request(self, request: Request) -> builtins.list[str]:
        return []
