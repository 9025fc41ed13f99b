"""A page, parsed once for the classifier, link scoring, extraction and duplicate detection."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from topics.urls import clean_url

_INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "big",
        "cite",
        "code",
        "del",
        "em",
        "font",
        "i",
        "ins",
        "kbd",
        "label",
        "mark",
        "q",
        "s",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "var",
    ]
)
_UNSEEN = frozenset(
    ["head", "script", "style", "noscript", "template", "svg", "select", "-comment"]
)
_CHROME = frozenset(["nav", "header", "footer", "aside"])


@dataclass(slots=True)
class Link:
    url: str  # Cleaned and absolute.
    anchor: str  # Its text, or else its title or its picture's alt text.
    start: int  # Where in its block's text it begins.
    nofollow: bool = False


@dataclass(slots=True)
class Block:
    """One visible line or paragraph."""

    text: str
    tag: str
    chrome: bool  # Part of a menu, header, footer, sidebar or list of recommendations.
    links: list[Link] = field(default_factory=list)


@dataclass(slots=True)
class Page:
    url: str
    title: str
    blocks: list[Block]
    tree: LexborHTMLParser | None = None  # None for a document that is not HTML.
    filetype: str = "html"
    canonical: str | None = None
    feeds: list[str] = field(default_factory=list)
    noindex: bool = False
    nofollow: bool = False

    @property
    def text(self) -> str:
        """The main text, a block to a line."""
        return "\n".join(block.text for block in self.blocks if block.text and not block.chrome)


def parse_page(url: str, body: bytes, content_type: str) -> Page:
    tree = LexborHTMLParser(html_to_unicode(content_type, body)[1])
    blocks: list[Block] = []

    def walk(parent: LexborNode, tag: str, chrome: bool) -> None:
        for node in parent.iter(include_text=True):
            name = node.tag or "-comment"
            if name == "-text":
                blocks[-1].text += node.text_content or ""
            elif name in _INLINE:
                href = node.attributes.get("href") if name == "a" else None
                if href and (target := clean_url(href, url)):
                    blocks[-1].links.append(Link(target, node.text(), len(blocks[-1].text)))
                walk(node, tag, chrome)
            elif name not in _UNSEEN:
                blocks.append(Block("", name, chrome or name in _CHROME))
                walk(node, name, chrome or name in _CHROME)
                blocks.append(Block("", tag, chrome))

    blocks.append(Block("", "body", False))
    if tree.body:
        walk(tree.body, "body", False)
    title = tree.css_first("title")
    seen = [block for block in blocks if block.text.strip() or block.links]
    return Page(url, title.text(strip=True) if title else "", seen, tree)
