"""Cuts a tree into lines of text with their links. This is the hot path of a crawl."""

import re

from selectolax.lexbor import LexborNode

from crawler.page.model import HEADINGS, Block, Box, Link, Page, Unreadable
from tussah_core.actions.buttons import is_button
from tussah_core.urls import MAX_URL_LENGTH, clean_url, route_of

MAX_DEPTH = 2000
MAX_ANCHOR = 300
MAX_NAMES = 300

_BOX, _INLINE, _ANCHOR, _TEXT, _SKIP, _BREAK, _POINTER = range(7)
_ROLES: dict[str | None, int] = {
    "-text": _TEXT,
    "a": _ANCHOR,
    **dict.fromkeys(["br", "hr"], _BREAK),
    **dict.fromkeys(["area", "frame", "iframe"], _POINTER),
    **dict.fromkeys(
        "abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q "
        "ruby s samp small span strike strong sub sup time tt u var".split(),
        _INLINE,
    ),
    **dict.fromkeys(
        "-comment audio canvas datalist embed head img input link meta noembed noframes object "
        "picture rp rt script select source style svg template textarea title video wbr".split(),
        _SKIP,
    ),
    None: _SKIP,
}
# The parser drops NUL from text, so it can mark where links begin until spaces are collapsed.
_MARK = "\0"

_SCRIPTED = "[data-href], [data-url]"
_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?|[\w-]+\.(?:s?html?|php|aspx?|jsp)\b")
_LINK_NAME = re.compile(r"link|clickable|pag(?:e|in)|next|more", re.IGNORECASE)
_ACTION_NAME = re.compile(r"submit|ajax|delete|remove|cart|wish|fav|like|vote|share", re.IGNORECASE)


def _scripted_address(node: LexborNode) -> str | None:
    """The attribute in which an element that acts as a link has its address."""
    attrs = node.attributes
    attribute = "data-href" if attrs.get("data-href") else "data-url"
    if not _ADDRESS.match(attrs.get(attribute) or ""):
        return None
    # Widgets and buttons keep the addresses of their requests in the same attributes.
    names = attrs.get("class") or ""
    if _ACTION_NAME.search(names) or "data-method" in attrs:
        return None
    if node.tag == "a":
        return attribute
    is_link = attribute == "data-href" or attrs.get("role") == "link" or _LINK_NAME.search(names)
    return attribute if is_link and not node.css_first("a[href]") else None


