"""Reads the pages in a WARC file."""

import gzip
import time
import zlib
from collections.abc import Iterator
from datetime import UTC
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord
from warcio.timeutils import iso_date_to_datetime

from crawler.page.compression import Garbled, TooLarge, unpacked
from crawler.page.documents.formats import MAX_DOCUMENT_BYTES
from tussah_core.errors import TussahError, os_cause
from tussah_core.urls import clean_url

_PAGE_PARTS = ("image/", "font/", "audio/", "video/", "text/css", "javascript", "json", "font-")


class Archived(NamedTuple):
    url: str
    body: bytes
    content_type: str
    status: int
    fetched: float


def is_warc(path: Path) -> bool:
    try:
        with _open(path) as file:
            return file.read(5) == b"WARC/"
    except (OSError, EOFError, zlib.error):
        return False


def read_warc(path: Path) -> Iterator[Archived]:
    """Each page or document, in order. Redirects, robots.txt, pictures and the like are left out.

    A damaged file raises TussahError after the pages that come before the damage.
    """
    count = 0
    try:
        with _open(path) as file:
            for record in WARCIterator(file):
                url = clean_url(record.rec_headers.get_header("WARC-Target-URI") or "")
                if not url or record.rec_type not in ("response", "resource"):
                    continue
                http = record.http_headers
                content_type = (
                    http.get_header("Content-Type") if http else record.content_type
                ) or ""
                status = int(code) if http and (code := http.get_statuscode()).isdecimal() else 200
                is_part = any(part in content_type.lower() for part in _PAGE_PARTS)
                if is_part or 300 <= status < 400 or url.endswith("/robots.txt"):
                    continue
                body = _body_of(record)
                while record.raw_stream.read(2**20):
                    pass
                if getattr(record.raw_stream, "limit", 0) > 0:
                    raise EOFError
                count += 1
                yield Archived(url, body, content_type, status, _date_of(record))
    except (ArchiveLoadFailed, EOFError, gzip.BadGzipFile, zlib.error) as error:
        code = "page.warc_cut_short" if count else "page.not_warc"
        raise TussahError(code, file=path.name, count=count) from error
    except OSError as error:
        raise TussahError("page.unreadable_file", file=str(path), cause=os_cause(error)) from error


def _body_of(record: ArcWarcRecord) -> bytes:
    """One byte past the limit is enough for the reader to refuse it."""
    headers = record.http_headers.headers if record.http_headers else ()
    packing, transfer = (
        ",".join(value for name, value in headers if name.lower() == wanted).lower()
        for wanted in ("content-encoding", "transfer-encoding")
    )
    stream = ChunkedDataReader(record.raw_stream) if "chunked" in transfer else record.raw_stream
    body: bytes = stream.read(MAX_DOCUMENT_BYTES + 1)
    try:
        return unpacked(body, packing, MAX_DOCUMENT_BYTES) or body
    except TooLarge:
        return b" " * (MAX_DOCUMENT_BYTES + 1)
    except Garbled:  # Some archivers unpack the body and keep the header.
        return body


def _date_of(record: ArcWarcRecord) -> float:
    try:
        date = iso_date_to_datetime(record.rec_headers.get_header("WARC-Date", ""))
    except (ValueError, TypeError):  # The format requires it, but the pages are good without.
        return time.time()
    return min(float(date.replace(tzinfo=UTC).timestamp()), time.time())


class _Unzipped(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        # A full read would lose the whole records that lie just before a cut.
        return self.read1(size or -1)


def _open(path: Path) -> BufferedIOBase:
    # warcio refuses a file that was compressed as a whole; gzip reads both kinds.
    with path.open("rb") as file:
        compressed = file.read(2) == b"\x1f\x8b"
    return _Unzipped(path) if compressed else path.open("rb")
