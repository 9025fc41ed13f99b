"""Postings across a commit's segments, cached in a way that outlives the commit."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.engines.embedded.segment import NO_POSTINGS, Postings, Segment

CACHE_BYTES = 256 << 20
_ENTRY_BYTES = 600


class _Layout(NamedTuple):
    """Each segment's name and number of deletions, in order."""

    names: tuple[str, ...]
    deleted: tuple[int, ...]


def _size(term: str, postings: Postings) -> int:
    return _ENTRY_BYTES + 4 * len(term) + postings[0].nbytes + postings[1].nbytes


class PostingsCache:
    """The terms used most recently, each with the layout that its postings were read in."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[_Layout, Postings]] = OrderedDict()
        self._lock = threading.Lock()
        self.bytes = 0

    def get(self, term: str) -> tuple[_Layout, Postings] | None:
        try:  # Each step is atomic, and most searches make dozens of these calls, so no lock.
            self._entries.move_to_end(term)
            return self._entries[term]
        except KeyError:
            return None

    def put(self, term: str, layout: _Layout, postings: Postings) -> None:
        with self._lock:
            if old := self._entries.pop(term, None):
                self.bytes -= _size(term, old[1])
            self._entries[term] = layout, postings
            self.bytes += _size(term, postings)
            while self.bytes > CACHE_BYTES:
                oldest, (_, dropped) = self._entries.popitem(last=False)
                self.bytes -= _size(oldest, dropped)


class PostingsReader:
    """Numbers the documents of all segments in one run, and leaves out the deleted ones."""

    def __init__(
        self, segments: Sequence[Segment], live: Sequence[NDArray[np.bool_]], cache: PostingsCache
    ) -> None:
        self._segments = segments
        self._cache = cache
        self._starts = [0, *accumulate(map(len, live))]
        self._layout = _Layout(
            tuple(segment.name for segment in segments),
            tuple(len(mask) - int(np.count_nonzero(mask)) for mask in live),
        )
        self.live = np.concatenate([np.zeros(0, bool), *live])

    def __call__(self, term: str) -> Postings:
        cached = self._cache.get(term)
        if cached and cached[0] is self._layout:
            return cached[1]
        pieces, shared = [], 0
        if cached and (shared := self._shared_segments(cached[0])):
            documents, impacts = cached[1]
            end = documents.searchsorted(self._starts[shared])
            pieces.append((documents[:end], impacts[:end]))
        for place in range(shared, len(self._segments)):
            documents, impacts = self._segments[place].postings(term)
            if len(documents):
                pieces.append((documents + self._starts[place] if place else documents, impacts))
        documents, impacts = pieces[0] if pieces else NO_POSTINGS
        if len(pieces) > 1:
            documents, impacts = map(np.concatenate, zip(*pieces, strict=True))
        if any(self._layout.deleted):
            kept = self.live[documents]
            documents, impacts = documents[kept], impacts[kept]
        self._cache.put(term, self._layout, (documents, impacts))
        return documents, impacts

    def _shared_segments(self, other: _Layout) -> int:
        """For how many leading segments the postings read in `other` hold all that we need."""
        shared = 0
        for name, deleted, our_name, our_deleted in zip(*other, *self._layout, strict=False):
            if name != our_name or deleted > our_deleted:
                break
            shared += 1
        return shared
