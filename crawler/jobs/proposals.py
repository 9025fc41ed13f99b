"""Words for the topic's dictionary, from linked pages and from searches, for an editor to judge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import jieba
import numpy as np
from jieba.analyse import default_tfidf
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sqlalchemy import select

from crawler.jobs.ranking import PageGraph
from index.catalog.database import Database, chunks
from index.catalog.records import SEARCHABLE, Records
from index.catalog.tables import records
from index.ranking.links import feature_weights, shared_features
from index.ranking.new_words import new_words
from index.record import Record
from index.usage.log import SEVERAL, UsageLog
from tussah_core.text import tfidf
from tussah_core.text.stop_words import FUNCTION_WORDS
from tussah_core.text.words import normalize
from tussah_core.topic.home import Home

_PAGES = 1000
_CHARACTERS = 500  # Read from each page.
_KEYWORDS = 20  # Taken from each page.
_SEARCHES = 20_000
_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Proposal:
    word: str
    pieces: list[str]  # What the dictionary alone makes of it.
    pages: int  # Of those read, how many have it as a keyword,
    linked: int  # and how many links join two of them.
    visitors: int  # How many searched for it.
    examples: list[str]


def propose_words(home: Home, name: str, limit: int = 30) -> list[Proposal]:
    """The best first. This takes seconds, so it waits until an editor asks."""
    topic = home.topic(name)
    database, log = Database.open(home, name), UsageLog(home.data(name))
    try:
        with database.snapshot() as connection:
            graph = PageGraph.read(connection)
        pages = _richest_pages(database, graph)
        urls = _page_urls(database, pages)
        asked = log.searches_by_visitor(_SEARCHES) if topic.search.log else []
    finally:
        database.close()
        log.close()
    texts = [_text_of(page) for page in pages]
    searches = [normalize("\n".join(queries)) for queries in asked]
    segmenter = load_segmenter()
    cut = partial(segmenter.lcut, HMM=False)
    pieces = new_words(texts, topic, cut, SEVERAL) | new_words(searches, topic, cut, SEVERAL)
    words = sorted(pieces)
    if not words:
        return []

    keywords = _keywords(texts, words, segmenter)
    links = _links_among(urls, graph)
    has = (keywords > 0).astype(float)
    on_pages, linked = has.sum(axis=0), shared_features(links, has, np.ones(len(pages)))
    strength = keywords.sum(axis=0) + shared_features(links, keywords, np.ones(len(pages)))
    visitors = np.array([sum(word in text for text in searches) for word in words])
    visitors[visitors < SEVERAL] = 0
    scores = strength / (strength.max() or 1) + visitors / (visitors.max() or 1)
    supported = (on_pages >= SEVERAL) | (visitors > 0)
    return [
        Proposal(
            words[n],
            list(pieces[words[n]]),
            int(on_pages[n]),
            int(linked[n]),
            int(visitors[n]),
            _examples(words[n], texts) or _examples(words[n], searches),
        )
        for n in [n for n in np.argsort(-scores, kind="stable") if supported[n]][:limit]
    ]


def _richest_pages(database: Database, graph: PageGraph) -> list[Record]:
    """The records that weigh most in KF-HITS, and then imported ones."""
    weights = feature_weights(graph.links, graph.keywords, graph.topic)
    catalog, pages = Records(database), list[Record]()
    for urls in chunks([graph.urls[number] for number in np.argsort(-weights)], 200):
        pages += islice(catalog.where(SEARCHABLE & records.c.url.in_(urls)), _PAGES - len(pages))
    imported = catalog.where(SEARCHABLE & (records.c.source == "imported"))
    return [*pages, *islice(imported, _PAGES - len(pages))]


def _page_urls(database: Database, pages: Sequence[Record]) -> list[str | None]:
    """Where each record came from, whatever a pipeline made of its own URL."""
    query = select(records.c.id, records.c.url).where(records.c.id.in_([p.id for p in pages]))
    with database.read() as connection:
        urls = {row.id: row.url for row in connection.execute(query)}
    return [urls[page.id] for page in pages]


def _text_of(page: Record) -> str:
    specs = [f"{label} {value}" for label, value in page.specs.items()]
    return normalize("\n".join([page.name, *specs, page.text])[:_CHARACTERS])


def load_segmenter() -> jieba.Tokenizer:
    """Loaded by hand, or jieba would trust a cache in the temporary folder that all users share."""
    segmenter = jieba.Tokenizer()
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


def _keywords(
    texts: Sequence[str], words: Sequence[str], segmenter: jieba.Tokenizer
) -> sparse.csr_array:
    """Each new word's weight on the pages where it is a keyword, once jieba is taught it.

    Overlapping candidates compete in the segmentation, and jieba's IDF sets the bar.
    """
    for word in sorted(words, key=len):
        segmenter.add_word(word)
    terms = [
        [
            term
            for term in segmenter.cut(text)
            if len(term.strip()) > 1 and term not in FUNCTION_WORDS
        ]
        for text in texts
    ]
    counter = CountVectorizer(analyzer=list).fit([words, *terms])
    counts = sparse.csr_array(counter.transform(terms) if terms else (0, len(counter.vocabulary_)))
    known, usual = default_tfidf.idf_freq, default_tfidf.median_idf
    idf = np.array([known.get(term, usual) for term in counter.get_feature_names_out()])
    return tfidf.keywords(counts, idf, _KEYWORDS)[:, [counter.vocabulary_[word] for word in words]]


def _links_among(urls: Sequence[str | None], graph: PageGraph) -> sparse.csr_array:
    numbers = {url: number for number, url in enumerate(graph.urls)}
    chosen = sparse.dok_array((len(urls), len(numbers)))
    for row, url in enumerate(urls):
        if url in numbers:
            chosen[row, numbers[url]] = 1
    chosen = chosen.tocsr()
    return (chosen @ (graph.links == 1).astype(float) @ chosen.T).tocsr()  # No menu links.


def _examples(word: str, texts: Iterable[str]) -> list[str]:
    around = Counter(
        line[max(at - 20, 0) : at + len(word) + 20].strip()
        for text in texts
        for line in text.splitlines()
        if (at := line.find(word)) >= 0
    )
    return list(islice(around, _EXAMPLES))
