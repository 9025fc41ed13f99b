"""How far the crawl may go through pages that are off topic.

Each URL has an allowance, in steps, and is cut off when that is below zero.
"""

import numpy as np

from crawler.focus.classifier import ON_TOPIC
from crawler.focus.graph import NONE, Graph
from crawler.focus.shops import Shops
from crawler.focus.table import Array, Table
from tussah_core.topic.schema import Crawl

_FULL_RELEVANCE = 0.9
_LEAST_COST = 0.125


class Tunneling:
    def __init__(self, crawl: Crawl, graph: Graph, shops: Shops) -> None:
        self._graph, self._shops = graph, shops
        self._variable = crawl.tunneling == "variable"
        self.steps = 0 if crawl.tunneling == "none" else crawl.tunnel_steps
        self.nodes = Table(
            allowance=np.float32,
            via=np.int32,  # The page that the allowance came from.
            floor=np.float32,  # What the URL is allowed whatever links to it.
            start=np.bool_,  # Its links get a full allowance whatever its score.
        )

    def extend(self, count: int) -> None:
        self.nodes.append(count, allowance=-np.inf, floor=-np.inf, via=NONE)

    def allow(self, nodes: Array | int, allowance: float) -> None:
        for column in self.nodes["floor"], self.nodes["allowance"]:
            column[nodes] = np.maximum(column[nodes], allowance)

    def spare(self, nodes: Array) -> None:
        """These links name the topic themselves, which is worth one look."""
        if self._variable:
            self.allow(nodes, 0)

    def reward_finder(self, page: int) -> None:
        """A listing that led to a page on topic is as good as one, so its next page is reached."""
        nodes = self._graph.nodes
        finder = nodes["parent"][page]
        is_shops_hub = self._shops.nodes["shop"][finder] and not nodes["kept"][finder]
        if self._variable and finder != NONE and (nodes["listing"][finder] or is_shops_hub):
            self.nodes["start"][finder] = True

    def pass_on(self, source: int, targets: Array) -> None:
        passed = self._passed(np.array([source]))[0]
        raised = targets[self.nodes["allowance"][targets] < passed]
        self.nodes["allowance"][raised] = passed
        self.nodes["via"][raised] = source

    def settle(self, sources: Array, targets: Array) -> None:
        """Work out every allowance afresh, since scores change and shorter paths turn up."""
        allowance = self.nodes["floor"].copy()
        pages = np.fromiter(self._graph.links, np.intp)
        passed = np.full(len(allowance), -np.inf, np.float32)
        while True:
            self.nodes["allowance"][pages] = allowance[pages]
            now = self._passed(pages)
            raised = np.zeros(len(allowance), bool)
            raised[pages] = now > passed[pages]
            if not raised.any():
                break
            passed[pages] = now
            edges = np.flatnonzero(raised[sources])
            source, target = sources[edges], targets[edges]
            better = passed[source] > allowance[target]
            np.maximum.at(allowance, target, passed[source])
            best = better & (passed[source] == allowance[target])
            self.nodes["via"][target[best]] = source[best]
        self.nodes["allowance"][:] = allowance

    def _passed(self, pages: Array) -> Array:
        """The allowance that these pages give their links."""
        page, own = self._graph.nodes.rows[pages], self.nodes.rows[pages]
        score, relevance = page["score"], page["relevance"]
        earned: Array | int = self.steps
        cost: Array | int = 1
        if self._variable:
            earned = self.steps * np.minimum(relevance / _FULL_RELEVANCE, 1) ** 2
            foreign = np.where(page["listing"], 0, 1 - relevance / ON_TOPIC)
            cost = np.maximum(foreign, _LEAST_COST)
        # All spent allowances get one value, which bounds the rounds that `settle` takes.
        left = np.maximum(own["allowance"] - cost, -1)
        passed = np.where(score >= ON_TOPIC, np.maximum(earned, left), left)
        if self._variable and len(self._shops.hosts) > 1:
            # A listing of new products is as good as a page on topic. Repeats are a dead end.
            shown = self._shops.nodes.rows[pages]
            passed = np.where((shown["novel"] > 0) & ~shown["is_product"], self.steps, passed)
            passed = np.where(own["start"], self.steps, passed)
            return np.where(shown["repeated"] & ~page["seed"], -1, passed).astype(np.float32)
        return np.where(own["start"], self.steps, passed).astype(np.float32)
