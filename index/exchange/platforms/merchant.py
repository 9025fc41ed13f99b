"""Google Merchant Center's product feeds, in RSS, Atom or tab-separated text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import takewhile

from lxml import etree

from index.exchange.platforms.values import is_now, prose, text
from index.record import Availability, Record, Variant, id_for
from index.variants import described_unit, option_in, set_variants
from tussah_core.errors import TussahError
from tussah_core.trade.prices import Price, parse_price
from tussah_core.trade.sale_units import labelled_unit
from tussah_core.urls import clean_url

Item = dict[str, str]

_NAMESPACE = "base.google.com/ns/1.0"
_OPTIONS = ("color", "size", "material", "pattern", "gender", "age_group")
_DETAIL = "detail:"  # Starts the key of each product_detail.
_STOCK: dict[str, Availability] = {
    "in_stock": "InStock",
    "limited_availability": "InStock",
    "preorder": "InStock",
    "backorder": "InStock",
    "out_of_stock": "OutOfStock",
}


def is_feed(body: bytes) -> bool:
    start = body[:2000].replace(b"\0", b"").lower()
    columns = set(start.partition(b"\n")[0].strip().split(b"\t"))
    return _NAMESPACE.encode() in start or {b"title", b"link"} <= columns


def read_feed(body: bytes) -> list[Record]:
    """A record for each item, or for each group of items that share an item_group_id."""
    is_xml = body.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    groups: dict[object, list[Item]] = {}
    for at, item in enumerate(xml_items(body) if is_xml else _rows(body)):
        if text(item.get("title")):
            groups.setdefault(item.get("item_group_id") or at, []).append(item)
    records: dict[str, Record] = {}
    for items in groups.values():
        record = read_group(items)
        if record.id in records:  # Several products on one page.
            record.id = id_for(f"{record.url}#{items[0].get('id') or record.name}")
        records[record.id] = record
    return list(records.values())


def xml_items(body: bytes) -> Iterator[Item]:
    try:
        root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise TussahError("platform.not_xml", line=error.lineno) from None
    if not any(_NAMESPACE in str(node.tag) for node in root.iter()):
        raise TussahError("platform.no_products", platform="Google Merchant")
    for entry in root.iter("{*}item", "{*}entry"):
        item: Item = {}
        for node in entry.iterchildren("{*}*"):
            key = node.tag.rpartition("}")[2]
            value = node.get("href") or "".join(node.itertext())
            if key == "product_detail":
                key = _DETAIL + node.findtext("{*}attribute_name", "")
                value = node.findtext("{*}attribute_value", "")
            if node.get("rel", "alternate") == "alternate":
                item.setdefault("description" if key == "summary" else key, value.strip())
        yield item


def _rows(body: bytes) -> Iterator[Item]:
    try:
        content = body.decode("utf-16" if body[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        content = body.decode("latin-1")  # The only other encoding that Google accepts.
    try:
        head, *rows = [*csv.reader(io.StringIO(content, newline=""), delimiter="\t")] or [[]]
    except csv.Error:
        head, rows = [], []
    keys = [_key(label) for label in head]
    if not {"title", "price"} <= set(keys):
        raise TussahError("platform.no_products", platform="Google Merchant")
    for row in rows:
        yield dict(zip(keys, map(str.strip, row), strict=False))


def _key(label: str) -> str:
    return label.strip().lower().removeprefix("g:").replace(" ", "_")


def read_group(items: list[Item]) -> Record:
    """One product, from the items that are its variants."""
    details = re.findall(r"[^:,]*:([^:,]+):([^:,]+)", items[0].get("product_detail", "")[:5000])
    first = items[0] | {_DETAIL + label: value for label, value in details}
    url, name = _address(items), _name(items)
    key = url or f"merchant:{first.get('item_group_id') or first.get('id') or name}"
    record = Record(id_for(key), url, "product", name, prose(first.get("description")))
    record.brand = text(first.get("brand")) or None
    record.image = clean_url(first.get("image_link", ""))
    path = text(first.get("product_type") or first.get("google_product_category"))
    record.categories = [] if path.isdecimal() else re.findall(r"[^>\s](?:[^>]*[^>\s])?", path)
    varying = [key for key in _OPTIONS if len({item.get(key) for item in items}) > 1]
    shared = {*_OPTIONS, *(("gtin", "mpn") if len(items) == 1 else ())} - {*varying}
    specs = {_label(k): text(v) for k, v in first.items() if k in shared or k.startswith(_DETAIL)}
    record.specs = {label: value for label, value in specs.items() if label and value}
    record.unit = described_unit(record)
    prices = [_price(item) for item in items]
    currency = next((price.currency for price in prices if price.currency), None)
    variants = [
        Variant(
            _options(item, varying, name),
            price.amount,
            _STOCK.get(_key(item.get("availability", ""))),
            text(item.get("id")) or None,
            labelled_unit([("unit", item.get("unit_pricing_measure", ""))]),
        )
        for item, price in zip(items, prices, strict=True)
        if price.currency in (currency, None)
    ]
    set_variants(record, variants)
    record.currency = currency if record.price else None
    return record


def _label(key: str) -> str:
    if key.startswith(_DETAIL):
        return text(key.removeprefix(_DETAIL))
    return key.upper() if key in ("gtin", "mpn") else key.replace("_", " ").capitalize()


def _options(item: Item, varying: list[str], name: str) -> dict[str, str]:
    options = {_label(key): text(item[key]) for key in varying if item.get(key)}
    return options or option_in(text(item["title"]), name)


def _address(items: list[Item]) -> str | None:
    """The page that a group shares, without the parameters that choose a variant."""
    links = [link for item in items if (link := clean_url(item.get("link", "")))]
    parts = [link.partition("?") for link in links]
    if len({path for path, _, _ in parts}) != 1:
        return links[0] if links else None
    shared = [p for p in parts[0][2].split("&") if all(p in q.split("&") for _, _, q in parts)]
    kept = [p for p in shared if not p.startswith(("variant=", "attribute_"))]
    return clean_url(f"{parts[0][0]}?{'&'.join(kept)}")


def _name(items: list[Item]) -> str:
    """The whole words that a group's titles begin with."""
    titles = [text(item["title"]) for item in items]
    columns = zip(*(title.split() for title in titles), strict=False)
    shared = " ".join(words[0] for words in takewhile(lambda w: len(set(w)) == 1, columns))
    return shared.rstrip(" -–,/|(") if len(shared) * 3 > len(titles[0]) else titles[0]


def _price(item: Item) -> Price:
    sale = parse_price(item.get("sale_price", ""))
    start, _, end = item.get("sale_price_effective_date", "").partition("/")
    if sale.amount and is_now(start, end):
        return sale
    return parse_price(item.get("price", ""))
