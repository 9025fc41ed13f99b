"""Says which pages are on topic: from keywords, then also from like pages, links and examples."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from crawler.focus.corpus import Corpus, TermWeights
from crawler.focus.features import PAGE_TERMS, Features
from crawler.focus.keywords import ARTICLE, LISTING, PRODUCT, Keywords
from crawler.focus.measures import FEW_PAGES, Neighbours, Scale, logistic
from crawler.focus.products import ProductEvidence
from crawler.focus.table import Array, Table
from crawler.focus.terms import TermCutter, slots_of
from index.record import Kind
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

ON_TOPIC = 0.5
_KINDS: dict[Kind | None, int] = {"product": PRODUCT, "listing": LISTING}
# The most that each kind of evidence can add to a page's log-odds, or take from them.
_LIKE_PAGES, _LINKED_PAGES = 8, 4
# By kind. A shop's pages all resemble and link to each other, whatever they sell.
_TRUST_IN_SIMILARITY = np.array([1, 0.15, 0.15])
_ROUNDS = 3
_EXAMPLE_MARGIN = 4  # The log-odds that learning aims to give an editor's example.
_EXAMPLE_REACH = 2  # Pages like an example share only about half of its correction.
_GRADING = 0.5
_TERMS_SHOWN = 10
_LINK_SHRINKAGE = 0.5  # An anchor is often a rare name, so a little evidence must count.


@dataclass(frozen=True, slots=True)
class Verdict:
    score: float  # From 0 to 1.
    on_topic: bool

    @classmethod
    def of(cls, score: float) -> Self:
        return cls(float(score), bool(score >= ON_TOPIC))


class PageVector(NamedTuple):
    """One page as the classifier's tables hold it, and the slots of all its features' terms."""

    page: Array
    mentions: Array
    slots: Array


class Classifier:
    def __init__(self, topic: Topic, terms: TermCutter) -> None:
        self.keywords = Keywords(topic, terms)
        self.vocabulary = TermWeights()
        self._products = ProductEvidence(topic)
        self.rows: dict[str, int] = {}
        self.pages = Table(
            kind=np.int8,
            mark=np.int8,  # An editor's: 1 for on topic, -1 for off.
            host=np.uint32,
            length=np.int32,
            # Of a product.
            category=np.float32,
            composition=np.int8,
            imitation=np.bool_,
            mentions=(np.int32, 2),  # Where its own begin and end.
            slots=(np.int32, PAGE_TERMS),
            counts=(np.uint16, PAGE_TERMS),
        )
        self._bias = self._base = 0.0

    def read(
        self, features: Features, kind: Kind | None, url: str, category: float = 0
    ) -> PageVector:
        """`category` is how surely the listings that show the page are of the topic."""
        slots = slots_of(features.terms)
        host = crc32(host_of(url).encode()) if url else 0
        own = len(features.counts)
        page = np.zeros(1, self.pages.rows.dtype)
        page["kind"], page["host"] = _KINDS.get(kind, ARTICLE), host
        page["length"] = features.length
        page["slots"][0, :own], page["counts"][0, :own] = slots[:own], features.counts
        if shop := features.shop:
            page["category"] = max(category, shop.category)
            page["composition"], page["imitation"] = shop.composition, shop.imitation
        if url in self.rows:
            page["mark"] = self.pages["mark"][self.rows[url]]
        return PageVector(page, self.keywords.read(features, host), slots)

    def remember(self, url: str, page_vector: PageVector) -> int:
        """Keep a page to learn from, in place of an earlier version of it. Returns its row."""
        row = self.rows.setdefault(url, len(self.rows))
        if row == len(self.pages):
            self.pages.grow(1)
        earlier = slice(*self.pages["mentions"][row])
        self.pages.rows[row] = page_vector.page[0]
        self.pages["mentions"][row] = self.keywords.replace(earlier, page_vector.mentions, row)
        return row

    def mark(self, url: str, features: Features, kind: Kind | None, on_topic: bool) -> None:
        if url not in self.rows:
            self.remember(url, self.read(features, kind, url))
        self.pages["mark"][self.rows[url]] = 1 if on_topic else -1

    def judge(self, page_vector: PageVector) -> tuple[float, float]:
        """One page's score and relevance, by what was last learned."""
        page, slots = page_vector.page, page_vector.page["slots"][0]
        evidence = self._products.weigh(page, self.keywords.evidence(page, page_vector.mentions))
        vector = self.vocabulary.vector(slots, page["counts"][0])
        like = vector @ self.vocabulary.similarity[slots] + self._bias
        learned = min(max(like, -_LIKE_PAGES), _LIKE_PAGES) + self._base
        odds = _keyword_odds(evidence) + _TRUST_IN_SIMILARITY[page["kind"]] * learned
        scores = _scores(odds, evidence, page["mark"], vector @ self.vocabulary.examples[slots])
        return float(scores[0]), float(_relevance(scores, evidence)[0])

    def learn(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        """Every page's score and relevance, given the links between them.

        Each round starts again from the keywords, so what is learned cannot drift away from them.
        """
        pages, marks = self.pages.rows, self.pages["mark"]
        self.keywords.find_templates(pages["host"])
        mentions = self.keywords.evidence(pages, self.keywords.mentions.rows)
        self._products.learn(pages, mentions)
        evidence = self._products.weigh(pages, mentions)
        odds = prior = _keyword_odds(evidence)
        trust = _TRUST_IN_SIMILARITY[pages["kind"]]
        corpus, neighbours = Corpus(pages), Neighbours(sources, targets, len(pages))
        for _ in range(_ROUNDS):
            scores = _scores(odds, evidence, marks)
            on, off, centred = scores.sum(), (1 - scores).sum(), scores - scores.mean()
            term_weights = corpus.term_weights(centred)
            similarity, nearby = corpus.similarity(centred, term_weights), neighbours.mean(scores)
            like, near = Scale.fit(similarity, scores), Scale.fit(nearby, scores)
            # Where most pages are on topic, a doubtful one probably is too.
            self._base = 2 * max(0, np.log((on + FEW_PAGES) / (off + FEW_PAGES)))
            learned = _LIKE_PAGES * like(similarity) + _LINKED_PAGES * near(nearby) + self._base
            odds = prior + trust * learned
        examples, corrections = np.zeros(len(term_weights)), np.zeros(len(pages))
        if marks.any():
            errors = marks * np.maximum(_EXAMPLE_MARGIN - marks * odds, 0)
            examples, corrections = corpus.corrections(_EXAMPLE_REACH * errors, marks != 0)
        scores = _scores(odds, evidence, marks, corrections)
        relevance = _relevance(scores, evidence)
        link_term_weights = corpus.term_weights(relevance - relevance.mean(), _LINK_SHRINKAGE)
        slope = _LIKE_PAGES * like.trust * like.slope
        self._bias = -slope * like.middle
        self.vocabulary.update(corpus, link_term_weights, slope * term_weights, examples)
        return scores, relevance

    def lessons(self) -> dict[str, Array]:
        """What `terms` needs of all that was learned."""
        known = self.vocabulary
        slots = np.flatnonzero(
            (known.rarity != 1) | (known.similarity != 0) | (known.examples != 0)
        )
        weights = np.array([known.rarity[slots], known.similarity[slots], known.examples[slots]])
        return {"slots": slots, "slot_weights": weights, "template": self.keywords.template}

    def recall(self, lessons: Mapping[str, Array]) -> None:
        known, slots = self.vocabulary, lessons["slots"]
        known.rarity.fill(1)
        known.rarity[slots], known.similarity[slots], known.examples[slots] = lessons[
            "slot_weights"
        ]
        self.keywords.template = lessons["template"]

    def terms(self, features: Features, kind: Kind | None, url: str) -> list[tuple[str, float]]:
        """The words that most move a page's score, up or down, with their log-odds."""
        page_vector = self.read(features, kind, url)
        page, slots, vocabulary = page_vector.page[0], page_vector.page["slots"][0], self.vocabulary
        weights = _TRUST_IN_SIMILARITY[page["kind"]] * vocabulary.similarity[slots]
        learned = vocabulary.vector(slots, page["counts"]) * (weights + vocabulary.examples[slots])
        names, keywords = self.keywords.wording(features.terms)
        shares: defaultdict[str, float] = defaultdict(float)
        for name, share in zip(names, learned.tolist(), strict=False):
            shares[name] += share
        _, concepts, parts = self.keywords.shares(page_vector.page, page_vector.mentions)
        # The keywords' odds are not a sum, so what they could give is divided among them.
        speaking = parts[parts > 0].sum()
        gain = _keyword_odds(np.array([0, speaking])) @ [-1, 1] / speaking if speaking else 1
        for concept, part in zip(concepts, parts, strict=True):
            shares[keywords[concept]] += float(gain * part)
        telling = [(name, share) for name, share in shares.items() if name and share]
        return sorted(telling, key=lambda term: -abs(term[1]))[:_TERMS_SHOWN]


def _keyword_odds(evidence: Array) -> Array:
    odds: Array = 3 * np.log(evidence + 0.05)
    return odds


def _scores(odds: Array, evidence: Array, marks: Array, corrections: Array | float = 0) -> Array:
    """Without a keyword, only a close likeness to the editor's examples puts a page on topic."""
    scores = logistic(odds + corrections)
    may_pass = (evidence > 0) | (corrections > _EXAMPLE_MARGIN)
    scores = np.where(may_pass, scores, np.minimum(scores, 0.9 * ON_TOPIC))
    return np.where(marks, marks > 0, scores)


def _relevance(scores: Array, evidence: Array) -> Array:
    """A graded score for links to learn from, which ranks near misses and sure pages too."""
    relevance: Array = (1 - _GRADING) * scores + _GRADING * np.tanh(evidence / 2)
    return relevance
