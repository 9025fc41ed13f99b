"""Reads everything from one page, with one parse. This runs in a reader process."""

import re

from xxhash import xxh3_64_intdigest

from crawler.extract import Extractor
from crawler.focus import Featurizer
from crawler.net.directives import directives
from crawler.page import Page
from crawler.page.obstacles import is_captcha_wall, is_login_wall, is_soft_404, needs_javascript
from crawler.reading import read_page
from crawler.study import KEPT_KINDS, Copy, Sign, Study, pack_body
from topics.schema import Topic

THIN_LENGTH, THIN_LINKS = 400, 10
_NUMBERS = re.compile(r"\d+")
_SHAPE_LENGTH = 2000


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
            packed_body=pack_body(copy.body),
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
            # A price that only a script holds is not in the text.
            study.digest ^= _digest(str([(r.price, r.availability) for r in study.records]))
        return study


def _sign(page: Page) -> Sign | None:
    if is_captcha_wall(page) or is_login_wall(page):
        return "wall"
    if is_soft_404(page):
        return "not found"
    return "javascript" if needs_javascript(page) else None
