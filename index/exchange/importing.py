"""Imports a file whole or not at all: every row is checked and staged before any is published."""

import tempfile
from array import array
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import orjson
from sqlalchemy import Connection, func, select
from xxhash import xxh3_64_intdigest

from index.catalog.database import chunks
from index.catalog.tables import records
from index.exchange.crawled import correct_crawled
from index.exchange.files import read_rows
from index.exchange.rows import RowReader, derived_id
from index.exchange.values import BadRow
from index.record import Record
from index.writing.records import put_records
from tussah_core.errors import TussahError, os_cause
from tussah_core.messages import Message

if TYPE_CHECKING:
    from index.collection import Collection

MAX_PROBLEMS = 20
BATCH = 2000


def import_file(collection: "Collection", path: Path, encoding: str | None = None) -> Message:
    """Adds the file's records to the catalog, and returns a summary."""
    # Beside the catalog, because the system's temporary folder may be held in memory.
    with tempfile.TemporaryFile(dir=collection.home.data(collection.name)) as file:
        stage = _Stage(file)
        reader = RowReader(collection.topic)
        try:
            for place, cells in read_rows(path, encoding):
                try:
                    if isinstance(cells, BadRow):
                        raise cells
                    record = reader.read(cells)
                    given = bool(record.id)
                    record.id = record.id or derived_id(record, cells)
                    stage.add(place, record, given)
                except BadRow as problem:
                    stage.refuse(place, problem.message)
        except OSError as error:
            raise TussahError("import.unreadable", file=str(path), cause=os_cause(error)) from error
        stage.check()
        corrected = 0
        with collection.database.write() as connection:
            before = _stored(connection)
            for batch in chunks(stage.records(), BATCH):
                crawled = correct_crawled(connection, batch, reader)
                corrected += sum(crawled.values())
                put_records(connection, [r for r in batch if r.id not in crawled], "imported")
            added = _stored(connection) - before
    summary = Message("import.done", count=stage.count, topic=collection.name, new=added)
    return Message("import.corrected", summary=summary, count=corrected) if corrected else summary


def _stored(connection: Connection) -> int:
    return connection.scalar(select(func.count(records.c.key))) or 0


class _Stage:
    """Checked rows, waiting on disk. Memory holds eight bytes a row, to find repeated ids."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._hashes = array("Q")
        self._problems: list[Message] = []

    @property
    def count(self) -> int:
        return len(self._hashes)

    def add(self, place: Message, record: Record, given: bool) -> None:
        self._hashes.append(xxh3_64_intdigest(record.id.encode()))
        self._file.write(orjson.dumps([place, given, record], default=str) + b"\n")

    def refuse(self, place: Message, reason: Message) -> None:
        self._problems.append(Message("import.problem", place=place, reason=reason))
        if len(self._problems) == MAX_PROBLEMS:
            self._problems.append(Message("import.unchecked"))
            self._give_up()

    def check(self) -> None:
        if self._repeated():
            for place, given, data, copy in self._rows():
                if given and copy:
                    where = Message(place["code"], **place["params"])
                    self.refuse(where, Message("row.repeated_id", id=data["id"]))
        if self._problems:
            self._give_up()
        if not self.count:
            raise TussahError("import.empty")

    def records(self) -> Iterator[Record]:
        for _, _, data, copy in self._rows():
            record = Record.from_json(data)
            # Rows are never merged, however alike.
            record.id += f"-{copy + 1}" if copy else ""
            yield record

    def _repeated(self) -> set[int]:
        ordered = np.sort(np.frombuffer(self._hashes, dtype=np.uint64))
        return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())

    def _rows(self) -> Iterator[tuple[dict[str, Any], bool, dict[str, object], int]]:
        """Each row's place, whether it gave its id, its record, and that id's earlier copies."""
        copies = dict.fromkeys(self._repeated(), 0)
        self._file.seek(0)
        for line, digest in zip(self._file, self._hashes, strict=True):
            place, given, data = orjson.loads(line)
            yield place, given, data, copies.get(digest, 0)
            if digest in copies:
                copies[digest] += 1

    def _give_up(self) -> None:
        lines = reduce(lambda a, b: Message("import.lines", first=a, second=b), self._problems)
        raise TussahError("import.refused", problems=lines)
