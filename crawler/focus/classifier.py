"""The page classifier."""

from dataclasses import dataclass

import numpy as np

from crawler.focus.features import Features
from crawler.focus.featurizer import PAGE_TERMS
from crawler.focus.keywords import Keywords
from crawler.focus.table import Array, Table
from crawler.focus.terms import SLOTS, Terms, slots_of
from topics.schema import Topic

ON_TOPIC = 0.5


@dataclass(frozen=True, slots=True)
class Verdict:
    score: float  # From 0 to 1.
    on_topic: bool

    @classmethod
    def of(cls, score: float) -> "Verdict":
        return cls(float(score), bool(score >= ON_TOPIC))


class Classifier:
    def __init__(self, topic: Topic, terms: Terms) -> None:
        self.keywords = Keywords(topic, terms)
        self.pages = Table(
            node=np.int32,
            listing=np.bool_,
            product=np.bool_,
            length=np.int32,
            label=np.int8,
            slots=(np.int32, PAGE_TERMS),
            counts=(np.uint16, PAGE_TERMS),
        )
        self.affinity = np.zeros(SLOTS, np.float32)
        self.level = 1.0

    def read(self, features: Features, slots: Array, kind: str, host: int) -> tuple[Array, Array]:
        page = np.zeros(1, self.pages.rows.dtype)
        own = len(features.counts)
        page["listing"], page["product"] = kind == "listing", kind == "product"
        page["length"] = features.length
        page["slots"][0, :own], page["counts"][0, :own] = slots[:own], features.counts
        return page, self.keywords.read(features, 0, host)

    def remember(self, node: int, page: Array, mentions: Array) -> None:
        page["node"], mentions["page"] = node, len(self.pages)
        for table, rows in (self.pages, page), (self.keywords.mentions, mentions):
            added = table.grow(len(rows))
            table.rows[added] = rows

    def scores(self, pages: Array, mentions: Array) -> Array:
        evidence = self.keywords.evidence(mentions, pages)
        scores: Array = evidence**2 / (evidence**2 + np.where(pages["product"], 0.5, self.level) ** 2)
        return np.where(pages["label"], pages["label"] > 0, scores)

    def learn(self) -> Array:
        pages, mentions = self.pages.rows, self.keywords.mentions.rows
        evidence = self.keywords.evidence(mentions, pages)
        self.level = max(0.6, 0.5 * np.sort(evidence)[-20:].mean())
        return self.scores(pages, mentions)

    def terms(self, features: Features, count: int) -> list[tuple[str, float]]:
        weights = self.keywords.slot_weights[slots_of(features.terms)]
        return [(t, float(w)) for t, w in zip(features.terms, weights, strict=True) if w][:count]
