"""What goes to a reader process, and what comes back."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from index.record import Kind, Record
from tussah_core.topic.schema import Topic

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Obstacle = Literal["not found", "wall", "javascript"]
KEPT_KINDS = ("product", "article")


@dataclass(frozen=True, slots=True)
class RawPage:
    """A page as it was fetched: all that is needed to read it again."""

    url: str
    body: bytes
    content_type: str
    robots: str = ""


@dataclass(slots=True)
class PageAnalysis:
    title: str
    features: bytes
    packed_body: bytes
    digest: int  # Of the main text and the offer, to notice a change.
    shape: int  # Of the text without its numbers, which all of a calendar's pages share.
    is_thin: bool  # Has hardly any text or links.
    noindex: bool
    feeds: list[str]
    obstacle: Obstacle | None
    kind: Kind | None = None  # None when the page has no word of the topic, and was not extracted.
    records: list[Record] = field(default_factory=list)


def unpack_body(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def pack_body(body: bytes) -> bytes:
    return zstd.compress(body, 1)


def make_analyzer(topic: Topic) -> Callable[..., PageAnalysis]:
    """Called in the reader process, so that only it loads the parsers."""
    from crawler.analysis.analyzer import PageAnalyzer

    return PageAnalyzer(topic)
