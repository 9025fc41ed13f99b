"""Measures of a page by other pages' scores, and how far they can be trusted."""

from typing import NamedTuple, Self

import numpy as np

from crawler.focus.table import Array

FEW_PAGES = 5


def logistic(odds: Array) -> Array:
    """The chance that has these log-odds, without overflow."""
    chance: Array = 0.5 + 0.5 * np.tanh(odds / 2)
    return chance


class Scale(NamedTuple):
    """Puts a measure on a scale where the usual page off topic is at -1/2 and on topic at 1/2."""

    middle: float
    slope: float
    trust: float  # Low if either side has few pages, or the measure hardly tells them apart.

    @classmethod
    def fit(cls, measure: Array, scores: Array) -> Self:
        on, off = scores.sum(), (1 - scores).sum()
        high, low = measure @ scores / (on + 1e-9), measure @ (1 - scores) / (off + 1e-9)
        centred = measure - measure.mean(), scores - on / len(scores)
        spreads = [values @ values for values in centred]
        if min(high - low, *spreads) < 1e-9:
            return cls(0, 0, 0)
        explained = (centred[0] @ centred[1]) ** 2 / (spreads[0] * spreads[1])
        support = on / (on + FEW_PAGES) * off / (off + FEW_PAGES)
        return cls((high + low) / 2, 1 / (high - low), support * explained)

    def __call__(self, measure: Array) -> Array:
        scaled: Array = self.trust * np.clip((measure - self.middle) * self.slope, -1, 1)
        return scaled


class Neighbours:
    """Each page and those linked with it either way. One with many links counts for less."""

    def __init__(self, sources: Array, targets: Array, count: int) -> None:
        self._pages, self._others = np.append(sources, targets), np.append(targets, sources)
        self._weights = (np.bincount(self._pages, minlength=count) + 1.0) ** -0.5
        self._total = self._sum(self._weights)

    def _sum(self, values: Array) -> Array:
        sums: Array = values + np.bincount(self._pages, values[self._others], len(values))
        return sums

    def mean(self, scores: Array) -> Array:
        mean: Array = self._sum(self._weights * scores) / self._total
        return mean
