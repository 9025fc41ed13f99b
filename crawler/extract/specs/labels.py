"""What a label is, and how likely its place is to hold specs."""

import re
from collections.abc import Callable
from functools import lru_cache

from crawler.extract.lexicon import words
from crawler.page import Block, Box
from crawler.page.boilerplate import name_words
from tussah_core.trade.labels import HAN_GAP, TRIM

MAX_SPECS = 200
MAX_LABEL = 48  # Bytes of UTF-8.
MAX_VALUE = 300
Pair = tuple[str, str, Box]
COLON = re.compile(r"[：︰﹕∶]|:(?!//|(?<=\d:)\d)")
BULLET = re.compile(r"^(?:[◆◇●○■□★☆※▲►▶√✔✓☑>]+|[(（]?\d\d?[.、)）](?=\s?[^\d\s]))\s*")
FIGURE = re.compile(r"[≥≤<>¥￥$€£]|[\d.,]+(?:$| ?[-~])")
_CONTROL = re.compile(r"btn|button|follow|tooltip|tips|help|edit|reset")
_POINTER = re.compile(r".{2,16}[>＞»]\W*|\W*\?\W*")
_SPEC_AREA = re.compile(r"spec|param|attr|prop|character|feature|detail|tech|canshu")
_OTHER_AREA = re.compile(
    r"\b(?:comments?|reviews?|faq|questions?|ask|consult\w*|discuss\w*|compar\w+|seller)\b"
)


@lru_cache(maxsize=8192)
def clean_label(text: str) -> str | None:
    label = HAN_GAP.sub("", BULLET.sub("", text).strip(TRIM))
    if len(label.encode()) > MAX_LABEL or not re.search(r"[^\W\d_]", label):
        return None
    if (
        re.search(r"[。，！？!?：:{}$€£¥￥]|^\d+[.、]", label)
        or FIGURE.match(label)
        or is_shop_term(label)
    ):
        return None
    return label


def is_shop_term(label: str) -> bool:
    """Whether a label is of the shop's terms or controls, and says nothing of the goods."""
    label = label.lower()
    return bool(words("specs.terms").search(label) or words("specs.whole_terms").fullmatch(label))


def describes_goods(key: str) -> bool:
    """Whether a label's key is one that goods of any trade have, such as colour or brand."""
    prefix = words("specs.of_goods").match(key)
    labels = words("specs.goods", "specs.brand", "specs.maker")
    return bool(labels.fullmatch(key, prefix.end() if prefix else 0))


def rank_of(box: Box) -> int:
    rank = 0
    for depth, one in enumerate(box.lineage()):
        if depth > 6 or not one.parent:
            break
        if (area := area_of(one.names)) < 0 and one.end - one.start < 300:
            return -1
        rank = max(rank, area * (depth < 4), one.tag == "tr")
    return rank


@lru_cache(maxsize=8192)
def area_of(names: str) -> int:
    words = name_words(names)
    return 1 if _SPEC_AREA.search(words) else -1 if _OTHER_AREA.search(words) else 0


def take_turns(texts: list[str], is_known: Callable[[str], bool]) -> bool:
    """Whether a flat run of texts is label, value, label, value."""
    if len(texts) < 4 or len(texts) % 2 or any(len(text) > 24 for text in texts[::2]):
        return False
    known = sum(map(is_known, texts[::2]))
    return known >= max(2, len(texts) / 6) and not any(map(is_known, texts[1::2]))


def own_words(block: Block) -> str:
    """A block's text without a control, such as "follow" or "Clear", at its end."""
    last = next((node for node in reversed(block.nodes) if not node.is_empty_text_node), None)
    element = last.parent if last else None
    if last is None or element is None or element.tag not in ("a", "span", "em", "i"):
        return block.text
    text = (last.text_content or "").strip()
    says_so = words("specs.controls").fullmatch(text.lower().strip("[]()（）【】 "))
    if len(text) >= len(block.text):
        # On its own, "Clear" is a colour unless it is a link that leads nowhere.
        return "" if says_so and element.tag == "a" and not block.links else block.text
    is_control = (
        _CONTROL.search(element.attrs.get("class") or "")
        or _POINTER.fullmatch(text)
        or (says_so and ((element.tag == "a" and not block.links) or not text.isascii()))
    )
    return block.text.removesuffix(text).strip() if is_control else block.text
