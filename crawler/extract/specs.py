"""Reads a product's specs from tables, definition lists and `label：value` lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile

from crawler.extract import wording
from crawler.extract.layout import Layout
from crawler.page import Block, Box
from crawler.page.chrome import name_words
from crawler.page.model import HEADINGS

MAX_SPECS = 200
MAX_LABEL = 48  # Bytes of UTF-8.
MAX_VALUE = 300

Pair = tuple[str, str, Box]

_HAN = "\u3400-\u9fff"
_COLON = re.compile(r"：|:(?!//|(?<=\d:)\d)")
_NEXT_LABEL = re.compile(
    rf"[\s;；，,|]+([{_HAN}]{{2,6}}|(?<=[;|] )[A-Z][a-z]+(?: [a-z]+)?)\s?[:：]\s*"
)
_BRACKETED = re.compile(r"【([^】]{2,8})】\s*[:：]?\s*([^【]+)")
_HASH_CODE = re.compile(r"([A-Za-z ]{3,12}#) ?([\w.-]+)")
_FIGURE = re.compile(r"[≥≤<>¥￥$€£]|[\d.,]+(?:$| ?[-~])")
_SPEC_AREA = re.compile(r"spec|param|attr|prop|character|feature|detail|tech|canshu")
_OTHER_AREA = re.compile(
    r"\b(?:comments?|reviews?|faq|questions?|ask|consult\w*|discuss\w*|compar\w+|seller)\b"
)
_CONTROL = re.compile(r"btn|button|follow|tooltip|tips|help|edit")
_TRIM = " :：*•·-–\u200e\u200f\u200b"


def read_specs(layout: Layout, is_field: Callable[[str], bool]) -> dict[str, str]:
    """Each label's value. `is_field` says whether the topic knows a label."""

    def is_known(label: str) -> bool:
        key = label_key(label)
        patterns = (
            wording.GOODS_LABEL,
            wording.SKU_LABEL,
            wording.BRAND_LABEL,
            wording.MODEL_LABEL,
        )
        return any(pattern.fullmatch(key) for pattern in patterns) or is_field(label)

    ranked: dict[str, tuple[int, str]] = {}
    pairs = [*_boxed_pairs(layout, is_known), *_line_pairs(layout, is_known)]
    for raw, value, box in sorted(pairs, key=lambda pair: pair[2].start):
        label, value = _clean_label(raw), value.strip(" :：\u200e\u200f")
        if not label or not 0 < len(value) <= MAX_VALUE or value == label:
            continue
        rank = _rank(box)
        # A list of specs says more than the menu of options above it.
        if rank >= 0 and (label not in ranked or rank > ranked[label][0]):
            ranked[label] = rank, value
    return {label: value for label, (_, value) in list(ranked.items())[:MAX_SPECS]}


def label_key(label: str) -> str:
    return label.lower().strip(_TRIM + ".")


@lru_cache(maxsize=8192)
def _clean_label(text: str) -> str | None:
    label = re.sub(rf"(?<=[{_HAN}]) (?=[{_HAN}])", "", text.strip(_TRIM))
    if len(label.encode()) > MAX_LABEL or not re.search(r"[^\W\d_]", label):
        return None
    if (
        re.search(r"[。，！？!?：:{}$€£¥￥]|^\d+[.、]", label)
        or _FIGURE.match(label)
        or wording.NOT_A_SPEC.search(label.lower())
    ):
        return None
    return label


def _rank(box: Box) -> int:
    rank = 0
    for depth, one in enumerate(box.lineage()):
        if depth > 6 or not one.parent:
            break
        if (area := _area(one.names)) < 0 and one.end - one.start < 300:
            return -1
        rank = max(rank, area * (depth < 4), one.tag == "tr")
    return rank


@lru_cache(maxsize=8192)
def _area(names: str) -> int:
    words = name_words(names)
    return 1 if _SPEC_AREA.search(words) else -1 if _OTHER_AREA.search(words) else 0


