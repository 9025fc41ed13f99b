"""When a page is due again. The interval halves when it has changed, and grows when it has not."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from crawler.store.pages import PageState
from index.catalog.database import Database, chunks
from index.catalog.tables import pages

SHORTEST, LONGEST = 0.5, 30  # In the topic's `every_hours`.
OFF_TOPIC_START = 8
# So that a page fetched by one day's crawl is due at the start of the next day's.
_EARLY = 0.9


def plan_revisit(state: PageState, every: float, now: float, *, changed: bool) -> None:
    if state.interval is None:
        leads_to_products = state.on_topic or state.kind == "listing"
        interval = every if leads_to_products else OFF_TOPIC_START * every
    else:
        interval = state.interval / 2 if changed else state.interval * 1.5
    state.interval = min(max(interval, SHORTEST * every), LONGEST * every)
    state.due = now + _EARLY * state.interval


def revisit_often(database: Database, urls: Sequence[str], every: float) -> None:
    """For seeds and good hubs, where new products show first."""
    soon = pages.c.fetched + _EARLY * every
    with database.write() as connection:
        for piece in chunks(urls):
            later = update(pages).where(pages.c.url.in_(piece), pages.c.due > soon)
            connection.execute(later.values(due=soon))


def make_due(connection: Connection, changed_at: dict[str, float]) -> list[PageState]:
    """Mark the pages that changed after we fetched them, and return those not due already."""
    now, stale = time.time(), []
    for piece in chunks(list(changed_at)):
        rows = connection.execute(select(pages).where(pages.c.url.in_(piece), pages.c.due > now))
        found = [PageState.of(row) for row in rows if row.fetched < changed_at[row.url]]
        marked = update(pages).where(pages.c.url.in_([state.url for state in found]))
        connection.execute(marked.values(due=now))
        stale += found
    return stale


def due_pages(
    database: Database, seeds: Sequence[str], limit: int, *, everything: bool
) -> list[PageState]:
    """The pages to revisit, the longest overdue first."""
    with database.write() as connection:
        if everything:
            # Stored, so that a refresh that is interrupted goes on next time.
            known = update(pages).where(pages.c.due.is_not(None), pages.c.outcome != "trap")
            connection.execute(known.values(due=0))
        for piece in chunks(seeds):
            failed = pages.c.outcome.not_in(["ok", "redirect"]) | pages.c.due.is_(None)
            connection.execute(update(pages).where(pages.c.url.in_(piece), failed).values(due=0))
        query = select(pages).where(pages.c.due <= time.time())
        query = query.order_by(pages.c.due, pages.c.sequence).limit(None if everything else limit)
        return [PageState.of(row) for row in connection.execute(query)]
