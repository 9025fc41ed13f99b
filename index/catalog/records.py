"""Reading records, and following their changes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, Dialect, Row, func, select

from index.catalog.corrections import corrected
from index.catalog.database import Database, chunks, counter
from index.catalog.history import Histories, corrected_histories
from index.catalog.tables import blocked_sites, prices, records
from index.record import Record, Source

# A record that may be shown, though a better copy may stand in for it.
ALIVE = (
    records.c.on_topic
    & ~records.c.gone
    & ~records.c.hidden
    & func.coalesce(records.c.site, "").not_in(select(blocked_sites.c.site))
)
SEARCHABLE = ALIVE & records.c.duplicate_of.is_(None)
IS_PRODUCT = records.c.data.contains('"kind":"product"')


class Change(NamedTuple):
    number: int
    key: int
    record: Record | None  # None when it is not searchable.


class _Shown(NamedTuple):
    """The columns that make a record."""

    key: int
    data: str
    corrections: str | None
    site: str | None
    source: Source
    first_seen: int
    last_seen: int
    similar: int
    pinned: bool
    unconfirmed: bool


_SHOWN = select(*(records.c[name] for name in _Shown._fields))


@lru_cache(500)
def _by_keys_sql(dialect: Dialect, count: int) -> str:
    query = _SHOWN.compile(dialect=dialect)
    marks = ["?" if dialect.paramstyle == "qmark" else "%s"] * count
    return f"{query} WHERE records.key IN ({', '.join(marks)})"


def record_of(row: Row[Any] | _Shown) -> Record:
    """The record in a row of `records`, with the editors' corrections applied."""
    data = orjson.loads(row.data)
    corrections = row.corrections and orjson.loads(row.corrections)
    record = corrected(data, corrections) if corrections else Record.from_json(data)
    record.site, record.source = row.site, row.source
    record.first_seen, record.last_seen = row.first_seen, row.last_seen
    record.similar, record.pinned = row.similar, bool(row.pinned)
    record.unconfirmed = bool(row.unconfirmed)
    return record


class Records:
    def __init__(self, database: Database) -> None:
        self.database = database

    def last_change(self) -> int:
        with self.database.read() as connection:
            return counter(connection, "records")

    def changes(self, after: int, limit: int) -> list[Change]:
        """Each record's latest change with a number above `after`, oldest first."""
        query = _SHOWN.add_columns(records.c.change, SEARCHABLE.label("searchable"))
        query = query.where(records.c.change > after).order_by(records.c.change).limit(limit)
        with self.database.read() as connection:
            return [
                Change(number, shown[0], record_of(_Shown._make(shown)) if searchable else None)
                for *shown, number, searchable in connection.execute(query).all()
            ]

    def by_keys(self, keys: Sequence[int]) -> dict[int, Record]:
        """Every search calls this, and SQLAlchemy's execution would take longer than the search."""
        found: dict[int, Record] = {}
        if not keys:
            return found
        with closing(self.database.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            for piece in chunks(keys, 100):
                cursor.execute(_by_keys_sql(self.database.engine.dialect, len(piece)), piece)
                found |= {row.key: record_of(row) for row in map(_Shown._make, cursor.fetchall())}
        return found

    def get(self, record_id: str, among: ColumnElement[bool] = ALIVE) -> Record | None:
        if "\0" in record_id:  # PostgreSQL refuses it, and no id has one.
            return None
        return next(self.where(among & (records.c.id == record_id)), None)

    def where(self, condition: ColumnElement[bool] = SEARCHABLE) -> Iterator[Record]:
        """The matching records in the order they were first stored, a batch in memory at a time."""
        query = _SHOWN.where(condition).order_by(records.c.key).limit(1000)
        after = 0
        while True:
            with self.database.read() as connection:
                rows = connection.execute(query.where(records.c.key > after)).all()
            if not rows:
                return
            yield from map(record_of, map(_Shown._make, rows))
            after = rows[-1].key

    def count(self, condition: ColumnElement[bool] = SEARCHABLE) -> int:
        with self.database.read() as connection:
            return connection.scalar(select(func.count(records.c.key)).where(condition)) or 0

    def price_spans(self, keys: Sequence[int]) -> list[Row[int, int, int, int]]:
        """Each key, with when its first and its latest price came, and when it was last seen."""
        # A price that only an editor gave has no history, and is as old as its record.
        seen = func.coalesce(prices.c.seen, records.c.first_seen)
        query = select(records.c.key, func.min(seen), func.max(seen), records.c.last_seen)
        query = query.outerjoin(prices, prices.c.record_id == records.c.id).group_by(records.c.key)
        with self.database.read() as connection:
            pieces = (query.where(records.c.key.in_(piece)) for piece in chunks(keys))
            return [row for piece in pieces for row in connection.execute(piece).all()]

    def price_histories(self, record_ids: Sequence[str]) -> Histories:
        """The first price and every change since, of each record and of its variants and tiers."""
        histories: Histories = {}
        with self.database.read() as connection:
            for piece in chunks(record_ids):
                histories |= corrected_histories(connection, piece)
        return histories
