"""A product is found once, and all that a search asks holds on one of its variants."""

import random
from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pytest

from index.catalog.tables import records
from index.choices import variant_keys
from index.engines.sorts import SORTS
from index.market.drops import recent_drops
from index.market.summary import spread_by
from index.record import Record, Variant, id_for
from index.search.request import SearchRequest
from index.variants import set_variants
from index.writing import edits
from index.writing.moves import follow_moves
from index.writing.records import change_records, put_records
from tussah_core.errors import TussahError

FIELDS = {
    "colour": {"labels": ["颜色"], "facet": True},
    "momme": {"unit": "momme", "unit_names": ["姆米", "mm"], "facet": True},
    "width": {"unit": "cm", "facet": True},
}


def variant(price, stock="InStock", sku=None, unit=None, sample=False, **options):
    return Variant(options, price and Decimal(str(price)), stock, sku, unit, sample)


def product(name, *variants, **more):
    record = Record(name, **{"name": name, "currency": "CNY", "unit": "m"} | more)
    set_variants(record, variants)
    return record


def charmeuse(heavy=396, **more):
    return product(
        "charmeuse",
        variant(198, sku="CH-16-IV", Momme="16", Colour="Ivory"),
        variant(heavy, sku="CH-30-IV", Momme="30", Colour="Ivory"),
        variant(90, "OutOfStock", Momme="19", Colour="Black"),
        variant(1.5, sample=True, Momme="30", Colour="Swatch"),
        fields={"momme": ["16"], "width": ["114"]},
        **more,
    )


@pytest.fixture
def silk(shop):
    shop.write_topic(fields=FIELDS)
    plain = {"price": 150, "currency": "CNY", "unit": "m", "fields": {"momme": ["30"]}}
    shop.add(charmeuse(), Record("crepe", name="crepe", **plain))
    return shop


def shown(shop, query="", **options):
    return [(hit.record.id, hit.record.price) for hit in shop.search(query, **options).hits]


def test_filters_and_price_hold_on_one_variant(silk):
    heavy = {"filters": {"momme": ["30"]}}
    assert shown(silk, price_max=250, **heavy) == [("crepe", 150)]
    assert shown(silk, sort="-price", **heavy) == [("charmeuse", 396), ("crepe", 150)]
    assert silk.ids("momme:30 width:114 colour:ivory") == ["charmeuse"]
    assert silk.ids("momme:30 colour:black") == []
    hit = silk.search("charmeuse", **heavy).hits[0].to_json()
    assert (hit["price"], hit["price_max"], hit["fields"]["momme"]) == ("396", None, ["30"])
    assert hit["variant"]["options"] == {"Momme": "30", "Colour": "Ivory"}
    assert silk.search("crepe").hits[0].to_json()["variant"] is None


def test_a_swatch_or_a_sold_out_variant_gives_no_price(silk):
    assert shown(silk, sort="price") == [("crepe", 150), ("charmeuse", 198)]
    assert silk.ids(price_max=100) == []
    assert silk.ids("colour:black") == ["charmeuse"]
    assert silk.ids("colour:black availability:InStock") == []
    swatch = variant(1, sample=True, Size="Swatch")
    silk.add(product("velvet", variant(48, "OutOfStock", Size="Metre"), swatch))
    assert shown(silk, price_max=100) == [("velvet", 48)]
    assert silk.ids("velvet availability:InStock") == []


@pytest.mark.parametrize(
    ("query", "price"), [("CH-30-IV", 396), ("30姆米 ivory", 396), ("ivory", 198)]
)
def test_a_variants_sku_and_options_find_it(silk, query, price):
    assert shown(silk, query, exact=True) == [("charmeuse", price)]


def test_packs_compare_by_weight_with_no_unit_in_the_topic(shop):
    tins = [variant(30, unit="50 g", Size="50 g"), variant(100, unit="250 g", Size="250 g")]
    bag = Record("bag", name="bag", price=220, currency="CNY", unit="500 g")
    loose = Record("loose", name="loose", price=210, currency="CNY", unit="0.5 kg")
    shop.add(product("tin", *tins, unit=None), bag, loose)
    result = shop.search(sort="price")
    assert (result.prices.name, result.prices.partial) == ("CNY/kg", False)
    assert [(h.record.price, h.record.unit) for h in result.hits] == [
        (100, "250 g"),
        (210, "0.5 kg"),
        (220, "500 g"),
    ]
    assert shown(shop, price_min=500) == [("tin", 30)]
    assert shop.ids(price_min=41, price_max=43, basis="CNY/100 g") == ["loose"]
    assert shop.collection.matches(SearchRequest(sort="price")).prices.tolist() == [400, 420, 440]
    shop.write_topic(prices={"unit": "100克"})
    assert shop.collection.matches(SearchRequest(sort="price")).prices.tolist() == [40, 42, 44]


