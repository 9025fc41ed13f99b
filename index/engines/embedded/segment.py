"""One Whoosh segment, and the per-document arrays that are stored with it. It never changes."""

import secrets
import threading
import weakref
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import W3Codec, W3Segment

from index.engines.embedded.codec import (
    Inverted,
    TermReader,
    read_stored,
    write_postings,
    write_stored,
)
from index.engines.embedded.contents import HEADER, Contents, Values
from index.engines.protocol import PROMINENT, PROMINENT_IMPACT, WORD, Damaged, Row

INDEX_NAME = "MAIN"
_READ_BYTES = 16_384
_WORDS = WORD.encode(), WORD.encode() + b"\xff"  # Every WORD term sorts between these.

# Rising document numbers, and a term's impact in each.
Postings = tuple[NDArray[np.intp], NDArray[np.uint8]]
NO_POSTINGS: Postings = (np.zeros(0, np.intp), np.zeros(0, np.uint8))


def _packed(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(orjson.dumps(value), np.uint8)


def _paths(storage: Any, entry: Any) -> list[Path]:
    """A segment's terms, postings, per-document arrays, sequences and stored fields."""
    endings = (W3Codec.TERMS_EXT, W3Codec.POSTS_EXT, ".npz", ".seq", "._stored.col")
    return [Path(storage.folder, entry.make_filename(ending)) for ending in endings]


def write_segment(storage: Any, contents: Contents) -> Any:
    """Write a new segment's files, and return Whoosh's entry for the table of contents."""
    entry = W3Segment(W3Codec(), INDEX_NAME, len(contents), secrets.token_hex(8))
    paths = _paths(storage, entry)
    try:
        _write_files(contents, paths)
    except BaseException:  # Or each try on a full disk would keep whatever room had been made.
        for path in paths:
            path.unlink(missing_ok=True)
        raise
    return entry


def _write_files(contents: Contents, paths: list[Path]) -> None:
    vocabulary: dict[str, int] = {}

    def noting_words() -> Iterator[Inverted]:
        for piece in contents.inverted():
            counts = np.diff(piece.starts, append=len(piece.documents)).tolist()
            start, end = (bisect_left(piece.terms, bound) for bound in _WORDS)
            words = (term.decode().removeprefix(WORD) for term in piece.terms[start:end])
            vocabulary.update(zip(words, counts[start:end], strict=True))
            yield piece

    terms, postings, arrays_path, sequences, stored = paths
    write_postings(terms, postings, noting_words())
    write_stored(stored, contents.stored)
    arrays: dict[str, Any] = {
        "headers": np.frombuffer(contents.headers, HEADER),
        "prices": contents.prices(),
        "offsets": np.cumsum([0, *contents.sequences.lengths]),
        "vocabulary": _packed(vocabulary),
        "postings": np.array(contents.postings),
    }
    names: list[str] = []
    for name, sets, codes in contents.columns():
        arrays |= {f"sets{len(names)}": _packed(sets), f"codes{len(names)}": codes}
        names.append(name)
    np.savez(arrays_path, fields=_packed(names), **arrays)
    sequences.write_bytes(contents.sequences.data)


class Segment:
    def __init__(self, storage: Any, entry: Any) -> None:
        terms, postings, arrays, sequences, self._stored_path = _paths(storage, entry)
        self.name: str = entry.segment_id()
        with np.load(arrays) as stored:
            self._arrays = dict(stored)
        self.headers: NDArray[Any] = self._arrays["headers"]
        self.prices: NDArray[np.float64] = self._arrays["prices"]
        self.postings_count = int(self._arrays["postings"])
        self._fields: list[str] = self._unpacked("fields")
        self._columns: dict[str, tuple[list[Values], NDArray[Any]]] = {}
        # Threads share the files' positions.
        self._lock = threading.RLock()
        with ExitStack() as files:
            self._terms = TermReader(terms, files.enter_context(postings.open("rb", buffering=0)))
            self._sequences = files.enter_context(sequences.open("rb", buffering=0))
            # Searches may still be reading when a commit drops the segment.
            weakref.finalize(self, files.pop_all().close)

    def _unpacked(self, name: str) -> Any:
        return orjson.loads(self._arrays[name].data)

    def vocabulary(self) -> dict[str, int]:
        return self._unpacked("vocabulary")  # type: ignore[no-any-return]

    def column(self, name: str) -> tuple[list[Values], NDArray[Any]]:
        """A field's distinct sets of values, and the number of each row's set."""
        if name not in self._fields:
            return [()], np.zeros(len(self.prices), np.uint8)
        if name not in self._columns:
            place = self._fields.index(name)
            sets = list(map(tuple, self._unpacked(f"sets{place}")))
            self._columns[name] = sets, self._arrays[f"codes{place}"]
        return self._columns[name]

    def postings(self, term: str) -> Postings:
        if " " in term:
            return self._phrase(term)
        if term.startswith(PROMINENT):
            documents, its = self.postings(term.removeprefix(PROMINENT))
            return documents[its >= PROMINENT_IMPACT], its[its >= PROMINENT_IMPACT]
        with self._lock:
            block = self._terms.get(term)
        if block is None:
            return NO_POSTINGS
        gaps, impacts = block
        return np.add.accumulate(gaps, dtype=np.intp), np.frombuffer(impacts, np.uint8)

    def _phrase(self, phrase: str) -> Postings:
        having_all = reduce(
            lambda left, right: np.intersect1d(left, right, assume_unique=True),
            sorted((self.postings(term)[0] for term in set(phrase.split())), key=len),
        )
        wanted = f" {phrase} ".encode()
        found = having_all[[wanted in text for text in self.sequences(having_all)]]
        return found, np.ones(len(found), np.uint8)

    def sequences(self, documents: NDArray[np.intp]) -> Iterator[bytes]:
        offsets = self._arrays["offsets"]
        bounds = zip(offsets[documents].tolist(), offsets[documents + 1].tolist(), strict=True)
        # The documents are in rising order, so one read often serves many.
        piece, first, last = b"", 0, 0
        for start, end in bounds:
            if end > last:
                with self._lock:
                    self._sequences.seek(start)
                    piece = self._sequences.read(max(end - start, _READ_BYTES))
                first, last = start, start + len(piece)
                if end > last:
                    raise Damaged("engine.overwritten")
            yield piece[start - first : end - first]

    def copy_to(self, contents: Contents, live: NDArray[np.bool_]) -> None:
        """Add the documents that are not deleted to a segment in the making."""
        kept = np.flatnonzero(live)
        numbers = np.where(live, np.cumsum(live) - 1 + len(contents), -1)
        with self._lock:
            contents.add_postings(self._terms, numbers)
        columns = [(name, *self.column(name)) for name in self._fields]
        stored = read_stored(self._stored_path, len(self.headers))
        ends, prices = np.cumsum(self.headers["rows"]).tolist(), self.prices.tolist()
        parts = zip(kept.tolist(), self.headers[kept].tolist(), self.sequences(kept), strict=True)
        for number, header, sequence in parts:
            rows = [
                Row({name: sets[codes[row]] for name, sets, codes in columns}, prices[row])
                for row in range(ends[number] - header[-1], ends[number])
            ]
            contents.add_unindexed(header[:-1], sequence, stored[number], rows)


def live_documents(entry: Any) -> NDArray[np.bool_]:
    live = np.ones(entry.doc_count_all(), bool)
    live[list(entry.deleted_docs())] = False
    return live
