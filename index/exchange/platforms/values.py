"""Values of a catalogue that a stranger wrote, where any may be missing or of the wrong type."""

import html
import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import orjson
from selectolax.lexbor import LexborHTMLParser

from index.exchange.values import line, paragraphs
from index.record import Availability
from tussah_core.errors import TussahError

Data = dict[str, Any]

MAX_VALUE = 500
MAX_TEXT = 200_000
_BREAK = re.compile(r"<(?=/?(?:p|div|br|li|tr|h\d|dt|dd)\b)", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(body: bytes, platform: str) -> Any:
    try:
        return orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise TussahError("platform.not_json", platform=platform, line=error.lineno) from None


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def objects(value: object) -> list[Data]:
    return [one for one in listed(value) if isinstance(one, dict)]


def mapping(value: object) -> Data:
    return value if isinstance(value, dict) else {}


def text(value: object) -> str:
    """One line of text, from a string or a number."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return line(_SURROGATE.sub("", html.unescape(str(value)[:MAX_VALUE])))


def prose(markup: object) -> str:
    """The text of some HTML, a paragraph to a line."""
    if not isinstance(markup, str):
        return ""
    markup = _SURROGATE.sub("", markup[:MAX_TEXT])
    if "<" in markup:
        tree = LexborHTMLParser(_BREAK.sub("\n<", " ".join(markup.split())).replace("</t", " </t"))
        tree.strip_tags(["script", "style"])
        markup = tree.text()
    else:
        markup = html.unescape(markup)
    return "\n".join(filter(None, map(line, paragraphs(markup).splitlines())))


def amount(value: object, places: int = 0) -> Decimal | None:
    """A price above zero, whose last `places` digits are its fraction."""
    if not re.fullmatch(r"[0-9]{1,14}(\.[0-9]{1,20})?", written := text(value)):
        return None
    return round(Decimal(written).scaleb(-places), 6).normalize() + 0 or None


def is_now(start: object, end: object) -> bool:
    """Whether a sale is on. One without dates always is, and its last day counts whole."""

    def moment(written: str) -> datetime:
        try:
            return datetime.fromisoformat(re.sub(r" (?=\d:)", " 0", written)).astimezone(UTC)
        except (ValueError, OverflowError):
            return now

    now, last = datetime.now(UTC), text(end)
    return moment(text(start)) <= now <= moment(f"{last} 23:59:59" if len(last) == 10 else last)


def stock(available: object) -> Availability | None:
    if not isinstance(available, bool):
        return None
    return "InStock" if available else "OutOfStock"
