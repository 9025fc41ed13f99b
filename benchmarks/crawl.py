"""The whole crawl's speed beside a bare Scrapy spider and the stock stack, in one run.

The data folder holds crawl/ (two link graphs and topics.jsonl) and pages/ (saved pages). Times
run from starting the process to its exit, when search is up to date.
"""

import argparse
import gzip
import html
import json
import lzma
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path
from statistics import median

from selectolax.lexbor import LexborHTMLParser

from benchmarks.loopback import TOPIC, Pages, make_home, serving, start_crawl
from index.catalog.database import Database
from index.catalog.records import Records

PAGE = "<!doctype html><head><title>{0}</title></head><body><main><h1>{0}</h1>{1}</main></body>"
SHOP_WORDS = ["price", "product", "cart", "shop", "shipping", "商品", "价格", "产品"]
Job = tuple[Pages, list[str], list[int], int]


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

    return serve, topic["keywords"], topic["seeds"]["near"], 3000


def saved_pages(data: Path) -> Job:
    """Each saved page stands at many addresses, with a line of its own, linking only to those."""
    pages = []
    for truth in sorted(data.glob("pages/*/truth.json")):
        for name, page in json.loads(truth.read_text("utf-8")).items():
            body = gzip.decompress((truth.parent / "html" / f"{name}.html.gz").read_bytes())
            tree = LexborHTMLParser(body.decode(page["charset"], errors="replace"))
            for node in tree.css("base, iframe, frame, link, meta[http-equiv], meta[charset]"):
                node.decompose(recursive=False)
            for key in ("href", "data-href", "data-url"):
                for node in tree.css(f"[{key}]"):
                    node.attrs[key] = f"/p/{zlib.crc32(str(node.attrs.get(key)).encode()) % 5000}"
            pages.append(tree.html or "")

    def serve(urls: list[str], site: int, path: str) -> tuple[int, bytes]:
        if not path[3:].isdecimal():  # Such as a platform's list of products.
            return 404, b""
        n = int(path[3:])
        mark = "".join(chr(97 + int(digit)) for digit in str(n))
        return 200, pages[n % len(pages)].replace("</title>", f" {mark}</title>", 1).encode()

    return serve, SHOP_WORDS, [0, 1, 2], 1500


def time_one(crawler: str, job: Job) -> tuple[float, int, int | None]:
    """Pages per second, pages fetched and pages kept."""
    pages, keywords, starts, budget = job
    with tempfile.TemporaryDirectory() as folder, serving(pages) as web:
        seeds = [f"{web.urls[0]}/p/{start}" for start in starts]
        began = time.perf_counter()
        if crawler == "tussah":
            # Long tunnels, or it would rightly stop before it has fetched as much as the others.
            crawl = {"delay": 0, "max_pages": budget, "tunneling": "fixed", "tunnel_steps": 100}
            scope = {"allow": [f"{web.urls[0]}/*"]}
            home = make_home(Path(folder), keywords=keywords, seeds=seeds, crawl=crawl, scope=scope)
            if start_crawl(home).wait():
                sys.exit("The crawl failed.")
            seconds = time.perf_counter() - began
            with closing(Database.open(home, TOPIC)) as database:
                kept = Records(database).count()
        else:
            order = json.dumps({"seeds": seeds, "keywords": keywords, "pages": budget})
            command = [sys.executable, "-m", "benchmarks.crawl_peers", crawler, order]
            output = subprocess.run(command, check=True, capture_output=True).stdout
            seconds, kept = time.perf_counter() - began, int(output) if output else None
    return len(web.hits) / seconds, len(web.hits), kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sites", nargs="+", default=["wiki", "mdn-zh", "pages"])
    parser.add_argument("--crawlers", nargs="+", default=["bare", "stock", "tussah"])
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    for site in args.sites:
        job = saved_pages(args.data) if site == "pages" else graph(args.data, site)
        rounds = [{name: time_one(name, job) for name in args.crawlers} for _ in range(args.rounds)]
        for name in args.crawlers:
            rate = round(median(each[name][0] for each in rounds), 1)
            _, fetched, kept = rounds[0][name]
            figures = {"pages_per_s": rate, "fetched": fetched, "kept": kept}
            print(json.dumps({"site": site, "crawler": name} | figures), flush=True)


if __name__ == "__main__":
    main()
