"""What editors' latest marks or words took out of search and brought in.

Search is noted as it stands when the change is asked for, and compared once that has been applied.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import orjson
from sqlalchemy import Connection, delete, select

from index.catalog.database import Database, counter, note, set_note
from index.catalog.records import SEARCHABLE, record_of
from index.catalog.tables import notes, pages, records
from index.record import Record

SHOWN = 100  # Of each list.
_BEFORE, _EFFECTS = "search before changes", "effects of changes"
_CRAWLED = select(records.c.key).where(records.c.source == "crawled")


@dataclass(frozen=True, slots=True)
class Moved:
    count: int
    first: list[tuple[str, Record]]  # Each with its page's address.


@dataclass(frozen=True, slots=True)
class Effects:
    left: Moved
    came: Moved
    earlier_marks: dict[str, bool | None]  # What undoing would put back.

    @property
    def undoing(self) -> dict[str, str]:
        """The form that does so."""
        said = {True: "on", False: "off", None: "clear"}
        return {f"mark {url}": said[mark] for url, mark in self.earlier_marks.items()}


def watch(connection: Connection, earlier_marks: Mapping[str, bool | None]) -> None:
    """Changes that come before the first is applied are counted, and undone, with it."""
    before = orjson.loads(note(connection, _BEFORE) or "null") or {
        "keys": list(connection.scalars(_CRAWLED.where(SEARCHABLE))),
        "pages": counter(connection, "pages"),
        "marks": {},
    }
    before["marks"] = dict(earlier_marks) | before["marks"]
    set_note(connection, _BEFORE, orjson.dumps(before).decode())
    connection.execute(delete(notes).where(notes.c.name == _EFFECTS))


def conclude(database: Database) -> None:
    with database.write() as connection:
        if not (before := orjson.loads(note(connection, _BEFORE) or "null")):
            return
        # What a crawl has fetched or an editor has hidden meanwhile is none of their doing.
        stored = select(pages.c.url).where(pages.c.sequence <= before["pages"])
        judged = _CRAWLED.where(records.c.url.in_(stored), ~records.c.hidden)
        was = set(before["keys"]).intersection(connection.scalars(judged))
        now = set(connection.scalars(judged.where(SEARCHABLE)))
        found = {"left": sorted(was - now), "came": sorted(now - was), "marks": before["marks"]}
        set_note(connection, _EFFECTS, orjson.dumps(found).decode())
        connection.execute(delete(notes).where(notes.c.name == _BEFORE))


def latest(database: Database) -> Effects | None:
    with database.read() as connection:
        if not (found := orjson.loads(note(connection, _EFFECTS) or "null")):
            return None

        def moved(keys: list[int]) -> Moved:
            query = select(records).where(records.c.key.in_(keys[:SHOWN])).order_by(records.c.key)
            return Moved(len(keys), [(r.url, record_of(r)) for r in connection.execute(query)])

        return Effects(moved(found["left"]), moved(found["came"]), found["marks"])
