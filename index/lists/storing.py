"""Adds and updates the records of one batch of rows, once each is paired with its record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, select, update

from index.catalog.database import execute_many, upsert
from index.catalog.tables import list_rows, notices, prices, records
from index.lists.journal import Step, price_notices
from index.lists.report import EXAMPLES, ImportReport
from index.record import Record, id_for
from index.writing.records import add_imported, put_records


class _Held(NamedTuple):
    """A stored record and its row of `list_rows`. SQLAlchemy's own rows are slow to read."""

    key: int
    id: str
    data: str
    gone: bool
    last_seen: int
    corrections: str | None
    list: str | None
    row_id: str | None
    series: str | None


_STORED = select(*records.c[_Held._fields[:6]], *list_rows.c[_Held._fields[6:]]).outerjoin(
    list_rows, list_rows.c.key == records.c.key
)
_TAKEN = select(records.c.id).where(records.c.id.in_(bindparam("ids", expanding=True)))


class PairedRow(NamedTuple):
    number: int
    data: dict[str, Any]  # As the catalog stores it, with an id only if the file gave one.
    key: int  # Its record's, or 0.


@dataclass(frozen=True, slots=True)
class RowStore:
    report: ImportReport
    series: str
    now: int

    def store(self, connection: Connection, batch: Sequence[PairedRow], step: Step | None) -> None:
        """With no `step` of a journal, nothing is written and it only reports."""
        if paired := [row for row in batch if row.key]:
            self._update(connection, paired, step)
        if new := [row for row in batch if not row.key]:
            self._add(connection, new, step)

    def _update(self, connection: Connection, batch: list[PairedRow], step: Step | None) -> None:
        query = _STORED.where(records.c.key.in_(bindparam("keys", [row.key for row in batch])))
        stored = {row[0]: _Held._make(row) for row in connection.execute(query).all()}
        changed, same, listed = [], [], []
        noted = step or Step(0)
        for _, data, key in batch:
            old = stored[key]
            held, given = orjson.loads(old.data), data | {"id": old.id}
            noted.seen.append((key, old.last_seen))
            if given == held and not old.gone:
                same.append(key)
            else:
                changed.append(record := Record.from_json(given))
                noted.replaced.append(old.data)
                if old.gone:
                    noted.gone.append(key)
                    self.report.added.add(record)
                else:
                    parts = [n for n in given | held if given.get(n) != held.get(n)]
                    self.report.changed.add(record, Record.from_json(held), parts)
            was = {"key": key, "list": old.list, "row_id": old.row_id, "series": old.series}
            row = self._listed(key, data.get("id", old.row_id))
            # An import without a name takes no record out of its list, nor renumbers it there.
            if row != was and (self.report.list_name or not old.list):
                listed.append(row)
                if old.series is None:
                    noted.unlisted.append(key)
                else:
                    noted.rows.append(was)
        self.report.unchanged += len(same)
        if step:
            # A new price may end an editor's correction, which then enters the history.
            edited = {row.id: row for row in stored.values() if row.corrections}
            history = select(prices.c.key, prices.c.price).where(prices.c.record_id.in_(edited))
            step.prices += ((key, price) for key, price in connection.execute(history))
            told = connection.execute(select(notices).where(price_notices(edited)))
            earlier = {row.about: row._asdict() for row in told}
            put_records(connection, changed, "imported", seen=self.now)
            query = select(records.c.id, records.c.corrections).where(records.c.id.in_(edited))
            for record_id, after in connection.execute(query):
                if after != (old := edited[record_id]).corrections:
                    step.corrected.append((old.key, old.corrections, after))
                    step.notices[record_id] = earlier.get(record_id)
            seen = (
                update(records)
                .where(records.c.key.in_(bindparam("keys", same)))
                .values(last_seen=self.now)
            )
            connection.execute(seen)
            upsert(connection, list_rows, listed)

    def _add(self, connection: Connection, batch: list[PairedRow], step: Step | None) -> None:
        rows = _with_free_ids(connection, batch)
        made = [{"id": free, **row.data} | {"id": free} for free, row in rows.items()]
        for data in made[:EXAMPLES]:
            self.report.added.add(Record.from_json(data))
        self.report.added.count += len(made[EXAMPLES:])
        if step:
            keys = add_imported(connection, made, self.now)
            given = (row.data.get("id") for row in rows.values())
            execute_many(connection, list_rows.insert(), list(map(self._listed, keys, given)))
            step.added += keys

    def _listed(self, key: int, row_id: str | None) -> dict[str, Any]:
        return {"key": key, "list": self.report.list_name, "row_id": row_id, "series": self.series}


def _with_free_ids(connection: Connection, batch: list[PairedRow]) -> dict[str, PairedRow]:
    """A record gets the id that its file gave it, unless another has that."""
    chosen: dict[str, PairedRow] = {}
    attempt = 0
    while batch:
        wanted = [_proposed_id(row, attempt) for row in batch]
        taken = set(connection.scalars(_TAKEN, {"ids": wanted}))
        batch = [
            row
            for proposed, row in zip(wanted, batch, strict=True)
            if proposed in taken or chosen.setdefault(proposed, row) is not row
        ]
        attempt += 1
    return dict(sorted(chosen.items(), key=lambda pair: pair[1].number))


def _proposed_id(row: PairedRow, attempt: int) -> str:
    given: str | None = row.data.get("id")
    if given and not attempt:
        return given
    made = id_for(orjson.dumps([row.data, attempt and (attempt, row.number)]).decode())
    return f"{given}-{made[:6]}" if given else made
