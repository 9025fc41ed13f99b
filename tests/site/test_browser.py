import pytest
from playwright.sync_api import expect

from tests.site.browser import WIDTHS, assert_accessible


@pytest.mark.parametrize("javascript", [True, False])
@pytest.mark.parametrize("width", WIDTHS)
def test_a_buyer_searches_filters_pages_and_compares(site, open_page, width, javascript):
    page = open_page(width, javascript=javascript)
    filters = page.locator("#filters")

    def open_filters():
        page.wait_for_load_state()
        if not filters.is_visible():
            page.get_by_role("button", name="Filters").click()

    page.goto(site)
    page.get_by_placeholder("Search Tea").fill("龙井")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("龙井 45 results")
    expect(page.locator(".hit mark").first).to_have_text("龙井")

    page.get_by_role("link", name="Lowest price").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".price").first).to_have_text("¥210")

    open_filters()
    filters.get_by_role("link", name="Hangzhou").click()
    expect(page.locator("h1")).to_have_text("龙井 15 results")
    open_filters()
    filters.get_by_label("Price Max").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator(".price")).to_have_text(["¥30", "¥60", "¥90"])

    page.get_by_role("checkbox").nth(0).check()
    page.get_by_role("checkbox").nth(2).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".price")).to_have_text(["¥30", "¥90"])

    page.get_by_role("link", name="no. 9").click()
    expect(page.get_by_role("img", name="Price history")).to_be_visible()
    source = page.get_by_role("link", name="View at the seller")
    expect(source).to_have_attribute("href", "https://shop1.example/9")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_role("heading", name="规格参数")).to_be_visible()


def test_suggestions_are_chosen_by_keyboard_or_mouse(site, open_page):
    page = open_page()
    page.goto(f"{site}/tea/")
    page.get_by_role("combobox", name="Search").fill("gre")
    suggestion = page.get_by_role("listbox").get_by_role("option").first.text_content()
    assert suggestion.startswith("green")
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"{suggestion} 45 results")
    page.wait_for_load_state()
    page.get_by_role("combobox", name="Search").fill("longj")
    page.get_by_role("option", name="龙井").first.click()
    expect(page.locator("h1")).to_contain_text("龙井")


def test_ticks_and_the_search_are_remembered_across_pages(site, open_page):
    page = open_page()
    page.goto(f"{site}/tea/?q=clay")
    page.get_by_role("checkbox").first.check()
    page.goto(f"{site}/tea/?q=green")
    for at in range(3):
        page.get_by_role("checkbox").nth(at).check()
    expect(page.get_by_role("checkbox").nth(3)).to_be_disabled()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("thead th")).to_have_count(4)
    page.wait_for_load_state()
    page.get_by_role("link", name="Back to results").click()
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("input:checked")).to_have_count(0)


@pytest.mark.parametrize(
    ("width", "locale", "scheme"), [("desktop", "en-GB", "light"), ("phone", "zh-CN", "dark")]
)
def test_every_page_is_accessible(site, open_page, width, locale, scheme):
    page = open_page(width, locale, color_scheme=scheme)
    for path in (
        "/",
        "/tea/?q=zzzz",
        "/tea/item?id=pot",
        "/tea/compare?id=tea-1&id=tea-2&id=pot&id=pot-abroad",
        "/tea/market",
        "/nowhere/",
        "/tea/?view=cards&size=4&price_min=1",
    ):
        page.goto(site + path)
        assert_accessible(page)
    if width == "phone":
        page.locator(".opener").click()
        assert_accessible(page)
