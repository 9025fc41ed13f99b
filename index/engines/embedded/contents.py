"""A segment's contents in memory, gathered from new documents or from segments to be merged."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.codec import Inverted, Pieces, pack_stored
from index.engines.embedded.term_numbers import TermNumbers
from index.engines.protocol import Document, Impacts, Row

HEADER = np.dtype([("key", "<i8"), ("first_seen", "<i8"), ("standing", "i1"), ("rows", "<u4")])
_HEADER = struct.Struct("<qqbI")
# How many postings are worked on at once: enough for NumPy, and little beside the whole.
_PIECE = 100_000

Values = tuple[str, ...]


class Contents:
    def __init__(self) -> None:
        self.postings = 0
        self._term_numbers = TermNumbers()
        # For each posting, 32 bits of its term's number, 24 of its document's and 8 of impact.
        self._postings = array("Q")
        # The postings and rows that have yet to be packed.
        self._impacts: list[Impacts] = []
        self._owners: list[int] = []
        self._rows: list[Row] = []
        # One entry for each document.
        self.headers = bytearray()  # As HEADER.
        self.sequences, self.stored = Pieces(), Pieces()
        # One or more for each document.
        self._prices = array("d")
        self._columns: dict[str, tuple[dict[Values, int], array[int]]] = {}

    def __len__(self) -> int:
        return len(self.stored.lengths)

    def add(self, document: Document) -> None:
        self._impacts.append(document.impacts)
        self._owners.append(len(self))
        self.postings += len(document.impacts.values)
        header = (document.key, document.first_seen, document.standing)
        stored = pack_stored({"id": document.id, "name": document.name})
        self.add_unindexed(header, document.sequence.encode(), stored, document.rows)

    def add_unindexed(
        self, header: tuple[int, int, int], sequence: bytes, stored: bytes, rows: Sequence[Row]
    ) -> None:
        """All of a document but its postings."""
        self.headers += _HEADER.pack(*header, len(rows))
        self.sequences.append(sequence)
        self.stored.append(stored)
        self._rows += rows
        if self.postings - len(self._postings) + 10 * len(self._rows) >= _PIECE:
            self._pack()

    def add_postings(
        self, blocks: Iterable[tuple[str, Iterable[int], bytes]], numbers: NDArray[np.int64]
    ) -> None:
        """Take a segment's postings. `numbers` has each document's new number, or -1 to drop it."""
        terms, sizes, gaps, impacts = [], [], array("I"), bytearray()
        for term, its_gaps, its_impacts in blocks:
            terms.append(term)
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
        numbered = np.repeat(self._term_numbers.of(" ".join(terms) + " "), sizes)
        self.postings += int(kept.sum())
        self._post(numbered[kept], documents[kept], np.asarray(impacts)[kept])

    def _post(self, terms: NDArray[Any], documents: NDArray[Any], impacts: NDArray[Any]) -> None:
        packed = terms.astype(np.uint64) << 32 | documents.astype(np.uint32) << 8 | impacts
        self._postings.frombytes(packed.tobytes())

    def _pack(self) -> None:
        if impacts := b"".join([each.values for each in self._impacts]):
            numbered = self._term_numbers.of("".join([each.terms for each in self._impacts]))
            owners = np.repeat(self._owners, [len(each.values) for each in self._impacts])
            self._post(numbered, owners, np.frombuffer(impacts, np.uint8))
        every = [row.fields for row in self._rows]
        for name in set().union(*every) - self._columns.keys():
            sets: dict[Values, int] = defaultdict(count().__next__)
            self._columns[name] = sets, array("I", (sets[()] for _ in self._prices))
        for name, (sets, codes) in self._columns.items():
            codes.extend([sets[fields.get(name, ())] for fields in every])
        prices = np.array([row.price for row in self._rows], np.float64)  # None becomes NaN.
        self._prices.frombytes(prices.tobytes())
        self._impacts, self._owners, self._rows = [], [], []

    def inverted(self) -> Iterator[Inverted]:
        """The terms in sorted order, some at a time. They are sorted in place, so ask only once."""
        self._pack()
        if not self._postings:
            return
        terms, places = self._term_numbers.in_order()
        postings = np.asarray(self._postings)
        for start in range(0, len(postings), _PIECE):
            piece = postings[start : start + _PIECE]
            piece[:] = places[piece >> 32].astype(np.uint64) << 32 | piece & 0xFFFFFFFF
        postings.sort()
        bounds = np.unique(postings.searchsorted(postings[::_PIECE] >> 32 << 32))
        for start, end in pairwise([*bounds.tolist(), len(postings)]):
            piece = postings[start:end]
            owners, documents = piece >> 32, piece.astype(np.uint32) >> 8
            starts = np.append(0, np.flatnonzero(np.diff(owners)) + 1)
            yield Inverted(
                terms[owners[starts]].tolist(), starts, documents, piece.astype(np.uint8).tobytes()
            )

    def prices(self) -> NDArray[np.float64]:
        self._pack()
        return np.array(self._prices)

    def columns(self) -> Iterator[tuple[str, list[Values], NDArray[Any]]]:
        """Each field, its distinct sets of values, and the number of each row's set."""
        self._pack()
        for name, (sets, codes) in sorted(self._columns.items()):
            yield name, list(sets), np.array(codes, np.min_scalar_type(len(sets)))
