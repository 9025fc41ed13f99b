import csv
import io
import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from index.engines.protocol import Unavailable
from tests.site.conftest import MARKUP
from webapp.site import downloads, product

ATOM = {"a": "http://www.w3.org/2005/Atom"}
ODD_ID = urlencode({"id": f"../{MARKUP}"})


def get(client, url, status=200, **options):
    response = client.get(url, follow_redirects=True, **options)
    assert response.status_code == status
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def href(page, selector):
    return page.css_first(selector).attributes["href"]


def total(page):
    return int(texts(page, "h1 span")[0].split()[0])


def table(response):
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))


def test_a_broken_topic_leaves_the_others_serving(client, app):
    assert texts(get(client, "/"), ".topic h2") == ["Tea", "empty", "broken"]
    assert str(app.extensions["home"].root) not in get(client, "/broken/", 503).html
    for page in (get(client, "/empty/"), get(client, "/broken/", 503)):
        assert not re.search("scrapy|tussah [a-z]", page.text())
    get(client, "/nowhere/", 404)


def test_every_count_is_the_total_after_following_its_link(client):
    page = get(client, "/tea/?q=龙井&price_min=30&sort=-price&page=2")
    options = page.css(".facet li a")
    assert len(options) == 3 + 9 + 5 + 2
    for option in options:
        assert total(get(client, option.attributes["href"])) == int(
            option.css_first("small").text()
        )
    bars = page.css(".chart a")
    assert len(bars) > 3
    for bar in bars:
        count = int(bar.css_first("title").text().split()[-1])
        assert total(get(client, bar.attributes["href"])) == count


def test_a_price_bound_keeps_the_unit_that_was_shown_beside_it(client):
    page = get(client, "/tea/?q=oolong&f.origin=安溪")
    assert texts(page, ".facet h3")[0] == "Price ¥/kg"
    form = {
        box.attributes["name"]: box.attributes["value"] or "" for box in page.css("aside input")
    }
    for link in (href(page, ".chart a"), "/tea/?" + urlencode(form | {"price_max": 150})):
        narrowed = get(client, link)
        assert texts(narrowed, ".price") == ["¥100/kg"]
        assert "basis" not in narrowed.css(".chip")[-1].attributes["href"]
    assert "basis" not in href(get(client, f"/tea/?{urlencode(form)}"), ".chip")


def test_a_chip_removes_its_own_filter_only(client):
    page = get(
        client, "/tea/?q=龙井&f.origin=杭州&f.origin=安溪&max.weight=100&price_min=20&view=list"
    )
    assert texts(page, ".chip") == [
        "Remove filter Origin Hangzhou",
        "Remove filter Origin Anxi",
        "Remove filter Weight ≤ 100 g",
        "Remove filter Price ≥ ¥20",
    ]
    for at, chip in enumerate(page.css(".chip")):
        rest = texts(page, ".chip")
        del rest[at]
        after = get(client, chip.attributes["href"])
        assert texts(after, ".chip") == rest
        assert after.css_first(".hits.list")


def test_a_page_past_the_end_leads_to_the_last(client):
    page = get(client, "/tea/?q=龙井&sort=price&page=9")
    assert texts(page, ".price b") == ["¥410", "¥420", "¥430", "¥440", "¥450"]
    assert texts(page, ".pager a") == ["Previous", "1", "2", "3"]


def test_when_nothing_is_found_the_page_offers_ways_on(client):
    page = get(client, "/tea/?q=龙井&price_min=9000")
    assert texts(page, ".empty .primary") == ["Show 45 results without filters"]
    page = get(client, "/tea/?q=clay+龙井&exact=1")
    assert texts(page, ".empty > .chips a") == ["clay 2", "龙井 45"]
    assert "Hangzhou 15" in texts(page, ".browse a")


