"""A topic's lists: showing them, removing one, and undoing the last import."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from sqlalchemy import func, select, update

from index.catalog.database import Database, chunks
from index.catalog.tables import imports, list_rows, lists, records
from index.lists.journal import BATCH, Journal, journal, undo
from index.lists.locking import OpenTopic, sole_importer
from index.writing.records import change_records
from tussah_core.errors import TussahError
from tussah_core.messages import Message

MAX_NAME_LENGTH = 60


@dataclass(frozen=True, slots=True)
class PriceList:
    name: str
    records: int
    file: str
    imported: int  # Unix seconds.
    mapping: dict[str, str]


@dataclass(frozen=True, slots=True)
class LastImport:
    id: int
    list: str | None
    file: str | None  # None if it was the list's removal.
    started: int

    @property
    def title(self) -> Message:
        if self.file is None:
            return Message("lists.removal", list=self.list)
        if self.list:
            return Message("lists.named_import", file=self.file, list=self.list)
        return Message("lists.import", file=self.file)


def price_lists(database: Database) -> list[PriceList]:
    sizes = (
        select(list_rows.c.list, func.count())
        .join(records, records.c.key == list_rows.c.key)
        .where(list_rows.c.list.is_not(None), ~records.c.gone)
        .group_by(list_rows.c.list)
    )
    with database.read() as connection:
        size = {row[0]: row[1] for row in connection.execute(sizes)}
        return [
            PriceList(r.name, size.get(r.name, 0), r.file, r.imported, orjson.loads(r.mapping))
            for r in connection.execute(select(lists).order_by(lists.c.name))
        ]


def find_list(database: Database, typed: str) -> tuple[str, dict[str, str] | None]:
    """The list's name as it was first spelt, and its mapping, which is None for a new list."""
    name = " ".join(typed.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise TussahError("lists.bad_name", limit=MAX_NAME_LENGTH)
    with database.read() as connection:
        for row in connection.execute(select(lists)).all():
            if row.name.casefold() == name.casefold():
                return row.name, orjson.loads(row.mapping)
    return name, None


def last_import(database: Database) -> LastImport | None:
    query = select(*imports.c["id", "list", "file", "started"]).where(imports.c.finished)
    with database.read() as connection:
        row = connection.execute(query.order_by(imports.c.id.desc())).first()
    return LastImport(*row) if row else None


def undo_import(collection: OpenTopic, expected: tuple[int, int] | None = None) -> Message:
    """`expected` is the id and time of the import that the user was shown."""
    with sole_importer(collection):
        if not (last := last_import(collection.database)):
            raise TussahError("lists.nothing_to_undo")
        if expected not in (None, (last.id, last.started)):
            raise TussahError("lists.not_the_last")
        undo(collection.database, last.id)
    return Message("lists.undone", what=last.title)


def remove_list(collection: OpenTopic, typed: str) -> Message:
    """Its records keep their ids and history, in case the same products are imported again."""
    database = collection.database
    with sole_importer(collection):
        name, mapping = find_list(database, typed)
        if mapping is None:
            raise TussahError("lists.unknown", list=name, topic=collection.name)
        with database.read() as connection:
            keys = connection.scalars(select(list_rows.c.key).where(list_rows.c.list == name)).all()
        with journal(database, name, None) as log:
            count = withdraw(log, keys, unlist=True)
            log.finish(None)
    return Message("lists.removed", list=name, count=count)


def withdraw(log: Journal, keys: Sequence[int], unlist: bool = False) -> int:
    """Takes records out of search, and returns how many were in it."""
    count = 0
    for piece in chunks(keys, BATCH):
        with log.step() as (connection, step):
            living = records.c.key.in_(piece) & ~records.c.gone
            step.withdrawn += connection.scalars(select(records.c.key).where(living))
            count += change_records(connection, living, gone=True)
            if unlist:
                listed = list_rows.c.key.in_(piece)
                rows = connection.execute(select(list_rows).where(listed))
                step.rows += (row._asdict() for row in rows)
                connection.execute(update(list_rows).where(listed).values(list=None))
    return count
