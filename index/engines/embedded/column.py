"""One field's values in all documents, for filters and facet counts."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.contents import Values
from index.engines.embedded.matching import Documents
from index.engines.embedded.segment import Segment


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
        # Which set holds which value, as two parallel arrays.
        self._holders = np.repeat(np.arange(len(self.sets)), [len(s) for s in self.sets])
        self._held = np.array([self._places[v] for values in self.sets for v in values], np.intp)

    def has_any(self, documents: Documents, values: Collection[str]) -> NDArray[np.bool_]:
        wanted = np.zeros(len(self._values), bool)
        wanted[[self._places[value] for value in values if value in self._places]] = True
        allowed = np.zeros(len(self.sets), bool)
        allowed[self._holders[wanted[self._held]]] = True
        return allowed.take(self.codes[documents])

    def _counts(self, documents: Documents) -> NDArray[np.int64]:
        by_set = np.bincount(self.codes[documents], minlength=len(self.sets))
        return np.bincount(self._held, by_set[self._holders], len(self._values)).astype(np.int64)

    def commonest(
        self, documents: Documents, limit: int, selected: Collection[str]
    ) -> list[tuple[str, int]]:
        if not self._values and not selected:
            return []
        counts = self._counts(documents)
        present = (counts > 0).nonzero()[0]
        top = present[(-counts[present]).argsort(kind="stable")[:limit]]
        found = dict(
            zip(map(self._values.__getitem__, top.tolist()), counts[top].tolist(), strict=True)
        )
        for value in sorted(selected):
            found[value] = int(counts[self._places[value]]) if value in self._places else 0
        return list(found.items())

    @cached_property
    def totals(self) -> dict[str, int]:
        counts = self._counts(np.flatnonzero(self._live)).tolist()
        return {value: count for value, count in zip(self._values, counts, strict=True) if count}
