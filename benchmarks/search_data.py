"""What the search benchmarks share: their data, a scratch home, and summaries of times."""

import gzip
import json
import math
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any, TypeVar

from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic

T = TypeVar("T")
Product = dict[str, Any]

TOPIC = "bench"
FACETS = ("shop", "department", "category")
PRICE_MIN, PRICE_MAX = 20, 500
HITS = 10
ANALYZER = Analyzer(Topic(keywords={"product": 1}))


def read_lines(path: Path) -> list[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def read_products(folder: Path, columns: Sequence[str]) -> list[Product]:
    """Shuffled, since the file's order gives away which products were judged."""
    products = read_lines(folder / "products.jsonl.gz")
    random.Random(0).shuffle(products)
    return [{name: p[name] for name in columns if name in p} for p in products]


def broad_words(products: Sequence[Product], count: int) -> list[str]:
    """The words that most names have, in no particular order."""
    words = (set(ANALYZER.written_words(product["name"])) for product in products[:20_000])
    counts = Counter(word for found in words for word in sorted(found) if len(word) > 1)
    commonest = [word for word, _ in counts.most_common(count)]
    return random.Random(0).sample(commonest, len(commonest))


def tussah(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "tussah", *arguments]


def import_products(root: Path, products: Iterable[Product]) -> tuple[Home, float]:
    """A new home with the products, and the seconds from starting the import to searchable."""
    (root / "topics").mkdir(parents=True)
    (root / "scrapy.cfg").touch()
    topic = {"keywords": ["product"], "fields": {name: {"facet": True} for name in FACETS}}
    (root / "topics" / f"{TOPIC}.yaml").write_text(json.dumps(topic))
    with (root / "products.jsonl").open("w") as file:
        file.writelines(json.dumps(product) + "\n" for product in products)
    began = time.perf_counter()
    subprocess.run(
        tussah("import", TOPIC, "products.jsonl"), cwd=root, check=True, stdout=subprocess.DEVNULL
    )
    return Home(root), time.perf_counter() - began


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains))


def measure(search: Callable[[str], tuple[int, list[Any]]], queries: Sequence[Any]) -> Any:
    scores, totals = [], []
    for query in queries:
        total, hits = search(query["text"])
        relevant = query["relevant"]
        best = _dcg(sorted(relevant.values(), reverse=True)[:HITS])
        scores.append(_dcg(relevant.get(hit["id"], 0) for hit in hits) / best)
        totals.append(total)
    return {
        "ndcg": round(mean(scores), 3),
        "no_results": round(totals.count(0) / len(totals), 3),
        "median_total": median(totals),
    }


def race(runners: dict[str, Callable[[T], int]], queries: Sequence[T]) -> dict[str, Any]:
    """Times in milliseconds. The runners take turns, so that a busy moment slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    totals: dict[str, list[int]] = {name: [] for name in runners}
    for start in range(0, len(queries), 50):
        for name, run in runners.items():
            for query in queries[start : start + 50]:
                began = time.perf_counter()
                totals[name].append(run(query))
                times[name].append(1000 * (time.perf_counter() - began))
    return {
        name: {
            "p50_ms": round(median(taken), 2),
            "p95_ms": round(quantiles(taken, n=20)[-1], 2),
            "median_total": median(totals[name]),
            "no_results": round(totals[name].count(0) / len(queries), 3),
        }
        for name, taken in times.items()
    }


def report(label: str, figures: Any) -> None:
    print(json.dumps({label: figures}), flush=True)
