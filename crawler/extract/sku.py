"""Finds the code by which the shop knows a product."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.evidence import Candidate, weigh
from crawler.extract.identity import ids_in_url
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from tussah_core.messages import Message
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key

ENOUGH = 1.0
MAX_SKU = 50
NEAR = 80  # Lines from the name.

WEIGHTS = {
    # What a buyer is told to quote counts for more than markup, which may hold a database's key.
    "code_label": 4.5,
    "vague_label": 3.0,
    "model_label": 1.0,
    "barcode_label": 0.5,
    "sku_class": 2.5,
    "sku_attribute": 1.5,
    "markup": 1.0,  # Times the weight of its property.
    "address_id": 0.5,
    "in_address": 1.2,
    "sent_by_form": 1.2,
    "shown": 0.5,
    "near_name": 0.5,
    "inside_longer_label": -3.0,
    "wordy": -2.0,
    "no_digit": -0.5,
}

_TOKEN = r"[A-Za-z0-9](?:[\w./+-]*[A-Za-z0-9])?"
_CODE = re.compile(rf"(?<![\w./+-])(?=[A-Za-z_./+-]*\d){_TOKEN}", re.ASCII)
_FIRST = re.compile(rf"{_TOKEN}(?=$|[\s,;|(（])", re.ASCII)
_SPACED = re.compile(r"[A-Z\d][A-Z\d./-]*(?: [A-Z\d][A-Z\d./-]*){1,3}")
_PREFIX = re.compile(r"^(?:sku|mpn)[:# ]+|^#", re.IGNORECASE)
_SKU_CLASS = re.compile(
    r"(?:sku|(?:product|item|article)[-_]*(?:code|number|reference))(?!\S)", re.I
)
_NAMED = '[class*="sku" i], [id*="sku" i], [class*="product-code"], [class*="product-reference"]'


class Mention(NamedTuple):
    code: str
    source: Message
    signs: dict[str, float]
    place: LexborNode | None = None


def sku_candidates(
    layout: Layout, markup: Markup, specs: dict[str, str], tree: LexborHTMLParser
) -> list[Candidate[str]]:
    """Each code, with the evidence of all its mentions, however they punctuate it."""
    marked = [Mention(c.value, c.source, {"markup": c.weight}) for c in markup.get("sku")]
    shown_ones = [*_in_lines(layout), *_in_specs(specs)]
    groups: dict[str, list[Mention]] = defaultdict(list)
    for one in (*shown_ones, *marked, *_in_elements(layout, tree), *_in_address(layout)):
        code = _PREFIX.sub("", one.code)
        is_code = len(code) <= MAX_SKU and ", " not in code and _key(code).strip("0")
        if is_code and not words("specs.nothing").fullmatch(code.lower()):
            groups[_key(code)].append(one._replace(code=code))
    if not groups:
        return []
    address = _key(unquote(layout.page.url).split("/", 3)[-1])
    sent = {node.attrs.get("value") for node in tree.css("input[type=hidden]")}
    shown = "\n".join(block.text for _, block in layout.near(NEAR) if len(block.text) < 100)
    candidates = []
    for key, mentions in groups.items():
        best = max(mentions, key=lambda one: sum(weigh(WEIGHTS, **one.signs).values()))
        signs = {
            name: max(one.signs.get(name, 0) for one in mentions)
            for mention in mentions
            for name in mention.signs
        }
        has_digit = any(map(str.isdigit, key))
        is_distinct = has_digit and len(key) > 4
        features = weigh(
            WEIGHTS,
            **signs,
            in_address=is_distinct and key in address,
            sent_by_form=is_distinct and best.code in sent,
            shown=is_distinct and best.code in shown,
            wordy=" " in best.code and bool(re.search("[a-z]{3}", best.code)),
            no_digit=not has_digit,
        )
        place = next((one.place for one in mentions if one.place), None)
        stated = signs.get("markup", 0) >= 3
        candidates.append(Candidate(best.code, best.source, features, place, best.code, stated))
    return candidates


def _key(code: str) -> str:
    return re.sub(r"[\W_]", "", code.lower())


def _label_sign(label: str) -> str | None:
    key = label_key(label.rstrip("# "))
    if key == "item" and "#" not in label:
        return None
    if SKU_LABEL.fullmatch(key) or words("specs.code").fullmatch(key):
        return "vague_label" if key in ("id", "code", "cod", "kod") else "code_label"
    if MODEL_LABEL.fullmatch(key) or MODEL_LABEL.fullmatch(label_key(label)):
        return "model_label"
    if SKU_LABEL.fullmatch(label_key(label)):
        return "code_label"
    return "barcode_label" if words("specs.barcode").fullmatch(key) else None


def _code_in(value: str) -> str | None:
    """The code that a value begins with. It has spaces only if all its words look like a code."""
    value = _PREFIX.sub("", value)
    if _SPACED.fullmatch(value):
        return value
    first = _FIRST.match(value)
    return first[0] if first and (_CODE.match(value) or value.isupper()) else None


def _in_specs(specs: dict[str, str]) -> Iterator[Mention]:
    for label, value in specs.items():
        if (sign := _label_sign(label)) and (code := _code_in(value)):
            yield Mention(code, Message("source.label", label=label), {sign: 1})


def _in_lines(layout: Layout) -> Iterator[Mention]:
    """Codes after a label anywhere in a line, or alone under one."""
    for place in layout.about_the_offer(NEAR):
        block = layout.blocks[place]
        for found in _CODE.finditer(block.text) if len(block.text) < 150 else ():
            before = block.text[: found.start()] or layout.blocks[place - 1].text[-150:]
            pieces = re.split("[|•·,;(（]", before)[-1].split()
            tails = (" ".join(pieces[-size:]) for size in (4, 3, 2, 1))
            label = next(filter(_label_sign, tails), None)
            if label is None or not (sign := _label_sign(label)) or len(found[0]) < 3:
                continue
            signs: dict[str, float] = {
                sign: 1,
                "near_name": max(0, 1 - layout.distance(place) / NEAR),
                # Such as "promo code" or "seller id".
                "inside_longer_label": sign != "code_label" and label != " ".join(pieces),
            }
            code = _code_in(block.text[found.start() :]) or found[0]
            node = next((n for n in block.nodes if found[0] in (n.text_content or "")), None)
            yield Mention(code, Message("source.label", label=label.strip(" :：#")), signs, node)


def _in_elements(layout: Layout, tree: LexborHTMLParser) -> Iterator[Mention]:
    """Codes in elements and attributes that are named for them, unless there is a list of them."""
    named = [
        Mention(code, Message("source.class", name=name[0]), {"sku_class": 1}, node)
        for node in tree.css(_NAMED)[:50]
        if (name := _SKU_CLASS.search(f"{node.attrs.get('class')} {node.attrs.get('id')}"))
        and (code := _code_in(text := node.text().strip())) == _PREFIX.sub("", text)
        and code
        and layout.is_own(node)
    ]
    held = [
        Mention(code, Message("source.script", key=key), {"sku_attribute": 1})
        for key in ("data-product-sku", "data-sku")
        for node in tree.css(f"[{key}]")[:50]
        if (code := node.attrs.get(key)) and layout.is_own(node)
    ]
    for mentions in (named, held):
        if len({one.code for one in mentions}) == 1:
            yield mentions[0]


def _in_address(layout: Layout) -> Iterator[Mention]:
    """The id in the address, spelled as the page does if it has a line of its own there."""
    url, source = layout.page.url, Message("source.url")
    parts = set(re.split(r"[\W_]", unquote(url).lower().split("/", 3)[-1]))
    for _, block in layout.near(NEAR):
        if 3 < len(block.text) < 20 and _CODE.fullmatch(block.text) and _key(block.text) in parts:
            yield Mention(block.text, source, {"address_id": 1, "near_name": 1}, block.nodes[0])
    yield from (Mention(one, source, {"address_id": 1}) for one in ids_in_url(url)[:1])
