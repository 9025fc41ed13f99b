"""What the crawled shops sell: the products that were fetched, and those only seen in listings."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import select
from xxhash import xxh3_64_intdigest

from crawler.analysis.results import RawPage
from crawler.extract.cards import Card
from crawler.extract.catalogue import is_catalogue, read_catalogue
from crawler.extract.extractor import Extraction, Extractor
from crawler.extract.lexicon import words
from crawler.focus.goods import GoodsReader
from crawler.focus.roles import shop_facts
from crawler.focus.terms import TermCutter
from crawler.page import Page
from crawler.page.model import Unreadable
from crawler.page.reading import read_page
from crawler.store.pages import stored_copies
from index.catalog.database import Database
from index.catalog.tables import labels, pages, variant_pages
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, origin_of

# The most pages of each kind that are read again, and the time that each kind may take.
_SAMPLES = {"product": 400, "listing": 150, "article": 50}
_SECONDS = 15


@dataclass(slots=True)
class Item:
    url: str
    name: str
    is_product: bool = False  # Otherwise an article, or a link that was not followed.
    trails: set[tuple[str, ...]] = field(default_factory=set)  # Of categories, widest first.
    shelf: str | None = None  # The smallest of those categories.
    is_kept: bool = False
    mark: bool | None = None  # An editor's.
    # The rest is known only of a page that was fetched.
    page: Page | None = None
    extraction: Extraction | None = None
    text: str = ""  # All that it says, normalised.
    composition: int = 0  # As `GoodsReader.composition` gives it.

    @property
    def categories(self) -> set[str]:
        return {level for trail in self.trails for level in trail}


@dataclass(frozen=True, slots=True)
class Stock:
    items: list[Item]
    is_whole: bool  # Otherwise it is a sample.


def read_stock(database: Database, topic: Topic) -> Stock:
    with database.read() as connection:
        stored = connection.execute(select(*pages.c["url", "kind", "on_topic"])).all()
        marks = {row.url: row.on_topic for row in connection.execute(select(labels))}
        others = variant_pages.c.url != variant_pages.c.product
        variants = set(connection.scalars(select(variant_pages.c.url).where(others)))
    reader, unread = _Reader(topic), 0
    for kind, most in _SAMPLES.items():
        urls = [row.url for row in stored if row.kind == kind and row.url not in variants]
        urls.sort(key=lambda url: (url not in marks, xxh3_64_intdigest(url.encode())))
        unread, until = unread + len(urls), time.monotonic() + _SECONDS
        for _, raw in stored_copies(database, urls[:most]):
            with suppress(Unreadable):
                reader.read(raw)
            unread -= 1
            if time.monotonic() > until:
                break
    kept, fetched = {row.url for row in stored if row.on_topic}, {row.url for row in stored}
    items = [item for item in reader.items.values() if item.page or item.url not in fetched]
    sizes = Counter(category for item in items for category in item.categories)
    for item in items:
        item.shelf = min(sorted(item.categories), key=sizes.__getitem__, default=None)
        item.is_kept, item.mark = item.url in kept, marks.get(item.url)
    return Stock(items, not unread)


class _Reader:
    def __init__(self, topic: Topic) -> None:
        self._extractor, self._goods = Extractor(topic), GoodsReader(TermCutter(topic))
        self.items: dict[tuple[str, str], Item] = {}

    def read(self, raw: RawPage) -> None:
        if is_catalogue(raw.url):
            for card in read_catalogue(raw.url, raw.body)[0]:
                self._add_card(card, card.categories)
            return
        page = read_page(raw.url, raw.body, raw.content_type)
        extraction = self._extractor.extract(page)
        record, site_name = extraction.records[0], page.meta.get("og:site_name")
        trail = tuple(level for level in record.categories if level != site_name)
        if extraction.kind == "listing":
            is_home = page.url == f"{origin_of(page.url)}/" or record.name == site_name
            facts = shop_facts(page, record, self._goods)
            is_search = self._goods.names_topic(record.name) and not facts.category
            is_mixed = words("trail.catch_all", "trail.selection").fullmatch(normalize(record.name))
            trail = (
                ()
                if is_home or is_search or is_mixed
                else tuple(dict.fromkeys([*trail, record.name]))
            )
            listed = {link.url for block in page.blocks if not block.aside for link in block.links}
            for card in extraction.cards:
                self._add_card(card, trail if card.url in listed else ())
            for link in (link for block in page.blocks if block.aside for link in block.links):
                if link.anchor and not link.nofollow and host_of(link.url) == host_of(page.url):
                    self._item(link.url, link.anchor)
        elif extraction.kind != "other":
            item = self._item(page.url, record.name)
            item.url = page.url
            item.is_product, item.page, item.extraction = record.kind == "product", page, extraction
            item.text = normalize(f"{page.title}\n{page.text}")
            item.composition = self._goods.composition(record.specs, record.text)
            item.trails.add(trail)

    def _add_card(self, card: Card, trail: tuple[str, ...]) -> None:
        item = self._item(card.url, card.name)
        item.is_product = True
        item.trails.add(trail)

    def _item(self, url: str, name: str) -> Item:
        """Shops show one product at several addresses, so it is known by its name."""
        return self.items.setdefault((host_of(url), normalize(name)), Item(url, name))
