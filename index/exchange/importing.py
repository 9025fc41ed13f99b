"""Imports a file whole or not at all: every row is checked and staged before any is published."""

import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
import orjson
from sqlalchemy import Connection, func, select
from xxhash import xxh3_64_intdigest

from index.catalog.database import chunks
from index.catalog.tables import records
from index.exchange.columns import BadRow
from index.exchange.crawled import correct_crawled
from index.exchange.files import read_rows
from index.exchange.rows import RowReader, derived_id
from index.record import Record
from index.writing.records import put_records
from tussah_core.errors import TussahError

if TYPE_CHECKING:
    from index.collection import Collection

MAX_PROBLEMS = 20
BATCH = 2000


def import_file(collection: "Collection", path: Path, encoding: str | None = None) -> str:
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
                    stage.refuse(place, str(problem))
        except OSError as error:
            raise TussahError(f"Cannot import {path}: {error.strerror}.") from error
        stage.check()
        corrected = 0
        with collection.database.write() as connection:
            before = _stored(connection)
            for batch in chunks(stage.records(), BATCH):
                crawled = correct_crawled(connection, batch, reader)
                corrected += sum(crawled.values())
                put_records(connection, [r for r in batch if r.id not in crawled], "imported")
            added = _stored(connection) - before
    summary = f"Imported {stage.count:,} records into {collection.name}; {added:,} are new."
    return summary + (f" Crawled records corrected: {corrected:,}." if corrected else "")


def _stored(connection: Connection) -> int:
    return connection.scalar(select(func.count(records.c.key))) or 0


class _Stage:
    """Checked rows, waiting on disk. Memory holds eight bytes a row, to find repeated ids."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._hashes = array("Q")
        self._problems: list[str] = []

    @property
    def count(self) -> int:
        return len(self._hashes)

    def add(self, place: str, record: Record, given: bool) -> None:
        self._hashes.append(xxh3_64_intdigest(record.id.encode()))
        self._file.write(orjson.dumps([place, given, record], default=str) + b"\n")

    def refuse(self, place: str, reason: str) -> None:
        self._problems.append(f"{place}: {reason}.")
        if len(self._problems) == MAX_PROBLEMS:
            self._problems.append("Later rows were not checked.")
            self._give_up()

    def check(self) -> None:
        if self._repeated():
            for place, given, data, copy in self._rows():
                if given and copy:
                    self.refuse(place, f"an earlier row has the id {data['id']!r} too")
        if self._problems:
            self._give_up()
        if not self.count:
            raise TussahError("The file has no records.")

    def records(self) -> Iterator[Record]:
        for _, _, data, copy in self._rows():
            record = Record.from_json(data)
            # Rows are never merged, however alike.
            record.id += f"-{copy + 1}" if copy else ""
            yield record

    def _repeated(self) -> set[int]:
        ordered = np.sort(np.frombuffer(self._hashes, dtype=np.uint64))
        return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())

    def _rows(self) -> Iterator[tuple[str, bool, dict[str, object], int]]:
        """Each row's place, whether it gave its id, its record, and that id's earlier copies."""
        copies = dict.fromkeys(self._repeated(), 0)
        self._file.seek(0)
        for line, digest in zip(self._file, self._hashes, strict=True):
            place, given, data = orjson.loads(line)
            yield place, given, data, copies.get(digest, 0)
            if digest in copies:
                copies[digest] += 1

    def _give_up(self) -> None:
        raise TussahError("\n".join(["Nothing was imported.", *self._problems]))
