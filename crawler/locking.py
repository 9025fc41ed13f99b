"""Keeps two jobs from rewriting one topic's pages at once."""

import contextlib
from collections.abc import Iterator

from filelock import FileLock, Timeout

from topics.errors import TussahError
from topics.home import Home


class Busy(TussahError):
    """Another process is crawling or reprocessing the topic."""


@contextlib.contextmanager
def sole_crawler(home: Home, name: str, wait: float = 0.5) -> Iterator[None]:
    """The system frees the lock however its holder dies. The wait outlasts `is_crawling`."""
    lock = FileLock(home.data(name) / "crawl.lock")
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise Busy(
            f"{name} is already being crawled or reprocessed. Wait for that to end, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_crawling(home: Home, name: str) -> bool:
    try:
        with sole_crawler(home, name, wait=0):
            return False
    except Busy:
        return True
