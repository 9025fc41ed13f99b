"""Finds and scores the documents that match a plan's clauses."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.postings import PostingsReader
from index.engines.protocol import Clause, Match, Term

Documents = NDArray[np.intp]
Shares = NDArray[np.unsignedinteger]

# Looking a document up in a postings list costs about as much as passing over this many postings.
_LOOKUP_COST = 10


def find(postings: PostingsReader, match: Match) -> tuple[Documents, Shares]:
    """The matching documents in rising order, with the total share of each."""
    most = sum(max(sum(t.share for t in o) for o in clause.options) for clause in match.clauses)
    kind = np.min_scalar_type(most)

    def add(option: Sequence[Term], shares: Shares) -> Shares:
        for text, share, _ in option:
            if share:
                np.add.at(shares, postings(text)[0], kind.type(share))
        return shares

    def zeros() -> Shares:
        return np.zeros(len(postings.live), kind)

    total, conditions = zeros(), []
    for options, required in match.clauses:
        if len(options) == 1 and not required:
            add(options[0], total)
            continue
        best = reduce(np.maximum, (add(option, zeros()) for option in options))
        total += best
        if required:
            conditions.append(best >= required)
    matching = total >= match.min_share if match.min_share else postings.live.copy()
    for condition in conditions:
        matching &= condition
    for text in match.excluded:
        matching[postings(text)[0]] = False
    documents = matching.nonzero()[0]
    return documents, total[documents]


def score(
    postings: PostingsReader, clauses: Sequence[Clause], documents: Documents
) -> NDArray[np.int64]:
    impacts = _impact_reader(postings, documents)
    total = np.zeros(len(documents), np.int64)

    def add(option: Sequence[Term], scores: NDArray[np.int64]) -> NDArray[np.int64]:
        for text, _, weight in option:
            if weight and (found := impacts(text)) is not None:
                scores += found * np.int64(weight)
        return scores

    for options, _ in clauses if len(documents) else ():
        if len(options) == 1:
            add(options[0], total)
        else:
            total += reduce(np.maximum, (add(option, np.zeros_like(total)) for option in options))
    return total


def _impact_reader(
    postings: PostingsReader, documents: Documents
) -> Callable[[str], NDArray[np.uint8] | None]:
    """Gives a term's impact in each of `documents`, or None if the term is nowhere."""

    def read(term: str) -> NDArray[np.uint8] | None:
        having, impacts = postings(term)
        if not len(having):
            return None
        if len(documents) * _LOOKUP_COST < len(having) + len(postings.live) // 100:
            places = having.searchsorted(documents)
            present = having.take(places, mode="clip") == documents
            return impacts.take(places, mode="clip") * present  # type: ignore[no-any-return]
        everywhere = np.zeros(len(postings.live), np.uint8)
        everywhere[having] = impacts
        return everywhere[documents]

    return read
