"""A segment's contents in memory, gathered from new documents or from segments to be merged."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.codec import pack_stored
from index.engines.protocol import Document, Row

HEADER = np.dtype([("key", "<i8"), ("first_seen", "<i8"), ("standing", "i1"), ("rows", "<u4")])

Values = tuple[str, ...]


class Contents:
    def __init__(self) -> None:
        self._term_numbers: dict[str, int] = defaultdict(count().__next__)
        # One entry for each posting.
        self._terms = array("I")
        self._documents = array("I")
        self._impacts = bytearray()
        # One entry for each document.
        self.headers: list[tuple[int, int, int, int]] = []
        self.sequences: list[bytes] = []
        self.stored: list[bytes] = []
        # One or more for each document.
        self.rows: list[Row] = []

    @property
    def postings(self) -> int:
        return len(self._impacts)

    def add(self, document: Document) -> None:
        self._terms.extend(map(self._term_numbers.__getitem__, document.terms))
        self._documents += array("I", [len(self.headers)]) * len(document.terms)
        self._impacts.extend(document.terms.values())
        header = (document.key, document.first_seen, document.standing)
        stored = pack_stored({"id": document.id, "name": document.name})
        self.add_unindexed(header, document.sequence.encode(), stored, document.rows)

    def add_unindexed(
        self, header: tuple[int, int, int], sequence: bytes, stored: bytes, rows: Sequence[Row]
    ) -> None:
        """All of a document but its postings."""
        self.headers.append((*header, len(rows)))
        self.sequences.append(sequence)
        self.stored.append(stored)
        self.rows += rows

    def add_postings(
        self, blocks: Iterable[tuple[str, Iterable[int], bytes]], numbers: NDArray[np.int64]
    ) -> None:
        """Take a segment's postings. `numbers` has each document's new number, or -1 to drop it."""
        terms, sizes, gaps, impacts = [], [], array("I"), bytearray()
        for term, its_gaps, its_impacts in blocks:
            terms.append(self._term_numbers[term])
            sizes.append(len(its_impacts))
            gaps.extend(its_gaps)
            impacts += its_impacts
        if not terms:
            return
        documents = np.cumsum(gaps, dtype=np.int64)
        # Each term's gaps count from zero, so take off all that the terms before it added.
        documents -= np.repeat(np.append(0, documents[np.cumsum(sizes)[:-1] - 1]), sizes)
        documents = numbers[documents]
        kept = documents >= 0
        self._terms.frombytes(np.repeat(np.array(terms, np.uint32), sizes)[kept].tobytes())
        self._documents.frombytes(documents[kept].astype(np.uint32).tobytes())
        self._impacts += np.frombuffer(impacts, np.uint8)[kept].tobytes()

    def inverted(self) -> Iterator[tuple[str, "array[int]", bytes, int]]:
        """Each term in sorted order, with its gaps, impacts and last document."""
        if not self.postings:
            return
        terms = np.frombuffer(self._terms, np.uint32)
        order = np.argsort(terms, kind="stable")
        documents = np.frombuffer(self._documents, np.uint32)[order]
        impacts = np.frombuffer(self._impacts, np.uint8)[order].tobytes()
        del order
        bounds = np.append(0, np.cumsum(np.bincount(terms, minlength=len(self._term_numbers))))
        steps = np.diff(documents, prepend=np.uint32(0))
        firsts = bounds[bounds < len(documents)]
        steps[firsts] = documents[firsts]
        gaps = array("I", steps.tobytes())
        starts, lasts = bounds.tolist(), documents[bounds[1:] - 1].tolist()
        for term, number in sorted(self._term_numbers.items()):
            start, end = starts[number], starts[number + 1]
            if start < end:
                yield term, gaps[start:end], impacts[start:end], lasts[number]

    def columns(self) -> Iterator[tuple[str, list[Values], NDArray[Any]]]:
        """Each field, its distinct sets of values, and the number of each row's set."""
        for name in sorted({name for fields, _ in self.rows for name in fields}):
            sets: dict[Values, int] = defaultdict(count().__next__)
            codes = [sets[fields.get(name, ())] for fields, _ in self.rows]
            yield name, list(sets), np.array(codes, np.min_scalar_type(len(sets)))
