"""An editor's rules for a site, on pages that also show other products."""

import pytest

from tussah_core.topic.schema import Site

CARDS = "".join(
    f"<li class=card><a href=/p/{n}>Silk charmeuse number {n}</a><p class=price>${n}.00</p></li>"
    for n in range(11, 19)
)
ROWS = "".join(f"<div>Silk number {n} <b class=price>${n}.00</b></div>" for n in range(11, 19))
PRICE_RULES = [".price", "//*[@class='price']", "//*[@class='price']/text()"]


@pytest.fixture
def ruled(extract, silk):
    def run(body, url="https://shop.example/a/1", **rules):
        topic = silk.model_copy(update={"sites": {"shop.example": Site(rules=rules)}})
        return extract(body, "Silk charmeuse", url=url, topic=topic).records[0]

    return run


@pytest.mark.parametrize("rule", PRICE_RULES)
def test_a_price_rule_leaves_a_listing_a_listing(ruled, rule):
    found = ruled(f"<h1>Silk charmeuse</h1><ul>{CARDS}</ul>", price=rule)
    assert (found.kind, found.price) == ("listing", None)


def test_a_price_rule_does_not_vouch_for_a_list_without_links(ruled):
    body = f"<h1>Silk charmeuse</h1><p>Sort by</p>{ROWS}"
    found = ruled(body, "https://shop.example/category/silk", price=".price")
    assert found.kind != "product" and found.price is None


@pytest.mark.parametrize("rule", PRICE_RULES)
def test_a_price_rule_passes_over_other_products(ruled, rule):
    found = ruled(f"<ul>{CARDS}</ul><h1>Silk charmeuse</h1><i class=price>40</i>", price=rule)
    assert (found.kind, found.price) == ("product", 40)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("metre", "m"),
        ("/ yard", "yd"),
        ("Sold by the half metre", "0.5 m"),
        ("米", "m"),
        ("元/500g", "500 g"),
        ("see below", None),
    ],
)
def test_a_unit_rule(ruled, text, unit):
    body = f"<h1>Silk charmeuse</h1><p class=price>$40</p><input value='{text}'>"
    assert ruled(body, price=".price", unit="input").unit == unit


def test_a_unit_rule_outlasts_the_pages_own_words(ruled):
    body = "<h1>Silk charmeuse</h1><p class=price>$5 per yard</p><button>Add to cart</button>"
    assert (ruled(body).unit, ruled(body, unit="string('m')").unit) == ("yd", "m")


def test_a_unit_rule_may_be_a_constant(ruled):
    body = "<h1>Silk charmeuse</h1><p class=price>$40</p><button>Add to cart</button>"
    assert ruled(body, unit="string('m')").unit == "m"
