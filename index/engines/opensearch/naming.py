"""Names a topic's index after the place of its catalog, so that homes can share a cluster.

The catalog's identity would not do: a copy or a restored backup has the same one.
"""

from contextlib import closing
from functools import cached_property

from sqlalchemy import text
from xxhash import xxh3_64_hexdigest

from index.catalog.database import Database
from index.catalog.postgres import database_url, schema_of
from tussah_core.topic.home import Home

_DATABASE = text(
    "SELECT system_identifier, oid FROM pg_control_system(), pg_database "
    "WHERE datname = current_database()"
)


class Alias:
    def __init__(self, home: Home, name: str) -> None:
        self._home, self._name = home, name
        self._shared = bool(database_url())
        self._prefix = schema_of(name).replace("_", "-", 1)

    def __call__(self) -> str:
        place = self._database if self._shared else self._folder()
        return f"{self._prefix}-{xxh3_64_hexdigest(place.encode())}"

    @cached_property
    def _database(self) -> str:
        """The same for every machine, by whatever address it reaches PostgreSQL."""
        with closing(Database.open(self._home, self._name)) as database, database.read() as reading:
            return " ".join(map(str, reading.execute(_DATABASE).one()))

    def _folder(self) -> str:
        """The same in every container that mounts the folder, and different in a copy of it."""
        marker = self._home.data(self._name) / "opensearch.marker"
        if not marker.exists():
            marker.open("a").close()
        status = marker.stat()
        return f"{status.st_ino} {status.st_mtime_ns}"
