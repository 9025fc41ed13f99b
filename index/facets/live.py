"""Found facets for long-lived objects: when to look for them again, and when to load them."""

import time
from contextlib import suppress

from index.catalog.database import Database, StorageError
from index.facets.store import FoundFields, found_for
from tussah_core.topic.schema import Topic

# Up to this size, finding facets again costs next to nothing.
_SMALL = 200
_REST_SECONDS = 20
_STALE_SECONDS = 1


class Lookout:
    """Looks again at once in a small or fast-growing catalog, and otherwise now and then."""

    def __init__(self) -> None:
        self._position: int | None = None
        self._rested = 0.0

    def is_due(self, held: int, wanted: int, size: int) -> bool:
        """`held` and `wanted` are the last changes in the index and in the catalog."""
        self._position = held if self._position is None else self._position
        unseen = abs(wanted - self._position)  # A restored catalog may be behind.
        return unseen > 0 and (
            size < _SMALL or 4 * unseen > size or time.monotonic() >= self._rested
        )

    def stop_resting(self) -> None:
        self._rested = 0

    def look(self, database: Database, topic: Topic, position: int) -> None:
        if topic.search.find_facets:
            from index.facets.finding import refresh_found  # A search seldom needs it.

            with suppress(StorageError):  # A catalog that cannot be written is still searched.
                refresh_found(database, topic)
        self._position, self._rested = position, time.monotonic() + _REST_SECONDS


class LiveFacets:
    """Every search asks, so an edit that another process made may take a second to show."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[Topic, float, FoundFields] | None = None

    def current(self, topic: Topic) -> FoundFields:
        """The same object for as long as nothing changes."""
        known = self._known
        if known and known[0] is topic and time.monotonic() < known[1]:
            return known[2]
        found = found_for(self._database, topic)
        if known and found == known[2]:
            found = known[2]
        self._known = topic, time.monotonic() + _STALE_SECONDS, found
        return found

    def expire(self) -> None:
        if known := self._known:
            self._known = known[0], 0, known[2]
