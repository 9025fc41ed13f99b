"""How a query was understood, and which of its words are not to be found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from index.engines.protocol import Clause, Match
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

    def missing(self, best: Callable[[str], bool] | None) -> list[str]:
        """The words that no record has, or if there are none, those that the best match lacks.

        `best` tells whether that record has a term.
        """
        lacking = list(zip(self.labels, self.whole.clauses, strict=False))
        if best:
            lacking = _unmet(lacking, best)
        if len(lacking) > 1 or not best:
            lacking = _unmet(lacking, self.frequency) or (lacking if best else [])
        return [label for label, _ in lacking]


def _unmet(
    clauses: Sequence[tuple[str, Clause]], has: Callable[[str], int]
) -> list[tuple[str, Clause]]:
    """The clauses, with their labels, that no option gives their whole share."""
    unmet = []
    for label, clause in clauses:
        whole = share_of(clause)
        for option in clause.options:
            if sum([share for text, share, _ in option if share and has(text)]) >= whole:
                break
        else:
            unmet.append((label, clause))
    return unmet
