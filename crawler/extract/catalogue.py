"""A shop's own list of its products, read as a listing whose cards say more than a page's do.

Records still come from the products' pages, so a list that is wrong costs only requests.
"""

import re
from typing import NamedTuple

from crawler.extract.cards import MAX_NAME, Card
from index.exchange.platforms import shopify, woocommerce
from index.offers import offers_of
from index.record import Record
from tussah_core.urls import clean_url, origin_of

_MAX_TEXT = 2000


class _Platform(NamedTuple):
    signs: tuple[bytes, ...]  # In any of a shop's pages.
    path: str
    paging: str  # With the most products that one answer may hold.


_SHOPIFY = _Platform(
    (b"cdn.shopify.com/", b"/cdn/shop/", b"Shopify.shop", b"Shopify.theme"),
    "/products.json",
    "limit=250&page=",
)
_WOOCOMMERCE = _Platform(
    (b"/plugins/woocommerce/", b"woocommerce-page", b"woocommerce-no-js", b"woocommerce-js"),
    "/wp-json/wc/store/v1/products",
    "per_page=100&page=",
)
LIST_PATHS = [f"{each.path}?{each.paging}" for each in (_SHOPIFY, _WOOCOMMERCE)]
_LIST = re.compile(rf"(?:{'|'.join(map(re.escape, LIST_PATHS))})\d+$")
_WORDPRESS_ROOT = re.compile(rb"""href=["']([^"'?]*)/wp-json/["']""")


def catalogue_of(url: str, body: bytes) -> str | None:
    """The first page of the product list of the shop that a page belongs to, if it has one."""
    if any(sign in body for sign in _SHOPIFY.signs):
        return f"{origin_of(url)}{_SHOPIFY.path}?{_SHOPIFY.paging}1"
    if any(sign in body for sign in _WOOCOMMERCE.signs):
        # WordPress may be in a folder of the site.
        root = found[1].decode(errors="replace") if (found := _WORDPRESS_ROOT.search(body)) else ""
        first = clean_url(f"{root}{_WOOCOMMERCE.path}?{_WOOCOMMERCE.paging}1", url)
        return first if first and origin_of(first) == origin_of(url) else None
    return None


def is_catalogue(url: str) -> bool:
    return _LIST.search(url) is not None


def read_catalogue(url: str, body: bytes) -> tuple[list[Card], str | None]:
    """Its cards and its next page. Only an empty page ends it, since a shop may give fewer."""
    if _SHOPIFY.path in url:
        records = shopify.read_products(body, origin_of(url), None)
    else:
        records = woocommerce.read_products(body)
    start, _, number = url.rpartition("=")
    return cards_of(records), f"{start}={int(number) + 1}" if records else None


def cards_of(records: list[Record]) -> list[Card]:
    return [
        Card(
            record.url,
            record.name[:MAX_NAME],
            text=" ".join([*record.specs.values(), record.text])[:_MAX_TEXT],
            categories=tuple(record.categories),
            amounts=tuple(offer.price for offer in offers_of(record).values()),
            sold_out=tuple(
                stock == "OutOfStock"
                for stock in (record.availability, *(one.availability for one in record.variants))
            ),
        )
        for record in records
        if record.url
    ]
