"""One field's values in all documents, for filters and facet counts."""

from collections.abc import Collection, Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.contents import Values
from index.engines.embedded.matching import Documents
from index.engines.embedded.segment import Segment

# For so few documents, plain Python is quicker than a pass over all of a field's values.
_FEW = 40


class Column:
    """A document has one code, which stands for its whole set of values."""

    def __init__(self, segments: Sequence[Segment], name: str, live: NDArray[np.bool_]) -> None:
        numbers: dict[Values, int] = {}
        pieces = [np.zeros(0, np.int32)]
        for segment in segments:
            sets, codes = segment.column(name)
            renumbered = [numbers.setdefault(values, len(numbers)) for values in sets]
            pieces.append(np.array(renumbered, np.int32)[codes])
        self.sets = list(numbers)
        self.codes = np.concatenate(pieces)
        self._live = live
        self._values = sorted({value for values in self.sets for value in values})
        self._places = {value: place for place, value in enumerate(self._values)}
        # The place of each set's first value, of its second, and so on. One past the last is none.
        depth = max(map(len, self.sets), default=0)
        self._layers = np.full((max(depth, 1), len(self.sets)), len(self._values))
        for code, values in enumerate(self.sets):
            for layer, value in enumerate(values):
                self._layers[layer, code] = self._places[value]

    def has_any(self, documents: Documents, values: Collection[str]) -> NDArray[np.bool_]:
        wanted = np.zeros(len(self._values) + 1, bool)
        wanted[[self._places[value] for value in values if value in self._places]] = True
        allowed: NDArray[np.bool_] = np.logical_or.reduce(wanted[self._layers])
        return allowed.take(self.codes.take(documents))

    def commonest(
        self, documents: Documents, limit: int, selected: Collection[str]
    ) -> list[tuple[str, int]]:
        if not self._values:
            top = []
        elif len(documents) <= _FEW:
            top = self._commonest_of_few(documents)[:limit]
        else:
            counts = self._counts(documents)
            present = (counts > 0).nonzero()[0]
            places = present[(-counts[present]).argsort(kind="stable")[:limit]]
            values = map(self._values.__getitem__, places.tolist())
            top = list(zip(values, counts[places].tolist(), strict=True))
        for value in sorted(set(selected).difference(dict(top))) if selected else ():
            top.append((value, int(np.count_nonzero(self.has_any(documents, [value])))))
        return top

    def _commonest_of_few(self, documents: Documents) -> list[tuple[str, int]]:
        counts: dict[str, int] = {}
        for code in self.codes.take(documents).tolist():
            for value in self.sets[code]:
                counts[value] = counts.get(value, 0) + 1
        return sorted(sorted(counts.items()), key=itemgetter(1), reverse=True)

    def _counts(self, documents: Documents) -> NDArray[np.intp]:
        places = self._layers.take(self.codes.take(documents), axis=1)
        return np.bincount(places.ravel(), minlength=len(self._values) + 1)[:-1]

    @cached_property
    def totals(self) -> dict[str, int]:
        counts = self._counts(np.flatnonzero(self._live)).tolist()
        return {value: count for value, count in zip(self._values, counts, strict=True) if count}
