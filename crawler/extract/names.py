"""Finds a page's name, and the line that shows it. The first <h1> is often something else."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from crawler.extract.evidence import Clue, share_in, squeeze
from crawler.extract.lexicon import patterns
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses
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
_OWNER = re.compile(
    r"(?:公司|集团|[厂廠]|旗舰店|专[营卖]店|商城|商行|官网|[网網]站?|首[页頁]|\bltd\.?|\binc\.?|\bgmbh|\bllc|"
    r"\.(?:com|net|org|cn|co\.\w\w))$",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"(?:[商产產]品|供应|新闻)(?:中心|展示|[详詳]情|列表|分类|介绍|信息|描述|参数)|products?|"
    r"(?:product )?details?|description|home|"
    r"联系(?:我们|方式)|关于我们|公司简介|(?:contact|about) us",
    re.IGNORECASE,
)
_NAME_CLASS = re.compile(r"(?:pro|goods|item|sku|offer|detail)\w*[-_ ]*(?:name|tit)", re.IGNORECASE)
_LABEL = re.compile(
    r"【?(?:(?:[商产產]品)?名 ?[称稱]|(?:[商产產] ?)?品 ?名|product name)"
    r"\s*(?:[:：】]\s*|$)",
    re.IGNORECASE,
)
_BY_TAG = {"h1": 2.5, "h2": 1.2, "h3": 0.9, "h4": 0.5}


def title_name(title: str, site: Container[str] = ()) -> str:
    """A title without the site's name and its padding."""
    title = title[:MAX_NAME]
    if (whole := _BRACKETED.match(title)) and not re.fullmatch(f".{{0,2}}{_KEYWORDS}*", whole[1]):
        return whole[1]
    parts = [part.strip() for part in _SEPARATOR.split(_PADDING.sub("|", title))]
    if len(parts) == 2 and _SECTION.fullmatch(parts[0]):
        return parts[0]  # The other part is the site's name.
    parts = [part for part in parts if part]
    if len(parts) > 1 and squeeze(parts[0]) in site and squeeze(parts[-1]) not in site:
        parts = [*parts[1:], parts[0]]
    # The last part is the site's name, unless it is all there is.
    parts = [part for part in parts[:-1] if not _is_generic(part)] or [
        part for part in parts[-1:] if not _is_generic(part)
    ]
    if not parts:
        return title
    longest = max(parts, key=len)
    return parts[0] if len(parts[0]) * 2 >= len(longest) else longest


def find_name(page: Page, markup: Markup) -> tuple[Clue, int | None]:
    """The name, and the place of the block that shows it."""
    stated = next(iter(markup.get("name")), None)
    social = page.meta.get("og:title", "")
    logos = _logos(page)
    site = {*logos, squeeze(page.meta.get("og:site_name", ""))}
    titled = Clue(title_name(page.title or social, site), Message("source.title"))
    titles = squeeze(f"{page.title} {social} {stated.value if stated else ''}")
    cores = [
        squeeze(name)
        for name in (titled.value, title_name(social, site), stated and stated.value)
        if name
    ]
    cores = [core for core in cores if not _is_generic(core) and core not in logos]
    place = _best_line(page, titles, cores, site)
    if not stated and (place is None or not cores):
        # Small sites give every page one title.
        labelled = _labelled(page)
        if labelled and (not cores or share_in(squeeze(labelled[0].value), titles) < 0.6):
            return labelled[0], labelled[1] if place is None else place
        if not cores and (place is None or page.blocks[place].tag != "h1"):
            place = _above_the_facts(page, site) or place
        elif place is None and (above := _above_the_facts(page, site)):
            line = page.blocks[above].text
            # A title of a few characters is a site's name, and one with dots is cut short.
            is_brief = len(titled.value.encode()) <= 24 and len(line) > len(titled.value) + 2
            place = above if is_brief or titled.value.endswith(("...", "…")) else None
    if place is None:
        name = stated or titled
        return name, _first_mention(page, name.value)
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


