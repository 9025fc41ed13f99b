"""The shop's own categories for a page: its breadcrumb trail, or else a category that it states."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.evidence import share_in, squeeze
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses
from crawler.page import Block, Page
from index.record import Record
from tussah_core.trade.labels import label_key
from tussah_core.urls import clean_url

MAX_STEPS = 7
MAX_STEP = 80  # Characters.

_ARROWS = ">»›→＞"
_SEPARATOR = re.compile(rf"\s*(?:-*[{_ARROWS}]+|(?<!\S)[/|\\](?!\S))\s*")
_EDGES = f" /|\\-–—·•:：{_ARROWS}"
_TRAILS = (
    '[class*="crumb" i], [id*="crumb" i], [aria-label*="crumb" i], [itemtype*="BreadcrumbList"]'
)
_SHOPIFY_TYPE = re.compile(r'var meta = \{"product":\{[^{]{0,500}?"type":"([^"\\]+)"')


class Crumb(NamedTuple):
    name: str
    url: str | None = None


def find_categories(
    record: Record, layout: Layout, markup: Markup, tree: LexborHTMLParser
) -> list[str]:
    """Widest first. A listing's own name is its narrowest category, so only it is kept."""
    page = layout.page
    for steps in _trails(layout, markup, tree):
        names = []
        for at, step in enumerate(steps):
            if record.kind != "listing" and _is_own(step, at == len(steps) - 1, record, page):
                continue
            if words("trail.other_way").fullmatch(step.name.lower()):
                break
            if not _is_home(step, at):
                names.append(step.name)
        if categories := _specific(names):
            return categories
    stated = _stated(record, markup, tree) if record.kind == "product" else ()
    return next(filter(None, (_specific(_SEPARATOR.split(text)) for text in stated)), [])


def _trails(layout: Layout, markup: Markup, tree: LexborHTMLParser) -> Iterator[list[Crumb]]:
    for item in markup.trails:
        yield _marked_steps(item.get("itemlistelement"), layout.page.base)
    blocks = layout.blocks
    for node in tree.css(_TRAILS)[:20]:
        # An outer box may hold a title or a menu as well, and a step is not a trail.
        inner = [one for one in node.css(_TRAILS) if one != node and len(one.css("a")) > 1]
        if inner or node.tag in ("li", "a"):
            continue
        box = layout.boxes.get(node.mem_id)
        start = box.start if box else layout.place_of(node)
        lines = blocks[start : box.end if box else start + 1]
        if len(lines) <= 60 and start not in layout.in_card and any(one.links for one in lines):
            yield _shown_steps(lines)
    # Without a name, a trail is a line that begins at the home page and has arrows.
    for block in blocks[: layout.headline + 5 if layout.headline is not None else 300]:
        if block.links and any(arrow in block.text for arrow in _ARROWS + "/"):
            steps = _shown_steps([block])
            if len(steps) > 1 and words("trail.home").fullmatch(steps[0].name.lower()):
                yield steps


def _marked_steps(elements: Any, base: str) -> list[Crumb]:
    if isinstance(elements, list) and len(elements) == 1 and isinstance(elements[0], list):
        elements = elements[0]
    listed = [one for one in elements if isinstance(one, dict)] if type(elements) is list else []
    steps = []
    for one in sorted(listed, key=lambda one: str(one.get("position", "")).zfill(4)):
        item = one.get("item")
        inner = item if isinstance(item, dict) else {"@id": item}
        name, url = one.get("name") or inner.get("name"), inner.get("@id") or inner.get("url")
        if isinstance(name, str):
            name = " ".join(html.unescape(name).split())
            steps.append(Crumb(name, clean_url(url, base) if isinstance(url, str) else None))
    return steps


def _shown_steps(lines: list[Block]) -> list[Crumb]:
    steps: list[Crumb] = []
    depths = [sum(box.tag == "li" for box in one.box.lineage()) if one.box else 0 for one in lines]
    top = min(filter(None, depths), default=0)
    for block, depth in zip(lines, depths, strict=True):
        if depth > top or block.tag == "h1":
            continue  # A step's drop-down menu of its siblings, or the page's heading.
        end = 0
        for link in block.links:
            if link.anchor and block.text.startswith(link.anchor, link.start):
                steps += _plain_steps(block.text[end : link.start])
                steps.append(Crumb(link.anchor.strip(_EDGES), link.url))
                end = link.start + len(link.anchor)
        steps += _plain_steps(block.text[end:])
    return steps


def _plain_steps(text: str) -> list[Crumb]:
    if lead := words("trail.lead").match(text.lower()):
        rest = text[lead.end() :].lstrip("是 ")
        text = rest if rest[:1] in ":：" else text
    return [Crumb(name) for part in _SEPARATOR.split(text) if (name := part.strip(_EDGES))]


def _is_home(step: Crumb, place: int) -> bool:
    if words("trail.home").fullmatch(step.name.lower()):
        return True
    return place == 0 and bool(step.url and addresses.is_home(step.url))


def _is_own(step: Crumb, is_last: bool, record: Record, page: Page) -> bool:
    short, name = squeeze(step.name).rstrip(".…"), squeeze(record.name)
    if short == name or (step.url and step.url not in (page.url, page.canonical)):
        return short == name
    # The last step is often the name cut short, but some trails end at the category.
    return is_last and bool(step.url or share_in(short, name) > 0.6 or name in short)


def _specific(names: list[str]) -> list[str]:
    kept = (
        name
        for name in names
        if len(name) <= MAX_STEP
        and name.isprintable()
        and any(map(str.isalpha, name))
        and not words("trail.catch_all").fullmatch(name.lower())
    )
    steps = list(dict.fromkeys(kept))
    return steps if len(steps) <= MAX_STEPS else []  # More are a menu.


def _stated(record: Record, markup: Markup, tree: LexborHTMLParser) -> Iterator[str]:
    for label, value in record.specs.items():
        if words("trail.label").fullmatch(key := label_key(label)):
            # Several categories side by side are no trail, so the first stands for them.
            yield value.split(", ")[0] if key.endswith(("s", "n")) else value
    yield from (clue.value for clue in markup.get("category") if "://" not in clue.value)
    for script in tree.css("script:not([src])"):
        if found := _SHOPIFY_TYPE.search(script.text()):
            yield found[1]
