"""Rows that have a crawled record's id, as when an export is edited and imported again.

Such a row corrects the record. Replacing it would split its group of copies, and the next crawl
would undo the edit.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from index.catalog.records import record_of
from index.catalog.tables import records
from index.exchange.rows import RowReader
from index.exchange.values import BadRow
from index.record import Record
from index.writing.edits import CORRECTABLE, store_corrections

_CRAWLED = select(records).where(records.c.source == "crawled", records.c.on_topic, ~records.c.gone)
_OFFER = ("price", "price_max", "tiers")


def correct_crawled(
    connection: Connection, batch: Sequence[Record], reader: RowReader
) -> dict[str, bool]:
    """For each id in the batch that is a crawled record's, whether its row changed anything."""
    given = {record.id: record for record in batch}
    corrected = {}
    for row in connection.execute(_CRAWLED.where(records.c.id.in_(given))).all():
        if changes := _changes(_as_imported(record_of(row), reader), given[row.id].to_json()):
            store_corrections(connection, row, changes)
        corrected[row.id] = bool(changes)
    return corrected


def _as_imported(record: Record, reader: RowReader) -> dict[str, Any]:
    """Importing tidies spaces and spellings, which is no edit."""
    try:
        return reader.read(record.to_json()).to_json()
    except BadRow:
        return record.to_json()


def _changes(held: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What the row leaves empty stays as the page has it."""
    changes = {n: given[n] for n in (*CORRECTABLE, "tiers") if given[n] and given[n] != held[n]}
    if "fields" in changes:
        changes["fields"] = {n: v for n, v in given["fields"].items() if v != held["fields"].get(n)}
    if "price" in changes:
        # A range and tiers that were left as they were belong to the old price.
        changes = {"price_max": None, "tiers": []} | changes
    return {name: value for name, value in changes.items() if value or name in _OFFER}
