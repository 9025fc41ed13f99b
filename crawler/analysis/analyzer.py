"""Reads everything from one page, with one parse. This runs in a sandboxed process."""

import re

from xxhash import xxh3_64_intdigest

from crawler.analysis.directives import directives
from crawler.analysis.results import KEPT_KINDS, PageAnalysis, RawPage, Sighting, pack_body
from crawler.extract.catalogue import catalogue_of, is_catalogue, read_catalogue
from crawler.extract.extractor import Extraction, Extractor
from crawler.extract.lexicon import words
from crawler.extract.page_kind.obstacles import obstacle
from crawler.extract.site_name import stated_site_name
from crawler.extract.template import TemplateChooser
from crawler.focus.featurizer import Featurizer
from crawler.page import Block, Page
from crawler.page.reading import read_page
from crawler.template.learning import Template
from crawler.template.observation import dump
from index.offers import offers_of
from index.record import Record, id_for
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, origin_of

THIN_LENGTH, THIN_LINKS = 400, 10
_NUMBERS = re.compile(r"\d+")
_LATER_PAGE = re.compile(r"/page/\d+$")
_SHAPE_LENGTH = 2000
_AMOUNT = re.compile(r"[$€£¥￥₹₽₩元]|[.,]\d\d\b(?!\.)")
_SHORT_LINE = 60


def _digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1  # Fits a signed SQL integer.


def _may_be_shop(page: Page) -> bool:
    """A shop's page is read though it does not name the topic, since its category may."""
    lines = "\n".join(b.text for b in page.blocks if len(b.text) < _SHORT_LINE or b.aside).lower()
    return bool(_AMOUNT.search(lines) or words("goods.shop").search(lines))


def _useful_feeds(page: Page, extraction: Extraction | None, catalogue: str | None) -> list[str]:
    """A single page's feed has its comments, and a category's repeats its cards."""
    is_hub = not extraction or (extraction.kind not in KEPT_KINDS and not extraction.cards)
    own = _LATER_PAGE.sub("", page.url.partition("?")[0].rstrip("/"))
    keeps_own = (is_hub and not catalogue) or own == origin_of(page.url)
    return [
        feed
        for feed in page.feeds
        if "comments" not in feed.removeprefix(own) and (keeps_own or not feed.startswith(own))
    ]


def _gist(extraction: Extraction, analysis: PageAnalysis) -> int:
    own = extraction.records[0]
    if own.kind == "product":
        return _digest(str((own.name, own.sku, offers_of(own))))
    if analysis.sightings:
        return _digest(str((own.name, [each.digest for each in analysis.sightings])))
    return analysis.digest if own.kind == "article" and not analysis.is_thin else 0


class PageAnalyzer:
    def __init__(self, topic: Topic) -> None:
        self._featurizer = Featurizer(topic)
        self._extractor = Extractor(topic)
        self._types, self._site = topic.scope.types, topic.site

    def __call__(
        self, raw: RawPage, always_extract: bool = False, template: Template | None = None
    ) -> PageAnalysis:
        chooser = TemplateChooser(template or Template())
        extraction: Extraction | None
        if is_catalogue(raw.url):
            cards, catalogue = read_catalogue(raw.url, raw.body)
            page = Page(raw.url, "", [Block(card.name, "li", False) for card in cards])
            extraction = Extraction([Record(id_for(raw.url), raw.url, "listing")], {}, cards=cards)
        else:
            routes = self._site(host_of(raw.url)).javascript
            page = read_page(raw.url, raw.body, raw.content_type, routes=routes)
            catalogue = catalogue_of(raw.url, raw.body)
            may_sell = always_extract or catalogue or _may_be_shop(page)
            extraction = self._extractor.extract(page, chooser) if may_sell else None
        told = directives(raw.robots)
        page.nofollow |= "nofollow" in told
        features = self._featurizer.features(page, extraction, catalogue)
        if not extraction and features.mentions_topic:
            extraction = self._extractor.extract(page, chooser)
        text = f"{page.title}\n{page.text}"
        analysis = PageAnalysis(
            title=page.title[:300],
            features=features.to_bytes(),
            packed_body=pack_body(raw.body),
            digest=_digest(text),
            shape=_digest(_NUMBERS.sub("", text[:_SHAPE_LENGTH])),
            is_thin=len(text) < THIN_LENGTH and len(features.urls) < THIN_LINKS,
            noindex=page.noindex or "noindex" in told,
            feeds=_useful_feeds(page, extraction, catalogue),
            obstacle=None if extraction and extraction.kind == "listing" else obstacle(page),
            site_name=stated_site_name(page),
        )
        if analysis.is_thin and not analysis.obstacle:
            analysis.moves_to = (
                None if extraction and extraction.kind == "product" else page.moves_to
            )
        if extraction:
            # A page that is no product may become one, when the template vouches for its price.
            price = chooser.observation.get("price")
            if extraction.kind == "product" or (price and price.options):
                analysis.observation = dump(chooser.observation)
            analysis.kind = extraction.kind
            analysis.variant_of = extraction.variant_of
            analysis.variant_urls = extraction.variant_urls
            if not analysis.noindex and page.filetype in self._types:
                analysis.records = [r for r in extraction.records if r.kind in KEPT_KINDS]
            # A price that only a script holds is not in the text.
            offers = [(r.price, r.availability) for r in analysis.records]
            offers += [(v.price, v.availability) for r in analysis.records for v in r.variants]
            analysis.digest ^= _digest(str(offers))
            analysis.is_discontinued = extraction.is_discontinued
            if extraction.kind != "product":
                analysis.sightings = list(map(Sighting.of, extraction.cards))
            analysis.gist = _gist(extraction, analysis)
        return analysis
