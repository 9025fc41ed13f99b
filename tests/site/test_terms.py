"""A buyer's currency, unit and quantity, and their language, on every page and in every file."""

import io
import time
from dataclasses import replace
from decimal import Decimal

import pytest
from lxml import etree
from openpyxl import load_workbook
from playwright.sync_api import expect

from index.record import Record
from tests.search.test_terms import offer, tiers
from tests.site.browser import assert_accessible
from tests.site.conftest import stocked_app
from tests.site.test_pages import ATOM, get, href, table, texts, total
from webapp.formats import currency_sign

TOPIC = """
title: 丝绸 | Silk
keywords: [silk]
prices: {currency: CNY, rates: {USD: 7.1}}
fields:
  category: {title: 品类 | Category, facet: true, values: {面料: [fabric], 围巾: [scarves]}}
  material: {title: 材质 | Material, labels: [成分], facet: true, values: {桑蚕丝: [mulberry silk]}}
  momme: {title: 姆米 | Momme, unit: momme, facet: true}
"""
CHOICE = "currency=USD&unit=yd&quantity=200"


def stock():
    fabrics = [
        offer(
            "tiered",
            100,
            price_max=Decimal(109),
            tiers=tiers((109, 1, 99), (104, 100, 999), (100, 1000, None)),
            specs={"成分": "100%桑蚕丝", "洗涤说明": "手洗", "品牌": "红色"},
            url="https://mill.example/1",
            availability="InStock",
        ),
        offer("flat", "101.60", specs={"Material": "100% mulberry silk", "Care": "Hand wash"}),
        offer("yard", 13, "yd", "USD", availability="InStock"),  # 100.9405 a metre.
        offer("dear", 20, "yd", "USD", availability="OutOfStock"),
        offer("bulk", 88, min_order=Decimal(1000)),
        offer("range", 99, price_max=Decimal(120)),
        offer("yen", 60, currency="JPY"),
    ]
    for one in fabrics:
        one.fields = {"category": ["面料"], "material": ["桑蚕丝"], "momme": ["19"]}
    scarves = [
        Record(f"scarf{n}", name=f"scarf {n}", price=Decimal(60 * n), currency="CNY")
        for n in range(1, 9)
    ]
    scarves = [replace(one, fields={"category": ["围巾"]}) for one in scarves]
    return [replace(one, name=f"silk {one.name}") for one in fabrics + scarves]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    tiered, flat, _, _, bulk, *_ = stock()
    before = [replace(one, price=Decimal(142)) for one in (flat, bulk)]
    before += [replace(tiered, tiers=tiers((109, 1, 99), (108, 100, 999), (100, 1000, None)))]
    yield from stocked_app(tmp_path_factory, {"silk": TOPIC}, before, stock())


def link(page, selector, words):
    return next(a.attrs["href"] for a in page.css(selector) if words in a.text())


