"""All that is stored under a topic's name: its folder, and its places on the servers."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count

from sqlalchemy import select

from index.catalog import postgres
from index.catalog.database import FILE, Database, StorageError
from index.catalog.tables import pages, records
from index.engines.opening import drop_remote_index
from tussah_core.files import replace_file
from tussah_core.messages import Message
from tussah_core.topic.home import Home


def holds_data(home: Home, name: str) -> bool:
    if not (postgres.database_url() or (home.root / "data" / name / FILE).exists()):
        return False
    firsts = (select(column).limit(1) for column in (records.c.key, pages.c.url))
    with unless_damaged(), closing(Database.open(home, name)) as database, database.read() as rows:
        return any(rows.execute(first).first() for first in firsts)
    return True


@contextmanager
def unless_damaged() -> Iterator[None]:
    """A damaged catalog can still be moved or deleted."""
    try:
        yield
    except StorageError as error:
        if error.code != "database.damaged":
            raise


def folder_names(home: Home) -> list[str]:
    """Of topics, present or past. No topic's name has a dot."""
    found = (home.root / "data").glob("*")
    return sorted(path.name for path in found if path.is_dir() and "." not in path.name)


def set_aside(home: Home, name: str) -> Message | None:
    """Frees a name for a new topic. Returns what became of the data, if there was any."""
    if not holds_data(home, name):
        if postgres.database_url() or name in folder_names(home):
            discard_storage(home, name)  # Its blocked sites and searches are not inherited either.
        return None
    taken = {each.casefold() for each in (*home.names(), *folder_names(home))}
    numbered = (f"{name[:28]}-removed-{number}" for number in count(1))
    aside = next(n for n in numbered if n.casefold() not in taken and not holds_data(home, n))
    move_storage(home, name, aside)
    return Message("topic.set_aside", name=name, aside=aside)


def move_storage(home: Home, name: str, new: str) -> None:
    """What `new` held is lost. An index on OpenSearch is built again, since its name changes."""
    discard_storage(home, new)
    drop_remote_index(home, name)
    with ExitStack() as stack:
        if postgres.database_url():  # It is committed only once the folder has moved.
            database = stack.enter_context(closing(Database.open(home, name)))
            postgres.rename_schema(stack.enter_context(database.write()), new)
        replace_file(home.data(name), home.root / "data" / new)


def discard_storage(home: Home, name: str) -> None:
    drop_remote_index(home, name)
    if postgres.database_url():
        with closing(Database.open(home, name)) as database, database.write() as connection:
            postgres.drop_schema(connection)
    # Out of the way in one step, so that nobody opens half of it.
    doomed = home.root / "data" / f"{name}.deleted"
    shutil.rmtree(doomed, ignore_errors=True)
    replace_file(home.data(name), doomed)
    shutil.rmtree(doomed, ignore_errors=True)
