"""One cell's value as text, an amount, a link and so on, or `BadRow` with the reason."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import orjson
from ada_url import normalize_url

from index.record import Availability, Tier
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.text.words import normalize
from tussah_core.trade.prices import parse_number, tidy

MAX_AMOUNT = 10**15
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_BARE = re.compile(r"(\d{1,20}\.?\d{0,20}|\.\d{1,20})([eE][+-]?\d\d?)?")
_BLANKS = frozenset("n/a na nan null none nil tbd tba - -- --- — —— – / \\ 无 暂无 待定".split())
_GONE = "缺货|无货|售罄|售完|断货|停产|sold ?out|out of stock|discontinued"
SOLD_OUT = re.compile(f"[暂已]?时?(?:{_GONE})", re.IGNORECASE)
# What people write in place of a price.
NO_PRICE = re.compile(
    rf"{SOLD_OUT.pattern}|[时時市][价價]|另[议議]|[详詳咨][询詢](?:客服)?|待[询议]|按需报价|"
    r"ask|call(?: us)?|contact us|[ei]nquire|tbc|p\.o\.a\.?|por|rfq|(?:price )?on application|"
    r"market price|auf anfrage",
    re.IGNORECASE,
)
_STOCK: dict[Availability, str] = {
    "InStock": "instock available yes y true 1 有货 现货 有 是 在售 有库存",
    "OutOfStock": "outofstock soldout unavailable no n false 0 无货 缺货 售罄 否 没货 无库存",
}
_AVAILABILITY = {word: state for state, words in _STOCK.items() for word in words.split()}


class BadRow(TussahError):
    """Why one row cannot be imported."""


def paragraphs(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return _spelled(value)
    if not value.isprintable():
        value = _UNSEEN.sub("", value).replace("\r\n", "\n")
    return unicodedata.normalize("NFC", value).strip()


def line(value: Any) -> str:
    if type(value) is str and value.isprintable():  # Nearly every cell, so it takes a short cut.
        return " ".join(unicodedata.normalize("NFC", value).split())
    return " ".join(paragraphs(value).split())


def _spelled(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)).normalize():f}"
    if isinstance(value, list):
        return ", ".join(filter(None, map(line, value)))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {line(item)}" for key, item in value.items())
    return str(value)


def is_blank(text: str) -> bool:
    """Whether text is empty, or one of the things that people write for that."""
    return not text or text.lower() in _BLANKS


def stated(value: Any) -> str:
    """A cell's text, unless it is blank."""
    return "" if is_blank(text := line(value)) else text


def bare_amount(text: str) -> Decimal | None:
    """The number, if that is all that the text holds."""
    if not _BARE.fullmatch(text):
        return None
    if (number := Decimal(text)) >= MAX_AMOUNT:
        raise BadRow("row.large_amount", text=text)
    return number


def amount(value: Any, code: str) -> Decimal | None:
    """`code` is the message for a value that is no number."""
    if is_blank(text := tidy(line(value))):
        return None
    if (number := bare_amount(text)) is None and (number := parse_number(text[:20])) is None:
        raise BadRow(code, text=text[:40])
    return number


def link(value: Any, what: Message) -> str | None:
    if is_blank(text := line(value)):
        return None
    try:
        url = normalize_url(f"https://{text}" if text.startswith("www.") else text)
    except ValueError:
        url = ""
    if not url.startswith(("http://", "https://")):
        raise BadRow("row.bad_address", what=what, text=text[:60])
    if "@" in url.split("/")[2]:
        raise BadRow("row.address_with_password", what=what)
    return url


def image(value: Any) -> str | None:
    """The first of a cell's pictures. A file's name, or a picture in the sheet, gives none."""
    first = value[0] if value and isinstance(value, list) else value
    text = re.split(r"[,;|\s]+(?=https?://)", line(first))[0]
    is_address = re.match(r"www\.|(?!file:)[a-z]{2,}:", text, re.IGNORECASE)
    return link(text, Message("row.image")) if is_address else None


def availability(text: str) -> Availability | None:
    """Also reads schema.org's addresses, such as https://schema.org/InStock."""
    return _AVAILABILITY.get(re.sub(r"^http.*/|[\W_]", "", normalize(text)))


def nested(value: Any, kind: type[list[Any]] | type[dict[str, Any]]) -> Any:
    """A list or an object, which a spreadsheet holds as JSON. None if it is neither."""
    if isinstance(value, str):
        try:
            value = orjson.loads(value)
        except orjson.JSONDecodeError:
            return None
    return value if isinstance(value, kind) else None


def tiers(value: Any) -> list[Tier]:
    read = []
    for item in nested(value, list) or ([] if value == [] else [None]):
        price = amount(item.get("price"), "row.bad_tier") if isinstance(item, dict) else None
        if price is None or item is None:
            raise BadRow("row.bad_tiers")
        ends = (amount(item.get(end), "row.bad_tier") for end in ("min_quantity", "max_quantity"))
        read.append(Tier(price, *ends))
    return read
