"""The final order of the best matches, and the parts of their scores.

Reranking by pseudo-relevance feedback, a name's head noun, the distance between words or word
coverage gave no gain that held on both halves of the judged queries.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from index.engines.protocol import MAX_IMPACT, Document, PlanResult
from index.search.clauses import WEIGHT_SCALE
from index.search.interpretation import Interpretation

# Links and clicks reorder this many matches, whatever the page, so that paging is stable.
WINDOW = 100
_SCALE = WEIGHT_SCALE * MAX_IMPACT


class Ranked(NamedTuple):
    key: int
    score: float
    # What each signal added to the text's score.
    added: Mapping[str, float]


def rank(
    answer: PlanResult, boosts: Mapping[str, np.ndarray], start: int = 0, end: int | None = None
) -> list[Ranked]:
    """The matches from `start` up to `end`. `boosts` run parallel to the answer's first keys."""
    places = range(len(answer.keys))
    if not boosts:
        return [Ranked(answer.keys[p], answer.scores[p] / _SCALE, {}) for p in places[start:end]]
    # With no words to score, every record starts level and the signals alone decide.
    base = np.array(answer.scores[:WINDOW]) / _SCALE if any(answer.scores) else 1.0
    added = {name: base * shares for name, shares in boosts.items()}
    scores = np.array(answer.scores) / _SCALE
    scores[:WINDOW] += sum(added.values())
    order = np.lexsort((-scores[:WINDOW], -np.array(answer.standings[:WINDOW]))).tolist()
    return [
        Ranked(
            answer.keys[place],
            float(scores[place]),
            {name: float(part[place]) for name, part in added.items()} if place < WINDOW else {},
        )
        for place in [*order, *places[WINDOW:]][start:end]
    ]


def explain(reading: Interpretation, document: Document, ranked: Ranked) -> dict[str, float]:
    """Each word's part of the score, and each signal's."""
    parts: dict[str, float] = {}
    for label, clause in zip(reading.labels, reading.match.clauses, strict=False):
        scores: Sequence[int] = [
            sum(term.weight * document.terms.get(term.text, 0) for term in option)
            for option in clause.options
        ]
        name = f"{'word' if any(t.share for t in clause.options[0]) else 'together'}: {label}"
        parts[name] = parts.get(name, 0) + max(scores) / _SCALE
    return parts | dict(ranked.added)
