"""Follows redirects. Each step is a new request, so every rule is checked for it again."""

from collections.abc import Awaitable, Callable

from scrapy import Request
from scrapy.http import Response

from crawler.download.errors import BadRedirect
from crawler.download.responses import location
from tussah_core.actions.addresses import action_refusal
from tussah_core.urls import absolute_url, origin_of

MAX_REDIRECTS = 10

Download = Callable[[Request], Awaitable[Response]]


def redirect_target(response: Response) -> str | None:
    if not (link := location(response)):
        return None
    if target := absolute_url(link, response.url):
        return target
    raise BadRedirect("fetch.redirects_away")


def next_step(request: Request, response: Response) -> Request | None:
    """The request that a redirect asks for, made as a browser would make it."""
    if not (target := redirect_target(response)):
        return None
    if refusal := action_refusal(target):
        raise BadRedirect(refusal)
    earlier = [*request.meta.get("redirect_urls", ()), request.url]
    if len(earlier) > MAX_REDIRECTS:
        raise BadRedirect("fetch.redirects", limit=MAX_REDIRECTS)
    meta = request.meta | {"redirect_urls": earlier, "verbatim_url": True}
    step = request.replace(url=target, meta=meta, headers=request.headers.copy())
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
