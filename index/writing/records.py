"""Writing records. Each function runs inside the caller's `Database.write` transaction."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from index.catalog.database import advance, chunks, insert
from index.catalog.tables import prices, records
from index.choices import every_choice, variant_keys
from index.duplicates.fingerprint import Fingerprint, fingerprint, offer_keys
from index.duplicates.groups import elect, families_of
from index.duplicates.matching import NewRecord, admit, forget
from index.record import Record, Source, Variant, decimal_text
from tussah_core.urls import host_of

_IN_COLUMNS = frozenset({"site", "source", "first_seen", "last_seen", "similar", "pinned"})
_KNOWN = select(*records.c["key", "id", "url", "data", "source", "on_topic", "gone"])


def put_records(
    connection: Connection,
    batch: Sequence[Record],
    source: Source,
    *,
    on_topic: bool = True,
    seen: float | None = None,
    pages: Mapping[str, str] | None = None,
) -> None:
    """Add or replace records by id, note each new price, and group crawled copies.

    A record that has not changed is only marked as seen, so it is not indexed again.
    `pages` has, by id, the URL of the page that a record came from, if its `url` may be another.
    """
    now = int(seen or time.time())
    for piece in chunks(list({record.id: record for record in batch}.values())):
        known = connection.execute(_KNOWN.where(records.c.id.in_([record.id for record in piece])))
        before = {row.id: row for row in known}
        unchanged, changed, rows, new_prices = [], [], [], []
        for record in piece:
            page = (pages or {}).get(record.id, record.url)
            row: dict[str, Any] = {
                "url": page,
                "data": orjson.dumps(stored_data(record)).decode(),
                "source": source,
                "on_topic": on_topic,
                "gone": False,
            }
            old = before.get(record.id)
            if old and all(getattr(old, name) == value for name, value in row.items()):
                unchanged.append(old.key)
                continue
            earlier = _prices(Record.from_json(orjson.loads(old.data))) if old else {}
            new_prices += [
                price | {"record_id": record.id, "variant": variant, "seen": now}
                for variant, price in _prices(record).items()
                if earlier.get(variant) != price
            ]
            site = host_of(page) if page else None
            row |= {"id": record.id, "site": site}
            rows.append(row | {"first_seen": now, "last_seen": now})
            changed.append(replace(record, site=site))

        if unchanged:
            connection.execute(
                update(records).where(records.c.key.in_(unchanged)).values(last_seen=now)
            )
        if new_prices:
            connection.execute(prices.insert(), new_prices)
        if changed:
            _store(connection, rows)
            left = forget(connection, [before[r.id].key for r in changed if r.id in before])
            grown = admit(connection, _new_records(connection, changed, source))
            elect(connection, left | grown)


def stored_data(record: Record) -> dict[str, Any]:
    """What the column `data` holds."""
    data = {k: v for k, v in record.to_json().items() if v and k not in _IN_COLUMNS}
    if record.stated_fields:
        data["stated_fields"] = record.stated_fields
    return data


def _prices(record: Record) -> dict[str | None, dict[str, Any]]:
    """The record's own price under None, and each variant's under its key."""
    priced: dict[str | None, Record | Variant] = {None: record}
    if record.variants:
        priced |= zip(variant_keys(record), (c.variant for c in every_choice(record)), strict=True)
    return {
        key: {"price": decimal_text(one.price), "currency": record.currency, "unit": one.unit}
        for key, one in priced.items()
        if one.price is not None
    }


def _store(connection: Connection, rows: list[dict[str, Any]]) -> None:
    for row, change in zip(rows, advance(connection, "records", len(rows)), strict=True):
        row["change"] = change
    statement = insert(connection, records)
    replaced: dict[str, Any] = {n: statement.excluded[n] for n in rows[0] if n != "first_seen"}
    # A changed record stands alone until it has been compared again.
    replaced |= {"duplicate_of": None, "similar": 0}
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=replaced), rows)


def _new_records(connection: Connection, batch: list[Record], source: Source) -> list[NewRecord]:
    if source == "crawled":
        found = {record.id: fingerprint(record) for record in batch}
    else:  # Imported records are never merged, but their prices can be compared.
        found = {r.id: Fingerprint((), (), keys) for r in batch if (keys := offer_keys(r))}
    if not found:
        return []
    query = select(*records.c["id", "key", "change"]).where(records.c.id.in_(found))
    stored = {row.id: (row.key, row.change) for row in connection.execute(query)}
    return [NewRecord(*stored[r.id], r, found[r.id]) for r in batch if r.id in found]


def change_records(connection: Connection, which: ColumnElement[bool], **values: Any) -> int:
    """Set columns of the matching records, so that the index follows. Returns how many.

    If the best copy of a group is among them, another takes its place where need be.
    """
    keys = connection.scalars(select(records.c.key).where(which)).all()
    if keys:
        numbered = zip(keys, advance(connection, "records", len(keys)), strict=True)
        statement = update(records).where(records.c.key == bindparam("which"))
        connection.execute(
            statement.values(change=bindparam("number"), **values),
            [{"which": key, "number": number} for key, number in numbered],
        )
        elect(connection, families_of(connection, keys))
    return len(keys)
