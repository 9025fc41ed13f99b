"""Tells a page's own content from its menus, footers, sidebars and recommendations."""

import re
from functools import lru_cache
from itertools import accumulate

from crawler.page.model import Block, Box, Page

Span = tuple[int, int]  # Of blocks.

_TAGS = frozenset(["nav", "header", "footer", "aside", "dialog", "menu", "noscript"])
_NAMES = re.compile(
    r"\b(?:\w*(?<!u)nav(?:bar|igation|box|s)?|\w*menus?|\w*footer\w*|foot|"
    r"(?:site|top) ?(?:bar|head)\w*|"
    r"masthead|sidebar|side ?(?:bar|panel)|aside|\w*crumbs?|copyright|cookies?|consent|gdpr|"
    r"newsletter|modal|popup|popover|dialog|drawer|mini ?(?:cart|basket)|toolbar|shortcut|login|"
    r"share|sharing|social|pagination|pager|advert\w*|ads?|sponsored|friend ?links?|"
    r"related\w*|recommend\w*|recomm?|recos?|similar\w*|sims|up ?sells?|cross ?sell\w*|"
    r"refinements?|comments?|recently|also|guess|tuijian|xiangguan|daohang)\b"
)
# A layout class such as `has-sidebar` describes what is beside the element.
_LAYOUT = re.compile(r"\b(?:has|with|without|no|not)[-_]\S+", re.IGNORECASE)
_CONTENT = re.compile("tab|sku|spec|param|^product[-_]+(?:aside|sidebar)$")
_HEADER = re.compile(r"(?:site|page|main|global|top)?[-_]?head(?:er)?", re.I)
_OTHERS = re.compile(
    r"\b(?:(?:may|might)(?: also)? (?:like|be interested|need)|"
    r"also (?:bought|viewed|like|purchased)|"
    r"(?:related|similar|recommended|sponsored|other|popular|featured|more) "
    r"(?:\w+ )?(?:products|items|posts|articles|stories)|products related|recently viewed|"
    r"bought together|best ?sellers|recommended for|we recommend|more from|complete the look|"
    r"goes well with|(?:these|in.stock) alternatives|"
    r"pairs? well with|ähnliche|kauften auch|auch gefallen|similaires|aimerez|"
    r"relacionados|similares|correlati|simili|podobn|gerelateerde|похожие|также)"
)
_OTHERS_ANY_SCRIPT = re.compile(
    r"猜你|[为為][你您]推[荐薦]|看了又看|[买買]了又[买買]|[还還也](?:看|[买買購购]|浏览|瀏覽|喜[欢歡])|可能.{0,3}(?:喜[欢歡]|感[兴興]趣)|"
    r"^.{0,4}(?:相[关關]|同[类類]|相似|[类類]似|其[他它]|[热熱][门門销銷卖賣]|推[荐薦]|最新|更多)"
    r".{0,3}(?:[商产產]品|宝贝|推[荐薦]|文章|新[闻聞]|[资資][讯訊]|[阅閱][读讀]|供应|[书書]|车型|内容|信息)|"
    r"^.{0,6}(?:推[荐薦]|排行榜?|[热熱][销銷卖賣]榜?)$|[浏瀏][览覽](?:[历歷]史|[记記][录錄]|[过過])|最近[浏瀏]|友情[链連]|搭配|"
    r"おすすめ|関連(?:商品|記事)|" + _OTHERS.pattern
)
_TRAIL = re.compile(r"(?:[您你]|[当當目]前).{0,5}位置 ?[:：].{0,80}[>»]|You are here:")
_LEGAL = re.compile(
    r"©|Copyright\W{0,4}(?:\(c\)|\d)|[Aa]ll [Rr]ights [Rr]eserved|版[权權]所有|ICP[备证]"
)

MAX_BOILERPLATE_SHARE = 0.6  # Of the unlinked text: anything that holds more is a wrapper.
LINKED_SHARE = 0.7  # Of a box's text, for it to be a list of links.
MENU_ANCHOR = 24  # The greatest mean size of a menu's entries, in bytes of UTF-8.
PROSE_LINE, PROSE = 120, 400  # Bytes in a paragraph, and in the paragraphs of a page with a text.


@lru_cache(maxsize=8192)
def name_words(names: str) -> str:
    """The words of class names and ids, however they are joined: `topNav_1` gives `top nav`."""
    return " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", names)).lower()


@lru_cache(maxsize=8192)
def _named_as_boilerplate(names: str) -> bool:
    return any(map(_is_boilerplate_name, names.split()))


@lru_cache(maxsize=16384)
def _is_boilerplate_name(name: str) -> bool:
    if _CONTENT.search(name.lower()):
        return False
    return bool(_NAMES.search(name_words(_LAYOUT.sub("", name))) or _HEADER.fullmatch(name))


