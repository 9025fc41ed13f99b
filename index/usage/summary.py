"""What search needs of the log. It is stored, so that no process has to work it out to start."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

import orjson
from sqlalchemy import Connection, bindparam, case, func, select

from index.catalog.database import Database, chunks, upsert
from index.catalog.tables import records
from index.usage.feedback import deposit, hot_weight, pheromone, trail_strengths
from index.usage.log import SEVERAL, UsageLog, today
from index.usage.tables import clicks, notes, terms

SUGGESTIONS = 5000
_RECENT_DAYS = 7


@dataclass(frozen=True)
class Summary:
    version: str = ""
    day: int = 0
    log_days: int = 0
    catalog: int = 0  # The identity of the catalog whose keys the trails hold.
    weights: dict[str, float] = field(default_factory=dict)
    trails: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    queries: list[str] = field(default_factory=list)


def summarize(log: UsageLog, catalog: Database, log_days: int) -> Summary:
    queries = log.suggestions(SUGGESTIONS)
    with log.reading() as connection:
        weights, trails = _hot_terms(connection), _trails(connection, catalog)
    version = secrets.token_hex(8)
    summary = Summary(version, today(), log_days, catalog.identity(), weights, trails, queries)
    stored = {"summary": orjson.dumps(summary), "summary version": version.encode()}
    with log.writing() as connection:
        upsert(connection, notes, [{"name": name, "value": v} for name, v in stored.items()])
    return summary


def newer_summary(log: UsageLog, known: Summary) -> Summary | None:
    """The stored summary, unless it is the one given."""
    note = select(notes.c.value).where(notes.c.name == bindparam("wanted"))
    with log.reading() as connection:
        if connection.scalar(note, {"wanted": "summary version"}) in (None, known.version.encode()):
            return None
        return Summary(**orjson.loads(connection.scalars(note, {"wanted": "summary"}).one()))


def _hot_terms(connection: Connection) -> dict[str, float]:
    """A visitor counts for a term once a week."""
    weeks_ago = (today() - terms.c.day) // _RECENT_DAYS
    recent = func.count(case((weeks_ago == 0, terms.c.visitor)).distinct())
    all_time = func.count((weeks_ago * 2**16 + terms.c.visitor).distinct())
    query = select(terms.c.term, recent, all_time).group_by(terms.c.term)
    rows = connection.execute(query.having(func.count(terms.c.visitor.distinct()) >= SEVERAL)).all()
    share = sum(row[1] for row in rows) / max(sum(row[2] for row in rows), 1)
    weights = {term: round(hot_weight(lately, ever, share), 2) for term, lately, ever in rows}
    return {term: weight for term, weight in weights.items() if weight != 1}


def _trails(connection: Connection, catalog: Database) -> dict[str, list[tuple[int, float]]]:
    pair = clicks.c.term, clicks.c.record_id
    shared = select(*pair).group_by(*pair).having(func.count() > 1).subquery()
    query = select(*pair, clicks.c.position, today() - clicks.c.day).join(
        shared, (shared.c.term == clicks.c.term) & (shared.c.record_id == clicks.c.record_id)
    )
    laid = {
        trail: pheromone(deposit(position, age) for _, _, position, age in rows)
        for trail, rows in groupby(connection.execute(query.order_by(*pair)), lambda row: row[:2])
    }
    keys = _shown_keys(catalog, sorted({record_id for _, record_id in laid}))
    by_term: dict[str, dict[int, float]] = defaultdict(dict)
    for (term, record_id), amount in laid.items():
        if key := keys.get(record_id):
            by_term[term][key] = max(amount, by_term[term].get(key, 0))
    return {term: trail_strengths(amounts) for term, amounts in by_term.items()}


def _shown_keys(catalog: Database, ids: list[str]) -> dict[str, int]:
    """A click on a copy counts for the copy that is shown now."""
    query = select(records.c.id, func.coalesce(records.c.duplicate_of, records.c.key))
    with catalog.read() as connection:
        return {
            record_id: key
            for piece in chunks(ids)
            for record_id, key in connection.execute(query.where(records.c.id.in_(piece)))
        }
