"""A file's checked rows, waiting on disk until every one has been read."""

from array import array
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import IO, Any

import numpy as np
import orjson
from sqlalchemy import bindparam, select
from xxhash import xxh3_64_intdigest

from index.catalog.database import Database, chunks
from index.catalog.tables import records
from index.exchange.checksums import COLUMN, read_checksums
from index.exchange.reading import ImportedRow
from index.exchange.reimporting import Edit, edit_of
from index.exchange.values import BadRow
from index.lists.traits import lasting_specs
from index.record import Record
from index.writing.records import stored_data
from tussah_core.errors import TussahError
from tussah_core.messages import Message

MAX_PROBLEMS = 20
_STORED = select(*records.c["id", "key", "source", "first_seen"]).where(
    records.c.id.in_(bindparam("ids", expanding=True))
)


class Stage:
    """Memory holds eight bytes a row, to find repeated ids."""

    def __init__(self, rows: IO[bytes], edits: IO[bytes]) -> None:
        self._rows, self._edits = rows, edits
        self._hashes = array("Q")
        self._problems: list[Message] = []
        self.count = 0  # Without the edits.
        self.edited = array("q")  # The keys of the records that those correct.
        self.labels: set[str] = set()

    def fill(self, database: Database, rows: Iterable[ImportedRow]) -> None:
        """Raises TussahError with the bad rows, if there are any."""
        for batch in chunks(self._good(rows)):
            stored = _correctable(database, batch)
            for row, record in batch:
                if COLUMN in record.specs and read_checksums(row.cells):
                    del record.specs[COLUMN]
                edit = (
                    edit_of(stored[record.id], row.cells, record) if record.id in stored else None
                )
                self._add(row.place, record, edit)
        self._refuse_repeated_ids()
        if self._problems:
            self._give_up()
        if not self.count and not self.edited:
            raise TussahError("import.empty")

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each ordinary row's record, as the catalog would store it."""
        return (line[1] for line in _lines(self._rows))

    def edits(self) -> Iterator[tuple[Record, Edit]]:
        return ((Record.from_json(data), Edit(*edit)) for _, data, edit in _lines(self._edits))

    def _good(self, rows: Iterable[ImportedRow]) -> Iterator[tuple[ImportedRow, Record]]:
        for row in rows:
            if isinstance(row.record, BadRow):
                self._refuse(row.place, row.record.message)
            else:
                yield row, row.record

    def _add(self, place: Message, record: Record, edit: Edit | None) -> None:
        data = stored_data(record)
        if record.id:
            self._hashes.append(xxh3_64_intdigest(record.id.encode()))
        if edit:
            self.edited.append(edit.key)
        else:
            self.count += 1
            self.labels.update(lasting_specs(data))
        line = (record.id and (place.code, place.params), data, edit and list(edit))
        file = self._edits if edit else self._rows
        file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))

    def _refuse(self, place: Message, reason: Message) -> None:
        self._problems.append(Message("import.problem", place=place, reason=reason))
        if len(self._problems) == MAX_PROBLEMS:
            self._problems.append(Message("import.unchecked"))
            self._give_up()

    def _refuse_repeated_ids(self) -> None:
        ordered = np.sort(np.frombuffer(self._hashes, dtype=np.uint64))
        repeated, seen = set(ordered[1:][ordered[1:] == ordered[:-1]].tolist()), set()
        for file in (self._edits, self._rows) if repeated else ():
            for place, data, _ in _lines(file):
                if place and xxh3_64_intdigest(data["id"].encode()) in repeated:
                    if data["id"] in seen:
                        where = Message(place[0], **place[1])
                        self._refuse(where, Message("row.repeated_id", id=data["id"]))
                    seen.add(data["id"])

    def _give_up(self) -> None:
        lines = reduce(lambda a, b: Message("import.lines", first=a, second=b), self._problems)
        raise TussahError("import.refused", problems=lines)


def _correctable(database: Database, batch: list[tuple[ImportedRow, Record]]) -> dict[str, Any]:
    """By id, the stored records that the rows may correct."""
    ids = [record.id for _, record in batch if record.id]
    is_export = any(COLUMN in row.cells for row, _ in batch)
    query = _STORED if is_export else _STORED.where(records.c.source == "crawled")
    with database.read() as connection:
        return {row.id: row for row in connection.execute(query, {"ids": ids})}


def _lines(file: IO[bytes]) -> Iterator[Any]:
    file.seek(0)
    return map(orjson.loads, file)
