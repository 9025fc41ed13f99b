"""The URLs that wait to be fetched, in the order that the strategy gives them."""

from collections.abc import Container, Mapping, Sequence
from random import Random

import numpy as np

from crawler.focus.classifier import Classifier
from crawler.focus.demand import Demand
from crawler.focus.features import ANCHOR_TERMS, CONTEXT_TERMS, Features
from crawler.focus.graph import NO_NODES, NONE, Graph, UrlState
from crawler.focus.links import LinkModel
from crawler.focus.listings import Listings
from crawler.focus.novelty import Novelty
from crawler.focus.queue import ABSENT, Queue
from crawler.focus.shares import Shares
from crawler.focus.shops import Shops
from crawler.focus.table import Array
from crawler.focus.terms import TermCutter, slots_of
from crawler.focus.tunneling import Tunneling
from tussah_core.topic.schema import Crawl
from tussah_core.urls import host_of

_SEED_PRIORITY = 1e12
_DEMAND_PRIORITY = 10
_ALL_WORDS = 0.6
# A link under the first is not worth a fetch while a busy host has one over the second.
_POOR, _GOOD = 0.15, 0.5
SWEEP = 20_000  # URLs scored at once, which bounds the memory that it takes.


class LinkSelector:
    def __init__(
        self,
        crawl: Crawl,
        graph: Graph,
        terms: TermCutter,
        classifier: Classifier,
        demand: Demand | None,
        seed: int,
        seed_urls: Sequence[str],
    ) -> None:
        self._crawl, self._graph, self._terms, self._demand = crawl, graph, terms, demand
        self._keywords, self._vocabulary = classifier.keywords, classifier.vocabulary
        self._random = Random(seed)
        self.queue = Queue()
        self.shops = Shops(graph)
        self._listings = Listings(graph, self.shops)
        self.novelty = Novelty(graph, self.shops)
        self.model = LinkModel(graph, classifier)
        self.tunneling = Tunneling(crawl, graph, self.shops)
        self._shares = Shares(graph, self.queue, seed_urls)
        self.taken: set[int] = set()
        self.max_depth = 0  # For no limit.
        self._seed_score = 0.0  # The mean of those fetched.

    def node(self, url: str, anyway: bool = False) -> int:
        """The URL's number. NONE if it is out of scope, unless it is wanted `anyway`."""
        node = self._graph.number(url, anyway)
        self._catch_up(NONE)
        return node

    def _catch_up(self, parent: int) -> None:
        if urls := self._graph.catch_up(parent):
            hosts = list(map(host_of, urls))
            self.queue.extend(hosts)
            named = [self._keywords.weight_of(self._terms.of_url(url)) for url in urls]
            self.model.extend(urls, hosts, named)
            self.shops.extend(hosts)
            self.tunneling.extend(len(urls))
            if self._demand:
                self._demand.extend(urls)

    def add_seed(self, node: int, words: str) -> None:
        if self._demand:
            self._demand.name(node, words)
        self._graph.nodes["seed"][node] = self.tunneling.nodes["start"][node] = True
        self._graph.nodes["depth"][node] = 0
        self.tunneling.allow(node, self.tunneling.steps)
        self.reorder(np.array([node]))

    def add_finds(self, finds: Mapping[str, str]) -> None:
        """Queue URLs that no page need link to."""
        graph = self._graph
        nodes = np.fromiter(map(graph.number, finds), np.int32, len(finds))
        self._catch_up(NONE)
        nodes = nodes[nodes != NONE]
        new = nodes[self.model.nodes["sightings"][nodes] == 0]
        anchors = np.zeros((len(new), ANCHOR_TERMS), np.int32)
        for anchor, node in zip(anchors, new.tolist(), strict=True):
            url = graph.urls[node]
            terms = self._terms.of(finds[url]) or self._terms.of_url(url)[::-1]
            slots = slots_of(self._terms.listed_first(terms)[:ANCHOR_TERMS])
            anchor[: len(slots)] = slots
        self._describe(new, anchors, np.zeros((len(new), CONTEXT_TERMS), np.int32), anchors)
        self.shops.add_finds(new, self.model.names_topic(new))
        self.tunneling.allow(nodes, 0)
        self.reorder(nodes)

    def add_links(self, page: int, features: Features, slots: Array) -> None:
        """Pool a fetched page's links, except those that it had on an earlier visit."""
        graph = self._graph
        targets = np.fromiter(map(graph.number, features.urls), np.int32, len(features.urls))
        self._catch_up(page)
        wanted = (targets != NONE) & (targets != page)
        known = graph.links.get(page, NO_NODES)
        if len(known):
            wanted &= ~np.isin(targets, known)
        targets, links = targets[wanted], features.links[wanted]
        graph.links[page] = np.concatenate([known, targets])
        anchors, contexts = slots[links["anchor"]], slots[links["context"]]
        self._describe(targets, anchors, contexts, slots)
        if self.shops.nodes["shop"][page]:
            weights = self._keywords.slot_weights
            named, hinted = weights[anchors].sum(1) > 0, weights[contexts].sum(1) > 0
            self._listings.add_links(page, features, wanted, targets, anchors, named, hinted)
            self.tunneling.spare(targets[self.shops.are_wanted(targets)])
            if self._demand and self._demand.nodes["match"][page] >= _ALL_WORDS:
                # What a search or a category for the words shows need not repeat them.
                shown = self.shops.nodes["in_content"][targets] & ~graph.nodes["kept"][page]
                self._demand.nodes["has_words"][targets] |= shown
        depths = graph.nodes["depth"]
        depths[targets] = np.minimum(depths[targets], depths[page] + 1)
        self.model.fetched(page, targets)
        self.tunneling.pass_on(page, graph.links[page])
        self.reorder(graph.links[page])

    def _describe(self, targets: Array, anchors: Array, contexts: Array, page: Array) -> None:
        self.model.describe(targets, anchors, contexts)
        self.tunneling.spare(targets[self.model.names_topic(targets)])
        if self._demand:
            self._demand.describe(targets, anchors, contexts, page)

    def inherit(self, node: int, redirect_target: int) -> None:
        """Give a redirect's target the place of the URL that led to it."""
        nodes, model = self._graph.nodes, self.model.nodes
        nodes["redirect_target"][node] = redirect_target
        nodes["seed"][redirect_target] |= nodes["seed"][node]
        if redirect_target > node and nodes["parent"][redirect_target] == NONE:
            nodes["parent"][redirect_target] = node
            nodes["depth"][redirect_target] = nodes["depth"][node]
        nodes["depth"][redirect_target] = min(nodes["depth"][[redirect_target, node]])
        if model["sightings"][node] > model["sightings"][redirect_target]:
            shapes = model["shapes"][redirect_target].copy()
            model.rows[redirect_target] = model.rows[node]
            model["shapes"][redirect_target] = shapes
        self.shops.inherit(node, redirect_target)
        if self._demand:
            for column in self._demand.nodes["match"], self._demand.nodes["has_words"]:
                column[redirect_target] = max(column[[redirect_target, node]])
        self.tunneling.nodes["start"][redirect_target] |= self.tunneling.nodes["start"][node]
        self.tunneling.allow(redirect_target, max(self.tunneling.nodes["allowance"][node], 0))
        self.reorder(np.array([redirect_target]))

    def take(self, busy: Container[str], away: Container[str] | None) -> int | None:
        if (node := self._best_open(busy)) is None:
            return None
        self._shares.catch_up()
        if self._crawl.strategy == "focused" and not self._graph.nodes["seed"][node]:
            waits = away is not None and self._better_to_wait(node, away)
            if (owed := self._owed(busy, None if waits else node)) is not None:
                node = owed
            elif waits:
                return None
            # A good link in hand is worth more than a gamble.
            elif self._random.random() < self._crawl.epsilon and self._merit(node) < _GOOD:
                other = self.queue.any(busy, self._random)
                node = node if other is None or self._is_cut_off(other) else other
        self.novelty.take(node)
        self.shops.copies.take(node)
        self._shares.charge(node)
        self.mark(node, UrlState.TAKEN)
        self.taken.add(node)
        return node

    def _best_open(self, busy: Container[str]) -> int | None:
        """A shop's tunnels run out between one scoring and the next, and for many links at once."""
        is_cut_off: dict[int, bool] = {}
        while (node := self.queue.best(busy)) is not None and self.shops.nodes["shop"][node]:
            if node not in is_cut_off:
                nodes = self.queue.found_with(node)
                is_cut_off |= zip(nodes.tolist(), self._are_cut_off(nodes).tolist(), strict=True)
            if not is_cut_off[node]:
                break
            self.queue.remove(node)
        return node

    def _owed(self, busy: Container[str], rival: int | None) -> int | None:
        """The link of a host whose turn it is. On demand, it must hold some of the words."""
        owed = (node for node in self._shares.owed(busy, rival) if not self._is_cut_off(node))
        demand = self._demand
        return next((node for node in owed if not demand or demand.nodes["match"][node] > 0), None)

    def listings(self) -> Array:
        """The fetched listings on which a new product would show, the likeliest first."""
        nodes = self.novelty.useful_listings()
        order = self._graph.nodes["score"][nodes] + self.novelty.promise(nodes)
        if self._demand:
            order += _DEMAND_PRIORITY * self._demand.nodes["match"][nodes]
        return nodes[np.argsort(-order, kind="stable")]

    def _is_cut_off(self, node: int) -> bool:
        return bool(self.shops.nodes["shop"][node] and self._are_cut_off(np.array([node]))[0])

    def _are_cut_off(self, nodes: Array) -> Array:
        """By what their shops have shown."""
        cut = self.novelty.are_spent(nodes) & (self._crawl.tunneling == "variable")
        if self._demand:
            asked = self._demand.nodes.at(nodes)
            cut &= asked["match"] < _ALL_WORDS
            cut |= self.shops.are_products(nodes) & ~asked["has_words"]
        cut |= self.shops.copies.are_needless(nodes)
        cut_off: Array = cut & ~self._graph.nodes["seed"][nodes]
        return cut_off

    def _better_to_wait(self, node: int, away: Container[str]) -> bool:
        if self._merit(node) >= _POOR:
            return False
        best = self.queue.best(away)
        return best is not None and self._merit(best) > _GOOD

    def _merit(self, node: int) -> float:
        """A link's priority, however far it is from the seeds."""
        return float(self.queue.priorities[node] / self._nearness(np.array([node]))[0])

    def mark(self, node: int, state: UrlState) -> None:
        self._graph.nodes["state"][node] = state
        self.taken.discard(node)
        if state is UrlState.NEW:
            self.reorder(np.array([node]))
        else:
            self.queue.remove(node)

    def refresh(self, sources: Array, targets: Array) -> None:
        """Score every waiting URL again, after the pages have been."""
        self.shops.refresh()
        self._listings.refresh()
        self._hint_at_examples()
        self.novelty.refresh(self.queue.priorities > ABSENT)
        if self._crawl.strategy == "focused":
            self.model.learn(sources, targets)
            seeds = self._graph.nodes["seed"] & self._graph.having(UrlState.FETCHED)
            self._seed_score = self._graph.nodes["score"][seeds].sum() / max(seeds.sum(), 1)
        self.tunneling.settle(sources, targets)
        waiting = np.flatnonzero(self._graph.having(UrlState.NEW))
        for start in range(0, len(waiting), SWEEP):
            self.reorder(waiting[start : start + SWEEP])

    def _hint_at_examples(self) -> None:
        """A card is promising if its name has a word that sets the editor's examples apart."""
        lessons = self._vocabulary.examples
        if len(self.shops.hosts) > 1 and (best := lessons.max()) > 0:
            nodes = np.flatnonzero(self.shops.nodes["shop"])
            is_like = lessons[self.model.nodes["anchor"][nodes]].max(1) > best / 2
            self.shops.nodes["hinted"][nodes] |= is_like & self.shops.are_products(nodes)

    def reorder(self, nodes: Array) -> None:
        nodes = nodes[self._graph.nodes["state"][nodes] == UrlState.NEW.value]
        if not len(nodes):
            return
        allowance = self.tunneling.nodes["allowance"][nodes]
        priorities = self._priorities(nodes)
        if self._demand:
            priorities = priorities + _DEMAND_PRIORITY * self._demand.nodes["match"][nodes]
        priorities = np.where(allowance < 0, ABSENT, priorities)
        if len(self.shops.hosts) > 1:
            if self._crawl.strategy == "focused":
                priorities += self.novelty.promise(nodes)
            priorities[self._are_cut_off(nodes)] = ABSENT
        if self.max_depth:
            priorities[self._graph.nodes["depth"][nodes] > self.max_depth] = ABSENT
        seeds = self._graph.nodes["seed"][nodes]
        self.queue.set(nodes, np.where(seeds, _SEED_PRIORITY - nodes, priorities))

    def _priorities(self, nodes: Array) -> Array:
        match self._crawl.strategy:
            case "bfs":
                return -nodes.astype(float)
            case "dfs":
                return nodes.astype(float)
            case "best-first":
                parents = self._graph.nodes["parent"][nodes]
                return np.where(parents == NONE, 0.0, self._graph.nodes["score"][parents])
            case "focused":
                priorities: Array = self.model.scores(nodes) * self._nearness(nodes)
                return priorities

    def _nearness(self, nodes: Array) -> Array:
        """Seeds on topic show what is wanted, so of two sure links the nearer is the better.

        But a listing's last page is as good as its first.
        """
        graph = self._graph.nodes
        parents = graph["parent"][nodes]
        listed = (parents != NONE) & graph["listing"][parents]
        depths = np.where(listed, 0, graph["depth"][nodes])
        nearness: Array = (depths + 1.0) ** -self._seed_score
        return nearness
