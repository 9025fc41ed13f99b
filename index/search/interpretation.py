"""How a query was understood, and which of its words are not to be found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from index.engines.protocol import Document, Match, Snapshot
from index.search.clauses import share_of
from index.search.synonyms import Alternative
from index.search.translation import SURE, Translation


@dataclass(slots=True)
class Interpretation:
    match: Match
    # What each clause stands for, to explain scores.
    labels: list[str] = field(default_factory=list)
    # All the words that may have matched, to highlight.
    words: list[str] = field(default_factory=list)
    # Translations that only a partial match is found by.
    unsure: list[str] = field(default_factory=list)
    # The words in their usual forms in both languages, to choose a variant by.
    named: list[str] = field(default_factory=list)
    # Whether `match` lets in records with only part of the query, and what it was before that.
    relaxed: bool = False
    strict: Match | None = None
    # Whether it is known that no record has every word.
    incomplete: bool = False
    corrected: str | None = None
    did_you_mean: str | None = None

    def note(
        self, word: str, others: Sequence[Alternative], foreign: Sequence[Translation]
    ) -> None:
        """Add the next clause's word, and its other options' words."""
        self.labels.append(word)
        self.words.append(word)
        self.named.append(word)
        for other in others:
            self.words += other.words
            self.named += () if other.narrower else other.words
        likeliest = max((each.likelihood for each in foreign), default=1)
        for each in foreign:
            (self.words if each.likelihood >= SURE else self.unsure).extend(each.words)
            self.named += each.words if each.likelihood == likeliest else ()

    @property
    def whole(self) -> Match:
        """The match that asks for every word."""
        return self.strict or self.match

    def absent_from_all(self, snapshot: Snapshot) -> list[str]:
        """The words that no record has, in any way of saying them."""
        clauses = self.whole.clauses
        counts = snapshot.frequencies(
            {t.text for clause in clauses for o in clause.options for t in o if t.share}
        )
        return list(self._lacking(counts.__getitem__))

    def absent_from(self, document: Document) -> list[str]:
        return list(self._lacking(lambda t: t in document.terms or f" {t} " in document.sequence))

    def _lacking(self, has: Callable[[str], int]) -> Iterator[str]:
        for label, clause in zip(self.labels, self.whole.clauses, strict=False):
            shares = (sum(t.share for t in o if t.share and has(t.text)) for o in clause.options)
            if max(shares) < share_of(clause):
                yield label
