"""What the crawl made of each seed's shop, and what it skipped there."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, or_, select

from crawler.extract.catalogue import LIST_PATHS
from crawler.store.pages import DISALLOWED, NEEDS_JAVASCRIPT
from crawler.store.redirects import trails
from index.catalog.database import chunks
from index.catalog.records import ALIVE, IS_PRODUCT
from index.catalog.tables import hosts, pages, records
from tussah_core.messages import Message
from tussah_core.urls import host_of, site_of

_CRAWLED_PRODUCT = IS_PRODUCT & (records.c.source == "crawled")

# The crawl only guesses that a shop has a list of its products, so a failure is no problem.
IS_CATALOGUE = or_(*(pages.c.url.contains(path, autoescape=True) for path in LIST_PATHS))


@dataclass(frozen=True, slots=True)
class ShopReport:
    host: str
    name: str | None
    seen: int  # Products.
    kept: int
    requests: int  # Of every kind, in all crawls.
    skipped: list[Message]  # Each with its remedy.

    @property
    def left_out(self) -> int:
        return self.seen - self.kept


def shop_reports(connection: Connection, seeds: Sequence[str]) -> list[ShopReport]:
    """In the order of the seeds. `www.` makes no difference."""
    landings = _landings(connection, seeds)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    shown = {site_of(url): host_of(url) for url in landings}
    names: dict[str, str] = {}
    for piece in chunks([host for site in shown for host in (site, f"www.{site}")]):
        for host, what, count in _counted(connection, piece):
            counts[host.removeprefix("www.")][what] += count
        for row in connection.execute(select(hosts).where(hosts.c.host.in_(piece))):
            site = row.host.removeprefix("www.")
            counts[site].update(json.loads(row.counts or "{}"), requests=row.requests)
            if row.name:
                names[site] = row.name
    for url in filter(landings.__getitem__, landings):
        counts[site_of(url)]["leaves"] += 1
    return [_facts(host, names.get(site), counts[site]) for site, host in shown.items()]


def _landings(connection: Connection, seeds: Sequence[str]) -> dict[str, bool]:
    """The last address tried for each seed, and whether that redirects to one that was not."""
    found = trails(connection, seeds).values()
    tried = {}  # A trail ends at a redirect only if that leads back into it.
    for ends in chunks([trail[-1] for trail in found]):
        query = select(*pages.c["url", "outcome", "detail"]).where(pages.c.url.in_(ends))
        for url, outcome, detail in connection.execute(query):
            tried[url] = detail if outcome == "redirect" and detail else url
    landings = {}
    for *before, end in found:
        leaves = bool(before) and end not in tried
        landings[before[-1] if leaves else tried.get(end, end)] = leaves
    return landings


def _counted(connection: Connection, names: Sequence[str]) -> list[tuple[str, str, int]]:
    """Each host's pages and products, by what became of them."""
    stored = pages.c.digest.is_not(None)
    disallowed = pages.c.detail == DISALLOWED
    kinds = {
        "off_topic": stored & (pages.c.kind == "product") & ~pages.c.on_topic,
        "robots": disallowed,
        "trap": pages.c.outcome == "trap",
        "wall": pages.c.outcome == "wall",
        "scripted": pages.c.detail == NEEDS_JAVASCRIPT,
        "failed": pages.c.outcome.in_(["error", "unreadable", "refused"]) & ~disallowed,
    }
    query = select(pages.c.host, *(func.count().filter(each) for each in kinds.values()))
    rows = connection.execute(
        query.where(pages.c.host.in_(names), ~IS_CATALOGUE).group_by(pages.c.host)
    )
    counted = [(row[0], *pair) for row in rows for pair in zip(kinds, row[1:], strict=True)]
    # A product counts once in its shop, even if search shows another shop's copy in its place.
    products = func.count(func.coalesce(records.c.duplicate_of, records.c.key).distinct())
    kept = select(records.c.site, products).where(
        records.c.site.in_(names), ALIVE, _CRAWLED_PRODUCT
    )
    rows = connection.execute(kept.group_by(records.c.site))
    return counted + [(host, "kept", count) for host, count in rows]


def _facts(host: str, name: str | None, n: Counter[str]) -> ShopReport:
    skipped = [
        Message("report.leaves", count=n["leaves"]),
        Message("report.waiting", count=n["waiting"]),
        Message("report.failed", count=n["failed"]),
        Message("report.robots", count=n["robots"]),
        Message("report.wall", count=n["wall"]),
        # A few empty pages in a shop that gave its products are no sign of scripts.
        Message("report.scripted", count=n["scripted"] if n["scripted"] > n["kept"] else 0),
        Message("report.scope", count=n["scope"]),
        Message("report.types", count=n["types"]),
        Message("report.trap", count=n["trap"]),
        Message("report.off_topic", count=n["off_topic"]),
        Message("report.unfetched", count=n["unfetched"]),
        Message("report.repeats", count=n["repeats"]),
        Message("report.copies", count=n["copies"]),
        Message("report.actions", count=n["actions"]),
    ]
    seen = max(n["seen"], n["kept"] + n["off_topic"])
    skipped = [each for each in skipped if each.params["count"]]
    return ShopReport(host, name, seen, n["kept"], n["requests"], skipped)
