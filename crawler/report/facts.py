"""The figures of the crawl report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, Row, case, exists, func, select

from crawler.report.shops import IS_CATALOGUE, ShopReport, shop_reports
from crawler.store.pages import NEEDS_JAVASCRIPT
from crawler.store.sources import source_problems
from index.catalog.database import Database
from index.catalog.records import SEARCHABLE
from index.catalog.tables import blocked_sites, hosts, pages, records
from tussah_core.messages import Message

CURVE_POINTS = 200
_STORED = pages.c.digest.is_not(None)
_PROBLEMS = ("error", "refused", "unreadable", "wall", "trap", "missing", "gone")
# A filter page or a copy may be on topic, but only a record of its own is harvest.
_HARVESTED = SEARCHABLE & (records.c.source == "crawled")
_BLOCKED = pages.c.host.in_(select(blocked_sites.c.site))
_POOR_DEGREE = 0.2


@dataclass(frozen=True, slots=True)
class HostFacts:
    host: str
    pages: int
    fruitful: int  # Pages that gave a record.
    products: int
    scripted: int  # Pages that look as if they need JavaScript.
    walled: int  # Pages that answered with a login or captcha, or 401 or 403.
    records: int
    name: str | None
    trouble: Message | None

    @property
    def degree(self) -> float:
        return self.fruitful / max(1, self.pages)


@dataclass(frozen=True, slots=True)
class FailureGroup:
    outcome: str
    cause: Message
    count: int
    example: str


@dataclass(frozen=True, slots=True)
class Report:
    # (pages fetched, records from them), in the order in which they were first fetched.
    curve: list[tuple[int, int]]
    hosts: list[HostFacts]
    problems: list[FailureGroup]
    shops: list[ShopReport]
    source_problems: list[Message]  # In the latest crawl, each with its remedy.

    @property
    def pages(self) -> int:
        return self.curve[-1][0]

    @property
    def degree(self) -> float:
        """The share of stored pages that gave a record."""
        return sum(host.fruitful for host in self.hosts) / max(1, self.pages)

    def best_hosts(self, count: int) -> list[HostFacts]:
        good = [host for host in self.hosts if host.records]
        return sorted(good, key=lambda host: -host.records)[:count]

    def worst_hosts(self, count: int) -> list[HostFacts]:
        """Those that cost the most pages for the least."""
        poor = [
            host for host in self.hosts if host.pages and host.records < _POOR_DEGREE * host.pages
        ]
        return sorted(poor, key=lambda host: host.records / _POOR_DEGREE - host.pages)[:count]

    @property
    def scripted_hosts(self) -> list[HostFacts]:
        return [host for host in self.hosts if host.scripted > host.products]

    @property
    def walled_hosts(self) -> list[HostFacts]:
        return [host for host in self.hosts if host.walled]


def report(database: Database, seeds: Sequence[str]) -> Report:
    with database.read() as connection:
        shops = shop_reports(connection, seeds)
        problems, sources = _problems(connection), source_problems(connection)
        harvest = connection.execute(select(records.c.url, records.c.site).where(_HARVESTED)).all()
        curve = _curve(connection, Counter(url for url, _ in harvest))
        return Report(curve, _hosts(connection, harvest), problems, shops, sources)


def _curve(connection: Connection, given: Counter[str]) -> list[tuple[int, int]]:
    fetched = connection.scalars(select(pages.c.url).where(_STORED).order_by(pages.c.sequence))
    gains = [given.pop(url, 0) for url in fetched]
    # The rest came with no page of their own, so the curve starts from them.
    points = list(enumerate(accumulate(gains, initial=given.total())))
    return [*points[: -1 : max(1, len(points) // CURVE_POINTS)], points[-1]]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def _hosts(connection: Connection, harvest: Sequence[Row[str, str]]) -> list[HostFacts]:
    given = Counter(site for _, site in harvest)
    query = select(
        pages.c.host,
        _count(_STORED),
        _count(_STORED & exists().where(records.c.url == pages.c.url, _HARVESTED)),
        _count(pages.c.on_topic & (pages.c.kind == "product")),
        _count(pages.c.detail == NEEDS_JAVASCRIPT),
        _count(pages.c.outcome == "wall"),
        func.max(hosts.c.name),
        func.max(hosts.c.trouble),
    ).outerjoin(hosts, hosts.c.host == pages.c.host)
    rows = connection.execute(query.group_by(pages.c.host))
    return [
        HostFacts(
            *row[:-2],
            records=given[row.host],
            name=row[-2],
            trouble=row[-1] and Message.load(row[-1]),
        )
        for row in rows
    ]


def _problems(connection: Connection) -> list[FailureGroup]:
    query = select(pages.c.outcome, pages.c.detail, func.count(), func.min(pages.c.url))
    query = query.where(pages.c.outcome.in_(_PROBLEMS), ~IS_CATALOGUE, ~_BLOCKED).group_by(
        pages.c.outcome, pages.c.detail
    )
    rows = connection.execute(query.order_by(func.count().desc()))
    return [
        FailureGroup(outcome, Message.load(why), count, url) for outcome, why, count, url in rows
    ]
