"""Crawls that start by themselves, and checks that an editor asks for."""

import io
import json
import time
from contextlib import ExitStack, contextmanager
from decimal import Decimal

import pytest
from filelock import FileLock
from sqlalchemy import update
from warcio import StatusAndHeaders, WARCWriter

from crawler.frontier.freshness import due_pages, rescale_intervals
from crawler.jobs.options import Options
from crawler.store.pages import PageState
from crawler.store.runs import latest_runs
from crawler.store.writer import BatchWriter, Outcome
from index.backup import back_up
from index.catalog.tables import pages, runs
from tests.crawl.web import hub, product, wait_for
from tussah_core.errors import TussahError

pytestmark = pytest.mark.slow

HOUR = 3600


@contextmanager
def running(project, *command):
    with project.start("tussah", *command) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


def prices(project):
    return {name: one.price for name, one in project.records().items() if one.kind == "product"}


def test_servers_share_one_schedule_and_start_no_first_crawl(project):
    site, fresh = project.site({"/": product("one", 88)}), project.site()
    project.set(seeds=[site.url])
    project.crawl()
    unbegun = {"keywords": ["silk"], "seeds": [fresh.url]}
    project.home.topic_path("draft").write_text(json.dumps(unbegun))
    site.pages["/"] = product("one", 70)
    with project.database() as database, ExitStack() as stack:
        with database.write() as connection:
            connection.execute(update(runs).values(started=runs.c.started - 2 * HOUR))
            earlier = {name: pages.c[name] - 2 * HOUR for name in ("fetched", "due")}
            connection.execute(update(pages).values(earlier))
        project.set(crawl={"delay": 0, "every_hours": 1})
        for _ in range(2):
            stack.enter_context(running(project, "serve", "--port", "0"))
        wait_for(lambda: prices(project) == {"one": 70} and latest_runs(database)[0].stop_reason)
        assert len(latest_runs(database, 5)) == 2
    assert fresh.hits == []


def test_a_changed_interval_moves_planned_revisits(project):
    with project.database() as database:
        rescale_intervals(database, 24 * HOUR)
        writer, fetched = BatchWriter(database), time.time() - 2 * HOUR
        state = PageState("http://a.test/", "ok", fetched=fetched)
        state.interval, state.due = 24 * HOUR, fetched + 22 * HOUR
        writer.add(Outcome(state))
        writer.commit()
        for hours, count in ((24, 0), (1, 1), (12, 0)):
            rescale_intervals(database, hours * HOUR)
            assert len(due_pages(database, lambda url: None, None)) == count


def test_one_site_or_page_is_checked_now(project):
    sites = [project.site({"/": hub("/a"), "/a": product(name, 88)}) for name in ("one", "two")]
    project.set(seeds=[site.url for site in sites])
    project.crawl()
    for site, name in zip(sites, ("one", "two"), strict=True):
        site.pages["/a"] = product(name, 70)
    project.crawl("-a", f"refresh={sites[0].host}")
    assert prices(project) == {"one": 70, "two": 88} and not sites[1].hits
    project.crawl("-a", f"refresh={sites[1].url}/a")
    assert prices(project)["two"] == 70 and sites[1].paths == ["/robots.txt", "/a"]
    assert "nothing to check" in project.crawl("-a", "refresh=never.example", code=1)


@pytest.mark.parametrize("typed", ["", "yes", "shop.example/a", "ftp://shop.example/"])
def test_a_refresh_of_something_else_is_refused(typed):
    with pytest.raises(TussahError, match="refresh takes"):
        Options.parse({"refresh": typed})


def test_an_archive_keeps_its_dates_and_spares_newer_prices(project):
    for name, copies in {"new": {2024: 50, 2022: 30}, "old": {2023: 40}}.items():
        with (project.home.root / f"{name}.warc").open("wb") as file:
            writer = WARCWriter(file, gzip=False)
            for year, price in copies.items():
                record = writer.create_warc_record(
                    "https://shop.example/a",
                    "response",
                    io.BytesIO(product("twill", price).encode()),
                    http_headers=StatusAndHeaders(
                        "200 OK", [("Content-Type", "text/html")], "HTTP/1.1"
                    ),
                    warc_headers_dict={"WARC-Date": f"{year}-06-01T00:00:00Z"},
                )
                writer.write_record(record)
        assert "older than another copy" in project.run("tussah", "import", "trial", f"{name}.warc")
    record = project.records()["twill"]
    assert record.price == Decimal(50) and time.gmtime(record.last_seen)[:3] == (2024, 6, 1)


def test_a_home_that_cannot_be_written_gets_a_message(project):
    project.set(seeds=["http://127.0.0.1:1/"])
    (project.home.root / "data").write_text("")
    for command in (("scrapy", "crawl"), ("tussah", "report")):
        assert "Cannot use" in project.run(*command, "trial", code=1)


def test_a_backup_clears_away_those_that_were_killed(project, tmp_path_factory):
    place = tmp_path_factory.mktemp("backups")
    for name in ("killed", "running"):
        (place / f".unfinished-{name}" / "home").mkdir(parents=True)
        (place / f".unfinished-{name}" / "backup.lock").touch()
    with FileLock(place / ".unfinished-running" / "backup.lock"):
        back_up(project.home, place / "copy")
    assert {path.name for path in place.iterdir()} == {".unfinished-running", "copy"}


def test_an_announced_feed_and_a_lifted_ban_are_noticed_by_the_next_crawl(project):
    head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    site = project.site({"/": hub("/a", head=head), "/a": product("one"), "/b": product("two")})
    site.pages["/rss"] = '<rss version="2.0"><channel></channel></rss>'
    project.set(seeds=[site.url])
    project.crawl()
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /a"
    project.crawl("-a", f"refresh={site.url}/a")
    assert project.products() == set()

    item = f"<item><title>Silk</title><link>{site.url}/b</link></item>"
    site.pages |= {"/robots.txt": "", "/rss": f'<rss version="2.0"><channel>{item}</channel></rss>'}
    project.crawl()
    assert project.products() == {"one", "two"} and "/" not in site.paths
