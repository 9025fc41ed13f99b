"""Imports a file whole or not at all: every row is checked and paired before any is stored."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import orjson
from sqlalchemy import Connection

from index.catalog.database import Database, chunks
from index.exchange.checksums import COLUMN
from index.exchange.reading import Column, Reading
from index.exchange.reimporting import correct
from index.exchange.rows import RowReader
from index.exchange.staging import Stage
from index.lists.journal import BATCH, Journal, Step, journal
from index.lists.locking import sole_importer
from index.lists.matching import match
from index.lists.report import EXAMPLES, Example, ImportReport
from index.lists.store import find_list, withdraw
from index.lists.storing import PairedRow, RowStore
from index.lists.traits import series_of
from index.record import BOOKKEEPING
from tussah_core.errors import TussahError, os_cause
from tussah_core.topic.analyzer import listed_words

if TYPE_CHECKING:
    from index.collection import Collection

AUTOMATIC = "auto"  # As a column's meaning, makes its list forget the one it was given.


@dataclass(frozen=True, slots=True)
class ImportOptions:
    list_name: str | None = None
    withdraw: bool = False  # The list's records that the file lacks.
    mapping: Mapping[str, str] = field(default_factory=dict)  # On top of the list's own.
    hidden: bool = False
    encoding: str | None = None
    dry_run: bool = False


class Unread(TussahError):
    """The file was refused. Another meaning for one of its `columns` may be the remedy."""

    columns: list[Column]


def import_file(
    collection: "Collection", path: Path, options: ImportOptions | None = None
) -> ImportReport:
    options, database = options or ImportOptions(), collection.database
    if options.withdraw and options.list_name is None:
        raise TussahError("lists.withdraw_needs_name")
    file = path.name.encode(errors="replace").decode()
    with _naming_failures(path), ExitStack() as stack:
        if not options.dry_run:
            stack.enter_context(sole_importer(collection))
        name, remembered = None, None
        if options.list_name is not None:
            name, remembered = find_list(database, options.list_name)
        chosen = {**(remembered or {}), **options.mapping}
        mapping = {header: meaning for header, meaning in chosen.items() if meaning != AUTOMATIC}
        # Beside the catalog, because the system's temporary folder may be held in memory.
        folder = collection.home.data(collection.name)
        *files, scratch = (stack.enter_context(TemporaryFile(dir=folder)) for _ in range(3))
        stage = Stage(*files)
        report = ImportReport(collection.name, name, options.dry_run, options.withdraw)
        reading = Reading(path, collection.topic, options.encoding, mapping, options.hidden)
        _read(database, reading, stage, options.mapping)
        report.rows = stage.count + len(stage.edited)
        report.columns, report.notices = _columns(reading), reading.notices()

        series = series_of(file, listed_words(collection.topic))
        matches = match(
            database, stage.rows, stage.count, stage.labels, name, series, stage.edited, scratch
        )
        report.namesakes, report.missing.count = matches.namesakes, len(matches.missing)
        examples = collection.records.by_keys(matches.missing[:EXAMPLES].tolist()).values()
        report.missing.examples = [Example(record, None, []) for record in examples]

        log = None if options.dry_run else stack.enter_context(journal(database, name, file))
        store, reader = RowStore(report, series, int(time.time())), RowReader(collection.topic)
        paired = map(PairedRow, range(stage.count), stage.rows(), map(int, matches.keys))
        for rows in chunks(paired, BATCH):
            with _step(database, log) as (connection, step):
                store.store(connection, rows, step)
        for edits in chunks(stage.edits(), BATCH // 4):
            with _step(database, log) as (connection, step):
                correct(connection, edits, reader, report, step)
        if log:
            if options.withdraw:
                withdraw(log, matches.missing.tolist())
            listed = {"name": name, "file": file, "imported": log.started}
            log.finish(listed | {"mapping": orjson.dumps(mapping).decode()} if name else None)
    return report


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    """A full disk names no file, and may show only as the scratch files are closed."""
    try:
        yield
    except OSError as error:
        if error.filename not in (None, str(path)):
            raise
        raise TussahError("import.unreadable", file=str(path), cause=os_cause(error)) from error


def _read(database: Database, reading: Reading, stage: Stage, mapping: Mapping[str, str]) -> None:
    try:
        stage.fill(database, reading)
        # A mistyped header would leave in a column that was to be ignored.
        headers = [column.header for column in reading.columns]
        for header, meaning in mapping.items():
            if header not in headers and meaning != AUTOMATIC:
                raise TussahError("lists.no_column", header=header, headers=headers[:40])
    except TussahError as error:
        unread = Unread(error.message)
        unread.columns = _columns(reading)
        raise unread from error


def _columns(reading: Reading) -> list[Column]:
    """Without those that an export has only for Tussah itself."""
    exported = any(column.header == "first_seen" for column in reading.columns)
    own = {COLUMN, *(BOOKKEEPING if exported else ())}
    return [column for column in reading.columns if column.header not in own]


@contextmanager
def _step(database: Database, log: Journal | None) -> Iterator[tuple[Connection, Step | None]]:
    if log:
        with log.step() as turn:
            yield turn
    else:
        with database.read() as connection:
            yield connection, None
