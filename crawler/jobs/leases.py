"""Several workers in one crawl, on PostgreSQL: leases on hosts, one budget, and one end.

A worker asks a host only while it holds its lease. It gives the lease up in the transaction that
stores the host's last page, and reads the others' pages before it uses a lease that it has taken.
So no page is fetched twice, and no URL needs a claim of its own.
"""

import math
import time

from sqlalchemy import ColumnElement, Connection, delete, extract, func, select, update

from crawler.frontier.frontier import Frontier
from index.catalog.database import chunks, counter, insert, upsert
from index.catalog.tables import hosts, runs, workers

SYNC_SECONDS = 0.25
DEAD_AFTER = 15
# A worker that could not renew its leases stops asking before anyone may take them.
_TRUSTED_FOR = 10
# Leases rotate, so that a worker with a redirect or a retry for a busy host gets its turn.
_LONGEST_LEASE = 120
_BUDGET_SLICE = 500  # More than a worker fetches between two syncs.

_NOW: ColumnElement[int] = extract("epoch", func.clock_timestamp())
_ALIVE = workers.c.beat > _NOW - DEAD_AFTER


def run_to_join(connection: Connection) -> int | None:
    """The run that other workers are in, if any are alive."""
    run: int | None = connection.scalar(select(func.max(workers.c.run)).where(_ALIVE))
    return run


class HostLeases:
    def __init__(self, connection: Connection, worker: int, run: int) -> None:
        self._id, self._run = worker, run
        self._held: dict[str, float] = {}  # By host: since when its lease has been held.
        self._leaving: set[str] = set()
        self._taken: dict[str, float] = {}  # New leases, and when each host may first be asked.
        self._renewed = 0.0
        self.all_idle = False
        self.budget_left = math.inf  # Of all the workers together.
        self._beat(connection, None)

    def __contains__(self, host: object) -> bool:
        """Whether the host is closed to this worker."""
        trusted = time.time() < self._renewed + _TRUSTED_FOR
        return not trusted or host not in self._held or host in self._leaving

    @property
    def budget_spent(self) -> bool:
        return self.budget_left <= 0

    @property
    def is_due(self) -> bool:
        return time.time() > self._renewed + SYNC_SECONDS

    def sync(self, connection: Connection, frontier: Frontier, position: int) -> None:
        """Call in the transaction that stores all that this worker has fetched."""
        self._renewed = time.time()
        wanted = frontier.waiting_hosts() - frontier.hosts.away
        self._share_budget(connection, frontier, bool(wanted & self._held.keys()))
        idle = not frontier.is_busy and (self.budget_spent or not frontier.has_requests())
        self._beat(connection, position if idle else None)
        idle_at = connection.scalars(select(workers.c.idle_at).where(_ALIVE)).all()
        # Idle means nothing unless a worker has read everything that was committed.
        self.all_idle = set(idle_at) == {counter(connection, "pages")}

        leased = select(hosts.c.host, hosts.c.worker).join(workers, workers.c.id == hosts.c.worker)
        owners = {row.host: row.worker for row in connection.execute(leased.where(_ALIVE))}
        self._held = {host: at for host, at in self._held.items() if owners.get(host) == self._id}
        share = math.ceil(len(wanted) / len(idle_at))
        keep = [h for h, since in self._held.items() if self._renewed < since + _LONGEST_LEASE]
        self._leaving = self._held.keys() - [host for host in keep if host in wanted][:share]
        room = share - len(self._held.keys() - self._leaving)
        self._release(connection, frontier, {h for h in self._leaving if frontier.is_quiet(h)})
        self._take(connection, frontier, sorted(wanted - owners.keys())[:room])

    def start_using(self, frontier: Frontier) -> None:
        """Call after the commit, once the others' pages have been read."""
        now = time.time()
        for host, not_before in self._taken.items():
            self._held[host] = now
            frontier.hosts.rest(host, not_before, now)
        self._taken = {}

    def leave(self, connection: Connection, frontier: Frontier) -> bool:
        """Returns whether this was the last worker."""
        self._release(connection, frontier, set(self._held))
        self._add_to_budget(connection, frontier.budget)
        connection.execute(delete(workers).where((workers.c.id == self._id) | ~_ALIVE))
        return run_to_join(connection) is None

    def _beat(self, connection: Connection, idle_at: int | None) -> None:
        values = {"run": self._run, "beat": _NOW, "idle_at": idle_at}
        statement = insert(connection, workers).values(id=self._id, **values)
        connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=values))

    def _share_budget(self, connection: Connection, frontier: Frontier, working: bool) -> None:
        """Pages are drawn ahead in slices, so a worker that dies can waste but never overspend."""
        query = select(runs.c.budget).where(runs.c.id == self._run)
        left: int = connection.execute(query).scalar_one() + frontier.budget
        leases = connection.scalar(select(func.count()).select_from(workers).where(_ALIVE)) or 1
        mine = min(_BUDGET_SLICE, math.ceil(left / leases)) if working else 0
        self._add_to_budget(connection, frontier.budget - mine)
        frontier.budget, self.budget_left = mine, left

    def _add_to_budget(self, connection: Connection, pages: int) -> None:
        run = update(runs).where(runs.c.id == self._run)
        connection.execute(run.values(budget=runs.c.budget + pages))

    def _release(self, connection: Connection, frontier: Frontier, names: set[str]) -> None:
        for name in names:
            mine = update(hosts).where(hosts.c.host == name, hosts.c.worker == self._id)
            connection.execute(mine.values(worker=None, not_before=frontier.hosts.ready_at(name)))
            del self._held[name]

    def _take(self, connection: Connection, frontier: Frontier, names: list[str]) -> None:
        self._taken = dict.fromkeys(names, 0.0)
        for piece in chunks(names):
            for row in connection.execute(select(hosts).where(hosts.c.host.in_(piece))):
                # A dead worker left no word of its last request.
                orphaned = self._renewed + frontier.hosts.delay if row.worker else 0
                self._taken[row.host] = max(row.not_before, orphaned)
        upsert(connection, hosts, [{"host": name, "worker": self._id} for name in names])
