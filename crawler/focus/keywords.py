"""How strongly a page's use of the editor's own words speaks for it."""

import numpy as np

from crawler.focus.features import Features, Zone
from crawler.focus.table import Array, Table
from crawler.focus.terms import SLOTS, Terms, slots_of
from topics.schema import Topic

# By zone. On a listing, the links are the content.
_ZONE_WEIGHTS = np.array([[6, 3, 2, 1, 0.1], [6, 1, 2, 1, 1]])
_TEMPLATE_PAGES = 3


class Keywords:
    """The topic's keywords and excluded words, and each page's mentions of them."""

    def __init__(self, topic: Topic, terms: Terms) -> None:
        # A keyword and its synonyms are one concept.
        self.names = list(dict.fromkeys([*terms.keywords.values(), *terms.excluded.values()]))
        self._concepts = {
            term: self.names.index(word) for term, word in (terms.keywords | terms.excluded).items()
        }
        wanted = {word: topic.keywords[word] for word in terms.keywords.values()}
        usual = sum(w * w for w in wanted.values()) / (sum(wanted.values()) or 1) or 1
        self.weights = np.array([wanted.get(name, -usual) / usual for name in self.names])
        self.slot_weights = np.zeros(SLOTS, np.float32)
        self.slot_weights[slots_of(self._concepts)] = self.weights[list(self._concepts.values())]
        self.mentions = Table(
            page=np.int32, concept=np.int32, zone=np.int8, count=np.uint16, line=np.uint32
        )

    def read(self, features: Features, page: int, host: int) -> Array:
        """A page's mentions, as rows for `mentions`."""
        found = features.mentions
        rows = np.zeros(len(found), self.mentions.rows.dtype)
        rows["page"], rows["zone"], rows["count"] = page, found["zone"], found["count"]
        rows["concept"] = [self._concepts.get(features.terms[t], -1) for t in found["term"].tolist()]
        rows["line"] = np.where(found["line"], found["line"] ^ np.uint32(host), 0)
        known: Array = rows[rows["concept"] >= 0]
        return known

    def evidence(self, mentions: Array, pages: Array) -> Array:
        """Each page's evidence. `mentions` number the pages from 0."""
        page = mentions["page"].astype(np.int64)
        listing = pages["listing"][page].astype(np.intp)
        counts = mentions["count"] * _ZONE_WEIGHTS[listing, mentions["zone"]]
        pairs, pair = np.unique(page * len(self.names) + mentions["concept"], return_inverse=True)
        counts = np.bincount(pair, counts)
        page, concept = np.divmod(pairs, len(self.names))
        shares = self.weights[concept] * counts / (counts + 2 + pages["length"][page] / 300)
        return np.maximum(np.bincount(page, shares, len(pages)), 0)
