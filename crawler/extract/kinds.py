"""Decides whether a page is a product, a listing, an article or something else."""

import re
from collections.abc import Callable

from crawler.extract import wording
from crawler.extract.layout import Layout
from crawler.extract.markup import Markup
from crawler.extract.pricing import Chosen
from crawler.extract.specs import label_key
from crawler.extract.stock import in_stock_notice, sold_out_notice
from crawler.page import Page, obstacles
from crawler.page.model import HEADINGS
from index.record import Kind

PRODUCT = 3.0  # The evidence that makes a page a product.
MANY = 4  # Cards or teasers that make a list.

_HOME = re.compile(r"(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|default|home)\.\w+)?")
_PRODUCT_URL = re.compile(
    r"(?:^|[/._-])(?:products?|produ[ck]to?s?|produits?|goods|items?|itm|dp|pdp?|offer|sku|chanpin|supply|sell)"
    r"(?:[/_-][^/?]|_?(?:show|view|detail|info)|\.\w+\?)|pro_?(?:show|view|detail)|showpro|[?&](?:product|goods|item)s?_?id="
)
_LIST_URL = re.compile(
    r"(?:^|/)(?:[\w-]*categor(?:y|ies)|collections?|cat|c|(?:products?|goods|news)?[-_]?list(?:[-_]?\d[\w-]*)?|"
    r"search|tags?|topics?|browse|brands?)(?:[/.?]|$)|[?&](?:q|keywords?|sort|cat\w*)="
)
_ARTICLE_URL = re.compile(
    r"(?:^|[/._-])(?:news|blogs?|articles?|wiki|posts?|zixun|baike)(?:[/._-]|$)"
)
_DATE = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d|\b[A-Z][a-z]{2,8}\.? (?:\d\d?, )?20\d\d")
_ARTICLES = {"article", "newsarticle", "blogposting", "techarticle", "report", "scholarlyarticle"}
_LISTS = {"collectionpage", "searchresultspage", "offercatalog"}


def may_be_product(layout: Layout, markup: Markup) -> bool:
    """A quick test that spares most articles the search for prices and specs."""
    if (
        markup.product
        or markup.offers
        or layout.priced
        or _PRODUCT_URL.search(_address(layout.page))
    ):
        return True
    short = "\n".join([b.text for b in layout.blocks if len(b.text) < 30 and not b.aside]).lower()
    return bool(
        re.search(
            "[价價购購询詢]|[商产產]品|货号|型号|price|product|cart|buy|quote|quiry|sku|moq", short
        )
    )


def product_evidence(
    layout: Layout,
    markup: Markup,
    chosen: Chosen,
    can_buy: bool,
    specs: dict[str, str],
    is_field: Callable[[str], bool],
) -> dict[str, float]:
    """Each sign for or against, with its weight. `is_field` knows the topic's labels."""
    signs = _offer_signs(layout, chosen, can_buy) | _content_signs(layout, specs, is_field)
    page = layout.page
    social = page.meta.get("og:type", "").lower()
    product_url = bool(_PRODUCT_URL.search(_address(page)))
    signs |= {
        "product markup": 3.5 * markup.product,
        "OpenGraph type": 2.0 * bool(re.search(r"product(?!\.group)|item$", social)),
        "a product's address": 1.0 * product_url,
        "a seller's title": 0.8 * bool(wording.SELLING_TITLE.search(page.title.lower())),
        "a home page": -3.0 * _is_home(page),
        "a list's address": -1.5 * (not product_url and bool(_LIST_URL.search(_address(page)))),
        "other products come first": (
            -1.0 if signs["a product code"] and signs["specs of goods"] > 1 else -3.0
        )
        * _lead_of_cards(layout, chosen),
        "no name": -1.0 * (layout.headline is None),
    }
    if not markup.product:
        signs["list markup"] = -2.0 * (bool(markup.types & _LISTS) or markup.others >= MANY)
        signs["a list's controls"] = -1.5 * _has_sorting(layout, 25)
        signs["a dated text"] = -1.5 * (
            not can_buy and _prose_share(page) > 0.4 and _has_dateline(layout)
        )
        signs["an article's marks"] = -2.0 * (not can_buy and _is_marked_article(page, markup))
    return {sign: weight for sign, weight in signs.items() if weight}


def _offer_signs(layout: Layout, chosen: Chosen, can_buy: bool) -> dict[str, float]:
    price, shown = chosen.price, chosen.shown
    close = shown is not None and layout.headline is not None and layout.distance(shown.place) <= 6
    signs = {
        "a price": bool(price.amount) * (2.0 if shown and shown.score >= 4.5 else 1.2),
        "a price by the name": 1.0 * (close and _prose_share(layout.page) < 0.8),
        "terms of trade": 1.5 * bool(price.min_order or price.negotiable),
    }
    if len(layout.buy_buttons) >= MANY and not (shown and shown.score >= 6):
        return signs | {"buy buttons for many things": -1.0}
    if can_buy:
        return signs | {"a buy button": 1.8}
    if layout.buy_buttons or sold_out_notice(layout):
        return signs | {"not on sale now": 1.5}
    signs["in stock"] = 0.7 * bool(in_stock_notice(layout))
    short = (block.text.lower() for _, block in layout.near(400) if len(block.text) < 40)
    return signs | {"an enquiry button": 1.0 * any(map(wording.ENQUIRE.search, short))}


