"""An editor's path, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.console.editor import PASSWORD
from tests.crawl.web import hub, product
from tests.site.browser import assert_accessible, live_server

CRAWL_MS = 120_000
WORDS = {
    "en-GB": ["New topic", "Create the topic", "Start a crawl", "View the site"],
    "zh-CN": ["新建主题", "创建主题", "开始抓取", "查看网站"],
}
# Shared out between the widths, since each check takes a second.
OTHER_PAGES = {"desktop": ["searches", "dictionary"], "phone": ["review", "records?q=silk"]}


def sign_in(page, base):
    page.goto(f"{base}/admin/")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{base}/admin/")


@pytest.mark.parametrize(("width", "locale"), [("desktop", "en-GB"), ("phone", "zh-CN")])
def test_from_a_new_topic_to_a_search(app, site, open_page, width, locale):
    site.pages |= {"/": hub("/a", "/b", "/lost"), "/a": product("twill"), "/b": product("satin")}
    new, create, start, view = WORDS[locale]
    page = open_page(width, locale)
    with live_server(app) as base:
        sign_in(page, base)
        page.get_by_role("link", name=new).click()
        page.fill("#keywords", "silk\n真丝")
        page.fill("#seeds", "our shop")
        for fold in page.locator("details:has([name='crawl/delay']) > summary").all():
            fold.click()
        page.fill("[name='crawl/delay']", "0")
        page.get_by_role("button", name=create).click()
        expect(page.locator("#seeds")).to_have_attribute("aria-invalid", "true")

        page.fill("#seeds", site.url)
        if width == "phone":  # Where the outcome is far down the page.
            page.fill("#url", f"{site.url}/a")
            page.keyboard.press("Enter")  # Tries the address, and does not save.
            expect(page.locator(".outcome")).to_contain_text("88 CNY", timeout=CRAWL_MS)
            expect(page.locator(".outcome .badge").first).to_be_in_viewport()
            assert_accessible(page)
        page.get_by_role("button", name=create).click()

        page.get_by_role("button", name=start).click()
        page.wait_for_selector("#live[data-live]")
        page.wait_for_selector("#live:not([data-live])", timeout=CRAWL_MS)  # With no reload.
        expect(page.locator(".figures dd").first).to_have_text("2")
        assert_accessible(page)

        page.get_by_role("link", name=view).click()
        page.fill("[name=q]", "satin")
        page.keyboard.press("Enter")
        expect(page.locator("mark").first).to_have_text("satin")
        expect(page.locator("main")).not_to_contain_text("twill")

        for path in OTHER_PAGES[width]:
            page.goto(f"{base}/admin/topics/silk/{path}")
            assert_accessible(page)


def test_the_form_works_without_javascript(app, home, open_page):
    home.topic_path("tea").write_text("keywords: [tea, 茶]\nsynonyms: [[a, b], [c, d]]\n", "utf-8")
    page = open_page("phone", javascript=False)
    with live_server(app) as base:
        sign_in(page, base)
        page.get_by_role("link", name="Settings").click()
        page.get_by_text("Fields", exact=True).click()
        page.get_by_text("Add a field").click()
        page.fill("[name='fields/+/title']", "产地 | Origin")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("The topic is saved.")
    assert home.topic("tea").fields["origin"].facet


def test_leaving_unsaved_changes_asks_first(app, open_page):
    page = open_page(color_scheme="dark")
    with live_server(app) as base:
        page.goto(f"{base}/admin/")
        assert_accessible(page)
        sign_in(page, base)
        page.get_by_role("link", name="New topic").click()
        page.locator("#keywords").press_sequentially("tea")
        page.once("dialog", lambda dialog: dialog.dismiss())
        with page.expect_event("dialog"):
            page.get_by_role("link", name="Cancel").click(no_wait_after=True)
        expect(page.locator("#keywords")).to_have_value("tea")
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        assert_accessible(page)


def test_a_chosen_file_outlasts_the_sign_in(app, home, open_page):
    home.topic_path("silk").write_text("keywords: [silk]\n", "utf-8")
    page = open_page("phone")
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"name,price\nSilk twill,88\n"}
    with live_server(app) as base:
        sign_in(page, base)
        page.goto(f"{base}/admin/topics/silk/lists")
        page.set_input_files("#file", file)
        page.context.clear_cookies()
        for typed, key in (("", "Escape"), ("not the password", "Enter"), (PASSWORD, "Enter")):
            if typed == PASSWORD:
                expect(page.get_by_role("alert")).to_have_text("That is not the password.")
                assert_accessible(page)
            else:
                expect(page.locator("dialog, .busy")).to_have_count(0)
                page.get_by_role("button", name="Upload and preview").click()
            page.fill("#password", typed)
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text("Silk twill", timeout=CRAWL_MS)
