"""JSON-LD and microdata as plain items: dictionaries with lower-case keys."""

import html
import json
import re
from typing import Any

from selectolax.lexbor import LexborNode

from crawler.extract.literals import literal_at

Item = dict[str, Any]

MAX_ITEMS = 2000
MAX_VALUE = 2000
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # JSON can spell these; a database cannot hold them.
_LINKS = {"offers", "brand", "image", "hasvariant", "isvariantof", "pricespecification"}
_DECODER = json.JSONDecoder(
    strict=False,
    parse_float=str,
    parse_int=str,
    object_pairs_hook=lambda pairs: {key.lower(): value for key, value in pairs},
)


def json_items(scripts: list[str]) -> list[Item]:
    """The outermost items of a page's scripts, with each reference replaced by what it names."""
    items = [
        inner
        for script in scripts
        if (start := re.search(r"[{]|\[\s*[{\[]", script))
        for item in items_in(literal_at(script, start.start(), _DECODER))
        for inner in items_in(item.get("@graph")) or [item]
    ]
    by_id = {item["@id"]: item for item in items if isinstance(item.get("@id"), str)}
    for item in items:
        for key in item.keys() & _LINKS:
            if references := [one for one in items_in(item[key]) if one.keys() <= {"@id", "@type"}]:
                targets = (by_id.get(text_of(one.get("@id")), one) for one in references)
                item[key] = [target for target in targets if target is not item]
    return items


def microdata_items(nodes: list[LexborNode]) -> list[Item]:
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


def items_in(value: object) -> list[Item]:
    """The items of a property, which may hold one, a list, or a list of lists."""
    if not isinstance(value, list):
        return [value] if isinstance(value, dict) else []
    flat = (one for inner in value for one in (inner if isinstance(inner, list) else [inner]))
    return [one for one in flat if isinstance(one, dict)]


def text_of(value: object) -> str:
    if isinstance(value, list):
        return next(filter(None, map(text_of, value[:5])), "")
    if isinstance(value, dict):
        return text_of([value.get(key) for key in ("name", "url", "contenturl", "@value")])
    if isinstance(value, LexborNode):
        attrs = value.attrs
        address = attrs.get("href") if value.tag != "a" else None
        value = attrs.get("content") or address or attrs.get("src") or value.text()
    if not isinstance(value, str):
        return ""
    return " ".join(_UNSTORABLE.sub("", html.unescape(value[:MAX_VALUE])).split())


def types_of(item: Item) -> set[str]:
    named = item.get("@type")
    kinds = named if isinstance(named, list) else [named]
    return {
        re.split("[/:#]", kind.strip(" /"))[-1].lower() for kind in kinds if isinstance(kind, str)
    }


def term_of(value: object) -> str:
    """A member of one of schema.org's enumerations, in lower case and without its address."""
    named = text_of(value) or text_of([one.get("@id") for one in items_in(value)])
    return re.sub(r".*[/:#]|[\s_-]", "", named[:200]).lower()


def address_of(item: Item) -> str:
    node = next(iter(item["url"]), None) if isinstance(item.get("url"), list) else None
    return text_of(node.attrs.get("href") if isinstance(node, LexborNode) else "") or text_of(
        item.get("url")
    )
