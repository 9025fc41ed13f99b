"""Applies an editor's rules for a site: a CSS selector or an XPath for each field."""

from functools import cached_property

from lxml import etree, html
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.price.lines import STRUCK, join_nodes
from tussah_core.topic.selectors import is_xpath, split_css

_VALUE_ATTRIBUTES = {"meta": "content", "img": "src", "input": "value", "link": "href"}


class Selection:
    """Runs rules on one page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree

    def texts(self, rule: str, is_price: bool = False) -> list[str]:
        found = self._by_xpath(rule) if is_xpath(rule) else self._by_css(rule, is_price)
        return [text for one in found if (text := " ".join(one.split()))]

    def _by_css(self, rule: str, is_price: bool) -> list[str]:
        selector, attribute = split_css(rule)
        return [_value(node, attribute, is_price) for node in self._tree.css(selector)]

    def _by_xpath(self, rule: str) -> list[str]:
        # Browsers add <tbody>, so a path copied from one needs the tree as a browser builds it.
        found = self._xml.xpath(rule)
        return [
            one.get(_VALUE_ATTRIBUTES.get(one.tag, "content")) or one.text_content()
            if isinstance(one, html.HtmlElement)
            else str(one)
            for one in (found if isinstance(found, list) else [found])
        ]

    @cached_property
    def _xml(self) -> etree._Element:
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        return html.document_fromstring((self._tree.html or "<html>").encode(), parser)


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
