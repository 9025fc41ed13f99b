"""Copies a whole catalog as of one moment, and proves the copy: for backups and migration."""

import orjson
from sqlalchemy import Connection, Table, delete, func, select, text, update
from xxhash import xxh3_128_intdigest

from index.catalog.database import Database, is_postgres
from index.catalog.schema import new_identity
from index.catalog.tables import counters, metadata, pages, records, workers
from tussah_core.errors import TussahError

_BATCH = 200


def copy_catalog(source: Database, target: Database) -> dict[str, int]:
    """Returns the rows in each table. The target must be empty, and stays so if anything fails."""
    counts = {}
    with source.snapshot() as old, target.write() as new:
        if any(new.scalar(select(func.count()).select_from(table)) for table in (records, pages)):
            raise TussahError("database.destination_taken")
        for table in metadata.sorted_tables:
            new.execute(delete(table))
            if table is workers:
                continue
            for rows in old.execute(select(table).execution_options(yield_per=_BATCH)).partitions():
                new.execute(table.insert(), [row._asdict() for row in rows])
            counts[table.name], checksum = _checksum(old, table)
            if _checksum(new, table) != (counts[table.name], checksum):
                raise TussahError("database.copy_differs", table=table.name)
            _continue_numbering(new, table)
        # The two go their own ways from here, so an index of one must never serve the other.
        identity = update(counters).where(counters.c.name == "identity")
        new.execute(identity.values(value=new_identity()))
    return counts


def _checksum(connection: Connection, table: Table) -> tuple[int, int]:
    """The number of rows, and a sum of their hashes that does not depend on their order."""
    count = total = 0
    for row in connection.execute(select(table).execution_options(yield_per=_BATCH)):
        count += 1
        values = orjson.dumps(tuple(row), default=lambda blob: str(xxh3_128_intdigest(blob)))
        total += xxh3_128_intdigest(values)
    return count, total


def _continue_numbering(connection: Connection, table: Table) -> None:
    if is_postgres(connection) and (column := table.autoincrement_column) is not None:
        last = connection.scalar(select(func.max(column))) or 0
        restart = text("SELECT setval(pg_get_serial_sequence(:table, :column), :next, false)")
        connection.execute(restart, {"table": table.name, "column": column.name, "next": last + 1})
