"""Writing records. Each function runs inside the caller's `Database.write` transaction."""

import time
from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from index.catalog.database import advance, chunks, insert
from index.catalog.tables import prices, records
from index.record import Record, Source
from topics.urls import host_of

_IN_COLUMNS = frozenset({"site", "source", "first_seen", "last_seen", "similar", "pinned"})
_OFFER = ("price", "currency", "unit")


def put_records(
    connection: Connection,
    batch: Sequence[Record],
    source: Source,
    *,
    on_topic: bool = True,
    seen: float | None = None,
) -> None:
    """Add or replace records by id, and note each new price."""
    now = int(seen or time.time())
    for piece in chunks(list({record.id: record for record in batch}.values())):
        known = select(records.c.id, records.c.data)
        known = known.where(records.c.id.in_([record.id for record in piece]))
        before = {row.id: orjson.loads(row.data) for row in connection.execute(known)}
        rows, new_prices = [], []
        for record, change in zip(piece, advance(connection, "records", len(piece)), strict=True):
            data = {k: v for k, v in record.to_json().items() if v and k not in _IN_COLUMNS}
            offer = {name: data.get(name) for name in _OFFER}
            old = before.get(record.id, {})
            if offer["price"] and any(old.get(name) != offer[name] for name in _OFFER):
                new_prices.append(offer | {"record_id": record.id, "seen": now})
            rows.append(
                {
                    "id": record.id,
                    "change": change,
                    "url": record.url,
                    "site": host_of(record.url) if record.url else None,
                    "source": source,
                    "first_seen": now,
                    "last_seen": now,
                    "on_topic": on_topic,
                    "gone": False,
                    "data": orjson.dumps(data).decode(),
                }
            )
        statement = insert(connection, records)
        replaced = {name: statement.excluded[name] for name in rows[0] if name != "first_seen"}
        connection.execute(statement.on_conflict_do_update(["id"], set_=replaced), rows)
        if new_prices:
            connection.execute(prices.insert(), new_prices)


def change_records(connection: Connection, which: ColumnElement[bool], **values: Any) -> int:
    """Set columns of the matching records, so that the index follows. Returns how many."""
    keys = connection.scalars(select(records.c.key).where(which)).all()
    if keys:
        numbered = zip(keys, advance(connection, "records", len(keys)), strict=True)
        statement = update(records).where(records.c.key == bindparam("which"))
        connection.execute(
            statement.values(change=bindparam("number"), **values),
            [{"which": key, "number": number} for key, number in numbered],
        )
    return len(keys)
