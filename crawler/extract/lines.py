"""Puts together the text of a price, which markup splits up, and finds its label."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract import wording
from crawler.extract.layout import MAX_PRICE_LINE, Layout
from crawler.page import Box
from topics.currencies import currency_code
from topics.prices import tidy

_CENTS = re.compile(r"cent|fraction|decimal|\bdec\b|\bsup|penn")
_TAIL = re.compile(r"[.,]\d\d?|/ ?\w{1,6}|[万萬]?元(?:/\w{1,3})?|[-~]")


class Line(NamedTuple):
    text: str
    starts: list[int]  # Where each node's text begins.
    nodes: list[LexborNode]


def price_line(layout: Layout, place: int) -> Line:
    """A block's text, with a price that is split over elements put together again."""
    blocks = layout.blocks
    nodes = list(blocks[place].nodes)
    last = blocks[place].text
    for block in blocks[place + 1 : place + 5]:
        opened = last in ("-", "~") or (len(last) < 5 and currency_code(last))
        cents = (
            last[-1:].isdigit()
            and len(block.text) == 2
            and block.nodes
            and _is_cents(block.nodes[0])
        )
        sign = last[-1:].isdigit() and len(nodes) == len(blocks[place].nodes) and last[0].isdigit()
        if not (
            opened or cents or _TAIL.fullmatch(block.text) or (sign and currency_code(block.text))
        ):
            break
        nodes += block.nodes
        last = block.text
    text, starts = "", []
    for node in nodes[:MAX_PRICE_LINE]:
        raw = node.text_content or ""
        piece = tidy(raw)
        if piece[:1].isdigit() and text.rstrip()[-1:].isdigit():
            if re.fullmatch(r"\d\d", piece) and _is_cents(node):
                text = text.rstrip() + ("," if re.search(r"\.\d{3} ?$", text) else ".")
            elif len(piece) > 1:
                text += " | "  # Two numbers, which must not run together.
        elif re.match(r"[.,]\d", piece) or (piece[:2].isdigit() and re.search(r"\d[.,] $", text)):
            text = text.rstrip()
        elif raw[:1].isspace() and not text.endswith(" "):
            text += " "
        starts.append(len(text))
        text += piece + (" " if piece and raw[-1].isspace() else "")
    return Line(text, starts, nodes)


def _is_cents(node: LexborNode) -> bool:
    parent = node.parent
    return bool(
        parent
        and (
            parent.tag in ("sup", "small")
            or _CENTS.search((parent.attrs.get("class") or "").lower())
        )
    )


def label_of(layout: Layout, place: int) -> str:
    """The heading of a table cell, or else the line before, if it may be a label."""
    blocks = layout.blocks
    places = _headings(layout, blocks[place].box)
    places = places if len(places) > 1 else [*places, place - 1]
    texts = [blocks[at].text for at in places if 0 <= at < place and at != layout.headline]
    labels = [tidy(t).lower() for t in texts if len(t) < 32 and not re.search(r"\d|[:：].", t)]
    labels = [re.sub(r"(?<=[^ -~]) (?=[^ -~])", "", label) for label in labels]  # 价 格
    return next(filter(wording.PRICE_LABEL.search, labels), labels[-1] if labels else "")


def _headings(layout: Layout, cell: Box | None) -> list[int]:
    """The places of the first cells in a table cell's row and column."""
    row = cell.parent if cell and cell.tag == "td" else None
    table = next((box for box in row.lineage() if box.tag == "table"), None) if row else None
    if not (cell and row and table and (top := table.node.css_first("tr"))):
        return []
    cells, tops = ([node.mem_id for node in one.iter()] for one in (row.node, top))
    above = (
        layout.boxes.get(tops[cells.index(cell.node.mem_id)]) if len(cells) == len(tops) else None
    )
    return (
        [row.start, above.start]
        if above and above.end <= row.start and not re.search(r"\d", top.text())
        else [row.start]
    )
