"""What kept a crawl from its products, and what mends each thing."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, select

from crawler.report.shops import IS_CATALOGUE, ShopReport, shop_reports
from crawler.store.pages import DISALLOWED, NOINDEX, page_state
from crawler.store.redirects import trails
from crawler.store.runs import RunState
from crawler.store.sources import source_problems
from index.catalog.database import Database
from index.catalog.notices import current_notices
from index.catalog.records import ALIVE
from index.catalog.tables import blocked_sites, hosts, pages, records
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.topic.scope import ScopeRules
from tussah_core.urls import host_of, site_of

MAX_SEEDS_CHECKED = 100
MAX_SHOWN = 5
_FEW = 5  # A shop's own pages, such as "About us", may give this many articles.
_NOTABLE_SHARE = 0.2  # Of a site's pages.

# The console has a button for each. A message says in words what to do in a terminal.
Remedy = Literal[
    "allow", "browser", "check", "delay", "import", "keywords", "proxy", "remove_seed",
    "review", "scope", "seeds", "settings", "sources", "try", "unblock",
]  # fmt: skip
_CLOSED: tuple[Remedy, ...] = ("import", "check")
_UNREACHED: tuple[Remedy, ...] = ("check", "proxy")
_REMEDIES: dict[str, tuple[Remedy, ...]] = {
    "fetch.blocked": ("unblock",),
    "fetch.slow_down": ("delay", "check"),
    "fetch.private": ("seeds",),
    "fetch.unwanted_type": ("scope",),
    "scope.not_allowed": ("allow",),
    "scope.denied": ("scope",),
    "scope.type": ("scope",),
    **dict.fromkeys(["fetch.disallowed", "fetch.turned_away", "fetch.wall"], _CLOSED),
    **dict.fromkeys(["fetch.no_connection", "fetch.no_such_host", "fetch.timeout"], _UNREACHED),
    **dict.fromkeys(["fetch.proxy_down", "fetch.proxy_login", "fetch.proxy_refused"], _UNREACHED),
}
# What may have kept a shop from giving anything, by its line in the report.
_SKIPPED: dict[str, tuple[Remedy, ...]] = {
    "report.scripted": ("browser", "check"),
    "report.robots": _CLOSED,
    "report.wall": _CLOSED,
    "report.scope": ("scope",),
    "report.types": ("scope",),
}


@dataclass(frozen=True, slots=True)
class Cause:
    message: Message
    remedies: tuple[Remedy, ...] = ()
    host: str = ""  # What the remedies act on.
    seed: str = ""
    is_minor: bool = False


def causes_of(database: Database, topic: Topic, run: RunState) -> list[Cause]:
    """The seeds' first. A site whose trouble has been named is not named again."""
    with database.read() as connection:
        seeds = topic.seeds[:MAX_SEEDS_CHECKED]
        blocked = set(connection.scalars(select(blocked_sites.c.site)))
        found = list(_lost_seeds(database, connection, topic, blocked))
        found += [
            Cause(notice.message, ("check",), notice.about)
            for notice in current_notices(database)
            if notice.kind == "shop" and notice.about not in blocked
        ][: 2 * MAX_SHOWN]
        named = blocked | {cause.host for cause in found}
        shops = [shop for shop in shop_reports(connection, seeds) if shop.host not in named]
        found += _barren_shops(connection, topic, shops)
        named |= {cause.host for cause in found}
        sites = set(map(site_of, seeds)) | {shop.host.removeprefix("www.") for shop in shops}
        found += _failures(connection, run, named, sites)
        found += _waits(connection, blocked, sites)
        problems = source_problems(connection)
    found += [
        # A list that a site announced is not the editor's to mend.
        Cause(each, ("sources",), is_minor=each.code == "sources.announced_failed")
        for each in problems[: 2 * MAX_SHOWN]
    ]
    if more := len(problems[2 * MAX_SHOWN :]):
        rest = Message("sources.more_problems", count=more, name=topic.name)
        found.append(Cause(rest, is_minor=True))
    return found


def untried_seed(database: Database, topic: Topic) -> str | None:
    """Such as one that was added, or let into the scope, since the last crawl."""
    with database.read() as connection:
        ends = (trail[-1] for trail in trails(connection, topic.seeds[:MAX_SEEDS_CHECKED]).values())
        return next((url for url in ends if not _count(connection, pages.c.url == url)), None)


def _remedies(cause: Message) -> tuple[Remedy, ...]:
    inner = cause.params.get("cause")
    return _remedies(inner) if isinstance(inner, Message) else _REMEDIES.get(cause.code, ("check",))


def _lost_seeds(
    database: Database, connection: Connection, topic: Topic, blocked: set[str]
) -> Iterator[Cause]:
    """Why each seed, or the page that its redirects end at, was not read."""
    rules = ScopeRules(topic)
    for seed, trail in trails(connection, topic.seeds[:MAX_SEEDS_CHECKED]).items():
        for url in trail:
            if cause := Message("fetch.blocked") if host_of(url) in blocked else rules.refusal(url):
                remedies = _REMEDIES.get(cause.code, ("seeds",))
                break
        else:
            state = page_state(database, url)
            if not state or state.outcome in ("ok", "redirect"):
                continue
            cause = state.cause
            remedies = ("seeds",) if state.outcome in ("missing", "gone") else _remedies(cause)
        step = _step(remedies[0], cause, host_of(url))
        if url == seed:
            said = Message("verdict.seed_failed", url=seed, cause=cause, step=step)
        else:
            said = Message("verdict.seed_redirects", url=seed, target=url, cause=cause, step=step)
        yield Cause(said, (*remedies, "remove_seed"), host_of(url), seed)


