"""Time per page and memory as the frontier grows, on a generated web.

    python -m benchmarks.focus_frontier [--urls 10000 1000000] [--new-links 40] [--hosts 2000]

A crawl runs until each number of URLs is queued. The CPU time of `take` and `observe` is then
averaged over 15% more pages, which pays for one round of learning.
"""

import argparse
import json
import resource
import sys
import time
from collections import deque
from dataclasses import replace
from random import Random

from crawler.focus import Features, Focus
from crawler.focus.featurizer import Featurizer
from crawler.page.reading import read_page
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

LINKS = 50
BUSY_HOSTS = 30
TOPIC = Topic(keywords={f"topic{letter}": 1.0 for letter in "abcdefgh"})


class Web:
    """Endless pages of 1,000 words, of which a third are on topic."""

    def __init__(self, hosts: int, new_links: int) -> None:
        self._chance, self._hosts, self._new_links = Random(0), hosts, new_links
        self._urls = [f"http://host{n}.example/" for n in range(LINKS)]
        self._featurizer = Featurizer(TOPIC)
        self._pages = [self._make(on_topic=n % 3 == 0) for n in range(300)]
        self.seeds = self._urls[:3]

    def _make(self, on_topic: bool) -> Features:
        words = [f"w{int(50_000 ** self._chance.random())}" for _ in range(1000)]
        if on_topic:
            words[::20] = self._chance.choices(list(TOPIC.keywords), k=50)
        for link in range(LINKS):
            words[link * 20 + 3] = f'<a href="/{link}">{words[link * 20 + 3]}</a>'
        body = f"<p>{' '.join(words)}</p>".encode()
        return self._featurizer.features(read_page(self._urls[0], body, "text/html"))

    def fetch(self, url: str) -> Features:
        known = self._chance.sample(self._urls, LINKS - self._new_links)
        for link in range(self._new_links):
            host = (
                host_of(url) if link % 4 else f"host{self._chance.randrange(self._hosts)}.example"
            )
            known.append(f"http://{host}/section-{link % 7}/some-page-name-{len(self._urls)}.html")
            self._urls.append(known[-1])
        return replace(self._chance.choice(self._pages), urls=known)


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--urls", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--new-links", type=int, default=40, help=f"of {LINKS} on each page")
    parser.add_argument("--hosts", type=int, default=2000)
    args = parser.parse_args()
    web, focus = Web(args.hosts, args.new_links), Focus(TOPIC, lambda url: True)
    for url in web.seeds:
        focus.add(url)
    busy: deque[str] = deque(maxlen=BUSY_HOSTS)

    def step() -> float:
        began = time.process_time()
        url = focus.take(busy) or focus.take(())
        chosen = time.process_time()
        assert url
        busy.append(host_of(url))
        features = web.fetch(url)
        fetched = time.process_time()
        focus.observe(url, features, "article")
        return chosen - began + time.process_time() - fetched

    pages = 0
    for size in sorted(args.urls):
        while focus.queued < size:
            step()
            pages += 1
        memory = peak_megabytes()
        seconds = [step() for _ in range(max(50, pages * 3 // 20))]
        figures = {
            "queued": size,
            "fetched": pages,
            "ms_per_page": round(1000 * sum(seconds) / len(seconds), 2),
            "longest_ms": round(1000 * max(seconds)),
            "peak_mb": memory,
        }
        pages += len(seconds)
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
