"""Everything that is read from one page, with one parse. This runs in the reader process."""

import re
import sys
from dataclasses import dataclass, field
from typing import Literal

from xxhash import xxh3_64_intdigest

from crawler.extract import Extractor
from crawler.focus import Featurizer
from crawler.net.directives import directives
from crawler.page import Page
from crawler.page.obstacles import is_captcha_wall, is_login_wall, is_soft_404, needs_javascript
from crawler.reading import read_page
from index.duplicates.fingerprint import Fingerprint, fingerprint
from index.record import Kind, Record
from topics.schema import Topic

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Sign = Literal["not found", "wall", "javascript"]
KEPT_KINDS = ("product", "article")
_NUMBERS = re.compile(r"\d+")
_SHAPE_LENGTH = 2000
THIN_LENGTH, THIN_LINKS = 400, 10


@dataclass(frozen=True, slots=True)
class Copy:
    """A page as it was fetched: all that is needed to read it again."""

    url: str
    body: bytes
    content_type: str
    robots: str = ""


@dataclass(slots=True)
class Study:
    title: str
    features: bytes
    packed_body: bytes
    digest: int  # Of the main text and the offer, to notice a change.
    shape: int  # Of the text without its numbers, which all of a calendar's pages share.
    is_thin: bool
    noindex: bool
    feeds: list[str]
    sign: Sign | None
    kind: Kind | None = None  # None when the page has no word of the topic, and was not extracted.
    records: list[Record] = field(default_factory=list)
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)


def unpack_body(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def _digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1  # Fits a signed SQL integer.


class Student:
    def __init__(self, topic: Topic) -> None:
        self._featurizer = Featurizer(topic)
        self._extractor = Extractor(topic)
        self._types = topic.scope.types

    def __call__(self, copy: Copy, always_extract: bool = False) -> Study:
        page = read_page(copy.url, copy.body, copy.content_type)
        told = directives(copy.robots)
        page.nofollow |= "nofollow" in told
        features = self._featurizer.features(page)
        text = f"{page.title}\n{page.text}"
        study = Study(
            title=page.title[:300],
            features=features.to_bytes(),
            packed_body=zstd.compress(copy.body, 1),
            digest=_digest(text),
            shape=_digest(_NUMBERS.sub("", text[:_SHAPE_LENGTH])),
            is_thin=len(text) < THIN_LENGTH and len(features.urls) < THIN_LINKS,
            noindex=page.noindex or "noindex" in told,
            feeds=page.feeds,
            sign=_sign(page),
        )
        if features.mentions_topic or always_extract:
            extraction = self._extractor.extract(page)
            study.kind = extraction.kind
            if not study.noindex and page.filetype in self._types:
                study.records = [r for r in extraction.records if r.kind in KEPT_KINDS]
                study.fingerprints = {record.id: fingerprint(record) for record in study.records}
            # A price that only a script holds is not in the text.
            study.digest ^= _digest(str([(r.price, r.availability) for r in study.records]))
        return study


def _sign(page: Page) -> Sign | None:
    if is_captcha_wall(page) or is_login_wall(page):
        return "wall"
    if is_soft_404(page):
        return "not found"
    return "javascript" if needs_javascript(page) else None
