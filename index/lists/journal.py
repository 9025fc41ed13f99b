"""Lets an import write in many short transactions, and still count whole or not at all.

Each transaction also stores what it replaced. Playing those steps backwards undoes a finished
import, and takes back one that failed or was killed.
"""

import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Text,
    bindparam,
    cast,
    delete,
    func,
    select,
    update,
)

from index.catalog.database import Database, StorageError, counter, upsert
from index.catalog.tables import import_steps, imports, list_rows, lists, notices, prices, records
from index.duplicates.matching import forget
from index.record import Record
from index.writing.records import change_records, put_records

BATCH = 2000
KEPT = 5  # How many imports can be undone, one after another.
_CRAWL_SECONDS = 5  # A crawl that wrote this recently is taken to be running.
_ROWS = orjson.OPT_NON_STR_KEYS  # SQLAlchemy names columns with a subclass of str.


@dataclass(slots=True)
class Step:
    """What one transaction replaced. Records are named by their keys."""

    last_price: int  # The key of the last price that was in the history before.
    added: list[int] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # Each record's data.
    gone: list[int] = field(default_factory=list)  # Those of them that came back.
    seen: list[tuple[int, int]] = field(default_factory=list)  # Key and `last_seen`.
    withdrawn: list[int] = field(default_factory=list)
    # Key, and the corrections before and after.
    corrected: list[tuple[int, str | None, str | None]] = field(default_factory=list)
    prices: list[tuple[int, str]] = field(default_factory=list)  # Key and amount, in the history.
    # By a record's id, its notice before a corrected price gave way.
    notices: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)  # Of `list_rows`.
    unlisted: list[int] = field(default_factory=list)  # Those that had no such row.


class Journal:
    """One import. Its maker holds the topic's import lock."""

    def __init__(self, database: Database, list_name: str | None, file: str | None) -> None:
        self._database, self._turns, self._steps = database, _Turns(database), 0
        self._list, self.started = list_name, int(time.time())
        with database.write() as connection:
            self._id = (connection.scalar(select(func.max(imports.c.id))) or 0) + 1
            listed = connection.execute(select(lists).where(lists.c.name == list_name)).first()
            row = {"id": self._id, "list": list_name, "file": file, "started": self.started}
            before = orjson.dumps(listed._asdict(), option=_ROWS).decode() if listed else None
            connection.execute(imports.insert().values(**row, finished=False, list_before=before))

    @contextmanager
    def step(self) -> Iterator[tuple[Connection, Step]]:
        with self._turns.take() as connection:
            step = Step(connection.scalar(select(func.max(prices.c.key))) or 0)
            yield connection, step
            self._steps += 1
            packed = zlib.compress(orjson.dumps(step, option=_ROWS), 1)
            connection.execute(
                import_steps.insert().values(import_id=self._id, step=self._steps, before=packed)
            )

    def finish(self, listed: dict[str, Any] | None) -> None:
        """`listed` is the list's new row, or None to remove it."""
        with self._database.write() as connection:
            _set_list(connection, self._list, listed)
            old = self._id - KEPT
            connection.execute(delete(import_steps).where(import_steps.c.import_id <= old))
            connection.execute(delete(imports).where(imports.c.id <= old))
            connection.execute(update(imports).values(finished=True))


@contextmanager
def journal(database: Database, list_name: str | None, file: str | None) -> Iterator[Journal]:
    """Takes back whatever the block leaves unfinished."""
    try:
        yield Journal(database, list_name, file)
    except BaseException:
        with suppress(StorageError):  # On a full disk, whoever next opens the topic does it.
            take_back_unfinished(database)
        raise


def undo(database: Database, import_id: int) -> None:
    with database.write() as connection:
        connection.execute(update(imports).where(imports.c.id == import_id).values(finished=False))
    take_back_unfinished(database)


