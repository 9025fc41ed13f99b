"""Rows that have a crawled record's id, as when an export is edited and imported again.

Such a row corrects the record. Replacing it would split its group of copies, and the next crawl
would undo the edit.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from index.catalog.corrections import OF_VARIANT
from index.catalog.records import record_of
from index.catalog.tables import records
from index.choices import span, variant_keys
from index.exchange.rows import RowReader
from index.exchange.values import BadRow
from index.record import Record
from index.writing.edits import CORRECTABLE, store_corrections
from tussah_core.trade.units import PIECE

_CRAWLED = select(records).where(records.c.source == "crawled", records.c.on_topic, ~records.c.gone)
_OFFER = ("price", "price_max", "tiers")


def correct_crawled(
    connection: Connection, batch: Sequence[Record], reader: RowReader
) -> dict[str, bool]:
    """For each id in the batch that is a crawled record's, whether its row changed anything."""
    given = {record.id: record for record in batch}
    corrected = {}
    for row in connection.execute(_CRAWLED.where(records.c.id.in_(given))).all():
        if changes := _changes(_as_imported(record_of(row), reader), given[row.id]):
            store_corrections(connection, row, changes)
        corrected[row.id] = bool(changes)
    return corrected


def _as_imported(record: Record, reader: RowReader) -> Record:
    """Importing tidies spaces and spellings, which is no edit."""
    try:
        return reader.read(record.to_json())
    except BadRow:
        return record


def _changes(stored: Record, row: Record) -> dict[str, Any]:
    """What the row leaves empty stays as the page has it."""
    held, given = stored.to_json(), row.to_json()
    parts = (*CORRECTABLE, "tiers", "categories")
    changes = {n: given[n] for n in parts if given[n] and given[n] != held[n]}
    if stored.variants and row.variants:
        # What only follows from the row's variants is no edit of the whole record.
        span(spanned := replace(row))
        follows = spanned.to_json()
        for name in (*OF_VARIANT, "price_max"):
            if given[name] == follows[name]:
                changes.pop(name, None)
        changes["variants"] = _variant_changes(stored, row)
    if "fields" in changes:
        changes["fields"] = {n: v for n, v in given["fields"].items() if v != held["fields"].get(n)}
    if "price" in changes:
        # A range and tiers that were left as they were belong to the old price.
        changes = {"price_max": None, "tiers": []} | changes
    return {name: value for name, value in changes.items() if value or name in _OFFER}


def _variant_changes(stored: Record, row: Record) -> dict[str, dict[str, Any]]:
    held, given = (
        dict(zip(variant_keys(r), (one.to_json() for one in r.variants), strict=True))
        for r in (stored, row)
    )
    for parts in held.values():
        parts["unit"] = parts["unit"] or stored.unit or PIECE
    changes = {
        key: {n: new[n] for n in OF_VARIANT if new[n] and new[n] != held[key][n]}
        for key, new in given.items()
        if key in held
    }
    return {key: parts for key, parts in changes.items() if parts}
