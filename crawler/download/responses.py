"""Reads a Scrapy response, whether the client, the cache or a middleware made it."""

from scrapy.http import HtmlResponse, Response

from tussah_core.messages import Message

_REDIRECTS = (301, 302, 303, 307, 308)


def header(response: Response, name: str) -> str:
    """Its values, one to a line. Bytes that are not UTF-8 become percent escapes."""
    value = b"\n".join(response.headers.getlist(name)).decode(errors="surrogateescape")
    if value.isascii():
        return value
    return "".join(f"%{ord(c) - 0xDC00:02X}" if "\udc80" <= c <= "\udcff" else c for c in value)


def first_header(response: Response, name: str) -> str:
    return header(response, name).partition("\n")[0]


def content_type(response: Response) -> str:
    stated = first_header(response, "Content-Type")
    if not stated and isinstance(response, HtmlResponse):
        stated = "text/html"
    # A component that makes a response names the encoding beside the headers, not in them.
    # The public `encoding` would guess one for every other response too.
    if encoding := getattr(response, "_encoding", None):
        return f"{stated.partition(';')[0]}; charset={encoding}"
    return stated


def location(response: Response) -> str | None:
    return first_header(response, "Location") or None if response.status in _REDIRECTS else None


def is_passing_trouble(response: Response) -> bool:
    return response.status >= 500 or response.status in (408, 429)


def status_of(response: Response) -> Message:
    return Message("fetch.status", status=response.status)
