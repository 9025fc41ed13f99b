"""What the crawl needs to know of a page, in a form small enough to keep for every page."""

import json
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag
from typing import Self

import numpy as np

from crawler.focus.table import Array

# Raise this when `to_bytes` changes, so that stored features are made again and not misread.
FORMAT = 2

PAGE_TERMS = 200
ANCHOR_TERMS = 6
CONTEXT_TERMS = 12


class Zone(IntEnum):
    """Where on a page a term stands."""

    NAME = 0
    SPEC = 1  # A short line of a table or a `label: value` list.
    LEAD = 2  # Headings and the first words of the text.
    BODY = 3
    LINKS = 4  # Lines that are little more than links.


class Role(IntFlag):
    """What a link on a shop's page is."""

    CARD = 1
    MENU = 2  # Only in a menu, a sidebar or a list of recommendations.
    NEXT = 4  # The listing's next page.
    CATALOGUE = 8  # A page of the shop's own list of products.
    VARIANT = 16
    CATEGORY = 32  # A card whose own category is the topic, among others or not.
    SOLE_CATEGORY = 64
    OTHER_PAGE = 128  # Any other page of the same listing.


def _joined(one: int, other: int) -> int:
    """The roles of two links to one page. It is only in a menu if both are."""
    return (one | other) & ~Role.MENU.value | (one & other & Role.MENU.value)


@dataclass
class ShopFacts:
    """What a product or a listing says beyond its words."""

    roles: list[int] = field(default_factory=list)  # For each link.
    category: float = 0  # How surely its category is the topic, from 0 to 1.
    composition: int = 0  # 1 if what it is made of names the topic, -1 if it names other things.
    imitation: bool = False  # Its name says that it is only like the topic.
    # Hashes, to tell one product from another.
    name: int = 0
    sku: int = 0
    canonical: str = ""


# A keyword or excluded word on one line. The line's hash tells a site's template from its content.
MENTION = np.dtype([("term", "<u2"), ("zone", "u1"), ("count", "<u2"), ("line", "<u4")])
LINK = np.dtype([("anchor", "<u2", ANCHOR_TERMS), ("context", "<u2", CONTEXT_TERMS)])
_HEADER = struct.Struct("<5I")


@dataclass(slots=True, eq=False)
class Features:
    # The arrays name terms by their place here. The first is empty, and pads rows.
    terms: list[str]
    counts: Array  # Weighted by zone, for the page's own terms, which come first.
    length: int  # Of the main text, in terms.
    mentions: Array
    urls: list[str]
    links: Array  # A row for each of `urls`.
    shop: ShopFacts | None = None

    @property
    def mentions_topic(self) -> bool:
        return len(self.mentions) > 0

    def relinked(self, change: Callable[[str], str]) -> Self:
        """With other addresses for its links. Of those that become one, the first stays."""
        places: dict[str, int] = {}
        roles: dict[str, int] = {}
        for place, url in enumerate(map(change, self.urls)):
            places.setdefault(url, place)
            if self.shop:
                roles[url] = _joined(roles.get(url, Role.MENU), self.shop.roles[place])
        shop = self.shop and replace(self.shop, roles=list(roles.values()))
        return replace(self, urls=list(places), links=self.links[list(places.values())], shop=shop)

    def to_bytes(self) -> bytes:
        arrays = self.counts, self.mentions, self.links
        header = _HEADER.pack(self.length, len(self.terms), *map(len, arrays))
        text = "\n".join(self.terms + self.urls).encode()
        packed = zlib.compress(b"".join([header, *(array.tobytes() for array in arrays), text]), 1)
        return packed + (
            zlib.compress(json.dumps(vars(self.shop)).encode(), 1) if self.shop else b""
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stream = zlib.decompressobj()
        data = stream.decompress(data)
        rest = stream.unused_data
        shop = ShopFacts(**json.loads(zlib.decompress(rest))) if rest else None
        length, terms, *sizes = _HEADER.unpack_from(data)
        arrays, offset = [], _HEADER.size
        for dtype, size in zip((np.dtype("<u2"), MENTION, LINK), sizes, strict=True):
            arrays.append(np.frombuffer(data, dtype, size, offset))
            offset += arrays[-1].nbytes
        lines = data[offset:].decode().split("\n")
        counts, mentions, links = arrays
        return cls(lines[:terms], counts, length, mentions, lines[terms:], links, shop)
