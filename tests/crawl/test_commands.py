"""The main job on the sample web, and the commands around a crawl."""

import io
import json
from concurrent.futures import Future
from contextlib import closing
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.report.account import _replay, account
from crawler.sample.web import build_web
from crawler.store.focus_state import FocusState, as_crawled
from crawler.store.pages import page_state
from index.catalog.database import Database
from tests.crawl.web import Project, Reply, hub, product


@pytest.fixture(scope="module")
def silk(tmp_path_factory):
    root = tmp_path_factory.mktemp("silk")
    with closing(Project(root)) as project:
        project.run("tussah", "init", ".")
        project.log = project.run("scrapy", "crawl", "silk", "-O", "items.jsonl")
        yield project


def exported(project):
    return [json.loads(line) for line in project.run("tussah", "export", "silk").splitlines()]


def test_the_sample_crawl_finds_the_silk_and_its_prices(silk):
    truth = build_web().truth
    wanted = {url for url, page in truth.items() if page.on_topic and page.kind == "product"}
    products = [record for record in exported(silk) if record["kind"] == "product"]
    kept = {record["url"] for record in products}
    assert len(kept & wanted) >= 0.95 * len(wanted)
    assert len(kept - wanted) <= 0.05 * len(wanted)
    for record in products:
        if record["url"] in wanted:
            price = truth[record["url"]].price
            assert (record["price"] and float(record["price"])) == (price and float(price))
    assert "sample data" in silk.log and "tussah serve" in silk.log
    items = (silk.home.root / "items.jsonl").read_text(encoding="utf-8").splitlines()
    assert len({json.loads(item)["url"] for item in items} & wanted) >= 0.9 * len(wanted)


def test_the_sample_crawl_presses_no_button_and_fetches_few_copies(silk):
    with closing(Database.open(silk.home, "silk")) as database:
        asked = [url for url in build_web().files if page_state(database, url)]
    assert not [url for url in asked if "add" in url]
    assert sum("from=list" in url for url in asked) < 15


@pytest.mark.parametrize("query", ["真丝", "silk"])
def test_search_is_up_to_date_when_the_crawl_exits(silk, query):
    answer = json.loads(silk.run("tussah", "search", "silk", query, "--json"))
    assert answer["total"] > 100 and answer["facets"]["weave"]


def test_explain_and_report(silk):
    url = next(record["url"] for record in exported(silk) if record["kind"] == "product")
    explained = silk.run("tussah", "explain", "silk", url)
    assert all(part in explained for part in ("It is in search", "Score: ", "Path", "allowance"))
    assert "Best hosts" in silk.run("tussah", "report", "silk")
    picture = ElementTree.parse(silk.home.data("silk") / "harvest.svg")
    assert len(picture.find("{*}polyline").get("points").split()) > 50


def test_a_replay_explains_as_a_checkpoint_of_the_same_pages_does(silk):
    folder = silk.home.data("silk")
    next(folder.glob("focus-*.npz")).unlink()
    with closing(Database.open(silk.home, "silk")) as database:
        topic = as_crawled(silk.home.topic("silk"), database)
        replayed = _replay(silk.home, topic)
        state = FocusState(folder, topic, database)
        state.checkpoint()
        saved = state.saved_explainer()
    assert "cut off" in {saved.explain(url).state for url in saved.urls}
    assert [url for url in saved.urls if replayed.explain(url) != saved.explain(url)] == []


def test_an_interrupted_explanation_ends_its_replay(project, monkeypatch):
    awaited = []

    def interrupt(future):
        awaited.append(future)
        raise KeyboardInterrupt

    monkeypatch.setattr(Future, "result", interrupt)
    with project.database() as database, pytest.raises(KeyboardInterrupt):
        account(project.home, project.home.topic("trial"), database, project.site().url)
    assert awaited[0].exception(timeout=60).code == "process.not_running"


def test_a_second_crawl_changes_nothing_and_real_seeds_replace_the_sample(silk):
    before = {record["id"] for record in exported(silk)}
    silk.run("scrapy", "crawl", "silk", "-a", "refresh=all")
    assert {record["id"] for record in exported(silk)} == before
    site = silk.site({"/": product("real")})
    assert "sample" not in silk.run("scrapy", "crawl", "silk", "-a", f"seeds={site.url}")
    assert [record["url"] for record in exported(silk)] == [site.url + "/"]


def test_mistakes_are_explained(project):
    assert "trial.yaml" in project.crawl(code=1)
    assert "trial" in project.run("scrapy", "crawl", "trail", code=1)
    assert "Unknown argument" in project.crawl("-a", "seed=x", code=1)
    assert project.run("scrapy", "list").split() == ["trial"]


def test_documents_bad_pages_and_examples(project):
    book, file = Workbook(), io.BytesIO()
    for row in (["Product", "Price"], ["Silk twill", 80], ["Silk satin", 95], ["Silk crepe", 70]):
        book.active.append(row)
    book.save(file)
    site = project.site(
        {
            "/": hub("/list.xlsx", "/broken.pdf", "/deep", "/good", "/wrong"),
            "/list.xlsx": Reply(
                file.getvalue(), headers={"Content-Type": "application/octet-stream"}
            ),
            "/broken.pdf": Reply(b"%PDF-1.4 oops", headers={"Content-Type": "application/pdf"}),
            "/deep": "<div>" * 100_000,
            "/good": product("good"),
            "/wrong": product("wrong"),
            "/unlinked": product("unlinked")
            .replace("Silk", "Fine")
            .replace("mulberry silk", "wool"),
        }
    )
    examples = {"on_topic": [site.url + "/unlinked"], "off_topic": [site.url + "/wrong"]}
    project.set(seeds=[site.url], scope={"types": ["html", "xlsx", "pdf"]}, examples=examples)
    log = project.crawl()
    assert project.products() == {"good", "unlinked", "twill", "satin", "crepe"}
    assert f"Could not read {site.url}/broken.pdf" in log and "2 unreadable" in log


def test_a_warc_is_classified_and_extracted(project):
    steel = product("bolt").replace("Silk fabric", "Steel").replace("mulberry silk", "steel")
    with (project.home.root / "pages.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for name, html in (("a", product("archived", 42, "/b")), ("steel", steel)):
            head = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            body, url = io.BytesIO(html.encode()), f"https://shop.example/{name}"
            writer.write_record(writer.create_warc_record(url, "response", body, http_headers=head))
    for _ in range(2):
        assert "Read 2 pages" in project.run("tussah", "import", "trial", "pages.warc.gz")
        assert [record.price for record in project.records().values()] == [42]
