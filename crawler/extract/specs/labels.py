"""What a label is, and how likely its place is to hold specs."""

import re
from collections.abc import Callable
from functools import lru_cache

from crawler.extract.lexicon import patterns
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
_CONTROL = re.compile(r"btn|button|follow|tooltip|tips|help|edit")
_CONTROL_WORDS = re.compile(
    r"\W*(?:纠错|(?:查看|了解)?(?:更多|详情).{0,12}|"
    r".{2,16}[>＞»]|size (?:guide|chart)|\?)\W*",
    re.I,
)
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
        or patterns.NOT_A_SPEC.search(label.lower())
    ):
        return None
    return label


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
    """A block's text without a control, such as "follow", at its end."""
    last = next((node for node in block.nodes[:0:-1] if not node.is_empty_text_node), None)
    if (
        last
        and last.parent
        and last.parent.tag in ("a", "span", "em", "i")
        and (
            _CONTROL.search(last.parent.attrs.get("class") or "")
            or _CONTROL_WORDS.fullmatch(last.text_content or "")
        )
    ):
        return block.text.removesuffix((last.text_content or "").strip()).strip()
    return block.text
