"""The waiting URLs by priority, arranged so that any number can be given new ones at once."""

from array import array
from collections.abc import Container, Iterator
from random import Random

import numpy as np

from crawler.focus.table import Array, Table

ABSENT = -np.inf
_BUCKET = 128


class Queue:
    """URLs are numbered from 0. Each host's are kept in buckets.

    A host and a bucket each hold an upper bound on the priorities within, which is tightened only
    when it comes out on top. So taking a URL looks at the hosts, one host's buckets and one bucket.
    """

    def __init__(self) -> None:
        self.waiting = 0
        self.host_names: list[str] = []
        self._host_numbers: dict[str, int] = {}
        self._buckets_of: list[Array] = []
        self._members: list[array[int]] = []
        self._urls = Table(priority=np.float64, bucket=np.int32, host=np.int32)
        self._buckets = Table(bound=np.float64)
        self._hosts = Table(bound=np.float64)

    @property
    def priorities(self) -> Array:
        return self._urls["priority"]

    @property
    def hosts(self) -> Array:
        """The number of each URL's host."""
        return self._urls["host"]

    def bound(self, host: int) -> float:
        """No URL of the host has a higher priority."""
        return float(self._hosts["bound"][host])

    def found_with(self, url: int) -> Array:
        """Some URLs of the same host that were found at about the same time."""
        return np.array(self._members[self._urls["bucket"][url]])

    def extend(self, hosts: list[str]) -> None:
        """Make room for new URLs on these hosts. They wait once they have a priority."""
        numbers, buckets = [], []
        for url, name in enumerate(hosts, len(self._urls)):
            host = self._host_numbers.setdefault(name, len(self.host_names))
            if host == len(self.host_names):
                self.host_names.append(name)
                self._hosts.append(1, bound=ABSENT)
                self._buckets_of.append(np.array([self._new_bucket()]))
            bucket = self._buckets_of[host].item(-1)
            if len(self._members[bucket]) == _BUCKET:
                bucket = self._new_bucket()
                self._buckets_of[host] = np.append(self._buckets_of[host], bucket)
            self._members[bucket].append(url)
            numbers.append(host)
            buckets.append(bucket)
        self._urls.append(len(hosts), priority=ABSENT, bucket=buckets, host=numbers)

    def _new_bucket(self) -> int:
        self._members.append(array("i"))
        self._buckets.append(1, bound=ABSENT)
        return len(self._members) - 1

    def set(self, urls: Array, priorities: Array) -> None:
        """Give distinct URLs new priorities. `ABSENT` takes one out."""
        before = self._urls.at(urls)
        self.waiting += int(
            np.count_nonzero(priorities > ABSENT) - np.count_nonzero(before["priority"] > ABSENT)
        )
        self.priorities[urls] = priorities
        np.maximum.at(self._buckets["bound"], before["bucket"], priorities)
        np.maximum.at(self._hosts["bound"], before["host"], priorities)

    def remove(self, url: int) -> None:
        self.waiting -= bool(self.priorities[url] > ABSENT)
        self.priorities[url] = ABSENT

    def best(self, busy: Container[str]) -> int | None:
        """The first in line among the URLs of free hosts."""
        bounds, found, highest = self._hosts["bound"], None, ABSENT
        for host in _descending(bounds):
            if bounds[host] <= highest:
                break
            if self.host_names[host] not in busy:
                url = self.best_of_host(host)
                if bounds[host] > highest:
                    found, highest = url, bounds[host]
        return found

    def any(self, busy: Container[str], random: Random) -> int | None:
        """The best URL of a random bucket of a random host, if that host is free."""
        host = random.choice(np.flatnonzero(self._hosts["bound"] > ABSENT))
        if self.host_names[host] in busy:
            return None
        buckets = self._buckets_of[host]
        bucket = random.choice(buckets[self._buckets["bound"][buckets] > ABSENT])
        url = self._best_of_bucket(bucket)
        self.best_of_host(host)
        return url if self.priorities[url] > ABSENT else None

    def waiting_hosts(self) -> list[str]:
        bounds = self._hosts["bound"]
        for host in np.flatnonzero(bounds > ABSENT).tolist():
            self.best_of_host(host)
        return [self.host_names[host] for host in np.flatnonzero(bounds > ABSENT)]

    def waiting_counts(self) -> dict[str, int]:
        counts = np.bincount(self.hosts[self.priorities > ABSENT])
        return {self.host_names[host]: int(counts[host]) for host in np.flatnonzero(counts)}

    def best_of_host(self, host: int) -> int:
        buckets, bounds = self._buckets_of[host], self._buckets["bound"]
        while True:
            bucket = buckets[bounds[buckets].argmax()]
            promised = bounds[bucket]
            url = self._best_of_bucket(bucket)
            if bounds[bucket] == promised:
                self._hosts["bound"][host] = promised
                return url

    def _best_of_bucket(self, bucket: int) -> int:
        members = self._members[bucket]
        priorities = self.priorities[members]
        best = int(priorities.argmax())
        self._buckets["bound"][bucket] = priorities[best]
        return members[best]


def _descending(values: Array) -> Iterator[int]:
    """Places by falling value, sorting little more than is asked for."""
    left, count = -values, 16
    places = np.arange(len(left))
    while len(places) > count:
        split = np.argpartition(left, count)
        head, tail = split[:count], split[count:]
        yield from places[head[np.argsort(left[head], kind="stable")]].tolist()
        left, places, count = left[tail], places[tail], count * 8
    yield from places[left.argsort(kind="stable")].tolist()
