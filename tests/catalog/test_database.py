import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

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


def test_the_source_has_none_of_the_sql_that_sqlite_3_34_lacks():
    """A quick warning of the usual suspects. `.ci/with-oldest-sqlite` tries the real thing."""
    newer = re.compile(
        r"\.returning\(|\bRETURNING\b|(?<!batch_)op\.drop_column|DROP COLUMN|MATERIALIZED|->>"
        r"|full=True|(RIGHT|FULL) (OUTER )?JOIN|sqlite_strict|IS (NOT )?DISTINCT FROM"
        r"|func\.(ceil|ceiling|concat|exp|ln|log|pow|power|sign|sqrt|string_agg|unixepoch)\("
    )
    root = Path(__file__).parents[2]
    files = [f for part in ("crawler", "index", "webapp") for f in (root / part).rglob("*.py")]
    assert files
    assert [(f.name, m[0]) for f in files for m in newer.finditer(f.read_text("utf-8"))] == []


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
