"""Connections to one topic's catalog: a SQLite file, or a schema in PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from sqlalchemy import Connection, Engine, Insert, Table, create_engine, event, select, update
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import URL, ExceptionContext
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.sql.compiler import SQLCompiler

from index.catalog import postgres, schema
from index.catalog.tables import counters, notes
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home

T = TypeVar("T")
FILE = "catalog.db"
BUSY_SECONDS = 10  # Ctrl-C is not heard during each wait for a lock.
_MANY = 200  # Enough rows to repay the compiling of a statement.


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
        _use_wal(connection, time.monotonic() + busy_seconds)
        # Each crawled page writes all over the index of duplicates. With the defaults, those
        # pages are spilled and checkpointed at almost every commit.
        connection.execute("PRAGMA cache_size=-32768")
        connection.execute("PRAGMA wal_autocheckpoint=10000")

    return engine


def _use_wal(connection: sqlite3.Connection, deadline: float) -> None:
    """SQLite refuses, without waiting, the second of two that put a new file into WAL mode."""
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def is_postgres(connection: Connection | Engine) -> bool:
    return connection.dialect.name == "postgresql"


def insert(connection: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    if is_postgres(connection):
        from sqlalchemy.dialects import postgresql

        return cast(sqlite.Insert, postgresql.insert(table))
    return sqlite.insert(table)


def execute_many(connection: Connection, statement: Insert, rows: Sequence[dict[str, Any]]) -> None:
    """For rows that have the same columns. SQLAlchemy would spend longer on each than SQLite."""
    if is_postgres(connection) or len(rows) < _MANY:
        connection.execute(statement, rows)
        return
    compiled = statement.compile(connection, column_keys=list(rows[0]))
    assert isinstance(compiled, SQLCompiler) and compiled.positiontup
    constants, values = compiled.params, itemgetter(*compiled.positiontup)
    connection.exec_driver_sql(str(compiled), [values(constants | row) for row in rows])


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
        statement = statement.on_conflict_do_update(index_elements=keys, set_=others)
    else:
        statement = statement.on_conflict_do_nothing()
    execute_many(connection, statement, rows)


def counter(connection: Connection, name: str) -> int:
    return int(connection.scalar(select(counters.c.value).where(counters.c.name == name)) or 0)


def advance(connection: Connection, name: str, steps: int) -> range:
    """Reserve the next numbers of a change counter.

    The row stays locked until the commit, so changes become visible in the order of their numbers.
    """
    raised = update(counters).where(counters.c.name == name).values(value=counters.c.value + steps)
    connection.execute(raised)
    last = counter(connection, name)
    return range(last - steps + 1, last + 1)


def note(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(notes.c.value).where(notes.c.name == name))
    return value


def set_note(connection: Connection, name: str, value: str) -> None:
    upsert(connection, notes, [{"name": name, "value": value}])


def embedded_topics(home: Home) -> list[str]:
    """The topics that have a SQLite catalog, even if their file has since gone."""
    return sorted(path.parent.name for path in home.root.glob(f"data/*/{FILE}"))


class StorageError(TussahError):
    """The database is full, damaged, busy or out of reach."""


_FAILURES = {
    sqlite3.SQLITE_BUSY: "database.busy",
    sqlite3.SQLITE_FULL: "database.full",
    sqlite3.SQLITE_IOERR: "database.disk",
    sqlite3.SQLITE_CORRUPT: "database.damaged",
    sqlite3.SQLITE_NOTADB: "database.damaged",
    sqlite3.SQLITE_READONLY: "database.not_writable",
    sqlite3.SQLITE_CANTOPEN: "database.not_writable",
}


def _explain(context: ExceptionContext) -> None:
    error = context.sqlalchemy_exception
    if not context.is_pre_ping and (
        isinstance(error, OperationalError) or type(error) is DatabaseError
    ):
        cause = context.original_exception
        said = str(cause).partition("\n")[0]
        # SQLite's extended codes keep the kind of failure in their lowest byte.
        code = _FAILURES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF, "database.failed")
        raise StorageError(code, said=said) from error


def _take_turn(connection: Connection) -> None:
    """Wait as long as it takes. A writer that dies frees the lock."""
    from filelock import FileLock  # Slow to import, and a search never writes.

    with ExitStack() as waiting:
        # SQLite's waiters poll, so an import that writes batch after batch would starve them.
        # Whoever holds this lock is next. If it cannot be made, SQLite will say what is wrong.
        with suppress(OSError):
            waiting.enter_context(
                FileLock(f"{connection.engine.url.database}-turn").acquire(poll_interval=0.005)
            )
        while True:
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except StorageError as error:
                if error.code != "database.busy":
                    raise


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        event.listen(engine, "handle_error", _explain)
        with self.read() as connection:
            if schema.version_of(connection) == schema.HEAD:
                return
        with self.write() as connection:
            if is_postgres(connection):
                postgres.create_schema(connection)
            schema.bring_up_to_date(connection)

    @classmethod
    def open(cls, home: Home, name: str) -> Self:
        if url := postgres.database_url():
            return cls(postgres.postgres_engine(url, name))
        return cls.embedded(home, name)

    @classmethod
    def embedded(cls, home: Home, name: str) -> Self:
        return cls(sqlite_engine(home.data(name) / FILE))

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see the catalog as of one moment."""
        with self.read() as connection:
            if is_postgres(connection):
                connection.execution_options(isolation_level="REPEATABLE READ")
            else:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads stays true until it commits."""
        with self.engine.begin() as connection:
            if is_postgres(connection):
                postgres.take_turn(connection)
            else:
                _take_turn(connection)
            yield connection

    def cache_little(self) -> None:
        """For a reader that goes through the records once."""
        if not is_postgres(self.engine):
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA cache_size=-2048")

    def identity(self) -> int:
        """Tells this catalog from any other, so that no derived file serves the wrong one."""
        with self.read() as connection:
            return counter(connection, "identity")

    def close(self) -> None:
        self.engine.dispose()
