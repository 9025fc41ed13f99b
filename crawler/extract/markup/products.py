"""Which of the products in a page's markup is its own, and which are variants of it."""

from collections.abc import Iterator

from crawler.extract.evidence import share_in, squeeze
from crawler.extract.markup.items import MAX_ITEMS, Item, items_in, text_of, types_of

_GOODS = {"product", "productgroup", "productmodel", "individualproduct", "vehicle", "car"}
_GOODS_IF_OFFERED = {"book", "softwareapplication", "videogame", "course", "event", "movie"}
# Properties whose items are other products.
_OTHERS = {"isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "itemlistelement", "review"}


def find_products(items: list[Item]) -> list[Item]:
    """Every product. One that names its group is moved into that group's `hasvariant`."""
    found = list({id(item): item for item in _products(items)}.values())
    groups = {
        name: item
        for item in found
        if "productgroup" in types_of(item)
        for key in ("@id", "productgroupid")
        if (name := text_of(item.get(key)))
    }
    products = {id(item): item for item in found}
    for item in found:
        named = next(iter(items_in(item.get("isvariantof"))), {})
        keys = [named.get("@id"), named.get("productgroupid"), item.get("inproductgroupwithid")]
        key = text_of([*keys, item.get("isvariantof"), named.get("url")])
        if key and not item["@other"] and (group := groups.setdefault(key, named)) is not item:
            products.setdefault(id(group), group).setdefault("@other", False)
            group.setdefault("name", item.get("name"))
            others = [one for one in items_in(group.get("hasvariant")) if one is not item]
            group["hasvariant"] = [*others, item]
    members = {id(one) for item in products.values() for one in items_in(item.get("hasvariant"))}
    return [item for key, item in products.items() if key not in members]


def _products(items: list[Item]) -> Iterator[Item]:
    """Every product, at any depth. One that is listed or related is marked `@other`."""
    pending = [(item, False) for item in reversed(items)]
    for _ in range(MAX_ITEMS):
        if not pending:
            return
        item, other = pending.pop()
        kinds = types_of(item)
        if kinds & _GOODS or (kinds & _GOODS_IF_OFFERED and "offers" in item):
            item.setdefault("@other", other)
            yield item
            continue
        for key, value in item.items():
            listed = other or key in _OTHERS or key == "itemreviewed"
            pending += [(inner, listed) for inner in reversed(items_in(value))]


def own_products(products: list[Item], titles: str) -> list[Item]:
    """The descriptions of the page's own product: those whose name its titles repeat."""
    named = [(_name(item, titles), item) for item in products if not item["@other"]]
    if len(products) == 1 and named:
        name = named[0][0]
        return products if not name or not titles or share_in(name, titles) > 0.3 else []
    scores = [share_in(name, titles) for name, _ in named]
    best = max(scores, default=0)
    if best < (0.6 if len({name for name, _ in named}) <= 2 else 0.9):
        return [item for name, item in named if not name and len(named) <= 2]
    longest = max((name for (name, _), s in zip(named, scores, strict=True) if s == best), key=len)
    return [item for name, item in named if name == longest]


def _name(product: Item, titles: str) -> str:
    """A product's name, or else that of the variant which the page is named after."""
    variants = items_in(product.get("hasvariant"))[:200]
    names = [squeeze(text_of(one.get("name"))) for one in (product, *variants)]
    return next((name for name in names if len(name.encode()) > 8 and name in titles), names[0])
