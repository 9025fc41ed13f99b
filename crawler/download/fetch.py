"""Fetches one page outside a crawl, under the crawl's rules for addresses, size and time."""

import asyncio

from scrapy import Request
from scrapy.http import Response

from crawler.download.client import Client
from crawler.download.redirects import follow
from crawler.download.responses import has_content, status_of
from crawler.download.robots import RobotsGuard
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url, origin_of

_ROBOTS_SECONDS = 10


def fetch(topic: Topic, url: str, *, typed: bool = True) -> Response:
    """The page at `url`, which a crawl could fetch too unless it is `typed` in a terminal.

    A typed address may be private, as a seed may, and robots.txt is not asked. Its redirects may
    not be private.
    """
    if not (cleaned := clean_url(url)):
        raise TussahError("fetch.not_an_address", url=url)
    try:
        return asyncio.run(_fetch(topic.with_seeds([cleaned]) if typed else topic, cleaned, typed))
    except TussahError as error:
        raise TussahError("fetch.failed", url=cleaned, cause=error.message) from error


def robots_refusal(topic: Topic, url: str) -> Message | None:
    """What the site's robots.txt says of a page today, or why it cannot be read."""

    async def ask() -> Message | None:
        client = Client(topic, timeout=_ROBOTS_SECONDS)
        try:
            guard = RobotsGuard(topic, client.download)
            return (await guard.rules(origin_of(url), Request(url))).refuses(url)
        except TussahError as error:
            cause = error.message
            return cause if cause.code == "fetch.robots" else Message("fetch.robots", cause=cause)
        finally:
            await client.close()

    return asyncio.run(ask())


async def _fetch(topic: Topic, url: str, typed: bool) -> Response:
    client = Client(topic)
    download = client.download if typed else RobotsGuard(topic, client.download).download
    try:
        response = await follow(download, Request(url, meta={"verbatim_url": True}))
    finally:
        await client.close()
    if not has_content(response.status):
        raise TussahError(status_of(response))
    return Response(clean_url(response.url) or url, headers=response.headers, body=response.body)
