"""Which copy stands for its family in search."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, false, func, or_, select, update

from index.catalog.database import Database, advance, chunks
from index.catalog.records import ALIVE, Records
from index.catalog.tables import fingerprints, records
from index.record import Record

# A copy with this share of the longest's length lacks only the notes that others added.
_WHOLE = 0.8


def families_of(connection: Connection, keys: Sequence[int]) -> set[int]:
    query = select(fingerprints.c.family)
    return {
        family
        for piece in chunks(keys)
        for family in connection.scalars(query.where(fingerprints.c.key.in_(piece)))
    }


def with_its_copies(row: Row[Any]) -> ColumnElement[bool]:
    """Selects a record and the rest of its family, whether they are alive or not."""
    own = fingerprints.alias()
    family = select(own.c.family).where(own.c.key == row.key)
    copied = records.c.key.in_(select(fingerprints.c.key).where(fingerprints.c.family.in_(family)))
    return or_(records.c.key == row.key, false() if row.apart else copied & ~records.c.apart)


def elect(connection: Connection, families: Iterable[int]) -> None:
    """Show each family's best living copy in place of the others, and let the index know."""
    query = select(
        fingerprints.c.family,
        records.c.key,
        records.c.duplicate_of,
        records.c.similar,
        records.c.hidden,
        records.c.pinned,
        records.c.apart,
        records.c.gone,
        records.c.unconfirmed,
        records.c.corrections.is_not(None).label("corrected"),
        func.length(records.c.data).label("size"),
        ALIVE.label("alive"),
    ).join(records, records.c.key == fingerprints.c.key)
    for piece in chunks(sorted(families)):
        members = defaultdict(list)
        for row in connection.execute(query.where(fingerprints.c.family.in_(piece))):
            members[row.family].append(row)
        if changed := [change for rows in members.values() for change in _changes(rows)]:
            numbers = advance(connection, "records", len(changed))
            connection.execute(
                update(records).where(records.c.key == bindparam("which")),
                [row | {"change": number} for row, number in zip(changed, numbers, strict=True)],
            )


def _changes(family: Sequence[Row[*tuple[Any, ...]]]) -> list[dict[str, Any]]:
    grouped = [row for row in family if not row.apart]
    # A hidden product stays hidden at each address where it is found.
    hiding = {r.key for r in grouped if not r.gone} if any(r.hidden for r in grouped) else set()
    alive = [row for row in grouped if row.alive and not hiding]
    wanted: dict[int, tuple[int | None, int]] = {row.key: (None, 0) for row in family}
    if len(alive) > 1:
        whole = _WHOLE * max(row.size for row in alive)
        best = max(
            alive,
            key=lambda r: (r.pinned, not r.unconfirmed, r.corrected, r.size >= whole, -r.key),
        )
        wanted |= {row.key: (best.key, 0) for row in alive} | {best.key: (None, len(alive) - 1)}
    return [
        {
            "which": row.key,
            "duplicate_of": wanted[row.key][0],
            "similar": wanted[row.key][1],
            "hidden": row.hidden or row.key in hiding,
        }
        for row in family
        if (row.duplicate_of, row.similar) != wanted[row.key]
        or (row.key in hiding and not row.hidden)
    ]


def copies(database: Database, record: Record) -> list[Record]:
    """The other living copies of a record."""
    with database.read() as connection:
        shown = func.coalesce(records.c.duplicate_of, records.c.key)
        best = connection.scalar(select(shown).where(records.c.id == record.id))
    if best is None:
        return []
    group = (records.c.key == best) | (records.c.duplicate_of == best)
    return list(Records(database).where(group & ALIVE & (records.c.id != record.id)))
