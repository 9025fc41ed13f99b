"""A topic's catalog as a schema in PostgreSQL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import BigInteger, Connection, Engine, create_engine, event, func, literal, select
from sqlalchemy.engine import make_url
from sqlalchemy.exc import ArgumentError
from xxhash import xxh32_hexdigest, xxh64_intdigest

from tussah_core.errors import TussahError

VARIABLE = "TUSSAH_DATABASE_URL"
_CONNECT_SECONDS = 10


def database_url() -> str | None:
    return os.environ.get(VARIABLE) or None


def schema_of(topic: str) -> str:
    """A name that needs no quoting and fits PostgreSQL's 63 bytes, different for each topic."""
    plain = "".join(c if c.isascii() and c.isalnum() else "_" for c in topic.lower())[:40]
    return f"tussah_{plain}" + ("" if plain == topic else f"_{xxh32_hexdigest(topic.encode())}")


def postgres_engine(address: str, topic: str) -> Engine:
    try:
        url = make_url(address)
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise ArgumentError
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"},
            execution_options={"tussah_schema": schema_of(topic)},
            pool_pre_ping=True,
        )
    except (ArgumentError, ValueError):
        raise TussahError("database.bad_url", variable=VARIABLE) from None
    except ImportError:
        raise TussahError("engine.needs_extra", variable=VARIABLE, extra="postgres") from None

    @event.listens_for(engine, "connect", insert=True)
    def use_schema(connection: Any, _: object) -> None:
        connection.execute(f"SET search_path = {schema_of(topic)}")
        # A worker whose machine dies mid-transaction must not hold the writers' turn for hours.
        connection.execute("SET idle_in_transaction_session_timeout = '10min'")
        connection.commit()

    return engine


def create_schema(connection: Connection) -> None:
    connection.exec_driver_sql(f"CREATE SCHEMA IF NOT EXISTS {_schema(connection)}")


def rename_schema(connection: Connection, topic: str) -> None:
    connection.exec_driver_sql(f"ALTER SCHEMA {_schema(connection)} RENAME TO {schema_of(topic)}")


def drop_schema(connection: Connection) -> None:
    connection.exec_driver_sql(f"DROP SCHEMA {_schema(connection)} CASCADE")


def take_turn(connection: Connection) -> None:
    """Wait until no other transaction is writing this topic, as SQLite does."""
    connection.execute(select(func.pg_advisory_xact_lock(_key(connection, "write"))))


@contextmanager
def advisory_lock(engine: Engine, purpose: str, *, shared: bool, wait: bool) -> Iterator[bool]:
    """Yields whether the lock was had. The server frees it however its holder dies."""
    name = f"pg_{'' if wait else 'try_'}advisory_lock{'_shared' if shared else ''}"
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        key = _key(connection, purpose)
        held = connection.scalar(select(getattr(func, name)(key))) is not False
        try:
            yield held
        finally:
            connection.execute(select(func.pg_advisory_unlock_all()))


def _schema(connection: Connection) -> str:
    return str(connection.get_execution_options()["tussah_schema"])


def _key(connection: Connection, purpose: str) -> Any:
    return literal(xxh64_intdigest(f"{_schema(connection)} {purpose}".encode()) >> 1, BigInteger)
