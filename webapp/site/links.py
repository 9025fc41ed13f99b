"""Addresses of searches that differ a little from the current one."""

from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote_plus

from index.search.request import SearchRequest
from webapp.params import to_params

Param = tuple[str, str]


_quoted = lru_cache(maxsize=8192)(quote_plus)


def _encoded(key: str, value: str) -> str:
    # A visitor chooses the values, so long ones must not stay in memory.
    return f"{_quoted(key)}={_quoted(value) if len(value) < 100 else quote_plus(value)}"


class Links:
    """Any change to a search leads back to its first page."""

    def __init__(
        self,
        url: str,
        request: SearchRequest,
        view: str | None = None,
        choices: Sequence[Param] = (),
    ) -> None:
        self._url, self._choices = url, choices
        self.params = [param for param in to_params(request) if param[0] != "page"]
        self.params += [("view", view)] if view else []
        self._start = f"{self.at('')}&" if self.params else f"{url}?"

    def at(self, page: str, *dropped: str) -> str:
        """This search on another of the topic's pages, such as the market."""
        return self._join([param for param in self.params if param[0] not in dropped], page)

    @property
    def under_new_terms(self) -> list[Param]:
        """What the form of terms keeps. Without a bound, an earlier `basis` has no claim."""
        bounded = any(key in ("price_min", "price_max") for key, _ in self.params)
        return [param for param in self.params if bounded or param[0] != "basis"]

    def carrying(self, page: str, *dropped: str) -> str:
        """With the reader's language and terms, for a program that lacks their cookies."""
        kept = [param for param in self.params if param[0] not in ("view", "size", *dropped)]
        return self._join([*kept, *self._choices], page)

    @property
    def feed(self) -> str:
        return self.carrying("feed.atom", "sort")

    def add(self, key: str, value: str) -> str:
        return self._start + _encoded(key, value)

    def remove(self, key: str, value: str) -> str:
        return self._join([param for param in self.params if param != (key, value)])

    def change(self, **changes: object) -> str:
        """With other values for some parameters. None takes one away."""
        kept = [param for param in self.params if param[0] not in changes]
        return self._join(kept + [(k, str(v)) for k, v in changes.items() if v is not None])

    def only(self, *keys: str) -> str:
        return self._join([param for param in self.params if param[0] in keys])

    def _join(self, params: list[Param], page: str = "") -> str:
        query = "&".join([_encoded(*param) for param in params])
        return f"{self._url}{page}?{query}" if query else self._url + page
