"""A topic's searchable records: what the site, the API and the commands search."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Concatenate, ParamSpec, TypeVar

from index.catalog.database import Database
from index.catalog.records import Records
from index.catalog.sites import site_names
from index.engines.protocol import Damaged, Snapshot
from index.facets.live import LiveFacets
from index.facets.store import edit_facet
from index.indexer import Indexer
from index.lists.locking import recover
from index.ownership import open_own_catalog, recognises
from index.ranking.signals import TopicSignals
from index.record import Record
from index.sample import drop_stale_sample
from index.search.field_values import FieldValues
from index.search.matches import Matches
from index.search.request import SearchRequest
from index.search.result import SearchResult
from index.search.searcher import Searcher
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from tussah_core.topic.rates import Rates
from tussah_core.topic.schema import Topic

P = ParamSpec("P")
T = TypeVar("T")


class UnknownTopic(TussahError):
    pass


class Collection:
    """Long-lived and safe to share between threads. It notices new commits and topic edits.

    It indexes only when there is no index to serve, or when `update` is called.
    """

    def __init__(self, home: Home, name: str) -> None:
        self.home, self.name = home, name
        self._indexer = Indexer(home, name)
        self._lock = threading.RLock()
        self._fingerprint = ""
        self._open_catalog()
        self._vouched_for = self.topic

    def _open_catalog(self) -> None:
        self.database = open_own_catalog(self.home, self.topic)
        recover(self.home, self.name, self.database)
        self.records = Records(self.database)
        self.signals = TopicSignals(self.home, self.name, self.database, lambda: self.topic)
        self._found = LiveFacets(self.database)
        self._use(self.topic)
        self._identity = self.database.identity()

    def _use(self, topic: Topic) -> None:
        drop_stale_sample(self.database, topic)
        self._searcher = Searcher(topic, self.records, self.signals, self._found.current(topic))

    @property
    def topic(self) -> Topic:
        return self._indexer.file.current()

    @property
    def field_values(self) -> FieldValues:
        self._notice_topic()
        return self._searcher.values

    @property
    def problem(self) -> TussahError | None:
        """The mistake in the topic file, while its last good version is served."""
        self._indexer.file.current()
        return self._indexer.file.problem

    @property
    def removed(self) -> bool:
        """Whether the topic is gone, even if another has since taken its name."""
        if not self._indexer.file.exists():
            return True
        if (topic := self.topic) is not self._vouched_for:
            with closing(Database.open(self.home, self.name)) as database:
                if database.identity() != self._identity or not recognises(database, topic):
                    return True
            self._vouched_for = topic
        return False

    def search(self, request: SearchRequest, visitor: str | None = None) -> SearchResult:
        """With a visitor, the search is logged, unless it only pages, sorts or filters another."""
        result = self._ask(Searcher.search, request)
        for hit in result.hits:
            hit.site_name = self.site_name(hit.record.site)
        if visitor and request.query and request.is_new:
            words = self.words(request.query)
            corrected = result.corrected if result.total and not result.relaxed else None
            self.signals.searched(
                request.query, words, result.total, visitor, result.relaxed, corrected
            )
        return result

    def matches(
        self, request: SearchRequest, fields: Sequence[str] = (), *, whole: bool = False
    ) -> Matches:
        """All that a request finds, whatever its page, with the values of some fields.

        With `whole`, records that have only part of the query are left out.
        """
        return self._ask(Searcher.matches, request, fields, whole)

    def similar(self, record: Record, limit: int = 8) -> list[Record]:
        return self._ask(Searcher.similar, record, limit)

    def suggest(self, prefix: str, limit: int = 8) -> list[str]:
        return self._ask(Searcher.suggest, prefix, limit)

    def commonest(self, field: str, limit: int) -> list[tuple[str, int]]:
        """A field's values with their numbers of records, whether or not it is a facet."""
        return self._ask(Searcher.commonest, field, limit)

    def rates(self) -> Rates:
        """Converts the topic's prices as its searches do."""
        return self._ask(Searcher.rates)

    def site_name(self, host: str | None) -> str | None:
        """What a site calls itself, or else its host."""
        return host and site_names(self.database).get(host, host)

    def words(self, query: str) -> list[str]:
        """The terms under which clicks on this query's results are kept."""
        return self._searcher.words(query)

    def update(self) -> int:
        """Index what is new in the catalog. Returns the number of searchable records."""
        with self._lock:
            self._notice_topic()
            size = self._indexer.update()
            self._found.expire()
            return size

    def edit_facet(self, name: str, title: str | None = None, hidden: bool | None = None) -> None:
        """Renames, hides or shows a facet that Tussah found."""
        edit_facet(self.database, name, title, hidden)
        self._found.expire()

    def index_status(self) -> tuple[int, int] | None:
        """The records in the index and the changes it lacks, or None if there is no index yet."""
        snapshot = self._indexer.engine.snapshot()
        if snapshot is None:
            return None
        return snapshot.size, max(self.records.last_change() - snapshot.state.position, 0)

    def warm(self) -> None:
        self._ask(Searcher.warm)

    def close(self) -> None:
        self.signals.close()
        self._indexer.close()
        self.database.close()

    def _notice_topic(self) -> None:
        if self._is_outdated():
            with self._lock:
                if self._is_outdated():
                    self._use(self.topic)

    def _is_outdated(self) -> bool:
        searcher, topic = self._searcher, self.topic
        return searcher.topic is not topic or searcher.found is not self._found.current(topic)

    def _ask(
        self, method: Callable[Concatenate[Searcher, Snapshot, P], T], *args: P.args, **kw: P.kwargs
    ) -> T:
        try:
            return method(*self._current(), *args, **kw)
        except Damaged:
            self._indexer.engine.close()
            return method(*self._current(), *args, **kw)

    def _current(self) -> tuple[Searcher, Snapshot]:
        snapshot = self._indexer.engine.snapshot()
        if snapshot is None or snapshot.state.identity != self._identity:
            with self._lock:
                self._indexer.update()
                snapshot = self._indexer.engine.snapshot()
                if snapshot is None:
                    raise TussahError("engine.unreadable", topic=self.name)
                if snapshot.state.identity != self._identity:  # The catalog was replaced.
                    self.signals.close()
                    self.database.close()
                    self._open_catalog()
        if snapshot.state.fingerprint != self._fingerprint:  # It may hold new facets.
            self._fingerprint = snapshot.state.fingerprint
            self._found.expire()
        self._notice_topic()
        return self._searcher, snapshot


