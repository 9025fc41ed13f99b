"""What every reader of a page shares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from tussah_core.errors import TussahError
from tussah_core.urls import clean_url, routed_url, site_of, with_query_in

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])


class Unreadable(TussahError):
    """A page or document that is broken, too big or in a format that we cannot read."""


@dataclass(slots=True)
class Link:
    url: str  # Cleaned and absolute.
    anchor: str  # Its text, or else its title or its picture's alt text.
    start: int  # Where in its block's text it begins.
    nofollow: bool = False  # It says so, or it is a button that changes something.


@dataclass(slots=True, eq=False)
class Box:
    """An element that begins a new line, and the run of blocks inside it."""

    node: LexborNode
    tag: str
    parent: Box | None = field(repr=False)
    start: int
    end: int = 0
    names: str = ""  # Its class and id.

    def lineage(self) -> Iterator[Box]:
        """This box, then each one around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True)
class Block:
    """One visible line or paragraph."""

    text: str
    tag: str
    boilerplate: bool  # Part of a menu, header, footer, sidebar or list of recommendations.
    links: list[Link] = field(default_factory=list)
    linked: int = 0  # How many characters of the text are in links.
    # Where the text is in the tree; a document's blocks are in none.
    box: Box | None = field(default=None, repr=False, compare=False)
    nodes: list[LexborNode] = field(default_factory=list, repr=False, compare=False)
    aside: bool = False  # Boilerplate by its markup or heading, and not merely for being links.


@dataclass(slots=True)
class Page:
    url: str
    title: str
    blocks: list[Block]
    tree: LexborHTMLParser | None = None  # None for a document that is not HTML.
    filetype: str = "html"
    canonical: str | None = None
    moves_to: str | None = None  # Where a refresh or a script sends the visitor at once.
    feeds: list[str] = field(default_factory=list)
    noindex: bool = False
    nofollow: bool = False
    base: str = ""  # What relative addresses in the tree are relative to.
    charset: str = "utf-8"
    routed_site: str = ""  # Its own site, if that is crawled with a browser and so has routes.
    meta: dict[str, str] = field(default_factory=dict)  # By lower-case name or property.
    boxes: list[Box] = field(default_factory=list, repr=False)  # Inner ones first.
    tables: list[list[list[str]]] = field(default_factory=list)  # A document's, as rows of cells.

    def target(self, link: str, base: str = "") -> str | None:
        """Where a link in the tree leads."""
        return _target(link, base or self.base, self.charset, self.routed_site)

    @property
    def text(self) -> str:
        """The main text, a block to a line."""
        return "\n".join(
            [block.text for block in self.blocks if block.text and not block.boilerplate]
        )


@lru_cache(maxsize=16384)
def _target(link: str, base: str, charset: str, routed_site: str) -> str | None:
    link = with_query_in(charset, link)
    if routed_site and (url := routed_url(link, base)) and site_of(url) == routed_site:
        return url
    return clean_url(link, base)
