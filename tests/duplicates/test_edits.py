from decimal import Decimal

import pytest

from index.record import Tier
from index.writing import edits
from tests.duplicates.samples import product
from tussah_core.errors import TussahError


def test_edits_survive_a_recrawl(catalog):
    catalog.put(product("a", fields={"width": ["1"], "weave": ["satin"]}), product("b", "other"))
    edits.correct(catalog.database, "a", {"price": " １,280.50", "currency": "usd", "unit": "米"})
    edits.correct(catalog.database, "a", {"fields": {"width": 114}, "brand": ""})
    edits.pin(catalog.database, "a")
    edits.hide(catalog.database, "b")
    fields = {"width": ["2"], "weave": ["twill"]}
    catalog.put(
        product("a", name="新名", brand="X", fields=fields), product("b", "other", name="乙")
    )

    record = catalog.records.get("a")
    assert (record.name, record.brand, record.pinned) == ("新名", None, True)
    assert (record.price, record.currency, record.unit) == (Decimal("1280.5"), "USD", "m")
    assert record.fields == {"width": ["114"], "weave": ["twill"]}
    assert catalog.shown() == {"a": 0}
    assert {e.record.id: e.hidden for e in edits.edited(catalog.database)} == {
        "a": False,
        "b": True,
    }

    edits.uncorrect(catalog.database, "a")
    assert catalog.records.get("a").price == 88


def test_a_corrected_price_replaces_the_range_and_tiers(catalog):
    catalog.put(product("a", price_max=Decimal(90), tiers=[Tier(Decimal(88)), Tier(Decimal(90))]))
    edits.correct(catalog.database, "a", {"price": "88.0"})
    assert catalog.records.get("a").price_max == 90
    edits.correct(catalog.database, "a", {"price": 120})
    record = catalog.records.get("a")
    assert (record.price, record.price_max, record.tiers) == (120, None, [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"price": "cheap"}, "must be a number"),
        ({"price": "-1"}, "must be a number"),
        ({"price": "NaN"}, "must be a number"),
        ({"price": "9" * 40}, "must be a number"),
        ({"price_max": "5"}, "below the price"),
        ({"currency": "shells"}, "not a currency"),
        ({"image": "javascript:alert(1)"}, "not an http"),
        ({"availability": "maybe"}, "InStock"),
        ({"name": " "}, "needs a name"),
        ({"name": ["a"]}, "text or a number"),
        ({"specs": "wide"}, "value for each name"),
        ({"url": "http://elsewhere.example/"}, "cannot be corrected"),
    ],
)
def test_a_bad_correction_names_its_cause_and_changes_nothing(catalog, changes, cause):
    catalog.put(product("a"))
    before = catalog.records.get("a")
    with pytest.raises(TussahError, match=cause):
        edits.correct(catalog.database, "a", {"brand": "New"} | changes)
    assert catalog.records.get("a") == before


def test_an_unknown_record_or_site_is_refused(catalog):
    with pytest.raises(TussahError, match="no record"):
        edits.hide(catalog.database, "nothing")
    with pytest.raises(TussahError, match="not a site"):
        edits.block_site(catalog.database, "two words")


@pytest.mark.parametrize(
    "typed", ["shop.example", " WWW.Shop.example ", "https://shop.example/a?b"]
)
def test_a_blocked_site_stays_out_however_it_was_typed(catalog, typed):
    catalog.put(product("a"), product("b", "other"))
    edits.block_site(catalog.database, typed)
    catalog.put(product("c", "www.shop", name="新品"))
    assert catalog.shown().keys() == {"b"}
    assert edits.blocked(catalog.database) == ["shop.example"]
    edits.unblock_site(catalog.database, typed)
    assert catalog.shown().keys() == {"a", "b", "c"}