def test_terms_that_are_chosen_once_hold_everywhere(client, app):
    get(client, f"/silk/item?id=yen&{CHOICE}")
    page = get(client, "/silk/?q=silk&sort=price")
    assert texts(page, ".price")[:3] == ["$13/yd", "≈ $13.08/yd ¥101.60/m", "≈ $13.39/yd ¥104/m"]
    assert "≈ $8.45 ¥60" in texts(page, ".price")
    assert {"For 200 yd", "Min. order 1,093.62 yd"} < set(texts(page, ".condition"))
    item = get(client, "/silk/item?id=tiered")
    assert texts(item, ".item .price b, .tiers [aria-current]") == [
        "≈ $13.39",
        "$13.39/yd ≥ 109.37 yd",
    ]
    history = texts(get(client, "/silk/item?id=flat"), "circle title")
    assert [text.split(": ")[1] for text in history] == ["$18.29", "$13.08"]
    market = get(client, link(page, ".tools a", "Market"))
    assert texts(market, ".figures dd")[::2] == ["$13.39/yd", "$13 – $20"]

    # Files and feeds are fetched by programs, which have no cookie.
    stranger = app.test_client()
    (row, *_) = table(stranger.get(href(market, ".heading a")))
    assert (row["Median price"], row["Unit"], row["Quantity"]) == ("13.39", "yd", "200")
    rows = table(stranger.get(link(page, ".menu a", "CSV")))
    assert [row["Price"] for row in rows[:3]] == ["13", "13.08", "13.39"]
    follow = get(client, link(page, ".tools a", "Follow"))
    feed = etree.fromstring(stranger.get(follow.css_first(".address input").attrs["value"]).data)
    titles = feed.xpath("a:entry/a:title/text()", namespaces=ATOM)
    assert sorted(title for title in titles if "Down" in title) == [
        "Down from $13.91 to $13.39/yd: silk tiered (≥ 109.37\xa0yd)",
        "Down from $18.29 to $13.08/yd: silk flat",
    ]
    assert "Down" not in stranger.get("/silk/feed.atom?q=tiered&quantity=5").text
    rows = table(client.get("/silk/market.csv?q=tiered"))
    assert [row["median"] for row in rows if row["table"] == "trend"][-2:] == ["13.91", "13.39"]
    assert stranger.get_cookie("terms", path="/silk/") is None

    get(client, "/silk/?currency=&unit=&quantity=")
    assert texts(get(client, "/silk/item?id=flat"), ".item .price") == ["¥101.60/m"]


def test_without_a_choice_the_unit_is_the_same_on_every_screen(client):
    for url in ("?q=yard", "item?id=yard", "compare?id=yard&id=dear&id=flat"):
        assert texts(get(client, f"/silk/{url}"), ".price")[0] == "$13/yd ≈ ¥100.94/m"
    market = get(client, "/silk/market?q=silk")
    market = get(client, link(market, ".others a", "¥/m"))
    assert texts(market, ".figures dd")[0].endswith("/m")


def test_a_bound_names_its_unit_and_the_others_are_one_click_away(client):
    page = get(client, "/silk/?q=silk&price_min=50&price_max=100.94")
    assert (total(page), texts(page, "#chips .chip")) == (
        1,
        ["Remove filter Price ¥50 – ¥100.94/piece"],
    )
    assert texts(page, ".others a") == ["¥/m 4", "JP¥/m 1"]
    assert "Prices in JPY are left out" in texts(page, ".others")[0]
    fabrics = href(page, ".others a")
    assert "silk yard" in texts(get(client, fabrics), ".hit h2")
    assert total(get(client, fabrics)) == 4
    nothing = get(client, "/silk/?q=silk&price_min=85&price_max=90")
    assert texts(nothing, ".others a") == ["¥/m 1"]

    # The same link means the same to a buyer with other terms, who sees it in theirs.
    get(client, "/silk/?currency=USD&unit=yd")
    page = get(client, fabrics)
    assert (total(page), texts(page, "#chips .chip")[0][-15:]) == (4, "$6.44 – $13/yd".rjust(15))
    scarves = get(client, link(page, ".bases a", "piece"))
    assert texts(scarves, ".price") == ["≈ $8.45 ¥60"]
    assert texts(get(client, "/silk/item?id=flat"), ".item .price b") == ["≈ $13.08"]


def test_a_typed_price_is_read_on_the_buyers_terms(client):
    page = get(client, "/silk/?q=silk under $14")
    assert texts(page, ".others")[0].startswith("Prices in JPY are left out")
    assert texts(page, ".others a") == ["$/m 2"]
    page = get(client, "/silk/?q=silk 100元以下")
    assert texts(get(client, link(page, ".others a", "JP¥")), ".hit h2") == ["silk yen"]
    page = get(client, "/silk/?q=silk under $14/m&currency=CNY&unit=yd")
    assert texts(page, "#chips .chip") == ["Remove filter Price ≤ ¥90.89/yd"]
    assert texts(get(client, "/silk/?q=scarf under 100"), ".price") == ["¥60"]


