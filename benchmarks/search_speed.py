"""Search speed beside tantivy and Meilisearch, with three facets and a price filter.

The folder holds products.jsonl.gz (id, name, price, shop, department, category) and
query-log.jsonl.gz (text). One client asks no query twice, except in `broad again`. `warmed` and
`32 clients` are each the median of five rounds, in which the engines take turns. The 32 clients
need wrk, and ask the log's other queries, some of them again in a later round.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode

from benchmarks.search_data import (
    FACETS,
    HITS,
    PRICE_MAX,
    PRICE_MIN,
    TOPIC,
    Product,
    broad_words,
    import_products,
    race,
    read_lines,
    read_products,
    report,
    tussah,
)
from benchmarks.search_load import CLIENTS, Request, under_load
from benchmarks.search_peers import Client, Tantivy, meilisearch, serving
from index.collection import Collection
from index.indexer import reindex
from index.search.request import SearchRequest
from tussah_core.topic.home import Home

PARTS = ("process", "http", "command", "million")
ROUNDS = 5
Runners = dict[str, Callable[[str], int]]


def _medians(rounds: Sequence[dict[str, Any]], shown: str) -> dict[str, Any]:
    """Each engine's median of every figure, and the figure `shown` as it was in each round."""
    return {
        name: {key: median(each[name][key] for each in rounds) for key in figures}
        | {f"{shown} by round": [each[name][shown] for each in rounds]}
        for name, figures in rounds[0].items()
    }


def _run(runners: Runners, log: Sequence[str], broad: Sequence[str]) -> dict[str, Any]:
    """`log` is cut in three: the first queries after start, the warming, and the warmed."""
    first, last = len(log) // 10, len(log) // 2
    figures = {"after start": race(runners, log[:first])}
    race(runners, log[first:last])
    figures["warmed"] = _medians(
        [race(runners, log[last + n :: ROUNDS]) for n in range(ROUNDS)], "p50_ms"
    )
    figures["broad"] = race(runners, broad)
    figures["broad again"] = race(runners, broad)
    return figures


def _searcher(collection: Collection) -> Callable[[str], int]:
    collection.warm()  # As `tussah serve` does before it listens.

    def search(text: str) -> int:
        request = SearchRequest(text, price_min=PRICE_MIN, price_max=PRICE_MAX, size=HITS)
        return collection.search(request).total

    return search


def _peak_megabytes() -> int | None:
    if sys.platform != "linux":
        return None
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def _search_alone(home: Home, log: Sequence[str], broad: Sequence[str]) -> dict[str, Any]:
    with closing(Collection(home, TOPIC)) as collection:
        figures = _run({"tussah": _searcher(collection)}, log, broad)
    return figures | {"peak_mb": _peak_megabytes()}


def _reindex_alone(home: Home) -> dict[str, Any]:
    began = time.perf_counter()
    records = reindex(home, TOPIC)
    return {"per_s": round(records / (time.perf_counter() - began)), "peak_mb": _peak_megabytes()}


def _in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _multiplied(products: Sequence[Product], count: int) -> Iterator[Product]:
    """More products like these: each has one name's beginning and the next one's end."""
    chance = random.Random(0)
    ordered = sorted(products, key=lambda product: product.get("category", ""))
    for number in range(count):
        place = chance.randrange(len(ordered))
        product, other = ordered[place], ordered[place - chance.randrange(20)]["name"]
        name = product["name"][: len(product["name"]) // 2] + other[len(other) // 2 :]
        yield product | {"id": f"m{number}", "name": name}


def _command_seconds(home: Home, queries: Sequence[str]) -> dict[str, float]:
    times = []
    for query in queries:
        began = time.perf_counter()
        subprocess.run(
            tussah("search", TOPIC, "--", query), cwd=home.root, check=True, capture_output=True
        )
        times.append(time.perf_counter() - began)
    return {"median_s": round(median(times), 2), "slowest_s": round(max(times), 2)}


def _request(text: str) -> Request:
    query = {"q": text, "price_min": PRICE_MIN, "price_max": PRICE_MAX, "size": HITS}
    return "GET", f"/api/{TOPIC}/search?{urlencode(query)}", None


def _crowded(
    servers: dict[str, tuple[Client, Callable[[str], Request]]], log: Sequence[str], seconds: int
) -> dict[str, Any]:
    """A first round, which is not counted, warms the workers that one client never reached."""
    rounds = []
    for number in range(ROUNDS + 1):
        start = number * len(log) // (ROUNDS + 1)
        texts = [*log[start:], *log[:start]]
        rounds.append(
            {
                name: under_load(client, list(map(request, texts)), seconds)
                for name, (client, request) in servers.items()
            }
        )
    return _medians(rounds[1:], "per_s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:-1])
    parser.add_argument("--queries", type=int, default=4000)
    parser.add_argument("--seconds", type=int, default=5, help="Of each round with 32 clients.")
    parser.add_argument("--meilisearch", default=shutil.which("meilisearch"), metavar="PROGRAM")
    options = parser.parse_args()
    if "http" in options.parts and not (options.meilisearch and shutil.which("wrk")):
        parser.error("The http part needs wrk on PATH, and meilisearch there or in --meilisearch.")
    products = read_products(options.folder, ["id", "name", "price", "currency", *FACETS])
    logged = read_lines(options.folder / "query-log.jsonl.gz")
    texts = list(dict.fromkeys(query["text"] for query in logged))
    log, others = texts[: options.queries], texts[options.queries :]
    broad = broad_words(products, 200)

    with tempfile.TemporaryDirectory() as scratch:
        home, _ = import_products(Path(scratch) / "home", products)
        if "process" in options.parts:
            peer = Tantivy(Path(scratch) / "tantivy", products)
            with closing(Collection(home, TOPIC)) as collection:
                runners: Runners = {
                    "tussah": _searcher(collection),
                    "tantivy, any unit": lambda text: peer.search(text)[0],
                    "tantivy, half the units": lambda text: peer.search(text, least=0.5)[0],
                }
                report("in process", _run(runners, log, broad))
        if "http" in options.parts:
            with (
                meilisearch(options.meilisearch, Path(scratch) / "meilisearch", products) as meili,
                serving(tussah("serve", "--port", "{port}"), home.root) as ours,
            ):
                runners = {
                    "tussah": lambda text: int(ours.ask(*_request(text))["total"]),
                    "meilisearch": lambda text: meili.search(text)[0],
                }
                report("over HTTP", _run(runners, log, broad))
                both = {"tussah": (ours, _request), "meilisearch": (meili.client, meili.request)}
                report(f"{CLIENTS} clients", _crowded(both, others or log, options.seconds))
        if "command" in options.parts:
            report("tussah search", _command_seconds(home, log[:10]))
        if "million" in options.parts:
            report(f"{len(products)} records", _in_new_process(_search_alone, home, log, broad))
            big, _ = import_products(Path(scratch) / "big", _multiplied(products, 1_000_000))
            report("a million records", _in_new_process(_search_alone, big, log, broad))
            report("reindexing a million", _in_new_process(_reindex_alone, big))


if __name__ == "__main__":
    main()
