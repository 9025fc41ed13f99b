"""When a page is due again. The interval halves when it has changed, and grows when it has not."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import ColumnElement, Connection, select, update
from xxhash import xxh3_64_hexdigest

from crawler.store.live_records import LIVE, PRICED
from crawler.store.pages import AT_ONCE, PageState
from crawler.store.runs import Round, round_started
from index.catalog.database import Database, chunks, counter, note, set_note
from index.catalog.tables import pages, records
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic

SHORTEST, LONGEST = 0.5, 30  # In the topic's `every_hours`.
OFF_TOPIC_START = 8
# So that a page fetched by one day's crawl is due at the start of the next day's.
EARLY = 0.9


def plan_revisit(state: PageState, every: float, now: float, *, changed: bool) -> None:
    if state.interval is None:
        leads_to_products = state.on_topic or state.kind == "listing"
        interval = every if leads_to_products else OFF_TOPIC_START * every
    else:
        interval = state.interval / 2 if changed else state.interval * 1.5
    state.interval = min(max(interval, SHORTEST * every), LONGEST * every)
    state.due = now + EARLY * state.interval


def revisit_often(database: Database, urls: Sequence[str], every: float) -> None:
    """For good hubs, where new products show first."""
    soon = pages.c.fetched + EARLY * every
    with database.write() as connection:
        for piece in chunks(urls):
            later = update(pages).where(pages.c.url.in_(piece), pages.c.due > soon)
            connection.execute(later.values(due=soon))


def make_due(connection: Connection, changed_at: dict[str, float]) -> list[PageState]:
    """Mark the pages that changed after we fetched them, and return those not due already."""
    now, stale = time.time(), []
    for piece in chunks(list(changed_at)):
        rows = connection.execute(select(pages).where(pages.c.url.in_(piece)))
        crawled = (row for row in rows if row.due is not None)
        found = [PageState.of(row) for row in crawled if row.fetched < changed_at[row.url]]
        marked = update(pages).where(pages.c.url.in_([state.url for state in found]))
        connection.execute(marked.values(due=AT_ONCE))
        stale += [state for state in found if (state.due or 0) > now]
    return stale


def due_after_changes(database: Database, topic: Topic) -> None:
    """Make due the pages that a new way of fetching may get more from."""
    ways = {
        host: xxh3_64_hexdigest(site.model_dump_json(exclude={"rules"}).encode())
        for host, site in topic.sites.items()
        if site.headers or site.cookies or site.proxy or site.javascript
    }
    # The topic's proxy, and the sites that it lets be private, matter only to pages that failed.
    if reach := [*filter(None, [topic.crawl.proxy]), *sorted(topic.sites)]:
        ways["*"] = xxh3_64_hexdigest(json.dumps(reach).encode())
    types = sorted(topic.scope.types)
    with database.write() as connection:
        old_ways, old_types = json.loads(note(connection, "fetched with") or "[{}, []]")
        changed = [
            host.removeprefix("www.") for host, way in ways.items() if old_ways.get(host) != way
        ]
        affected: ColumnElement[bool] = pages.c.host.in_(changed + [f"www.{h}" for h in changed])
        if types != old_types:
            affected |= pages.c.outcome.in_(["refused", "unreadable"])
        if reach_changed := ways.get("*") != old_ways.get("*"):
            affected |= pages.c.outcome.in_(["error", "refused", "wall"])
        if changed or reach_changed or types != old_types:
            affected &= pages.c.due > AT_ONCE
            connection.execute(update(pages).where(affected).values(due=AT_ONCE))
        set_note(connection, "fetched with", json.dumps([ways, types]))


def make_due_now(database: Database, what: str) -> set[str]:
    """For "all", a site or a page's URL. Returns the pages.

    It is stored, so that a refresh that is interrupted goes on next time.
    """
    known = pages.c.due.is_not(None) & (pages.c.outcome != "trap")
    if what != "all":
        known &= (pages.c.url == what) | pages.c.host.in_([what, f"www.{what}"])
    with database.write() as connection:
        urls = set(connection.scalars(select(pages.c.url).where(known)))
        connection.execute(update(pages).where(known).values(due=AT_ONCE))
    if not urls and what != "all":
        raise TussahError("crawl.nothing_to_refresh", what=what)
    return urls


def rescale_intervals(database: Database, every: float) -> None:
    """Apply a changed `every_hours` to the revisits that are planned already."""
    with database.write() as connection:
        if (before := float(note(connection, "every") or 0)) == every:
            return
        ratio, wait = every / (before or every), pages.c.due - pages.c.fetched
        planned = update(pages).where(wait > 0)
        connection.execute(
            planned.values(interval=pages.c.interval * ratio, due=pages.c.fetched + wait * ratio)
        )
        # For pages that were planned by an interval that is not known.
        longest = LONGEST * every
        late = planned.where(wait > longest, pages.c.outcome == "ok")
        connection.execute(late.values(interval=longest, due=pages.c.fetched + EARLY * longest))
        set_note(connection, "every", str(every))


def join_round(
    database: Database,
    every: float,
    seeds: Iterable[str],
    listings: Iterable[str],
    *,
    anew: bool = False,
) -> Round:
    """The round that is under way, or a new one if that is old.

    A new one makes every price due, every seed, and those of the shops' `listings` on topic.
    """
    now = time.time()
    with database.write() as connection:
        started = round_started(connection) or 0
        if is_new := anew or not 0 <= now - started < EARLY * every:
            started = now
            set_note(connection, "round", str(now))
            priced = pages.c.url.in_(select(records.c.url).where(LIVE, PRICED))
            categories = (pages.c.url.in_(p) & pages.c.on_topic for p in chunks(iter(listings)))
            for which in (priced, *map(pages.c.url.in_, chunks(iter(seeds))), *categories):
                connection.execute(update(pages).where(pages.c.due > now, which).values(due=now))
        return Round(started, every, counter(connection, "pages"), is_new)


def retry_seeds(database: Database, seeds: Sequence[str]) -> None:
    """Seeds that failed are always due."""
    with database.write() as connection:
        for piece in chunks(seeds):
            failed = pages.c.outcome.not_in(["ok", "redirect"]) | pages.c.due.is_(None)
            retried = update(pages).where(pages.c.url.in_(piece), failed)
            connection.execute(retried.values(due=AT_ONCE))


def due_pages(
    database: Database, refusal: Callable[[str], object], limit: int | None
) -> list[PageState]:
    """The pages to revisit, the longest overdue first.

    Those that fail come last, or five in a row would end their host's turn in every crawl.
    `limit` holds for each host, so that the backlog of a dead one cannot crowd out the others.
    """
    order = pages.c.failing_since.is_not(None) & (pages.c.outcome != "ok"), pages.c.due
    query = select(pages).where(pages.c.due <= time.time()).order_by(*order, pages.c.change)
    due: list[PageState] = []
    per_host: Counter[str] = Counter()
    with database.read() as connection:
        for row in connection.execute(query.execution_options(yield_per=1000)):
            if (limit is None or per_host[row.host] < limit) and not refusal(row.url):
                per_host[row.host] += 1
                due.append(PageState.of(row))
    return due
