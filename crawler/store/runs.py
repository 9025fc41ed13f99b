"""The record of each crawl, which is also how another process watches or stops it."""

import time
from collections import Counter
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, case, func, select, update

from index.catalog.database import Database, note
from index.catalog.records import SEARCHABLE
from index.catalog.tables import pages, records, runs
from tussah_core.messages import Message

_LAST_KEY = select(func.coalesce(func.max(records.c.key), 0)).scalar_subquery()


@dataclass(slots=True)
class RunTally:
    pages: int = 0
    on_topic: int = 0
    products: int = 0
    queued: int = 0
    new_records: int = 0  # The harvest: searchable, and stored by no earlier run.

    @property
    def message(self) -> Message:
        return Message(
            "crawl.tally",
            pages=self.pages,
            records=self.new_records,
            products=self.products,
            queued=self.queued,
        )


@dataclass(frozen=True, slots=True)
class RunState:
    id: int
    started: float
    updated: float
    query: str  # The words of a crawl on demand.
    tally: RunTally
    stop_reason: str | None  # None while it runs, and for good if it was killed.


def begin_run(connection: Connection, query: str, budget: int) -> int:
    now = time.time()
    added = runs.insert().values(started=now, updated=now, query=query, budget=budget)
    added = added.values(**asdict(RunTally()), last_key=_LAST_KEY)
    connection.execute(added)
    return int(connection.execute(select(func.max(runs.c.id))).scalar_one())


def update_run(connection: Connection, run: int, tally: RunTally, stored: RunTally) -> bool:
    """Add what a worker has done since `stored`. Returns whether the run was asked to stop."""
    counts = {
        name: runs.c[name] + getattr(tally, name) - getattr(stored, name)
        for name in ("pages", "on_topic", "products")
    }
    changed = update(runs).where(runs.c.id == run)
    connection.execute(changed.values(updated=time.time(), queued=tally.queued, **counts))
    return bool(connection.scalar(select(runs.c.stop_requested).where(runs.c.id == run)))


def count_new_records(connection: Connection, run: int) -> int:
    """Counted afresh, since a record may later be judged off topic or a copy."""
    new = (records.c.key > runs.c.last_key) & (records.c.source == "crawled") & SEARCHABLE
    count = select(func.count(records.c.key)).where(new).scalar_subquery()
    connection.execute(update(runs).where(runs.c.id == run).values(new_records=count))
    return int(connection.execute(select(runs.c.new_records).where(runs.c.id == run)).scalar_one())


def end_run(database: Database, run: int, reason: str) -> None:
    with database.write() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(stop_reason=reason))


def request_stop(database: Database) -> None:
    with database.write() as connection:
        unfinished = update(runs).where(runs.c.stop_reason.is_(None))
        connection.execute(unfinished.values(stop_requested=True))


def latest_runs(database: Database, count: int = 1) -> list[RunState]:
    with database.read() as connection:
        rows = connection.execute(select(runs).order_by(runs.c.id.desc()).limit(count)).all()
    return [
        RunState(
            row.id,
            row.started,
            row.updated,
            row.query,
            RunTally(row.pages, row.on_topic, row.products, row.queued, row.new_records),
            row.stop_reason,
        )
        for row in rows
    ]


def results_of(database: Database, run: int) -> Counter[str]:
    """How many of a run's pages had each outcome."""
    query = select(pages.c.outcome, func.count()).where(pages.c.run == run)
    with database.read() as connection:
        rows = connection.execute(query.group_by(pages.c.outcome))
        return Counter({row[0]: row[1] for row in rows})


def last_full_crawl(database: Database) -> float | None:
    """When the last crawl began that was not on demand.

    One that was cut short counts as long ago, unless an editor stopped it.
    """
    is_whole = (runs.c.stop_reason != "shutdown") | runs.c.stop_requested
    started = case((runs.c.stop_reason.is_not(None) & is_whole, runs.c.started), else_=0)
    with database.read() as connection:
        last: float | None = connection.scalar(select(func.max(started)).where(runs.c.query == ""))
    return last


@dataclass(frozen=True, slots=True)
class Round:
    """The time in which every price is to be confirmed once. An interrupted crawl's goes on."""

    started: float
    every: float
    position: int  # The pages' change counter before this crawl's part of it.
    is_new: bool  # This crawl began it.


def round_started(connection: Connection) -> float | None:
    """When prices last became due for confirming."""
    started = note(connection, "round")
    return float(started) if started else None