def _step(remedy: Remedy, cause: Message, host: str) -> Message | str:
    """For the causes that do not say themselves what to do."""
    if cause.dump() == DISALLOWED:
        return Message("verdict.ask_the_owner")
    steps = {
        "allow": Message("verdict.allow", host=host),
        "scope": Message("verdict.change_scope"),
        "seeds": Message("verdict.correct_seed"),
        "unblock": Message("verdict.unblock"),
    }
    return steps.get(remedy, "")


def _barren_shops(connection: Connection, topic: Topic, shops: list[ShopReport]) -> Iterator[Cause]:
    """The seeds' sites that were read, and gave no product and hardly an article."""
    if all(shop.kept for shop in shops):
        return
    query = select(records.c.site, func.count()).where(ALIVE, records.c.source == "crawled")
    given: Counter[str] = Counter()
    for site, count in connection.execute(query.group_by(records.c.site)):
        given[(site or "").removeprefix("www.")] += count
    by_site = {shop.host.removeprefix("www."): shop for shop in shops}
    barren = {site: s for site, s in by_site.items() if not s.kept and given[site] < _FEW}
    # A directory or a portal has done its job if other sites gave records.
    has_led_on = bool(given.keys() - by_site.keys())
    for site, shop in barren.items():
        host, skipped = shop.host, {each.code: each for each in shop.skipped}
        read = (pages.c.host == host) & pages.c.digest.is_not(None)
        count = _count(connection, read)
        left_out = read & pages.c.kind.in_(["product", "article"]) & ~pages.c.on_topic
        obstacle = next((code for code in _SKIPPED if code in skipped), None)
        if not count or (has_led_on and not shop.seen and obstacle != "report.scripted"):
            continue
        if 2 * _count(connection, read & (pages.c.detail == NOINDEX)) > count:
            yield Cause(Message("verdict.noindex", host=host), _CLOSED, host)
        elif "report.off_topic" in skipped or "report.unfetched" in skipped:
            yield _off_topic(connection, topic, host, read, shop.seen)
        elif obstacle and skipped[obstacle].params["count"] > given[site]:
            said = Message("verdict.shop_skipped", host=host, skipped=skipped[obstacle])
            yield Cause(said, _SKIPPED[obstacle], host)
        elif "report.failed" in skipped or "report.waiting" in skipped:
            continue  # The failures say why, or the crawl's ending does.
        elif given[site]:
            continue  # A small site of articles.
        elif _count(connection, left_out) or not _count(connection, read & pages.c.on_topic):
            yield _off_topic(connection, topic, host, read, 0)
        else:
            said = Message("verdict.no_products", host=host, count=count, name=topic.name)
            yield Cause(said, ("try", "seeds"), host)


def _off_topic(
    connection: Connection, topic: Topic, host: str, read: ColumnElement[bool], products: int
) -> Cause:
    """With some of the site's own titles, which show the words that it does use."""
    query = select(pages.c.title).where(read, pages.c.title != "")
    query = query.order_by((pages.c.kind == "product").desc(), pages.c.sequence).limit(3)
    titles = [f"“{title[:50]}”" for title in dict.fromkeys(connection.scalars(query))]
    facts = {
        "host": host,
        "keywords": [f"“{word}”" for word in list(topic.keywords)[:MAX_SHOWN]],
        "titles": Message("verdict.titles", titles=titles) if titles else "",
    }
    if products:
        said = Message("verdict.products_off_topic", count=products, **facts)
        return Cause(said, ("keywords", "review"), host)
    return Cause(Message("verdict.pages_off_topic", **facts), ("keywords", "seeds"), host)


def _failures(
    connection: Connection, run: RunState, named: set[str], sites: set[str]
) -> list[Cause]:
    """The commonest of this run. They matter where they cost a seed's site much."""
    count = func.count()
    query = select(pages.c.host, pages.c.detail, count, func.min(pages.c.url)).where(
        pages.c.run == run.id,
        pages.c.outcome.in_(["error", "wall", "refused", "unreadable"]),
        pages.c.detail != DISALLOWED,
        pages.c.host.not_in(named),
        ~IS_CATALOGUE,
    )
    query = query.group_by(pages.c.host, pages.c.detail).order_by(count.desc(), pages.c.host)
    rows = connection.execute(query).all()
    rows = sorted(rows, key=lambda row: row.host.removeprefix("www.") not in sites)
    found = []
    for host, detail, times, url in rows[:MAX_SHOWN]:
        cause, tried = Message.load(detail), _count(connection, pages.c.host == host)
        matters = host.removeprefix("www.") in sites and times > _NOTABLE_SHARE * tried
        said = Message("crawl.pages_failed", count=times, url=url, cause=cause)
        found.append(Cause(said, _remedies(cause), host, is_minor=not matters))
    return found


def _waits(connection: Connection, blocked: set[str], sites: set[str]) -> Iterator[Cause]:
    now = time.time()
    query = select(hosts).where(hosts.c.not_before > now, hosts.c.host.not_in(blocked))
    for row in connection.execute(query.order_by(hosts.c.requests.desc()).limit(MAX_SHOWN)).all():
        minutes = math.ceil((row.not_before - now) / 60)
        said = Message("crawl.host_waits", host=row.host, minutes=minutes)
        yield Cause(said, ("delay",), row.host, is_minor=row.host.removeprefix("www.") not in sites)


def _count(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count()).select_from(pages).where(condition)) or 0
