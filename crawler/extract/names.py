"""Finds a page's name, and the line that shows it. The first <h1> is often something else."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from crawler.extract.evidence import Candidate, Chooser, Clue, share_in, squeeze, weigh
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses
from crawler.extract.specs.labels import describes_goods
from crawler.page import Block, Page
from crawler.page.model import HEADINGS
from tussah_core.messages import Message
from tussah_core.text.han import HAN
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL
from tussah_core.urls import host_of

MAX_NAME = 300

_SEPARATOR = re.compile(
    rf"\s*[|｜]\s*|\s[-–—·•»]+\s|\s::?\s|——|--|(?<=[{HAN}】）)])[-_]|[-_](?=[{HAN}])|"
    rf",(?=[{HAN}][^,]*,)|,(?=[^,]*公司$)"
)
# Words that a title adds for search engines.
_PADDING = re.compile(r"[【\[][^】\]]*(?:价格|图片|报价|行情|评测|摘要|厂家)[^】\]]*[】\]]")
_KEYWORDS = r"(?:价格|报价|图片|参数|规格|怎么样|批发|厂家|[_ ,，])"
_BRACKETED = re.compile(rf"【([^】]{{4,}}?){_KEYWORDS}*】(?:{_KEYWORDS}+|$|\1|\s?[-|])")
_DOMAIN = re.compile(r"\.(?:com|net|org|cn|co\.\w\w)$")
_NAME_CLASS = re.compile(r"(?:pro|goods|item|sku|offer|detail)\w*[-_ ]*(?:name|tit)", re.IGNORECASE)
_LABEL = re.compile(
    r"【?(?:(?:[商产產]品)?名 ?[称稱]|(?:[商产產] ?)?品 ?名|product name)"
    r"\s*(?:[:：】]\s*|$)",
    re.IGNORECASE,
)
_BY_TAG = {"h1": 1.0, "h2": 0.48, "h3": 0.36, "h4": 0.2}

ENOUGH = 2.0
SURE = 6.5  # An <h1> with this much ends the search.
WEIGHTS = {
    "heading": 2.5,
    "covers_title": 3.0,
    "in_title": 1.0,
    "is_title": 0.8,
    "name_class": 1.0,
    "no_title": 1.2,  # The title is no help, so a lesser heading will do.
    "generic": -4.0,
    "aside": -2.5,
    "linked": -1.2,
}


class GenericNames:
    """Holds the texts that name a page's site, its owner or a section."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._logos = _logos(page)
        self._site = {*self._logos, squeeze(page.meta.get("og:site_name", ""))}

    def is_site(self, text: str) -> bool:
        return squeeze(text) in self._site

    def __contains__(self, text: str) -> bool:
        lower = text.lower()
        if words("names.section").fullmatch(lower) or squeeze(text) in self._logos:
            return True
        if len(text.encode()) >= 60:
            return False
        if _ends_with("names.owner", lower) or _DOMAIN.search(lower):
            return True
        return _ends_with("names.maybe_owner", lower) and not self._heads_an_offer(text)

    def _heads_an_offer(self, text: str) -> bool:
        """Whether a line shows this text, and a price or spec follows before any other heading."""
        blocks = self._page.blocks
        for at, block in enumerate(blocks):
            if block.text == text and not (block.aside or block.linked):
                after = takewhile(lambda one: one.tag not in HEADINGS, blocks[at + 1 : at + 6])
                if any(_is_fact(one.text) or one.text[:1] in ("¥", "￥") for one in after):
                    return True
        return False


def _ends_with(endings: str, text: str) -> bool:
    return any(found.end() == len(text) for found in words(endings).finditer(text))


