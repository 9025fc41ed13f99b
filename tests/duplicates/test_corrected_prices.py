"""A corrected price, its history, and when it gives way."""

from decimal import Decimal

import pytest

from index.catalog.notices import current_notices
from index.choices import variant_keys
from index.record import Tier, Variant, id_for
from index.search.highlight import Highlighter
from index.writing import edits
from index.writing.moves import follow_moves
from tests.duplicates.samples import product
from tussah_core.trade.prices import restate_price


def at(price, name="a", **parts):
    return product(name, price=price and Decimal(price), **parts)


def history(catalog, key=None, name="a"):
    return [point.price for point in catalog.records.price_histories([name])[name, key]]


def test_it_gives_way_to_the_shops_next_price_and_the_editor_is_told(catalog):
    catalog.put(at(90))
    catalog.put(at(100))
    edits.correct(catalog.database, "a", {"price": 88, "brand": "Heron"})
    catalog.put(at(None))
    catalog.put(at(100, sku="new"))
    assert catalog.records.get("a").price == 88 and history(catalog) == [90, 88]
    assert not current_notices(catalog.database)

    catalog.put(at(120))
    record = catalog.records.get("a")
    assert (record.price, record.brand, history(catalog)) == (120, "Heron", [90, 88, 120])
    (notice,) = current_notices(catalog.database)
    assert notice.about == "a" and "to 120" in str(notice.message) and "88" in str(notice.message)
    edits.correct(catalog.database, "a", {"price": 119})
    assert not current_notices(catalog.database)
    edits.uncorrect(catalog.database, "a")
    assert history(catalog) == [90, 88, 120]


def test_it_outlasts_a_new_reading_of_the_same_page(catalog):
    catalog.put(at(100))
    edits.correct(catalog.database, "a", {"price": 88})
    catalog.put(at(10), reread=True)
    assert catalog.records.get("a").price == 88


def test_one_for_a_page_without_a_price_stands_until_the_page_has_one(catalog):
    catalog.put(at(None))
    edits.correct(catalog.database, "a", {"price": 88})
    catalog.put(at(None, sku="new"))
    assert history(catalog) == [88]
    catalog.put(at(70))
    assert catalog.records.get("a").price == 70


def test_each_variants_correction_gives_way_alone(catalog):
    def sized(small, large):
        prices = {"S": small, "L": large}
        return at(small, variants=[Variant({"Size": s}, Decimal(p)) for s, p in prices.items()])

    catalog.put(sized(10, 20))
    small, large = variant_keys(sized(10, 20))
    both = {small: {"price": 11}, large: {"price": 21}}
    edits.correct(catalog.database, "a", {"variants": both})
    catalog.put(sized(10, 30))
    assert [one.price for one in catalog.records.get("a").variants] == [11, 30]
    assert (history(catalog, small), history(catalog, large)) == ([11], [21, 30])


def test_it_gives_way_when_the_product_moves_to_a_new_price(catalog):
    old, new = "https://shop.example/old", "https://shop.example/new"
    catalog.put(at(100, id_for(old), sku="1"))
    edits.correct(catalog.database, id_for(old), {"price": 88})
    catalog.put(at(120, id_for(new), sku="1"))
    with catalog.database.write() as connection:
        follow_moves(connection, {old: new})
    assert [record.price for record in catalog.records.where()] == [120]
    assert history(catalog, name=id_for(new)) == [88, 120]


def test_a_tier_has_its_own_history(catalog):
    for few in (52, 55):
        catalog.put(at(48, tiers=[Tier(Decimal(few), Decimal(1)), Tier(Decimal(48), Decimal(100))]))
    assert (history(catalog, "from 1"), history(catalog, "from 100")) == ([52, 55], [48])


def test_the_snippet_says_what_the_editor_did(catalog):
    catalog.put(at(100, text="Hreon scarf\nPrice: ¥100.00, 100% silk", brand="Hreon"))
    edits.correct(catalog.database, "a", {"price": 88, "brand": "Heron"})
    snippet = Highlighter([]).snippet(catalog.records.get("a"))
    assert snippet.text == "Heron scarf Price: ¥88, 100% silk"


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("1,280.00元/米", 1280, "88元/米"),
        ("1.2万元", 12000, "88元"),
        ("$5, $50", 5, "$88, $50"),
    ],
)
def test_only_that_amount_is_restated(text, wrong, right):
    assert restate_price(text, {Decimal(wrong): "88"}) == right
