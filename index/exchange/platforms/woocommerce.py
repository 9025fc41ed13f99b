"""WooCommerce's products, from its Store API at /wp-json/wc/store/v1/products or an export."""

import re
from collections.abc import Iterable
from decimal import Decimal

from index.exchange.platforms.values import (
    Data,
    amount,
    is_now,
    mapping,
    objects,
    parse_json,
    prose,
    stock,
    text,
)
from index.record import Record, Variant, id_for
from index.variants import described_unit, set_variants
from tussah_core.errors import TussahError
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import MAX_PRICE_TEXT, find_money, tidy
from tussah_core.urls import clean_url

_DESCRIPTIONS = ("short_description", "description")


def read_products(body: bytes, variations: Iterable[bytes] = ()) -> list[Record]:
    """One page of products.

    A product lists its variants without their prices or stock. Those are in `variations`, the
    answers to `?type=variation`. Without them, a product whose prices differ has only their range.
    """
    known = {text(one.get("id")): one for page in variations for one in _products(page)}
    records = (read_product(product, known) for product in _products(body))
    return [record for record in records if record and record.url]


def read_export(rows: list[Data]) -> Record | None:
    """A product's row in an export, and then the rows of its variations."""
    product, *variations = map(_as_in_store, rows)
    # The shop does not offer a variation without a price.
    known = {str(at): one for at, one in enumerate(variations) if one["prices"]["price"]}
    product["variations"] = [
        {"id": at, "attributes": [a | {"value": a["written"]} for a in one["attributes"]]}
        for at, one in known.items()
    ]
    product["attributes"] = [one for one in product["attributes"] if one["visible"]]
    return read_product(product, known)


def _as_in_store(row: Data) -> Data:
    def terms(key: str) -> list[Data]:
        names = re.split(r"(?<!\\), ?| > ", str(row.get(key) or ""))
        return [{"name": name.replace("\\,", ",")} for name in dict.fromkeys(names)]

    attributes = [
        {
            "name": row[key],
            "terms": terms(f"attribute {n[1]} values"),
            "written": text(row.get(f"attribute {n[1]} values")).replace("\\,", ","),
            "visible": row.get(f"attribute {n[1]} visible") != "0",
        }
        for key in row
        if (n := re.fullmatch(r"attribute (\d+) name", key)) and row[key]
    ]
    on_sale = row.get("sale_price") and is_now(row.get("sale_start"), row.get("sale_end"))
    states = {"1": True, "backorder": True, "0": False}
    return row | {
        **{k: str(row.get(k) or "").replace("\\n", "\n") for k in _DESCRIPTIONS},
        **{key: terms(key) for key in ("categories", "tags", "brands")},
        "images": [{"src": one["name"]} for one in terms("images")],
        "attributes": attributes,
        "prices": {
            "price": row.get("sale_price" if on_sale else "price"),
            "currency_minor_unit": 0,
        },
        "is_in_stock": states.get(row.get("in_stock", "")),
    }


def _products(body: bytes) -> list[Data]:
    products = parse_json(body, "WooCommerce")
    if not isinstance(products, list):
        raise TussahError("platform.no_products", platform="WooCommerce")
    return objects(products)


def read_product(product: Data, known: dict[str, Data]) -> Record | None:
    """`known` has its variations by id."""
    name, url = text(product.get("name")), clean_url(text(product.get("permalink")))
    if not name:
        return None
    record = Record(id_for(url or name), url, "product", name, sku=text(product.get("sku")) or None)
    parts = (prose(product.get(key)) for key in _DESCRIPTIONS)
    record.text = "\n".join(filter(None, parts))
    record.brand = next(iter(_names(product.get("brands"))), None)
    record.categories = _names(product.get("categories"))
    images = (clean_url(text(image.get("src"))) for image in objects(product.get("images")))
    record.image = next(images, None)
    attributes = objects(product.get("attributes"))
    specs = [(text(one.get("name")), _names(one.get("terms"))) for one in attributes]
    specs.append(("Tags", _names(product.get("tags"))))
    record.specs = {label: ", ".join(values) for label, values in specs if label and values}
    prices = mapping(product.get("prices"))
    span = mapping(prices.get("price_range"))
    record.price = _price(span.get("min_amount") or prices.get("price"), prices)
    high = _price(span.get("max_amount"), prices)
    record.price_max = high if high and record.price and high > record.price else None
    record.availability = stock(product.get("is_in_stock"))
    least = amount(mapping(product.get("add_to_cart")).get("minimum"))
    record.min_order = least if least != 1 else None
    # What a shop adds to its prices, such as "per metre", is only in their HTML.
    shown = find_money(tidy(prose(product.get("price_html"))[:MAX_PRICE_TEXT]))
    units = (one.unit for one in shown if record.price in (one.low, one.high))
    record.unit = next(filter(None, units), None) or described_unit(record)
    variants = [_variant(one, attributes, known) for one in objects(product.get("variations"))]
    if not record.price_max:
        for variant in variants:
            variant.price = variant.price or record.price
    if all(variant.price for variant in variants):
        set_variants(record, variants)
    record.currency = currency_code(text(prices.get("currency_code"))) if record.price else None
    return record


def _variant(variation: Data, attributes: list[Data], known: dict[str, Data]) -> Variant:
    names = {
        (text(attribute.get("name")), text(term.get("slug"))): text(term.get("name"))
        for attribute in attributes
        for term in objects(attribute.get("terms"))
    }
    chosen = [
        (text(a.get("name")), text(a.get("value"))) for a in objects(variation.get("attributes"))
    ]
    options = {label: names.get((label, slug), slug) for label, slug in chosen if slug}
    own = known.get(text(variation.get("id")), {})
    prices = mapping(own.get("prices"))
    price, sku = _price(prices.get("price"), prices), text(own.get("sku")) or None
    return Variant(options, price, stock(own.get("is_in_stock")), sku)


def _price(value: object, prices: Data) -> Decimal | None:
    places = prices.get("currency_minor_unit")
    return amount(value, places if isinstance(places, int) and 0 <= places <= 8 else 2)


def _names(terms: object) -> list[str]:
    return [name for term in objects(terms) if (name := text(term.get("name")))]