def title_name(title: str, generic: GenericNames) -> str:
    """A title without the site's name and its padding."""
    title = title[:MAX_NAME]
    if (whole := _BRACKETED.match(title)) and not re.fullmatch(f".{{0,2}}{_KEYWORDS}*", whole[1]):
        return whole[1]
    parts = [part.strip() for part in _SEPARATOR.split(_PADDING.sub("|", title))]
    if len(parts) == 2 and words("names.section").fullmatch(parts[0].lower()):
        return parts[0]  # The other part is the site's name.
    parts = [part for part in parts if part]
    if len(parts) > 1 and generic.is_site(parts[0]) and not generic.is_site(parts[-1]):
        parts = [*parts[1:], parts[0]]
    # The last part is the site's name, unless it is all there is.
    parts = [part for part in parts[:-1] if part not in generic] or [
        part for part in parts[-1:] if part not in generic
    ]
    if not parts:
        return title
    longest = max(parts, key=len)
    return parts[0] if len(parts[0]) * 2 >= len(longest) else longest


def find_name(page: Page, markup: Markup, chooser: Chooser) -> tuple[Clue, int | None]:
    """The name, and the place of the block that shows it."""
    stated = next(iter(markup.get("name")), None)
    social = page.meta.get("og:title", "")
    generic = GenericNames(page)
    titled = Clue(title_name(page.title or social, generic), Message("source.title"))
    titles = squeeze(f"{page.title} {social} {stated.value if stated else ''}")
    cores = [
        squeeze(name)
        for name in (titled.value, title_name(social, generic), stated and stated.value)
        if name and name not in generic
    ]
    best = chooser.choose("name", _lines(page, titles, cores, generic, stated), ENOUGH)
    place = best.value if best else None
    if not stated and (place is None or not cores):
        # Small sites give every page one title.
        labelled = _labelled(page, generic)
        if labelled and (not cores or share_in(squeeze(labelled[0].value), titles) < 0.6):
            return labelled[0], labelled[1] if place is None else place
        if not cores and (place is None or page.blocks[place].tag != "h1"):
            place = _above_the_facts(page, generic) or place
        elif place is None and (above := _above_the_facts(page, generic)):
            line = page.blocks[above].text
            # A title of a few characters is a site's name, and one with dots is cut short.
            is_brief = len(titled.value.encode()) <= 24 and len(line) > len(titled.value) + 2
            place = above if is_brief or titled.value.endswith(("...", "…")) else None
    if place is None:
        name = stated or titled
        return name, None if name.value in generic else _first_mention(page, name.value)
    block = page.blocks[place]
    shown = _without_badges(block, titles, cores)
    if label := _LABEL.match(shown):
        shown = shown[label.end() :] or shown
    if stated and (
        len(shown) < len(stated.value) * 0.4 or not share_in(squeeze(shown), titles) > 0.5
    ):
        return stated, place
    # A heading may give only the model, and leave the make to the line above it.
    whole = squeeze(titled.value)
    if (
        not stated
        and whole.endswith(squeeze(shown))
        and len(shown) < 0.7 * len(whole)
        and not re.search(r"[:：】\]]", whole)
    ):
        return titled, place
    return Clue(shown, Message("source.element", tag=block.tag)), place


def _lines(
    page: Page, titles: str, cores: list[str], generic: GenericNames, stated: Clue | None
) -> Iterator[Candidate[int]]:
    """The places of the lines that may be the name."""
    longest = len(titles) + 30
    for at, block in enumerate(page.blocks):
        heading, line = block.tag in HEADINGS, block.text
        if not 1 < len(line) <= MAX_NAME or (block.boilerplate and not heading):
            continue
        if not heading:
            # The name may have a notice after it on its line.
            first = (block.nodes[0].text_content or "").strip() if len(block.nodes) > 1 else ""
            line = first if first and squeeze(first) in cores else line
            if len(line) > longest or not _may_be_name(block, titles):
                continue
        text = squeeze(line)
        features = weigh(
            WEIGHTS,
            **_title_signs(block, text, titles, cores),
            heading=_BY_TAG.get(block.tag, 0),
            name_class=bool(block.box and _names_a_product(block.box.names)),
            no_title=not cores and not block.boilerplate,
            generic=line in generic or generic.is_site(line),
            aside=block.aside,
            linked=bool(block.linked),
        )
        is_stated = stated is not None and squeeze(stated.value) == text
        source = Message("source.element", tag=block.tag)
        yield (found := Candidate(at, source, features, block.nodes[0], line, is_stated))
        if block.tag == "h1" and found.score >= SURE:
            return


