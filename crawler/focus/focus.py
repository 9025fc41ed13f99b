"""Judges fetched pages, learns from them, and says what to fetch next."""

from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from crawler.focus.checkpoint import Checkpoint
from crawler.focus.classifier import ON_TOPIC, Classifier, Verdict
from crawler.focus.demand import Demand
from crawler.focus.explanation import Explainer, conclusions
from crawler.focus.features import Features
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.novelty import ShopSummary
from crawler.focus.selector import LinkSelector
from crawler.focus.terms import TermCutter
from index.record import Kind
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

GIVE_UP_AFTER = 1000
# Learning costs in proportion to what is known, so it waits until that has grown by a share.
# Over the first pages it is cheap and matters most.
_GROWTH, _FIRST_PAGES = 0.15, 85
_URLS_PER_PAGE = 2000
# When learning is further off than this many pages, a fetch rescores the URLs found with it.
_LONG_WAIT = 50


class Focus:
    """Needs no network and no database, and can be rebuilt by replaying calls without `take`.

    All URLs are cleaned ones. `admits` is the scope test, and is asked once for each new URL.
    Links that hold the words of `query` come before all others.
    """

    def __init__(
        self, topic: Topic, admits: Callable[[str], bool], seed: int = 0, query: str = ""
    ) -> None:
        terms = TermCutter(topic)
        demand = Demand(query, topic, terms) if query else None
        seeds = [] if topic.uses_sample else topic.seeds
        self._topic = topic
        self._graph = Graph(admits)
        self._classifier = Classifier(topic, terms)
        self._selector = LinkSelector(
            topic.crawl, self._graph, terms, self._classifier, demand, seed, seeds
        )
        self._found = False
        self._unlearned = 0
        self._taught = self._is_behind = False

    def __contains__(self, url: str) -> bool:
        return url in self._graph.numbers

    @property
    def queued(self) -> int:
        """How many URLs `take` would still hand out."""
        return self._selector.queue.waiting

    @property
    def gave_up(self) -> bool:
        return not self._found and len(self._graph.links) >= GIVE_UP_AFTER

    def waiting_hosts(self) -> list[str]:
        return self._selector.queue.waiting_hosts()

    def waiting_counts(self) -> dict[str, int]:
        return self._selector.queue.waiting_counts()

    def refused(self) -> list[str]:
        """The URLs that were met and not admitted."""
        return [url for url, node in self._graph.numbers.items() if node == NONE]

    def depth(self, url: str) -> int:
        node = self._graph.numbers.get(url, NONE)
        return 0 if node == NONE else int(self._graph.nodes["depth"][node])

    def limit_depth(self, links: int) -> None:
        """Hand out no URL that is more than so many links from a seed. 0 is no limit."""
        if links:
            self._selector.max_depth = links
            self._selector.reorder(np.flatnonzero(self._graph.having(UrlState.NEW)))

    def add(self, url: str, words: str = "") -> None:
        """Queue a seed, to be fetched first."""
        if (node := self._selector.node(url)) != NONE:
            self._selector.add_seed(node, words)

    def add_finds(self, finds: Mapping[str, str]) -> None:
        """Queue URLs that compete with the links, each with what its source says of it."""
        self._selector.add_finds(finds)

    def take(self, busy: Container[str], away: Container[str] | None = None) -> str | None:
        """The best URL whose host is not busy.

        `away` are the busy hosts that will not be free soon. If it is given, a poor link is held
        back while any other busy host has a good one.
        """
        node = self._selector.take(busy, away)
        return None if node is None else self._graph.urls[node]

    def reserve(self, url: str) -> None:
        """Take a queued URL out of turn."""
        node = self._graph.numbers.get(url, NONE)
        if node != NONE and self._graph.nodes["state"][node] == UrlState.NEW.value:
            self._selector.mark(node, UrlState.TAKEN)
            self._selector.taken.add(node)

    def give_back(self, url: str) -> None:
        """Queue a taken URL again."""
        node = self._graph.numbers.get(url, NONE)
        if node in self._selector.taken:
            self._selector.mark(node, UrlState.NEW)

    def done(self, url: str) -> None:
        """The fetch failed or was refused, and the URL is never offered again."""
        node = self._finish(url, UrlState.FAILED)
        self._unlearned += bool(self._selector.shops.nodes["shop"][node])  # A copy may stand in.
        self._learn_if_due()

    def redirected(self, url: str, target: str) -> None:
        """`url` is finished, and `target` takes its place."""
        node = self._finish(url, UrlState.REDIRECTED)
        redirect_target = self._selector.node(target)
        if redirect_target not in (NONE, node):
            self._selector.inherit(node, redirect_target)
        self._learn_if_due()

    def _finish(self, url: str, state: UrlState) -> int:
        node = self._selector.node(url, anyway=True)
        if node not in self._graph.links:
            self._selector.mark(node, state)
        return node

    def observe(self, url: str, features: Features, kind: Kind | None) -> Verdict:
        """Judge a fetched page and queue its links. It need not have been taken, or be new."""
        selector, nodes = self._selector, self._graph.nodes
        node = selector.node(url, anyway=True)
        is_new, known = node not in self._graph.links, len(self._graph.links.get(node, ()))
        if is_new and nodes["state"][node] != UrlState.TAKEN.value:
            selector.novelty.take(node)
        selector.shops.observe(node, features, kind, is_new)
        category = float(selector.shops.category_of(np.array([node]))[0])
        page_vector = self._classifier.read(features, kind, url, category)
        score, relevance = self._classifier.judge(page_vector)
        nodes["score"][node], nodes["relevance"][node] = score, relevance
        nodes["row"][node] = self._classifier.remember(url, page_vector)
        nodes["listing"][node] = kind == "listing"
        nodes["kept"][node] = kind in ("product", "article")
        nodes["redirect_target"][node] = node
        if is_new:
            selector.model.tried(node)
        selector.mark(node, UrlState.FETCHED)
        # Nothing is cut off until the crawl has reached the topic.
        selector.tunneling.nodes["start"][node] |= not self._found
        if score >= ON_TOPIC:
            self._found = True
            selector.tunneling.reward_finder(node)
        selector.add_links(node, features, page_vector.slots)
        if is_new:
            selector.novelty.observe(node)
        self._is_behind = True
        # A revisit that brings no link cannot change what to fetch, so learning can wait.
        self._unlearned += is_new or len(self._graph.links[node]) > known
        self._learn_if_due()
        if self._interval() > _LONG_WAIT and self._unlearned % 4 == 1:
            selector.reorder(selector.queue.found_with(node))
        return Verdict.of(score)

    def teach(self, url: str, features: Features, on_topic: bool, kind: Kind | None = None) -> None:
        """Learn from a page that an editor has marked, whether or not it is ever crawled."""
        self._classifier.mark(url, features, kind, on_topic)
        self._taught = True

    def judge(self, features: Features, kind: Kind | None = None, url: str = "") -> Verdict:
        """By the present model. With `url`, the page's mark and its site's template count too."""
        if self._taught:
            self._learn()
        return Verdict.of(self._classifier.judge(self._classifier.read(features, kind, url))[0])

    def verdicts(self) -> dict[str, Verdict]:
        """Every observed page, judged again with all that the crawl has shown."""
        self.catch_up()
        scores = self._graph.nodes["score"].tolist()
        return {self._graph.urls[node]: Verdict.of(scores[node]) for node in self._graph.links}

    def is_in_shop(self, url: str) -> bool:
        """Whether the URL is a shop's, so that the shop's tunnels decide if it is worth a fetch."""
        is_tunneled = self._topic.crawl.tunneling == "variable"
        return is_tunneled and self._selector.novelty.governs(host_of(url))

    def listings(self) -> list[str]:
        """The shops' listings to read again for new products, the likeliest first."""
        self.catch_up()
        return [self._graph.urls[node] for node in self._selector.listings()]

    def products_at(self, urls: Sequence[str]) -> list[int | str]:
        """For each address, something that is the same for all the addresses of one product."""
        numbers = np.array([self._graph.numbers.get(url, NONE) for url in urls], np.intp)
        copies, nodes = self._selector.shops.copies, numbers[numbers != NONE]
        fetched = copies.nodes["fetched"][copies.products_of(nodes)]
        landed = self._graph.nodes["redirect_target"][np.where(fetched == NONE, nodes, fetched)]
        numbers[numbers != NONE] = copies.products_of(landed)
        return [url if n == NONE else n for url, n in zip(urls, numbers.tolist(), strict=True)]

    def shops(self) -> dict[str, ShopSummary]:
        return self._selector.novelty.summaries()

    def explainer(self) -> Explainer:
        if self._taught:
            self._learn()
        return Explainer(self._topic, conclusions(self._graph, self._selector, self._classifier))

    def save(self, path: Path) -> None:
        self.catch_up()
        self._checkpoint().write(path)

    @classmethod
    def load(cls, path: Path, topic: Topic, admits: Callable[[str], bool]) -> Self | None:
        """None if the file is missing, damaged or made for other settings. Replay instead."""
        focus = cls(topic, admits)
        if not focus._checkpoint().read(path):
            return None
        focus._learn()
        return focus

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._topic, self._graph, self._classifier, self._selector)

    def _interval(self) -> float:
        pages, urls = len(self._graph.links), len(self._graph.urls)
        return max(2, _GROWTH * (pages - _FIRST_PAGES), urls / _URLS_PER_PAGE)

    def catch_up(self) -> None:
        """Learn from the latest pages too, as a crawl does before it ends."""
        if self._unlearned or self._taught or self._is_behind:
            self._learn()

    def _learn_if_due(self) -> None:
        # New scores and shorter paths may open a URL that is cut off.
        last_chance = self._unlearned and not self.queued and not self._selector.taken
        if (
            self._unlearned >= self._interval()
            or self._taught
            or last_chance
            or self._selector.shops.is_stale
        ):
            self._learn()

    def _learn(self) -> None:
        self._unlearned, self._taught, self._is_behind = 0, False, False
        nodes, fetched = self._graph.nodes, self._graph.having(UrlState.FETCHED)
        sources, targets = self._graph.edges()
        if len(self._classifier.pages):
            rows, between = nodes["row"], fetched[targets]
            pages, categories = np.flatnonzero(fetched), self._classifier.pages["category"]
            np.maximum.at(categories, rows[pages], self._selector.shops.category_of(pages))
            scores, relevance = self._classifier.learn(
                rows[sources[between]], rows[targets[between]]
            )
            nodes["score"][fetched] = scores[rows[fetched]]
            nodes["relevance"][fetched] = relevance[rows[fetched]]
        self._found = bool((nodes["score"] >= ON_TOPIC).any())
        if not self._found:
            self._selector.tunneling.nodes["start"][fetched] = True
        self._selector.refresh(sources, targets)
