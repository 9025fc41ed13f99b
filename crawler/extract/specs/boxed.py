"""Specs whose label and value each have a box: tables, definition lists and rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import takewhile

from crawler.extract.layout import Layout
from crawler.extract.specs.labels import (
    COLON,
    FIGURE,
    MAX_LABEL,
    MAX_SPECS,
    Pair,
    is_shop_term,
    own_words,
    rank_of,
    take_turns,
)
from crawler.page import Block, Box
from crawler.page.model import HEADINGS

_TIP = re.compile(r"tips?\b|help")


def boxed_pairs(layout: Layout, is_known: Callable[[str], bool]) -> Iterator[Pair]:
    """Labels and values that each have a box of their own."""
    own = layout.owned
    children: dict[Box, list[Box]] = defaultdict(list)
    for box in layout.page.boxes:
        if box.parent and own[box.start]:
            children[box.parent].append(box)

    def text(box: Box | None) -> str:
        if box is None or box.end - box.start > 12:
            return ""
        return " ".join(filter(None, map(own_words, layout.blocks[box.start : box.end])))

    twos = Counter(box.parent for box, inner in children.items() if len(inner) == 2)
    for box, inner in children.items():
        if rows := [row for row in inner if row.tag == "tr"]:
            if len(rows) == 1 and box.tag == "tbody" and box.parent:
                head = children.get(box.parent, [box])[0]
                rows = (children.get(head, []) if head.tag == "thead" else []) + rows
            cells = [
                [
                    (cell.tag == "th", text(layout.boxes.get(cell.mem_id)))
                    for cell in row.node.iter()
                    if cell.tag in ("td", "th")
                ]
                for row in rows[:MAX_SPECS]
            ]
            for row, label, value in _table_pairs(cells, is_known):
                yield label, value, rows[row]
        elif any(one.tag == "dt" for one in inner):
            for at, term in enumerate(inner):
                values = list(takewhile(lambda one: one.tag == "dd", inner[at + 1 : at + 12]))
                values = [one for one in values if not _TIP.search(one.names)]
                if term.tag == "dt" and values and not _is_link(layout.blocks[term.start]):
                    yield text(term), " ".join(filter(None, map(text, values))), term
        elif len(inner) == 2 and box.tag != "tr" and inner[0].end - inner[0].start == 1:
            first = layout.blocks[inner[0].start]
            if len(first.text) > MAX_LABEL or _is_link(first) or COLON.search(first.text[:-1]):
                continue
            in_list = twos[box.parent] >= 2 and first.tag not in HEADINGS and rank_of(box) > 0
            if in_list or is_known(first.text):
                yield first.text, text(inner[1]), box
        elif len(inner) == box.end - box.start <= 60 and box.tag != "tr":
            texts = [block.text for block in layout.blocks[box.start : box.end]]
            if take_turns(texts, is_known) and not any(
                _is_link(layout.blocks[b.start]) for b in inner[::2]
            ):
                yield from zip(texts[::2], texts[1::2], inner[::2], strict=True)


def _table_pairs(
    rows: list[list[tuple[bool, str]]], is_known: Callable[[str], bool]
) -> Iterator[tuple[int, str, str]]:
    """Pairs from rows of cells, each of which is a heading or not and has a text."""

    def all_labels(row: list[tuple[bool, str]]) -> bool:
        known = [heading or is_known(text) for heading, text in row]
        # In a row of pairs, no value is a known label.
        return len(row) > 1 and (all(known) or (known[0] and known[1] and not row[0][0]))

    if len(rows) == 2 and all_labels(rows[0]) and is_shop_term(rows[0][0][1]):
        return  # The shop's terms, such as what delivery costs.
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) and all_labels(rows[0]):
        for (_, label), (_, value) in zip(*rows, strict=True):
            yield 1, label, value
        return
    if rows and len(rows[0]) > 2 and all_labels(rows[0]):
        return  # Columns of several things.
    for number, row in enumerate(rows):
        if all(heading for heading, _ in row) or len(row) > 8:
            continue
        texts = [text for _, text in row if text not in (":", "：")]
        if len(texts) % 2:
            texts = [text for text in texts if text]  # Without bullets and spacers.
        # An odd cell at the start names a group of rows.
        if len(texts) == 3 and (any(len(other) == 2 for other in rows) or is_known(texts[1])):
            texts = texts[1:]
        # In a longer row of figures, such as order sizes, none is the next one's label.
        if len(texts) % 2 == 0 and not any(FIGURE.match(label) for label in texts[2::2]):
            for label, value in zip(texts[::2], texts[1::2], strict=True):
                yield number, label, value


def _is_link(block: Block) -> bool:
    return block.linked * 2 > len(block.text)