def _best_line(page: Page, titles: str, cores: list[str], site: set[str]) -> int | None:
    longest = len(titles) + 30
    best, place = 2.0, None
    for at, block in enumerate(page.blocks):
        heading = block.tag in HEADINGS
        if not 1 < len(block.text) <= MAX_NAME:
            continue
        if not (heading or block.boilerplate) and len(block.nodes) > 1:
            # The name may have a notice after it on its line.
            first = squeeze(block.nodes[0].text_content or "")
            block = replace(block, text=first) if first in cores else block
        if not heading and len(block.text) > longest:
            continue
        if not heading and (block.boilerplate or not _may_be_name(block, titles)):
            continue
        text = squeeze(block.text)
        score = _score(block, text, titles, cores) - 4 * (text in site)
        if score > best:
            best, place = score, at
            if block.tag == "h1" and score >= 6.5:
                break
    return place


def _may_be_name(block: Block, titles: str) -> bool:
    if block.text[:12].lower().replace(" ", "") in titles:
        return True
    return bool(block.box and _names_a_product(block.box.names))


@lru_cache(maxsize=8192)
def _names_a_product(names: str) -> bool:
    return bool(_NAME_CLASS.search(names))


def _score(block: Block, text: str, titles: str, cores: list[str]) -> float:
    score = _BY_TAG.get(block.tag, 0)
    known = share_in(text, titles)
    if known > 0.5 or any(core in text for core in cores):
        covered = max(
            (share_in(core, text) * min(1, len(text) / len(core)) for core in cores), default=0
        )
        score += 0.8 * (text in cores) + known + 3 * covered * (known if block.tag != "h1" else 1)
    if block.box and _names_a_product(block.box.names):
        score += 1
    if not cores and not block.boilerplate:
        score += 1.2  # The title is no help, so a lesser heading will do.
    return score - 2.5 * block.aside - 1.2 * bool(block.linked) - 4 * _is_generic(block.text)


def _is_generic(text: str) -> bool:
    """Whether this names the site, its owner or a section."""
    return bool(_SECTION.fullmatch(text) or (len(text.encode()) < 60 and _OWNER.search(text)))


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


def _labelled(page: Page) -> tuple[Clue, int] | None:
    """The name after a label such as 产品名称, if only one product is named so."""
    found: dict[str, int] = {}
    for at, block in enumerate(page.blocks[:-1]):
        if not block.boilerplate and (label := _LABEL.match(block.text)):
            value, after = block.text[label.end() :], page.blocks[at + 1]
            if not value and after.tag != "th" and not _is_fact(after.text):
                value = after.text
            if len(value) > 1 and not _is_generic(value):
                found.setdefault(value, at)
    if len(found) != 1:
        return None
    name, place = found.popitem()
    return Clue(name, Message("source.a_label")), place


def _above_the_facts(page: Page, site: set[str]) -> int | None:
    """The nearest line that stands out above the first price or spec."""
    blocks = page.blocks
    first = next((at for at, b in enumerate(blocks) if not b.aside and _is_fact(b.text)), 0)
    for at in range(first - 1, max(first - 8, -1), -1):
        block = blocks[at]
        if block.aside or block.linked or not 1 < len(block.text) < 80 or not block.box:
            continue
        if (
            _is_generic(block.text)
            or squeeze(block.text) in site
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
    labels = patterns.GOODS_LABEL, SKU_LABEL, MODEL_LABEL, patterns.BRAND_LABEL
    return len(label) < 16 and bool(
        patterns.PRICE_LABEL.search(label) or any(one.fullmatch(label) for one in labels)
    )


def _first_mention(page: Page, name: str) -> int | None:
    if len(name) < 4 or _is_generic(name):
        return None
    return next((at for at, block in enumerate(page.blocks) if name in block.text), None)