def _content_signs(
    layout: Layout, specs: dict[str, str], is_field: Callable[[str], bool]
) -> dict[str, float]:
    keys = [label_key(label) for label in specs]
    goods = sum(
        bool(wording.GOODS_LABEL.fullmatch(k) or wording.BRAND_LABEL.fullmatch(k) or is_field(k))
        for k in keys
    )
    coded = any(wording.SKU_LABEL.fullmatch(k) or wording.MODEL_LABEL.fullmatch(k) for k in keys)
    # Tabs above the details often look like a menu.
    short = (label_key(b.text) for b in layout.blocks[layout.headline or 0 :] if len(b.text) < 30)
    details = any(map(wording.DETAILS.fullmatch, short))
    return {
        "a product code": 1.3 * coded,
        "a sheet of specs": 1.0 * (len(specs) >= 15 and (details or goods > 0)),
        "specs of goods": min(2.0, 0.6 * goods),
        "a details section": 1.0 * details,
    }


def _lead_of_cards(layout: Layout, chosen: Chosen) -> float:
    """How surely other products, and no price of its own, follow the headline: 0 to 1."""
    start = layout.headline or 0
    cards = [c for c in layout.cards if c.start > start and not layout.blocks[c.start].aside]
    own_offer = [*layout.buy_buttons[:1], *([chosen.shown.place] if chosen.shown else [])]
    if len(cards) < MANY or any(start < place < cards[0].start for place in own_offer):
        return 0
    own = [
        at
        for at, block in enumerate(layout.blocks)
        if at > start and block.text and not block.aside
    ]
    # A few one-line offers are a product's own sellers or versions.
    share = sum(at in layout.in_card for at in own) / max(len(own), 1)
    soon = sum(at < cards[0].start and not layout.blocks[at].chrome for at in own) < 12
    return min(1, 2 * share + 0.3 * soon)


def _has_dateline(layout: Layout) -> bool:
    return any(_DATE.search(block.text) for _, block in layout.near(4) if len(block.text) < 100)


def _has_sorting(layout: Layout, lines: int) -> bool:
    return any(
        len(block.text) < 60
        and wording.SORTING.search(block.text.lower())
        and layout.distance(place) < lines
        for place, block in enumerate(layout.blocks)
    )


def other_kind(layout: Layout, markup: Markup) -> tuple[Kind, str]:
    """The kind of a page that is no product, and why. In doubt it is an article, and so is kept."""
    page = layout.page
    own = [block for block in page.blocks if not block.aside]
    prose = sum(
        len(block.text.encode()) - block.linked
        for place, block in enumerate(page.blocks)
        if not block.chrome
        and block.linked * 2 < len(block.text)
        and place not in layout.in_card
        and block.tag not in HEADINGS
    )
    cards = sum(not page.blocks[card.start].aside for card in layout.cards)
    teasers = sum(b.tag in HEADINGS and b.linked * 2 > len(b.text) for b in own)
    linked = sum(len(link.anchor.encode()) for block in own for link in block.links)
    links = sum(len(block.links) for block in own)
    marked = _is_marked_article(page, markup)
    run = _longest_run(layout)
    if cards >= 2 and prose < (80 if marked else 150 if cards < MANY else 600) * cards:
        return "listing", f"{cards} priced links to other pages"
    if len(layout.priced) >= MANY and len(layout.buy_buttons) >= MANY and run < 900:
        return "listing", "many buy buttons"
    if markup.types & _LISTS or (markup.others >= MANY and not marked):
        return "listing", "list markup"
    if teasers >= MANY and prose < 400 * teasers and run < 600:
        return "listing", f"{teasers} headings that link to other pages"
    if prose < obstacles.SHORT and (problem := obstacles.obstacle(page)):
        return "other", problem
    list_url = bool(_LIST_URL.search(_address(page)))
    if (list_url or (links >= MANY and run < 1500)) and _has_sorting(layout, 25):
        return "listing", "a list's controls"
    if _is_home(page) and (links >= 10 or prose < obstacles.SHORT):
        return "listing" if links >= MANY else "other", "a home page"
    if (
        links >= MANY
        and linked > 2 * prose
        and not any(_is_sentence(b.text, b.linked) for b in own)
    ):
        return "listing", "mostly links"
    if list_url and not marked and (cards >= MANY or (links >= MANY and run < 900)):
        return "listing", "a list's address"
    if prose >= 20:
        return "article", "its own text"
    return ("listing", "only links") if any(b.links for b in own) else ("other", "hardly any text")


def _is_sentence(text: str, linked: int) -> bool:
    return (
        len(text.encode()) - linked > 50
        and linked * 2 < len(text)
        and bool(re.search(r"[。.：:]", text))
    )


def _longest_run(layout: Layout) -> int:
    """The most bytes of main text with no line between that is only a link."""
    best = run = 0
    for block in layout.blocks:
        if block.text and not block.chrome:
            run = (
                0
                if block.links and block.linked * 1.2 >= len(block.text)
                else run + len(block.text.encode())
            )
            best = max(best, run)
    return best


def _prose_share(page: Page) -> float:
    sizes = [len(block.text.encode()) for block in page.blocks if not block.chrome]
    return sum(size for size in sizes if size > 120) / max(sum(sizes), 1500)


def _address(page: Page) -> str:
    return page.url.lower().split("/", 3)[-1]


def _is_home(page: Page) -> bool:
    return page.url.startswith("http") and bool(_HOME.fullmatch(_address(page)))


def _is_marked_article(page: Page, markup: Markup) -> bool:
    if markup.types & _ARTICLES or page.meta.get("og:type") == "article":
        return True
    return bool(_ARTICLE_URL.search(page.url.lower()))