def _boxed_pairs(layout: Layout, is_known: Callable[[str], bool]) -> Iterator[Pair]:
    """Labels and values that each have a box of their own."""
    children: dict[Box, list[Box]] = defaultdict(list)
    for box in layout.page.boxes:
        if box.parent and layout.is_own(box.start):
            children[box.parent].append(box)

    def text(box: Box | None) -> str:
        if box is None or box.end - box.start > 12:
            return ""
        return " ".join(filter(None, map(_own_words, layout.blocks[box.start : box.end])))

    twos = Counter(box.parent for box, inner in children.items() if len(inner) == 2)
    for box, inner in children.items():
        if rows := [row for row in inner if row.tag == "tr"]:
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
                if term.tag == "dt" and values and not _is_link(layout.blocks[term.start]):
                    yield text(term), " ".join(filter(None, map(text, values))), term
        elif len(inner) == 2 and box.tag != "tr" and inner[0].end - inner[0].start == 1:
            first = layout.blocks[inner[0].start]
            if len(first.text) > MAX_LABEL or _is_link(first) or _COLON.search(first.text[:-1]):
                continue
            in_list = twos[box.parent] >= 2 and first.tag not in HEADINGS and _rank(box) > 0
            if in_list or is_known(first.text):
                yield first.text, text(inner[1]), box


def _table_pairs(
    rows: list[list[tuple[bool, str]]], is_known: Callable[[str], bool]
) -> Iterator[tuple[int, str, str]]:
    """Pairs from rows of cells, each of which is a heading or not and has a text."""

    def all_labels(row: list[tuple[bool, str]]) -> bool:
        return len(row) > 1 and all(heading or is_known(text) for heading, text in row)

    if len(rows) == 2 and len(rows[0]) == len(rows[1]) and all_labels(rows[0]):
        for (_, label), (_, value) in zip(*rows, strict=True):
            yield 1, label, value
        return
    if rows and len(rows[0]) > 2 and all_labels(rows[0]):
        return  # Columns of several things.
    for number, row in enumerate(rows):
        if all(heading for heading, _ in row) or len(row) > 8:
            continue
        # An odd cell at the start names a group of rows.
        texts = [text for _, text in row[len(row) == 3 and len(rows[-1]) != 3 :]]
        # In a longer row of figures, such as order sizes, none is the next one's label.
        if len(texts) % 2 == 0 and not any(_FIGURE.match(label) for label in texts[2::2]):
            for label, value in zip(texts[::2], texts[1::2], strict=True):
                yield number, label, value


def _line_pairs(layout: Layout, is_known: Callable[[str], bool]) -> Iterator[Pair]:
    blocks = layout.blocks
    for place, block in enumerate(blocks):
        box = block.box
        if (
            not box
            or not 1 < len(block.text) < 2 * MAX_VALUE
            or not layout.is_own(place)
            or place == layout.headline
        ):
            continue
        if block.text[0] == "【":
            yield from ((label, value, box) for label, value in _BRACKETED.findall(block.text))
        elif _COLON.search(block.text, 1, MAX_LABEL):
            label, value = _COLON.split(_own_words(block) + "：", 1)
            if value := value[:-1].strip():
                parts = [label, *_NEXT_LABEL.split(value)]
                yield from ((parts[at], parts[at + 1], box) for at in range(0, len(parts), 2))
            elif box.tag not in ("td", "th", "dt") and (after := _value_after(blocks, place)):
                yield label, after, box
        elif (
            len(block.text) < 12
            and box.end == place + 2
            and not block.linked
            and is_known(block.text)
        ):
            yield block.text, _own_words(blocks[place + 1]), box
        elif (coded := _HASH_CODE.match(block.text)) and is_known(coded[1]):
            yield coded[1], coded[2], box
        elif 2 <= len(block.nodes) <= 5 and len(block.text) < 80 and block.tag not in HEADINGS:
            # <li><span>label</span><span>value</span></li>
            label = " ".join((block.nodes[0].text_content or "").split())
            if (
                block.text.startswith(label)
                and not block.linked
                and (
                    is_known(label)
                    or (box.tag == "li" and box.parent and _area(box.parent.names) > 0)
                )
            ):
                yield label, block.text[len(label) :], box


def _value_after(blocks: list[Block], place: int) -> str | None:
    """The line after a label, if the two are alone together or take turns with others."""
    box = blocks[place].box
    around = next((one for one in box.lineage() if one.end > place + 1), None) if box else None
    if not around or _COLON.search(blocks[place + 1].text):
        return None
    if around.end == place + 2 or _COLON.search(blocks[place + 2].text):
        return _own_words(blocks[place + 1])
    return None


def _is_link(block: Block) -> bool:
    return block.linked * 2 > len(block.text)


def _own_words(block: Block) -> str:
    """A block's text without a control, such as "follow", at its end."""
    last = next((node for node in block.nodes[:0:-1] if not node.is_empty_text_node), None)
    if (
        last
        and last.parent
        and last.parent.tag in ("a", "span", "em", "i")
        and _CONTROL.search(last.parent.attrs.get("class") or "")
    ):
        return block.text.removesuffix((last.text_content or "").strip()).strip()
    return block.text
