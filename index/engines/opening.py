"""Chooses the engine for a topic, and the lock that its indexers take turns by."""

import os
from contextlib import AbstractContextManager, closing
from importlib.util import find_spec

from index.catalog.database import Database, is_postgres
from index.catalog.postgres import advisory_lock
from index.engines.protocol import Engine
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home

VARIABLE = "TUSSAH_OPENSEARCH_URL"


def opensearch_url() -> str | None:
    return os.environ.get(VARIABLE, "").strip() or None


def open_engine(home: Home, name: str) -> Engine:
    if not (url := opensearch_url()):
        from index.engines.embedded.engine import WhooshEngine

        return WhooshEngine(home.data(name) / "index")
    if not find_spec("opensearchpy"):
        raise TussahError("engine.needs_extra", variable=VARIABLE, extra="opensearch")
    from index.engines.opensearch.engine import OpenSearchEngine
    from index.engines.opensearch.naming import Alias

    return OpenSearchEngine(url, Alias(home, name))


def drop_remote_index(home: Home, name: str) -> None:
    """The embedded index is in the topic's folder, and goes with that."""
    if opensearch_url():
        from index.engines.opensearch.engine import OpenSearchEngine

        with closing(open_engine(home, name)) as engine:
            assert isinstance(engine, OpenSearchEngine)
            engine.drop()


def index_lock(home: Home, name: str, database: Database) -> AbstractContextManager[object]:
    """Waits until no other process is writing the topic's index."""
    if opensearch_url() and is_postgres(database.engine):  # Other machines write it too.
        return advisory_lock(database.engine, "index", shared=False, wait=True)
    from filelock import FileLock  # Slow to import, and most commands never need it.

    return FileLock(home.data(name) / "index.lock")