def test_a_price_keeps_its_condition_where_it_has_no_rate(client):
    assert texts(get(client, "/silk/?q=bulk&currency=JPY"), ".condition") == [
        "Min. order 1,000 m · No exchange rate from CNY to JPY"
    ]


def test_an_empty_market_says_what_its_bound_left_out(client):
    page = get(client, "/silk/market?q=scarf under $20/kg")
    assert texts(page, "p.empty") == ["Nothing passes these filters"]
    assert texts(page, ".others a")[0].startswith("$/piece")


def test_a_bound_too_large_to_convert_is_no_error(client):
    assert texts(get(client, "/silk/?price_max=1e308&basis=USD/mm&unit=m&currency=CNY"), ".hit h2")


def test_the_lowest_price_is_the_one_at_the_buyers_quantity(client):
    def cells(query):
        return texts(get(client, f"/silk/compare?{query}"), "tbody tr:first-child td")

    assert cells("id=tiered&id=flat&id=bulk&id=range") == [
        "¥109/m For 1 m",
        "¥101.60/m Lowest price",
        "¥88/m Min. order 1,000 m Not compared",
        "¥99–120/m No tiers given, so counted as ¥120",
    ]
    assert cells("id=tiered&id=flat&id=yen&id=scarf1&unit=m&quantity=1000") == [
        "¥100/m For 1,000 m Lowest price",
        "¥101.60/m",
        "JP¥60/m No exchange rate from JPY to CNY Not compared",
        "¥60 Not compared: sold by another unit",
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("usual", ["CNY", "JPY", "USD", "CAD", "SEK", None])
def test_no_two_currencies_share_a_sign(usual, language):
    codes = ["CNY", "JPY", "USD", "CAD", "AUD", "HKD", "TWD", "SEK", "NOK", "EUR", "GBP"]
    assert len({currency_sign(code, usual, language) for code in codes}) == len(codes)


def test_specs_are_translated_and_merged(client):
    item = get(client, "/silk/item?id=tiered")
    assert texts(item, ".panels section:first-child tr") == [
        "Material100% mulberry silk 100%桑蚕丝",
        "CareHand wash 手洗",
        "Brand红色",
    ]
    for language, title in {"en": "Material", "zh": "材质"}.items():
        page = get(client, f"/silk/compare?id=tiered&id=flat&lang={language}")
        assert texts(page, "tbody th").count(title) == 1
        assert not {title, "Care", "洗涤"} & set(texts(page, ".differs th"))


def test_an_export_has_what_the_screen_shows(client):
    page = get(client, "/silk/?q=tiered")
    (row,) = table(client.get(link(page, ".menu a", "CSV")))
    assert row.pop("Last seen") == time.strftime("%Y-%m-%d")
    assert {title: cell for title, cell in row.items() if cell} == {
        "#": "1",
        "Name": "silk tiered",
        "Price": "100",
        "Currency": "CNY",
        "Unit": "m",
        "Note": "¥100 from 1,000\xa0m",
        "Seller’s price": "¥100–109/m",
        "Prices by quantity": "<\xa0100\xa0m: ¥109/m; ≥\xa0100\xa0m: ¥104/m; "
        "≥\xa01,000\xa0m: ¥100/m",
        "Availability": "In stock",
        "Category": "Fabric",
        "Material": "Mulberry silk",
        "Momme": "19",
        "Seller": "mill.example",
        "Link": "https://mill.example/1",
        "Specifications": "Material: 100% mulberry silk; Care: Hand wash; Brand: 红色",
    }
    book = load_workbook(io.BytesIO(client.get("/silk/export.xlsx?q=yard&lang=zh").data))
    row = dict(zip(*book.active.values, strict=True))
    assert (row["价格"], row["单位"], row["品类"], row["姆米 (momme)"]) == (
        100.94,
        "米",
        "面料",
        19,
    )
    assert "fields.momme" in table(client.get(link(page, ".menu a", "Raw CSV")))[0]


def test_stock_is_a_filter_and_a_facet_of_one_value_is_not(client):
    page = get(client, "/silk/?q=silk")
    assert texts(page, ".facet h3")[1:] == ["Availability", "Category"]
    in_stock = get(client, link(page, ".facet a", "In stock"))
    assert sorted(texts(in_stock, ".hit h2")) == ["silk tiered", "silk yard"]


def test_bad_terms_are_refused_and_not_remembered(client):
    get(client, "/silk/?unit=yd")
    assert "above 0" in get(client, "/silk/item?id=flat&quantity=-1", 400).text()
    assert texts(get(client, "/silk/item?id=flat"), ".item .price b") == ["≈ ¥92.90"]
    client.set_cookie("terms", "quantity=x", path="/silk/")
    assert texts(get(client, "/silk/item?id=flat"), ".item .price b") == ["¥101.60"]


def go_back(page):
    # Playwright's own waits for a load, which a page from the cache never has.
    page.evaluate("history.back()")


def test_ticks_and_terms_hold_when_the_buyer_goes_back(site, open_page):
    page = open_page()
    page.goto(f"{site}/silk/?size=4&sort=price")
    page.evaluate("addEventListener('pageshow', e => document.title = e.persisted)")
    expect(page.locator(".tray")).to_be_hidden()
    page.get_by_role("checkbox").first.check()
    page.get_by_role("link", name="Next").click()
    page.get_by_role("checkbox").first.check()
    go_back(page)
    expect(page).to_have_title("true")
    expect(page.locator(".tray output")).to_have_text("2/4")
    page.get_by_role("checkbox").nth(1).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".price")).to_have_text(["¥60", "¥120", "¥300"])
    page.get_by_role("combobox", name="Currency").select_option("USD")
    page.get_by_role("button", name="Set").click()
    expect(page.locator(".price b").first).to_have_text("≈ $8.45")
    page.get_by_role("link", name="Remove").first.click()
    expect(page.locator(".price")).to_have_count(2)
    page.evaluate("history.go(-3)")
    expect(page.locator(".hit .price b").first).to_have_text("≈ $8.45")
    expect(page.locator(".tray output")).to_have_text("2/4")
    expect(page.get_by_role("checkbox").first).not_to_be_checked()


