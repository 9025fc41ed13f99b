"""What `scrapy crawl TOPIC -a NAME=VALUE` can say."""

from dataclasses import dataclass
from typing import Self

from tussah_core.errors import TussahError
from tussah_core.topic.loading import read_seeds

MAX_QUERY_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Options:
    seeds: tuple[str, ...] = ()
    query: str = ""
    refresh_all: bool = False

    @classmethod
    def parse(cls, given: dict[str, str]) -> Self:
        for name in given.keys() - {"seeds", "query", "refresh"}:
            raise TussahError(f"Unknown argument -a {name}. Use seeds, query or refresh.")
        if given.get("refresh", "all") != "all":
            raise TussahError("The only value of refresh is all: -a refresh=all.")
        query = " ".join(given.get("query", "").split())
        if "query" in given and not 0 < len(query) <= MAX_QUERY_LENGTH:
            raise TussahError(f"-a query needs some words, in up to {MAX_QUERY_LENGTH} characters.")
        seeds = read_seeds(given["seeds"]) if "seeds" in given else ()
        return cls(tuple(seeds), query, "refresh" in given)
