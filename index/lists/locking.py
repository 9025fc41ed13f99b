"""One import of a topic at a time, and the clearing up after one that was killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from sqlalchemy import select

from index.catalog.database import Database, StorageError, is_postgres
from index.catalog.postgres import advisory_lock
from index.catalog.tables import imports
from tussah_core.topic.home import Home


class OpenTopic(Protocol):
    """A `Collection`, whose module imports this one."""

    home: Home
    name: str
    database: Database


@contextmanager
def sole_importer(topic: OpenTopic) -> Iterator[None]:
    """Waits for any other import, and begins with none half done."""
    with _lock(topic.home, topic.name, topic.database, wait=True):
        _take_back(topic.database)
        yield


def recover(home: Home, name: str, database: Database) -> None:
    """Takes back an import whose process has died. Search goes on if the disk is too full."""
    if _has_unfinished(database):
        with _lock(home, name, database, wait=False) as held, suppress(StorageError):
            if held:
                _take_back(database)


def _has_unfinished(database: Database) -> bool:
    with database.read() as connection:
        return connection.scalar(select(imports.c.id).where(~imports.c.finished)) is not None


def _take_back(database: Database) -> None:
    if _has_unfinished(database):
        from index.lists.journal import take_back_unfinished  # Too slow to load for each search.

        take_back_unfinished(database)


@contextmanager
def _lock(home: Home, name: str, database: Database, wait: bool) -> Iterator[bool]:
    """Yields whether it was had. The system frees it however its holder dies."""
    if is_postgres(database.engine):
        with advisory_lock(database.engine, "import", shared=False, wait=wait) as held:
            yield held
        return
    from filelock import FileLock, Timeout

    lock = FileLock(home.data(name) / "import.lock")
    with suppress(Timeout):
        lock.acquire(timeout=-1 if wait else 0)
    try:
        yield lock.is_locked
    finally:
        lock.release()
