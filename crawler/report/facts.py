"""The figures of the crawl report."""

from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, case, func, select

from crawler.store.pages import NEEDS_JAVASCRIPT
from index.catalog.database import Database
from index.catalog.tables import hosts, pages
from tussah_core.messages import Message

CURVE_POINTS = 200
_STORED = pages.c.digest.is_not(None)
_PROBLEMS = ("error", "refused", "unreadable", "wall", "trap", "missing", "gone")


@dataclass(frozen=True, slots=True)
class HostFacts:
    host: str
    pages: int
    on_topic: int
    products: int
    errors: int
    scripted: int  # Pages that look as if they need JavaScript.
    walled: int  # Pages that answered with a login or captcha, or 401 or 403.
    trouble: Message | None

    @property
    def degree(self) -> float:
        return self.on_topic / max(1, self.pages)


@dataclass(frozen=True, slots=True)
class FailureGroup:
    outcome: str
    cause: Message
    count: int
    example: str


@dataclass(frozen=True, slots=True)
class Report:
    # (pages fetched, of them on topic), in the order in which they were first fetched.
    curve: list[tuple[int, int]]
    hosts: list[HostFacts]
    problems: list[FailureGroup]

    @property
    def pages(self) -> int:
        return self.curve[-1][0]

    @property
    def degree(self) -> float:
        """The share of stored pages that are on topic."""
        return self.curve[-1][1] / max(1, self.pages)

    def best_hosts(self, count: int) -> list[HostFacts]:
        good = [host for host in self.hosts if host.on_topic]
        return sorted(good, key=lambda host: -host.on_topic)[:count]

    def worst_hosts(self, count: int) -> list[HostFacts]:
        """Those that cost the most pages for the least."""
        poor = [host for host in self.hosts if host.pages and host.degree < 0.5]
        return sorted(poor, key=lambda host: 2 * host.on_topic - host.pages)[:count]

    @property
    def scripted_hosts(self) -> list[HostFacts]:
        return [host for host in self.hosts if host.scripted > host.products]

    @property
    def walled_hosts(self) -> list[HostFacts]:
        return [host for host in self.hosts if host.walled]


def report(database: Database) -> Report:
    with database.read() as connection:
        return Report(_curve(connection), _hosts(connection), _problems(connection))


def _curve(connection: Connection) -> list[tuple[int, int]]:
    verdicts = connection.scalars(
        select(pages.c.on_topic).where(_STORED).order_by(pages.c.sequence)
    )
    points = list(enumerate(accumulate(map(bool, verdicts), initial=0)))
    return [*points[: -1 : max(1, len(points) // CURVE_POINTS)], points[-1]]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def _hosts(connection: Connection) -> list[HostFacts]:
    query = select(
        pages.c.host,
        _count(_STORED),
        _count(pages.c.on_topic),
        _count(pages.c.on_topic & (pages.c.kind == "product")),
        _count(pages.c.outcome == "error"),
        _count(pages.c.detail == NEEDS_JAVASCRIPT),
        _count(pages.c.outcome == "wall"),
        func.max(hosts.c.trouble),
    ).outerjoin(hosts, hosts.c.host == pages.c.host)
    rows = connection.execute(query.group_by(pages.c.host))
    return [HostFacts(*row[:-1], trouble=row[-1] and Message.load(row[-1])) for row in rows]


def _problems(connection: Connection) -> list[FailureGroup]:
    query = select(pages.c.outcome, pages.c.detail, func.count(), func.min(pages.c.url))
    query = query.where(pages.c.outcome.in_(_PROBLEMS)).group_by(pages.c.outcome, pages.c.detail)
    rows = connection.execute(query.order_by(func.count().desc()))
    return [
        FailureGroup(outcome, Message.load(why), count, url) for outcome, why, count, url in rows
    ]
