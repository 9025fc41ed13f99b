"""Keeps jobs that rewrite a topic's pages from running at once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from index.catalog.database import Database
from index.catalog.postgres import advisory_lock, database_url
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home

# Long enough to outlast another process's `is_crawling`.
_WAIT = 0.5


class Busy(TussahError):
    def __init__(self, name: str) -> None:
        super().__init__("crawl.busy", name=name)


@contextmanager
def sole_embedded_crawler(home: Home, name: str, wait: float = _WAIT) -> Iterator[None]:
    """The system frees the lock however its holder dies."""
    lock = FileLock(home.data(name) / "crawl.lock")
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise Busy(name) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def sole_crawler(
    home: Home, name: str, wait: float = _WAIT, *, worker: bool = False
) -> Iterator[None]:
    """On PostgreSQL, any number of workers may hold this together, and wait for other jobs."""
    if not database_url():
        with sole_embedded_crawler(home, name, wait):
            yield
        return
    with (
        closing(Database.open(home, name)) as database,
        advisory_lock(database.engine, "crawl", shared=worker, wait=worker) as held,
    ):
        if not held:
            raise Busy(name)
        yield


def is_crawling(home: Home, name: str) -> bool:
    try:
        with sole_crawler(home, name, wait=0):
            return False
    except Busy:
        return True
