"""Weighs the signs that a page is about one product."""

import re
from collections.abc import Callable

from crawler.extract.evidence import share_in, squeeze
from crawler.extract.layout import Layout
from crawler.extract.lexicon import patterns
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses
from crawler.extract.page_kind.other import LIST_TYPES, MANY, has_sorting, is_marked_article
from crawler.extract.price.choice import Chosen
from crawler.extract.stock import in_stock_notice, sold_out_notice
from crawler.page import Page
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key

PRODUCT = 3.0  # The evidence that makes a page a product.

_DATE = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d|\b[A-Z][a-z]{2,8}\.? (?:\d\d?, )?20\d\d")
_SHOP_WORDS = re.compile(
    "[价價购購询詢]|[商产產]品|货号|型号|price|product|cart|buy|quote|quiry|sku|moq|model no"
)


def may_be_product(layout: Layout, markup: Markup) -> bool:
    """A quick test that spares most articles the search for prices and specs."""
    if markup.product or markup.offers or layout.priced or addresses.is_product(layout.page.url):
        return True
    short = "\n".join([b.text for b in layout.blocks if len(b.text) < 30 and not b.aside]).lower()
    return bool(_SHOP_WORDS.search(short))


def product_evidence(
    layout: Layout,
    markup: Markup,
    chosen: Chosen,
    can_buy: bool,
    specs: dict[str, str],
    is_field: Callable[[str], bool],
) -> dict[str, float]:
    """Each sign's message code, with its weight. `is_field` knows the topic's labels."""
    signs = _offer_signs(layout, chosen, can_buy) | _content_signs(layout, specs, is_field)
    page = layout.page
    social = page.meta.get("og:type", "").lower()
    product_url = addresses.is_product(page.url)
    described = signs["kind.product_code"] and signs["kind.goods_specs"] > 1
    signs |= {
        "kind.product_markup": 3.5 * markup.product,
        "kind.open_graph": 2.0 * bool(re.search(r"product(?!\.group)|item$", social)),
        "kind.product_address": 1.0 * product_url,
        "kind.selling_title": 0.8 * bool(patterns.SELLING_TITLE.search(page.title.lower())),
        "kind.home_page": -3.0 * addresses.is_home(page.url),
        "kind.featured": -5.0 * (addresses.is_home(page.url) and not _is_titled(layout)),
        "kind.side_page": -8.0 * addresses.is_side_page(page.url),
        "kind.list_address": -1.5 * (not product_url and addresses.is_list(page.url)),
        "kind.others_first": (-1.0 if described else -3.0) * _lead_of_cards(layout, chosen),
        "kind.no_name": -1.0 * (layout.headline is None),
    }
    if not markup.product:
        signs["kind.list_markup"] = -2.0 * (
            bool(markup.types & LIST_TYPES) or social == "product.group" or markup.others >= MANY
        )
        signs["kind.list_controls"] = -1.5 * has_sorting(layout)
        signs["kind.dated"] = -1.5 * (
            not can_buy and _prose_share(page) > 0.4 and _has_dateline(layout)
        )
        signs["kind.article_marks"] = -2.0 * (not can_buy and is_marked_article(page, markup))
    return {sign: weight for sign, weight in signs.items() if weight}


def _offer_signs(layout: Layout, chosen: Chosen, can_buy: bool) -> dict[str, float]:
    price, shown = chosen.price, chosen.shown
    close = shown is not None and layout.headline is not None and layout.distance(shown.place) <= 6
    signs = {
        "kind.price": bool(price.amount) * (2.0 if shown and shown.score >= 4.5 else 1.2),
        "kind.price_by_name": 1.0 * (close and _prose_share(layout.page) < 0.8),
        "kind.terms": 1.5 * bool(price.min_order or price.negotiable)
        + 0.5 * bool(price.min_order and price.negotiable),
    }
    if len(layout.buy_buttons) >= MANY and not (shown and shown.score >= 6):
        return signs | {"kind.buttons_for_many": -1.0}
    if can_buy:
        return signs | {"kind.buy_button": 1.8}
    if layout.buy_buttons or sold_out_notice(layout):
        return signs | {"kind.not_on_sale": 1.5}
    signs["kind.in_stock"] = 0.7 * bool(in_stock_notice(layout))
    short = (block.text.lower() for _, block in layout.near(400) if len(block.text) < 40)
    return signs | {"kind.enquiry_button": 1.0 * any(map(patterns.ENQUIRE.search, short))}


def _content_signs(
    layout: Layout, specs: dict[str, str], is_field: Callable[[str], bool]
) -> dict[str, float]:
    keys = [label_key(label) for label in specs]
    goods = sum(
        bool(patterns.GOODS_LABEL.fullmatch(k) or patterns.BRAND_LABEL.fullmatch(k) or is_field(k))
        for k in keys
    )
    coded = any(SKU_LABEL.fullmatch(k) or MODEL_LABEL.fullmatch(k) for k in keys)
    # Tabs above the details often look like a menu.
    short = (label_key(b.text) for b in layout.blocks[layout.headline or 0 :] if len(b.text) < 30)
    details = any(map(patterns.DETAILS.fullmatch, short))
    return {
        "kind.product_code": 1.3 * coded,
        "kind.spec_sheet": 1.0 * (len(specs) >= 15 and (details or goods > 0)),
        "kind.goods_specs": min(2.0, 0.6 * goods),
        "kind.details": 1.0 * details,
        "kind.catalogue_labels": 1.0
        * any(patterns.CATALOGUE.match(b.text) for _, b in layout.near(60)),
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
    soon = sum(at < cards[0].start and not layout.blocks[at].boilerplate for at in own) < 12
    return min(1, 2 * share + 0.3 * soon)


def _is_titled(layout: Layout) -> bool:
    """Whether the page's title names what its headline does."""
    name = layout.blocks[layout.headline].text if layout.headline is not None else ""
    return share_in(squeeze(name), squeeze(layout.page.title)) > 0.7


def _has_dateline(layout: Layout) -> bool:
    return any(_DATE.search(block.text) for _, block in layout.near(4) if len(block.text) < 100)


def _prose_share(page: Page) -> float:
    sizes = [len(block.text.encode()) for block in page.blocks if not block.boilerplate]
    return sum(size for size in sizes if size > 120) / max(sum(sizes), 1500)