def test_a_product_page_has_tiers_history_and_offers(client):
    page = get(client, "/tea/item?id=pot")
    assert texts(page, ".tiers li") == ["¥750 < 10 pcs", "¥700 ≥ 10 pcs"]
    assert [text.split(": ")[1] for text in texts(page, "circle title")] == ["¥1,400", "¥700"]
    assert texts(page, "#offers .price") == ["$90 ≈ ¥630"]
    assert href(page, ".actions .primary") == "https://shop0.example/pot"
    assert texts(page, ".snapshot p") == ["Fired twice."]
    compared = get(client, href(page, "#offers .button"))
    assert texts(compared, "tbody tr:first-child td") == [
        "¥750 For 1 pc",
        "$90 ≈ ¥630 Lowest price",
    ]


def test_copies_are_one_result_that_leads_to_the_others(client):
    page = get(client, "/tea/?q=brewing")
    assert texts(page, ".more a") == ["1 similar"]
    assert len(get(client, href(page, ".more a")).css("#copies li")) == 1


def test_at_most_four_are_compared(client):
    page = get(client, "/tea/compare?" + "&".join(f"id=tea-{n}" for n in (3, 6, 9, 12, 15)))
    assert len(page.css("thead th")) == product.MAX_COMPARED
    assert "Weight" in texts(page, ".differs th")
    assert "Origin" not in texts(page, ".differs th")


def test_a_click_is_counted_and_stays_on_the_site(client, app, monkeypatch):
    tea, clicks = app.extensions["collections"].get("tea"), []
    monkeypatch.setattr(tea.signals, "clicked", lambda *click: clicks.append(click))
    link = href(get(client, "/tea/?q=green&sort=price&page=2"), ".hit h2 a")
    assert client.get(f"{link}&url=https://elsewhere.example/").location == "/tea/item?id=tea-21"
    client.head(link)
    assert clicks == [(tea.words("green"), "tea-21", 21, "127.0.0.1")]
    assert client.get("/tea/go?id=https://elsewhere.example/").status_code == 404


def test_the_market_sums_up_the_search(client):
    page = get(client, "/tea/market?q=龙井")
    assert texts(page, ".figures dd") == ["¥230", "¥120 – ¥340", "¥10 – ¥450", "45 / 45"]
    assert texts(page, ".medians tbody tr")[:3] == ["Hangzhou¥24015", "Yunnan¥23015", "Anxi¥22015"]
    rows = table(client.get("/tea/market.csv?q=龙井"))
    assert sum(int(row["count"]) for row in rows if row["table"] == "distribution") == 45
    trend = [(row["count"], row["median"]) for row in rows if row["table"] == "trend"]
    assert trend == [("31", "300")] * 10 + [("45", "230")]
    assert "has a price" in get(client, "/tea/market?q=brewing").text()


def test_the_feed_has_new_products_and_drops_but_no_rises(client):
    url = "/tea/feed.atom?q=龙井&price_min=300&price_max=320"
    response = client.get(url)
    feed = etree.fromstring(response.data)
    assert sorted(feed.xpath("a:entry/a:title/text()", namespaces=ATOM)) == [
        "Down from ¥600 to ¥300: 龙井 green tea no. 30",
        *(f"New: 龙井 green tea no. {n}" for n in (30, 31, 32)),
    ]
    assert len(set(feed.xpath("//a:id/text()", namespaces=ATOM))) == 5
    assert client.get(url, headers={"If-None-Match": response.headers["ETag"]}).status_code == 304


