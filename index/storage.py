"""All that is stored under a topic's name: its folder, and its places on the servers."""

import shutil
from contextlib import closing

from sqlalchemy import select

from index.catalog import postgres
from index.catalog.database import FILE, Database, is_postgres
from index.catalog.tables import pages, records
from index.engines.opening import drop_remote_index
from tussah_core.files import replace_file
from tussah_core.topic.home import Home


def holds_data(home: Home, name: str) -> bool:
    if not (postgres.database_url() or (home.root / "data" / name / FILE).exists()):
        return False
    with closing(Database.open(home, name)) as database, database.read() as connection:
        firsts = (select(column).limit(1) for column in (records.c.key, pages.c.url))
        return any(connection.execute(first).first() for first in firsts)


def folder_names(home: Home) -> list[str]:
    """Of topics, present or past. No topic's name has a dot."""
    found = (home.root / "data").glob("*")
    return sorted(path.name for path in found if path.is_dir() and "." not in path.name)


def move_storage(home: Home, name: str, new: str) -> None:
    """What `new` held is lost. An index on OpenSearch is built again, since its name changes."""
    discard_storage(home, new)
    drop_remote_index(home, name)
    with closing(Database.open(home, name)) as database, database.write() as connection:
        if is_postgres(connection):
            postgres.rename_schema(connection, new)
            replace_file(home.data(name), home.root / "data" / new)  # If this fails, so does that.
            return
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