def test_searches_equal_a_count_by_hand(shop):
    chance = random.Random(0)
    colours, weights = ["Red", "Blue", "白"], ["16", "19", "30"]

    def any_variant():
        stock = chance.choice(["InStock", "InStock", "OutOfStock"])
        options = {"Colour": chance.choice(colours), "Momme": chance.choice(weights)}
        sample = chance.random() < 0.1
        return variant(chance.randrange(1, 3000), stock, unit="m", sample=sample, **options)

    stock = [
        product(f"silk {n}", *(any_variant() for _ in range(chance.randint(2, 7))))
        for n in range(80)
    ]
    shop.write_topic(fields=FIELDS)
    shop.add(*stock)

    def offers(record, filters, low, high):
        goods = [one for one in record.variants if not one.sample]
        on_sale = [one for one in goods if one.availability == "InStock"] or goods
        return [
            (one, one.price if one in on_sale else None)
            for one in goods
            if all(one.options[name.title()] in values for name, values in filters.items())
            and (low is None or (one in on_sale and low <= one.price <= high))
        ]

    for _ in range(25):
        every = {"colour": chance.sample(colours, 2), "momme": [chance.choice(weights)]}
        filters = {name: values for name, values in every.items() if chance.random() < 0.6}
        low, high = chance.choice([(None, None), (0, 800), (500, 2500)])
        asked = {"filters": filters, "price_min": low, "price_max": high}
        sort = chance.choice(SORTS)
        result = shop.search("silk", sort=sort, size=100, histogram=True, **asked)
        found = {r.id: its for r in stock if (its := offers(r, filters, low, high))}
        lowest = {k: min((p for _, p in its if p), default=None) for k, its in found.items()}
        assert result.total == len(result.hits) == len(found)
        for hit in result.hits:
            assert hit.variant.options in [one.options for one, _ in found[hit.record.id]]
            assert lowest[hit.record.id] in (hit.record.price, None)
        if "price" in sort:
            prices = [lowest[hit.record.id] for hit in result.hits]
            priced = sorted(filter(None, prices), reverse=sort == "-price")
            assert prices == priced + [None] * prices.count(None)
        counts = Counter(
            value
            for record in stock
            for value in colours
            if offers(record, filters | {"colour": [value]}, low, high)
        )
        assert {value: count for value, count, _ in result.facets["colour"] if count} == counts
        assert 1 < len(result.histogram) <= 12
        for bar in result.histogram:
            assert bar.count == sum(bool(offers(r, filters, bar.low, bar.high)) for r in stock)


def test_the_market_takes_each_value_at_its_own_price(silk):
    matches = silk.collection.matches(SearchRequest("charmeuse"), ["momme", "colour"])
    assert matches.prices.tolist() == [198]
    medians = {value: each.median for value, each in spread_by(matches, "momme", 9).items()}
    assert medians == {"16": 198, "30": 396}
    assert spread_by(matches, "colour", 9)["Ivory"].count == 1


def histories(shop, record):
    held = shop.collection.records.price_histories([record.id])
    return [[point.price for point in held[record.id, key]] for key in variant_keys(record)]


def test_each_variant_has_its_history_and_its_drops(silk):
    cheaper = charmeuse(heavy=350)
    silk.add(replace(cheaper, variants=cheaper.variants[::-1]))
    assert histories(silk, cheaper) == [[198], [396, 350], [90], [Decimal("1.5")]]

    def drops(query):
        matches = silk.collection.matches(SearchRequest(query))
        found = recent_drops(silk.collection.records, matches, silk.collection.rates(), 9)
        return [drop.record.price for drop in found]

    assert (drops(""), drops("momme:30"), drops("momme:16")) == ([350], [350], [])


def test_a_move_keeps_each_variants_history(shop):
    old, new = (
        replace(charmeuse(heavy), id=id_for(url), url=url)
        for url, heavy in (("http://a.example/old", 396), ("http://a.example/new", 350))
    )
    with shop.collection.database.write() as connection:
        put_records(connection, [old], "crawled")
        change_records(connection, records.c.id == old.id, gone=True)
        put_records(connection, [new], "crawled")
        follow_moves(connection, {old.url: new.url})
    assert histories(shop, new) == [[198], [396, 350], [90], [Decimal("1.5")]]


def test_corrections_reach_the_variants(silk):
    def correct(**changes):
        edits.correct(silk.collection.database, "charmeuse", changes)
        silk.collection.update()
        record = silk.collection.records.get("charmeuse")
        return record.price, record.price_max, [float(one.price) for one in record.variants]

    light, heavy, *_ = variant_keys(charmeuse())
    assert correct(variants={light: {"price": "120"}}) == (120, 396, [120, 396, 90, 1.5])
    assert shown(silk, sort="price") == [("charmeuse", 120), ("crepe", 150)]
    assert correct(price="500") == (500, None, [500, 500, 500, 1.5])
    assert silk.ids(price_max=499) == ["crepe"]
    assert correct(variants={heavy: {"price": 600}}) == (500, 600, [500, 600, 500, 1.5])
    assert shown(silk, "charmeuse momme:30") == [("charmeuse", 600)]
    correct(availability="OutOfStock")
    assert silk.ids("availability:InStock") == []
    for wrong in ({"gone": {"price": 1}}, {light: {"sku": "x"}}, {light: {"price": "x"}}, [1]):
        with pytest.raises(TussahError):
            correct(variants=wrong)
