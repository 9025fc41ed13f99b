"""The sample web, crawled once for real under a topic that knows none of the trade's words."""

import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from crawler.jobs.proposals import propose_words
from crawler.sample.web import build_web
from index.collection import Collection
from index.duplicates.groups import copies
from index.duplicates.offers import offers
from index.ranking.signals import LINK_SHARE
from index.ranking.store import best_hubs
from index.search.request import SearchRequest
from index.writing import edits
from tussah.cli import main
from tussah_core.topic.home import Home

TOPIC = "keywords: [丝绸, 真丝, 桑蚕丝, silk]\nseeds: [sample]\ncrawl: {delay: 0}\n"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    root = tmp_path_factory.mktemp("home")
    (root / "topics").mkdir()
    (root / "topics" / "silk.yaml").write_text(TOPIC, encoding="utf-8")
    (root / "scrapy.cfg").write_text("[settings]\ndefault = crawler.settings\n")
    subprocess.run([sys.executable, "-m", "scrapy", "crawl", "silk"], cwd=root, check=True)
    return Home(root)


@pytest.fixture
def collection(crawled):
    with closing(Collection(crawled, "silk")) as collection:
        yield collection


@pytest.fixture(scope="module")
def truth():
    truth = build_web().truth
    return truth | {f"{url}?from=list": page for url, page in truth.items()}


def hits(collection, query):
    return collection.search(SearchRequest(query, size=20, explain=True)).hits


def test_reposts_are_grouped_and_different_products_are_not(collection, truth):
    shown = list(collection.records.where())
    stories = [truth[r.url].repost_of or r.url for r in shown if r.kind == "article"]
    assert len(stories) == len(set(stories))
    assert any(record.similar for record in shown if record.kind == "article")
    for record in (one for one in shown if one.similar and one.kind == "product"):
        assert {one.name for one in copies(collection.database, record)} == {record.name}


def test_offers_are_the_same_goods_at_other_sellers(collection, truth):
    products = [record for record in collection.records.where() if truth[record.url].sku]
    linked = 0
    for product in products:
        same = {p.id for p in products if truth[p.url].sku == truth[product.url].sku}
        assert {offer.id for offer in offers(collection.database, product)} == same - {product.id}
        linked += len(same) > 1
    assert linked > 10


def test_links_add_a_modest_part_to_scores(collection):
    found = hits(collection, "真丝围巾")
    shares = [hit.explanation["links"] / (hit.score - hit.explanation["links"]) for hit in found]
    assert 0 < min(shares) < max(shares) <= LINK_SHARE
    assert all("围巾" in hit.record.name for hit in found[:5])


def test_the_best_hub_is_a_listing(collection, truth):
    assert truth[best_hubs(collection.database, 1)[0]].kind == "listing"


def test_clicks_raise_a_result_and_explain_it(collection):
    before = [hit.record.id for hit in hits(collection, "睡衣")]
    for visitor in range(10):
        collection.signals.clicked(collection.words("睡衣"), before[4], 5, str(visitor))
    collection.signals.refresh()
    first = hits(collection, "睡衣")[0]
    assert first.record.id == before[4]
    assert first.explanation["clicks"] > 0


def test_no_copy_takes_the_place_of_a_hidden_record(collection):
    best = next(record for record in collection.records.where() if record.similar)
    total = collection.search(SearchRequest()).total
    edits.hide(collection.database, best.id)
    collection.update()
    assert collection.search(SearchRequest()).total == total - 1


def test_words_are_proposed_from_pages_and_searches_until_accepted(crawled, collection):
    for visitor in "uvw":
        collection.search(SearchRequest("莨纱"), visitor)
    collection.search(SearchRequest("缂锦"), "u")
    collection.signals.refresh()
    crawled.topic_path("silk").write_text(TOPIC + "dictionary: [姆米]\n", encoding="utf-8")
    proposed = {proposal.word: proposal for proposal in propose_words(crawled, "silk")}
    charmeuse = proposed["素绉缎"]
    assert charmeuse.pieces == ["素", "绉", "缎"]
    assert charmeuse.pages >= 10
    assert "素绉缎" in charmeuse.examples[0]
    assert proposed["莨纱"].visitors == 3
    assert proposed.keys().isdisjoint(["姆米", "绉缎", "缂锦"])


def test_the_command_lists_pages_and_hubs(crawled, monkeypatch):
    monkeypatch.chdir(crawled.root)
    output = CliRunner().invoke(main, ["rank", "silk", "--top", "2"]).output
    assert output.count("http://127.0.0.1") == 4


def test_the_command_before_any_crawl(home, database):
    assert "scrapy crawl trial" in CliRunner().invoke(main, ["rank", "trial"]).output
    assert "no topic" in CliRunner().invoke(main, ["rank", "trail"]).output
    assert not (home.root / "data" / "trail").exists()
