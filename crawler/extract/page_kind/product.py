"""Weighs the signs that a page is about one product."""

import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from crawler.extract.buttons import has_order_form
from crawler.extract.evidence import share_in, squeeze
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from crawler.extract.page_kind import addresses, classes
from crawler.extract.page_kind.other import has_list_markup, has_sorting, is_marked_article
from crawler.extract.page_kind.weights import ENOUGH, MANY, PRODUCT_SIGNS, weighed
from crawler.extract.price.choice import Chosen
from crawler.extract.specs.labels import describes_goods
from crawler.extract.stock import has_notice
from crawler.page import Page
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key

PRODUCT = ENOUGH  # The evidence that makes a page a product.

_DATE = re.compile(r"20\d\d[-/.年]\d\d?[-/.月]\d|\b[A-Z][a-z]{2,8}\.? (?:\d\d?, )?20\d\d")


def may_be_product(layout: Layout, markup: Markup) -> bool:
    """A quick test that spares most articles the search for prices and specs."""
    if markup.product or markup.offers or layout.priced or addresses.is_product(layout.page.url):
        return True
    short = "\n".join([b.text for b in layout.blocks if len(b.text) < 30 and not b.aside]).lower()
    return bool(words("kind.shop", "stock.buy").search(short) or classes.product_template(layout))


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
    described = signs["kind.product_code"] and signs["kind.goods_specs"] > 0.5
    is_home, product_url = addresses.is_home(page.url), addresses.is_product(page.url)
    signs |= {
        "kind.product_markup": markup.product,
        "kind.open_graph": bool(re.search(r"product(?!\.group)|item$", social)),
        "kind.product_template": classes.product_template(layout),
        "kind.product_address": product_url,
        "kind.named_address": product_url and _address_has_name(layout),
        "kind.selling_title": bool(words("kind.selling_title").search(page.title.lower())),
        "kind.home_page": is_home,
        "kind.featured": is_home and bool(page.title) and not _is_titled(layout),
        "kind.side_page": addresses.is_side_page(page.url),
        "kind.list_address": addresses.is_list(page.url),
        "kind.list_template": classes.is_list_template(layout),
        "kind.others_first": _lead_of_cards(layout, chosen) / (3 if described else 1),
        "kind.no_name": layout.headline is None,
    }
    if not markup.product:
        offered = can_buy or chosen.price.amount or described
        signs |= {
            "kind.list_markup": has_list_markup(page, markup) or markup.others >= MANY,
            "kind.list_controls": has_sorting(layout),
            "kind.product_links": not offered and _links_come_first(layout),
            "kind.dated": not can_buy and _prose_share(page) > 0.4 and _has_dateline(layout),
            "kind.article_marks": not can_buy and is_marked_article(page, markup),
        }
    return weighed(PRODUCT_SIGNS, signs)


def _offer_signs(layout: Layout, chosen: Chosen, can_buy: bool) -> dict[str, float]:
    price, shown, tree = chosen.price, chosen.shown, layout.page.tree
    close = shown is not None and layout.headline is not None and layout.distance(shown.place) <= 6
    short = "\n".join(block.text for _, block in layout.near(400) if len(block.text) < 60).lower()
    signs = {
        "kind.price": bool(price.amount) * (1 if shown and shown.score >= 4.5 else 0.6),
        "kind.price_by_name": close and _prose_share(layout.page) < 0.8,
        "kind.price_withheld": not (price.amount or price.negotiable)
        and len(words("kind.price_withheld").findall(short)) in (1, 2),
        "kind.terms": bool(price.min_order or price.negotiable)
        + bool(price.min_order and price.negotiable) / 3,
        "kind.order_form": tree is not None and has_order_form(layout, tree),
    }
    if len(layout.buy_buttons) >= MANY and not (shown and shown.score >= 6):
        return signs | {"kind.buttons_for_many": 1}
    if can_buy:
        return signs | {"kind.buy_button": 1}
    if layout.buy_buttons or has_notice(layout, "OutOfStock"):
        return signs | {"kind.not_on_sale": 1}
    return signs | {
        "kind.in_stock": has_notice(layout, "InStock"),
        "kind.enquiry_button": bool(words("kind.enquire").search(short)),
    }


def _content_signs(
    layout: Layout, specs: dict[str, str], is_field: Callable[[str], bool]
) -> dict[str, float]:
    keys = [label_key(label) for label in specs]
    goods = sum(describes_goods(key) or is_field(key) for key in keys)
    # Tabs above the details often look like a menu.
    short = (label_key(b.text) for b in layout.blocks[layout.headline or 0 :] if len(b.text) < 30)
    details = any(map(words("kind.details").fullmatch, short))
    labels = (re.split(" ?[:：]", block.text[:12]) for _, block in layout.near(60))
    return {
        "kind.product_code": any(SKU_LABEL.fullmatch(k) or MODEL_LABEL.fullmatch(k) for k in keys),
        "kind.spec_sheet": len(specs) >= 15 and (details or goods > 0),
        "kind.goods_specs": min(1, 0.3 * goods),
        "kind.details": details,
        "kind.catalogue_labels": any(
            rest and words("kind.catalogue").fullmatch(label) for label, *rest in labels
        ),
    }


def _address_has_name(layout: Layout) -> bool:
    """Whether the address ends in the words of the name, as those that shop software makes do."""
    if layout.headline is None:
        return False
    last = unquote(urlsplit(layout.page.url).path).rstrip("/").rpartition("/")[2]
    slug, name = (
        set(re.findall(r"[^\W_]+", text.lower()))
        for text in (last, layout.blocks[layout.headline].text)
    )
    return len(slug & name) * 2 > min(len(slug), len(name))


def _links_come_first(layout: Layout) -> bool:
    """Whether the name is followed by links to several products, as in a catalogue's section."""
    start = layout.headline or 0
    after = [block for block in layout.blocks[start + 1 :] if not block.aside][:20]
    links = {link.url for block in after for link in block.links} - {layout.page.url}
    return sum(map(addresses.is_product, links)) >= MANY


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
