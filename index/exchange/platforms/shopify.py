"""Shopify's products, from /products.json, from the JSON in a product's page, or from an export."""

import re
from urllib.parse import quote

from index.exchange.platforms.values import (
    Data,
    amount,
    listed,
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
from tussah_core.urls import clean_url

# Shopify's own attributes, which the shop's filters show. Other metafields may be private.
_METAFIELD = re.compile(r"(.+) \(product\.metafields\.shopify\..+\)")


def read_products(body: bytes, origin: str, currency: str | None) -> list[Record]:
    """One page of /products.json, which names neither the shop nor its currency."""
    products = mapping(parse_json(body, "Shopify")).get("products")
    if not isinstance(products, list):
        raise TussahError("platform.no_products", platform="Shopify")
    records = (read_product(product, origin, currency) for product in objects(products))
    return [record for record in records if record]


def read_product(product: Data, origin: str | None, currency: str | None) -> Record | None:
    """A file does not say which shop it is from, and so has no `origin`."""
    handle, name = text(product.get("handle")), text(product.get("title"))
    url = clean_url(f"/products/{quote(handle)}", origin) if origin else None
    if not (name and handle) or (origin and not url):
        return None
    record = Record(id_for(url) if url else handle, url, "product", name)
    record.text = prose(product.get("body_html") or product.get("description"))
    record.brand = text(product.get("vendor")) or None
    if category := text(product.get("product_type") or product.get("type")):
        record.categories = [category]
    tags = product.get("tags")
    if tags := text(tags) or ", ".join(filter(None, map(text, listed(tags)))):
        record.specs["Tags"] = tags
    for image in listed(product.get("images"))[:1]:
        address = text(mapping(image).get("src") or image)
        record.image = clean_url(address, url or "https://cdn.shopify.com") if address else None
    record.unit = described_unit(record)
    set_variants(record, read_variants(product))
    record.currency = currency if record.price else None
    return record


def read_export(rows: list[Data]) -> Record | None:
    """A product's rows in an export. The first describes it, and some only add a picture."""
    first = rows[0]
    product = first | {
        "product_type": first.get("type") or text(first.get("category")).rpartition("> ")[2],
        "images": [row["image"] for row in rows if row.get("image")],
        "options": [first.get(f"option{n} name") for n in (1, 2, 3)],
        "variants": [
            row | {"available": _is_available(row)}
            for row in rows
            if row.get("price") or row.get("option1") or row.get("sku")
        ],
    }
    if record := read_product(product, None, None):
        for key, value in first.items():
            if (field := _METAFIELD.fullmatch(key)) and text(value):
                record.specs[field[1].capitalize()] = text(value).replace("; ", ", ")
    return record


def _is_available(row: Data) -> bool | None:
    untracked = "tracker" in row and not row["tracker"]
    if untracked or text(row.get("policy")).lower() in ("continue", "true"):
        return True
    return not re.match(r"-|0+(\.0+)?$", count) if (count := text(row.get("count"))) else None


def read_variants(product: Data) -> list[Variant]:
    options = listed(product.get("options"))
    labels = [text(mapping(option).get("name") or option) for option in options]
    return [_variant(one, labels) for one in objects(product.get("variants"))]


def _variant(variant: Data, labels: list[str]) -> Variant:
    values = [text(variant.get(f"option{n}")) for n in (1, 2, 3)]
    if not any(values):
        title = text(variant.get("public_title", variant.get("title")))
        parts = title.split(" / ")
        values = parts if len(parts) == len(labels) else [title]
    options = {
        (labels[at] if at < len(labels) else "") or f"Option {at + 1}": value
        for at, value in enumerate(values)
        if value and value != "Default Title"
    }
    # Pages count in hundredths, even of a yen. The catalogue writes whole units, as strings.
    price = variant.get("price")
    price = amount(price, 2 if isinstance(price, int) else 0)
    return Variant(
        options, price, stock(variant.get("available")), text(variant.get("sku")) or None
    )