class Collections:
    """A home's collections, each opened once."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._open: dict[str, Collection] = {}
        self._missed: set[str] = set()
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return self.home.names()

    def get(self, name: str) -> Collection:
        """Raises UnknownTopic, or TussahError if the topic's file has never been good."""
        collection = self._open.get(name)
        if collection and not collection.removed:
            return collection
        if name not in self.names():
            raise UnknownTopic("search.unknown_topic", name=name)
        with self._lock:
            if collection and self._open.get(name) is collection:
                self._open.pop(name).close()
            if name not in self._open:
                self._open[name] = Collection(self.home, name)
            return self._open[name]

    def release(self, name: str) -> None:
        """Lets go of a topic's files, until it is next asked for."""
        with self._lock:
            if collection := self._open.pop(name, None):
                collection.close()

    def release_removed(self) -> None:
        """Lets go of the topics that another process has renamed or deleted.

        A file is also gone for a moment while it is saved, so it must be missed by two calls.
        """
        with suppress(OSError):  # Connections may have taken all the files that can be open.
            earlier, self._missed = self._missed, self._open.copy().keys() - self.names()
            for name in earlier & self._missed:
                self.release(name)

    def warm(self) -> None:
        """Prepare every topic that can be opened. The others report why when they are asked for."""
        for name in self.names():
            with suppress(TussahError):
                self.get(name).warm()

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()
