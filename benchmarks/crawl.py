"""The whole crawl's speed beside a bare Scrapy spider and the stock stack, in one run.

The data folder holds crawl/ (two link graphs and topics.jsonl) and shops/. Times run from starting
the process to its exit, when search is up to date. On a graph, every crawler fetches the same
number of pages. On shops, each starts at the home pages and goes on until it is done.
"""

import argparse
import html
import json
import lzma
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.loopback import TOPIC, Pages, make_home, serving, start_crawl
from benchmarks.saved_shops import pages_of, shop_topics
from index.catalog.database import Database
from index.catalog.records import Records

PAGE = "<!doctype html><head><title>{0}</title></head><body><main><h1>{0}</h1>{1}</main></body>"
GRAPHS = ("wiki", "mdn-zh")
GRAPH_PAGES = 3000


class Job(NamedTuple):
    name: str
    pages: Pages
    keywords: list[str]
    starts: list[str]  # Paths, on each site.
    sites: int = 1
    budget: int = 0  # For no limit.


def graph(data: Path, name: str) -> Job:
    """With the first topic listed for the graph."""
    with lzma.open(data / "crawl" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as file:
        pages = [
            PAGE.format(html.escape(p["title"]), p["body"]).encode() for p in map(json.loads, file)
        ]
    topics = map(json.loads, (data / "crawl" / "topics.jsonl").read_text("utf-8").splitlines())
    topic = next(topic for topic in topics if topic["graph"] == name)

    def serve(urls: list[str], site: int, path: str) -> tuple[int, bytes]:
        return 200, pages[int(path[3:])]

    starts = [f"/p/{page}" for page in topic["seeds"]["near"]]
    return Job(name, serve, topic["keywords"], starts, budget=GRAPH_PAGES)


def jobs(data: Path, names: list[str]) -> Iterator[Job]:
    for name in names:
        if name in GRAPHS:
            yield graph(data, name)
            continue
        kind, _, wanted = name.partition(":")
        for topic in shop_topics(data / "shops" / kind):
            if wanted in ("", topic["name"]):
                files, title = topic["files"], f"{kind}:{topic['name']}"
                yield Job(title, pages_of(files), topic["keywords"], ["/"], len(files))


def time_one(crawler: str, job: Job) -> tuple[float, int, int | None]:
    """Seconds, requests and records kept."""
    with tempfile.TemporaryDirectory() as folder, serving(job.pages, job.sites) as web:
        seeds = [url + path for url in web.urls for path in job.starts]
        began = time.perf_counter()
        if crawler == "tussah":
            crawl: dict[str, object] = {"delay": 0}
            if job.budget:  # Long tunnels, or it would rightly stop before the others.
                crawl |= {"max_pages": job.budget, "tunneling": "fixed", "tunnel_steps": 100}
            scope = {"allow": [f"{url}/*" for url in web.urls]}
            topic = {"keywords": job.keywords, "seeds": seeds, "crawl": crawl, "scope": scope}
            home = make_home(Path(folder), **topic)
            if start_crawl(home).wait():
                sys.exit("The crawl failed.")
            seconds = time.perf_counter() - began
            with closing(Database.open(home, TOPIC)) as database:
                kept = Records(database).count()
        else:
            order = json.dumps({"seeds": seeds, "keywords": job.keywords, "pages": job.budget})
            command = [sys.executable, "-m", "benchmarks.crawl_peers", crawler, order]
            output = subprocess.run(command, check=True, capture_output=True).stdout
            seconds, kept = time.perf_counter() - began, int(output) if output else None
    return seconds, len(web.hits), kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--sites",
        nargs="+",
        default=[*GRAPHS, "mirrors", "software"],
        help="graphs, folders of shops, or single topics such as mirrors:tea",
    )
    parser.add_argument("--crawlers", nargs="+", default=["bare", "tussah"], help="also: stock")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    for job in jobs(args.data, args.sites):
        rounds = [[time_one(name, job) for name in args.crawlers] for _ in range(args.rounds)]
        for name, runs in zip(args.crawlers, zip(*rounds, strict=True), strict=True):
            times, requests, kept = zip(*runs, strict=True)
            figures = {
                "seconds": round(median(times), 2),
                "range": [round(min(times), 2), round(max(times), 2)],
                "requests": median(requests),
                "kept": kept[0],
            }
            print(json.dumps({"site": job.name, "crawler": name} | figures), flush=True)


if __name__ == "__main__":
    main()
