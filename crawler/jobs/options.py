"""What `scrapy crawl TOPIC -a NAME=VALUE` can say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from tussah_core.errors import TussahError
from tussah_core.topic.loading import read_seeds
from tussah_core.urls import origin_of, routed_url, site_of

MAX_QUERY_LENGTH = 200
NAMES = ("seeds", "query", "refresh")


@dataclass(frozen=True, slots=True)
class Options:
    seeds: tuple[str, ...] = ()
    query: str = ""
    refresh: str = ""  # What to revisit before it is due: "all", a site or a page's URL.

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """From Python, `seeds` may also be a list."""
        query = " ".join(given.get("query", "").split())
        if "query" in given and not 0 < len(query) <= MAX_QUERY_LENGTH:
            raise TussahError("crawl.bad_query", limit=MAX_QUERY_LENGTH)
        typed = given.get("seeds", "")
        seeds = read_seeds(typed if isinstance(typed, str) else " ".join(typed))
        return cls(tuple(seeds), query, _refresh(given["refresh"]) if "refresh" in given else "")


def _refresh(typed: str) -> str:
    if (typed := str(typed).strip()) == "all":
        return typed
    is_page = "://" in typed
    url = routed_url(typed if is_page else f"http://{typed}")
    if not url or not (is_page or (url == f"{origin_of(url)}/" and re.search("[.:]", typed))):
        raise TussahError("crawl.bad_refresh")
    return url if is_page else site_of(url)
