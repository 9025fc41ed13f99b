"""Harvest, recall and kept F1 of the focused crawler, straight from a link graph's file.

    python -m benchmarks.focus DATA_FOLDER [--graph wiki] [--strategy bfs] [--repeats 3]

The folder holds topics.jsonl and a GRAPH.jsonl.xz for each graph that it names. Each topic is
crawled from near and from far seeds. Only the scoring sees which pages are on topic.

harvest  share of the first 100 pages fetched (seeds aside) that are on topic
recall   share of the topic's pages found within 500 fetches
kept_f1  F1 of the pages kept, against the on-topic pages fetched
"""

import argparse
import html
import json
import lzma
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from crawler.focus import Features, Focus
from crawler.focus.featurizer import Featurizer
from crawler.page.reading import read_page
from tussah_core.topic.schema import Crawl, Topic

BUDGET = 500
SITE = "http://graph.example/p/"
PAGE = "<title>{0}</title><main><h1>{0}</h1>{1}</main>"


@dataclass
class Run:
    hits: list[bool]  # For each fetch, seeds aside, whether it was on topic.
    targets: int
    kept_f1: float
    seconds: float  # Of CPU, in choosing and judging pages.

    def figures(self) -> dict[str, float]:
        return {
            "harvest": sum(self.hits[:100]) / 100,
            "recall": sum(self.hits[:BUDGET]) / self.targets,
            "kept_f1": self.kept_f1,
            "ms_per_page": 1000 * self.seconds / max(len(self.hits), 1),
        }


class Trial:
    """One topic on one graph."""

    def __init__(self, listed: dict[str, Any], bodies: dict[str, bytes]) -> None:
        self.name, self.graph, self.starts = listed["name"], listed["graph"], listed["seeds"]
        self._topic = Topic(keywords=dict.fromkeys(listed["keywords"], 1.0))
        self._targets = {f"{SITE}{page}" for page in listed["targets"]}
        self._bodies = bodies
        featurizer = Featurizer(self._topic)

        @cache
        def features(url: str) -> Features:
            return featurizer.features(read_page(url, bodies[url], "text/html; charset=utf-8"))

        self._features = features

    def crawl(self, start: str, settings: Crawl, budget: float = BUDGET, seed: int = 0) -> Run:
        topic = self._topic.model_copy(update={"crawl": settings})
        focus = Focus(topic, self._bodies.__contains__, seed)
        seeds = [f"{SITE}{page}" for page in self.starts[start]]
        for url in seeds:
            focus.add(url)
        order: list[str] = []
        flying: deque[str] = deque()
        reading, began = 0.0, time.process_time()
        while True:
            # A real crawl chooses a few pages ahead of the last that it has read.
            room = min(3 + len(order) // 100, 8) - len(flying)
            if room and len(order) < budget + len(seeds) and (taken := focus.take(())):
                order.append(taken)
                flying.append(taken)
            elif flying:
                url, paused = flying.popleft(), time.process_time()
                features = self._features(url)
                reading += time.process_time() - paused
                focus.observe(url, features, "article")
            else:
                break
        kept = {url for url, verdict in focus.verdicts().items() if verdict.on_topic} - set(seeds)
        seconds = time.process_time() - began - reading
        targets = self._targets - set(seeds)
        found = targets.intersection(order)
        f1 = 2 * len(kept & found) / max(len(kept) + len(found), 1)
        return Run([url in targets for url in order[len(seeds) :]], len(targets), f1, seconds)


def trials(folder: Path, graph: str | None = None) -> Iterator[Trial]:
    @cache
    def bodies(name: str) -> dict[str, bytes]:
        with lzma.open(folder / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
            return {
                f"{SITE}{number}": PAGE.format(html.escape(page["title"]), page["body"]).encode()
                for number, page in enumerate(map(json.loads, lines))
            }

    for line in (folder / "topics.jsonl").read_text(encoding="utf-8").splitlines():
        listed = json.loads(line)
        if graph in (None, listed["graph"]):
            yield Trial(listed, bodies(listed["graph"]))


def means(runs: list[Run]) -> dict[str, float]:
    figures = [run.figures() for run in runs]
    return {name: round(mean(each[name] for each in figures), 3) for name in figures[0]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--graph")
    parser.add_argument("--strategy", default="focused")
    parser.add_argument("--repeats", type=int, default=1, help="with other random choices")
    args = parser.parse_args()
    settings = Crawl(strategy=args.strategy)
    by_graph: dict[str, list[Run]] = {}
    for trial in trials(args.folder, args.graph):
        for start in trial.starts:
            runs = [trial.crawl(start, settings, seed=seed) for seed in range(args.repeats)]
            by_graph.setdefault(trial.graph, []).extend(runs)
            print(f"{trial.name:24}{start:6}{json.dumps(means(runs))}", flush=True)
    print(json.dumps({graph: means(runs) for graph, runs in by_graph.items()}))


if __name__ == "__main__":
    main()
