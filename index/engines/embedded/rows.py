"""Which rows belong to which document. If each has one, the two are numbered alike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]


class RowMap:
    def __init__(self, counts: NDArray[Any]) -> None:
        self.several = bool((counts > 1).any())
        if self.several:
            self._counts = counts.astype(np.intp)
            self._firsts = np.cumsum(self._counts) - self._counts
            self._owners = np.repeat(np.arange(len(counts)), counts)

    def rows_of(self, documents: Numbers) -> Numbers:
        if not self.several:
            return documents
        counts = self._counts.take(documents)
        shifts = self._firsts.take(documents) - (np.cumsum(counts) - counts)
        rows: Numbers = np.repeat(shifts, counts) + np.arange(counts.sum())
        return rows

    def owners(self, rows: Numbers) -> Numbers:
        """Each row's document."""
        return self._owners.take(rows) if self.several else rows

    def documents(self, rows: Numbers) -> Numbers:
        """The documents of some rising rows, each once."""
        owners = self.owners(rows)
        return owners.compress(run_starts(owners)) if self.several else owners

    def lowest(self, rows: Numbers, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each of those documents, the lowest of its rows' values that is not NaN."""
        if not self.several or not len(rows):
            return values
        return np.fmin.reduceat(values, run_starts(self.owners(rows)).nonzero()[0])


def run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value differs from the one before it."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def count_owners(owners: Numbers, groups: Numbers, size: int) -> Numbers:
    """How many different owners each of `size` groups has."""
    pairs = np.sort((owners * size + groups).ravel())
    return np.bincount(pairs.compress(run_starts(pairs)) % size, minlength=size)
