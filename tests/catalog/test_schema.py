from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from index.catalog import schema
from index.catalog.database import Database, StorageError, sqlite_engine
from index.catalog.tables import metadata
from topics.errors import TussahError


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
