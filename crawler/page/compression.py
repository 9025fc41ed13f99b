"""Undoes a body's Content-Encoding, within a size limit."""

_MAX_LAYERS = 3


class TooLarge(ValueError):
    pass


class Garbled(ValueError):
    pass


def unpacked(body: bytes, content_encoding: str, max_bytes: int) -> bytes:
    """A limit of 0 is no limit."""
    if not (body and content_encoding):
        return body
    from scrapy.utils import _compression  # Slow to import, for one who only reads files.

    unpackers = {
        "gzip": _compression.gunzip,
        "x-gzip": _compression.gunzip,
        "deflate": _compression._inflate,
        "br": _compression._unbrotli,
        "zstd": _compression._unzstd,
    }
    codings = map(str.strip, content_encoding.lower().split(","))
    # Other values, such as "utf-8" and "none", are mistakes that browsers ignore.
    known = [coding for coding in codings if coding in unpackers]
    try:
        for coding in reversed(known[-_MAX_LAYERS:]):
            body = body and unpackers[coding](body, max_size=max_bytes)
    except _compression._DecompressionMaxSizeExceeded:
        raise TooLarge from None
    except _compression._DECOMPRESSION_ERRORS:
        raise Garbled from None
    return body
