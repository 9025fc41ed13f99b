"""When each host may next be asked: its delay, its Retry-After, and back-off when it fails."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tussah_core.messages import Message

# A crawl with nothing else to do waits this long for a host, on top of the topic's own delay.
PATIENCE = 120
MAX_FAILURES = 5
MAX_REST = 3600
# The most requests to one host that are chosen and not yet answered. Scrapy lets
# CONCURRENT_REQUESTS_PER_DOMAIN of them download at once.
MAX_PARALLEL = 32
# A host that hangs holds its connection until the timeout. So these shares of all connections are
# the most for first requests to hosts that have yet to prove themselves, and for further requests
# to those or to hosts that have fallen silent. The rest are always left for hosts that answer.
_FOR_FIRST, _FOR_FURTHER = 1 / 2, 1 / 4
# A host has proved itself after this many answers. robots.txt alone may have come from a cache.
_PROOF = 2


@dataclass(slots=True)
class Host:
    active: int = 0
    answered: int = 0
    failures: float = 0  # In a row, each counted by how far it points at the host.
    crawl_delay: float = 0
    last_answer: float = float("-inf")
    rest_until: float = 0
    asked_until: float = 0  # By Retry-After, which binds later crawls too.
    trouble: Message | None = None
    silent: bool = False  # Its last request got no answer at all.
    # Its connections that count as first and as further requests.
    first: int = 0
    further: int = 0


class HostsWhere:
    """The hosts that pass a test, without listing them for every request."""

    def __init__(self, test: Callable[[str], bool]) -> None:
        self._test = test

    def __contains__(self, host: object) -> bool:
        return isinstance(host, str) and self._test(host)


class Hosts:
    """A host is a name and a port. Times are Unix seconds."""

    def __init__(self, delay: float, seed_sites: set[str]) -> None:
        self.delay = delay
        self._seed_sites = seed_sites
        self._hosts: defaultdict[str, Host] = defaultdict(Host)
        self._alarms: list[tuple[float, str]] = []
        self._changed: set[str] = set()
        self.busy: set[str] = set()
        # Busy for so long that the crawl does not wait. They return if it is still running.
        self.away: set[str] = set()
        self.blocked: set[str] = set()  # By an editor. They are busy and away until unblocked.
        self.requests: Counter[str] = Counter()  # Those that have ended, and are not yet stored.
        self.connections = math.inf  # How many requests the downloader makes at once.
        self._first = self._further = 0

    def __getitem__(self, name: str) -> Host:
        return self._hosts[name]

    def active(self) -> list[str]:
        """The hosts that a request is on its way to."""
        return [name for name, host in self._hosts.items() if host.active]

    def ready_at(self, name: str) -> float:
        host = self._hosts[name]
        # Counting from the answer keeps the gap whole, however long a request took to arrive.
        return max(host.rest_until, host.last_answer + self._delay_of(name))

    def is_crowded_out(self, name: str) -> bool:
        """Whether hosts of its kind hold all the connections that they may."""
        host = self._hosts.get(name)
        if host and host.answered >= _PROOF and not host.silent:
            return False
        if host and (host.silent or host.active):
            return self._further >= _FOR_FURTHER * self.connections
        return self._first >= _FOR_FIRST * self.connections

    def may_hang(self, name: str) -> bool:
        """Whether it is unwise to keep other hosts waiting for this one."""
        host = self._hosts.get(name)
        return bool(host and (host.silent or host.first)) or self.is_crowded_out(name)

    def start(self, name: str, now: float) -> None:
        self._hosts[name].active += 1
        self.review(name, now)

    def spared(self, name: str, now: float) -> None:
        """The request never reached the host, so the next need not wait."""
        self._hosts[name].active -= 1
        self.review(name, now)

    def answered(self, name: str, now: float) -> None:
        host = self._end(name, now)
        if host.trouble or not host.answered:
            self._changed.add(name)
        host.answered += 1
        host.failures, host.trouble, host.silent = 0, None, False
        self.review(name, now)

    def failed(
        self,
        name: str,
        now: float,
        cause: Message,
        blame: float,
        retry_after: float | None,
        *,
        silent: bool,
    ) -> None:
        host = self._end(name, now)
        host.trouble, host.silent = cause, silent
        self._changed.add(name)
        if now >= host.rest_until:  # Requests that were in flight together fail as one.
            host.failures += blame
        if host.failures >= MAX_FAILURES:
            rest = min(MAX_REST, 2 * PATIENCE * 2.0 ** min(host.failures - MAX_FAILURES, 8))
        else:
            rest = max(self._delay_of(name), 0.25) * 2 ** max(0, int(host.failures) - 1)
        self.rest(name, now + rest, now)
        if retry_after:
            self.ask_for_rest(name, now + retry_after, now)

    def ask_for_rest(self, name: str, until: float, now: float) -> None:
        self._hosts[name].asked_until = until
        self._changed.add(name)
        self.rest(name, until, now)

    def news(self) -> list[dict[str, object]]:
        """Rows for the `hosts` table, of the hosts whose standing has changed since last asked."""
        changed, self._changed = self._changed, set()
        return [
            {
                "host": name,
                "not_before": host.asked_until,
                "trouble": host.trouble and host.trouble.dump(),
            }
            for name, host in zip(changed, map(self.__getitem__, changed), strict=True)
        ]

    def rest(self, name: str, until: float, now: float) -> None:
        host = self._hosts[name]
        host.rest_until = max(host.rest_until, until)
        self.review(name, now)

    def block(self, names: set[str], now: float) -> None:
        """Block these hosts, and unblock all others."""
        changed, self.blocked = self.blocked ^ names, names
        for name in changed:
            self.review(name, now)

    def wait_for(self, names: set[str], now: float) -> Message | None:
        """What keeps a crawl that has requests for these hosts from making one."""
        if slow := self.active():
            return Message("wait.answer", host=slow[0])
        if not (name := min(names - self.away, key=self.ready_at, default=None)):
            return None
        host, seconds = self._hosts[name], math.ceil(self.ready_at(name) - now)
        if seconds <= 0:
            return None
        if host.asked_until > now:
            return Message("wait.asked", host=name, seconds=seconds)
        if host.trouble and host.rest_until > now:
            return Message("wait.failing", host=name, seconds=seconds, cause=host.trouble)
        if host.crawl_delay > self.delay:
            return Message("wait.robots", host=name, delay=host.crawl_delay)
        return Message("wait.delay", host=name, delay=self.delay)

    def wake(self, now: float) -> None:
        while self._alarms and self._alarms[0][0] <= now:
            self.review(heapq.heappop(self._alarms)[1], now)

    def next_alarm(self) -> float | None:
        return self._alarms[0][0] if self._alarms else None

    def review(self, name: str, now: float) -> None:
        host, ready_at = self._hosts[name], self.ready_at(name)
        self._count_connections(host)
        if ready_at > now:
            heapq.heappush(self._alarms, (ready_at, name))
        is_blocked = name in self.blocked
        _mark(self.busy, name, is_blocked or ready_at > now or host.active >= self._room(name))
        # The editor chose the seeds' sites, so their Crawl-delay is waited out however long it is.
        wait = host.rest_until if name.removeprefix("www.") in self._seed_sites else ready_at
        _mark(self.away, name, is_blocked or wait > now + PATIENCE + self.delay)

    def _count_connections(self, host: Host) -> None:
        doubtful = host.active if host.silent or host.answered < _PROOF else 0
        first = 0 if host.silent else min(doubtful, 1)
        self._first += first - host.first
        self._further += doubtful - first - host.further
        host.first, host.further = first, doubtful - first

    def _end(self, name: str, now: float) -> Host:
        host = self._hosts[name]
        host.active -= 1
        self.requests[name] += 1
        host.last_answer = max(host.last_answer, now)
        return host

    def _delay_of(self, name: str) -> float:
        return max(self.delay, self._hosts[name].crawl_delay)

    def _room(self, name: str) -> int:
        host = self._hosts[name]
        if host.failures or self._delay_of(name):
            return 1
        # Early on, each page changes which is best to fetch next, so few are chosen ahead.
        return min(MAX_PARALLEL, 2 + host.answered // 60)


def _mark(members: set[str], name: str, belongs: bool) -> None:
    if belongs:
        members.add(name)
    else:
        members.discard(name)
