"""Turns documents into segments, and merges segments so that there are never many."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from index.engines.embedded.commits import write_commit
from index.engines.embedded.contents import Contents
from index.engines.embedded.segment import Segment, live_documents, write_segment
from index.engines.protocol import Document, State

# A segment is built in memory, so this bounds what indexing needs. `Contents` numbers up to 2**24.
SEGMENT_POSTINGS = 12_000_000
MERGE_AT_LEAST = 5


class WhooshWriter:
    def __init__(
        self, storage: Any, parts: Sequence[tuple[Any, Segment]], checksums: dict[str, str]
    ) -> None:
        self._storage = storage.create()
        self._parts = [(deepcopy(entry), segment) for entry, segment in parts]
        self._checksums = checksums
        self._contents = Contents()
        # Each key changed since the last flush, with its place in `_contents` if it has one.
        self._changed: dict[int, int | None] = {}

    def apply(self, documents: Sequence[Document], removed: Sequence[int]) -> None:
        self._changed |= dict.fromkeys(removed)
        for document in documents:
            self._changed[document.key] = len(self._contents)
            self._contents.add(document)
            if max(self._contents.postings, len(self._contents)) >= SEGMENT_POSTINGS:
                self._flush()

    def commit(self, state: State) -> None:
        self._flush()
        self._merge()
        write_commit(self._storage, state, [entry for entry, _ in self._parts], self._checksums)

    def _flush(self) -> None:
        changed = np.fromiter(self._changed, np.int64)
        for entry, segment in self._parts:
            for number in np.flatnonzero(np.isin(segment.headers["key"], changed)).tolist():
                entry.delete_document(number)
        if count := len(self._contents):
            entry = write_segment(self._storage, self._contents)
            self._contents = Contents()  # Before the segment takes its own share of memory.
            for number in set(range(count)).difference(self._changed.values()):
                entry.delete_document(number)
            self._parts.append((entry, Segment(self._storage, entry)))
        self._changed = {}

    def _merge(self) -> None:
        self._parts = [part for part in self._parts if part[0].doc_count()]
        for place, (entry, _) in enumerate(self._parts):
            if entry.deleted_count() > entry.doc_count():
                self._parts[place] = self._merged([self._parts[place]])
        # Merge the newest segments once several are together as big as the one before them.
        # Older segments keep their document numbers, and so what searches have cached of them.
        sizes = [s.postings_count * e.doc_count() // len(s.headers) for e, s in self._parts]
        for start in range(len(sizes) - MERGE_AT_LEAST + 1):
            together = sum(sizes[start:])
            if 3 * sizes[start] <= together <= SEGMENT_POSTINGS:
                self._parts[start:] = [self._merged(self._parts[start:])]
                return

    def _merged(self, parts: Sequence[tuple[Any, Segment]]) -> tuple[Any, Segment]:
        contents = Contents()
        for entry, segment in parts:
            segment.copy_to(contents, live_documents(entry))
        entry = write_segment(self._storage, contents)
        return entry, Segment(self._storage, entry)
