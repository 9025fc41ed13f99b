"""A product's id, brand and picture."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.evidence import Clue, share_in, squeeze, strongest
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from tussah_core.messages import Message
from tussah_core.trade.labels import SKU_LABEL, label_key
from tussah_core.urls import clean_url

MAX_PICTURES = 150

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
    codes = re.findall(r"(?<![^\W_])(?:\d{5,}|(?=[A-Z]*\d)[A-Z\d]{8,})(?![^\W_])", path)
    return [*named, *reversed(codes)]


def find_brand(markup: Markup, specs: dict[str, str]) -> Clue | None:
    labelled = [
        Clue(value, Message("source.label", label=label), weight)
        for label, value in specs.items()
        for labels, weight in (("specs.brand", 2), ("specs.maker", 1))
        if words(labels).fullmatch(label_key(label))
    ]
    return strongest(
        clue
        for clue in [*map(_without_label, markup.get("brand")), *labelled]
        if 0 < len(clue.value) <= 60
        and "://" not in clue.value
        and not words("specs.nothing").fullmatch(clue.value.lower())
    )


def _without_label(clue: Clue) -> Clue:
    label, *value = re.split("[:：]", clue.value, maxsplit=1)
    labels = words("specs.brand", "specs.maker", "specs.vendor")
    is_labelled = value and labels.fullmatch(label_key(label))
    return clue._replace(value=value[0].strip()) if is_labelled else clue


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
