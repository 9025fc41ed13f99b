"""Counts several facets in one pass, which for most searches costs more to start than to run."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from index.engines.embedded.column import ValueColumn
from index.engines.embedded.rows import Numbers

Counts = dict[str, list[tuple[str, int]]]
# Every row takes as much room as the one with most values.
_MOST_LAYERS = 4


class FacetTable:
    """For documents that have one row each. It leaves out columns with many values in a row."""

    def __init__(self, columns: Mapping[str, ValueColumn], rows: int) -> None:
        held = {name: its for name, its in columns.items() if len(its.layers) <= _MOST_LAYERS}
        self._names = list(held)
        # The columns' values are numbered in one run. After each column's comes its "none".
        self._values = [value for column in held.values() for value in (*column.values, "")]
        sizes = [len(column.values) + 1 for column in held.values()]
        self._starts = np.cumsum([0, *sizes])
        self._is_value = np.ones(len(self._values), bool)
        self._is_value[self._starts[1:] - 1] = False
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        layers = [
            (layer + start, column.codes)
            for column, start in zip(held.values(), self._starts, strict=False)
            for layer in column.layers
        ]
        self._places = np.empty((rows, len(layers)), np.min_scalar_type(len(self._values)))
        for number, (layer, codes) in enumerate(layers):
            self._places[:, number] = layer.take(codes)

    def commonest(self, rows: Numbers, limits: Mapping[str, int]) -> Counts:
        taken = self._places.take(rows, axis=0).ravel()
        # A field may have far more values than a search has matches.
        if len(taken) < len(self._values):
            present, counts = np.unique(taken, return_counts=True)
        else:
            counts = np.bincount(taken)
            present = (counts > 0).nonzero()[0]
            counts = counts.take(present)
        real = self._is_value.take(present)
        present, counts = present.compress(real), counts.compress(real)
        order = np.lexsort((-counts, self._owners.take(present)))
        places, totals = present.take(order), counts.take(order)
        found, bounds = {}, pairwise(present.searchsorted(self._starts).tolist())
        for name, (start, end) in zip(self._names, bounds, strict=True):
            top = slice(start, min(end, start + limits[name]))
            values = map(self._values.__getitem__, places[top].tolist())
            found[name] = list(zip(values, totals[top].tolist(), strict=True))
        return found
