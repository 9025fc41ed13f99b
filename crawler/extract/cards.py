"""The products that a page shows as cards: each one's address, name and price.

`Layout.cards` answers another question, which blocks are not about the page's own product. It must
never take that product's box for a card, and needs no name or price from those that it finds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.page import Block, Box
from crawler.page.model import HEADINGS
from tussah_core.trade.prices import Money, find_money, tidy

MAX_CARDS = 1000
MAX_NAME = 200
_MAX_BLOCKS, _MAX_PRICE_LINE = 40, 80
_RUN_TOGETHER = re.compile(r"(?<=\d)(?=[$¥£€]\d)")  # The old price and the new.
_NAME_CLASSES = ("name", "title")


class Card(NamedTuple):
    url: str
    name: str
    price: Money | None = None  # The lowest that it shows.
    text: str = ""
    categories: tuple[str, ...] = ()  # Only a shop's own catalogue gives these.
    amounts: tuple[Decimal, ...] = ()  # Every price that it shows, in their order.
    sold_out: tuple[bool, ...] = ()  # For itself, or for each variant.


def read_cards(layout: Layout, local: str | None) -> list[Card]:
    """A card is a box around a price that is about one other page.

    Like boxes beside it count too, since a product that is sold out may show no price.
    """
    finder = _Finder(layout)
    priced = set(filter(None, map(finder.card_around, layout.priced)))
    rows = {(box.parent, _look(box)) for box in priced}
    grids: defaultdict[object, dict[str, Box]] = defaultdict(dict)
    for box in layout.page.boxes if priced else ():
        is_card = box.end - box.start <= _MAX_BLOCKS and (box.parent, _look(box)) in rows
        if is_card and (url := finder.subject(box)):
            grids[_look(box), box.parent and _look(box.parent)].setdefault(url, box)
    cards: dict[str, Card] = {}
    for grid in grids.values():
        found = [_read(url, layout.blocks[box.start : box.end], local) for url, box in grid.items()]
        prices = sum(bool(card.price) for card in found)
        pictured = 2 * sum(bool(box.node.css_first("img")) for box in grid.values()) > len(grid)
        if prices >= max(len(grid) / 4, 1 if pictured else 2):
            cards = {card.url: card for card in found if card.name} | cards
    return list(cards.values())[:MAX_CARDS]


def _look(box: Box) -> tuple[str, str]:
    return box.tag, box.names.partition(" ")[0]


class _Finder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def subject(self, box: Box) -> str | None:
        """The page that a box is about: linked most often, as from picture and name, or longest."""
        anchors: defaultdict[str, list[int]] = defaultdict(list)
        for block in self._layout.blocks[box.start : box.end]:
            for link in block.links:
                if link.url != self._layout.page.url and not link.nofollow:
                    anchors[link.url].append(len(link.anchor))
        return max(anchors, key=lambda url: (len(anchors[url]), max(anchors[url])), default=None)

    def card_around(self, place: int) -> Box | None:
        """The box that has a rival beside it, or else the smallest with a linked picture."""
        alone = None
        for box in self._small_boxes(place):
            if url := self.subject(box):
                if any(self.subject(other) not in (None, url) for other in self._beside(box)):
                    return box
                alone = alone or (box if box.node.css_first("a img") else None)
        return alone

    def _small_boxes(self, place: int) -> Iterator[Box]:
        start, headline = self._layout.blocks[place].box, self._layout.headline
        for box in start.lineage() if start else ():
            holds_headline = headline is not None and box.start <= headline < box.end
            if holds_headline or box.end - box.start > _MAX_BLOCKS or not box.parent:
                return
            yield box

    def _beside(self, box: Box) -> Iterator[Box]:
        """The nearest boxes either side of a box, if they look like it."""
        for step in ("prev", "next"):
            node = getattr(box.node, step)
            while node is not None and node.mem_id not in self._layout.boxes:
                node = getattr(node, step)
            if node is not None and _look(other := self._layout.boxes[node.mem_id]) == _look(box):
                yield other


def _read(url: str, blocks: list[Block], local: str | None) -> Card:
    lines = [
        (block, _RUN_TOGETHER.sub(" ", tidy(block.text[: 2 * MAX_NAME])))
        for block in blocks
        if block.text
    ]
    amounts, texts = [], []
    for block, line in lines:
        money = [each for each in find_money(line, local) if each.currency]
        if len(line) <= _MAX_PRICE_LINE or block.links:  # Not an amount in a sentence.
            amounts += [each for each in money if each.low]
        texts.append((block, line[: money[0].start].strip() if money else line))
    anchors = [tidy(link.anchor) for block in blocks for link in block.links if link.url == url]
    named = [text for block, text in texts if text and _is_title(block)]
    linked = [text for _, text in texts if text and any(text in anchor for anchor in anchors)]
    name = next(iter(named), "") or max(linked or anchors, key=len, default="")
    name = name or max((text for _, text in texts), key=len, default="")
    if name.endswith(("…", "...")):  # Cut short to fit, where the picture's text is whole.
        name = max((a for a in anchors if a.startswith(name.rstrip("…. "))), key=len, default=name)
    price = min(amounts, key=lambda money: money.low, default=None)
    text = " ".join(line for _, line in lines)[: 2 * MAX_NAME]
    ends = tuple(end for money in amounts for end in (money.low, money.high) if end)
    sold_out = bool(words("stock.sold_out").search(text.lower()))
    return Card(url, name[:MAX_NAME], price, text, amounts=ends, sold_out=(sold_out,))


def _is_title(block: Block) -> bool:
    names = block.box.names.lower() if block.box else ""
    is_named = any(word in names for word in _NAME_CLASSES) and not any(
        w in names for w in ("brand", "vendor")
    )
    return is_named or block.tag in HEADINGS
