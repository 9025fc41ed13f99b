"""The file of searches and clicks: writing it, expiring it, and reporting from it."""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, delete, func, select

from index.catalog.database import chunks, insert, sqlite_engine, upsert
from index.usage.tables import MIGRATIONS, VERSION, clicks, metadata, notes, searches, terms, visits
from index.usage.visitors import mark
from tussah_core.errors import TussahError

# How many different visitors it takes before what they do affects anyone else.
SEVERAL = 3
# What is written of one visitor in a day, so that a robot cannot fill the disk.
DAILY_EVENTS = 2000
_BUSY_SECONDS = 10
_SEEN = ("found", "shown", "corrected")


def today() -> int:
    return int(time.time() // 86400)


@dataclass(frozen=True, slots=True)
class LoggedSearch:
    visitor: str
    day: int
    words: Sequence[str]
    query: str
    shown: int
    relaxed: bool = False
    corrected: str | None = None


@dataclass(frozen=True, slots=True)
class Click:
    visitor: str
    day: int
    words: Sequence[str]
    record_id: str
    position: int


@dataclass(frozen=True, slots=True)
class PopularQuery:
    query: str
    visitors: int
    searches: int
    # On the last day it was asked, as the table `searches` has them.
    found: int
    shown: int | None
    corrected: str | None


class UsageLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "usage.db"
        self._engine = sqlite_engine(self.path, _BUSY_SECONDS)
        self._secret = b""

    def _prepare(self) -> None:
        if self._secret:
            return
        with self._transaction() as connection:
            version = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
            if version > VERSION:
                raise TussahError("database.newer_log", path=str(self.path))
            if version == 0:
                metadata.create_all(connection)
                connection.execute(notes.insert().values(name="key", value=secrets.token_bytes(32)))
            for earlier in range(version or VERSION, VERSION):
                for statement in MIGRATIONS[earlier]:
                    connection.exec_driver_sql(statement)
            if version != VERSION:
                connection.exec_driver_sql(f"PRAGMA user_version = {VERSION}")
            secret = connection.scalars(select(notes.c.value).where(notes.c.name == "key")).one()
        self._secret = secret

    def reading(self) -> Connection:
        self._prepare()
        return self._engine.connect()

    def writing(self) -> AbstractContextManager[Connection]:
        self._prepare()
        return self._transaction()

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA secure_delete = ON")  # What expires is overwritten.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def add(self, events: Sequence[LoggedSearch | Click]) -> None:
        with self.writing() as connection:
            asked: list[dict[str, Any]] = []
            used: list[dict[str, Any]] = []
            clicked: list[dict[str, Any]] = []
            for who, event in self._within_limit(connection, events):
                if isinstance(event, LoggedSearch):
                    # A search that had to be mended or relaxed is no good to suggest to others.
                    found = 0 if event.relaxed or event.corrected else event.shown
                    seen = {"found": found, "shown": event.shown, "corrected": event.corrected}
                    asked.append({**who, **seen, "query": event.query, "times": 1})
                    used += [{**who, "term": word} for word in event.words]
                else:
                    what = {"record_id": event.record_id, "position": event.position}
                    clicked += [{**who, **what, "term": word} for word in event.words]
            if asked:
                statement = insert(connection, searches)
                again: dict[str, Any] = {name: statement.excluded[name] for name in _SEEN}
                again["times"] = searches.c.times + 1
                keys = list(searches.primary_key)
                connection.execute(statement.on_conflict_do_update(keys, set_=again), asked)
            for table, rows in ((terms, used), (clicks, clicked)):
                if rows:
                    connection.execute(insert(connection, table).on_conflict_do_nothing(), rows)

    def _within_limit(
        self, connection: Connection, events: Sequence[LoggedSearch | Click]
    ) -> list[tuple[dict[str, int], LoggedSearch | Click]]:
        """Counts the events, and returns those to be written, each with its mark and day."""
        keys = [(mark(event.visitor, self._secret), event.day) for event in events]
        counts = Counter[tuple[int, int]]()
        for marks in chunks(list({visitor for visitor, _ in keys})):
            rows = connection.execute(select(visits).where(visits.c.visitor.in_(marks)))
            counts.update({(row.visitor, row.day): row.events for row in rows})
        kept = []
        for (visitor, day), event in zip(keys, events, strict=True):
            counts[visitor, day] += 1
            if counts[visitor, day] <= DAILY_EVENTS:
                kept.append(({"visitor": visitor, "day": day}, event))
        counted = [{"visitor": v, "day": day, "events": n} for (v, day), n in counts.items()]
        upsert(connection, visits, counted)
        return kept

    def expire(self, days: int) -> None:
        with self.writing() as connection:
            for table in (searches, terms, clicks):
                connection.execute(delete(table).where(table.c.day <= today() - days))
            connection.execute(delete(visits).where(visits.c.day < today()))

    def top_searches(self, limit: int = 50) -> list[PopularQuery]:
        """What the most visitors searched for."""
        return self._popular(limit)

    def fruitless_searches(self, limit: int = 50) -> list[PopularQuery]:
        """What the most visitors searched for and, the last time, found in no spelling."""
        return self._popular(limit, fruitful=False)

    def suggestions(self, limit: int) -> list[str]:
        """What several visitors searched for and found."""
        return [p.query for p in self._popular(limit, fruitful=True) if p.visitors >= SEVERAL]

    def _popular(self, limit: int, fruitful: bool | None = None) -> list[PopularQuery]:
        if not self.path.exists():
            return []
        visitors = func.count(searches.c.visitor.distinct())
        times = func.sum(searches.c.times)
        # With a single max(), SQLite takes bare columns from the row that has it: the last day's.
        latest = func.max(searches.c.day * 2**32 + func.coalesce(searches.c.shown, 0))
        query = select(searches.c.query, visitors, times, *searches.c[_SEEN], latest)
        query, found = query.group_by(searches.c.query), searches.c.found > 0
        if fruitful is not None:
            query = query.having(found if fruitful else ~found & searches.c.corrected.is_(None))
        query = query.order_by(visitors.desc(), times.desc(), searches.c.query).limit(limit)
        with self.reading() as connection:
            rows: Sequence[Any] = connection.execute(query).all()
        return [PopularQuery(*row[:-1]) for row in rows]

    def searches_by_visitor(self, limit: int) -> list[list[str]]:
        """The latest different searches, in a list for each visitor."""
        if not self.path.exists():
            return []
        query = select(searches.c.visitor, searches.c.query).group_by("visitor", "query")
        query = query.order_by(func.max(searches.c.day).desc()).limit(limit)
        asked = defaultdict(list)
        with self.reading() as connection:
            for visitor, text in connection.execute(query):
                asked[visitor].append(text)
        return list(asked.values())

    def close(self) -> None:
        self._engine.dispose()
