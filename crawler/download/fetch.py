"""Fetches one page outside a crawl, under the crawl's rules for addresses, size and time."""

import asyncio
from dataclasses import dataclass

from crawler.download.client import Client
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    body: bytes
    content_type: str


def fetch(topic: Topic, url: str, *, typed: bool = True) -> Fetched:
    """The page at `url`. A `typed` address may be private, as a seed may; its redirects may not."""
    if not (cleaned := clean_url(url)):
        raise TussahError(f"{url} is not an http or https address.")
    if typed:
        topic = topic.model_copy(update={"seeds": [*topic.seeds, cleaned]})
    try:
        return asyncio.run(_fetch(topic, cleaned))
    except TussahError as error:
        raise TussahError(f"Could not fetch {cleaned}: {error}.") from error


async def _fetch(topic: Topic, url: str) -> Fetched:
    client = Client(topic)
    try:
        answer = await client.follow(url)
    finally:
        await client.close()
    if answer.status != 200:
        raise TussahError(f"it answered with status {answer.status}")
    return Fetched(answer.url, answer.body, answer.content_type)
