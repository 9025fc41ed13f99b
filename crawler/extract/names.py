"""Finds a page's name, and the line that shows it. The first <h1> is often something else."""

import re
from functools import lru_cache

from crawler.extract.evidence import Clue, share_in, squeeze
from crawler.extract.markup import Markup
from crawler.page import Block, Page
from crawler.page.model import HEADINGS

MAX_NAME = 300

_HAN = "\u3400-\u9fff"
_SEPARATOR = re.compile(
    rf"\s*[|｜]\s*|\s[-–—·•»]+\s|\s::?\s|——|--|(?<=[{_HAN}】）)])[-_]|[-_](?=[{_HAN}])"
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
    r"(?:product )?details?|description|home",
    re.IGNORECASE,
)
_NAME_CLASS = re.compile(r"(?:pro|goods|item|sku|offer|detail)\w*[-_ ]*(?:name|tit)", re.IGNORECASE)
_LABELLED = re.compile(r"(?:[商产產]品名[称稱]|品名|product name)\s*[:：]\s*(.{2,})", re.IGNORECASE)
_BY_TAG = {"h1": 2.5, "h2": 1.2, "h3": 0.9, "h4": 0.5}


def title_name(title: str) -> str:
    """A title without the site's name and its padding."""
    title = title[:MAX_NAME]
    if (whole := _BRACKETED.match(title)) and not re.fullmatch(f".{{0,2}}{_KEYWORDS}*", whole[1]):
        return whole[1]
    parts = [part.strip() for part in _SEPARATOR.split(_PADDING.sub("|", title))]
    if len(parts) == 2 and _SECTION.fullmatch(parts[0]):
        return parts[0]  # The other part is the site's name.
    parts = [part for part in parts if part and not _is_generic(part)]
    if not parts:
        return title
    longest = max(parts[:-1] or parts, key=len)
    return parts[0] if len(parts[0]) * 2 >= len(longest) else longest


def find_name(page: Page, markup: Markup) -> tuple[Clue, int | None]:
    """The name, and the place of the block that shows it."""
    stated = next(iter(markup.get("name")), None)
    social = page.meta.get("og:title", "")
    titled = Clue(title_name(page.title or social), "title")
    titles = squeeze(f"{page.title} {social} {stated.value if stated else ''}")
    cores = [
        squeeze(name)
        for name in (titled.value, title_name(social), stated and stated.value)
        if name
    ]
    cores = [core for core in cores if not _is_generic(core)]
    site = squeeze(page.meta.get("og:site_name", ""))
    longest = len(titles) + 30
    best, place = 2.0, None
    for at, block in enumerate(page.blocks):
        heading = block.tag in HEADINGS
        if not 1 < len(block.text) <= (MAX_NAME if heading else longest):
            continue
        if not heading and (block.chrome or not _may_be_name(block, titles)):
            continue
        text = squeeze(block.text)
        score = _score(block, text, titles, cores) - 4 * (text == site)
        if score > best:
            best, place = score, at
            if block.tag == "h1" and score >= 6.5:
                break
    if place is None:
        name = stated or _labelled(page, titled) or titled
        return name, _first_mention(page, name.value)
    block = page.blocks[place]
    shown = _without_badges(block, titles)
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
    return Clue(shown, f"<{block.tag}>"), place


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
        score += (
            0.8 * (text in cores)
            + known
            + 3 * covered * (known if block.tag not in HEADINGS else 1)
        )
    if block.box and _names_a_product(block.box.names):
        score += 1
    if not cores and not block.chrome:
        score += 1.2  # The title is no help, so a lesser heading will do.
    return score - 2.5 * block.aside - 1.2 * bool(block.linked) - 4 * _is_generic(block.text)


def _is_generic(text: str) -> bool:
    """Whether this names the site, its owner or a section."""
    return bool(_SECTION.fullmatch(text) or (len(text.encode()) < 60 and _OWNER.search(text)))


def _without_badges(block: Block, titles: str) -> str:
    """Drops a tag such as 自营 or "New" that has its own element and is not in the title."""
    pieces = [" ".join((node.text_content or "").split()) for node in block.nodes]
    main = max(pieces, key=len, default="")
    rest = [squeeze(piece) for piece in pieces if piece and piece is not main]
    alone = len(main) > len(block.text) / 2 and squeeze(main) in titles
    return main if alone and not any(piece in titles for piece in rest) else block.text


def _labelled(page: Page, titled: Clue) -> Clue | None:
    if titled.value and not _is_generic(titled.value):
        return None
    found = (_LABELLED.match(block.text) for block in page.blocks if not block.chrome)
    return next((Clue(match[1], "label") for match in found if match), None)


def _first_mention(page: Page, name: str) -> int | None:
    if len(name) < 4 or _is_generic(name):
        return None
    return next((at for at, block in enumerate(page.blocks) if name in block.text), None)