def take_back_unfinished(database: Database) -> None:
    """The caller holds the import lock. This too may be killed, and is then taken up again."""
    turns = _Turns(database)
    while True:
        with turns.take() as connection:
            job = connection.execute(select(imports).where(~imports.c.finished)).first()
            if job is None:
                return
            own = import_steps.c.import_id == job.id
            query = select(import_steps).where(own).order_by(import_steps.c.step.desc()).limit(1)
            if last := connection.execute(query).first():
                _restore(connection, Step(**orjson.loads(zlib.decompress(last.before))))
                connection.execute(
                    delete(import_steps).where(own, import_steps.c.step == last.step)
                )
            else:
                _set_list(connection, job.list, job.list_before and orjson.loads(job.list_before))
                connection.execute(delete(imports).where(imports.c.id == job.id))


class _Turns:
    """Transactions that leave a running crawl most of the time."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pages: int | None = None
        self._crawling_until = self._held = 0.0

    @contextmanager
    def take(self) -> Iterator[Connection]:
        if time.monotonic() < self._crawling_until:
            time.sleep(2 * self._held)
        with self._database.write() as connection:
            began, pages = time.monotonic(), counter(connection, "pages")
            if self._pages not in (None, pages):
                self._crawling_until = began + _CRAWL_SECONDS
            self._pages = pages
            yield connection
        self._held = time.monotonic() - began


def _set_list(connection: Connection, name: str | None, row: dict[str, Any] | None) -> None:
    if row:
        upsert(connection, lists, [row])
    elif name:
        connection.execute(delete(lists).where(lists.c.name == name))


def _restore(connection: Connection, step: Step) -> None:
    earlier = [Record.from_json(orjson.loads(data)) for data in step.replaced]
    put_records(connection, earlier, "imported", reread=True)
    since = prices.c.record_id.in_([record.id for record in earlier])
    connection.execute(delete(prices).where(since, prices.c.key > step.last_price))
    for key, price in step.prices:
        connection.execute(update(prices).where(prices.c.key == key).values(price=price))
    change_records(connection, records.c.key.in_(step.gone), gone=True)
    change_records(connection, records.c.key.in_(step.withdrawn), gone=False)
    if step.seen:
        connection.execute(
            update(records).where(records.c.key == bindparam("which")),
            [{"which": key, "last_seen": seen} for key, seen in step.seen],
        )
    for key, before, after in reversed(step.corrected):
        row = connection.execute(select(records).where(records.c.key == key)).one()
        change_records(connection, records.c.key == key, corrections=_reverted(row, before, after))
    connection.execute(delete(notices).where(price_notices(step.notices)))
    upsert(connection, notices, list(filter(None, step.notices.values())))
    upsert(connection, list_rows, step.rows)
    connection.execute(delete(list_rows).where(list_rows.c.key.in_(step.unlisted + step.added)))
    _erase(connection, step.added)


def price_notices(record_ids: Iterable[str]) -> ColumnElement[bool]:
    return (notices.c.kind == "price") & notices.c.about.in_(record_ids)


def _reverted(row: Row[Any], before: str | None, after: str | None) -> str | None:
    """The corrections without the import's. Those that an editor has made since then stay."""
    old, new, now = (orjson.loads(text or "{}") for text in (before, after, row.corrections))
    reverted = _merge(old, new, now)
    return orjson.dumps(reverted).decode() if reverted else None


def _merge(old: dict[str, Any], new: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    merged = {name: value for name, value in old.items() if name not in new} | now
    for name, value in now.items():
        if name in new and new[name] == value:
            del merged[name]
            merged |= {name: old[name]} if name in old else {}
        elif name != "specs" and isinstance(value, dict) and isinstance(new.get(name), dict):
            merged[name] = _merge(old.get(name) or {}, new[name], value)
    return merged


def _erase(connection: Connection, keys: list[int]) -> None:
    """A key is never used twice, so its row stays, empty and under an id that no file can give."""
    which = records.c.key.in_(keys)
    ids = select(records.c.id).where(which)
    connection.execute(delete(prices).where(prices.c.record_id.in_(ids)))
    forget(connection, keys)
    flags = {"gone": True, "on_topic": False, "hidden": False, "pinned": False}
    empty = {"data": '{"id":""}', "url": None, "site": None, "corrections": None}
    change_records(connection, which, id="\n" + cast(records.c.key, Text), **flags, **empty)
