"""Reads a Scrapy response, whether the client, the cache or a middleware made it."""

from scrapy.http import HtmlResponse, Response

from crawler.page.refresh import MAX_SECONDS, read_refresh
from tussah_core.messages import Message
from tussah_core.urls import absolute_url, route_of

_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (404, 410)
_BAD_ADDRESS = (400, 414)
# These may well be about one page: it is private, or is for a form or a program.
_OWN_REFUSAL = (401, 402, 403, 406, 409, 415, 422, 451)
_PASSING = (408, 429, 430)  # The last is Shopify's 429.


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
        if seconds <= (0 if is_reload else MAX_SECONDS):
            return link or response.url
    return None


def is_turned_away(response: Response) -> bool:
    """Whether a status gives no page and does not say that it is gone. Firewalls may use any."""
    if response.status in _BAD_ADDRESS:
        return "Retry-After" in response.headers
    status = response.status
    return status == 202 or status >= 600 or (400 <= status < 500 and status not in _GONE)


def is_firewalls(response: Response) -> bool:
    """Whether only a firewall would answer so. A page's own 405 says what it allows."""
    is_own = response.status in _OWN_REFUSAL or (
        response.status == 405 and "Allow" in response.headers
    )
    return is_turned_away(response) and not is_own


def is_passing_trouble(response: Response) -> bool:
    if 500 <= response.status < 600 or response.status in _PASSING:
        return True
    return is_turned_away(response) and "Retry-After" in response.headers


def status_of(response: Response) -> Message:
    status = response.status
    if 500 <= status < 600 or status == 408:
        return Message("fetch.failing", status=status)
    if is_passing_trouble(response):
        return Message("fetch.slow_down", status=status)
    if is_turned_away(response):
        return Message("fetch.turned_away", status=status)
    return Message("fetch.status", status=status)
