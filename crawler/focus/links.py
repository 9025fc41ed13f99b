"""The score expected of a page that is not yet fetched, from all the links to it."""

import numpy as np

from crawler.focus.classifier import Classifier
from crawler.focus.features import ANCHOR_TERMS, CONTEXT_TERMS
from crawler.focus.graph import Graph
from crawler.focus.table import Array, Table

EVIDENCE = {"linking pages": 0.3, "anchor keywords": 0.3, "nearby keywords": 0.3}


class LinkModel:
    def __init__(self, graph: Graph, classifier: Classifier) -> None:
        self._graph, self._classifier = graph, classifier
        self.weights = np.array(list(EVIDENCE.values()))
        self.nodes = Table(
            links=np.float32,
            parents=np.float32,
            anchor_keywords=np.float32,
            nearby_keywords=np.float32,
            anchor=(np.int32, ANCHOR_TERMS),
            context=(np.int32, CONTEXT_TERMS),
        )

    def extend(self, urls: list[str]) -> None:
        self.nodes.grow(len(urls))

    def describe(self, targets: Array, anchors: Array, contexts: Array) -> Array:
        weights = self._classifier.keywords.slot_weights
        named = weights[anchors].sum(1).clip(-1, 1)
        self.nodes["links"][targets] += 1
        self.nodes["anchor_keywords"][targets] += named
        self.nodes["nearby_keywords"][targets] += weights[contexts].sum(1).clip(-1, 1)
        self.nodes["anchor"][targets] = anchors
        return targets[named > 0]

    def fetched(self, page: int, targets: Array) -> None:
        self.nodes["parents"][targets] += self._graph.nodes["score"][page]

    def learn(self, sources: Array, targets: Array) -> None:
        score = self._graph.nodes["score"]
        self.nodes["parents"][:] = np.bincount(targets, score[sources], len(score))

    def evidence(self, nodes: Array) -> Array:
        r = self.nodes.rows[nodes]
        pooled = np.stack([r["parents"], r["anchor_keywords"], r["nearby_keywords"]], 1)
        return pooled / (r["links"][:, None] + 1)

    def scores(self, nodes: Array) -> Array:
        return self.evidence(nodes) @ self.weights
