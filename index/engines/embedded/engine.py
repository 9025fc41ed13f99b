"""Opens each new commit once, reusing all that it shares with the one before."""

import os
import threading
import time
from pathlib import Path
from typing import Any

from whoosh.filedb.filestore import FileStorage

from index.engines.embedded.commits import MANIFEST, read_commit
from index.engines.embedded.postings import PostingsCache
from index.engines.embedded.segment import Segment
from index.engines.embedded.snapshot import WhooshSnapshot
from index.engines.embedded.writer import WhooshWriter
from index.engines.protocol import Damaged

# How often the open files are looked at, in case something has written over them.
WATCH_SECONDS = 1


class WhooshEngine:
    def __init__(self, folder: Path) -> None:
        self._storage = FileStorage(os.fspath(folder))
        self._manifest = folder / MANIFEST
        self._lock = threading.RLock()
        self.close()

    def close(self) -> None:
        """Forget everything. A segment's files close when the last search lets go of it."""
        with self._lock:
            self._current: tuple[object, WhooshSnapshot | None] = (None, None)
            self._parts: list[tuple[Any, Segment]] = []
            self._checksums: dict[str, str] = {}
            self._stamps: dict[str, object] = {}
            self._watched = 0.0
            self._cache = PostingsCache()

    def _stamp(self, name: str = MANIFEST) -> object:
        try:
            status = (self._manifest if name == MANIFEST else self._manifest.with_name(name)).stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_ino, status.st_size

    def _watch_files(self) -> None:
        """A file never changes, though a later commit may remove it."""
        self._watched = time.monotonic()
        if any(self._stamp(name) not in (stamp, None) for name, stamp in self._stamps.items()):
            self.close()

    def snapshot(self) -> WhooshSnapshot | None:
        if time.monotonic() >= self._watched + WATCH_SECONDS:
            self._watch_files()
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
        # The table of contents is read only once, and a rebuild may use its name again.
        files = (name for name in commit.checksums if not name.endswith(".toc"))
        self._stamps = {name: self._stamps.get(name) or self._stamp(name) for name in files}
        self._checksums = commit.checksums
        return WhooshSnapshot(commit.state, self._parts, self._cache)

    def writer(self, *, rebuild: bool) -> WhooshWriter:
        if rebuild:
            return WhooshWriter(self._storage, [], {})
        with self._lock:
            # Starting empty here would publish the latest changes as if they were everything.
            if self.snapshot() is None:
                raise Damaged("engine.missing")
            return WhooshWriter(self._storage, self._parts, self._checksums)