def test_filters_are_a_few_keys_away_and_keep_the_focus(site, open_page):
    page = open_page()
    page.goto(f"{site}/silk/")
    focused = page.locator(":focus")
    for key in "Tab Tab Enter Tab Enter Tab Tab Enter Tab Tab".split():
        page.keyboard.press(key)
    expect(focused).to_have_text("Fabric 7")
    for found in (7, 15):
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text(f"{found} results")
        expect(focused).to_contain_text("Fabric")
    page.get_by_label("Price Max").press_sequentially("130\n")
    expect(page.locator("h1")).to_contain_text("2 results")
    expect(focused).to_have_attribute("name", "price_max")


@pytest.mark.parametrize("javascript", [True, False])
def test_the_drawers_main_button_applies_a_typed_range(site, open_page, javascript):
    page = open_page("phone", "zh-CN", javascript)
    page.goto(f"{site}/silk/")
    page.locator(".opener").click()
    page.get_by_label("价格 最高").fill("130")
    page.locator(".drawer-top .primary").click()
    expect(page.locator(".price")).to_have_text(["¥60", "¥120"])
    expect(page.locator("#filters")).to_be_hidden()
    if javascript:
        assert_accessible(page)
        page.locator(".opener").click()
        page.get_by_label("价格 最高").fill("100.94")
        page.locator(".bases a").first.click()
        expect(page.locator(".hit")).to_have_count(4)
        page.locator(".drawer-top .primary").click()
        page.get_by_role("link", name="订阅").click()
        page.get_by_role("button", name="复制").click()
        expect(page.get_by_role("button", name="已复制")).to_be_visible()
        assert_accessible(page)
