"""A long crawl of many slow hosts, some failing: delays, memory, and whether it slows down.

With --workers, that many processes share the PostgreSQL in TUSSAH_DATABASE_URL, which must not
yet hold the topic `bench`. Linux only, since memory is read from /proc.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks.loopback import make_home, serving, shop_page, start_crawl
from benchmarks.memory import megabytes


def flaky_shops(urls: list[str], site: int, path: str) -> tuple[int, bytes]:
    """One site in 25 is down, and another in 25 fails now and then."""
    if site % 25 == 23 or (site % 25 == 24 and hash(path) % 10 == 0):
        return 503, b""
    return shop_page(urls, site, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--hosts", type=int, default=50)
    parser.add_argument("--latency", type=float, default=0.1)
    parser.add_argument("--delay", type=float, default=0.05)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(flaky_shops, args.hosts, args.latency) as web,
    ):
        crawl = {"delay": args.delay, "max_pages": args.pages}
        home = make_home(Path(folder), keywords=["silk"], seeds=web.urls, crawl=crawl)
        began, peak = time.time(), 0.0
        crawls = [start_crawl(home) for _ in range(args.workers)]
        while any(crawl.poll() is None for crawl in crawls):
            peak = max(peak, sum(megabytes(crawl.pid) for crawl in crawls))
            time.sleep(0.5)
        seconds = time.time() - began

    by_site = defaultdict(list)
    for site, _, moment in web.hits:
        by_site[site].append(moment)
    times = [moment for _, path, moment in web.hits if path != "/robots.txt"]
    tenth = len(times) // 10
    rates = [round(tenth / (times[(n + 1) * tenth - 1] - times[n * tenth]), 1) for n in range(10)]
    figures = {
        "exit_codes": [crawl.returncode for crawl in crawls],
        "pages": len(times),
        "pages_per_s": round(len(times) / seconds, 1),
        "pages_per_s_by_tenth": rates,
        "shortest_gap": round(min(b - a for t in by_site.values() for a, b in pairwise(t)), 3),
        "peak_mb": round(peak),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
