"""Whether a product can be bought."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.evidence import Clue
from crawler.extract.layout import Layout
from crawler.extract.lexicon import patterns
from crawler.extract.markup import Markup
from index.record import Availability
from tussah_core.messages import Message

_BUY_NAME = re.compile(
    r"add[-_]?to[-_]?(?:cart|basket|bag)|add[-_]?cart|buy[-_]?now", re.IGNORECASE
)
_ORDER_ACTION = re.compile(
    r"(?:cart|basket|bag)[/._-]?add|add[-_]?(?:to[-_]?)?(?:cart|basket|product)", re.I
)
_STATED_OUT = re.compile(r"out ?of ?stock|sold ?out|discontinued|^oos$")
_STATED_IN = re.compile(r"in ?stock|limited|pre-?(?:order|sale)|back ?order|only$|available|made")


def read_availability(text: str) -> Availability | None:
    """What a schema.org value or a shop's own words say."""
    text = text.lower().replace("_", " ")
    if (
        _STATED_OUT.search(text)
        or patterns.SOLD_OUT.search(text)
        or re.search("(?:un|not )available", text)
    ):
        return "OutOfStock"
    return "InStock" if _STATED_IN.search(text) or patterns.IN_STOCK.search(text) else None


def has_buy_button(layout: Layout, tree: LexborHTMLParser) -> bool:
    """Whether the page's own product has a button to buy it that is not disabled."""
    for place in layout.buy_buttons:
        block = layout.blocks[place]
        element = block.nodes[0].parent
        if not _is_disabled(element) and not layout.is_hidden(element):
            return True
    for node in tree.css("button, input[type=submit], input[type=button], input[type=image]"):
        attrs = node.attributes
        words = " ".join(attrs.get(key) or "" for key in ("value", "alt", "name", "id", "class"))
        label = f"{attrs.get('value') or ''} {attrs.get('alt') or ''}".lower()
        buys = _BUY_NAME.search(words) or patterns.BUY.search(label) or _sends_order(node)
        if buys and not _is_disabled(node):
            place = layout.place_of(node)
            is_own = layout.owned[place] or place in layout.panel if layout.blocks else True
            if is_own and not patterns.SOLD_OUT.search(label + node.text().lower()):
                return True
    return False


def _sends_order(control: LexborNode) -> bool:
    """Whether a control submits a form to the cart, whatever it shows."""
    if control.attrs.get("type") == "button":
        return False
    form = control.parent
    while form is not None and form.tag != "form":
        form = form.parent
    return bool(form and _ORDER_ACTION.search(form.attrs.get("action") or ""))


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


def find_availability(layout: Layout, markup: Markup, can_buy: bool, priced: bool) -> Clue | None:
    stated = [
        Clue(value, clue.source)
        for clue in markup.get("availability")
        if (value := read_availability(clue.value))
    ]
    # One variant in stock is enough.
    marked = min(stated, key=lambda clue: clue.value != "InStock", default=None)
    if marked and marked.value == "OutOfStock":
        return marked
    if not marked and (notice := _notice(layout, patterns.NO_STOCK_LABELLED)):
        return Clue("OutOfStock", notice)
    # Pages carry "sold out" for other sizes and for scripts to reveal, so a live button wins.
    if not (can_buy and priced) and (notice := sold_out_notice(layout)):
        return Clue("OutOfStock", notice)
    if marked:
        return marked
    if not can_buy and (notice := _instead_of_buying(layout)):
        return Clue("OutOfStock", notice)
    if notice := in_stock_notice(layout):
        return Clue("InStock", notice)
    return Clue("InStock", Message("source.offered")) if can_buy or priced else None


def _instead_of_buying(layout: Layout) -> Message | None:
    """A control that stands where the buy button would be."""
    for _, block in layout.near(30):
        if patterns.RESTOCK.search(block.text.lower()) and not layout.is_hidden(
            block.nodes[0].parent
        ):
            return Message("source.text", text=block.text)
    for node in layout.page.tree.css("input[type=submit][value]") if layout.page.tree else ():
        label = node.attributes["value"] or ""
        if (
            patterns.SOLD_OUT.search(label.lower())
            and not layout.is_hidden(node)
            and layout.place_of(node) not in layout.in_card
        ):
            return Message("source.button", label=label)
    return None


def in_stock_notice(layout: Layout) -> Message | None:
    return _notice(layout, patterns.IN_STOCK)


def sold_out_notice(layout: Layout) -> Message | None:
    return _notice(layout, patterns.SOLD_OUT)


def _notice(layout: Layout, pattern: re.Pattern[str]) -> Message | None:
    for place, block in layout.near(30):
        text = block.text.lower()
        if len(text) >= 90 or place == layout.headline or not pattern.search(text):
            continue
        if not patterns.NOT_SOLD_OUT.search(text) and not layout.is_hidden(block.nodes[0].parent):
            return Message("source.text", text=block.text)
    return None
