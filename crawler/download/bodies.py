"""Reads and unpacks an answer's body, within the size limit."""

import re

import aiohttp

from crawler.download.errors import Refused, Unreachable
from crawler.page.compression import Garbled, TooLarge, unpacked

_FROM_THE_START = re.compile(r"bytes[ =]\s*0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)


def is_partial(answer: aiohttp.ClientResponse) -> bool:
    """Some servers answer 206 to every request, with a range that covers the whole file."""
    if answer.status != 206:
        return False
    span = _FROM_THE_START.fullmatch(answer.headers.get("Content-Range", "").strip())
    return not span or int(span[1]) + 1 < int(span[2])


async def read_body(answer: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    received, announced = bytearray(), answer.content_length or 0
    try:
        while not 0 < max_bytes < max(announced, len(received)):
            if not (piece := await answer.content.readany()):
                return _unpacked(answer, bytes(received), max_bytes)
            received += piece
    except aiohttp.ClientPayloadError:
        # Some servers overstate the length, or omit the last chunk. Half a page is never taken.
        # aiohttp's public methods raise before they give what has already arrived.
        body = _unpacked(answer, bytes(received) + answer.content._read_nowait(-1), max_bytes)
        if body.rstrip()[-7:].lower() == b"</html>":
            return body
        raise
    raise _too_large(max_bytes)


def _unpacked(answer: aiohttp.ClientResponse, body: bytes, max_bytes: int) -> bytes:
    try:
        return unpacked(body, ",".join(answer.headers.getall("Content-Encoding", ())), max_bytes)
    except TooLarge:
        raise _too_large(max_bytes) from None
    except Garbled:
        raise Unreachable("fetch.garbled") from None


def _too_large(max_bytes: int) -> Refused:
    return Refused("fetch.too_large", megabytes=max_bytes / (1 << 20))