def _may_be_name(block: Block, titles: str) -> bool:
    if block.text[:12].lower().replace(" ", "") in titles:
        return True
    return bool(block.box and _names_a_product(block.box.names))


@lru_cache(maxsize=8192)
def _names_a_product(names: str) -> bool:
    return bool(_NAME_CLASS.search(names))


def _title_signs(block: Block, text: str, titles: str, cores: list[str]) -> dict[str, float]:
    known = share_in(text, titles)
    if known <= 0.5 and not any(core in text for core in cores):
        return {}
    shares = (share_in(core, text) * min(1, len(text) / len(core)) for core in cores)
    covered = max(shares, default=0) * (known if block.tag != "h1" else 1)
    return {"is_title": text in cores, "in_title": known, "covers_title": covered}


def _without_badges(block: Block, titles: str, cores: list[str]) -> str:
    """Drops a tag such as 自营 or "New" that has its own element and is not in the title."""
    pieces = [" ".join((node.text_content or "").split()) for node in block.nodes]
    whole = (piece for piece in pieces if len(piece.encode()) > 20 and squeeze(piece) in cores)
    main = next(whole, None) or max(pieces, key=len, default="")
    rest = [squeeze(piece) for piece in pieces if piece and piece is not main]
    is_long = len(main) > len(block.text) / 2 or (squeeze(main) in cores and len(main) > 6)
    alone = is_long and squeeze(main) in titles
    return main if alone and not any(piece in titles for piece in rest) else block.text


def _logos(page: Page) -> set[str]:
    """What the site calls itself: in its logo, or in a heading that links home."""
    names = []
    for block in page.blocks[:40]:
        if block.box and (block.tag in HEADINGS or (block.links and "logo" in block.box.names)):
            around = f"{block.box.names} {block.box.parent.names if block.box.parent else ''}"
            is_logo = "logo" in around.lower() and block.box.parent is not page.boxes[-1]
            if is_logo or any(
                addresses.is_home(link.url) and host_of(link.url) in page.url
                for link in block.links
            ):
                names.append(block.text or block.links[0].anchor)
    return set(map(squeeze, names))


def _labelled(page: Page, generic: GenericNames) -> tuple[Clue, int] | None:
    """The name after a label such as 产品名称, if only one product is named so."""
    found: dict[str, int] = {}
    for at, block in enumerate(page.blocks[:-1]):
        if not block.boilerplate and (label := _LABEL.match(block.text)):
            value, after = block.text[label.end() :], page.blocks[at + 1]
            if not value and after.tag != "th" and not _is_fact(after.text):
                value = after.text
            if len(value) > 1 and value not in generic:
                found.setdefault(value, at)
    if len(found) != 1:
        return None
    name, place = found.popitem()
    return Clue(name, Message("source.a_label")), place


def _above_the_facts(page: Page, generic: GenericNames) -> int | None:
    """The nearest line that stands out above the first price or spec."""
    blocks = page.blocks
    first = next((at for at, b in enumerate(blocks) if not b.aside and _is_fact(b.text)), 0)
    for at in range(first - 1, max(first - 8, -1), -1):
        block = blocks[at]
        if block.aside or block.linked or not 1 < len(block.text) < 80 or not block.box:
            continue
        if (
            block.text in generic
            or generic.is_site(block.text)
            or re.search("[:：>。]", block.text)
        ):
            continue
        parent = block.nodes[0].parent
        is_bold = parent is not None and parent.tag in ("b", "strong", "font", "big")
        if block.tag in HEADINGS or is_bold or re.search("tit|name|bt", block.box.names.lower()):
            return at
    return None


def _is_fact(text: str) -> bool:
    label = re.split("[:：]", text[:20].lower())[0]
    label = label if label.isascii() else squeeze(label)
    if len(label) >= 16:
        return False
    coded = SKU_LABEL.fullmatch(label) or MODEL_LABEL.fullmatch(label)
    return bool(coded or describes_goods(label) or _ends_with("price.label", label))


def _first_mention(page: Page, name: str) -> int | None:
    if len(name) < 4:
        return None
    return next((at for at, block in enumerate(page.blocks) if name in block.text), None)
