"""A product's SKU, brand and picture."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.evidence import Clue, share_in, squeeze, strongest
from crawler.extract.layout import Layout
from crawler.extract.lexicon import patterns
from crawler.extract.markup import Markup
from tussah_core.messages import Message
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key
from tussah_core.urls import clean_url

MAX_SKU = 50
MAX_PICTURES = 150

_URL = Message("source.url")
_CODE = re.compile(r"[A-Za-z0-9][\w./-]*", re.ASCII)
_LABEL_THEN_CODE = re.compile(r"(.{2,30}?)[\s:：#]+([A-Za-z0-9][\w./-]{2,})", re.ASCII)
_NO_BRAND = re.compile(
    r"其[他它]|无|无品牌|other|others|none|n/a|unbranded|generic|https?:.*", re.I
)
_NOT_A_PHOTO = re.compile(
    r"logo|icon|sprite|banner|avatar|qr_?code|erweima|blank|spacer|pixel|loading|placeholder|badge|\.gif",
    re.IGNORECASE,
)
_PHOTO_AREA = re.compile(r"product|goods|gallery|main|zoom|big|preview|photo|pic|detail", re.I)
_PICTURE_ATTRIBUTES = (
    "data-zoom-image",
    "data-original",
    "data-src",
    "data-lazy-src",
    "data-lazyload",
    "src",
)


def ids_in_url(url: str) -> list[str]:
    """What looks like a product's id in an address, the likeliest first."""
    path, _, query = unquote(url).split("/", 3)[-1].partition("?")
    named = re.findall(
        r"(?:^|&)(?:(?:product|goods|item|p)s?_?)?(?:id|sku)=([\w-]{3,})", query, re.I
    )
    words = re.findall(r"(?<![^\W_])(?:\d{5,}|(?=[A-Z]*\d)[A-Z\d]{8,})(?![^\W_])", path)
    return [*named, *reversed(words)]


def find_sku(
    layout: Layout, markup: Markup, specs: dict[str, str], tree: LexborHTMLParser
) -> Clue | None:
    url = unquote(layout.page.url).lower()
    clues = [*markup.get("sku"), *_labelled_codes(layout, specs, url)]
    if ids := ids_in_url(layout.page.url):
        # The order form sending the same id shows that it is the product's.
        sent = {node.attrs.get("value") for node in tree.css("input[type=hidden]")}
        clues += [Clue(one, _URL, 3 if one in sent else 1.6) for one in ids[:2]]
    clues = [clue._replace(value=re.sub("^(?i:sku|mpn)[: ]+", "", clue.value)) for clue in clues]
    return strongest(
        clue._replace(weight=clue.weight + 1.5 * (clue.source != _URL and _is_in(clue.value, url)))
        for clue in clues
        if len(clue.value) <= MAX_SKU and ", " not in clue.value
    )


def _is_in(code: str, url: str) -> bool:
    return len(code) > 4 and code.lower() in url and any(map(str.isdigit, code))


def _labelled_codes(layout: Layout, specs: dict[str, str], url: str) -> Iterator[Clue]:
    lines = (_LABEL_THEN_CODE.fullmatch(b.text) for _, b in layout.near(80) if len(b.text) < 70)
    pairs = [*specs.items(), *((match[1], match[2]) for match in lines if match)]
    seen = set()
    for label, value in pairs:
        key, code = label_key(label), _CODE.match(value)
        if not code or key in seen or not (code[0] == value or value[code.end()] == " "):
            continue
        has_digit = any(map(str.isdigit, code[0]))
        if SKU_LABEL.fullmatch(key) and (has_digit or (code[0] == value and value.isupper())):
            weight = 3.5 if len(key) > 4 or not key.isascii() or key == "sku" else 3
        elif MODEL_LABEL.fullmatch(key) and has_digit and code[0] == value:
            weight = 1
        else:
            continue
        seen.add(key)
        yield Clue(code[0], Message("source.label", label=label), weight)


def find_brand(markup: Markup, specs: dict[str, str]) -> Clue | None:
    labelled = [
        Clue(
            value,
            Message("source.label", label=label),
            2 if re.search("品牌|brand|mar", label.lower()) else 1,
        )
        for label, value in specs.items()
        if patterns.BRAND_LABEL.fullmatch(label_key(label))
    ]
    clues = [*markup.get("brand"), *labelled]
    return strongest(c for c in clues if len(c.value) <= 60 and not _NO_BRAND.fullmatch(c.value))


def stated_image(markup: Markup, base: str) -> Clue | None:
    for clue in sorted(markup.get("image"), key=lambda clue: -clue.weight):
        if "logo" not in clue.value.lower() and (url := clean_url(clue.value, base)):
            return clue._replace(value=url)
    return None


def shown_image(layout: Layout, name: str, tree: LexborHTMLParser) -> Clue | None:
    """The picture that is nearest the name, described by it, large or in a gallery."""
    best, found = 1.5, None
    for node in tree.css("img")[:MAX_PICTURES]:
        attrs = node.attributes
        source = next((value for key in _PICTURE_ATTRIBUTES if (value := attrs.get(key))), "")
        if not source or source.startswith("data:") or _NOT_A_PHOTO.search(source):
            continue
        place = layout.place_of(node)
        side = max(
            (
                int(size)
                for key in ("width", "height")
                if re.fullmatch(r"\d{1,5}", size := attrs.get(key) or "")
            ),
            default=0,
        )
        if place in layout.in_card or 0 < side < 80:
            continue
        score = (
            2 / (1 + layout.distance(place) / 20)
            + 3 * (share_in(squeeze(attrs.get("alt") or ""), squeeze(name)) > 0.8)
            + 1.5 * _in_photo_area(node)
            + (side >= 250)
            + bool(re.search(r"\.(?:jpe?g|webp)", source, re.IGNORECASE))
            - 2.5 * (".svg" in source)
            - 1.5 * (layout.blocks[place].aside and layout.distance(place) > 10)
        )
        if score > best and (url := clean_url(source, layout.page.base)):
            best, found = score, Clue(url, Message("source.picture"))
    return found


def _in_photo_area(picture: LexborNode) -> bool:
    node: LexborNode | None = picture
    for _ in range(4):
        if node is None or not node.is_element_node:
            break
        if _PHOTO_AREA.search(f"{node.attrs.get('class')} {node.attrs.get('id')}"):
            return True
        node = node.parent
    return False


def labelled_sku(specs: dict[str, str]) -> str | None:
    return next((v for k, v in specs.items() if SKU_LABEL.fullmatch(label_key(k))), None)
