"""Where things are on a page: its headline, other products' cards, and what is out of sight."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, compress

from selectolax.lexbor import LexborNode

from crawler.extract.lexicon import words
from crawler.page import Block, Box, Link, Page
from crawler.page.boilerplate import name_words
from crawler.page.model import HEADINGS
from tussah_core.trade.currencies import CODES, SIGNS
from tussah_core.trade.units import longest_of

MAX_PRICE_LINE = 160
MAX_CARD_BLOCKS = 25
MAX_PANEL_BLOCKS = 30

_SIGN = "[$€£¥￥₹₩₽₴₺₪฿₫₱₦]"
_DIGIT_OR_SIGN = re.compile(rf"[\d{_SIGN[1:]}")
_NAMES = longest_of(sign for sign in SIGNS if not sign.isascii() and sign != "р")
_CODES = longest_of(code for code in CODES if code.lower() in SIGNS)
# A quick test for a line that may hold an amount of money.
_MONEY_HINT = re.compile(
    rf"{_SIGN}(?:\W{{0,2}}\d|$)|\d ?{_SIGN}|"
    rf"\d ?(?:[万萬]|[A-Z]{{3}}\b|kr|Ft|lei|TL|[,.:]-|(?i:{_NAMES}))|"
    r"\b(?:[A-Z]{3}|Rs|Rp|RM|R|kr)\.? ?\d+[.,\d]{2}|"
    rf"\b{_CODES} ?\d"
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?:\?|$)", re.IGNORECASE)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:\w+-)?(?:hidden|hide|d-none|none)(?:\s|$)")
_SHOWN_WHEN_WIDE = re.compile(r"(?:md|lg|xl)[:-](?:block|flex|inline|grid)|visually")


class Layout:
    def __init__(self, page: Page, headline: int | None) -> None:
        self.page = page
        self.blocks = page.blocks
        self.headline = headline
        self.priced = [
            place
            for place, block in enumerate(page.blocks)
            if len(block.text) <= MAX_PRICE_LINE
            and _DIGIT_OR_SIGN.search(block.text)
            and _MONEY_HINT.search(block.text)
        ]
        self.cards = self._find_cards()
        self.in_card = {place for card in self.cards for place in range(card.start, card.end)}

    @cached_property
    def owned(self) -> list[bool]:
        """For each block, whether it may be about the page's own product."""
        return [not (block.aside or at in self.in_card) for at, block in enumerate(self.blocks)]

    def distance(self, place: int) -> float:
        """Lines from the headline. Those above it count double, and a long menu as few."""
        anchor = self.headline if self.headline is not None else 0
        lines = self._lines[place] - self._lines[anchor]
        if lines <= 12:
            return max(lines, -2 * lines)
        # However many options lie between, what shares a small box with the headline is close.
        depth = next((n for n, box in enumerate(self.around) if box.start <= place < box.end), 9)
        return min(lines, 12 + 6 * depth + lines / 8)

    def near(self, lines: float) -> Iterator[tuple[int, Block]]:
        """The page's own blocks within some distance of the headline."""
        for place, distance in self._own:
            if distance <= lines:
                yield place, self.blocks[place]

    def about_the_offer(self, lines: float) -> list[int]:
        """The places of the page's own blocks near the headline, and of those in its panel."""
        return sorted({*(place for place, _ in self.near(lines)), *self.panel})

    def box_of(self, node: LexborNode) -> Box | None:
        """The smallest box around an element."""
        parent: LexborNode | None = node
        while parent is not None and parent.mem_id not in self.boxes:
            parent = parent.parent
        return self.boxes[parent.mem_id] if parent else None

    def place_of(self, node: LexborNode) -> int:
        """The first block of the smallest box around an element."""
        return box.start if (box := self.box_of(node)) else 0

    def is_own(self, node: LexborNode) -> bool:
        """Whether an element may be about the page's own product."""
        box = self.box_of(node)
        if box is None or box.end == box.start:
            return True
        holds_name = self.headline is not None and box.start <= self.headline < box.end
        return holds_name or box.start in self.panel or any(self.owned[box.start : box.end])

    def shown_text(self, node: LexborNode) -> str:
        """An element's text without its hidden parts."""
        inner = (one for one in node.traverse(include_text=True) if one.is_text_node)
        texts = (one.text_content or "" for one in inner if not self.is_hidden(one.parent))
        return " ".join(" ".join(texts).split())

    def is_hidden(self, node: LexborNode | None) -> bool:
        """Whether markup hides an element. One hidden along with the headline is about to show."""
        path = []
        while node is not None and node.mem_id not in self._seen and not _hides(node):
            path.append(node.mem_id)
            node = node.parent
        hidden = node is not None and self._seen.get(node.mem_id, True)
        self._seen.update(dict.fromkeys(path, hidden))
        return hidden

    @cached_property
    def buy_buttons(self) -> list[int]:
        """The places of the buttons that buy the page's own product."""
        own = [place for place, _ in self.near(120)]
        for places in (own, self.panel):
            if found := [place for place in places if _says_buy(self.blocks[place].text)]:
                return found
        return []

    @cached_property
    def panel(self) -> range:
        """The lines from the headline to the end of the offer, even those styled as a toolbar."""
        if self.headline is None:
            return range(0)
        end = self.headline + MAX_PANEL_BLOCKS
        feet = (box for box in self.page.boxes if box.tag == "footer" or "footer" in box.names)
        end = min([end, *(box.start for box in (*self.cards, *feet) if box.start > self.headline)])
        boxes = [box for box in self.around if box.end - self.headline <= MAX_PANEL_BLOCKS]
        return range(self.headline, min(end, boxes[-1].end) if boxes else self.headline)

    @cached_property
    def boxes(self) -> dict[int, Box]:
        return {box.node.mem_id: box for box in self.page.boxes}

    @cached_property
    def _seen(self) -> dict[int, bool]:
        return {box.node.mem_id: False for box in self.around}

    @cached_property
    def _own(self) -> list[tuple[int, float]]:
        own = compress(enumerate(self.blocks), self.owned)
        return [(place, self.distance(place)) for place, block in own if block.text]

    @cached_property
    def _lines(self) -> list[float]:
        menus = (b.aside or (b.boilerplate and b.links) or not b.text for b in self.blocks)
        return list(accumulate(0.1 if is_menu else 1 for is_menu in menus))

    @cached_property
    def around(self) -> list[Box]:
        """The boxes around the headline, smallest first."""
        box = self.blocks[self.headline].box if self.headline is not None else None
        return list(box.lineage()) if box else []

    def _find_cards(self) -> list[Box]:
        """Boxes that hold a price and a link to another product, each like some other."""
        shapes: dict[tuple[str, str, int], dict[str, Box]] = defaultdict(dict)
        cards: set[Box] = set()
        for place in self.priced:
            start = self.blocks[place].box
            lineage = list(start.lineage()) if start else []
            for height, box in enumerate(lineage):
                if box.end - box.start > MAX_CARD_BLOCKS or self._is_the_products(box):
                    break
                links = [link for block in self.blocks[box.start : box.end] for link in block.links]
                if link := self._title_link(box, links):
                    shape = box.tag, name_words(box.names).partition(" ")[0], len(lineage) - height
                    shapes[shape].setdefault(link.url, box)
                    # A picture and a heading or long name that lead to one page need no look-alike.
                    lines = self.blocks[box.start : box.end]
                    is_heading = any(one.tag in HEADINGS and link in one.links for one in lines)
                    if (
                        box.end - box.start <= 6
                        and (is_heading or len(link.anchor.encode()) > 30)
                        and _has_picture_link(box, link, self.page)
                    ):
                        cards.add(box)
                    break
        cards.update(box for group in shapes.values() if len(group) > 1 for box in group.values())
        return sorted(cards, key=lambda box: (box.start, box.end))

    def _is_the_products(self, box: Box) -> bool:
        """Whether a box holds the headline, or rows of a table of specs."""
        if self.headline is not None and box.start <= self.headline < box.end:
            return True
        return (
            box.tag == "tbody" and sum(b.tag == "th" for b in self.blocks[box.start : box.end]) > 2
        )

    def _title_link(self, box: Box, links: list[Link]) -> Link | None:
        """The box's most wordy link, if that may lead to another product."""
        others = (link for link in links if link.url != self.page.url)
        others = (link for link in others if not _PICTURE.search(link.url))
        best = max(others, key=lambda link: len(link.anchor), default=None)
        if best is None or (
            self.headline is not None and best.anchor == self.blocks[self.headline].text
        ):
            return None
        if len(best.anchor.encode()) >= 12:
            return best
        # A cell with only a price and a seller's icon names no product.
        named = sum(len(block.text) for block in self.blocks[box.start : box.end]) > 12
        return (
            best if (named or box.tag not in ("td", "tr")) and box.node.css_first("a img") else None
        )


def _says_buy(text: str) -> bool:
    return len(text) < 50 and _is_buy_label(text.lower())


@lru_cache(maxsize=16384)
def _is_buy_label(text: str) -> bool:
    return bool(words("stock.buy").search(text) or words("stock.buy_alone").fullmatch(text))


def _has_picture_link(box: Box, link: Link, page: Page) -> bool:
    around = (
        box.parent
        if box.parent and box.parent.end - box.parent.start <= box.end - box.start + 1
        else box
    )
    anchors = around.node.css("a[href]:has(img)")
    return any(page.target(anchor.attrs.get("href") or "") == link.url for anchor in anchors[:3])


def _hides(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    attrs = node.attributes
    names = attrs.get("class") or ""
    if _HIDING_CLASS.search(names) and not _SHOWN_WHEN_WIDE.search(names):
        return True
    return "hidden" in attrs or bool(_HIDING_STYLE.search(attrs.get("style") or ""))
