"""One field's values in all rows, for filters and facet counts."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.contents import Values
from index.engines.embedded.rows import Numbers, RowMap, count_owners, run_starts
from index.engines.embedded.segment import Segment
from index.engines.protocol import ScannedField


class ValueColumn:
    """A row has one code, which stands for its whole set of values. Counts are of documents."""

    def __init__(
        self,
        segments: Sequence[Segment],
        name: str,
        live: NDArray[np.bool_],
        row_map: RowMap,
        kept: Numbers | slice,
    ) -> None:
        """`kept` are the segments' rows that `row_map` numbers."""
        numbers: dict[Values, int] = {}
        pieces = [np.zeros(0, np.int32)]
        for segment in segments:
            sets, codes = segment.column(name)
            renumbered = [numbers.setdefault(values, len(numbers)) for values in sets]
            pieces.append(np.array(renumbered, np.int32)[codes])
        self.sets = list(numbers)
        self.codes = np.concatenate(pieces)[kept]
        self._live, self._map = live, row_map
        self.values = sorted({value for values in self.sets for value in values})
        self._places = {value: place for place, value in enumerate(self.values)}
        # The place of each set's first value, of its second, and so on. One past the last is none.
        depth = max(map(len, self.sets), default=0)
        self.layers = np.full((max(depth, 1), len(self.sets)), len(self.values))
        for code, values in enumerate(self.sets):
            for layer, value in enumerate(values):
                self.layers[layer, code] = self._places[value]

    def has_any(self, rows: Numbers, values: Collection[str]) -> NDArray[np.bool_]:
        wanted = np.zeros(len(self.values) + 1, bool)
        wanted[[self._places[value] for value in values if value in self._places]] = True
        allowed: NDArray[np.bool_] = np.logical_or.reduce(wanted[self.layers])
        return allowed.take(self.codes.take(rows))

    def scan(self, rows: Numbers) -> ScannedField:
        return ScannedField(self.values, self.layers.take(self.codes.take(rows), axis=1))

    def commonest(
        self, rows: Numbers, limit: int, selected: Collection[str]
    ) -> list[tuple[str, int]]:
        counts = self._counts(rows)
        present = counts.nonzero()[0]
        places = present[(-counts[present]).argsort(kind="stable")[:limit]]
        values = map(self.values.__getitem__, places.tolist())
        top = list(zip(values, counts[places].tolist(), strict=True))
        for value in sorted(set(selected).difference(dict(top))) if selected else ():
            top.append((value, len(self._map.documents(rows[self.has_any(rows, [value])]))))
        return top

    def _counts(self, rows: Numbers) -> Numbers:
        codes, size = self.codes.take(rows), len(self.values) + 1
        if not self._map.several:
            return np.bincount(self.layers.take(codes, axis=1).ravel(), minlength=size)[:-1]
        # Most documents have the same values in every row. Only the others need sorting.
        owners = self._map.owners(rows)
        kept = run_starts(owners) | run_starts(codes)
        owners, places = owners.compress(kept), self.layers.take(codes.compress(kept), axis=1)
        alone = run_starts(owners) & run_starts(owners[::-1])[::-1]
        counts = np.bincount(places.compress(alone, axis=1).ravel(), minlength=size)
        counts += count_owners(owners.compress(~alone), places.compress(~alone, axis=1), size)
        return counts[:-1]

    @cached_property
    def totals(self) -> dict[str, int]:
        counts = self._counts(self._map.rows_of(np.flatnonzero(self._live))).tolist()
        return {value: count for value, count in zip(self.values, counts, strict=True) if count}
