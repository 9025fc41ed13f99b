"""Creating, renaming and deleting a topic, so that its file and its data stay together.

Data outlives a file that is deleted by hand, since the file may come back. It is set aside only
when another topic takes its name.
"""

import time
from contextlib import ExitStack, closing
from dataclasses import dataclass

from crawler.store.runs import request_stop
from index.catalog.database import Database
from index.engines.opening import index_lock
from index.lists.locking import sole_importer
from index.locking import Busy, sole_crawler
from index.storage import (
    discard_storage,
    folder_names,
    holds_data,
    move_storage,
    set_aside,
    unless_damaged,
)
from tussah_core.errors import TussahError, naming_files
from tussah_core.files import replace_file
from tussah_core.messages import Message
from tussah_core.topic import editing
from tussah_core.topic.file.values import topic_name
from tussah_core.topic.home import Home

STOP_SECONDS = 60


def create(home: Home, name: str, settings: editing.Changes) -> Message | None:
    """Returns what became of an earlier topic's data, if there was any."""
    require_free(home, name)
    editing.preview(home, name, settings)
    with naming_files():
        aside = _set_aside(home, name)
    editing.create_topic(home, name, settings)
    return aside


def rename(home: Home, name: str, new: str) -> Message | None:
    """Stops its crawl. Returns what became of any data that was stored under the new name."""
    path = home.require(name)
    require_free(home, new)
    with naming_files():
        aside = _set_aside(home, new)
        _stop_work(home, name)
        move_storage(home, name, new)
        try:
            replace_file(path, path.with_stem(new))
        except OSError:
            move_storage(home, new, name)
            raise
    return aside


def delete(home: Home, name: str) -> None:
    """For good, and also if only its data is left. Stops its crawl."""
    path = None if name in leftovers(home) else home.require(name)
    with naming_files():
        _stop_work(home, name)
        if path:
            path.unlink()  # First, so that nothing opens the topic again.
        discard_storage(home, name)


def leftovers(home: Home) -> list[str]:
    """The names that have data and no topic file."""
    names = {name.casefold() for name in home.names()}
    stored = (name for name in folder_names(home) if name.casefold() not in names)
    return [name for name in stored if holds_data(home, name)]


def require_free(home: Home, name: str) -> None:
    if topic_name(name).casefold() in map(str.casefold, home.names()):
        raise TussahError("topic.exists", name=name)


def _set_aside(home: Home, name: str) -> Message | None:
    if holds_data(home, name):
        _stop_work(home, name)
    return set_aside(home, name)


@dataclass
class _Stored:
    home: Home
    name: str
    database: Database


def _stop_work(home: Home, name: str) -> None:
    """Returns once no crawl, import or indexer is writing. Raises Busy if one will not end."""
    deadline = time.time() + STOP_SECONDS
    with unless_damaged(), closing(Database.open(home, name)) as database, ExitStack() as locks:
        while True:
            request_stop(database)  # Each time, since a crawl that is starting cannot yet hear.
            try:
                locks.enter_context(sole_crawler(home, name))
                break
            except Busy:
                if time.time() > deadline:
                    raise
                time.sleep(0.2)
        locks.enter_context(sole_importer(_Stored(home, name, database)))
        locks.enter_context(index_lock(home, name, database))
