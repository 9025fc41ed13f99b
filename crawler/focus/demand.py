"""A crawl on demand, which looks for the words of one search."""

import numpy as np

from crawler.focus.table import Array, Table
from crawler.focus.terms import Terms, slots_of
from tussah_core.topic.schema import Topic


class Demand:
    def __init__(self, query: str, topic: Topic, terms: Terms) -> None:
        self._terms = terms
        groups = [{" ".join(terms.of(word)) for word in group} for group in topic.synonyms]
        # For each word of the query, the slots of all the ways to say it.
        self._words = [
            slots_of({word}.union(*(group for group in groups if word in group)) - {""})
            for word in dict.fromkeys(terms.of(query))
        ]
        self.nodes = Table(match=np.float32)  # From 0 to 1.

    def extend(self, urls: list[str]) -> None:
        matches = [self._share(slots_of(self._terms.of_url(url))) for url in urls]
        self.nodes.append(len(urls), match=matches)

    def describe(self, targets: Array, anchors: Array, contexts: Array, page: Array) -> None:
        match = (4 * self._share(anchors) + self._share(contexts) + self._share(page)) / 6
        self.nodes["match"][targets] = np.maximum(self.nodes["match"][targets], match)

    def _share(self, slots: Array) -> Array:
        """How much of the query each row of slots holds, squared so that all of it stands out."""
        found = sum((slots[..., None] == word).any((-1, -2)) for word in self._words)
        return np.asarray((found / max(len(self._words), 1)) ** 2)