def test_an_export_has_the_results_in_order_up_to_the_limit(client, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_EXPORT", 25)
    rows = table(client.get("/tea/export.csv?q=龙井&sort=-price&page=2"))
    assert [row["id"] for row in rows] == [f"tea-{n}" for n in range(45, 20, -1)]
    assert json.loads(client.get("/tea/export.jsonl?q=brewing").data)["kind"] == "article"
    assert client.get("/tea/export.xlsx").data.startswith(b"PK")


def test_too_many_exports_at_once_are_turned_away(client, monkeypatch):
    monkeypatch.setattr(downloads, "EXPORTS_AT_ONCE", 0)
    assert texts(get(client, "/tea/export.csv", 429), "h1") == ["The site is busy"]


def test_an_engine_that_is_down_is_not_blamed_on_the_topic(client, app, monkeypatch):
    def fail(*_):
        raise Unavailable("search.internal cannot be reached")

    monkeypatch.setattr(app.extensions["collections"].get("tea"), "search", fail)
    page = get(client, "/tea/", 503)
    assert texts(page, "h1") == ["Search is down for the moment"]
    assert "search.internal" not in page.html


def test_a_browser_can_search_from_its_own_box(client):
    description = etree.fromstring(client.get(href(get(client, "/tea/"), "[rel=search]")).data)
    page, _, suggest = (
        t.replace("{searchTerms}", "gree") for t in description.xpath("//@template")
    )
    assert get(client, page).css_first("[name=q]").attributes["value"] == "gree"
    assert client.get(suggest).json[1][0].startswith("green")


@pytest.mark.parametrize(
    "url",
    [
        "/tea/?q=oddity",
        "/tea/?q=oddity&view=list",
        f"/tea/?{urlencode({'q': MARKUP, 'f.origin': MARKUP})}",
        f"/tea/?{urlencode({'f.' + MARKUP: 'x'})}",
        f"/tea/item?{ODD_ID}",
        f"/tea/compare?id=pot&{ODD_ID}",
        f"/tea/market?{urlencode({'q': 'oddity OR tea OR ' + MARKUP})}",
    ],
)
def test_crawled_and_typed_text_stays_text(client, url):
    response = client.get(url)
    page = LexborHTMLParser(response.text)
    assert "alert(1)" in page.body.text()
    assert not page.css("body script, [onerror], [style], style, script:not([src])")
    assert not page.css("[href^=javascript], [src^=javascript]")
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_crawled_text_stays_text_in_feeds_and_files(client):
    feed = etree.fromstring(client.get("/tea/feed.atom?q=oddity").data)
    assert feed.xpath("a:entry/a:title/text()", namespaces=ATOM) == [f"New: =oddity {MARKUP}"]
    for url in ("/tea/export.csv", "/tea/market.csv"):
        cells = [cell for row in table(client.get(url)) for cell in row.values()]
        assert f"'={MARKUP}" in cells
        assert not [cell for cell in cells if cell.startswith("=")]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("q=" + "a" * 301, "300 characters"), ("page=501", "10000"), ("price_min=x", "price_min")],
)
def test_a_request_past_a_limit_is_refused_with_the_cause(client, query, cause):
    assert cause in get(client, f"/tea/?{query}", 400).css_first(".notice").text()


KEYS = "q id n f.origin f.weight f.site min.weight max.origin price_min price_max page size sort"
PAGES = "", "item", "go", "compare", "market", "market.csv", "feed.atom", "suggestions.json"
VALUES = st.sampled_from(["0", "-1", "1", "1e300", "pot", "price", "\0", "tea"]) | st.text(
    max_size=4
)


@settings(max_examples=200)
@given(st.sampled_from(PAGES), st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3))
def test_no_address_gives_a_server_error(app, page, params):
    assert app.test_client().get(f"/tea/{page}", query_string=params).status_code < 500


def test_the_language_is_the_readers_choice_or_else_the_browsers(client):
    chinese = {"Accept-Language": "fr, zh-TW;q=0.8, en;q=0.5"}
    page = get(client, "/tea/?q=龙井&f.origin=杭州", headers=chinese)
    assert texts(page, "h1") == ["龙井 15 条结果"]
    response = client.get("/tea/" + href(page, ".language"), headers=chinese)
    assert "15 results" in response.text
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert texts(get(client, "/tea/", headers=chinese), ".brand") == ["Tea"]
