"""A buyer's currency, unit and quantity in searches."""

from decimal import ROUND_HALF_UP, Decimal
from math import isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import BadRequest
from index.record import Record, Tier, Variant
from index.search.request import SearchRequest
from index.tiers import bands
from tussah_core.topic.rates import scaled


def tiers(*rows):
    return [Tier(*(n and Decimal(n) for n in row)) for row in rows]


def offer(name, price, unit="m", currency="CNY", **more):
    return Record(name, name=name, price=Decimal(price), currency=currency, unit=unit, **more)


@pytest.fixture
def mill(shop):
    shop.write_topic(prices={"currency": "CNY", "rates": {"USD": 7.1}})
    shop.add(
        offer("tiered", 100, tiers=tiers((109, 1, 99), (104, 100, 999), (100, 1000, None))),
        offer("flat", "101.60"),
        offer("bulk", 90, min_order=Decimal(500)),
        offer("yard", 13, "yd", "USD"),  # 100.9405 a metre.
        offer("scarf", 60, None),
        offer("yen", 2000, currency="JPY"),
    )
    return shop


def priced(shop, **options):
    found = shop.collection.matches(SearchRequest(sort="price", **options))
    hits = shop.search(sort="price", **options).hits
    assert [hit.compared_price for hit in hits] == [None if isnan(p) else p for p in found.prices]
    return [f"{hit.record.id} {hit.compared_price:g}" for hit in hits if hit.compared_price]


def test_a_bound_is_in_the_unit_of_what_the_typed_filters_find(mill):
    mill.add(offer("shawl", 200, None, brand="Loom"))
    assert mill.ids("brand:Loom under 250") == ["shawl"]
    assert mill.ids("brand:Loom", price_max=250) == ["shawl"]


def test_prices_are_those_of_the_buyers_terms(mill):
    assert priced(mill) == ["bulk 90", "tiered 100", "yard 100.94", "flat 101.6"]
    assert priced(mill, quantity=99.5) == ["yard 100.94", "flat 101.6", "tiered 109"]
    assert priced(mill, quantity=500) == ["bulk 90", "yard 100.94", "flat 101.6", "tiered 104"]
    # 1,000 yards are short of 1,000 metres, and one yard is as good as the least metre.
    assert priced(mill, currency="usd", unit="码", quantity=1000)[1:] == [
        "yard 13",
        "flat 13.08",
        "tiered 13.39",
    ]
    assert priced(mill, unit="yd", quantity=1)[-1] == "tiered 99.67"
    assert priced(mill, currency="JPY") == ["yen 2000"]

    assert mill.ids(price_min=100.94, price_max=100.94) == ["yard"]
    assert mill.ids(price_min=103) == []
    assert mill.ids(price_min=103, quantity=10) == ["tiered"]
    assert sum(bar.count for bar in mill.search(histogram=True, quantity=10).histogram) == 3

    # A unit that no match has gives way, unless a bound is in it. The topic's currency outranks
    # `basis`.
    assert mill.search("scarf", unit="yd", quantity=5).prices.terms == ("CNY", "piece", None)
    assert mill.search("scarf", unit="yd", price_max=99).total == 0
    assert mill.search(basis="USD/yd").prices.name == "CNY/yd"
    assert mill.search("yard OR scarf", basis="CNY/piece").other_prices[0].unit == "m"
    assert mill.search(price_max=95).to_json()["other_prices"] == [
        {"currency": "CNY", "unit": "piece", "count": 1},
        {"currency": "JPY", "unit": "m", "count": 0},
    ]


def test_a_range_without_tiers_counts_at_its_top_for_a_quantity(shop):
    shop.add(offer("range", 100, price_max=Decimal(109)), offer("flat", 102))
    assert priced(shop) == ["range 100", "flat 102"]
    assert priced(shop, quantity=5000) == ["flat 102", "range 109"]


def test_a_quantity_picks_the_variant(shop):
    variants = [Variant({"Grade": "A"}, Decimal(100)), Variant({"Grade": "B"}, Decimal(105))]
    shop.add(offer("both", 100, tiers=tiers((110, 1, 9), (100, 10, None)), variants=variants))
    picked = [shop.search(quantity=n).hits[0].variant.options["Grade"] for n in (None, 1, 10)]
    assert picked == ["A", "B", "A"]


@pytest.mark.parametrize("terms", [{"currency": "$"}, {"unit": " "}, {"quantity": 0}])
def test_bad_terms_are_refused(terms):
    with pytest.raises(BadRequest, match=next(iter(terms))):
        SearchRequest(**terms)


@pytest.mark.parametrize(
    ("price", "rows", "least", "expected"),
    [
        (50, [(45, 10, None)], None, [(50, 0), (45, 10)]),
        (45, [(45, 100, None), (50, 10, 99)], None, [(50, 10), (45, 100)]),
        (45, [(50, None, 99), (45, None, None)], None, [(50, 0), (45, 99)]),
        (45, [(50, 1, 9), (45, 10, None)], 20, [(45, 20)]),
    ],
)
def test_tiers_become_bands(price, rows, least, expected):
    found = bands(Decimal(price), tiers(*rows), least and Decimal(least))
    assert [(band.price, band.start) for band in found] == expected


@given(st.decimals(1, 10**5, places=2), st.decimals("1.01", 100, places=2))
def test_a_converted_price_is_rounded_half_up_as_by_hand(price, rate):
    expected = (price * rate).quantize(Decimal("0.01"), ROUND_HALF_UP)
    assert scaled(float(price), float(rate)) == float(expected)
