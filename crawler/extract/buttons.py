"""The controls that buy a page's own product."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words

_BUY_NAME = re.compile(r"add[-_]?(?:to[-_]?)?(?:cart|basket|bag)|buy[-_]?now", re.IGNORECASE)
_ORDER_ACTION = re.compile(
    r"(?:cart|basket|bag)[/._-]?add|add[-_]?(?:to[-_]?)?(?:cart|basket|product)", re.IGNORECASE
)
_CONTROLS = "button, input[type=submit], input[type=button], input[type=image]"


def has_buy_button(layout: Layout, tree: LexborHTMLParser) -> bool:
    """Whether the page's own product has a button to buy it that is not disabled."""
    for place in layout.buy_buttons:
        nodes = layout.blocks[place].nodes
        says = (one for one in nodes if words("stock.buy").search((one.text_content or "").lower()))
        element = next(says, nodes[0]).parent
        if not _is_disabled(element) and not layout.is_hidden(element):
            return True
    return any(
        not (_is_disabled(node) or layout.is_hidden(node))
        and not words("stock.sold_out", "stock.restock").search(label.lower())
        for node, label in order_controls(layout, tree)
    )


def order_controls(layout: Layout, tree: LexborHTMLParser) -> Iterator[tuple[LexborNode, str]]:
    """Each control that its name, label or form shows to be for buying, and what it says."""
    for node in tree.css(_CONTROLS):
        attrs = node.attributes
        names = " ".join(attrs.get(key) or "" for key in ("value", "alt", "name", "id", "class"))
        label = " ".join(attrs.get(key) or "" for key in ("value", "alt", "aria-label")).strip()
        says = f"{label} {node.text(separator=' ')[:200]}".lower()
        buys = _BUY_NAME.search(names) or words("stock.buy").search(says) or _orders(node)
        if buys and layout.is_own(node):
            yield node, layout.shown_text(node) or label


def has_order_form(layout: Layout, tree: LexborHTMLParser) -> bool:
    """Whether the page has one form for the cart, which it may keep when nothing is for sale."""
    forms = [form for form in tree.css("form[action]") if _is_order_form(form)]
    return 0 < sum(map(layout.is_own, forms)) <= 2


def _orders(control: LexborNode) -> bool:
    """Whether a control submits a form to the cart, whatever it shows."""
    if control.attrs.get("type") == "button":
        return False
    form = control.parent
    while form is not None and form.tag != "form":
        form = form.parent
    return form is not None and _is_order_form(form)


def _is_order_form(form: LexborNode) -> bool:
    return bool(_ORDER_ACTION.search(form.attrs.get("action") or ""))


def _is_disabled(node: LexborNode | None) -> bool:
    """Whether an element, or a button close around it, cannot be pressed."""
    for _ in range(3):
        if node is None or not node.is_element_node:
            break
        attrs = node.attributes
        by_class = "disabled" in (attrs.get("class") or "").split()
        if "disabled" in attrs or by_class or attrs.get("aria-disabled") == "true":
            return True
        node = node.parent
    return False
