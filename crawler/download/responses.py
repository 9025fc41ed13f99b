"""Reads a Scrapy response, whether the client, the cache or a middleware made it."""

from scrapy.http import HtmlResponse, Response

from crawler.page.refresh import read_refresh
from tussah_core.messages import Message
from tussah_core.urls import absolute_url, route_of

_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)
_BAD_ADDRESS = (400, 414)
_PASSING = (408, 429, 430)  # The last is Shopify's 429.
_MAX_REFRESH_SECONDS = 10  # A page that stays longer is meant to be read.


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


def has_content(status: int) -> bool:
    """Whether the body is what was asked for. Firewalls send their challenges with 202."""
    return 200 <= status < 300 and status not in (202, 204, 205)


def location(response: Response) -> str | None:
    if response.status in _REDIRECTS:
        link = first_header(response, "Location")
        return (link if "#" in link else link + route_of(response.url)) if link else None
    if has_content(response.status) and (
        refresh := read_refresh(first_header(response, "Refresh"))
    ):
        seconds, link = refresh
        is_reload = absolute_url(link, response.url) == absolute_url(response.url)
        if seconds <= (0 if is_reload else _MAX_REFRESH_SECONDS):
            return link or response.url
    return None


def is_turned_away(response: Response) -> bool:
    """Firewalls use any status, so this is all that gives no page and says nothing about it."""
    if response.status in _BAD_ADDRESS:
        return "Retry-After" in response.headers
    return response.status == 202 or (400 <= response.status < 500 and response.status not in _GONE)


def is_passing_trouble(response: Response) -> bool:
    if response.status >= 500 or response.status in _PASSING:
        return True
    return is_turned_away(response) and "Retry-After" in response.headers


def status_of(response: Response) -> Message:
    status = response.status
    if status >= 500 or status == 408:
        return Message("fetch.failing", status=status)
    if is_passing_trouble(response):
        return Message("fetch.slow_down", status=status)
    if is_turned_away(response):
        return Message("fetch.turned_away", status=status)
    return Message("fetch.status", status=status)
