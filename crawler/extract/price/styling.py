"""What the elements around an amount say of it."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.layout import MAX_PRICE_LINE, Layout
from crawler.extract.lexicon import words
from crawler.extract.price.lines import STRUCK
from crawler.page.boilerplate import name_words
from tussah_core.trade.prices import find_money, tidy

_DEPTH = 7
_CLOSE_BLOCKS = 4  # A box with more lines is not about one amount.
_KINDS = ("price", "current", "regular", "former", "other", "lesser", "prominent")
_PROMINENT = ("b", "strong", "big", "h2", "h3", "h4")
# A utility class says how text looks, not what it is: `before:mr-1`, `origin-left`, `text-base`.
_UTILITY = re.compile(
    r".*[:\[]|(?:\w+-)?(?:origin|text|font|size|color|align|leading|tracking|break|bg|fill|link)-"
    r"(?:top|bottom|left|right|center|base|normal|current|before|main)"
)


@lru_cache(maxsize=4096)
def _kinds(names: str) -> frozenset[str]:
    """The lists of `price_style.toml` that class names have a word from."""
    found = set()
    for name in names.split():
        if not _UTILITY.match(name):
            said = name_words(name)
            if state := words("price_style.state").search(said):
                found |= {"price"} if words("price_style.price").search(said) else set()
                said = said[: state.start()]
            found |= {kind for kind in _KINDS if words(f"price_style.{kind}").search(said)}
    return frozenset(found)


def style_signs(layout: Layout, node: LexborNode) -> set[str]:
    """The kinds of style around a text, and whether it is `struck`, `ticked` or `linked`."""
    signs: set[str] = set()
    element = node.parent
    for _ in range(_DEPTH):
        if element is None or not element.is_element_node:
            break
        box = layout.boxes.get(element.mem_id)
        if box and box.end - box.start > _CLOSE_BLOCKS:
            break
        attrs, tag = element.attributes, element.tag
        names = " ".join(attrs.get(key) or "" for key in ("class", "id", "itemprop", "data-testid"))
        kinds = _kinds(names)
        # What a box with two amounts is called says nothing of either.
        if kinds & {"former", "other"} and _holds_two(element):
            kinds -= {"former", "other"}
        signs |= kinds
        if tag in STRUCK or "line-through" in [*names.split(), *_style_words(attrs.get("style"))]:
            signs.add("struck")
        elif tag in _PROMINENT:
            signs.add("prominent")
        elif tag == "a":
            signs.add("linked")
        elif tag == "label" and element.css_first("input[type=checkbox]"):
            signs.add("ticked")
        element = element.parent
    return signs


def _style_words(style: str | None) -> list[str]:
    return re.findall(r"[\w-]+", style.lower()) if style else []


def _holds_two(element: LexborNode) -> bool:
    amounts = find_money(tidy(element.text(separator=" "))[:MAX_PRICE_LINE])
    return len({money.low for money in amounts if money.currency}) > 1
