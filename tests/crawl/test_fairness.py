import threading

import pytest

from crawler.frontier.freshness import make_due_now
from crawler.frontier.hosts import Hosts
from tests.crawl.web import hub, product, wait_for
from tussah_core.messages import Message

pytestmark = pytest.mark.slow

PLAIN_HOME = "<title>Welcome</title><h1>Welcome</h1><a href='/all'>Products</a>"


def shop(project, name, size, home=PLAIN_HOME):
    goods = {f"/item/{n}": product(f"{name}{n}") for n in range(size)}
    listing = "".join(f"<p><a href='{path}'>No. {n}</a>" for n, path in enumerate(goods))
    return project.site({"/": home, "/all": f"<title>Products</title>{listing}", **goods})


def items(site):
    return sum(path.startswith("/item/") for path in site.paths)


def test_small_shops_get_their_share_beside_a_big_one(project):
    big = shop(project, "big", 500, hub(*(f"/item/{n}" for n in range(500))))
    small = [shop(project, letter, 5) for letter in "abcde"]
    project.set(seeds=[site.url for site in (big, *small)], crawl={"delay": 0, "max_pages": 90})
    project.crawl()
    assert list(map(items, small)) == [5] * 5
    assert items(big) == 90 - 1 - 5 * 7


def test_revisits_favour_neither_the_biggest_shop_nor_hosts_that_gave_nothing(project):
    others = [project.site({"/": "<title>Weather</title><p>Rain.</p>"}) for _ in range(12)]
    home = hub("/all", *(other.url for other in others))
    big, small = shop(project, "big", 30, home), shop(project, "small", 3)
    project.set(
        seeds=[big.url, small.url], scope={"allow": [s.host for s in (big, small, *others)]}
    )
    project.crawl()
    assert all("/" in other.paths for other in others)
    with project.database() as database:
        make_due_now(database, "all")
    project.set(crawl={"delay": 0, "max_pages": 24})
    project.crawl()
    assert items(small) == 3 and items(big) >= 17


@pytest.mark.parametrize("answers", [{}, {"/robots.txt": ""}], ids=["at once", "after robots.txt"])
def test_hanging_hosts_leave_connections_for_the_others(project, answers):
    """The hanging hosts are let go only when the healthy shop has been asked for everything."""
    over = threading.Event()
    healthy = shop(project, "good", 20)
    hanging = [project.site({"*": lambda _: over.wait(120) and None} | answers) for _ in range(70)]
    seeds = [f"{site.url}/{n}" for site in hanging for n in range(2)]
    project.set(seeds=[*seeds, healthy.url], crawl={"delay": 0, "max_pages": 500})
    with project.start("scrapy", "crawl", "trial", "-s", "DOWNLOAD_TIMEOUT=0") as crawl:
        try:
            wait_for(lambda: items(healthy) == 20)
        finally:
            over.set()
            crawl.communicate(timeout=120)
    assert crawl.returncode == 0 and len(project.products()) == 20


def test_silent_hosts_hold_a_quarter_of_the_connections_and_new_ones_half():
    hosts = Hosts(0, set())
    hosts.connections = 16

    def ask(*names):
        asked = []
        for name in names:
            if not hosts.is_crowded_out(name):
                hosts.start(name, 0)
                asked.append(name)
        return asked

    for _ in range(2):
        hosts.answered(*ask("good"), 0)
    hanging = ask(*map(str, range(100)))
    assert len(hanging) == 8 and ask("new", "good") == ["good"]
    for name in hanging:
        hosts.failed(name, 0, Message("fetch.no_connection"), 1, None, silent=True)
    assert len(ask(*hanging)) == 4 and ask("new", "good") == ["new", "good"]
    hosts.answered(hanging[0], 0)
    assert ask(*hanging[4:]) == [hanging[4]]
