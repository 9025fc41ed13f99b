"""The names under which sites are shown."""

import time
from functools import lru_cache

from sqlalchemy import select

from index.catalog.database import Database
from index.catalog.tables import hosts


def site_names(database: Database) -> dict[str, str]:
    """By host, for those that have one. Every search asks, so the answer may be a second old."""
    return _site_names(database, int(time.monotonic()))


@lru_cache(maxsize=8)
def _site_names(database: Database, _second: int) -> dict[str, str]:
    query = select(hosts.c.host, hosts.c.name).where(hosts.c.name.is_not(None))
    with database.read() as connection:
        return {row.host: row.name for row in connection.execute(query)}
