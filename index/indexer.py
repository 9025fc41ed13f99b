"""Keeps a topic's index up to date with its catalog. Whichever process holds the lock works."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from index.catalog import tables
from index.catalog.database import Database
from index.catalog.records import Change, Records
from index.engines.opening import index_lock, open_engine
from index.engines.protocol import Damaged, Snapshot, State, Unavailable
from index.facets.live import Lookout
from index.facets.store import FoundFields, found_for
from index.lists.locking import recover
from index.live_topic import LiveTopic
from index.record import Record
from index.search.bulk import documents_of
from index.search.documents import DocumentMaker
from tussah_core.errors import TussahError, naming_files
from tussah_core.processes import Worker
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)

BATCH = 500
# Each commit makes a segment that must later be merged, so commits should not be too frequent.
FOLLOW_SECONDS = 1.5
# Words repeat, so a bigger batch costs less for each record. A busy follower rests for longer.
_REST, _LONGEST_REST = 8, 4


class Indexer:
    def __init__(self, home: Home, name: str) -> None:
        self.file = LiveTopic(home, name)
        self._home, self._name = home, name
        self.engine = open_engine(home, name)
        self.lookout = Lookout()
        self._made_for: tuple[Topic, FoundFields] | None = None

    def update(self, *, rebuild: bool = False) -> int:
        """Index everything committed so far. Returns the number of searchable records."""
        # Opened each time, since a long-lived indexer may see the catalog replaced or restored.
        with closing(Database.open(self._home, self._name)) as database:
            recover(self._home, self._name, database)
            records, identity = Records(database), database.identity()
            snapshot = self.engine.snapshot()
            maker = self._maker(database, self.file.current())
            wanted = State(identity, maker.fingerprint, records.last_change())
            if snapshot and not rebuild and self._is_current(snapshot, wanted):
                return snapshot.size
            folder = partial(self._home.data, self._name)
            with index_lock(self._home, self._name, database), naming_files(folder):
                try:
                    self._apply(records, identity, rebuild)
                except Damaged:
                    self._apply(records, identity, rebuild=True)
                snapshot = self.engine.snapshot()
        return snapshot.size if snapshot else 0

    def _maker(self, database: Database, topic: Topic) -> DocumentMaker:
        if (made_for := (topic, found_for(database, topic))) != self._made_for:
            self._made_for = made_for
            self._documents = DocumentMaker(topic, Analyzer(topic), made_for[1])
        return self._documents

    def _is_current(self, snapshot: Snapshot, wanted: State) -> bool:
        return not self._should_look(snapshot, wanted) and snapshot.state == wanted

    def _should_look(self, snapshot: Snapshot, wanted: State) -> bool:
        return self.lookout.is_due(snapshot.state.position, wanted.position, snapshot.size)

    def _apply(self, records: Records, identity: int, rebuild: bool) -> None:
        # Another process may have done the work, or the topic changed, while we waited.
        database, topic = records.database, self.file.current()
        database.cache_little()
        before, snapshot = self._maker(database, topic), self.engine.snapshot()
        wanted = State(identity, before.fingerprint, records.last_change())
        if snapshot and (rebuild or not can_reach(snapshot.state, wanted)):
            snapshot = None
        if not snapshot or self._should_look(snapshot, wanted):
            self.lookout.look(database, topic, wanted.position)
        maker = self._maker(database, topic)
        wanted = wanted._replace(fingerprint=maker.fingerprint)
        if snapshot and snapshot.state == wanted:
            return
        # When only the found facets have changed, so have only the records that they bear on.
        held = snapshot.state.position if snapshot else 0
        position = held if maker.fingerprint == before.fingerprint else 0
        writer = self.engine.writer(rebuild=not snapshot)

        def batches() -> Iterator[list[Change]]:
            nonlocal position
            while position < wanted.position and (changes := records.changes(position, BATCH)):
                position = changes[-1].number
                yield [c for c in changes if c.number > held or _differs(c.record, before, maker)]

        count = records.count(tables.records.c.change > held)
        with closing(documents_of(maker, batches(), count)) as made:
            for documents, removed in made:
                writer.apply(documents, removed)
        writer.commit(wanted._replace(position=max(position, wanted.position)))

    def close(self) -> None:
        self.engine.close()


def _differs(record: Record | None, one: DocumentMaker, other: DocumentMaker) -> bool:
    if record is None:
        return False
    ours, theirs = one.values, other.values
    options = {tuple(variant.options.items()) for variant in record.variants}
    return ours.found_in(record) != theirs.found_in(record) or any(
        ours.found_in_options(each) != theirs.found_in_options(each) for each in options
    )


def can_reach(held: State, wanted: State) -> bool:
    """Whether applying changes can bring an index from one state to the other."""
    return held._replace(position=wanted.position) == wanted and held.position <= wanted.position


def catch_up(home: Home, name: str) -> int:
    """Return when search holds everything committed so far, with the number of its records."""
    with closing(Indexer(home, name)) as indexer:
        return indexer.update()


def catch_up_if_possible(home: Home, name: str) -> int | None:
    """For jobs that write records, whose work is done even if the search server is down."""
    try:
        return catch_up(home, name)
    except Unavailable as error:
        logger.warning(
            "%s The records are safe in the catalog. Search catches up when its server is back.",
            error,
        )
        return None


def reindex(home: Home, name: str) -> int:
    """Build the index anew. The old one serves until the new one is whole."""
    with closing(Indexer(home, name)) as indexer:
        return indexer.update(rebuild=True)


def follow(home: Home, name: str | None, stop: threading.Event) -> None:
    """Apply changes as they come until `stop` is set, and then catch up. None means every topic."""
    indexers: dict[str, Indexer] = {}
    complaints: dict[str, str] = {}
    stopping = False
    while True:
        began = time.thread_time()
        names = [name] if name else home.names()
        for removed in indexers.keys() - names:
            indexers.pop(removed).close()
        for topic in names:
            try:
                if topic not in indexers:
                    indexers[topic] = Indexer(home, topic)
                if stopping:
                    indexers[topic].lookout.stop_resting()
                indexers[topic].update()
                complaints.pop(topic, None)
            except Exception as error:  # A full disk or a broken file may be put right later.
                if complaints.get(topic) != str(error):
                    logger.warning("The index of %s is not up to date: %s", topic, error)
                complaints[topic] = str(error)
        if stopping:
            return
        rest = min(_REST * (time.thread_time() - began), _LONGEST_REST)
        stopping = stop.wait(max(FOLLOW_SECONDS, rest))


@contextmanager
def following(home: Home, name: str | None = None) -> Iterator[None]:
    """Run `follow` in a child process. Killing it is safe at any moment, since a commit is atomic.

    With a name, search is up to date when the block ends without an error.
    """
    with Worker(_Follower, home, name) as follower:
        yield
        if name:
            with suppress(TussahError):
                follower.submit().result()
            catch_up_if_possible(home, name)  # Has nothing to do, unless the child failed.


class _Follower:
    """Follows in the background. A call makes it catch up and stop."""

    def __init__(self, home: Home, name: str | None) -> None:
        if not name and sys.platform != "win32":
            os.nice(10)  # Beside a server, requests come first.
        self._stop = threading.Event()
        self._thread = threading.Thread(target=follow, args=(home, name, self._stop), daemon=True)
        self._thread.start()

    def __call__(self) -> None:
        self._stop.set()
        self._thread.join()
