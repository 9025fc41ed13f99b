"""Whether a product can be bought."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.buttons import order_controls
from crawler.extract.evidence import Candidate, weigh
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from index.record import Availability
from tussah_core.messages import Message

ENOUGH = 1.0
NEAR = 30  # Lines from the name.
MAX_NOTICE = 120  # Characters.

WEIGHTS = {
    # A template may say "in stock" of everything, but seldom the opposite.
    "marked_in": 4.0,
    "marked_out": 7.0,
    "product_class": 4.0,
    "live_button": 3.0,
    "priced": 1.0,
    "restock_offer": 2.5,
    "notice": 2.0,
    "near_name": 1.0,
    "labelled": 4.5,
    "stock_class": 0.5,
    "whole_line": 1.0,
    "on_button": 1.5,
    "agreed": 0.5,
    # Pages carry "sold out" for other sizes, and for scripts to reveal.
    "despite_button": -3.0,
    "hidden": -8.0,
    "conditional": -3.5,
    "other_subject": -4.0,
    "of_an_option": -3.0,
    "aside": -1.0,
}

_SCHEMA: dict[str, Availability] = {
    **dict.fromkeys(["outofstock", "soldout", "discontinued", "oos"], "OutOfStock"),
    **dict.fromkeys(
        "instock limitedavailability preorder presale backorder instoreonly onlineonly "
        "madetoorder available availablefororder".split(),
        "InStock",
    ),
}
_STATE_CLASS = re.compile(r"(?<!\S)(?:product[-_]+|is-)?(in-?stock|out-?of-?stock|sold-?out)(?!\S)")
_STOCK_CLASS = re.compile(r"stock|availab|sold|inventory|kucun", re.IGNORECASE)
_OPTION_CLASS = re.compile(
    r"swatch|(?:size|colou?r|variant|option)s?[-_]*(?:item|option|input|value|list|select|picker)",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!]) |[。！]")
_COUNT = re.compile(r"\d+(?:[.,]\d+)*")

Reading = Candidate[Availability]


def read_availability(text: str) -> Availability | None:
    """What a schema.org value or a shop's own words say. Both states at once say nothing."""
    text = text.lower().replace("_", " ")
    if state := _SCHEMA.get(re.sub("[ -]", "", text.rstrip("/").rpartition("/")[2])):
        return state
    if words("stock.to_order").search(text):
        return "InStock"
    phrases = words("stock.sold_out", "stock.in_stock").findall(text)
    if count := _stock_size(text):
        return "InStock" if count.strip("0.,") else "OutOfStock"
    states = {bool(words("stock.sold_out").fullmatch(phrase)) for phrase in phrases}
    return None if len(states) != 1 else "OutOfStock" if states.pop() else "InStock"


def _stock_size(text: str) -> str | None:
    """The number in `库存 27 件` or `0 in stock`."""
    if not (count := _COUNT.search(text)):
        return None
    before, after = text[: count.start()].strip(" :：(（"), text[count.end() :].lstrip()
    is_size = words("stock.label").fullmatch(before) or words("stock.counted").match(after)
    return count[0] if is_size else None


def stock_candidates(
    layout: Layout, markup: Markup, tree: LexborHTMLParser, can_buy: bool, priced: bool
) -> list[Reading]:
    marked = _marked(markup)
    found = [*marked, *_by_class(layout), *notices(layout, can_buy)]
    if can_buy or priced:
        features = weigh(WEIGHTS, live_button=can_buy, priced=priced)
        found.append(Candidate("InStock", Message("source.offered"), features))
    if not can_buy:
        found += _instead_of_buying(layout, tree)
    believed = [one for one in found if one.score > ENOUGH]
    return [
        replace(
            one,
            features={
                **one.features,
                **weigh(
                    WEIGHTS, agreed=any(o.value == one.value and o is not one for o in believed)
                ),
            },
            stated=any(other.value == one.value for other in marked),
        )
        for one in found
    ]


def says_discontinued(readings: list[Reading]) -> bool:
    """Whether the product is sold out for good."""
    believed = (one.text.lower() for one in readings if one.score >= ENOUGH)
    return any(map(words("stock.discontinued").search, believed))


def has_notice(layout: Layout, state: Availability) -> bool:
    """Whether the page's own words say this of its stock."""
    return any(one.value == state and one.score >= ENOUGH for one in notices(layout, False))


