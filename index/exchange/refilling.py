"""Applies a changed topic file's fields to imported records."""

from itertools import groupby

import orjson
from sqlalchemy import select

from index.catalog.database import Database
from index.catalog.tables import records
from index.fields import fill_fields
from index.record import Record
from index.writing.records import put_records
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic


def refill_imported(database: Database, topic: Topic) -> None:
    filler = FieldFiller(topic)
    query = select(*records.c["key", "data", "last_seen"])
    query = query.where(records.c.source == "imported", ~records.c.gone)
    query, after = query.order_by(records.c.key).limit(2000), 0
    while True:
        with database.write() as connection:
            rows = connection.execute(query.where(records.c.key > after)).all()
            for seen, group in groupby(rows, key=lambda row: row.last_seen):
                batch = [Record.from_json(orjson.loads(row.data)) for row in group]
                for record in batch:
                    record.fields = {name: record.fields[name] for name in record.stated_fields}
                    fill_fields(filler, record)
                put_records(connection, batch, "imported", seen=seen)
        if not rows:
            return
        after = rows[-1].key
