"""Tells which platform's export a file is, and how that platform's rows make up products."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from index.exchange.platforms import merchant, shopify, woocommerce
from index.exchange.platforms.values import Data, text
from index.exchange.values import BadRow
from index.record import Record
from tussah_core.messages import Message
from tussah_core.text.words import normalize

Placed = tuple[Message, dict[str, Any] | BadRow]

_COLUMNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_UNPUBLISHED = {
    "published": ("false", "0", "-1"),
    "status": ("draft", "archived", "unlisted"),
    "visibility": ("hidden",),
}


class Platform(NamedTuple):
    name: str  # Its table in shops.toml.
    id_keys: tuple[str, ...]  # A product's id is the first of these that it has.
    parent_key: str  # In a variant's row, what names its product. Empty if they share their id.
    read: Callable[[list[Data]], Record | None]

    def column(self, header: str) -> tuple[str, str] | None:
        """The reader's key for a column, and its meaning."""
        return _column(self.name, header)


class ShopFile(NamedTuple):
    platform: Platform
    rows: list[Placed]
    hidden: Collection[str] = ()  # Columns.


def _store_product(rows: list[Data]) -> Record | None:
    return woocommerce.read_product(rows[0], {text(row.get("id")): row for row in rows[1:]})


SHOPIFY = Platform("Shopify", ("handle",), "", shopify.read_export)
WOOCOMMERCE = Platform("WooCommerce", ("id",), "parent", woocommerce.read_export)
MERCHANT = Platform("Google Merchant", ("item_group_id", "id"), "", merchant.read_group)
SHOPIFY_JSON = Platform(
    "Shopify JSON", ("handle",), "", lambda rows: shopify.read_product(rows[0], None, None)
)
STORE_API = Platform("WooCommerce Store API", ("id",), "parent", _store_product)


@lru_cache(maxsize=4096)
def _column(platform: str, header: str) -> tuple[str, str] | None:
    words = normalize(header).strip().removeprefix("g:")
    if words.startswith("detail:"):
        return (header, "specs") if platform == MERCHANT.name else None
    for key, (meaning, pattern) in _COLUMNS[platform].items():
        if found := re.fullmatch(pattern, words.replace("_", " ")):
            return found.expand(key), meaning
    return None


def table_platform(header: list[str]) -> Platform | None:
    """A plain list may well have an id, a title and a price, so more than those is needed."""

    def keys(platform: Platform) -> set[str]:
        return {known[0] for title in header if (known := platform.column(title[:200]))}

    if (shop := keys(SHOPIFY)) >= {"handle", "price"} and shop & {"title", "option1"}:
        return SHOPIFY
    woo, feed = keys(WOOCOMMERCE), keys(MERCHANT)
    if woo >= {"type", "name", "price"} and woo & {"published", "parent", "in_stock", "id"}:
        return WOOCOMMERCE
    marks = feed & {"image_link", "gtin", "sale_price", "link", "availability"}
    is_marked = feed & {"item_group_id", "google_product_category"} or len(marks) > 2
    return MERCHANT if feed >= {"id", "title", "price"} and is_marked else None


def object_platform(first: Data) -> Platform | None:
    if {"handle", "title", "variants"} <= first.keys():
        return SHOPIFY_JSON
    return STORE_API if "permalink" in first and isinstance(first.get("prices"), dict) else None


def is_published(item: Data) -> bool:
    return not any(text(item.get(key)).lower() in no for key, no in _UNPUBLISHED.items())


def product_id(platform: Platform, item: Data) -> str:
    return next(filter(None, (text(item.get(key)) for key in platform.id_keys)), "")


def grouped(platform: Platform, items: list[Data]) -> Iterable[list[int]]:
    """The places of each product's rows. The one that describes it comes first."""
    groups: dict[object, list[int]] = {}
    if not platform.parent_key:
        for at, item in enumerate(items):
            # An item that repeats another's id is no variant of it.
            shared = text(item.get(platform.id_keys[0])) if platform is not SHOPIFY_JSON else ""
            groups.setdefault(shared or at, []).append(at)
        return groups.values()
    # An export names a parent by its SKU or as id:12, and the Store API by its id.
    names = {text(item.get("sku")): at for at, item in enumerate(items)}
    for form in ("id:{}", "{}") if platform is STORE_API else ("id:{}",):
        names |= {form.format(text(item.get("id"))): at for at, item in enumerate(items)}
    for at, item in enumerate(items):
        parent = text(item.get(platform.parent_key))
        first = names.get(parent, at) if parent not in ("", "0") else at
        if first != at and text(items[first].get(platform.parent_key)) not in ("", "0"):
            first = at
        group = groups.setdefault(first, [first])
        group += [at] * (at != first)
    return groups.values()
