"""What a page says of itself in JSON-LD, microdata and OpenGraph."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.evidence import Clue, share_in, squeeze
from crawler.page import Page
from tussah_core.messages import Message
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import parse_price
from tussah_core.trade.units import unit_name

Item = dict[str, Any]

MAX_ITEMS = 2000
MAX_VALUE = 2000
_GOODS = {"product", "productgroup", "productmodel", "individualproduct", "vehicle", "car"}
_GOODS_IF_OFFERED = {"book", "softwareapplication", "videogame", "course", "event", "movie"}
# Properties whose items are other products.
_OTHERS = {"isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "itemlistelement", "review"}
_UNIT_CODES = {"MTR": "m", "YRD": "yd", "KGM": "kg", "MTK": "m2", "LTR": "l", "TNE": "t"}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # JSON can spell these; a database cannot hold them.
_STRAY_COMMA = re.compile(r",\s*(?=[}\]])")


class Offer(NamedTuple):
    low: Decimal
    high: Decimal | None
    currency: str | None
    unit: str | None
    source: str  # The syntax of its markup, or its key in a script.


@dataclass(slots=True)
class Markup:
    types: set[str] = field(default_factory=set)  # Of the outermost items, in lower case.
    product: bool = False  # One product is described as this page's own.
    others: int = 0  # How many other products are described.
    offers: list[Offer] = field(default_factory=list)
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
        "JSON-LD": [item for script in scripts for item in _json_items(script.text())],
        "microdata": _microdata([node for node in nodes if node.tag != "script"]),
    }
    for item in sources["JSON-LD"]:
        found = [item, *_items(item.get("breadcrumb"))]
        markup.trails += [one for one in found if "breadcrumblist" in _types(one)]
    titles = [page.title, page.meta.get("og:title", "")]
    titles += [block.text for block in page.blocks if block.tag == "h1"][:5] if nodes else []
    for source, items in sources.items():
        markup.types.update(kind for item in items for kind in _types(item))
        products = list(_products(items))
        own = _own(products, squeeze(" ".join(titles)))
        markup.others = max(markup.others, len(products) - len(own))
        markup.product |= bool(own)
        for product in own:
            _read_product(product, source, markup)
        if not products:
            for offer in (item for item in items if _types(item) & {"offer", "loose"}):
                _read_product(offer | {"offers": offer, "name": None}, source, markup)
    _read_open_graph(page.meta, markup)
    return markup


def _json_items(text: str) -> list[Item]:
    start = re.search(r"[{]|\[\s*[{]", text)
    decoder = json.JSONDecoder(
        strict=False,
        parse_float=str,
        parse_int=str,
        object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
    )
    # What follows the value, such as `;` or the end of a comment, is ignored.
    for attempt in (text, _STRAY_COMMA.sub("", text)) if start else ():
        try:
            items = _items(decoder.raw_decode(attempt, start.start() if start else 0)[0])
        except (ValueError, RecursionError):
            continue
        return _linked([inner for item in items for inner in _items(item.get("@graph")) or [item]])
    return []


def _linked(items: list[Item]) -> list[Item]:
    """Puts the items of a graph in the place of references to them."""
    by_id = {item["@id"]: item for item in items if isinstance(item.get("@id"), str)}
    for item in items:
        for key in item.keys() & {"offers", "brand", "image"}:
            if references := [one for one in _items(item[key]) if one.keys() == {"@id"}]:
                targets = (by_id.get(_text(one["@id"]), {}) for one in references)
                item[key] = [target for target in targets if target is not item]
    return items


def _microdata(nodes: list[LexborNode]) -> list[Item]:
    """Items shaped like JSON-LD's, except that a plain value is still its element."""
    loose: Item = {"@type": "loose"}
    outermost: list[Item] = [loose]
    scopes: dict[int, Item] = {}
    for node in nodes[:MAX_ITEMS]:
        attrs = node.attrs
        value: Item | LexborNode = node
        if "itemtype" in attrs:
            value = scopes[node.mem_id] = {"@type": attrs.get("itemtype")}
        if names := (attrs.get("itemprop") or "").lower().split():
            parent = node.parent
            while parent is not None and parent.mem_id not in scopes:
                parent = parent.parent
            for name in names:
                (scopes[parent.mem_id] if parent else loose).setdefault(name, []).append(value)
        elif isinstance(value, dict):
            outermost.append(value)
    if len(loose.get("price", ())) > 2:
        loose.clear()  # These are a list's prices.
    return outermost


def _items(value: object) -> list[Item]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _text(value: object) -> str:
    if isinstance(value, list):
        return next(filter(None, map(_text, value[:5])), "")
    if isinstance(value, dict):
        return _text([value.get(key) for key in ("name", "url", "contenturl", "@value")])
    if isinstance(value, LexborNode):
        attrs = value.attrs
        address = attrs.get("href") if value.tag != "a" else None
        value = attrs.get("content") or address or attrs.get("src") or value.text()
    if not isinstance(value, str):
        return ""
    return " ".join(_UNSTORABLE.sub("", html.unescape(value[:MAX_VALUE])).split())