class Cutter:
    """Walks one tree, without recursion."""

    def __init__(self, page: Page) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self._page, self._root = page, clean_url("/", page.base) or page.base
        # The line so far.
        self._parts: list[str] = []
        self._nodes: list[LexborNode] = []
        self._links: list[Link] = []
        self._linked = 0

    def cut(self, root: LexborNode) -> None:
        blocks, parts, role_of = self.blocks, self._parts, _ROLES.get
        scripted = {node.mem_id for node in root.css(_SCRIPTED) if _scripted_address(node)}
        box = top = Box(root, "body", None, 0)
        heading: Box | None = None
        linking: Box | None = None  # A box that is itself the open link.
        link: Link | None = None
        anchor: list[str] = []
        stack: list[tuple[LexborNode, int]] = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, role = stack.pop()
                if role == _BOX:
                    if parts:
                        self._end_line(heading or box, box, link, anchor)
                    if box is linking and link:
                        self._end_link(link, anchor, node)
                        link = None
                    if len(blocks) > box.start:
                        self._close(box)
                    if box is heading:
                        heading = None
                    box = box.parent or top
                elif role == _ANCHOR and link:
                    self._end_link(link, anchor, node)
                    link = None
                node = node.next
                continue
            tag = node.tag
            role = role_of(tag, _BOX)
            if role == _TEXT:
                if parts or not node.is_empty_text_node:
                    text = node.text_content or ""
                    if parts or not text.isspace():
                        parts.append(text)
                        self._nodes.append(node)
                        if link:
                            anchor.append(text)
                            self._linked += len(text.strip())
            elif role <= _ANCHOR:
                child = node.first_child
                if scripted and role == _INLINE and node.mem_id in scripted:
                    role = _ANCHOR
                if role == _BOX:
                    if parts:
                        self._end_line(heading or box, box, link, anchor)
                    if child is not None:
                        box = Box(node, tag or "", box, len(blocks))
                        if tag in HEADINGS:
                            heading = box
                        if scripted and link is None and node.mem_id in scripted:
                            link, anchor, linking = self._scripted(node), [], box
                elif role == _ANCHOR:
                    if link is None and (link := self._link(node, "href") or self._scripted(node)):
                        anchor = []
                    else:
                        role = _INLINE
                if child is not None or role == _ANCHOR:
                    stack.append((node, role))
                    if len(stack) > MAX_DEPTH:
                        raise too_deep()
                    node = child
                    continue
            elif role == _BREAK:
                if parts:
                    self._end_line(heading or box, box, link, anchor)
            elif role == _POINTER and (
                found := self._link(node, "href" if tag == "area" else "src")
            ):
                self._end_link(found, [], node)
            node = node.next
        if parts:
            self._end_line(top, top, None, anchor)
        self._close(top)

    def _scripted(self, node: LexborNode) -> Link | None:
        """The link of an anchor whose address is in an attribute, for a script to follow."""
        attribute = _scripted_address(node)
        return self._link(node, attribute) if attribute else None

    def _link(self, node: LexborNode, attribute: str) -> Link | None:
        attrs = node.attributes
        target = attrs.get(attribute)
        if not target or len(target) > 2 * MAX_URL_LENGTH:
            return None
        if target[0] == "#" and not (self._page.routed_site and route_of(target)):
            return None
        # Menus repeat on every page of a site, and most of their links do not depend on the page.
        base = self._root if target.startswith(("/", "http://", "https://")) else ""
        if not (url := self._page.target(target, base)):
            return None
        link = Link(url, "", 0, "nofollow" in (attrs.get("rel") or "").lower())
        self._links.append(link)
        self._parts.append(_MARK)
        return link

    @staticmethod
    def _end_link(link: Link, anchor: list[str], node: LexborNode) -> None:
        words = "".join(anchor).split()
        if not words:
            attrs = node.attributes
            label = attrs.get("title") or attrs.get("aria-label") or attrs.get("alt")
            if not label and (picture := node.css_first("img[alt]")):
                label = picture.attrs.get("alt")
            words = (label or "").split()
        link.anchor = " ".join(words)[:MAX_ANCHOR]
        link.nofollow = link.nofollow or is_button(link.url, link.anchor, node.attributes)

    def _end_line(self, kind: Box, box: Box, link: Link | None, anchor: list[str]) -> None:
        text = "".join(self._parts)
        links = self._links
        if link:
            anchor.append(" ")
            if links and not text.replace(_MARK, "").strip():
                return  # A link around a whole card belongs with the card's first words.
        if len(links) == 1 and text[0] == _MARK:  # Most lines of a shop's page: a menu's entry.
            text = " ".join(text[1:].split())
        elif links:
            first, *pieces = text.split(_MARK)
            text, gap = " ".join(first.split()), first[-1:].isspace()
            for one, piece in zip(links, pieces, strict=True):
                words = " ".join(piece.split())
                if words and text and (gap or piece[0].isspace()):
                    text += " "
                one.start = len(text)
                text += words
                gap = piece[-1:].isspace() or (gap and not words)
        else:
            text = " ".join(text.split())
        if text or links:
            self.blocks.append(Block(text, kind.tag, False, links, self._linked, box, self._nodes))
        self._parts.clear()
        self._nodes, self._links, self._linked = [], [], 0

    def _close(self, box: Box) -> None:
        attrs = box.node.attributes
        box.names = f"{attrs.get('class') or ''} {attrs.get('id') or ''}"[:MAX_NAMES]
        box.end = len(self.blocks)
        self.boxes.append(box)


def too_deep() -> Unreadable:
    return Unreadable("page.deep", limit=MAX_DEPTH)
