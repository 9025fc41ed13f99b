"""A listing's links to its other pages, and which of them is the next."""

import re
from collections import Counter

from crawler.extract.lexicon import words
from crawler.focus.features import Role
from crawler.page import Link, Page

_ARROWS = re.compile(r"[>›»→❯\s]+")
_LONGEST_ANCHOR = 20


def paging_roles(page: Page) -> dict[str, Role]:
    """Only the next page is followed, so page 1 is never fetched again under another address."""
    links = [link for block in page.blocks for link in block.links if not link.nofollow]
    numbered = {link.url: place for link in links if (place := _number_in(link))}
    roles = dict.fromkeys(numbered, Role.OTHER_PAGE)
    if following := [url for url, place in numbered.items() if _follows(page.url, url, place)]:
        return roles | dict.fromkeys(following, Role.NEXT)
    # "More" under every product is no way to the next page.
    said = [link for link in links if _says_next(link)]
    targets = Counter(anchor for anchor, _ in {(link.anchor, link.url) for link in said})
    return {link.url: Role.NEXT for link in said if targets[link.anchor] == 1} | roles


def _number_in(link: Link) -> re.Match[str] | None:
    """Where a link's address has the number that it shows. A size in a filter need not be there."""
    if not (link.anchor.isdecimal() and len(link.anchor) < 4):
        return None
    found = re.compile(rf"(?<!\d){link.anchor}(?!\d)").finditer(link.url, link.url.index("/", 8))
    return next(reversed(list(found)), None)


def _follows(own: str, url: str, number: re.Match[str]) -> bool:
    before, after = map(re.escape, (url[: number.start()], url[number.end() :]))
    current = re.fullmatch(rf"{before}(\d{{1,6}}){after}", own)
    return int(number[0]) == (int(current[1]) if current else 1) + 1


def _says_next(link: Link) -> bool:
    if not 0 < len(link.anchor) <= _LONGEST_ANCHOR:
        return False
    bare = _ARROWS.sub(" ", link.anchor.lower()).strip()
    return not bare or words("goods.next_page").fullmatch(bare) is not None
