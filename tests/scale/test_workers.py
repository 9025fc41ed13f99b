"""Several crawl workers on one PostgreSQL catalog, and moving a home there."""

import json
import threading
import time
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import select

from index.catalog.records import Records
from index.catalog.tables import hosts, workers
from index.writing.edits import correct
from tests.crawl.web import Project, fetches, hub, product, product_in_tree, wait_for

HOSTS, PAGES, DELAY = 6, 40, 0.3


@pytest.fixture
def project(tmp_path):
    with closing(Project(tmp_path)) as project:
        yield project


def use(project, url, monkeypatch):
    project.env["TUSSAH_DATABASE_URL"] = url
    monkeypatch.setenv("TUSSAH_DATABASE_URL", url)


def shops(project, **crawl):
    """Each page is reached through one page of another host, so workers need each other's links."""

    def page(shop, path):
        return product_in_tree(path, PAGES, f"s{shop}", sites[(shop + 1) % HOSTS].url)

    sites = [
        project.site({"/": hub("/p/0"), "/robots.txt": "", "*": lambda hit, n=n: page(n, hit.path)})
        for n in range(HOSTS)
    ]
    project.set(seeds=[site.url for site in sites], crawl={"delay": DELAY} | crawl)
    return sites


def test_three_workers_one_killed_end_as_one_worker_does(project, postgres_url, monkeypatch):
    sites = shops(project, delay=0)
    project.crawl()
    alone = {name: (r.id, r.price) for name, r in project.records().items()}
    assert len(project.products()) == HOSTS * PAGES

    def lessees():
        with project.database() as database, database.read() as connection:
            return set(connection.scalars(select(hosts.c.worker))) - {None}

    use(project, postgres_url, monkeypatch)
    project.set(crawl={"delay": DELAY})
    for site in sites:
        site.hits.clear()
    with ExitStack() as stack:
        crawls = [stack.enter_context(project.start("scrapy", "crawl", "trial")) for _ in range(3)]
        for worker in crawls:
            stack.callback(worker.kill)
        wait_for(lambda: time.sleep(0.2) or len(lessees()) == 3)
        crawls[0].kill()
        for worker in crawls[1:]:
            output = worker.communicate(timeout=150)[0]
            assert worker.returncode == 0 and "no promising links" in output, output

    assert {name: (r.id, r.price) for name, r in project.records().items()} == alone
    assert min(gap for site in sites for gap in site.gaps) >= DELAY
    assert fetches(sites).total() - len(fetches(sites)) <= HOSTS
    assert json.loads(project.run("tussah", "search", "trial", "", "--json"))["total"] == len(alone)


def test_a_worker_learns_from_its_last_pages_before_it_stops(project, postgres_url, monkeypatch):
    """No listing shows these products, so their links are cut off until their pages are learned."""
    count = 200

    def page(hit):
        return product_in_tree(hit.path, count)

    use(project, postgres_url, monkeypatch)
    site = project.site({"/": hub("/p/0"), "/robots.txt": "", "*": page})
    project.set(seeds=[site.url], crawl={"delay": 0.01})  # With a delay, pages come one at a time.
    assert "no promising links" in project.crawl()
    assert len(project.products()) == count


def test_workers_share_one_budget(project, postgres_url, monkeypatch):
    use(project, postgres_url, monkeypatch)
    sites = shops(project, max_pages=100)
    with ExitStack() as stack:
        crawls = [stack.enter_context(project.start("scrapy", "crawl", "trial")) for _ in range(2)]
        for worker in crawls:
            stack.callback(worker.kill)
        assert all("page limit" in worker.communicate(timeout=150)[0] for worker in crawls)
    assert fetches(sites).total() == len(fetches(sites)) == 100


def test_migrate_moves_everything_and_backup_brings_it_back(
    project, postgres_url, monkeypatch, tmp_path_factory
):
    sites = shops(project, delay=0, max_pages=60)
    project.crawl()
    corrected = next(record for record in project.records().values() if record.price)
    with project.database() as database:
        correct(database, corrected.id, {"name": "Silk corrected"})
        history = Records(database).price_histories([corrected.id])
    before, fetched = project.run("tussah", "export", "trial"), set(fetches(sites))

    use(project, postgres_url, monkeypatch)
    assert "copied and verified" in project.run("tussah", "migrate")
    assert project.run("tussah", "export", "trial") == before
    with project.database() as database:
        assert Records(database).price_histories([corrected.id]) == history
    assert "already holds" in project.run("tussah", "migrate", code=1)

    project.set(crawl={"delay": 0})
    project.crawl()
    assert not fetched & set(fetches(sites))
    assert len(project.products()) == HOSTS * PAGES

    folder = tmp_path_factory.mktemp("backup")
    project.run("tussah", "backup", str(folder))
    on_postgres = project.run("tussah", "export", "trial")
    monkeypatch.delenv("TUSSAH_DATABASE_URL")
    assert Project(folder).run("tussah", "export", "trial") == on_postgres


def test_a_worker_that_joins_late_does_not_ask_again_for_what_failed(
    project, postgres_url, monkeypatch
):
    use(project, postgres_url, monkeypatch)
    quick = project.site({"/": hub("/p"), "/p": product("dropped")})
    held = project.site({"/": hub()})
    project.set(seeds=[quick.url, held.url])
    project.crawl()
    del quick.pages["/p"]
    joined = threading.Event()
    held.pages["/"] = lambda _: joined.wait(25) and hub()
    quick.hits.clear()

    def team_size():
        with project.database() as database, database.read() as connection:
            return len(connection.scalars(select(workers.c.id)).all())

    with ExitStack() as stack:
        first = stack.enter_context(project.start("scrapy", "crawl", "trial", "-a", "refresh=all"))
        stack.callback(first.kill)
        wait_for(lambda: time.sleep(0.2) or project.state(f"{quick.url}/p").misses)
        second = stack.enter_context(project.start("scrapy", "crawl", "trial"))
        stack.callback(second.kill)
        wait_for(lambda: time.sleep(0.2) or team_size() == 2)
        joined.set()
        for worker in (first, second):
            output = worker.communicate(timeout=150)[0]
            assert worker.returncode == 0, output
    assert quick.paths.count("/p") == 1 and project.records()["dropped"].unconfirmed
