"""Times every command and page on a small and a ten times larger collection. Linux only.

The large one has 100,000 imported products from search/ecom-zh and 5,000 crawled pages of
generated shops. The products get made-up specs, in which Tussah finds facets, and every fifth gets
variants. Commands report seconds and peak megabytes. Pages report the milliseconds of their first
visit since the server started, and the p50 and p95 of all visits.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote, urlencode

from benchmarks.loopback import TOPIC, make_home, serving, shop_page, start_crawl
from benchmarks.memory import megabytes
from benchmarks.search_data import FACETS, Product, read_lines, read_products, report, tussah
from tussah_core.topic.home import Home

PASSWORD = "only for this benchmark"
CLIENTS, LOAD_SECONDS = 32, 10
REPEATS = 5
COLOURS = ["红色", "黑色", "白色", "蓝色", "绿色", "灰色"]
ORIGINS = ["浙江", "江苏", "广东", "福建", "山东", "四川", "云南"]
XLSX_EXPORT = f"export {TOPIC} -o out.xlsx"


def write_inputs(root: Path, products: list[Product]) -> None:
    """The products as JSON Lines, and a supplier's list of a tenth as many."""
    chance = random.Random(0)
    with (root / "in.jsonl").open("w") as file:
        for number, product in enumerate(products):
            specs = {"产地": chance.choice(ORIGINS), "净含量": f"{chance.choice([50, 250, 500])} g"}
            colours = chance.sample(COLOURS, 3) if number % 5 == 0 and "price" in product else []
            variants = [
                {"options": {"颜色": colour}, "price": round(product["price"] * (1 + n / 10), 2)}
                for n, colour in enumerate(colours)
            ]
            print(json.dumps(product | {"specs": specs, "variants": variants}), file=file)
    with (root / "list.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((p["id"], p["name"], p.get("price")) for p in products[::10])
        csv.writer(file).writerows([("sku", "name", "price"), *rows])


def command(home: Home, line: str) -> tuple[float, float]:
    began = time.perf_counter()
    process = subprocess.Popen(tussah(*line.split()), cwd=home.root, stdout=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
        peak = max(peak, megabytes(process.pid))
    if process.returncode:
        sys.exit(f"tussah {line} failed.")
    return round(time.perf_counter() - began, 2), round(peak)


def commands(home: Home, page: str) -> dict[str, tuple[float, float]]:
    """All that end by themselves, but for `password` and `migrate`. They leave the records."""
    lines = [
        "--help",
        "init other",
        "new tea tea",
        "rename tea leaves",
        "delete leaves --yes",
        "check",
        f"crawl {TOPIC} -L ERROR",
        f"import {TOPIC} in.jsonl",
        f"search {TOPIC} 真丝围巾",
        f"search {TOPIC} wool scarf",
        f"extract {page}",
        f"explain {TOPIC} {page}",
        *(f"export {TOPIC} --format {kind}" for kind in ("jsonl", "csv")),
        f"import {TOPIC} list.csv --list north --dry-run",
        f"import {TOPIC} list.csv --list north",
        f"lists {TOPIC}",
        f"import {TOPIC} --undo",
        *(f"{name} {TOPIC}" for name in ("reprocess", "reindex", "rank", "report")),
        f"rank {TOPIC} --words",
        "backup copy",
    ]
    figures = {line: command(home, line) for line in lines}
    runs = sorted(command(home, XLSX_EXPORT) for _ in range(REPEATS))
    return figures | {f"{XLSX_EXPORT}, median of {REPEATS}": runs[REPEATS // 2]}


class Visitor:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {"Content-Type": "application/x-www-form-urlencoded"}

    def ask(self, path: str, form: dict[str, str] | None = None) -> tuple[int, bytes]:
        self._connection.request(
            "POST" if form else "GET", path, urlencode(form or {}), self._headers
        )
        response = self._connection.getresponse()
        if cookie := response.getheader("Set-Cookie"):
            self._headers["Cookie"] = cookie.partition(";")[0]
        return response.status, response.read()

    def sign_in(self) -> None:
        page = self.ask("/admin/sign-in")[1].decode()
        token = re.findall(r'name="csrf_token" value="([^"]+)', page)[0]
        self.ask("/admin/sign-in", {"csrf_token": token, "password": PASSWORD})

    def time(self, paths: Iterable[str]) -> dict[str, float]:
        times = []
        for path in paths:
            began = time.perf_counter()
            if (status := self.ask(path)[0]) != 200:
                sys.exit(f"{path} answered {status}.")
            times.append(1000 * (time.perf_counter() - began))
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        return {"first": round(times[0], 1), "p50": round(median(times), 1), "p95": round(p95, 1)}

    def wait(self, path: str) -> dict[str, float]:
        """For a page that is worked out in the background, and marked as live until then."""
        began = time.perf_counter()
        while b"data-live" in self.ask(path)[1]:
            time.sleep(0.1)
        return {"first": round(1000 * (time.perf_counter() - began))}


@contextmanager
def site(home: Home) -> Iterator[int]:
    subprocess.run(tussah("password"), cwd=home.root, input=PASSWORD.encode(), capture_output=True)
    serve = tussah("serve", "--port", "0", "--no-crawl")
    with subprocess.Popen(serve, cwd=home.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


def pages(
    port: int, queries: Iterator[str], english: Iterator[str], ids: list[str], crawled: str
) -> dict[str, dict[str, float]]:
    buyer, editor = Visitor(port), Visitor(port)
    editor.sign_in()
    api, shop, admin = f"/api/{TOPIC}", f"/{TOPIC}", f"/admin/topics/{TOPIC}"
    # These come first, so that no other page has loaded what they need.
    figures = {f"{shop}/market": buyer.time([f"{shop}/market"] * REPEATS)}
    for case, url in {"fetched": crawled, "never linked": f"{crawled}lost"}.items():
        figures[f"{admin}/why, {case}"] = editor.time([f"{admin}/why?url={quote(url)}"] * REPEATS)

    searches = {f"{api}/search": 400, f"{shop}/": 400, f"{api}/suggest": 100}
    files = ("market.csv", "feed.atom", "export.csv", "export.xlsx", "suggestions.json")
    searches |= {f"{shop}/{page}": 30 for page in ("market", "follow", *files)}
    for path, count in searches.items():
        figures[f"{path}?q="] = buyer.time(f"{path}?q={next(queries)}" for _ in range(count))
    for case, words, more in (
        ("in English", english, ""),
        ("by a found facet", queries, f"&f.origin={quote(ORIGINS[0])}"),
    ):
        for path in (f"{api}/search", f"{shop}/"):
            asked = (f"{path}?q={next(words)}{more}" for _ in range(200))
            figures[f"{path}?q=, {case}"] = buyer.time(asked)
    for path in (f"{api}/records/", f"{shop}/item?id=", f"{shop}/compare?id={ids[-1]}&id="):
        figures[path] = buyer.time(path + record_id for record_id in ids[:30])
    for path in ("/", f"{shop}/", f"{shop}/feed.atom", "/api/", "/_health", "/_metrics"):
        figures[path] = buyer.time([path] * REPEATS)

    tabs = ("", "settings", "review", "records", "lists", "filters", "searches", "manage")
    found = ("review?q=silk", "records?q=silk", f"record?id={ids[0]}")
    for path in ("/admin/", *(f"{admin}/{page}" for page in (*tabs, *found))):
        figures[path] = editor.time([path] * REPEATS)
    return figures | {f"{admin}/suggestions": editor.wait(f"{admin}/suggestions")}


def load(port: int, queries: Iterator[str]) -> dict[str, float]:
    def client(_: int) -> list[int]:
        visitor, statuses = Visitor(port), []
        while time.time() < end:
            statuses.append(visitor.ask(f"/api/{TOPIC}/search?q={next(queries)}")[0])
        return statuses

    end = time.time() + LOAD_SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses = [status for each in pool.map(client, range(CLIENTS)) for status in each]
    return {"per_s": len(statuses) / LOAD_SECONDS, "errors": len(statuses) - statuses.count(200)}


def measure(data: Path, records: int, crawled: int) -> None:
    folder = data / "search" / "ecom-zh"
    products = read_products(folder, ["id", "name", "price", "currency", *FACETS])[:records]
    queries, english = (
        cycle([quote(query["text"]) for query in read_lines(folder / f"{name}.jsonl.gz")])
        for name in ("query-log", "queries-translated")
    )
    with tempfile.TemporaryDirectory() as scratch, serving(shop_page, 10) as web:
        home = make_home(
            Path(scratch),
            keywords=["silk"],
            seeds=web.urls,
            fields={name: {"facet": True} for name in FACETS},
            crawl={"delay": 0, "max_pages": crawled},
        )
        write_inputs(home.root, products)
        page, label = f"{web.urls[0]}/", f"{len(products)} imported, {crawled} crawled"
        report(label, commands(home, page))
        with site(home) as port:
            report(label, pages(port, queries, english, [p["id"] for p in products[:40]], page))
            with start_crawl(home) as crawl:
                report(f"{label}: {CLIENTS} clients during a crawl", load(port, queries))
                crawl.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    args = parser.parse_args()
    for size in args.sizes:
        measure(args.data, size, size // 20)


if __name__ == "__main__":
    main()
