"""Writes a site's rule from the value that an editor says is right on one of its pages."""

import re
from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.extract.rules import Selection, ruled_price
from crawler.page.model import HEADINGS, Page
from tussah_core.topic.fields import FieldFiller
from tussah_core.trade.prices import parse_price

TAUGHT = ("name", "price", "brand", "sku")
# A name with a number in it probably belongs to this product alone.
_LASTING = re.compile(r"(?!.*\d\d)[A-Za-z_][\w-]*", re.ASCII)
_LABEL = re.compile(r'([^\d":：]{1,30}[:：])\s*\S')
_LEVELS, _OFFERED, _LONGEST, _BESIDE = 4, 12, 300, 40


def offered_values(page: Page) -> dict[str, list[str]]:
    """The headings and prices that the page shows, to pick from."""
    blocks = sorted(page.blocks, key=lambda block: block.boilerplate)
    lines = [block.text for block in blocks if len(block.text) <= _LONGEST]
    texts = (" ".join(node.text().split()) for block in blocks for node in block.nodes)
    prices = (text for text in (*texts, *lines) if len(text) < 40 and parse_price(text).currency)
    found = {
        "name": [block.text for block in blocks if block.tag in HEADINGS and block.text],
        "price": [text for text in prices if parse_price(text).amount],
    }
    return {name: list(dict.fromkeys(values))[:_OFFERED] for name, values in found.items()}


def write_rule(page: Page, filler: FieldFiller, name: str, typed: str) -> str | None:
    """The rule that reads `typed` here, and is the likeliest to hold on the site's other pages."""
    read = _reader(filler, name)
    if not page.tree or not (wanted := read([typed])):
        return None
    selection, is_price = Selection(page.tree), name == "price"
    found: list[tuple[bool, bool, bool, int, str]] = []
    matches = cache(partial(selection.texts, is_price=is_price))
    for node, is_aside in _elements(page):
        text = " ".join(node.text().split())
        if not text or len(text) > _LONGEST:
            continue
        label = _LABEL.match(text)
        if wanted not in (read([text]), label and read([text[label.end(1) :]])):
            continue
        # On another page, the rest of such an element may hold another price or value.
        is_wide = len(text) > len(typed) + _BESIDE
        for rank, rule in _rules_for(node, label[1] if label else ""):
            if (texts := matches(rule)) and read(texts) == wanted:
                found.append((is_aside, len(set(texts)) > 1, is_wide, rank, rule))
    return min(found, key=lambda each: each[:-1])[-1] if found else None


def _reader(filler: FieldFiller, name: str) -> Callable[[list[str]], Hashable]:
    """What a crawl would make of a rule's matches, in a form that can be compared."""
    if name == "price":
        return lambda texts: ruled_price(texts, None).amount
    if name in TAUGHT:
        return lambda texts: "".join(texts[0].split()).casefold()
    return lambda texts: frozenset(filler.read(name, "; ".join(texts)))


def _elements(page: Page) -> Iterator[tuple[LexborNode, bool]]:
    """Those around each visible text, inner ones first, and whether they are boilerplate."""
    met: set[int] = set()
    for block in page.blocks:
        for text in block.nodes:
            for node in islice(_ancestors(text), _LEVELS):
                if node.mem_id not in met:
                    met.add(node.mem_id)
                    yield node, block.aside


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) and parent.is_element_node and parent.tag != "html":
        yield (node := parent)


def _rules_for(node: LexborNode, label: str) -> Iterator[tuple[int, str]]:
    """With their ranks: by the element's own name, by its label, and lastly by its place."""
    own = _names(node)
    yield from ((0, name) for name in own)
    tag, outer = _tag(node), [name for each in _ancestors(node) for name in _names(each)[:1]]
    if (before := _before(node)) and re.fullmatch(r'[^\d"]{1,30}', said := before.text().strip()):
        yield 1, f'//{_tag(before)}[normalize-space()="{said}"]/following-sibling::*[1]'
    if label:
        labelled = f'//{tag}[starts-with(normalize-space(), "{label}")]'
        yield 1, f'substring-after(({labelled})[last()], "{label}")'
    yield from ((2, f"{above} {name}") for above in outer[:_LEVELS] for name in own)
    if tag == "h1":
        yield 2, tag
    steps: list[str] = []
    for each in (node, *_ancestors(node)):
        if steps and (names := _names(each)):
            yield 3, " > ".join([names[0], *steps])
        steps.insert(0, f"{_tag(each)}:nth-of-type({_place(each)})")
    yield 4, " > ".join(steps)


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and _LASTING.fullmatch(node.tag) else "*"


def _names(node: LexborNode) -> list[str]:
    given = node.attributes
    forms = {"id": "#{}", "itemprop": '[itemprop="{}"]', "class": ".{}"}
    return [
        form.format(name)
        for attribute, form in forms.items()
        for name in (given.get(attribute) or "").split()
        if _LASTING.fullmatch(name)
    ]


def _earlier(node: LexborNode) -> Iterator[LexborNode]:
    while before := node.prev:
        if (node := before).is_element_node:
            yield node


def _before(node: LexborNode) -> LexborNode | None:
    return next(_earlier(node), None)


def _place(node: LexborNode) -> int:
    return 1 + sum(each.tag == node.tag for each in _earlier(node))
