"""What goes to the page analyzer, and what comes back."""

import sys
from dataclasses import dataclass, field

from crawler.extract.page_kind.obstacles import Obstacle
from index.record import Kind, Record

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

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
    site_name: str | None = None
    kind: Kind | None = None  # None when the page has no word of the topic, and was not extracted.
    records: list[Record] = field(default_factory=list)
    variant_of: str | None = None  # The page of the product that this one is a variant of.
    variant_urls: list[str] = field(default_factory=list)  # The pages of the product's variants.
    observation: str = ""  # Dumped, for its site's template.


def unpack_body(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def pack_body(body: bytes) -> bytes:
    return zstd.compress(body, 1)
