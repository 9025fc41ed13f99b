"""What goes to the page analyzer, and what comes back."""

import sys
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple, Self
from zlib import crc32

from crawler.extract.page_kind.obstacles import Obstacle
from index.record import Kind, Record, decimal_text

if TYPE_CHECKING:
    from crawler.extract.cards import Card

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


class Sighting(NamedTuple):
    """A product on a listing or in a feed."""

    url: str
    prices: list[str]  # The lowest first.
    digest: int  # Of its name, prices and stock, to notice a change.
    is_sold_out: bool

    @classmethod
    def of(cls, card: "Card") -> Self:
        prices = [decimal_text(amount) or "" for amount in card.amounts]
        digest = crc32(repr((card.name, prices, card.sold_out)).encode(errors="replace"))
        return cls(card.url, sorted(set(prices), key=Decimal), digest, set(card.sold_out) == {True})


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
    moves_to: str | None = None  # Set if the page does nothing but send the visitor there.
    kind: Kind | None = None  # None when the page has no word of the topic, and was not extracted.
    records: list[Record] = field(default_factory=list)
    variant_of: str | None = None  # The page of the product that this one is a variant of.
    variant_urls: list[str] = field(default_factory=list)  # The pages of the product's variants.
    sightings: list[Sighting] = field(default_factory=list)  # Unless it is a product's own page.
    # Of what it offers or lists, which a banner or a counter does not change. 0 if nothing.
    gist: int = 0
    is_discontinued: bool = False  # A product whose page says that it is no longer sold.
    observation: str = ""  # Dumped, for its site's template.


def unpack_body(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def pack_body(body: bytes) -> bytes:
    return zstd.compress(body, 1)
