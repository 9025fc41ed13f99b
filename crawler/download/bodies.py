"""Reads and unpacks an answer's body, within the size limit."""

import aiohttp
from scrapy.utils import _compression

from crawler.download.errors import Refused, Unreachable

_UNPACKERS = {
    "gzip": _compression.gunzip,
    "x-gzip": _compression.gunzip,
    "deflate": _compression._inflate,
    "br": _compression._unbrotli,
    "zstd": _compression._unzstd,
}
_MAX_LAYERS = 3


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
    codings = ",".join(answer.headers.getall("Content-Encoding", ())).lower().split(",")
    # Other values, such as "utf-8" and "none", are mistakes that browsers ignore.
    known = [coding for coding in map(str.strip, codings) if coding in _UNPACKERS]
    try:
        for coding in reversed(known[-_MAX_LAYERS:]):
            body = body and _UNPACKERS[coding](body, max_size=max_bytes)
    except _compression._DecompressionMaxSizeExceeded:
        raise _too_large(max_bytes) from None
    except _compression._DECOMPRESSION_ERRORS:
        raise Unreachable("fetch.garbled") from None
    return body


def _too_large(max_bytes: int) -> Refused:
    return Refused("fetch.too_large", megabytes=max_bytes / (1 << 20))
