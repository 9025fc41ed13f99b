"""Chooses which sitemaps and feeds a crawl reads, where a host has more than one crawl should."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from tussah_core.urls import host_of

MAX_PER_HOST = 100
_AT_ONCE = 8  # Few, so that an index's sitemaps can still go ahead of those that wait.


class ListQueue:
    """Gives out first those that were read longest ago, so that crawls come round to them all."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        self._waiting: defaultdict[str, list[tuple[float, int, str]]] = defaultdict(list)
        self._given: Counter[str] = Counter()
        self._open: Counter[str] = Counter()

    def add(self, url: str, last_read: float) -> bool:
        """Returns whether it is new to this crawl."""
        if is_new := url not in self._known:
            self._known.add(url)
            heapq.heappush(self._waiting[host_of(url)], (last_read, len(self._known), url))
        return is_new

    def take(self, host: str) -> Iterator[str]:
        waiting = self._waiting[host]
        while waiting and self._open[host] < _AT_ONCE and self._given[host] < MAX_PER_HOST:
            self._open[host] += 1
            self._given[host] += 1
            yield heapq.heappop(waiting)[2]

    def restart(self, busy: Container[str]) -> list[str]:
        """Forgets and returns the lists of each host that is not busy and has none waiting."""
        again = [
            url
            for url in self._known
            if host_of(url) not in busy and not self._waiting[host_of(url)]
        ]
        self._known.difference_update(again)
        for url in again:
            del self._given[host_of(url)]
        return sorted(again)

    def done(self, url: str) -> None:
        self._open[host_of(url)] -= 1

    def left_over(self, host: str) -> int:
        return len(self._waiting[host]) if self._given[host] >= MAX_PER_HOST else 0
