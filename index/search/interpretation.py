"""How a query was understood, and which of its words are not to be found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from index.engines.protocol import Match
from index.search.clauses import share_of
from index.search.synonyms import Alternative
from index.search.translation import SURE, Translation


@dataclass(slots=True)
class Interpretation:
    match: Match
    # How many records have a term.
    frequency: Callable[[str], int]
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

    def note(self, others: Sequence[Alternative], foreign: Sequence[Translation]) -> None:
        """Add the words of a clause's other options."""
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

    def missing(self, has: Callable[[str], int], enough: float = 1) -> list[str]:
        """The words that are not there in any way of saying them. `has` tells which terms are.

        Another way than the one typed needs `enough` of the word's share.
        """
        found = []
        for label, clause in zip(self.labels, self.whole.clauses, strict=False):
            typed, *others = clause.options
            if all(has(text) for text, share, _ in typed if share):
                continue
            shares = (sum(t.share for t in other if t.share and has(t.text)) for other in others)
            if not others or max(shares) < int(enough * share_of(clause)):
                found.append(label)
        return found
