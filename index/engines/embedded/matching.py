"""Finds and scores the documents that match a plan's clauses."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.postings import PostingsReader
from index.engines.embedded.segment import NO_POSTINGS
from index.engines.protocol import Clause, Match, Term

Documents = NDArray[np.intp]
Shares = NDArray[np.unsignedinteger]

# Looking a document up in a postings list costs about as much as passing over this many postings.
_LOOKUP_COST = 8
_FEW = 300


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
    total = np.zeros(len(documents), np.int64)
    if not len(documents):
        return total
    plain = [term for options, _ in clauses if len(options) == 1 for term in options[0]]
    total += _sum(postings, plain, documents)
    for options, _ in clauses:
        if len(options) > 1:
            total += reduce(np.maximum, (_sum(postings, option, documents) for option in options))
    return total


def _sum(
    postings: PostingsReader, terms: Sequence[Term], documents: Documents
) -> NDArray[np.int64]:
    """Each document's sum of weight × impact over the terms."""
    total = np.zeros(len(documents), np.int64)
    everywhere = None
    weights, nearest, impacts = [], [], []
    for text, _, weight in terms:
        having, its_impacts = postings(text) if weight else NO_POSTINGS
        if not len(having):
            continue
        if len(documents) <= _FEW or len(documents) * _LOOKUP_COST < len(having):
            places = having.searchsorted(documents)
            weights.append(weight)
            nearest.append(having.take(places, mode="clip"))
            impacts.append(its_impacts.take(places, mode="clip"))
        else:
            if everywhere is None:
                everywhere = np.zeros(len(postings.live), np.int32)
            np.add.at(everywhere, having, its_impacts * np.int32(weight))
    if weights:
        total += np.dot(weights, np.array(impacts) * (np.array(nearest) == documents))
    if everywhere is not None:
        total += everywhere.take(documents)
    return total
