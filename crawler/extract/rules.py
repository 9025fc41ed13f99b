"""Applies an editor's rules for a site: a CSS selector or an XPath for each field."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from lxml import etree, html
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.layout import Layout
from crawler.extract.page_kind.weights import MANY
from crawler.extract.price.lines import STRUCK, join_nodes
from tussah_core.topic.selectors import is_xpath, split_css
from tussah_core.trade.prices import Price, find_basis, parse_price
from tussah_core.trade.sale_units import said_unit

Ruled = dict[str, list[str]]  # The texts that each rule found.

_VALUE_ATTRIBUTES = {"meta": "content", "img": "src", "input": "value", "link": "href"}
_CARD = "data-tussah-card"  # Marks a card in both trees.


def run_rules(rules: Mapping[str, str], layout: Layout, tree: LexborHTMLParser) -> Ruled:
    """What each rule finds. One that finds nothing is left out."""
    if "price" in rules:
        for number, card in enumerate(layout.cards, 1):
            card.node.attrs[_CARD] = str(number)
    selection = Selection(tree)
    found = {name: selection.texts(rule, name == "price") for name, rule in rules.items()}
    return {name: texts for name, texts in found.items() if texts}


def ruled_price(texts: list[str], local: str | None) -> Price:
    """Several matches may be the tiers of one price; otherwise the first counts."""
    price = parse_price(" | ".join(texts), local)
    return price if price.tiers else parse_price(texts[0], local)


def is_one_price(texts: list[str], local: str | None) -> bool:
    """Whether a price rule's matches may be one product's, and are not a list's."""
    return len(set(texts)) < MANY or bool(ruled_price(texts, local).tiers)


def ruled_unit(text: str) -> str | None:
    """The unit in text such as "metre", "/500g" or "Sold by the yard"."""
    return said_unit(text) or said_unit(f"price per {text.lstrip('/ ')}") or find_basis(text)[1]


class _Match(NamedTuple):
    text: str
    card: str | None  # The card of another product that it is in.


class Selection:
    """Runs rules on one page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree

    def texts(self, rule: str, is_price: bool) -> list[str]:
        found = self._by_xpath(rule) if is_xpath(rule) else self._by_css(rule, is_price)
        found = [one for one in found if one.text.strip()]
        # A card that alone has a match is more likely the page's own offer.
        if is_price and len({one.card for one in found}) > 1:
            found = [one for one in found if not one.card]
        return [" ".join(one.text.split()) for one in found]

    def _by_css(self, rule: str, is_price: bool) -> list[_Match]:
        selector, attribute = split_css(rule)
        nodes = self._tree.css(selector)
        return [_Match(_value(node, attribute, is_price), _card_of(node)) for node in nodes]

    def _by_xpath(self, rule: str) -> list[_Match]:
        # Browsers add <tbody>, so a path copied from one needs the tree as a browser builds it.
        found = self._xml.xpath(rule)
        return list(map(_xpath_match, found if isinstance(found, list) else [found]))

    @cached_property
    def _xml(self) -> etree._Element:
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        return html.document_fromstring((self._tree.html or "<html>").encode(), parser)


def _xpath_match(found: Any) -> _Match:
    if isinstance(found, html.HtmlElement):
        element = found
        text = found.get(_VALUE_ATTRIBUTES.get(found.tag, "content")) or found.text_content()
    else:
        # Text and attributes know their element. What a function returns has none.
        element, text = getattr(found, "getparent", lambda: None)(), str(found)
    cards = element.xpath(f"ancestor-or-self::*/@{_CARD}") if element is not None else []
    return _Match(text, cards[0] if cards else None)


def _card_of(node: LexborNode | None) -> str | None:
    while node is not None and node.is_element_node:
        if card := node.attributes.get(_CARD):
            return card
        node = node.parent
    return None


def _value(node: LexborNode, attribute: str | None, is_price: bool) -> str:
    if attribute := attribute or _VALUE_ATTRIBUTES.get(node.tag or ""):
        return node.attrs.get(attribute) or ""
    if not is_price:
        return node.text()
    struck = {
        inner.mem_id
        for element in node.css(",".join(STRUCK))
        if element != node
        for inner in element.traverse(include_text=True)
    }
    texts = (one for one in node.traverse(include_text=True) if one.is_text_node)
    return join_nodes([one for one in texts if one.mem_id not in struck]).text
