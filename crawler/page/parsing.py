"""Parses HTML into a Page."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.page.blocks import MAX_DEPTH, Cutter, too_deep
from crawler.page.boilerplate import mark_boilerplate
from crawler.page.decoding import decode_html
from crawler.page.model import Block, Link, Page, Unreadable
from crawler.page.refresh import MAX_SECONDS, read_refresh
from tussah_core.urls import clean_url, site_of

MAX_HTML_BYTES = 10 * 2**20
MAX_TAGS = 400_000
MAX_TITLE = 500
MAX_META = 2000

# Elements that stay open until their end tag.
_NESTING = re.compile(
    rb"<(/?)(?:div|span|b|i|u|s|em|strong|font|center|small|big|ul|ol|dl|table|section|article|"
    rb"blockquote)[\s>]",
    re.IGNORECASE,
)
_SCRIPT_REDIRECT = re.compile(
    r"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*(["'])([^"'\s]+)\1(?!\s*\+)"""
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")


def parse_page(url: str, body: bytes, content_type: str, *, routes: bool = False) -> Page:
    _check_limits(body)
    charset, html = decode_html(url, body, content_type)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    page = Page(url, "", [], tree, charset=charset, routed_site=site_of(url) if routes else "")
    onward = _read_head(page, tree)
    if root := tree.body or tree.root:  # A frameset has no body.
        cutter = Cutter(page)
        cutter.cut(root)
        page.blocks, page.boxes = cutter.blocks, cutter.boxes
        mark_boilerplate(page)
    if not onward:
        onward = _script_redirect(page, tree)
        if len(onward) == 1 and not routes:  # With a browser, the script has had its chance.
            page.moves_to = page.moves_to or onward[0].url
    if onward:
        page.blocks.append(Block("", "link", False, onward))
    return page


def _script_redirect(page: Page, tree: LexborHTMLParser) -> list[Link]:
    """Where its scripts send the visitor, if the page has no link of its own."""
    if any(block.links for block in page.blocks):
        return []
    scripts = "\n".join(node.text() for node in tree.css("script"))
    targets = (page.target(m[2].replace("\\/", "/")) for m in _SCRIPT_REDIRECT.finditer(scripts))
    return [Link(url, page.title, 0) for url in dict.fromkeys(targets) if url and url != page.url]


def _check_limits(body: bytes) -> None:
    if len(body) > MAX_HTML_BYTES:
        raise Unreadable("page.large", megabytes=MAX_HTML_BYTES // 2**20)
    tags = body.count(b"<")
    if tags > MAX_TAGS:
        raise Unreadable("page.many_tags", limit=MAX_TAGS)
    # The parser's time grows with the square of the depth, so extreme cases must not reach it.
    if tags > 10 * MAX_DEPTH:
        depths = accumulate(-1 if closing else 1 for closing in _NESTING.findall(body))
        if max(depths, default=0) > 5 * MAX_DEPTH:
            raise too_deep()


def _read_head(page: Page, tree: LexborHTMLParser) -> list[Link]:
    """Fills in what the page says of itself, and gives its next page and refresh target."""
    base = ""
    targets: list[tuple[str, str]] = []
    for node in tree.css("title, base, meta, link"):
        attrs = node.attributes
        if node.tag == "meta":
            name = attrs.get("property") or attrs.get("name") or attrs.get("http-equiv") or ""
            name, content = name.strip().lower(), (attrs.get("content") or "").strip()[:MAX_META]
            if name in ("robots", "tussah"):
                rules = re.split(r"\s*[,;]\s*|(?<![:\s])\s+", content.lower())
                page.noindex |= "noindex" in rules or "none" in rules
                page.nofollow |= "nofollow" in rules or "none" in rules
            elif name == "refresh" and (refresh := read_refresh(content)):
                seconds, link = refresh
                if link:
                    targets.append(("next", link))
                if seconds <= MAX_SECONDS and not (node.parent and node.parent.tag == "noscript"):
                    targets.append(("move", link or page.url))
            if name and content:
                page.meta.setdefault(name, content)
        elif node.tag == "title":
            if not page.title and node.parent and node.parent.tag in ("head", "body"):
                page.title = " ".join(node.text().split())[:MAX_TITLE]
        elif href := attrs.get("href"):
            relations = (attrs.get("rel") or "").lower().split()
            if node.tag == "base":
                base = base or href
            elif "alternate" in relations and (attrs.get("type") or "").lower() in _FEED_TYPES:
                targets.append(("feed", href))
            else:
                targets += [(one, href) for one in relations if one in ("canonical", "next")]
    page.base = (base and clean_url(base, page.url)) or page.url
    onward = []
    for role, href in targets:
        if not (url := page.target(href)):
            continue
        if role == "canonical":
            page.canonical = page.canonical or url
        elif role == "move":
            page.moves_to = page.moves_to or url
        elif role == "feed":
            page.feeds.append(url)
        else:
            onward.append(Link(url, page.title, 0))
    return onward
