import math
import resource
import signal
import sys
import time
from collections import Counter
from contextlib import closing

import pytest

from crawler.store.runs import request_stop
from index.collection import Collection
from index.search.request import SearchRequest
from tests.crawl.web import Project, fetches, hub, product_in_tree, wait_for
from tussah_core.processes import Limits, Worker, WorkFailed

pytestmark = pytest.mark.slow

COUNT = 120
ALL = {f"n{n}" for n in range(COUNT)}


@pytest.fixture
def shop(project):
    """Each product is reached through one other only, so a lost link loses products."""

    def page(hit):
        time.sleep(0.03 if len(site.hits) <= site.quick_hits else 0.5)
        return product_in_tree(hit.path, COUNT)

    site = project.site({"/": hub("/p/0"), "/robots.txt": "", "*": page})
    site.quick_hits = math.inf  # It slows down after so many, lest a crawl outrun the test.
    project.set(seeds=[site.url], crawl={"delay": 0.02})
    return site


def test_a_crawl_survives_every_way_of_ending(project, shop, tmp_path_factory):
    def let_fetch(crawl):
        shop.quick_hits = len(shop.hits) + 15
        wait_for(lambda: len(shop.hits) >= shop.quick_hits or crawl.poll() is not None)

    def interrupt(how):
        # A request must not time out, and be made again, while `meddle` holds the crawl still.
        with project.start("scrapy", "crawl", "trial", "-s", "DOWNLOAD_TIMEOUT=600") as crawl:
            let_fetch(crawl)
            how(crawl)
            return crawl.communicate()[0]

    def kill(crawl):
        latest = shop.url + shop.paths[-1]
        wait_for(lambda: project.state(latest))  # Pages are saved as the crawl goes.
        let_fetch(crawl)
        crawl.kill()

    def meddle(crawl):
        crawl.send_signal(signal.SIGSTOP)  # So that it is still running however slow we are.
        try:
            assert "already being crawled" in project.run("scrapy", "crawl", "trial", code=1)
            project.run("tussah", "backup", str(copy))
        finally:
            crawl.send_signal(signal.SIGCONT)
        with project.database() as database:
            request_stop(database)

    copy = tmp_path_factory.mktemp("backup") / "home"
    assert "again to go on" in interrupt(lambda crawl: crawl.send_signal(signal.SIGINT))
    interrupt(kill)
    # How many these are depends on the disk, since a slow commit postpones the next.
    unsaved = [url for url in fetches([shop]) if not project.state(url)]
    assert "it was asked to" in interrupt(meddle)
    shop.quick_hits = math.inf
    project.run("scrapy", "crawl", "trial")
    assert project.products() == ALL
    every_page = [f"{shop.url}/", *(f"{shop.url}/p/{n}" for n in range(COUNT))]
    assert fetches([shop]) == Counter(every_page + unsaved)

    with closing(Project(copy)) as restored:
        assert 10 < len(restored.products()) < COUNT
        restored.set(seeds=[shop.url])
        restored.crawl()
        with closing(Collection(restored.home, "trial")) as collection:
            assert collection.search(SearchRequest("mulberry")).total == COUNT


def test_a_full_disk_stops_the_crawl_and_loses_nothing(project, shop):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    shop.quick_hits = 15
    with project.start("scrapy", "crawl", "trial", preexec_fn=little_room) as crawl:
        output = crawl.communicate()[0]
    assert crawl.returncode == 1
    assert "disk" in output and "Traceback" not in output
    assert 1 < len(shop.hits) < COUNT
    shop.quick_hits = math.inf
    project.crawl()
    assert project.products() == ALL


def test_bad_work_costs_only_itself():
    # The factory, `eval`, makes the worker: a function that evaluates whatever it is sent.
    with Worker(eval, "lambda code: eval(code)", limits=Limits(seconds=2)) as worker:
        bad = {"1 / 0": "ZeroDivisionError", "sum(range(10**12))": "took over 2 s"}
        if sys.platform == "linux":
            bad["bytearray(3 << 30)"] = "memory"
        futures = [(worker.submit(code), worker.submit("6 * 7"), bad[code]) for code in bad]
        for failing, following, cause in futures:
            with pytest.raises(WorkFailed, match=cause):
                failing.result()
            assert following.result() == 42
