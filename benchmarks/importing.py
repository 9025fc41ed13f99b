"""Imports the same records into Tussah and Meilisearch, turn by turn. Linux only.

Tussah's time runs from starting `tussah import` until the records are searchable. Meilisearch's
runs from when its server has received them until then, so it has no start-up or upload in it.
CPU and peak memory are those of all the processes of each.
"""

import argparse
import os
import resource
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.memory import megabytes_of_children
from benchmarks.search_data import (
    FACETS,
    TOPIC,
    Product,
    import_products,
    read_products,
    report,
)
from benchmarks.search_peers import Client, serving
from index.collection import Collection

# Tussah searches the name and every spec, and filters by these and by the price.
SEARCHED = ["name", *FACETS, "sales"]
FILTERED = ["price", "currency", *FACETS]


def into_tussah(products: Sequence[Product], folder: Path) -> float:
    home, seconds = import_products(folder, products)
    with closing(Collection(home, TOPIC)) as collection:
        if collection.index_status() != (len(products), 0):
            raise RuntimeError("Tussah's index lacks some records.")
    return seconds


def into_meilisearch(program: str, products: Sequence[Product], folder: Path) -> float:
    command = [program, "--http-addr", "127.0.0.1:{port}", "--no-analytics", "--log-level", "OFF"]
    with serving(command, folder) as client:
        settings = {"searchableAttributes": SEARCHED, "filterableAttributes": FILTERED}
        _finished(client, client.ask("PATCH", "/indexes/bench/settings", settings))
        added = client.ask("POST", "/indexes/bench/documents?primaryKey=id", products)
        task = _finished(client, added)
    if task["details"]["indexedDocuments"] != len(products):
        raise RuntimeError("Meilisearch's index lacks some records.")
    began, ended = (datetime.fromisoformat(task[name]) for name in ("enqueuedAt", "finishedAt"))
    return (ended - began).total_seconds()


def _finished(client: Client, task: Any) -> Any:
    while (state := client.ask("GET", f"/tasks/{task['taskUid']}"))["finishedAt"] is None:
        time.sleep(0.2)
    if state["error"]:
        raise RuntimeError(state["error"])
    return state


def measure(job: Callable[[Path], float]) -> dict[str, float]:
    peak, done = 0.0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            peak = max(peak, megabytes_of_children(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    before = _children_cpu()
    with tempfile.TemporaryDirectory() as scratch:
        seconds = job(Path(scratch))
    done.set()
    return {"wall_s": seconds, "cpu_s": _children_cpu() - before, "peak_mb": peak}


def _children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="A folder with products.jsonl.gz.")
    parser.add_argument("--meilisearch", required=True, metavar="PROGRAM")
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    products = read_products(args.set, list(dict.fromkeys(["id", *SEARCHED, *FILTERED])))
    products = products[: args.records]
    jobs = {
        "Tussah": partial(into_tussah, products),
        "Meilisearch": partial(into_meilisearch, args.meilisearch, products),
    }
    runs = [{name: measure(job) for name, job in jobs.items()} for _ in range(args.runs)]
    for name in jobs:
        own = [run[name] for run in runs]
        figures = {kind: round(median(each[kind] for each in own), 1) for kind in own[0]}
        walls = sorted(round(each["wall_s"], 1) for each in own)
        report(f"{name}, {len(products):,} records", figures | {"each_wall_s": walls})


if __name__ == "__main__":
    main()