def notices(layout: Layout, can_buy: bool) -> Iterator[Reading]:
    """The lines near the name that speak of stock."""
    hint = words(
        "stock.sold_out", "stock.in_stock", "stock.to_order", "stock.label", "stock.counted"
    )
    for place in layout.about_the_offer(NEAR):
        block = layout.blocks[place]
        if not 0 < len(block.text) < MAX_NOTICE or place == layout.headline:
            continue
        line, label = _spaced(block.nodes), _label_above(layout, place)
        if not (label or hint.search(line.lower())):
            continue
        shown = [node for node in block.nodes if not layout.is_hidden(node.parent)]
        line = _spaced(shown) or line
        for text in _SENTENCE_END.split(line.lower()):
            if state := read_availability(
                f"{label}: {text}" if text[:1].isdigit() and label else text
            ):
                node, is_out = (shown or block.nodes)[0], state == "OutOfStock"
                features = weigh(
                    WEIGHTS,
                    **_wording(text, bool(label)),
                    **_setting(node, is_out),
                    near_name=max(0, 1 - layout.distance(place) / NEAR),
                    despite_button=is_out and can_buy,
                    hidden=not shown,
                    aside=block.aside,
                )
                # "In stock" may well be true of all a shop's products.
                source = Message("source.text", text=line)
                yield Candidate(state, source, features, node, line if is_out else "")


def _spaced(nodes: list[LexborNode]) -> str:
    """A line's text with its elements kept apart, since each state may have one of its own."""
    return " ".join(" ".join(node.text_content or "" for node in nodes).split())


def _label_above(layout: Layout, place: int) -> str | None:
    above = layout.blocks[place - 1].text[:30].lower()
    label = above.strip(" :：")
    # Without a colon, "In stock" is a notice of its own.
    is_label = words("stock.label").fullmatch(label) and not words("stock.in_stock").fullmatch(
        above
    )
    return label if is_label else None


def _wording(text: str, under_label: bool) -> dict[str, float]:
    label = words("stock.label").match(text)
    labelled = under_label or bool(label and re.match(r" ?[:：]| ?\d", text[label.end() :]))
    rest = words("stock.sold_out", "stock.in_stock").sub("", text)
    return {
        "notice": 1,
        "labelled": labelled,
        "whole_line": len(rest) <= len(text) / 2 or (labelled and len(text) < 30),
        "conditional": bool(words("stock.conditional").search(rest)),
        "other_subject": bool(words("stock.other_subject").search(rest)),
    }


def _setting(node: LexborNode, is_out: bool) -> dict[str, float]:
    around = _around(node)
    names = " ".join(f"{one.attrs.get('class')} {one.attrs.get('id')}" for one in around)
    tags = {one.tag for one in around}
    return {
        "stock_class": bool(_STOCK_CLASS.search(names)),
        "on_button": is_out and "button" in tags,
        "of_an_option": bool(_OPTION_CLASS.search(names)) or "label" in tags,
    }


def _around(node: LexborNode) -> list[LexborNode]:
    """The nearest elements around a text."""
    found: list[LexborNode] = []
    while len(found) < 3 and node.parent is not None and node.parent.tag not in ("body", "html"):
        found.append(node := node.parent)
    return found


def _marked(markup: Markup) -> list[Reading]:
    stated = [(read_availability(clue.value), clue.source) for clue in markup.get("availability")]
    # One variant in stock is enough.
    for state, source in sorted(stated, key=lambda pair: pair[0] != "InStock"):
        if state:
            is_in = state == "InStock"
            return [Candidate(state, source, weigh(WEIGHTS, marked_in=is_in, marked_out=not is_in))]
    return []


def _by_class(layout: Layout) -> Iterator[Reading]:
    """Shop software puts the state in a class of the box around the whole product."""
    for box in layout.around:
        if (named := _STATE_CLASS.search(box.names)) and (state := read_availability(named[1])):
            source = Message("source.class", name=named[0])
            yield Candidate(state, source, weigh(WEIGHTS, product_class=1), box.node)
            return


def _instead_of_buying(layout: Layout, tree: LexborHTMLParser) -> Iterator[Reading]:
    """Controls that stand where the buy button would be."""
    for _, block in layout.near(NEAR):
        if len(block.text) < MAX_NOTICE and words("stock.restock").match(block.text.lower()):
            node = block.nodes[0]
            features = weigh(WEIGHTS, restock_offer=1, hidden=layout.is_hidden(node.parent))
            source = Message("source.text", text=block.text)
            yield Candidate("OutOfStock", source, features, node, block.text)
    inputs = [(one, one.attrs.get("value") or "") for one in tree.css("input[type=submit]")]
    for node, label in [*order_controls(layout, tree), *inputs]:
        if words("stock.sold_out").search(label.lower()) and layout.is_own(node):
            features = weigh(
                WEIGHTS, notice=1, whole_line=1, on_button=1, hidden=layout.is_hidden(node)
            )
            yield Candidate("OutOfStock", Message("source.button", label=label), features, node)
            return
