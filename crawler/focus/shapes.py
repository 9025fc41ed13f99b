"""What URLs of one kind have in common, for link scores and for telling traps."""

import re
from typing import NamedTuple, Self

_NUMBERS = re.compile(r"\d+")
_ROUTE = re.compile(r"(?:\w+=)?(/?[\w.-]+(?:/|%2F)[^&]*)&?")
_NAME_ENDS = re.compile(r"^[a-z_-]{1,12}(?=#)|\.[\w#]{2,5}$")


class Shape(NamedTuple):
    """A URL without its numbers and parameter values."""

    host: str
    segments: tuple[str, ...]
    keys: tuple[str, ...]

    @classmethod
    def of(cls, url: str) -> Self:
        address, _, query = url.partition("?")
        _, _, host, path = address.split("/", 3)
        keys = set()
        if route := _ROUTE.match(query):  # The real path is in the query: ?s=goods/id/7.
            path, query = route[1].replace("%2F", "/").strip("/"), query[route.end() :]
        for place, pair in enumerate(query.split("&") if query else ()):
            key, _, value = pair.partition("=")
            # The first value may choose the kind of page: ?route=product.
            routes = place == 0 and not _NUMBERS.search(value)
            keys.add(_NUMBERS.sub("#", pair if routes else key))
        return cls(host, tuple(_NUMBERS.sub("#", path).rstrip("/").split("/")), tuple(sorted(keys)))

    @property
    def family(self) -> tuple[str, str]:
        return self.host, self.segments[0]

    @property
    def parts(self) -> set[str]:
        return {*self.segments, *self.keys}

    @property
    def nameless(self) -> str:
        """Also without the page's own name, and all values: `shop/c#/item-.html?colour`."""
        folder, ending = (
            "/".join(self.segments[:-1]),
            "".join(_NAME_ENDS.findall(self.segments[-1])),
        )
        return f"{self.host}/{folder}/{ending}?{'&'.join(k.partition('=')[0] for k in self.keys)}"
