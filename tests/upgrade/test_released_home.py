"""A home that release 0.1.0 made: catalog revision 0001, page features 1 and usage log 1.

It crawled a small shop twice through a proxy, imported a row and was searched once. An editor
corrected, hid and pinned a record each. `exported.jsonl` is what that release exported from it.
"""

import json
import tarfile
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest

from crawler.report.facts import report
from index.catalog.records import Records
from index.choices import variant_keys
from index.record import Variant
from index.usage.log import UsageLog
from index.writing.records import put_records
from tests.crawl.web import Project, product

SHOP = "http://shop.example"


@pytest.fixture
def old(tmp_path):
    with closing(Project(tmp_path)) as project:
        with tarfile.open(Path(__file__).with_name("home-0.1.0.tar.xz")) as archive:
            archive.extractall(tmp_path, filter="data")
        yield project


def assert_whole(old):
    before = map(json.loads, (old.home.root / "exported.jsonl").read_text("utf-8").splitlines())
    now = map(json.loads, old.run("tussah", "export", "trial").splitlines())
    for was, record in zip(before, now, strict=True):
        assert was.items() <= record.items()
    found = json.loads(old.run("tussah", "search", "trial", "silk", "--json"))
    assert found["total"] == 4 and found["hits"][0]["name"].endswith("pinned")


def test_it_opens_whole_and_can_be_reprocessed(old):
    assert_whole(old)
    cheaper = old.records()["cheaper"].id
    with old.database() as database:
        assert [p.price for p in Records(database).price_histories([cheaper])[cheaper, None]] == [
            88,
            70,
        ]
        facts = report(database, [])
    assert {problem.cause.text("zh") for problem in facts.problems} == {
        "网站返回了状态码 500。",
        "网站返回了状态码 404。",
        "该网站的 robots.txt 禁止抓取此页。",
    }
    assert facts.hosts[0].scripted == 1
    with closing(UsageLog(old.home.data("trial"))) as log:
        assert [each.query for each in log.top_searches()] == ["ribbon"]
    assert "It is in search" in old.run("tussah", "explain", "trial", f"{SHOP}/cheaper")
    old.run("tussah", "reprocess", "trial")
    assert_whole(old)


def assert_variants_join_the_history(database):
    records = Records(database)
    (record,) = (each for each in records.where() if each.url == f"{SHOP}/cheaper")
    for large in (95, 90):
        record.variants = [Variant({"Size": s}, Decimal(p)) for s, p in (("S", 70), ("L", large))]
        with database.write() as connection:
            put_records(connection, [record], "crawled")
    held = records.price_histories([record.id])
    prices = [[p.price for p in held[record.id, key]] for key in (None, *variant_keys(record))]
    assert prices == [[88, 70], [70], [95, 90]]


def test_its_prices_stay_when_a_record_gains_variants(old):
    with old.database() as database:
        assert_variants_join_the_history(database)


def test_its_crawl_goes_on(old):
    names = ("cheaper", "corrected", "hidden", "pinned")
    proxy = old.site({f"{SHOP}/{name}": product(name, 50) for name in names})
    old.env["SHOP_PROXY"] = proxy.url
    old.crawl("-a", "refresh=all")
    prices = {name: record.price for name, record in old.records().items()}
    assert prices == {"cheaper": 50, "corrected": 50, "pinned": 50, "imported": 12}
