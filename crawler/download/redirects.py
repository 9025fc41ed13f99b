"""Follows redirects. Each step is a new request, so every rule is checked for it again."""

from collections.abc import Awaitable, Callable, Sequence

from scrapy import Request
from scrapy.http import Response

from crawler.download.errors import BadRedirect
from crawler.download.responses import location
from tussah_core.actions.addresses import action_refusal
from tussah_core.messages import Message
from tussah_core.urls import absolute_url, origin_of, route_of

MAX_REDIRECTS = 10
MAX_RETURNS = 4  # A site may send a visitor back to one address, each time with another cookie.

Download = Callable[[Request], Awaitable[Response]]


def redirect_target(response: Response) -> str | None:
    if not (link := location(response)):
        return None
    if target := absolute_url(link, response.url):
        return target
    raise BadRedirect("fetch.redirects_away")


def endless(earlier: Sequence[str], target: str) -> Message | None:
    """The cause, if a chain of redirects must not go on to the target."""
    if earlier.count(target) > MAX_RETURNS:
        return Message("fetch.loop")
    return Message("fetch.redirects", limit=MAX_REDIRECTS) if len(earlier) > MAX_REDIRECTS else None


def next_step(request: Request, response: Response) -> Request | None:
    """The request that a redirect asks for, made as a browser would make it."""
    if not (target := redirect_target(response)):
        return None
    if refusal := action_refusal(target):
        raise BadRedirect(refusal)
    earlier = [*request.meta.get("redirect_urls", ()), request.url]
    if cause := endless(earlier, target):
        raise BadRedirect(cause)
    meta = request.meta | {"redirect_urls": earlier, "verbatim_url": True}
    route = route_of(location(response) or "")
    step = request.replace(url=target + route, meta=meta, headers=request.headers.copy())
    unsent = []
    if response.status < 307 and request.method != "HEAD":
        step = step.replace(method="GET", body=b"")
        unsent += ["Content-Type", "Content-Length"]
    if origin_of(target) != origin_of(absolute_url(request.url) or target):
        step.cookies = {}
        unsent += ["Authorization", "Cookie"]
    for name in unsent:
        step.headers.pop(name, None)
    return step


async def follow(download: Download, request: Request) -> Response:
    """The response at the end of any redirects."""
    while step := next_step(request, response := await download(request)):
        request = step
    return response
