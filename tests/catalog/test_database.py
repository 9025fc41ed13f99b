import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from index.catalog import schema
from index.catalog.database import Database, StorageError, advance, sqlite_engine
from index.catalog.tables import metadata
from tussah_core.errors import TussahError


def test_the_migrations_lead_to_the_tables_that_the_code_uses(tmp_path):
    engine = sqlite_engine(tmp_path / "old.db")
    with engine.begin() as connection:
        command.upgrade(schema.alembic_config(connection), "head")
        assert schema.version_of(connection) == schema.HEAD
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


def test_a_catalog_from_a_newer_release_is_refused(home):
    with closing(Database.open(home, "trial")) as database, database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(TussahError, match="newer Tussah"):
        Database.open(home, "trial")


def test_a_damaged_catalog_is_named_and_left_alone(home):
    path = home.data("trial") / "catalog.db"
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="not a database"):
        Database.open(home, "trial")
    assert path.read_bytes() == b"not a database" * 100


def test_a_writer_outwaits_a_long_transaction(tmp_path):
    first, second = (Database(sqlite_engine(tmp_path / "a.db", 0.01)) for _ in range(2))

    def write():
        with second.write() as connection:
            return advance(connection, "records", 1)

    with ThreadPoolExecutor(1) as pool:
        with first.write() as connection:
            advance(connection, "records", 1)
            waiting = pool.submit(write)
            time.sleep(0.2)
        assert list(waiting.result()) == [2]
