from dataclasses import replace

from index.duplicates.offers import offers
from tests.search.test_variants import product, variant

SIZES = [variant(30, sku="LJ-50", unit="50 g", Size="S"), variant(99, unit="250 g", Size="L")]


def tea(key, *variants, host="a", **more):
    url = f"https://{host}.example/{key}"
    return replace(product("Dragon Well green tea", *variants, url=url, **more), id=key)


def test_copies_agree_on_their_variants_but_not_on_stock_or_category(catalog):
    small, large = SIZES
    catalog.put(
        tea("first", small, large, categories=["Green"], fields={"sort": ["Green"]}),
        tea("copy", large, small, categories=["Sale"], fields={"category": ["特价"]}),
        tea("sold out", small, replace(large, availability="OutOfStock")),
        tea("dearer", small, replace(large, price=large.price + 1)),
        tea("other pack", small, replace(large, unit="200 g")),
    )
    assert catalog.shown() == {"first": 2, "dearer": 0, "other pack": 0}


def test_another_seller_may_sell_one_variant_under_another_category(catalog):
    whole = tea("whole", *SIZES, sku="LJ", brand="Lion", fields={"category": ["Tea"]})
    single = tea("single", SIZES[0], host="b", brand="Lion", fields={"category": ["Gifts"]})
    other = tea("other", replace(SIZES[0], sku="LJ-51"), host="c", brand="Lion")
    catalog.put(whole, replace(single, name="Lion Longjing"), other)
    assert [each.id for each in offers(catalog.database, whole)] == ["single"]
