"""What a page says of itself in JSON-LD, microdata and OpenGraph."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.evidence import Clue, squeeze
from crawler.extract.markup.items import (
    Item,
    address_of,
    items_in,
    json_items,
    microdata_items,
    text_of,
    types_of,
)
from crawler.extract.markup.offers import MarkupOffer, amount_of, offers_of, read_offer, stock_of
from crawler.extract.markup.products import find_products, own_products
from crawler.extract.markup.variants import read_variants, traits_of, variant_pages
from crawler.page import Page
from index.record import Variant
from tussah_core.messages import Message
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.sale_units import is_sample
from tussah_core.urls import clean_url

__all__ = ["Markup", "MarkupOffer", "read_markup"]


@dataclass(slots=True)
class Markup:
    types: set[str] = field(default_factory=set)  # Of the outermost items, in lower case.
    product: bool = False  # One product is described as this page's own.
    others: int = 0  # How many other products are described.
    offers: list[MarkupOffer] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    variant_urls: list[str] = field(default_factory=list)  # Of those described on other pages.
    describes_variant: bool = False  # A group is described with just one of its variants.
    group_url: str | None = None  # Of the group that the page's only variant belongs to.
    clues: dict[str, list[Clue]] = field(default_factory=dict)
    specs: dict[str, str] = field(default_factory=dict)
    trails: list[Item] = field(default_factory=list)  # JSON-LD's breadcrumb lists.

    def get(self, name: str) -> list[Clue]:
        return self.clues.get(name, [])

    def add(self, name: str, value: str, syntax: str, weight: float, key: str = "") -> None:
        if value:
            source = (
                Message("source.markup_key", syntax=syntax, key=key)
                if key
                else Message("source.markup", syntax=syntax)
            )
            self.clues.setdefault(name, []).append(Clue(value, source, weight))


def read_markup(page: Page, tree: LexborHTMLParser) -> Markup:
    markup = Markup()
    nodes = tree.css('script[type*="ld+json" i], [itemprop], [itemtype]')
    scripts = [node for node in nodes if node.tag == "script"]
    sources = {
        "JSON-LD": json_items([script.text() for script in scripts]),
        "microdata": microdata_items([node for node in nodes if node.tag != "script"]),
    }
    for item in sources["JSON-LD"]:
        found = [item, *items_in(item.get("breadcrumb"))]
        markup.trails += [one for one in found if "breadcrumblist" in types_of(one)]
    titles = [page.title, page.meta.get("og:title", "")]
    titles += [block.text for block in page.blocks if block.tag == "h1"][:5] if nodes else []
    for source, items in sources.items():
        markup.types.update(kind for item in items for kind in types_of(item))
        products = find_products(items)
        own = own_products(products, squeeze(" ".join(titles)))
        markup.others = max(markup.others, len(products) - len(own))
        markup.product |= bool(own)
        for product in own:
            _read_product(product, source, markup)
            _read_group(product, page, markup)
        if not products:
            for offer in (item for item in items if types_of(item) & {"offer", "loose"}):
                _read_product(offer | {"offers": offer, "name": None}, source, markup)
    _read_open_graph(page.meta, markup)
    return markup


def _read_product(product: Item, source: str, markup: Markup) -> None:
    members = [one for one in items_in(product.get("hasvariant")) if "offers" in one]
    # A group with one variant described is that variant's page.
    described = product | members[0] if len(members) == 1 else product
    for name, key, weight in (
        ("name", "name", 3),
        ("brand", "brand", 3),
        ("brand", "manufacturer", 1),
        ("image", "image", 3),
        ("category", "category", 1),
        ("sku", "sku", 4),
        ("sku", "productid", 2),
        ("sku", "productgroupid", 2),
        ("sku", "mpn", 1),
    ):
        markup.add(name, text_of(described.get(key)), source, weight, key)
    markup.specs |= traits_of(product) | traits_of(described)
    goods = [one for one in members if not is_sample(text_of(one.get("name")))] or members
    offers = [offer for one in (product, *goods) for offer in offers_of(one)] or [product]
    if len(offers) == 1:
        markup.add("sku", text_of(offers[0].get("sku")), source, 2, "offer")
    for offer in offers:
        markup.add("availability", text_of(offer.get("availability")), source, 1)
    # The price of a variant that is sold out is not one that a buyer can pay.
    if any(stock_of(offer) == "InStock" for offer in offers):
        offers = [offer for offer in offers if stock_of(offer) != "OutOfStock"]
    read = [one for offer in offers if (one := read_offer(offer, source))]
    # A shop lists its own currency first.
    currency = next((one.currency for one in read if one.currency), None)
    markup.offers += [one for one in read if one.currency in (currency, None)]
    if len(variants := read_variants(product, currency)) > max(len(markup.variants), 1):
        markup.variants = variants


def _read_group(product: Item, page: Page, markup: Markup) -> None:
    if members := items_in(product.get("hasvariant")):
        base = page.base or page.url
        markup.variant_urls = markup.variant_urls or variant_pages(product, base)
        markup.describes_variant = sum("offers" in one for one in members) == 1
        if markup.describes_variant and address_of(product):
            markup.group_url = clean_url(address_of(product), base)


def _read_open_graph(meta: dict[str, str], markup: Markup) -> None:
    def first(*names: str) -> str:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next((meta[key] for key in keys if key in meta), "")

    currency = currency_code(first("sale_price:currency", "price:currency", "currency").upper())
    if amount := amount_of(first("sale_price:amount", "price:amount", "price"), currency):
        markup.offers.append(MarkupOffer(amount, None, currency, None, "OpenGraph"))
    markup.add("availability", first("availability"), "OpenGraph", 1)
    markup.add("brand", first("brand"), "OpenGraph", 2)
    markup.add("sku", first("retailer_item_id", "sku"), "OpenGraph", 1.5)
    markup.add("image", first("image") or meta.get("twitter:image", ""), "OpenGraph", 2.5)
