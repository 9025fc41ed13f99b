import json
import random
from decimal import Decimal

import pytest

from index.exchange.platforms import merchant, shopify, woocommerce
from index.record import id_for
from tussah_core.errors import TussahError

ORIGIN = "https://shop.example"
VELVET = {
    "handle": "velvet",
    "title": "Silk velvet",
    "body_html": "<p>Deep <b>pile</b>.</p><p>Sold by the metre.</p><script>x()</script>",
    "vendor": "Mill",
    "product_type": "Fabric",
    "tags": ["silk", "blue"],
    "images": [{"src": "//cdn.example/v.jpg"}],
    "options": [{"name": "Cut"}],
    "variants": [
        {"option1": "Swatch", "price": "1.50", "available": True, "sku": "S"},
        {"option1": "Metre", "price": "48.00", "available": True},
        {"option1": "10 m bolt", "price": "400.00", "available": False},
    ],
}
TEA = {
    "id": 1,
    "name": "Earl &amp; Grey tea",
    "permalink": f"{ORIGIN}/product/grey/",
    "prices": {
        "price": "400",
        "price_range": {"min_amount": "400", "max_amount": "1500"},
        "currency_code": "GBP",
        "currency_minor_unit": 2,
    },
    "categories": [{"name": "Tea"}],
    "attributes": [{"name": "Size", "terms": [{"name": "50 g", "slug": "50-g"}]}],
    "variations": [
        {"id": 2, "attributes": [{"name": "Size", "value": "50-g"}]},
        {"id": 3, "attributes": [{"name": "Size", "value": "250g"}]},
    ],
    "is_in_stock": True,
}


def encoded(data):
    return json.dumps(data).encode()


def test_shopify_catalogue():
    (record,) = shopify.read_products(encoded({"products": [VELVET]}), ORIGIN, "GBP")
    assert (record.url, record.id) == (f"{ORIGIN}/products/velvet", id_for(record.url))
    assert (record.price, record.price_max, record.currency, record.unit) == (48, None, "GBP", "m")
    assert record.text == "Deep pile.\nSold by the metre."
    assert (record.brand, record.categories) == ("Mill", ["Fabric"])
    assert (record.specs, record.image) == ({"Tags": "silk, blue"}, "https://cdn.example/v.jpg")
    units = [(one.sample, one.unit) for one in record.variants]
    assert units == [(True, "piece"), (False, None), (False, "10 m")]


def test_shopify_page_counts_in_cents():
    variants = [{"option1": "Default Title", "price": 1250, "available": False, "sku": "A"}]
    record = shopify.read_product(VELVET | {"variants": variants}, ORIGIN, "USD")
    assert (record.price, record.sku, record.variants) == (Decimal("12.5"), "A", [])
    assert record.availability == "OutOfStock"


def test_store_api_gives_a_range_until_the_variations_are_known():
    (record,) = woocommerce.read_products(encoded([TEA]))
    assert (record.name, record.price, record.price_max) == ("Earl & Grey tea", 4, 15)
    assert (record.currency, record.variants) == ("GBP", [])
    variations = [
        {"id": 2, "prices": {"price": "400"}, "is_in_stock": False},
        {"id": 3, "prices": {"price": "1500"}, "is_in_stock": True},
    ]
    (record,) = woocommerce.read_products(encoded([TEA]), [encoded(variations)])
    assert (record.price, record.price_max, record.unit) == (15, None, "250 g")
    assert record.variants[0].options == {"Size": "50 g"}


def test_store_api_minor_units_and_price_suffix():
    prices = {"price": "1900", "currency_code": "JPY", "currency_minor_unit": 0}
    product = TEA | {"prices": prices, "variations": [], "price_html": "<b>&yen;1,900</b> / kg"}
    (record,) = woocommerce.read_products(encoded([product]))
    assert (record.price, record.currency, record.unit) == (1900, "JPY", "kg")


ITEMS = [
    {"id": "1", "title": "Silk scarf - Red", "color": "Red", "price": "49.00 USD"}
    | {"sale_price": "39.00 USD", "sale_price_effective_date": ""},
    {"id": "2", "title": "Silk scarf - Blue", "color": "Blue", "price": "59.00 USD"}
    | {
        "sale_price": "9.00 USD",
        "sale_price_effective_date": "2001-01-01T00:00Z/2001-02-01T00:00Z",
    },
]
ITEMS = [
    item
    | {"item_group_id": "g", "link": f"{ORIGIN}/scarf?v={item['id']}", "availability": "in stock"}
    | {"product_type": "Clothes > Scarves"}
    for item in ITEMS
]


def feed(form):
    if form == "tsv":
        return "\n".join("\t".join(row) for row in [ITEMS[0], *(i.values() for i in ITEMS)])
    bodies = ["".join(f"<g:{k}>{v}</g:{k}>" for k, v in item.items()) for item in ITEMS]
    space = 'xmlns:g="http://base.google.com/ns/1.0"'
    if form == "rss":
        return f"<rss {space}><channel><item>{'</item><item>'.join(bodies)}</item></channel></rss>"
    entries = "</entry><entry>".join(bodies)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {space}><entry>{entries}</entry></feed>'


@pytest.mark.parametrize("form", ["rss", "atom", "tsv"])
def test_merchant_feed(form):
    (record,) = merchant.read_feed(feed(form).encode())
    assert (record.name, record.url) == ("Silk scarf", f"{ORIGIN}/scarf")
    assert (record.price, record.price_max, record.currency) == (39, 59, "USD")
    assert (record.categories, record.availability) == (["Clothes", "Scarves"], "InStock")
    assert [one.options for one in record.variants] == [{"Color": "Red"}, {"Color": "Blue"}]


@pytest.mark.parametrize("body", [b"", b"<html><p>", b"<rss/>", b'{"code": 1}', b"\xff\xfe\0"])
def test_what_is_no_catalogue_is_refused(body):
    readers = [woocommerce.read_products, merchant.read_feed]
    for read in [*readers, lambda body: shopify.read_products(body, ORIGIN, None)]:
        with pytest.raises(TussahError, match=r"\.$"):
            read(body)


def damaged(value, rng):
    if rng.random() < 0.1:
        return rng.choice([None, True, -1, 1e300, "", "NaN", [], {}, [[1]], {"name": []}])
    if isinstance(value, dict):
        return {key: damaged(inner, rng) for key, inner in value.items()}
    return [damaged(inner, rng) for inner in value] if isinstance(value, list) else value


def test_values_of_the_wrong_type_give_no_false_price():
    rng = random.Random(0)
    for _ in range(300):
        records = shopify.read_products(encoded({"products": [damaged(VELVET, rng)]}), ORIGIN, None)
        records += woocommerce.read_products(encoded([damaged(TEA, rng)]))
        assert {record.price for record in records} <= {None, Decimal("1.5"), 4, 48, 400}
