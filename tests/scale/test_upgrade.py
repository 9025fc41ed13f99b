"""The released home's catalog, as that release would have held it in PostgreSQL."""

from contextlib import closing

from alembic import command
from sqlalchemy import MetaData, create_engine, text

from index.catalog import postgres, schema
from index.catalog.database import Database
from tests.upgrade.test_released_home import assert_variants_join_the_history, old  # noqa: F401


def test_it_is_migrated_with_its_prices(old, postgres_url):  # noqa: F811
    source = create_engine(f"sqlite:///{old.home.data('trial') / 'catalog.db'}")
    target = postgres.postgres_engine(postgres_url, "trial")
    with source.connect() as reading, target.begin() as writing:
        postgres.create_schema(writing)
        command.upgrade(schema.alembic_config(writing), "0001")
        (tables := MetaData()).reflect(writing)
        for table in tables.sorted_tables:
            writing.execute(table.delete())
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), [dict(row) for row in rows])
        for name in ("records", "prices"):
            writing.execute(text(f"SELECT setval('{name}_key_seq', max(key)) FROM {name}"))
    source.dispose()
    with closing(Database(target)) as database:
        assert_variants_join_the_history(database)
