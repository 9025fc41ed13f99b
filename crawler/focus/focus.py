"""The crawl's mind: it judges fetched pages, learns from them, and says what to fetch next."""

from collections.abc import Callable, Container
from pathlib import Path
from typing import Self

import numpy as np

from crawler.focus.classifier import ON_TOPIC, Classifier, Verdict
from crawler.focus.explanation import Explanation
from crawler.focus.features import Features
from crawler.focus.frontier import Frontier
from crawler.focus.graph import NONE, State
from crawler.focus.table import Array
from crawler.focus.terms import Terms, slots_of
from index.record import Kind
from topics.schema import Topic

GIVE_UP_AFTER = 1000
# Learning costs in proportion to what is known, so it waits until that has grown by a share.
_GROWTH = 0.06
_URLS_PER_PAGE = 2000


class Focus:
    """Needs no network and no database. The same calls in the same order give the same state.

    `admits` is the scope test, and is asked once for each new URL. All URLs are cleaned ones.
    """

    def __init__(self, topic: Topic, admits: Callable[[str], bool], seed: int = 0) -> None:
        self._topic = topic
        self._terms = Terms(topic)
        self._classifier = Classifier(topic, self._terms)
        self._frontier = Frontier(topic.crawl, self._classifier, admits, seed)
        self._graph = self._frontier.graph
        self._found = False
        self._unlearned = 0

    @property
    def queued(self) -> int:
        """How many URLs `take` would still hand out."""
        return self._frontier.queue.waiting

    @property
    def gave_up(self) -> bool:
        return not self._found and len(self._graph.links) >= GIVE_UP_AFTER

    def waiting_hosts(self) -> list[str]:
        return self._frontier.queue.waiting_hosts()

    def add(self, url: str, words: str = "", trusted: bool = True) -> None:
        """Queue a seed, to be fetched first, or else a find, which competes with the links."""
        node = self._frontier.node(url)
        if node == NONE:
            return
        if trusted:
            self._frontier.add_seed(node)
        else:
            self._frontier.add_find(node, slots_of(self._terms.of(words) + self._terms.of_url(url)))

    def take(self, busy: Container[str]) -> str | None:
        """The best URL whose host is not busy."""
        node = self._frontier.take(busy)
        return None if node is None else self._graph.urls[node]

    def give_back(self, url: str) -> None:
        """Queue a taken URL again."""
        if (node := self._graph.numbers.get(url)) in self._frontier.taken:
            self._frontier.mark(node, State.NEW)

    def done(self, url: str) -> None:
        """The fetch failed or was refused, and the URL is never offered again."""
        self._finish(url, State.FAILED)
        self._learn_if_due()

    def redirected(self, url: str, target: str) -> None:
        node = self._finish(url, State.REDIRECTED)
        heir = self._frontier.node(target)
        if heir not in (NONE, node):
            self._frontier.inherit(node, heir)

    def _finish(self, url: str, state: State) -> int:
        node = self._frontier.node(url, anyway=True)
        if self._graph.nodes["state"][node] != State.FETCHED:
            self._frontier.mark(node, state)
        return node

    def observe(self, url: str, features: Features, kind: Kind) -> Verdict:
        """Judge a fetched page and queue its links. It need not have been taken, or be new."""
        node = self._frontier.node(url, anyway=True)
        slots = slots_of(features.terms)
        page, mentions = self._classifier.read(features, slots, kind, 0)
        verdict = Verdict.of(self._classifier.scores(page, mentions)[0])
        if node not in self._graph.links:
            self._classifier.remember(node, page, mentions)
            self._unlearned += 1
        self._frontier.mark(node, State.FETCHED)
        self._graph.nodes["score"][node] = verdict.score
        self._graph.nodes["listing"][node] = kind == "listing"
        if not self._found:
            self._frontier.tunneling.nodes["start"][node] = True
        self._found |= verdict.on_topic
        self._frontier.add_links(node, features, slots)
        self._learn_if_due()
        return verdict

    def teach(self, url: str, features: Features, on_topic: bool) -> None:
        """Learn from a page that an editor has marked."""
        page, mentions = self._classifier.read(features, slots_of(features.terms), "article", 0)
        page["label"] = 1 if on_topic else -1
        self._classifier.remember(self._frontier.node(url, anyway=True), page, mentions)

    def judge(self, features: Features, kind: Kind = "article") -> Verdict:
        page, mentions = self._classifier.read(features, slots_of(features.terms), kind, 0)
        return Verdict.of(self._classifier.scores(page, mentions)[0])

    def verdicts(self) -> dict[str, Verdict]:
        """Every observed page, judged again with all that the crawl has shown."""
        self._learn()
        scores = self._graph.nodes["score"]
        return {self._graph.urls[node]: Verdict.of(scores[node]) for node in self._graph.links}

    def least_certain(self, count: int) -> list[str]:
        verdicts = self.verdicts()
        return sorted(verdicts, key=lambda url: abs(verdicts[url].score - ON_TOPIC))[:count]

    def terms(self, features: Features, count: int = 10) -> list[tuple[str, float]]:
        return self._classifier.terms(features, count)

    def explain(self, url: str) -> Explanation:
        raise NotImplementedError

    def save(self, path: Path) -> None:
        raise NotImplementedError

    @classmethod
    def load(cls, path: Path, topic: Topic, admits: Callable[[str], bool]) -> Self | None:
        return None

    def _learn_if_due(self) -> None:
        pages, urls = len(self._graph.links), len(self._graph.urls)
        due = max(2, _GROWTH * pages, urls / _URLS_PER_PAGE)
        last_chance = self._unlearned and not self.queued and not self._frontier.taken
        if self._unlearned >= due or last_chance:
            self._learn()

    def _learn(self) -> None:
        self._unlearned = 0
        if len(self._classifier.pages):
            scores: Array = self._classifier.learn()
            self._graph.nodes["score"][self._classifier.pages["node"]] = scores
            self._frontier.refresh()
