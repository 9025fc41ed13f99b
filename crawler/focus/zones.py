"""Which parts of a page speak of its subject, and which only of its site or seller."""

import re
from itertools import pairwise

from crawler.focus.features import Zone
from crawler.page import Block, Page

_SPEC_LENGTH = 8  # In terms.
_HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
_CELLS = frozenset(["td", "dd", "tr"])
_LABELLED = re.compile(r"[^:：]{1,24}[:：]")
_TITLE_BREAKS = re.compile(r"\s[-–—·:»>]+\s|[|｜_]|(?<=[^\x00-\x7f])[-–—]+|[-–—]+(?=[^\x00-\x7f])")
_SITE_NAME = re.compile(
    r"(?:公司|[厂廠网網店]|商城|\.com|\.cn|\b(?:ltd|inc|llc|co|shop|store)\.?)$", re.IGNORECASE
)
# Labels whose values say who sells a thing or where it is filed, and not what it is.
_SELLER = re.compile(
    r"(?:\w{0,4}(?:品牌|公司|[厂廠商卖賣]家|[应應造产產]商|店[铺鋪]|企[业業]|主[营營]|[经經][营營]|地址|位置|[来來]源)\w{0,4}"
    r"|brand(?: name)?|(?:compan|factor)y(?: name)?|manufacturer|seller|sold by|supplier|vendor"
    r"|store|shop|main products|address|you are here)\s*(?:[:：]\s*(.*)|$)",
    re.IGNORECASE,
)


def title_parts(title: str) -> list[str]:
    return [part.strip() for part in _TITLE_BREAKS.split(title) if part.strip()]


def split_title(page: Page) -> tuple[str, list[str]]:
    """The page's own name, and the other parts of its title, which name its section and site."""
    parts = title_parts(page.title)
    name = next((part for part in parts if not _SITE_NAME.search(part)), "".join(parts[:1]))
    # A heading may as well be the company's name or a word such as Feedback.
    headings = [
        block.text
        for block in page.blocks
        if block.tag == "h1"
        and block.text
        and not (block.boilerplate or _SITE_NAME.search(block.text))
    ]
    heading = next((text for text in headings if page.title.startswith(text)), None) or max(
        headings, key=lambda text: _overlap(text, page.title), default=""
    )
    # A site may also give every page the same title.
    if heading not in name and (len(parts) < 2 or _overlap(heading, page.title) > 0.5):
        name = heading
    return name, [part for part in parts if part not in name]


def _overlap(text: str, title: str) -> float:
    """The share of the text's pairs of characters that the title has too."""
    text, title = text[:200].lower(), title.lower()
    return sum(one + two in title for one, two in pairwise(text)) / len(text) if text else 0


def seller_lines(page: Page) -> dict[int, str]:
    """The places of the blocks that name a brand or a seller, with the name."""
    found = {}
    for place, (block, following) in enumerate(pairwise([*page.blocks, None])):
        if block and len(block.text) < 80 and (match := _SELLER.match(block.text)):
            if match[1]:
                found[place] = match[1]
            elif following and len(following.text) < 80:
                found[place + 1] = following.text
    return found


def zone_of(block: Block, terms: int) -> Zone:
    if block.boilerplate or block.linked > 0.6 * len(block.text):
        return Zone.LINKS
    if block.tag in _HEADINGS:
        return Zone.LEAD
    if terms <= _SPEC_LENGTH and (block.tag in _CELLS or _LABELLED.match(block.text)):
        return Zone.SPEC
    return Zone.BODY