def _types(item: Item) -> set[str]:
    named = item.get("@type")
    kinds = named if isinstance(named, list) else [named]
    return {
        re.split("[/:#]", kind.strip(" /"))[-1].lower() for kind in kinds if isinstance(kind, str)
    }


def _products(items: list[Item]) -> Iterator[Item]:
    """Every product, at any depth. One that is listed or related is marked `@other`."""
    pending = [(item, False) for item in reversed(items)]
    for _ in range(MAX_ITEMS):
        if not pending:
            return
        item, other = pending.pop()
        kinds = _types(item)
        if kinds & _GOODS or (kinds & _GOODS_IF_OFFERED and "offers" in item):
            yield item | {"@other": other}
            continue
        for key, value in item.items():
            listed = other or key in _OTHERS or key == "itemreviewed"
            pending += [(inner, listed) for inner in reversed(_items(value))]


def _own(products: list[Item], titles: str) -> list[Item]:
    """The descriptions of the page's own product: those whose name its titles repeat."""
    named = [(squeeze(_text(item.get("name"))), item) for item in products if not item["@other"]]
    if len(products) == 1 and named:
        name = named[0][0]
        return products if not name or not titles or share_in(name, titles) > 0.3 else []
    scores = [share_in(name, titles) for name, _ in named]
    best = max(scores, default=0)
    if best < (0.6 if len({name for name, _ in named}) <= 2 else 0.9):
        return [item for name, item in named if not name and len(named) <= 2]
    longest = max((name for (name, _), s in zip(named, scores, strict=True) if s == best), key=len)
    return [item for name, item in named if name == longest]


def _read_product(product: Item, source: str, markup: Markup) -> None:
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
        markup.add(name, _text(product.get(key)), source, weight, key)
    for key in ("material", "color", "pattern", "size"):
        if value := _text(product.get(key)):
            markup.specs[key] = value
    for extra in _items(product.get("additionalproperty")):
        if (label := _text(extra.get("name"))) and (value := _text(extra.get("value"))):
            markup.specs[label] = f"{value} {_text(extra.get('unittext'))}".strip()
    variants = [product, *_items(product.get("hasvariant"))]
    offers = [offer for one in variants for offer in _items(one.get("offers"))] or [product]
    offers += [
        inner for offer in offers if offer is not product for inner in _items(offer.get("offers"))
    ]
    if len(offers) == 1:
        markup.add("sku", _text(offers[0].get("sku")), source, 2, "offer")
    states = [_text(offer.get("availability")) for offer in offers]
    for state in states:
        markup.add("availability", state, source, 1)
    # The price of a variant that is sold out is not one that a buyer can pay.
    on_sale = [o for o, state in zip(offers, states, strict=True) if "OutOfStock" not in state]
    for offer in on_sale if any("InStock" in state for state in states) else offers:
        _read_offer(offer, source, markup)


def _read_offer(offer: Item, source: str, markup: Markup) -> None:
    # A specification with a type is a list price or the like.
    details = [
        detail
        for detail in _items(offer.get("pricespecification"))
        if not re.search("List|Strike|MSRP|SRP|Installment", _text(detail.get("pricetype")))
    ]
    for part in (offer, *details):
        currency = currency_code(_text([part.get("pricecurrency"), offer.get("pricecurrency")]))
        if low := _amount(_text(part.get("price")), currency) or _amount(
            _text(part.get("lowprice")), currency
        ):
            high = _amount(_text(part.get("highprice")), currency)
            unit = _UNIT_CODES.get(_text(part.get("unitcode"))) or _text(part.get("unittext"))
            high = high if high and high > low else None
            markup.offers.append(Offer(low, high, currency, unit_name(unit) or None, source))
            return


def _amount(text: str, currency: str | None) -> Decimal | None:
    # The standards say that a dot is a decimal point, so 3.350 is 3.35 in any country.
    if re.fullmatch(r"\d{1,12}(\.\d{1,20})?", text):
        return round(Decimal(text), 6).normalize() + 0
    return parse_price(text, currency).amount


def _read_open_graph(meta: dict[str, str], markup: Markup) -> None:
    def first(*names: str) -> str:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next((meta[key] for key in keys if key in meta), "")

    currency = currency_code(first("sale_price:currency", "price:currency", "currency"))
    if amount := _amount(first("sale_price:amount", "price:amount", "price"), currency):
        markup.offers.append(Offer(amount, None, currency, None, "OpenGraph"))
    markup.add("availability", first("availability"), "OpenGraph", 1)
    markup.add("brand", first("brand"), "OpenGraph", 2)
    markup.add("sku", first("retailer_item_id", "sku"), "OpenGraph", 1.5)
    markup.add("image", first("image") or meta.get("twitter:image", ""), "OpenGraph", 2.5)
