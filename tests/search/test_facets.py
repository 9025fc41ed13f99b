"""Filters, facets, prices and paging."""

import random

import numpy as np
import pytest

from index.catalog.tables import records
from index.engines.protocol import Range
from index.engines.sorts import SORTS
from index.errors import BadRequest
from index.record import Record
from index.search.request import SearchRequest
from index.writing.records import change_records


@pytest.fixture
def stocked(shop):
    chance = random.Random(0)
    hosts = ["a.example", "www.b.example:81", "xa.example"]
    shop.add(
        *(
            Record(
                f"r{number}",
                f"https://{chance.choice(hosts)}/{number}",
                name=" ".join(chance.choices(["silk", "red", "scarf", "tie", "long"], k=4)),
                price=chance.choice([None, 88.2, chance.randrange(1, 3000)]),
                currency=chance.choice(["CNY", "CNY", "CNY", "USD"]),
                filetype=chance.choice([None, "pdf"]),
                fields={
                    "colour": chance.sample(["Red", "dark blue", "白"], chance.randrange(3)),
                    "width": [chance.choice(["90", "114", "140.5"])],
                },
            )
            for number in range(260)
        )
    )
    return shop


@pytest.mark.parametrize("query", ["", "silk tie", "sikl sofa tie", "silk site:a.example"])
def test_a_count_is_the_total_after_clicking_it(stocked, query):
    filters = {"colour": ["Red", "白"], "site": ["a.example"]}
    options = {"ranges": {"width": Range(100, None)}, "price_max": 2000}
    result = stocked.search(query, filters=filters, histogram=True, **options)
    assert list(result.facets) == ["colour", "width", "site", "kind", "source"]
    assert len(result.facets["colour"]) == 3
    for name, values in result.facets.items():
        for value, count, selected in values:
            assert (
                stocked.search(query, filters=filters | {name: [value]}, **options).total == count
            )
            assert selected == (value in filters.get(name, ()))
    assert 1 < len(result.histogram) <= 12
    for bar in result.histogram:
        clicked = options | {"price_min": bar.low, "price_max": bar.high}
        assert stocked.search(query, filters=filters, **clicked).total == bar.count


def test_conditions_in_the_query(stocked):
    everything = list(stocked.collection.records.where())
    for query, wanted in {
        "site:a.example": lambda r: r.site == "a.example",
        "site:https://B.example/": lambda r: r.site == "www.b.example:81",
        "site:example": lambda r: True,
        "-site:a.example": lambda r: r.site != "a.example",
        "site:a.example OR site:xa.example": lambda r: r.site.endswith("a.example"),
        "filetype:PDF": lambda r: r.filetype == "pdf",
        "colour:red": lambda r: "Red" in r.fields["colour"],
        '颜色："dark blue"': lambda r: "dark blue" in r.fields["colour"],
        "width:1.14m": lambda r: r.fields["width"] == ["114"],
        "width:100..": lambda r: r.fields["width"] != ["90"],
        "colour:green": lambda r: False,
    }.items():
        found = stocked.collection.matches(SearchRequest(query))
        assert len(found.keys) == sum(map(wanted, everything)), query


def test_a_filter_value_may_be_typed_in_another_unit(stocked):
    totals = [stocked.search(filters={"width": [v]}).total for v in ("114", "1.14 m", "114 m")]
    assert totals[0] == totals[1] > totals[2] == 0


def test_wrong_fields_are_named(stocked):
    with pytest.raises(BadRequest, match=r"no field 'size'.*colour"):
        stocked.search(filters={"size": ["L"]})
    with pytest.raises(BadRequest, match="no unit"):
        stocked.search(ranges={"colour": Range(1, 2)})


def test_prices_are_compared_in_one_currency(shop):
    offers = [("none", None, None), ("usd", 100, "USD"), ("low", 90, "CNY"), ("high", 900, "CNY")]
    shop.add(*(Record(name, price=price, currency=code) for name, price, code in offers))
    assert shop.ids(sort="price") == ["low", "high", "none", "usd"]
    assert shop.ids(sort="-price") == ["high", "low", "none", "usd"]
    assert (shop.search().prices.currency, shop.search().prices.partial) == ("CNY", True)
    shop.write_topic(prices={"currency": "CNY", "rates": {"USD": 7.1}})
    assert shop.ids(sort="price") == ["low", "usd", "high", "none"]
    assert shop.ids(price_min=710, price_max=710) == ["usd"]
    assert not shop.search().prices.partial


