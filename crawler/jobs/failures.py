"""What went wrong in a crawl, for its summary: lost seeds, waiting sites and common causes."""

import math
import time
from collections.abc import Iterator

from sqlalchemy import func, select

from crawler.download.robots import DISALLOWED
from crawler.jobs.crawl import Run
from crawler.report.shops import IS_CATALOGUE
from crawler.store.pages import page_state
from index.catalog.tables import hosts, pages
from tussah_core.messages import Message

MAX_SEEDS_CHECKED = 100
MAX_SHOWN = 5


def failures(run: Run) -> Iterator[Message]:
    named: list[str] = []
    for seed in run.topic.seeds[:MAX_SEEDS_CHECKED]:
        if lost := _lost(run, seed):
            named.append(lost.params.get("target", seed))
            yield lost
    count, now = func.count(), time.time()
    causes = select(pages.c.detail, count, func.min(pages.c.url)).where(
        pages.c.run == run.id,
        pages.c.outcome.in_(["error", "wall", "refused"]),
        pages.c.detail != DISALLOWED.dump(),
        pages.c.url.not_in(named),
        ~IS_CATALOGUE,
    )
    causes = causes.group_by(pages.c.detail).order_by(count.desc(), pages.c.detail)
    waiting = select(hosts).where(hosts.c.not_before > now).order_by(hosts.c.requests.desc())
    with run.database.read() as connection:
        common = connection.execute(causes.limit(MAX_SHOWN)).all()
        resting = connection.execute(waiting.limit(MAX_SHOWN)).all()
    for cause, times, url in common:
        yield Message("crawl.pages_failed", count=times, url=url, cause=Message.load(cause))
    for row in resting:
        minutes = math.ceil((row.not_before - now) / 60)
        yield Message("crawl.host_waits", host=row.host, minutes=minutes)


def _lost(run: Run, seed: str) -> Message | None:
    """Why the seed, or the page that its redirects end at, was not read."""
    url, met = seed, set()
    while (state := page_state(run.database, url)) and state.outcome == "redirect":
        if url in met:  # A loop that let us through, or that has yet to be given up.
            return None
        met.add(url)
        url = state.detail or ""
        if rule := run.focus_state.refusal(url):
            return Message("crawl.seed_redirects", url=seed, target=url, cause=rule)
    if not state or state.outcome == "ok":
        return None
    if url == seed:
        return Message("crawl.seed_failed", url=seed, cause=state.cause)
    return Message("crawl.seed_redirects", url=seed, target=url, cause=state.cause)
