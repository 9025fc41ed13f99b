"""What `scrapy crawl TOPIC -a NAME=VALUE` can say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from tussah_core.errors import TussahError
from tussah_core.topic.loading import read_seeds

MAX_QUERY_LENGTH = 200
NAMES = ("seeds", "query", "refresh")


@dataclass(frozen=True, slots=True)
class Options:
    seeds: tuple[str, ...] = ()
    query: str = ""
    refresh_all: bool = False

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """From Python, `seeds` may also be a list."""
        if given.get("refresh", "all") != "all":
            raise TussahError("crawl.bad_refresh")
        query = " ".join(given.get("query", "").split())
        if "query" in given and not 0 < len(query) <= MAX_QUERY_LENGTH:
            raise TussahError("crawl.bad_query", limit=MAX_QUERY_LENGTH)
        typed = given.get("seeds", "")
        seeds = read_seeds(typed if isinstance(typed, str) else " ".join(typed))
        return cls(tuple(seeds), query, "refresh" in given)
