"""Rows that correct a stored record: those of an export, and any with a crawled record's id.

Replacing the record would split its group of copies, and the next crawl or list would undo the
edit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from index.catalog.corrections import OF_VARIANT
from index.catalog.records import record_of
from index.catalog.tables import records
from index.choices import span, variant_keys
from index.exchange.checksums import (
    FIELD_PREFIX,
    PARTS,
    cell_parts,
    checksum,
    read_checksums,
    variant_parts,
)
from index.exchange.rows import RowReader
from index.exchange.values import BadRow
from index.lists.journal import Step
from index.lists.report import ImportReport
from index.record import Record
from index.writing.edits import store_corrections
from tussah_core.trade.units import PIECE

_EMPTY: dict[str, Any] = {"text": "", "categories": [], "tiers": [], "specs": {}}


class Edit(NamedTuple):
    key: int
    # The parts that differ from what was exported, or None if the row has no checksums.
    edited: list[str] | None
    empty: list[str]  # Its empty columns.
    lost: list[str]  # The checksums that fit none of its cells.


def edit_of(stored: Row[Any], cells: Mapping[str, Any], record: Record) -> Edit | None:
    """What a row does to the stored record with its id. None if it is an ordinary row."""
    exported = read_checksums(cells)
    if exported is None and stored.source != "crawled":
        return None
    empty = [name for name, value in cells.items() if value in (None, "", [], {})]
    if exported is None:
        return Edit(stored.key, None, empty, [])
    # Another topic's export is a list like any other, and its ids may mean other products.
    if (
        stored.source != "crawled"
        and checksum("first_seen", str(stored.first_seen)) not in exported
    ):
        return None
    parts = [*cell_parts(cells), *variant_parts(record)]
    edited = [name for name, text in parts if checksum(name, text) not in exported]
    lost = exported - {checksum(name, text) for name, text in parts}
    return Edit(stored.key, edited, empty, sorted(lost))


def correct(
    connection: Connection,
    batch: Sequence[tuple[Record, Edit]],
    reader: RowReader,
    report: ImportReport,
    step: Step | None,
) -> None:
    """With no `step` of a journal, nothing is written and it only reports."""
    query = select(records).where(records.c.key.in_([edit.key for _, edit in batch]))
    stored = {row.key: row for row in connection.execute(query)}
    for given, edit in batch:
        row = stored[edit.key]
        if row.gone or not row.on_topic:
            report.removed += 1
            continue
        # Only an export has that column.
        report.unchecked += edit.edited is None and "filetype" in edit.empty
        held = record_of(row)
        changes = _changes(_as_imported(held, reader), given, edit) if edit.edited != [] else {}
        if row.source == "imported":
            cleared = _cleared(held, edit)
            changes.get("fields", {}).update(cleared.get("fields", {}))
            changes = cleared | changes
        else:  # What the row leaves empty stays as the page has it, and so does its address.
            changes.pop("url", None)
        parts = list(changes)
        if "price" in changes:
            # A range and tiers that were left as they were belong to the old price.
            stale = ["tiers"] if held.variants else ["tiers", "price_max"]
            dropped = [name for name in stale if getattr(held, name) and name not in changes]
            report.tiers_dropped += bool(dropped)
            parts += dropped
            changes = {"price_max": None, "tiers": []} | changes
        if not changes:
            report.unchanged += 1
            continue
        report.corrected.add(given, held, parts)
        if step:
            store_corrections(connection, row, changes, reader.filler)
            after = connection.scalar(select(records.c.corrections).where(records.c.key == row.key))
            step.corrected.append((row.key, row.corrections, after))


def _as_imported(record: Record, reader: RowReader) -> Record:
    """Importing tidies spaces and spellings, which is no edit."""
    try:
        return reader.read(record.to_json())
    except BadRow:
        return record


def _changes(stored: Record, row: Record, edit: Edit) -> dict[str, Any]:
    def differs(name: str, new: Any, old: Any) -> bool:
        return bool(new) and new != old and (edit.edited is None or name in edit.edited)

    held, given = stored.to_json(), row.to_json()
    changes = {n: given[n] for n in PARTS if differs(n, given[n], held[n])}
    fields = row.fields.items()
    changes["fields"] = {
        n: v for n, v in fields if differs(FIELD_PREFIX + n, v, stored.fields.get(n))
    }
    if stored.variants and row.variants:
        # What only follows from the row's variants is no edit of the whole record.
        span(spanned := replace(row))
        follows = spanned.to_json()
        for name in (*OF_VARIANT, "price_max"):
            if given[name] == follows[name]:
                changes.pop(name, None)
        before = dict(zip(variant_keys(stored), held["variants"], strict=True))
        changes["variants"] = {}
        for key, new in zip(variant_keys(row), given["variants"], strict=True):
            if old := before.get(key):
                old["unit"] = old["unit"] or stored.unit or PIECE
                if parts := {
                    n: new[n] for n in OF_VARIANT if differs(f"{key}.{n}", new[n], old[n])
                }:
                    changes["variants"][key] = parts
    return {name: value for name, value in changes.items() if value}


def _cleared(stored: Record, edit: Edit) -> dict[str, Any]:
    """The cells that were emptied, of those that the record still has as they were exported."""
    parts = cell_parts(stored.to_json()) if edit.lost else ()
    names = [n for n, text in parts if n in edit.empty and checksum(n, text) in edit.lost]
    cleared = {n: _EMPTY.get(n) for n in names if n in PARTS and n not in ("name", "kind")}
    if fields := [n.removeprefix(FIELD_PREFIX) for n in names if n not in PARTS]:
        cleared["fields"] = {name: [] for name in fields}
    return cleared
