"""What the pages say of a price in the query, and of words that no record has."""

from tests.site.test_pages import get, texts


def test_a_typed_price_is_a_chip_that_takes_it_out_of_the_query(client):
    for page in ("", "market"):
        shown = get(client, f"/tea/{page}?q=龙井 under $10&f.origin=杭州")
        chip = shown.css(".chips .chip")[-1]
        assert "Price ≤ $10" in " ".join(chip.text().split())
        after = get(client, chip.attributes["href"])
        assert after.css_first("input[name=q]").attributes["value"] == "龙井"
        assert texts(after, ".chips .chip") == ["Remove filter Origin Hangzhou"]
    assert "7 results" in get(client, "/tea/?q=龙井 under $10").css_first("h1").text()
    way_on = get(client, "/tea/?q=龙井 5元以下").css_first(".empty .primary")
    assert way_on.text() == "Show 45 results without filters"
    assert "45 results" in get(client, way_on.attributes["href"]).css_first("h1").text()


def test_partial_matches_are_named_and_kept_from_the_market_and_the_feed(client):
    results = get(client, "/tea/?q=jasmine green tea")
    assert results.css(".hits li") and "Missing: “jasmine”" in texts(results, ".notice")[0]
    market = get(client, "/tea/market?q=jasmine green tea")
    assert not market.css(".figures") and "Missing: “jasmine”" in texts(market, ".empty")[0]
    assert "缺少“jasmine”" in get(client, "/tea/follow?q=jasmine green tea&lang=zh").text()
    for page, sign in {"feed.atom": "<entry>", "market.csv": "all,"}.items():
        assert sign not in client.get(f"/tea/{page}?q=jasmine green tea").text
        assert sign in client.get(f"/tea/{page}?q=green tea").text
