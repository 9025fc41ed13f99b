import pytest

from index.catalog.database import Database
from index.catalog.records import Records
from index.catalog.tables import records
from index.writing.records import change_records, put_records


class Catalog:
    def __init__(self, database):
        self.database, self.records = database, Records(database)

    def put(self, *batch, source="crawled", **options):
        with self.database.write() as connection:
            put_records(connection, batch, source, **options)

    def change(self, id, **values):
        with self.database.write() as connection:
            change_records(connection, records.c.id == id, **values)

    def shown(self):
        """Each searchable id with its count of copies, checked against the log of changes."""
        stored = {record.id: record.similar for record in self.records.where()}
        followed = [change.record for change in self.records.changes(0, 10_000)]
        assert {record.id: record.similar for record in followed if record} == stored
        return stored


@pytest.fixture
def catalog(home):
    database = Database.open(home, "trial")
    yield Catalog(database)
    database.close()
