"""A home's own item pipelines, on every path by which a page's records are stored."""

import json

import pytest
from sqlalchemy import delete

from index.catalog.database import upsert
from index.catalog.tables import labels
from tests.crawl.web import Reply, hub, product, wait_for

pytestmark = pytest.mark.slow

OWN = """
import asyncio, os
from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

ITEM_PIPELINES = {"own.Edit": 300}

class Edit:
    def open_spider(self):
        self.open = True

    def close_spider(self):
        self.open = False

    async def process_item(self, item):
        await asyncio.sleep(0.01)
        adapter = ItemAdapter(item)
        assert self.open
        if adapter["name"].endswith("dropped"):
            raise DropItem("unwanted")
        if adapter["name"].endswith("fragile") and "BREAK" in os.environ:
            raise ValueError("broken")
        adapter["name"] = "Our " + adapter["name"]
        adapter["brand"] = "Width " + adapter["fields"]["width"][0]
        adapter["url"] += "?ref=portal"
        return adapter.asdict() | {"extra": 1}
"""
WOOL = product("late").replace("Silk fabric", "Fine").replace("mulberry silk", "wool")


def shop(project):
    pages = {f"/{name}": product(name) for name in ("kept", "dropped", "fragile", "sold")}
    site = project.site(pages | {"/": hub(*pages, "/late"), "/late": WOOL})
    project.set(seeds=[site.url], fields={"width": {"unit": "cm"}})
    project.extend(OWN)
    return site


def assert_edited(project, *names):
    records = {name: r for name, r in project.records().items() if r.kind == "product"}
    assert set(records) == set(names)
    for record in records.values():
        assert record.name.count("Our ") == 1 and record.brand == "Width 114"
        assert record.url.endswith("?ref=portal")


def test_nothing_undoes_a_pipeline(project):
    site = shop(project)
    assert "pipelines dropped: 1" in project.crawl("-O", "items.jsonl")
    assert_edited(project, "kept", "fragile", "sold")
    feed = (project.home.root / "items.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["extra"] for line in feed] == [1, 1, 1]

    with project.database() as database, database.write() as connection:
        upsert(connection, labels, [{"url": site.url + "/late", "on_topic": True}])
    site.pages["/sold"] = Reply(status=410)
    project.set(dictionary=["habotai"])  # So the crawl begins by reading every page again.
    project.run("tussah", "crawl", "trial", "-a", "refresh=all")
    assert_edited(project, "kept", "fragile", "late")

    project.run("tussah", "reprocess", "trial")
    assert_edited(project, "kept", "fragile", "late")
    with project.database() as database, database.write() as connection:
        connection.execute(delete(labels))
    project.crawl()
    assert_edited(project, "kept", "fragile")


def test_a_pipeline_that_fails_costs_nothing_stored(project):
    site = shop(project)
    project.crawl()
    site.pages |= {"/fragile": product("fragile", 50), "/kept": product("kept", 50)}
    project.env["BREAK"] = "1"
    log = project.crawl("-a", "refresh=all", tracebacks=True)
    assert "ValueError: broken" in log and "a pipeline failed on: 1" in log
    assert "broken" in project.run("tussah", "reprocess", "trial", tracebacks=True)
    assert [project.records()[name].price for name in ("kept", "fragile")] == [50, 88]
    del project.env["BREAK"]
    project.crawl()
    assert project.records()["fragile"].price == 50


def test_an_item_that_cannot_be_stored_is_named(project):
    site = project.site({"/": hub("/a", "/b"), "/a": product("a"), "/b": product("b")})
    project.set(seeds=[site.url])
    project.extend("""
        ITEM_PIPELINES = {"own.Spoil": 1}
        class Spoil:
            def process_item(self, item):
                return item | {"price": "cheap"} if item["url"].endswith("a") else None
    """)
    log = project.crawl(tracebacks=True)
    assert "its price is 'cheap'" in log and "returned None" in log
    assert project.records() == {}


def test_a_page_is_not_stored_before_its_items(project):
    site = project.site({"/": product("slow")})
    project.set(seeds=[site.url])
    project.extend("""
        import asyncio, os, pathlib
        ITEM_PIPELINES = {"own.Hold": 300}
        class Hold:
            async def process_item(self, item):
                if not os.path.exists("held"):
                    await asyncio.sleep(1.5)  # Longer than the time between commits.
                    pathlib.Path("held").touch()
                    await asyncio.sleep(60)
                return item
    """)
    with project.start("scrapy", "crawl", "trial") as crawl:
        wait_for(lambda: (project.home.root / "held").exists())
        crawl.kill()
    assert project.state(site.url + "/") is None
    project.crawl()
    assert project.products() == {"slow"}


def test_a_backup_keeps_the_homes_own_code(project, tmp_path_factory):
    shop(project)
    copy = tmp_path_factory.mktemp("backup") / "home"
    project.run("tussah", "backup", str(copy))
    assert "class Edit" in (copy / "own.py").read_text()
