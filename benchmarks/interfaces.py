"""Times every command and page on a small and a ten times larger collection. Linux only.

The large one has 100,000 imported products from search/ecom-zh and 5,000 crawled pages of
generated shops. Commands report seconds and peak megabytes; pages report p50 and p95 in ms.
"""

import argparse
import json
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
from benchmarks.search_data import FACETS, read_lines, read_products, report, tussah
from tussah_core.topic.home import Home

PASSWORD = "only for this benchmark"
CLIENTS, LOAD_SECONDS = 32, 10


def command(home: Home, *arguments: str) -> list[float]:
    began = time.perf_counter()
    process = subprocess.Popen(tussah(*arguments), cwd=home.root, stdout=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
        peak = max(peak, megabytes(process.pid))
    if process.returncode:
        sys.exit(f"tussah {arguments[0]} failed.")
    return [round(time.perf_counter() - began, 2), round(peak)]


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

    def time(self, paths: Iterable[str]) -> list[float]:
        times = []
        for path in paths:
            began = time.perf_counter()
            if (status := self.ask(path)[0]) != 200:
                sys.exit(f"{path} answered {status}.")
            times.append(1000 * (time.perf_counter() - began))
        return [round(median(times), 1), round(quantiles(times, n=20, method="inclusive")[-1], 1)]


@contextmanager
def site(home: Home) -> Iterator[int]:
    subprocess.run(tussah("password"), cwd=home.root, input=PASSWORD.encode(), capture_output=True)
    serve = tussah("serve", "--port", "0")
    with subprocess.Popen(serve, cwd=home.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


def pages(
    port: int, queries: Iterator[str], ids: list[str], crawled: str
) -> dict[str, list[float]]:
    buyer, editor = Visitor(port), Visitor(port)
    editor.sign_in()
    api, shop, admin = f"/api/{TOPIC}", f"/{TOPIC}", f"/admin/topics/{TOPIC}"
    searches = {f"{api}/search": 400, f"{shop}/": 400, f"{api}/suggest": 100}
    searches |= {f"{shop}/{page}": 30 for page in ("market", "feed.atom", "export.csv")}
    figures = {
        path: buyer.time(f"{path}?q={next(queries)}" for _ in range(count))
        for path, count in searches.items()
    }
    for path in (f"{api}/records/", f"{shop}/item?id=", f"{shop}/compare?id={ids[-1]}&id="):
        figures[path] = buyer.time(path + record_id for record_id in ids[:30])
    for path in ("/", f"{shop}/?q=", f"{shop}/market?q=", "/_health", "/_metrics"):
        figures[path] = buyer.time([path] * 5)
    for page in ("", "settings", "review", "searches", "records", f"why?url={quote(crawled)}"):
        figures[f"{admin}/{page.partition('?')[0]}"] = editor.time([f"{admin}/{page}"] * 3)
    return figures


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
    queries = cycle([quote(query["text"]) for query in read_lines(folder / "query-log.jsonl.gz")])
    with tempfile.TemporaryDirectory() as scratch, serving(shop_page, 10) as web:
        home = make_home(
            Path(scratch),
            keywords=["silk"],
            seeds=web.urls,
            fields={name: {"facet": True} for name in FACETS},
            crawl={"delay": 0, "max_pages": crawled},
        )
        (home.root / "in.jsonl").write_text("\n".join(map(json.dumps, products)))
        seed = f"{web.urls[0]}/"
        commands = [
            ["--help"],
            ["check"],
            ["crawl", TOPIC, "-L", "ERROR"],
            ["import", TOPIC, "in.jsonl"],
            ["search", TOPIC, "真丝围巾"],
            ["extract", seed],
            *(["export", TOPIC, "--format", kind] for kind in ("jsonl", "csv")),
            ["export", TOPIC, "-o", "out.xlsx"],
            *([name, TOPIC] for name in ("reprocess", "reindex", "rank", "report")),
            ["explain", TOPIC, seed],
            ["backup", "copy"],
        ]
        label = f"{len(products)} imported, {crawled} crawled"
        report(label, {" ".join(line): command(home, *line) for line in commands})
        with site(home) as port:
            report(label, pages(port, queries, [p["id"] for p in products[:40]], seed))
            report(f"{label}: {CLIENTS} clients", load(port, queries))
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