def test_prices_are_compared_in_the_unit_of_the_matches(shop):
    def offer(name, price, unit=None, **more):
        return Record(f"{name} {price}", name=name, price=price, currency="CNY", unit=unit, **more)

    red = {"colour": ["red"]}
    shop.add(*(offer("scarf", price) for price in (1, 2, 3, 4)), offer("satin roll", 5))
    shop.add(offer("satin", 100, "m", fields=red), offer("satin", 95, "yd", fields=red))
    assert shop.ids("satin", sort="price") == ["satin 100", "satin 95", "satin roll 5"]
    assert shop.ids("satin", price_max=101) == ["satin 100"]
    assert shop.ids("satin", price_max=101, basis="CNY/piece") == ["satin roll 5"]
    assert [shop.search(filters=f).prices.name for f in ({}, red)] == ["CNY/piece", "CNY/m"]
    assert shop.search(filters=red, price_max=200).total == 0
    assert shop.search(filters=red, price_max=200, basis="CNY/m").total == 2
    assert shop.search(price_max=200, basis="CNY/箱(12瓶/箱)").total == 0


@pytest.mark.parametrize("sort", SORTS)
def test_pages_show_each_match_once_in_the_order_of_the_export(stocked, sort, monkeypatch):
    monkeypatch.setattr(
        stocked.collection.signals, "boosts", lambda words, keys: {"links": keys % 7 / 10}
    )
    pages = [stocked.search("silk", sort=sort, page=page, size=30) for page in range(1, 9)]
    keys = [hit.key for page in pages for hit in page.hits]
    matches = stocked.collection.matches(SearchRequest("silk", sort=sort), ["width"])
    assert keys == matches.keys.tolist()
    assert len(set(keys)) == pages[0].total > 100


def test_signals_and_pins_change_the_order_but_not_the_matches(shop, monkeypatch):
    shop.add("silk one", "silk two", "silk three", "wool")
    signals = shop.collection.signals
    monkeypatch.setattr(signals, "boosts", lambda _, keys: {"clicks": np.where(keys == 2, 0.5, 0)})
    hits = shop.search("silk", explain=True).hits
    assert [hit.key for hit in hits] == [2, 1, 3]
    assert hits[0].explanation["clicks"] == pytest.approx(hits[0].score / 3)
    with shop.collection.database.write() as connection:
        change_records(connection, records.c.key > 2, pinned=True)
    shop.collection.update()
    assert shop.ids("silk") == ["silk three", "silk two", "silk one"]


def test_hot_words_weigh_more(shop, monkeypatch):
    shop.add("ties", "caps")
    assert shop.ids("ties OR caps") == ["ties", "caps"]
    monkeypatch.setattr(shop.collection.signals, "word_weights", lambda words: {"cap": 1.2})
    assert shop.ids("ties OR caps") == ["caps", "ties"]


def test_similar_products(shop):
    article = Record("article", kind="article", name="red silk scarf")
    shop.add("red silk scarf", "silk tie", "blue silk scarf", "hammer", article, Record("bare"))
    similar = shop.collection.similar(shop.collection.records.get("red silk scarf"))
    assert similar[0].id == "blue silk scarf"
    assert {record.id for record in similar} <= {"blue silk scarf", "silk tie"}
    assert shop.collection.similar(shop.collection.records.get("bare")) == []


def test_a_facet_with_many_values_in_a_record_is_counted_beside_the_others(shop):
    shop.add(
        Record("a", name="silk", fields={"colour": list("uvwxyz"), "width": ["114"]}),
        Record("b", name="silk", fields={"colour": ["z"], "width": ["114", "140"]}),
    )
    facets = shop.search("silk").facets
    assert list(facets)[:2] == ["colour", "width"]
    assert [value[:2] for value in facets["colour"]][:2] == [("z", 2), ("u", 1)]
    assert [value[:2] for value in facets["width"]] == [("114", 2), ("140", 1)]


def test_browsing_again_follows_the_filters_and_the_records(shop):
    def browse(**options):
        result = shop.search("", histogram=True, **options)
        return result.total, [(value, count) for value, count, _ in result.facets["colour"]]

    shop.add(Record("a", None, name="tie", price=5, currency="CNY", fields={"colour": ["red"]}))
    assert browse() == browse() == (1, [("red", 1)])
    assert browse(price_min=6)[0] == 0
    shop.add(Record("b", None, name="cap", price=7, currency="CNY", fields={"colour": ["red"]}))
    assert browse() == browse() == (2, [("red", 2)])
    assert browse(price_min=6) == (1, [("red", 1)])
