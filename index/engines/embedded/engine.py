"""Opens each new commit once, reusing all that it shares with the one before."""

import os
import threading
from pathlib import Path
from typing import Any

from whoosh.filedb.filestore import FileStorage

from index.engines.embedded.commits import MANIFEST, read_commit
from index.engines.embedded.postings import PostingsCache
from index.engines.embedded.segment import Segment
from index.engines.embedded.snapshot import WhooshSnapshot
from index.engines.embedded.writer import WhooshWriter
from index.engines.protocol import Damaged


class WhooshEngine:
    def __init__(self, folder: Path) -> None:
        self._storage = FileStorage(os.fspath(folder))
        self._manifest = folder / MANIFEST
        self._lock = threading.Lock()
        self.close()

    def close(self) -> None:
        """Forget everything. A segment's files close when the last search lets go of it."""
        self._current: tuple[object, WhooshSnapshot | None] = (None, None)
        self._parts: list[tuple[Any, Segment]] = []
        self._checksums: dict[str, str] = {}
        self._cache = PostingsCache()

    def _stamp(self) -> object:
        try:
            status = self._manifest.stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_ino, status.st_size

    def snapshot(self) -> WhooshSnapshot | None:
        stamp, snapshot = self._current
        if stamp == self._stamp():
            return snapshot
        with self._lock:
            # A newer commit may remove files while this one is being opened.
            while self._current[0] != (stamp := self._stamp()):
                try:
                    self._current = stamp, self._open()
                    break
                except (Damaged, FileNotFoundError):
                    if stamp == self._stamp():
                        self._current = stamp, None
            return self._current[1]

    def _open(self) -> WhooshSnapshot:
        commit = read_commit(self._storage, self._checksums)
        opened = {segment.name: segment for _, segment in self._parts}
        self._parts = [
            (entry, opened.get(entry.segment_id()) or Segment(self._storage, entry))
            for entry in commit.entries
        ]
        self._checksums = commit.checksums
        return WhooshSnapshot(commit.state, self._parts, self._cache)

    def writer(self, *, rebuild: bool) -> WhooshWriter:
        if rebuild or self.snapshot() is None:
            return WhooshWriter(self._storage, [], {})
        return WhooshWriter(self._storage, self._parts, self._checksums)
