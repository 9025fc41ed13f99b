"""Ranks the stored pages by their links, for search and for the next crawl."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count, repeat
from typing import Self

import numpy as np
from scipy import sparse
from sqlalchemy import Connection, select

from crawler.focus.features import Features
from index.catalog.database import Database
from index.catalog.tables import contents, pages, records
from index.ranking.links import Vector, kf_hits, page_keywords, pagerank, prior, weighted
from index.ranking.store import save_ranking
from tussah_core.topic.home import Home
from tussah_core.urls import host_of

HUBS = 100
MENU_LINK = 0.1  # Every page repeats its menu, which recommends nothing.
HALF_LIFE = 365 * 86400
_FEW_PAGES = 3
_REDIRECTS = 10
_TERMS = 64  # A page's most frequent, which come first.


@dataclass(frozen=True)
class PageGraph:
    """The stored pages, numbered in the order of `urls`."""

    urls: list[str]
    links: sparse.csr_array
    keywords: sparse.csr_array
    topic: Vector  # The classifier's score for each page.

    @classmethod
    def read(cls, connection: Connection) -> Self:
        """Needs a snapshot, since it reads the pages twice."""
        stored = contents.join(pages, pages.c.url == contents.c.url)
        query = select(contents.c.url, pages.c.score).select_from(stored).order_by(pages.c.sequence)
        rows = connection.execute(query).all()
        moved = select(pages.c.url, pages.c.detail).where(pages.c.outcome == "redirect")
        redirects = {row.url: row.detail for row in connection.execute(moved)}
        features = query.with_only_columns(contents.c.features).execution_options(yield_per=500)
        return cls.of(
            [row.url for row in rows],
            map(Features.from_bytes, connection.scalars(features)),
            [row.score or 0.0 for row in rows],
            redirects,
        )

    @classmethod
    def of(
        cls,
        urls: list[str],
        page_features: Iterable[Features],
        scores: list[float],
        redirects: Mapping[str, str],
    ) -> Self:
        numbers = {url: number for number, url in enumerate(urls)}
        for _ in range(_REDIRECTS):
            numbers = {url: numbers[to] for url, to in redirects.items() if to in numbers} | numbers
        vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        targets, words, counts = [], [], []
        for number, features in enumerate(page_features):
            found = np.fromiter(map(numbers.get, features.urls, repeat(-1)), np.int32)
            targets.append(np.unique(found[(found >= 0) & (found != number)]))
            counts.append(features.counts[1 : 1 + _TERMS])
            own = features.terms[1 : 1 + len(counts[-1])]
            words.append(np.fromiter(map(vocabulary.__getitem__, own), np.int32))
        return cls(
            urls,
            _weaken_menus(_matrix(list(map(np.ones_like, targets)), targets, len(urls)), urls),
            page_keywords(_matrix(counts, words, len(vocabulary))),
            np.array(scores),
        )


@dataclass(frozen=True)
class Ranking:
    urls: list[str]
    link_count: int
    scores: Vector
    hubs: list[tuple[str, float]]


def rank_topic(home: Home, name: str) -> Ranking:
    """Score every stored page, and store the result for search."""
    database = Database.open(home, name)
    try:
        return rank(database)
    finally:
        database.close()


def rank(database: Database) -> Ranking:
    with database.snapshot() as connection:
        graph = PageGraph.read(connection)
        query = select(*records.c["key", "url", "first_seen", "duplicate_of"])
        crawled = connection.execute(query.where(records.c.source == "crawled")).all()
    numbers = {url: number for number, url in enumerate(graph.urls)}
    held = [
        (row.key, numbers[row.url], row.first_seen, row.duplicate_of or row.key)
        for row in crawled
        if row.url in numbers
    ]
    keys, places, first_seen, best_copies = np.array(held, np.int64).reshape(-1, 4).T

    # Pages without a record are listings, which renew themselves.
    freshness = np.ones(len(graph.urls))
    freshness[places] = 0.5 ** (np.maximum(time.time() - first_seen, 0) / HALF_LIFE)
    hubs, authorities = kf_hits(graph.links, graph.keywords, graph.topic)
    scores = prior(pagerank(weighted(graph.links), graph.topic, freshness), authorities)

    # Copies share the best score among them, whichever of them is shown.
    by_key = np.zeros(max(keys.max(initial=0), best_copies.max(initial=0)) + 1, np.float32)
    np.maximum.at(by_key, best_copies, scores[places])
    by_key[keys] = by_key[best_copies]
    best = [(graph.urls[n], float(hubs[n])) for n in np.argsort(-hubs)[:HUBS] if hubs[n] > 0]
    save_ranking(database, by_key, best)
    return Ranking(graph.urls, graph.links.nnz, scores, best)


def _weaken_menus(links: sparse.csr_array, urls: list[str]) -> sparse.csr_array:
    """A link is in a site's menu if most of the site's pages have it."""
    _, sites, sizes = np.unique(list(map(host_of, urls)), return_inverse=True, return_counts=True)
    sources = sites.repeat(np.diff(links.indptr))
    pairs = sources * len(urls) + links.indices
    _, pair, repeats = np.unique(pairs, return_inverse=True, return_counts=True)
    links.data[repeats[pair] > np.maximum(sizes[sources] / 2, _FEW_PAGES)] = MENU_LINK
    return links


def _matrix(values: list[np.ndarray], columns: list[np.ndarray], width: int) -> sparse.csr_array:
    """A sparse matrix from each row's values and their columns."""
    if not values:
        return sparse.csr_array((0, width))
    starts = np.cumsum([0, *map(len, columns)])
    parts = np.concatenate(values, dtype=float), np.concatenate(columns), starts
    return sparse.csr_array(parts, shape=(len(values), width))
