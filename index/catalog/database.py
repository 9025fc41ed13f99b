"""Connections to one topic's catalog: a SQLite file, or a schema in PostgreSQL."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Engine, Table, create_engine, event, inspect, select, update
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import URL

from index.catalog.tables import counters, metadata, notes
from topics.home import Home

T = TypeVar("T")
BUSY_SECONDS = 120


def chunks(items: Sequence[T] | Iterator[T], size: int = 500) -> Iterator[list[T]]:
    """Pieces small enough for an IN clause or one batch."""
    rest = iter(items)
    while piece := list(islice(rest, size)):
        yield piece


def sqlite_engine(path: Path, busy_seconds: float = BUSY_SECONDS) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=os.fspath(path)),
        connect_args={"timeout": busy_seconds},
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `Database.write` says when a transaction begins.
        connection.execute("PRAGMA journal_mode=WAL")

    return engine


def insert(connection: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    return sqlite.insert(table)


def upsert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], keep: Sequence[str] = ()
) -> None:
    """Insert rows that have the same columns. Where the key exists, overwrite all but `keep`."""
    if not rows:
        return
    statement = insert(connection, table)
    keys = [column.name for column in table.primary_key]
    others = {name: statement.excluded[name] for name in rows[0] if name not in (*keys, *keep)}
    if others:
        connection.execute(statement.on_conflict_do_update(keys, set_=others), rows)
    else:
        connection.execute(statement.on_conflict_do_nothing(), rows)


def counter(connection: Connection, name: str) -> int:
    return int(connection.scalar(select(counters.c.value).where(counters.c.name == name)) or 0)


def advance(connection: Connection, name: str, steps: int) -> range:
    """Reserve the next numbers of a change counter.

    The row stays locked until the commit, so changes become visible in the order of their numbers.
    """
    raised = update(counters).where(counters.c.name == name).values(value=counters.c.value + steps)
    last: int = connection.execute(raised.returning(counters.c.value)).scalar_one()
    return range(last - steps + 1, last + 1)


def note(connection: Connection, name: str) -> str | None:
    return connection.scalar(select(notes.c.value).where(notes.c.name == name))


def set_note(connection: Connection, name: str, value: str) -> None:
    upsert(connection, notes, [{"name": name, "value": value}])


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @classmethod
    def open(cls, home: Home, name: str) -> Self:
        database = cls(sqlite_engine(home.data(name) / "catalog.db"))
        database._create()
        return database

    def _create(self) -> None:
        if inspect(self.engine).has_table(counters.name):
            return
        import index.duplicates.tables
        import index.ranking.tables  # noqa: F401

        with self.write() as connection:
            metadata.create_all(connection)
            first = {"records": 0, "pages": 0, "rewrites": 0, "identity": secrets.randbits(62)}
            rows = [{"name": name, "value": value} for name, value in first.items()]
            connection.execute(insert(connection, counters).on_conflict_do_nothing(), rows)

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads stays true until it commits."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def identity(self) -> int:
        """Tells this catalog from any other, so that no derived file serves the wrong one."""
        with self.read() as connection:
            return counter(connection, "identity")

    def close(self) -> None:
        self.engine.dispose()
