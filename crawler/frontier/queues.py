"""Visits that are already decided on, waiting for their host or their time."""

import heapq
import itertools
from collections import deque
from collections.abc import Container, Iterator

from crawler.frontier.visit import Visit
from tussah_core.urls import site_of


class VisitQueue:
    def __init__(self) -> None:
        self._by_host: dict[str, deque[Visit]] = {}
        self._later: list[tuple[float, int, Visit]] = []
        self._order = itertools.count()

    def __contains__(self, host: str) -> bool:
        return host in self._by_host or any(visit.host == host for _, _, visit in self._later)

    def add(self, visit: Visit) -> None:
        self._by_host.setdefault(visit.host, deque()).append(visit)

    def add_at(self, visit: Visit, when: float) -> None:
        heapq.heappush(self._later, (when, next(self._order), visit))

    def take(self, busy: Container[str], now: float) -> Visit | None:
        while self._later and self._later[0][0] <= now:
            self.add(heapq.heappop(self._later)[2])
        host = next((host for host in self._by_host if host not in busy), None)
        if host is None:
            return None
        visits = self._by_host.pop(host)
        visit = visits.popleft()
        if visits:
            self._by_host[host] = visits  # Now last, so that hosts take turns.
        return visit

    def next_alarm(self) -> float | None:
        return self._later[0][0] if self._later else None

    def hosts(self) -> Iterator[str]:
        yield from self._by_host
        yield from (visit.host for _, _, visit in self._later)


class RevisitQueue(VisitQueue):
    """Hosts take turns, but pages that gave nothing on sites that were merely linked to go last."""

    def __init__(self, seed_sites: set[str], away: Container[str]) -> None:
        super().__init__()
        self._seed_sites, self._away = seed_sites, away
        self._last = VisitQueue()

    def add(self, visit: Visit) -> None:
        before = visit.before
        gave_nothing = before and before.on_topic is False and before.kind != "listing"
        if gave_nothing and site_of(visit.url) not in self._seed_sites:
            self._last.add(visit)
        else:
            super().add(visit)

    def take(self, busy: Container[str], now: float) -> Visit | None:
        if any(host not in self._away for host in self._by_host):
            return super().take(busy, now)
        return super().take(busy, now) or self._last.take(busy, now)

    def hosts(self) -> Iterator[str]:
        yield from super().hosts()
        yield from self._last.hosts()
