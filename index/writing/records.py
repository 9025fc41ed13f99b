"""Writing records. Each function runs inside the caller's `Database.write` transaction."""

import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, case, select, update

from index.catalog.database import advance, chunks, execute_many, insert
from index.catalog.history import stored_histories
from index.catalog.tables import prices, records
from index.duplicates.fingerprint import Fingerprint, fingerprint, offer_keys_by_id
from index.duplicates.groups import elect, families_of
from index.duplicates.matching import NewRecord, admit, forget
from index.offers import offers_of
from index.record import BOOKKEEPING, Record, Source, decimal_text
from index.writing.lapses import lapse_corrected_prices
from tussah_core.urls import host_of

_KNOWN = select(
    *records.c["key", "id", "url", "data", "source", "on_topic", "gone", "last_seen", "corrections"]
).where(records.c.id.in_(bindparam("ids", expanding=True)))


def put_records(
    connection: Connection,
    batch: Sequence[Record],
    source: Source,
    *,
    on_topic: bool = True,
    seen: float | None = None,
    pages: Mapping[str, str] | None = None,
    reread: bool = False,
) -> None:
    """Add or replace records by id, note each new price, and group crawled copies.

    A record that has not changed is only marked as seen, so it is not indexed again.
    `pages` has, by id, the URL of the page that a record came from, if its `url` may be another.
    With `reread` the source has said nothing new, so a corrected price stands.
    """
    now = int(seen or time.time())
    for piece in chunks(list({record.id: record for record in batch}.values())):
        known = connection.execute(_KNOWN, {"ids": [record.id for record in piece]})
        before = {row.id: row for row in known}
        unchanged, changed, rows = [], [], []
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
            if old and old.corrections and not reread:
                lapse_corrected_prices(connection, old, record, now)
            site = host_of(page) if page else None
            row |= {"id": record.id, "site": site}
            rows.append(
                row | {"first_seen": now, "last_seen": max(now, old.last_seen if old else 0)}
            )
            changed.append(record if record.site == site else replace(record, site=site))

        if unchanged:
            later = records.c.key.in_(unchanged) & (records.c.last_seen < now)
            connection.execute(update(records).where(later).values(last_seen=now))
        if changed:
            _add_to_histories(connection, changed, before, now)
            _store(connection, rows)
            left = forget(connection, [before[r.id].key for r in changed if r.id in before])
            grown = admit(connection, _new_records(connection, changed, source))
            elect(connection, left | grown)


def add_imported(connection: Connection, batch: Sequence[dict[str, Any]], now: int) -> list[int]:
    """Does what `put_records` would for `stored_data` whose ids are free, and gives their keys."""
    made = list(map(Record.from_json, batch))
    same = {"source": "imported", "on_topic": True, "gone": False}
    same |= {"first_seen": now, "last_seen": now}
    rows = []
    for record, data in zip(made, batch, strict=True):
        record.site = host_of(record.url) if record.url else None
        text = orjson.dumps(data).decode()
        rows.append({"id": record.id, "url": record.url, "site": record.site, "data": text, **same})
    _add_to_histories(connection, made, (), now)
    _store(connection, rows)
    admit(connection, _new_records(connection, made, "imported"))
    added = select(records.c.key).where(records.c.change >= rows[0]["change"])
    return list(connection.scalars(added.order_by(records.c.change)))


def stored_data(record: Record) -> dict[str, Any]:
    """What the column `data` holds."""
    data = {k: v for k, v in record.to_json().items() if v and k not in BOOKKEEPING}
    if record.stated_fields:
        data["stated_fields"] = record.stated_fields
    return data


def _add_to_histories(
    connection: Connection, batch: list[Record], known: Container[str], now: int
) -> None:
    ids = [record.id for record in batch if record.id in known]
    histories = stored_histories(connection, ids) if ids else {}
    rows = [
        {
            "record_id": record.id,
            "variant": key,
            "seen": now,
            "price": decimal_text(offer.price),
            "currency": offer.currency,
            "unit": offer.unit,
        }
        for record in batch
        for key, offer in offers_of(record).items()
        if not (points := histories.get((record.id, key))) or points[-1].offer != offer
    ]
    if rows:
        execute_many(connection, prices.insert(), rows)


def _store(connection: Connection, rows: list[dict[str, Any]]) -> None:
    for row, change in zip(rows, advance(connection, "records", len(rows)), strict=True):
        row["change"] = change
    statement = insert(connection, records)
    replaced: dict[str, Any] = {n: statement.excluded[n] for n in rows[0] if n != "first_seen"}
    # A changed record stands alone until it has been compared again.
    replaced |= {"duplicate_of": None, "similar": 0}
    statement = statement.on_conflict_do_update(index_elements=["id"], set_=replaced)
    execute_many(connection, statement, rows)


def _new_records(connection: Connection, batch: list[Record], source: Source) -> list[NewRecord]:
    if source == "crawled":
        found = {record.id: fingerprint(record) for record in batch}
    else:  # Imported records are never merged, but their prices can be compared.
        found = {id: Fingerprint((), (), keys) for id, keys in offer_keys_by_id(batch).items()}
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


def confirm_records(connection: Connection, which: ColumnElement[bool], seen: float) -> None:
    """Their site has borne these records out."""
    which &= ~records.c.gone
    latest = case((records.c.last_seen < int(seen), int(seen)), else_=records.c.last_seen)
    connection.execute(update(records).where(which).values(last_seen=latest, moved_to=None))
    change_records(connection, which & records.c.unconfirmed, unconfirmed=False)
