"""The share of on-topic pages in each link ranking's top 20 after a crawl, and their speed.

    python -m benchmarks.ranking DATA_FOLDER [--graph wiki]
    python -m benchmarks.ranking --speed

The folder holds topics.jsonl and a GRAPH.jsonl.xz for each graph that it names. Each topic is
crawled from near and from far seeds with the default strategy, straight from the file.
Only the scoring sees which pages are on topic.
"""

import argparse
import html
import json
import lzma
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import networkx
import numpy as np
from scipy import sparse

from crawler.focus import Features, Focus
from crawler.focus.featurizer import Featurizer
from crawler.jobs.ranking import PageGraph
from crawler.page.reading import read_page
from index.ranking.links import Vector, hits, kf_hits, page_keywords, pagerank, prior, weighted
from tussah_core.topic.schema import Topic

BUDGET = 500
TOP = 20
SITE = "http://graph.example/p/"
PAGE = "<title>{0}</title><main><h1>{0}</h1>{1}</main>"

METHODS: dict[str, Callable[[PageGraph], Vector]] = {
    "pagerank": lambda g: pagerank(g.links),
    "weighted": lambda g: pagerank(weighted(g.links)),
    "topic_biased": lambda g: pagerank(g.links, g.topic),
    "weighted_topic_biased": lambda g: pagerank(weighted(g.links), g.topic),
    "hits": lambda g: hits(g.links).authorities,
    "kf_hits": lambda g: kf_hits(g.links, g.keywords, g.topic).authorities,
    "hits_hubs": lambda g: hits(g.links).hubs,
    "kf_hits_hubs": lambda g: kf_hits(g.links, g.keywords, g.topic).hubs,
    "prior": lambda g: prior(METHODS["weighted_topic_biased"](g), METHODS["kf_hits"](g)),
}


def crawl(bodies: dict[str, bytes], keywords: list[str], seeds: list[int]) -> PageGraph:
    topic = Topic(keywords=dict.fromkeys(keywords, 1.0))
    featurizer, focus = Featurizer(topic), Focus(topic, bodies.__contains__)
    for seed in seeds:
        focus.add(f"{SITE}{seed}")
    stored: dict[str, Features] = {}
    while len(stored) < BUDGET and (url := focus.take(set())):
        stored[url] = featurizer.features(read_page(url, bodies[url], "text/html; charset=utf-8"))
        focus.observe(url, stored[url], "article")
    verdicts = focus.verdicts()
    return PageGraph.of(list(stored), stored.values(), [verdicts[url].score for url in stored], {})


def shares(graph: PageGraph, targets: list[int]) -> dict[str, float]:
    on_topic = np.isin([int(url.removeprefix(SITE)) for url in graph.urls], targets)
    found = {
        name: on_topic[np.argsort(-rank(graph))[:TOP]].mean() for name, rank in METHODS.items()
    }
    return {"whole_crawl": on_topic.mean(), **found}


def read_lines(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def read_bodies(path: Path) -> dict[str, bytes]:
    return {
        f"{SITE}{number}": PAGE.format(html.escape(page["title"]), page["body"]).encode()
        for number, page in enumerate(read_lines(path))
    }


def speed(page_count: int = 100_000, link_count: int = 1_000_000) -> None:
    """On a random graph in which a few pages get most links, and a few words most uses."""
    chance = np.random.default_rng(0)

    def skewed(count: int, width: int) -> sparse.csr_array:
        rows = chance.integers(page_count, size=count)
        columns = (width * chance.random(count) ** 3).astype(int)
        return sparse.csr_array((np.ones(count), (rows, columns)), shape=(page_count, width))

    keywords = page_keywords(skewed(50 * page_count, 50_000))
    graph = PageGraph([], skewed(link_count, page_count), keywords, chance.random(page_count))
    peer = networkx.from_scipy_sparse_array(graph.links, create_using=networkx.DiGraph)
    runs: dict[str, Callable[[PageGraph], object]] = {
        **{name: METHODS[name] for name in ("pagerank", "hits", "kf_hits", "prior")},
        "networkx_pagerank": lambda _: networkx.pagerank(peer, tol=1e-8 / page_count),
        "networkx_hits": lambda _: networkx.hits(peer),
    }
    for name, run in runs.items():
        began = time.process_time()
        run(graph)
        print(json.dumps({"method": name, "cpu_seconds": round(time.process_time() - began, 2)}))


def show(figures: dict[str, float], **labels: str) -> None:
    print(
        json.dumps(labels | {name: round(float(x), 3) for name, x in figures.items()}), flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("folder", type=Path, nargs="?")
    what.add_argument("--speed", action="store_true", help="time a million links instead")
    parser.add_argument("--graph", default="wiki")
    args = parser.parse_args()
    if args.speed:
        speed()
        return
    bodies = read_bodies(args.folder / f"{args.graph}.jsonl.xz")
    results = []
    for topic in read_lines(args.folder / "topics.jsonl"):
        for start, seeds in topic["seeds"].items() if topic["graph"] == args.graph else ():
            results.append(shares(crawl(bodies, topic["keywords"], seeds), topic["targets"]))
            show(results[-1], topic=topic["name"], seeds=start)
    show({name: mean(result[name] for result in results) for name in results[0]}, topic="mean")


if __name__ == "__main__":
    main()
