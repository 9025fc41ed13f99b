"""Extracts pages from addresses, saved files and WARC files, outside a crawl."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from crawler.extract.extractor import Extraction, Extractor
from crawler.page.documents.formats import MAX_DOCUMENT_BYTES
from crawler.page.reading import read_page
from crawler.page.warc import is_warc, read_warc
from index.fields import fill_fields
from tussah_core.errors import TussahError, os_cause
from tussah_core.messages import Message
from tussah_core.processes import Limits, Worker
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url

AHEAD = 4  # Pages sent to the reader before the first answer is needed.

# Links on a saved page need some web address to be relative to.
_NOWHERE = "http://saved.invalid/"
_OWN_ADDRESS = re.compile(
    rb"""(?:saved from url=\(\d+\)|rel=["']canonical["'] href=["']|og:url["'] content=["'])"""
    rb"""(https?://[^\s"'<>]+)"""
)


class Extracted(NamedTuple):
    url: str
    extraction: Extraction | None
    problem: Message | None = None


class _Input(NamedTuple):
    url: str
    body: bytes = b""
    content_type: str = ""
    problem: Message | None = None


class _Reader:
    def __init__(self, topic: Topic) -> None:
        self._extractor = Extractor(topic)

    def __call__(self, url: str, body: bytes, content_type: str) -> Extraction:
        address = _NOWHERE + url.rpartition("/")[2] if url.startswith("file:") else url
        extraction = self._extractor.extract(read_page(address, body, content_type))
        for record in extraction.records:
            fill_fields(self._extractor.filler, record)
            record.url = url
            record.image = record.image and record.image.removeprefix(_NOWHERE)
        return extraction


def extract_all(
    topic: Topic, sources: Iterable[str], url: str | None = None
) -> Iterator[Extracted]:
    """One outcome for each page, in order. `url` is where saved files came from."""
    pending: deque[tuple[_Input, Future[Extraction] | None]] = deque()
    with Worker(_Reader, topic, limits=Limits()) as reader:
        for page in (page for source in sources for page in _pages(topic, source, url)):
            work = None if page.problem else reader.submit(page.url, page.body, page.content_type)
            pending.append((page, work))
            if len(pending) > AHEAD:
                yield _outcome(*pending.popleft())
        yield from (_outcome(*one) for one in pending)


def _outcome(page: _Input, work: Future[Extraction] | None) -> Extracted:
    try:
        return Extracted(page.url, work.result() if work else None, page.problem)
    except TussahError as error:
        return Extracted(page.url, None, error.message)


def _pages(topic: Topic, source: str, url: str | None) -> Iterator[_Input]:
    try:
        if "://" in source:
            # Files need not wait for the HTTP client's import.
            from crawler.download.fetch import fetch
            from crawler.download.responses import content_type

            fetched = fetch(topic, source)
            yield _Input(fetched.url, fetched.body, content_type(fetched))
        elif is_warc(Path(source)):
            for page in read_warc(Path(source)):
                problem = (
                    Message("fetch.status", status=page.status) if page.status >= 400 else None
                )
                yield _Input(page.url, page.body, page.content_type, problem)
        else:
            yield _saved(Path(source), url)
    except TussahError as error:
        yield _Input(source, problem=error.message)


def _saved(path: Path, url: str | None) -> _Input:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise TussahError("fetch.file", cause=os_cause(error)) from error
    stated = _OWN_ADDRESS.search(body)
    own = clean_url(stated[1].decode(errors="replace")) if stated else None
    # Some sites name their home page as every page's address.
    own = own if own and own.split("/", 3)[3] else None
    is_html = path.suffix.lower().endswith(("html", "htm"))
    return _Input(url or own or path.resolve().as_uri(), body, "text/html" if is_html else "")
