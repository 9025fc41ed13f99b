"""What a page's use of the editor's own words says of it, before anything is learned."""

import numpy as np

from crawler.focus.features import Features, Zone
from crawler.focus.table import Array, Table
from crawler.focus.terms import SLOTS, TermCutter, slots_of
from tussah_core.topic.schema import Topic

ARTICLE, PRODUCT, LISTING = range(3)
# By kind, then by zone: what one mention counts for, and the bonus for having any there.
_COUNTS = np.array([[6, 2, 3, 1, 0.3], [6, 6, 1, 1, 0], [6, 1, 2, 1, 1]])
_BONUS = np.array([[1, 0, 0, 0, 0], [1, 0.5, 0, 0, 0], [1, 0, 0, 0, 0]])
_SHOP_BAR = 0.9
_TEMPLATE_PAGES = 3


class Keywords:
    """The topic's keywords and excluded words, and each page's mentions of them."""

    def __init__(self, topic: Topic, terms: TermCutter) -> None:
        # A keyword and its synonyms are one concept.
        wanted = {word: topic.keywords[word] for word in terms.keywords.values()}
        names = [*wanted, *dict.fromkeys(terms.excluded.values())]
        self._written = terms.written
        number = {name: place for place, name in enumerate(names)}
        self._concepts = {t: number[word] for t, word in (terms.keywords | terms.excluded).items()}
        weights = np.array(list(wanted.values()) or [1.0])
        usual = weights @ weights / weights.sum()
        self._weights = np.full(len(names), -weights.max() / usual)
        self._weights[: len(wanted)] = weights[: len(wanted)] / usual
        self.slot_weights = np.zeros(SLOTS, np.float32)
        self.slot_weights[slots_of(self._concepts)] = self._weights[list(self._concepts.values())]
        # An article uses several of a long list of keywords. A product's name has room for one.
        bar = 0.48 * min(weights.sum() / usual, 10) ** 0.5
        self._bars = np.array([bar, _SHOP_BAR, _SHOP_BAR])
        self.mentions = Table(
            page=np.int32, concept=np.int32, zone=np.int8, count=np.uint16, line=np.uint32
        )
        self.template = np.zeros(1, np.uint32)

    def weight_of(self, terms: list[str]) -> float:
        """What a few words, such as a URL's, say of the topic: from -1 to 1."""
        if self._concepts.keys().isdisjoint(terms):
            return 0
        concepts = {self._concepts[term] for term in terms if term in self._concepts}
        return max(-1.0, min(1.0, sum(self._weights[concept] for concept in concepts)))

    def wording(self, terms: list[str]) -> tuple[list[str], dict[int, str]]:
        """These terms for people to read, and the word among them that stands for each concept."""
        words: dict[int, str] = {}
        for term in filter(self._concepts.__contains__, terms):
            words.setdefault(self._concepts[term], self._written[term])
        return [words.get(self._concepts.get(term, -1), term) for term in terms], words

    def words_in(self, slots: Array) -> list[str]:
        listed = zip(self._concepts, slots_of(self._concepts), strict=True)
        return [self._written[term] for term, slot in listed if slot in slots]

    def read(self, features: Features, host: int) -> Array:
        """A page's mentions, as rows for `mentions`."""
        found, terms = features.mentions, features.terms
        rows = np.zeros(len(found), self.mentions.rows.dtype)
        rows["concept"] = [self._concepts.get(terms[term], -1) for term in found["term"].tolist()]
        rows["zone"], rows["count"] = found["zone"], found["count"]
        # Every product of a shop may rightly state the same material.
        may_be_template = (found["line"] > 0) & (found["zone"] > Zone.SPEC)
        rows["line"] = np.where(may_be_template, found["line"] ^ np.uint32(host), 0)
        known: Array = rows[rows["concept"] >= 0]
        return known

    def replace(self, earlier: slice, mentions: Array, page: int) -> tuple[int, int]:
        """Store a page's mentions in place of its earlier ones, and say where they are."""
        self.mentions.rows[earlier] = page, 0, Zone.LINKS, 0, 0
        fits = len(mentions) <= earlier.stop - earlier.start
        place = earlier if fits else self.mentions.grow(len(mentions))
        self.mentions.rows[place][: len(mentions)] = mentions
        self.mentions["page"][place] = page
        return place.start, place.stop

    def find_templates(self, hosts: Array) -> None:
        """A line on half of a site's pages, such as its slogan, says nothing of any one."""
        rows = self.mentions.rows[self.mentions["line"] > 0]
        pairs = np.unique(rows["line"].astype(np.int64) << 31 | rows["page"])
        lines, first, pages = np.unique(pairs >> 31, return_index=True, return_counts=True)
        _, site, sizes = np.unique(hosts, return_inverse=True, return_counts=True)
        enough = np.maximum(_TEMPLATE_PAGES, sizes[site[pairs[first] & (1 << 31) - 1]] / 2)
        self.template = np.append(0, lines[pages >= enough]).astype(np.uint32)

    def shares(self, pages: Array, mentions: Array) -> tuple[Array, Array, Array]:
        """Page, concept, and the share of the bar that the concept takes the page over."""
        lines = mentions["line"]
        nearest = self.template[self.template.searchsorted(lines, "right") - 1]
        mentions = mentions[(nearest != lines) | (lines == 0)]
        page, zone = mentions["page"].astype(np.int64), mentions["zone"]
        kind = pages["kind"][page]
        pairs, pair = np.unique(
            page * len(self._weights) + mentions["concept"], return_inverse=True
        )
        counts = np.bincount(pair, mentions["count"] * _COUNTS[kind, zone])
        bonus = np.zeros(len(pairs))
        np.maximum.at(bonus, pair, _BONUS[kind, zone])
        page, concept = np.divmod(pairs, len(self._weights))
        strength = counts / (counts + 1 + pages["length"][page] / 100) + bonus
        return page, concept, self._weights[concept] * strength / self._bars[pages["kind"][page]]

    def evidence(self, pages: Array, mentions: Array) -> Array:
        """For each page, 0 for none and 1 for just enough. Excluded words take from it."""
        page, _, shares = self.shares(pages, mentions)
        return np.bincount(page, shares, len(pages))