def _totals(counts: list[int]) -> list[int]:
    """Running totals of some count for each block, so that any box is summed in one step."""
    return [0, *accumulate(counts)]


def _within(totals: list[int], box: Box) -> int:
    return totals[box.end] - totals[box.start]


def mark_boilerplate(page: Page) -> None:
    blocks = page.blocks
    headline = _headline(page)
    sizes = _totals([len(block.text) for block in blocks])
    unlinked = _totals([len(block.text) - block.linked for block in blocks])
    links = _totals([len(block.links) for block in blocks])
    announcements = _announcements(blocks)
    answered: set[int] = set()  # Announcements whose list has been found.
    asides: list[Span] = []
    controls: list[Span] = []
    lists: list[Box] = []
    main: Box | None = None
    for box in page.boxes[:-1]:
        start, end = box.start, box.end
        if box.tag == "main":
            main = box
        plain = unlinked[end] - unlinked[start]
        is_wrapper = plain > MAX_BOILERPLATE_SHARE * unlinked[-1]
        if start <= headline < end or (is_wrapper and box.tag not in ("nav", "footer")):
            continue
        count = links[end] - links[start]
        if box.tag in _TAGS or (len(box.names) > 1 and _named_as_boilerplate(box.names)):
            asides.append((start, end))
        elif count and start - 1 in announcements:
            answered.add(start - 1)
            asides.append((start - 1, end))
        elif count and end - start > 1 and start in announcements and start not in answered:
            answered.add(start)
            asides.append((start, end))
        elif box.tag == "button":
            controls.append((start, end))
        elif count >= 3 and plain < (1 - LINKED_SHARE) * _within(sizes, box):
            lists.append(box)
    if main:
        # The page itself says that the lists in there are content, and the rest is not.
        lists = [box for box in lists if not main.start <= box.start < main.end]
        if _within(sizes, main) > sizes[-1] / 5 and headline >= 0:
            asides += [(0, min(headline, main.start)), (max(headline + 1, main.end), len(blocks))]
    for place in _covered(asides + _trail(blocks) + _notices(blocks)):
        blocks[place].boilerplate = blocks[place].aside = True
    for place in _covered(controls + _menus(blocks, lists, links)):
        blocks[place].boilerplate = True
    # What little stands above the headline is the site's own, whatever its markup.
    above = [block for block in blocks[: max(headline, 0)] if not block.boilerplate]
    if above and sum(len(block.text) for block in above) < len(page.text) / 4:
        for block in above:
            block.boilerplate = len(block.text) < 80


def _announcements(blocks: list[Block]) -> set[int]:
    """The places of headings such as "You may also like"."""
    return {
        place
        for place, block in enumerate(blocks)
        if 3 < len(block.text) < 70
        and block.linked * 2 < len(block.text)
        and (_OTHERS if block.text.isascii() else _OTHERS_ANY_SCRIPT).search(block.text.lower())
    }


def _trail(blocks: list[Block]) -> list[Span]:
    """A line that says where in the site the page is."""
    return [(at, at + 1) for at, block in enumerate(blocks[:200]) if _TRAIL.match(block.text)]


def _notices(blocks: list[Block]) -> list[Span]:
    """Copyright and licence lines at the foot of a page."""
    last = range(max(0, len(blocks) - 12), len(blocks))
    return [
        (at, at + 1) for at in last if len(blocks[at].text) < 300 and _LEGAL.search(blocks[at].text)
    ]


def _menus(blocks: list[Block], lists: list[Box], links: list[int]) -> list[Span]:
    """Short links are a menu. Long ones are what the page is for, unless it has a text."""
    if not lists:
        return []
    lines = [
        len(b.text.encode()) for b in blocks if not b.boilerplate and b.linked * 2 < len(b.text)
    ]
    if sum(size for size in lines if size > PROSE_LINE) <= PROSE:
        anchors = _totals([sum(len(link.anchor.encode()) for link in b.links) for b in blocks])
        lists = [box for box in lists if _within(anchors, box) <= MENU_ANCHOR * _within(links, box)]
    return [(box.start, box.end) for box in lists]


def _headline(page: Page) -> int:
    """The place of the heading that the title repeats, or -1. No box around it is boilerplate."""
    title = page.title.lower()
    found = [
        (place, block)
        for place, block in enumerate(page.blocks)
        if block.tag in ("h1", "h2", "h3") and block.text and not block.linked
    ]
    repeated = [
        (len(block.text), block.tag == "h1", -place)
        for place, block in found
        if block.text.lower()[:20] in title
        and (block.tag == "h1" or title.startswith(block.text.lower()))
    ]
    if repeated:
        return -max(repeated)[2]
    return next((place for place, block in found if block.tag == "h1"), -1)


def _covered(spans: list[Span]) -> list[int]:
    places: list[int] = []
    for start, end in sorted(spans):
        places += range(max(start, places[-1] + 1 if places else 0), end)
    return places
