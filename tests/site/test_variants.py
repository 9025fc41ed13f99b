"""Variants, packs, tax and shares on the site's pages and in its files."""

from dataclasses import replace
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from index.record import Record
from tests.search.test_variants import charmeuse, product, variant
from tests.site.browser import WIDTHS, assert_accessible
from tests.site.conftest import stocked_app
from tests.site.test_pages import get, href, table, texts, total

TOPIC = """
title: 丝绸 | Silk
keywords: [silk]
fields:
  material: {title: 材质 | Material, facet: true, values: {真丝: [silk], 氨纶: [elastane]}}
  colour: {title: 颜色 | Colour, facet: true}
  momme: {title: 姆米 | Momme, unit: momme, unit_names: [姆米], facet: true}
"""


def stock(heavy):
    specs = {"Material": "93% Silk, 7% Elastane"}
    more = {"tax": "excluded", "categories": ["Fabric", "Satin"], "specs": specs}
    satin = charmeuse(heavy, url="https://a.example/1", sku="CH", brand="Mill", **more)
    satin.fields["material"] = ["真丝", "氨纶"]
    crepe = Record("crepe", name="100% silk crepe", currency="CNY", unit="0.5 m", tax="included")
    crepe.price, crepe.min_order, crepe.categories = Decimal(75), Decimal(2), ["Fabric"]
    crepe.fields = {"material": ["真丝"], "momme": ["30"], "colour": ["IVORY"]}
    spools = [
        variant(33, unit="33 yd", Length="33 yd"),
        variant(80, unit="100 yd", Length="100 yd"),
    ]
    other = product(
        "other",
        variant(170, sku="CH-16-IV", Weight="16 momme"),
        variant(340, sku="CH-30-IV", Weight="30 momme"),
        url="https://b.example/1",
        brand="Mill",
    )
    return [satin, crepe, product("ribbon", *spools), replace(other, name="Heavy satin")]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    yield from stocked_app(tmp_path_factory, {"silk": TOPIC}, stock(420), stock(396))


def test_a_card_leads_to_the_variant_that_it_shows(client):
    page = get(client, "/silk/?q=charmeuse&f.momme=30")
    assert texts(page, ".price, .options") == ["¥396/m excl. tax", "Momme 30 / Ivory 4 options"]
    item = get(client, href(page, ".hit a"))
    assert texts(item, ".item .price b, #offers .price b") == ["¥396", "¥340"]
    assert texts(item, ".variants td b") == ["¥198", "¥396", "¥90", "¥1.50"]
    assert texts(item, ".variants .flag") == ["In stock", "In stock", "Out of stock", "In stock"]
    assert "¥420/m until" in texts(item, ".variants .on")[0]
    assert texts(item, ".panels details td")[-2:] == ["¥396/m", "¥420/m"]
    assert texts(get(client, "/silk/item?id=charmeuse&v=gone"), ".item .price b") == ["¥198–396"]


def test_a_comparison_has_the_variants_that_were_ticked(client):
    page = get(client, "/silk/?q=charmeuse&f.momme=30")
    tick = page.css_first("input[form=compare]").attrs["value"]
    page = get(client, f"/silk/compare?id=crepe&id={tick}&id=other~gone")
    assert texts(page, ".price b") == ["¥75", "¥396", "¥170"]
    assert texts(get(client, href(page, "tfoot a")), ".price b") == ["¥396", "¥170"]
    item = get(client, href(page, "thead th:nth-of-type(2) a"))
    assert texts(get(client, href(item, "#offers .button")), ".price b") == ["¥396", "¥340"]


def test_packs_are_shown_with_their_price_by_measure(client):
    assert texts(get(client, "/silk/?sort=price"), ".price")[:2] == [
        "¥80 / 100 yd ≈ ¥0.8749/m",
        "¥75 / 0.5 m incl. tax ≈ ¥150/m",
    ]
    assert texts(get(client, "/silk/item?id=ribbon"), ".item .price b") == ["¥80"]
    item = get(client, "/silk/item?id=crepe&lang=zh")
    assert texts(item, ".item .price")[0].startswith("¥75 / 0.5米 含税")
    assert "2 × 0.5米" in texts(item, "dd")


def test_the_market_the_feed_and_an_export_have_the_matching_variant(client):
    search = "?q=charmeuse&f.momme=30"
    assert table(client.get(f"/silk/market.csv{search}"))[0]["median"] == "396"
    (row,) = table(client.get(f"/silk/export.csv{search}"))
    assert (row["price"], row["variant"]) == ("396", "Momme: 30; Colour: Ivory")
    assert "Down from ¥420 to ¥396" in client.get(f"/silk/feed.atom{search}").text
    assert "Down from" not in client.get("/silk/feed.atom?f.momme=16").text


def test_a_facet_that_only_picks_a_variant_is_offered(client):
    assert "30 momme" in texts(get(client, "/silk/?q=charmeuse"), ".facet li span")


def test_a_value_typed_in_another_case_can_be_taken_away(client):
    page = get(client, "/silk/?f.colour=iVoRy")
    assert (total(page), texts(page, ".facet .on span")[0]) == (2, "Ivory")
    assert href(page, ".facet .on") == href(page, ".chip") == "/silk/"


@pytest.mark.parametrize("width", WIDTHS)
def test_a_buyer_bounds_a_share_and_chooses_a_variant(site, open_page, width):
    page = open_page(width)
    page.goto(f"{site}/silk/")
    if not page.locator("#filters").is_visible():
        page.get_by_role("button", name="Filters").click()
    page.get_by_label("Share of Silk (%) Max").fill("95")
    page.keyboard.press("Enter")
    expect(page.locator(".hit h2")).to_have_text(["charmeuse"])
    assert_accessible(page)
    page.get_by_role("link", name="charmeuse").click()
    page.get_by_role("link", name="Momme 30 / Ivory").click()
    expect(page.locator(".item .price b")).to_have_text("¥396")
    assert_accessible(page)
