"""Puts together the text of a price, which markup splits up, and finds its label."""

import re
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.layout import MAX_PRICE_LINE, Layout
from crawler.extract.lexicon import words
from crawler.extract.price.wording import is_price_label
from crawler.page import Block, Box
from crawler.page.boilerplate import name_words
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import tidy

STRUCK = ("del", "s", "strike")

_TWO_DIGITS = re.compile(r"\d\d(?: ?(?:[A-Z]{3}|[^\w\s%]|zł|Kč))?")  # And perhaps their currency.
_EURO_AS_POINT = re.compile(r"(?<![\d.,€])(\d+) ?€(\d\d)(?![\d.,%]| ?€)")  # 16€80
_REDUCED_TO = re.compile(r"(reduced from \S+ ?)to")  # Two prices, and no range.
_TAIL = re.compile(r"[.,]\d\d?|/ ?\w{1,6}|[万萬]?元(?:/\w{1,3})?|[-~]")


class PriceLine(NamedTuple):
    text: str
    starts: list[int]  # Where each node's text begins.
    nodes: list[LexborNode]


def price_line(layout: Layout, place: int) -> PriceLine:
    """A block's text, with the pieces of a price that the next blocks hold."""
    blocks = layout.blocks[place : place + 5]
    nodes = list(blocks[0].nodes)
    for last, block in pairwise(blocks):
        if not _continues(last, block):
            break
        nodes += block.nodes
    return join_nodes(nodes)


def _continues(last: Block, block: Block) -> bool:
    if _TAIL.fullmatch(block.text) or last.text in ("-", "~"):
        return True
    if len(last.text) < 5 and currency_code(last.text):
        return True
    if not re.fullmatch(r"[\d.,]+", last.text[-12:].lstrip("¥￥$€£ ")):
        return False
    is_cents = len(block.text) == 2 and _is_cents(block.nodes[0])
    return is_cents or (last.text[0].isdigit() and bool(currency_code(block.text)))


def join_nodes(nodes: list[LexborNode]) -> PriceLine:
    """Tidied text in which 19<sup>99</sup> is one number, and 88<s>120</s> is two."""
    text, starts = "", []
    pieces = [tidy(node.text_content or "") for node in nodes[:MAX_PRICE_LINE]]
    for at, piece in enumerate(pieces):
        raw = nodes[at].text_content or ""
        if piece[:1].isdigit() and text.rstrip()[-1:].isdigit():
            # Nothing follows cents but their currency.
            rest = re.match(r"\W*(\w*)", " ".join(pieces[at + 1 :]))
            ends_line = text[-1] != " " and bool(rest and (not rest[1] or currency_code(rest[1])))
            is_whole = not re.search(r"[.,]\d\d? ?$", text)
            if is_whole and _TWO_DIGITS.fullmatch(piece) and _is_cents(nodes[at], ends_line):
                text = text.rstrip() + ("," if re.search(r"\.\d{3} ?$", text) else ".")
            elif len(piece) > 1:
                text += " | "
        elif re.match(r"[.,]\d", piece) or (piece[:2].isdigit() and re.search(r"\d[.,] $", text)):
            text = text.rstrip()
        elif raw[:1].isspace() and not text.endswith(" "):
            text += " "
        starts.append(len(text))
        text += piece + (" " if piece and raw[-1].isspace() else "")
    text = _REDUCED_TO.sub(r"\1; ", text)
    return PriceLine(_EURO_AS_POINT.sub(r"\1,\2€", text), starts, nodes)


def _is_cents(node: LexborNode, ends_line: bool = False) -> bool:
    if not (parent := node.parent) or parent.tag in STRUCK:
        return False
    names = name_words(parent.attrs.get("class") or "")
    if parent.tag in ("sup", "small") or words("price_style.cents").search(names):
        return True
    return ends_line and not words("price_style.not_cents").search(names)


def label_of(layout: Layout, place: int) -> str:
    """The heading of a table cell, or else the line before, if it may be a label."""
    blocks = layout.blocks
    places = _headings(layout, blocks[place].box)
    places = places if len(places) > 1 else [*places, place - 1]
    texts = [blocks[at].text for at in places if 0 <= at < place and at != layout.headline]
    labels = [tidy(t).lower() for t in texts if len(t) < 32 and not re.search(r"\d|[:：].", t)]
    labels = [re.sub(r"(?<=[^ -~]) (?=[^ -~])", "", label) for label in labels]  # 价 格
    return next(filter(is_price_label, labels), labels[-1] if labels else "")


def _headings(layout: Layout, cell: Box | None) -> list[int]:
    """The places of the first cells in a table cell's row and column."""
    row = cell.parent if cell and cell.tag == "td" else None
    table = next((box for box in row.lineage() if box.tag == "table"), None) if row else None
    if not (cell and row and table and (top := table.node.css_first("tr"))):
        return []
    cells, tops = ([node.mem_id for node in one.iter()] for one in (row.node, top))
    # A first row with figures in it is no header.
    if len(cells) == len(tops) and not re.search(r"\d", top.text()):
        above = layout.boxes.get(tops[cells.index(cell.node.mem_id)])
        if above and above.end <= row.start:
            return [row.start, above.start]
    return [row.start]
