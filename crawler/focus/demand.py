"""A crawl on demand, which looks for the words of one search."""

import numpy as np

from crawler.focus.table import Array, Table
from crawler.focus.terms import TermCutter, slots_of
from tussah_core.topic.schema import Topic


class Demand:
    def __init__(self, query: str, topic: Topic, terms: TermCutter) -> None:
        self._terms = terms
        groups = [{" ".join(terms.of(word)) for word in group} for group in topic.synonyms]
        # For each word of the query, the slots of all the ways to say it.
        self._words = [
            slots_of({word}.union(*(group for group in groups if word in group)) - {""})
            for word in dict.fromkeys(terms.of(query))
        ]
        # A card need not repeat the topic, which its category may have said.
        topical = slots_of(terms.keywords)
        self._own_words = [word for word in self._words if not np.isin(word, topical).any()]
        self.nodes = Table(
            match=np.float32,  # From 0 to 1.
            has_words=np.bool_,  # Its address or a link has the query's words, keywords aside.
        )

    def extend(self, urls: list[str]) -> None:
        words = [slots_of(self._terms.of_url(url)) for url in urls]
        matches, whole = list(map(self._share, words)), list(map(self._has_words, words))
        self.nodes.append(len(urls), match=matches, has_words=whole)

    def name(self, node: int, words: str) -> None:
        """A search form's results are known by the words that were sent to it."""
        match = self._share(slots_of(self._terms.of(words)))
        self.nodes["match"][node] = max(self.nodes["match"][node], match)

    def describe(self, targets: Array, anchors: Array, contexts: Array, page: Array) -> None:
        match = (4 * self._share(anchors) + self._share(contexts) + self._share(page)) / 6
        self.nodes["match"][targets] = np.maximum(self.nodes["match"][targets], match)
        self.nodes["has_words"][targets] |= self._has_words(np.hstack([anchors, contexts]))

    def _has_words(self, slots: Array) -> Array:
        found = [(slots[..., None] == word).any((-1, -2)) for word in self._own_words]
        return np.asarray(np.all(found, axis=0))

    def _share(self, slots: Array) -> Array:
        """How much of the query each row of slots holds, squared so that all of it stands out."""
        found = sum((slots[..., None] == word).any((-1, -2)) for word in self._words)
        return np.asarray((found / max(len(self._words), 1)) ** 2)
