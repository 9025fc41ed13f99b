"""Specs that are written in lines of text."""

import re
from collections.abc import Callable, Iterator
from itertools import compress, islice

from crawler.extract.layout import Layout
from crawler.extract.specs.labels import (
    COLON,
    MAX_LABEL,
    MAX_VALUE,
    Pair,
    area_of,
    own_words,
    take_turns,
)
from crawler.page import Block
from crawler.page.model import HEADINGS
from tussah_core.text.han import HAN

_NEXT_LABEL = re.compile(
    rf"[\s;；，,|。／]+((?:[{HAN}] ){{1,3}}[{HAN}]|[{HAN}]{{2,6}}|"
    r"(?<=[;|] )[A-Z][a-z]+(?: [a-z]+)?)\s?[:：]\s*"
)
_WORDS_BEFORE_COLON = re.compile(r" ((?:[A-Za-z.]{1,20} ){0,2}[A-Za-z.]{1,20}) ?:")
_BRACKETED = re.compile(r"[【\[]([^】\]]{2,8})[】\]]\s*[:：]?\s*([^【\[]+)")
_IN_PROSE = re.compile(
    rf"[。；;，！]\s*([{HAN}]{{2,6}})[:：]\s*([^。；;，！：]{{1,40}})(?![^。；;，！])"
)
_SPACED = re.compile(rf"([{HAN}]{{2,4}}|[A-Za-z ]{{3,20}}(?= [-–] )) (?:[-–] )?([^。]{{1,40}})")
_HASH_CODE = re.compile(r"([A-Za-z ]{3,12}#) ?([\w.-]+)")


def line_pairs(layout: Layout, is_known: Callable[[str], bool]) -> Iterator[Pair]:
    blocks = layout.blocks
    for place, block in compress(enumerate(blocks), layout.owned):
        box = block.box
        if not box or not 1 < len(block.text) < 2 * MAX_VALUE or place == layout.headline:
            continue
        if "。" in block.text:
            found = _IN_PROSE.findall(block.text)
            yield from ((label, value, box) for label, value in found if is_known(label))
        if block.text[0] == "【" or (block.text[0] == "[" and not block.linked):
            yield from ((label, value, box) for label, value in _BRACKETED.findall(block.text))
        elif COLON.search(block.text, 1, MAX_LABEL):
            label, value = COLON.split(own_words(block) + "：", 1)
            if value := value[:-1].strip():
                parts = [label, *_split_at_labels(value, block, is_known)]
                yield from ((parts[at], parts[at + 1], box) for at in range(0, len(parts), 2))
            elif box.tag not in ("td", "th", "dt") and (after := _value_after(blocks, place)):
                yield label, after, box
        elif (
            len(block.text) < 12
            and box.end == place + 2
            and not block.linked
            and is_known(block.text)
        ):
            yield block.text, own_words(blocks[place + 1]), box
        elif (coded := _HASH_CODE.match(block.text)) and is_known(coded[1]):
            yield coded[1], coded[2], box
        elif (
            4 <= len(block.nodes) <= 60
            and not block.linked
            and take_turns(parts := _pieces(block), is_known)
        ):
            yield from ((parts[at], parts[at + 1], box) for at in range(0, len(parts), 2))
        elif 2 <= len(block.nodes) <= 5 and len(block.text) < 80 and block.tag not in HEADINGS:
            # <li><span>label</span><span>value</span></li>
            label = " ".join((block.nodes[0].text_content or "").split())
            if (
                block.text.startswith(label)
                and not block.linked
                and (
                    is_known(label)
                    or (box.tag == "li" and box.parent and area_of(box.parent.names) > 0)
                )
            ):
                yield label, block.text[len(label) :], box
        elif (
            (spaced := _SPACED.fullmatch(block.text))
            and is_known(spaced[1])
            and not block.linked
            and block.tag not in HEADINGS
        ):
            yield spaced[1], spaced[2], box


def _split_at_labels(text: str, block: Block, is_known: Callable[[str], bool]) -> list[str]:
    """A line after its first label, as value, label, value and so on."""
    if not COLON.search(text):
        return [text]
    # Where words have spaces, a label is told by starting an element, or by being a known one.
    starts = (COLON.split(piece)[0].strip() for piece in _pieces(block)[1:])
    labels = {start for start in starts if 1 < len(start) < 25 and start[0].isupper()}
    for before in _WORDS_BEFORE_COLON.findall(text):
        tails = (before.split(" ", skipped)[-1] for skipped in range(3))
        labels.update(islice(filter(is_known, tails), 1))
    parts = _NEXT_LABEL.split(text)
    if not labels:
        return parts
    either = "|".join(map(re.escape, sorted(labels)))
    label = re.compile(rf"(?<=[^\s,;|/])[\s,;|/]*({either}) ?[:：]\s*")
    return [
        piece
        for at, part in enumerate(parts)
        for piece in ([part] if at % 2 else label.split(part))
    ]


def _value_after(blocks: list[Block], place: int) -> str | None:
    """The line after a label, if the two are alone together or take turns with others."""
    box = blocks[place].box
    around = next((one for one in box.lineage() if one.end > place + 1), None) if box else None
    if not around or COLON.search(blocks[place + 1].text):
        return None
    if around.end == place + 2 or COLON.search(blocks[place + 2].text):
        return own_words(blocks[place + 1])
    return None


def _pieces(block: Block) -> list[str]:
    return [text for node in block.nodes if (text := " ".join((node.text_content or "").split()))]
