"""Which hosts are owed a turn, so that the one with the best links cannot starve the others.

A host has a share while it has credit. Each request spends one, and each page on topic earns some.
A seed's site starts with credit, and a host that was merely linked to starts with none.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

import numpy as np

from crawler.focus.classifier import ON_TOPIC
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.queue import ABSENT, Queue
from tussah_core.urls import site_of

# Each request costs a host one credit, so this is also the most that its share can waste in a row.
MAX_CREDIT = 20
# The credits for a page on topic. So a seed's site keeps its share while a tenth of its pages are
# on topic, and any other site while half are.
_SEED_EARNS, _OTHER_EARNS = 10, 2


class Shares:
    """Lasts for one run. Hosts are numbered as in the queue."""

    def __init__(self, graph: Graph, queue: Queue, seeds: Sequence[str]) -> None:
        self._graph, self._queue, self._seeds = graph, queue, seeds
        self._seed_sites = set(map(site_of, seeds))
        self._hosts_met = 0
        self._credit: dict[int, int] = {}  # Only of those that have some.
        self._served: Counter[int] = Counter()
        self._unsettled: set[int] = set()  # URLs that were handed out.

    def charge(self, node: int) -> None:
        host = int(self._queue.hosts[node])
        self._served[host] += 1
        self._unsettled.add(node)
        self._earn(host, -1)

    def owed(self, busy: Container[str], rival: int | None) -> Iterator[int]:
        """The best URL of each free host with a share, the least served first.

        With a `rival` URL, only of hosts that have had fewer requests than its host.
        """
        queue, served = self._queue, self._served
        most = np.inf if rival is None else served[int(queue.hosts[rival])]
        behind = [host for host in self._credit if served[host] < most]
        for host in sorted(behind, key=served.__getitem__):
            if queue.host_names[host] not in busy and queue.bound(host) > ABSENT:
                node = queue.best_of_host(host)
                if queue.priorities[node] > ABSENT:
                    yield node

    def catch_up(self) -> None:
        """Credit hosts with what has come in since the last call."""
        nodes, names = self._graph.nodes, self._queue.host_names
        if not self._hosts_met:
            self._take_up_earlier_runs()
        for host in range(self._hosts_met, len(names)):
            if self._is_seeds(host):
                self._earn(host, MAX_CREDIT)
        self._hosts_met = len(names)
        states = nodes["state"]
        for node in [n for n in self._unsettled if states[n] != UrlState.TAKEN.value]:
            self._unsettled.remove(node)
            host = int(self._queue.hosts[node])
            if nodes["score"][node] >= ON_TOPIC:
                self._earn(host, _SEED_EARNS if self._is_seeds(host) else _OTHER_EARNS)
            elif nodes["seed"][node] and self._is_seeds(host):
                self._follow(node)

    def _take_up_earlier_runs(self) -> None:
        for url in self._seeds:
            if (node := self._graph.numbers.get(url, NONE)) != NONE:
                self._follow(node)
        fetched = self._graph.having(UrlState.FETCHED)
        on_topic = self._graph.nodes["score"][fetched] >= ON_TOPIC
        balances = np.bincount(self._queue.hosts[fetched], _OTHER_EARNS * on_topic - 1)
        for host in np.flatnonzero(balances > 0).tolist():
            self._earn(host, int(balances[host]))

    def _follow(self, seed: int) -> None:
        """Where a seed redirects to is the editor's choice as well."""
        met = set()
        while seed not in met:
            met.add(seed)
            seed = int(self._graph.nodes["redirect_target"][seed])
            if not self._is_seeds(host := int(self._queue.hosts[seed])):
                self._seed_sites.add(site_of(self._graph.urls[seed]))
                self._earn(host, MAX_CREDIT)

    def _is_seeds(self, host: int) -> bool:
        return self._queue.host_names[host].removeprefix("www.") in self._seed_sites

    def _earn(self, host: int, amount: int) -> None:
        if (credit := self._credit.pop(host, 0) + amount) > 0:
            self._credit[host] = min(credit, MAX_CREDIT)
