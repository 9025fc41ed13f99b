"""What the crawl needs to know of a page, in a form small enough to keep for every page."""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from crawler.focus.table import Array

# Raise this when `to_bytes` changes, so that stored features are made again and not misread.
FORMAT = 1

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


# A keyword or excluded word on one line. The line's hash tells a site's template from its content.
MENTION = np.dtype([("term", "<u2"), ("zone", "u1"), ("count", "<u2"), ("line", "<u4")])
LINK = np.dtype([("anchor", "<u2", ANCHOR_TERMS), ("context", "<u2", CONTEXT_TERMS)])
_HEADER = struct.Struct("<5I")


@dataclass(slots=True, eq=False)
class Features:
    # The arrays name terms by their place here. The first is empty, and pads rows.
    terms: list[str]
    counts: Array  # Of the page's own terms, which come first, weighted by zone.
    length: int  # Of the main text, in terms.
    mentions: Array
    urls: list[str]
    links: Array  # A row for each of `urls`.

    @property
    def mentions_topic(self) -> bool:
        """A page without any of the topic's words is on topic only if an editor says so."""
        return len(self.mentions) > 0

    def to_bytes(self) -> bytes:
        arrays = self.counts, self.mentions, self.links
        header = _HEADER.pack(self.length, len(self.terms), *map(len, arrays))
        text = "\n".join(self.terms + self.urls).encode()
        return zlib.compress(b"".join([header, *(array.tobytes() for array in arrays), text]), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        data = zlib.decompress(data)
        length, terms, *sizes = _HEADER.unpack_from(data)
        arrays, offset = [], _HEADER.size
        for dtype, size in zip((np.dtype("<u2"), MENTION, LINK), sizes, strict=True):
            arrays.append(np.frombuffer(data, dtype, size, offset))
            offset += arrays[-1].nbytes
        lines = data[offset:].decode().split("\n")
        counts, mentions, links = arrays
        return cls(lines[:terms], counts, length, mentions, lines[terms:], links)
