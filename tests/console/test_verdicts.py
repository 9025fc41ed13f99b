"""One real crawl of many troubled shops, and the buttons that mend them."""

from contextlib import ExitStack, closing

import pytest

from index.catalog.notices import Notice, notify
from tests.console.editor import html, text
from tests.console.test_crawls import OVERVIEW, write_topic
from tests.crawl.web import Reply, Site, hub, product, redirect
from tussah_core.messages import Message


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages: stack.enter_context(closing(Site(pages)))


def causes(page, site):
    rows = [row for row in html(page).css("#verdict li") if site.host in row.text()]
    return " ".join(" ".join(row.text(separator=" ") for row in rows).split())


def test_each_cause_is_named_and_can_be_mended(editor, home, serve):
    good = serve({"/": hub("/a", "/lost"), "/a": product("habotai")})
    moved_to = serve({"/": product("twill", 30)})
    moved = serve({"/": redirect(moved_to.url)})
    walled = serve({"/": Reply(status=403)})
    closed = serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    boots = product("boots").replace("Silk fabric", "Rubber").replace("mulberry silk", "rubber")
    other = serve({"/": boots})
    empty = serve({"/": hub()})
    seeds = [good, moved, walled, closed, other, empty]
    write_topic(home, seeds=[s.url for s in seeds], scope={"allow": [s.host for s in seeds]})
    editor.press(OVERVIEW, "Start a crawl")
    editor.wait_until_idle("silk")

    page, log = editor.get(OVERVIEW), (home.data("silk") / "crawl.log").read_text("utf-8")
    assert causes(page, good) == ""
    for site, cause, button in [
        (moved, f"{moved_to.url}/, which was not read", "Allow this site"),
        (walled, "status 403", "Check this site now"),
        (closed, "robots.txt disallows it", "Upload a price list"),
        (other, "titles like “Rubber boots”", "Change the keywords"),
        (empty, "No product was recognised", "Try a product’s address"),
    ]:
        assert cause in causes(page, site) and button in causes(page, site)
        assert cause in log
    assert "needs your attention" in log and "went well" not in log
    assert "The crawl needs your attention." in text(editor.get("/admin/"))
    assert "需要处理" in text(editor.get("/admin/", lang="zh"))
    editor.get("/admin/", lang="en")

    # Seeds without products go unasked, and take their problems along.
    page = editor.press(f"{OVERVIEW}settings", "Save", {"seeds": f"{moved.url} {walled.url}"})
    assert good.host in text(page, ".question") and closed.host not in text(page, ".question")
    assert len(home.topic("silk").seeds) == 6
    page = editor.press(page, "Save", {f"products {good.host}": "remove"})
    assert "Records that left search: 1." in text(page)
    assert editor.found("silk") == []
    page = editor.get(OVERVIEW)
    assert "found nothing to search" in text(page)
    assert "status 403" in text(page, ".panels") and "robots.txt" not in text(page, ".panels")

    walled.pages["/"] = product("satin", 50)
    editor.press(page, "Allow this site")
    editor.wait_until_idle("silk")
    editor.press(OVERVIEW, "Check this site now", {"refresh": walled.host})
    editor.wait_until_idle("silk")
    assert sorted(editor.found("silk")) == ["Silk fabric satin", "Silk fabric twill"]
    assert "The crawl went well." in text(editor.get("/admin/"))

    collection = editor.app.extensions["collections"].get("silk")
    record = next(collection.records.where())
    gave_way = Message("life.price_gave_way", name=record.name, corrected="5", price="50")
    with collection.database.write() as connection:
        notify(connection, Notice("price", record.id, record.last_seen, gave_way))
        notify(connection, Notice("shop", walled.host, record.last_seen, Message("fetch.wall")))
    page = editor.get(OVERVIEW)
    assert "needs your attention" in text(page) and "login or captcha" in text(page, "#verdict")
    link = html(page).css_first("#lapsed a").attributes["href"]
    assert record.name in text(editor.get(link), "h1")
    assert "no longer applies" not in text(editor.press(page, "Dismiss"))

    page = editor.press(f"{OVERVIEW}settings", "Save", {"seeds": f"{moved.url} {good.url}"})
    editor.press(page, "Save", {f"products {walled.host}": "keep"})
    assert len(editor.found("silk")) == 3 and "went well" in text(editor.get(OVERVIEW))
