"""The URLs that wait to be fetched, in the order that the strategy gives them."""

from collections.abc import Callable, Container
from random import Random

import numpy as np

from crawler.focus.classifier import Classifier
from crawler.focus.features import ANCHOR_TERMS, CONTEXT_TERMS, Features
from crawler.focus.graph import NO_NODES, NONE, Graph, State
from crawler.focus.links import LinkModel
from crawler.focus.queue import ABSENT, Queue
from crawler.focus.table import Array
from crawler.focus.tunneling import Tunneling
from topics.schema import Crawl
from topics.urls import host_of

_SEED_PRIORITY = 1e12
# What each step of allowance used up takes from a link's expected score.
_DEMOTION = 0.02
_SWEEP = 50_000  # URLs scored at once, which bounds the memory that it takes.


class Frontier:
    def __init__(
        self, crawl: Crawl, classifier: Classifier, admits: Callable[[str], bool], seed: int
    ) -> None:
        self._strategy = crawl.strategy
        self._epsilon = crawl.epsilon if crawl.strategy == "focused" else 0
        self._random = Random(seed)
        self.graph = Graph(admits)
        self.queue = Queue()
        self.model = LinkModel(self.graph, classifier)
        self.tunneling = Tunneling(crawl, self.graph)
        self.taken: set[int] = set()

    def node(self, url: str, anyway: bool = False) -> int:
        node = self.graph.number(url, anyway)
        self._catch_up(NONE)
        return node

    def _catch_up(self, parent: int) -> None:
        if urls := self.graph.catch_up(parent):
            self.queue.extend([host_of(url) for url in urls])
            self.model.extend(urls)
            self.tunneling.extend(len(urls))

    def add_seed(self, node: int) -> None:
        self.graph.nodes["seed"][node] = self.tunneling.nodes["start"][node] = True
        self.tunneling.allow(node, self.tunneling.steps)
        self.reorder(np.array([node]))

    def add_find(self, node: int, slots: Array) -> None:
        """Queue a URL that no page need link to, described by these terms."""
        nodes = np.array([node])
        if not self.model.nodes["links"][node]:
            anchor = np.zeros((1, ANCHOR_TERMS), np.int32)
            anchor[0, : len(slots)] = slots[:ANCHOR_TERMS]
            self.model.describe(nodes, anchor, np.zeros((1, CONTEXT_TERMS), np.int32))
        self.tunneling.allow(node, 0)
        self.reorder(nodes)

    def add_links(self, page: int, features: Features, slots: Array) -> None:
        """Pool a fetched page's links, except those that it had on an earlier visit."""
        targets = np.fromiter(map(self.graph.number, features.urls), np.intp, len(features.urls))
        self._catch_up(page)
        wanted = (targets != NONE) & (targets != page)
        known = self.graph.links.get(page, NO_NODES)
        if len(known):
            wanted &= ~np.isin(targets, known)
        targets, links = targets[wanted], features.links[wanted]
        self.graph.links[page] = np.concatenate([known, targets])
        named = self.model.describe(targets, slots[links["anchor"]], slots[links["context"]])
        self.model.fetched(page, targets)
        self.tunneling.spare(named)
        self.tunneling.pass_on(page, self.graph.links[page])
        self.reorder(self.graph.links[page])

    def inherit(self, node: int, target: int) -> None:
        """Give a redirect's target the place of the URL that led to it."""
        for table in self.model.nodes, self.tunneling.nodes:
            table.rows[target] = table.rows[node]
        self.tunneling.allow(target, self.tunneling.nodes["allowance"][node])
        self.graph.nodes["seed"][target] |= self.graph.nodes["seed"][node]
        self.reorder(np.array([target]))

    def take(self, busy: Container[str]) -> int | None:
        node = self.queue.best(busy)
        if node is None:
            return None
        if not self.graph.nodes["seed"][node] and self._random.random() < self._epsilon:
            other = self.queue.any(busy, self._random)
            node = node if other is None else other
        self.mark(node, State.TAKEN)
        self.taken.add(node)
        return node

    def mark(self, node: int, state: State) -> None:
        self.graph.nodes["state"][node] = state
        self.taken.discard(node)
        if state is State.NEW:
            self.reorder(np.array([node]))
        else:
            self.queue.remove(node)

    def refresh(self) -> None:
        """Score every waiting URL again, after the pages have been."""
        sources, targets = self.graph.edges()
        self.model.learn(sources, targets)
        self.tunneling.settle(sources, targets)
        waiting = np.flatnonzero(self.graph.nodes["state"] == State.NEW)
        for start in range(0, len(waiting), _SWEEP):
            self.reorder(waiting[start : start + _SWEEP])

    def reorder(self, nodes: Array) -> None:
        nodes = nodes[self.graph.nodes["state"][nodes] == State.NEW]
        if len(nodes):
            allowance = self.tunneling.nodes["allowance"][nodes]
            priorities = np.where(allowance < 0, ABSENT, self._priorities(nodes, allowance))
            seeds = self.graph.nodes["seed"][nodes]
            self.queue.set(nodes, np.where(seeds, _SEED_PRIORITY - nodes, priorities))

    def _priorities(self, nodes: Array, allowance: Array) -> Array:
        match self._strategy:
            case "bfs":
                return -nodes.astype(float)
            case "dfs":
                return nodes.astype(float)
            case "best-first":
                parents = self.graph.nodes["parent"][nodes]
                return np.where(parents == NONE, 0.0, self.graph.nodes["score"][parents])
            case "focused":
                used = self.tunneling.steps - np.maximum(allowance, 0)
                priorities: Array = self.model.scores(nodes) - _DEMOTION * used
                return priorities
