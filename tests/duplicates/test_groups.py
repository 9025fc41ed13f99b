import random
from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy import func, select

from index.catalog.tables import buckets
from index.duplicates.groups import copies
from index.duplicates.matching import BUCKET_SIZE
from index.duplicates.offers import offers
from index.writing import edits
from tests.duplicates.samples import ENGLISH, STORY, article, product


@pytest.fixture
def three(catalog):
    catalog.put(article("a"), article("b"))
    catalog.put(article("c"))
    assert catalog.shown() == {"a": 2}
    return catalog


@pytest.mark.parametrize(
    ("leave", "come_back"),
    [
        (lambda c: c.change("a", gone=True), lambda c: c.put(article("a"))),
        (lambda c: c.change("a", on_topic=False), lambda c: c.change("a", on_topic=True)),
        (lambda c: c.put(article("a"), on_topic=False), lambda c: c.put(article("a"))),
        (
            lambda c: edits.block_site(c.database, "a.example"),
            lambda c: edits.unblock_site(c.database, "a.example"),
        ),
    ],
    ids=["gone", "judged off topic", "recrawled off topic", "blocked"],
)
def test_another_copy_stands_in_while_the_best_is_away(three, leave, come_back):
    before = three.records.last_change()
    leave(three)
    assert three.shown() == {"b": 1}
    assert "b" in [change.record.id for change in three.records.changes(before, 9) if change.record]
    come_back(three)
    assert three.shown() == {"a": 2}


def test_a_hidden_record_takes_its_copies_with_it_even_later_ones(three):
    edits.hide(three.database, "a")
    three.put(article("d"))
    assert three.shown() == {}
    edits.hide(three.database, "b", False)
    assert three.shown() == {"a": 3}


def test_a_record_that_is_set_apart_is_shown_and_hidden_alone(three):
    edits.set_apart(three.database, "b")
    assert three.shown() == {"a": 1, "b": 0}
    edits.hide(three.database, "a")
    assert three.shown() == {"b": 0}


def test_a_copy_that_changes_leaves_its_group(three):
    three.put(article("a", ENGLISH))
    assert three.shown() == {"a": 0, "b": 1}
    three.put(article("c", ENGLISH))
    assert three.shown() == {"a": 1, "b": 0}


def test_a_whole_copy_is_better_than_a_cut_one_and_a_pinned_one_is_best(catalog):
    catalog.put(article("cut", STORY[:130]), article("whole"))
    assert catalog.shown() == {"whole": 1}
    edits.pin(catalog.database, "cut")
    assert catalog.shown() == {"cut": 1}


def test_the_whole_text_unites_its_parts(catalog):
    catalog.put(article("start", STORY[:150]), article("end", STORY[-150:]))
    assert len(catalog.shown()) == 2
    catalog.put(article("whole"))
    assert catalog.shown() == {"whole": 2}


def test_copies_are_listed_from_any_of_them(three):
    three.change("c", gone=True)
    assert [copy.id for copy in copies(three.database, article("a"))] == ["b"]
    assert [copy.id for copy in copies(three.database, article("b"))] == ["a"]
    assert copies(three.database, article("unknown")) == []


def test_an_unchanged_record_is_seen_but_not_indexed_again(three):
    before = three.records.last_change()
    three.put(article("a"), article("b"), seen=2_000_000_000)
    assert three.records.last_change() == before
    assert three.records.get("a").last_seen == 2_000_000_000


def test_imported_records_are_never_merged(three):
    three.put(article("a"), article("x"), product("p"), product("q"), source="imported")
    assert three.shown() == {"a": 0, "b": 1, "x": 0, "p": 0, "q": 0}


def test_many_copies_make_one_group_and_no_big_bucket(catalog):
    catalog.put(*(article(f"n{number}") for number in range(60)))
    assert catalog.shown() == {"n0": 59}
    with catalog.database.read() as connection:
        sizes = connection.scalars(select(func.count()).select_from(buckets).group_by("bucket"))
        assert max(sizes) == BUCKET_SIZE


def test_any_history_leaves_one_result_for_each_living_text(catalog):
    chance, living = random.Random(1), {}
    for _ in range(150):
        id = chance.choice("abcdef")
        if chance.random() < 0.3:
            catalog.change(id, gone=True)
            living.pop(id, None)
        else:
            living[id] = chance.choice([STORY, ENGLISH])
            catalog.put(article(id, living[id]))
        texts = list(living.values())
        shown = sorted((living[id], similar + 1) for id, similar in catalog.shown().items())
        assert shown == sorted((text, texts.count(text)) for text in set(texts))


@pytest.mark.parametrize(
    ("ours", "theirs", "linked"),
    [
        ({}, {"price": Decimal(70)}, True),
        ({}, {"name": "现货 16姆米真丝素绉缎 白色"}, True),
        ({"specs": {"库存": "10"}}, {"specs": {"库存": "25"}}, True),
        ({"sku": "S-1", "brand": "Lu"}, {"sku": "s 1", "brand": "LU", "name": "White satin"}, True),
        ({}, {"name": "16姆米真丝素绉缎 黑色"}, False),
        ({}, {"name": "19姆米真丝素绉缎 白色"}, False),
        ({}, {"name": "16姆米真丝双绉缎 白色"}, False),
        ({}, {"specs": {"门幅": "140cm"}}, False),
        ({}, {"url": "http://www.shop.example/b", "price": Decimal(1)}, False),
        ({"sku": "S-1"}, {"sku": "S-2"}, False),
        ({"sku": "1601"}, {"sku": "1602-R"}, False),
        ({"sku": "HZ-1601"}, {"sku": "8842"}, True),
        ({"sku": "HZ-1601"}, {"sku": "8842", "specs": {"门幅": "114cm"}}, False),
        ({"sku": "HZ-1601"}, {"sku": "8842", "specs": {"门幅": "90cm", "成分": "桑蚕丝"}}, False),
        ({"sku": "HZ-1601"}, {"sku": "8842", "name": "16姆米真丝素绉缎 黑色"}, False),
        ({"sku": "S-1"}, {"sku": "S-1", "name": "16姆米真丝素绉缎 黑色"}, False),
        ({"sku": "S-1"}, {"sku": "S-1", "name": "19姆米真丝素绉缎 白色"}, False),
        ({"sku": "1001"}, {"sku": "1001", "name": "不锈钢螺丝"}, False),
        ({"brand": "Lu"}, {"brand": "Wang"}, False),
    ],
)
@pytest.mark.parametrize("source", ["crawled", "imported"])
def test_offers(catalog, ours, theirs, linked, source):
    one, other = product("a", **ours), product("b", "rival", **theirs)
    catalog.put(one, other, source=source)
    assert catalog.shown() == {"a": 0, "b": 0}
    assert [offer.id for offer in offers(catalog.database, one)] == ["b"] * linked
    assert [offer.id for offer in offers(catalog.database, other)] == ["a"] * linked


def test_an_offer_that_goes_or_changes_is_no_longer_listed(catalog):
    catalog.put(product("a"), product("b", "one"), product("c", "two"), product("d", "three"))
    catalog.change("b", gone=True)
    catalog.put(replace(product("c", "two"), name="棉布"))
    assert [offer.id for offer in offers(catalog.database, product("a"))] == ["d"]
