"""The variants in a product's markup: a group's products, or one product's several offers."""

from crawler.extract.markup.items import Item, address_of, items_in, term_of, text_of
from crawler.extract.markup.offers import offers_of, read_offer, stock_of
from index.record import Variant
from index.variants import option_in
from tussah_core.urls import clean_url

_TRAITS = ("material", "color", "pattern", "size")


def traits_of(product: Item) -> dict[str, str]:
    traits = {key: value for key in _TRAITS if (value := text_of(product.get(key)))}
    for extra in items_in(product.get("additionalproperty")):
        if (label := text_of(extra.get("name"))) and (value := text_of(extra.get("value"))):
            traits[label] = f"{value} {text_of(extra.get('unittext'))}".strip()
    return traits


def read_variants(product: Item, currency: str | None) -> list[Variant]:
    if members := items_in(product.get("hasvariant")):
        pairs = [(member, offer) for member in members for offer in offers_of(member)]
    else:
        offers = [offer for offer in offers_of(product) if "offers" not in offer]
        # Offers that differ in seller or condition are of the same goods.
        for key in ("seller", "itemcondition"):
            if len({term_of(offer.get(key)) for offer in offers}) > 1:
                return []
        pairs = [(next(iter(items_in(one.get("itemoffered"))), one), one) for one in offers]
    found: dict[int, tuple[Variant, str]] = {}
    for goods, offer in pairs:
        read = read_offer(offer, "")
        if read and read.currency in (currency, None) and not read.min_order:
            sku = text_of([goods.get("sku"), offer.get("sku")]) or None
            variant = Variant(traits_of(goods), read.low, stock_of(offer), sku, read.unit)
            found.setdefault(id(goods), (variant, text_of([goods.get("name"), offer.get("name")])))
    variants = [variant for variant, _ in found.values()]
    shared = set.intersection(*(set(one.options.items()) for one in variants)) if variants else ()
    for variant, name in found.values():
        own = {
            k.capitalize() if k in _TRAITS else k: v
            for k, v in variant.options.items()
            if (k, v) not in shared
        }
        variant.options = own or option_in(name, text_of(product.get("name")))
    return variants


def variant_pages(product: Item, base: str) -> list[str]:
    """The addresses of the variants that a group only points to."""
    bare = [one for one in items_in(product.get("hasvariant")) if "offers" not in one]
    return [url for one in bare if address_of(one) and (url := clean_url(address_of(one), base))]
