"""Corrections are read as pages are, and search finds a record only by what it now says."""

from contextlib import closing
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.collection import Collection
from index.fields import fill_fields
from index.record import Record, Tier
from index.search.request import SearchRequest
from index.writing import edits
from index.writing.records import put_records
from index.writing.typed import read_changes, tier_lines
from tussah_core.topic.fields import FieldFiller

TOPIC = """
keywords: [真丝]
fields:
  momme: {unit: momme, unit_names: [姆米], labels: [姆米]}
  material: {labels: [成分], values: {桑蚕丝: [], 涤纶: [], 氨纶: []}}
"""
SPECS = {"姆米": "16姆米", "成分": "100%涤纶", "产地": "杭州"}


@pytest.fixture
def shop(home):
    home.topic_path("shop").write_text(TOPIC, encoding="utf-8")
    with closing(Collection(home, "shop")) as shop:
        shop.filler = FieldFiller(shop.topic)
        satin = Record("a", name="16姆米素绉缎", text="姆米：16姆米\n成分：100%涤纶", specs=SPECS)
        fill_fields(shop.filler, satin)
        with shop.database.write() as connection:
            put_records(connection, [satin], "crawled")
        yield shop


def correct(shop, changes, undo=()):
    edits.correct(shop.database, "a", changes, shop.filler, undo)
    shop.update()
    return shop.records.get("a")


def finds(shop, query="", **filters):
    result = shop.search(SearchRequest(query, filters=filters))
    return bool(result.total and not result.relaxed and not result.corrected)


def test_a_corrected_field_leaves_no_trace_of_the_old_value(shop):
    record = correct(shop, {"fields": {"momme": ["十九"], "material": ["93%桑蚕丝", "7%氨纶"]}})
    assert record.fields == {"momme": ["19"], "material": ["桑蚕丝", "氨纶"]}
    assert (record.name, record.specs["成分"]) == ("19姆米素绉缎", "93%桑蚕丝, 7%氨纶")
    assert finds(shop, "19姆米") and finds(shop, momme=["19"])
    assert not (finds(shop, "16姆米") or finds(shop, "涤纶") or finds(shop, momme=["16"]))

    correct(shop, {"specs": record.specs | {"产地": "苏州"}})
    record = correct(shop, {}, undo=("fields", "momme"))
    assert (record.name, record.specs["姆米"], record.specs["产地"]) == (
        "16姆米素绉缎",
        "16姆米",
        "苏州",
    )
    assert finds(shop, "16姆米") and not finds(shop, "涤纶")


def test_corrected_specs_fill_the_fields_and_the_later_correction_wins(shop):
    record = correct(shop, {"fields": {"momme": ["19"]}})
    record = correct(shop, {"specs": record.specs | {"姆米": "22姆米"}})
    assert (record.fields["momme"], record.name) == (["22"], "22姆米素绉缎")
    assert correct(shop, {}, undo=("specs",)).fields["momme"] == ["16"]
    assert not edits.edited(shop.database)


def test_what_was_typed_in_a_price_leaves_with_it(shop):
    def crawl(price):
        record = Record("a", name="绸", price=Decimal(price), currency="CNY", unit="m")
        with shop.database.write() as connection:
            put_records(connection, [record], "crawled")
        return shop.records.get("a")

    def offer(record):
        return record.price, record.price_max, record.currency, record.unit

    crawl(24)
    assert offer(correct(shop, {"price": "$20-30/kg"})) == (20, 30, "USD", "kg")
    assert offer(correct(shop, {}, undo=("price",))) == (24, None, "CNY", "m")
    assert not edits.edited(shop.database)
    correct(shop, {"price": "$20/kg"})
    correct(shop, {"price": "21", "unit": "yd"})  # In its own box, so it stays.
    assert offer(crawl(25)) == (25, None, "CNY", "yd")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ({"price": "¥128"}, {"price": "128"}),
        ({"price": "一百二十八元一米"}, {"price": "128", "unit": "m"}),
        ({"price": "1.2万"}, {"price": "12000"}),
        ({"price": "$12.5-18"}, {"price": "12.5", "price_max": "18", "currency": "USD"}),
        ({"min_order": "100米起订"}, {"min_order": "100"}),
        ({"min_order": "十米"}, {"min_order": "10"}),
        ({"min_order": "一米一四"}, {"min_order": "1.14"}),
    ],
)
def test_amounts_are_read_as_on_a_page(typed, read):
    assert read_changes(Record("a", currency="CNY"), typed, None) == read


@settings(max_examples=40, derandomize=True)
@given(st.dictionaries(st.integers(1, 10**6), st.decimals("0.001", 10**6, places=3), max_size=4))
def test_tiers_are_read_as_they_are_shown(prices):
    tiers = [Tier(price, Decimal(least)) for least, price in sorted(prices.items())]
    read = read_changes(Record("a"), {"tiers": tier_lines(tiers)}, None)
    assert read == {"tiers": [tier.to_json() for tier in tiers]}
