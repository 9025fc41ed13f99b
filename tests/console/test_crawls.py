"""Real crawls of a small shop, run from the console."""

import json
import threading
from contextlib import closing
from urllib.parse import unquote

from index.locking import sole_crawler
from tests.console.editor import Editor, html, text
from tests.crawl.web import Reply, Site, hub, product, wait_for
from webapp.app import create_app
from webapp.console import applying

OVERVIEW = "/admin/topics/silk/"


def write_topic(home, **settings):
    settings = {"keywords": ["silk"], "crawl": {"delay": 0}} | settings
    home.topic_path("silk").write_text(json.dumps(settings))


def test_a_crawl_is_followed_explained_and_taught(editor, home, site):
    held = threading.Event()
    site.pages |= {
        "/": hub("/a", "/b", "/lost", "/held"),
        "/a": product("habotai"),
        "/b": product("charmeuse", 120),
        "/held": lambda _: held.wait(60) and Reply(status=403),
    }
    write_topic(home, seeds=[site.url])
    editor.press(OVERVIEW, "Start a crawl")
    wait_for(lambda: "/held" in site.paths)

    # The file changes under the crawl, which must not undo the change when it ends.
    editor.press(f"{OVERVIEW}settings", "Save", {"fields/+/title": "Width", "fields/+/unit": "cm"})
    assert "will be applied when this crawl ends" in text(editor.get(OVERVIEW))
    held.set()
    editor.wait_until_idle("silk")
    hits = editor.get("/api/silk/search").json["hits"]
    assert [hit["fields"] for hit in hits] == [{"width": ["114"]}] * 2

    page = editor.get(OVERVIEW)
    assert "No promising links were left." in text(page, "#verdict")
    assert "Searchable records2" in text(page, ".figures")
    assert "The site answered with status 404." in text(page)
    assert site.host in text(page, ".counts")
    assert html(page).css_first(".chart path")

    assert "The next crawl is due in 1 day." in text(page, ".state").replace("24 hours", "1 day")
    site.hits.clear()
    editor.press(editor.get(f"{OVERVIEW}why", url=f"{site.url}/a"), "Check this page now")
    editor.wait_until_idle("silk")
    assert "/a" in site.paths and "/b" not in site.paths

    marks = {f"mark {site.url}/a": "on", f"mark {site.url}/b": "off"}
    editor.press(f"{OVERVIEW}review", "Save the marks", marks)
    editor.wait_until_idle("silk")
    assert editor.found("silk") == ["Silk fabric habotai"]
    why = text(editor.get(f"{OVERVIEW}why", url=f"{site.host}/b"))
    assert "An editor has marked it as off topic." in why
    assert f"How the crawl came to it {site.url}/" in why

    page = editor.get(f"{OVERVIEW}why", url=f"{site.url}/c")
    assert "No page that was fetched links to it." in text(page)
    editor.press(page, "Add to the starting pages", follow=False)
    assert home.topic("silk").seeds == [f"{site.url}/", f"{site.url}/c"]
    assert applying.wanted(home, "silk") == []  # A seed has no bearing on stored pages.


def test_a_crawl_for_words_is_stopped_from_a_restarted_site(editor, home, site):
    site.pages["*"] = lambda hit: product(hit.path, 88, f"/{len(site.hits)}", f"/x{len(site.hits)}")
    write_topic(home, seeds=[site.url], crawl={"delay": 0.5})
    nothing = editor.get("/silk/", q="-s oolong=1")
    editor.press(nothing, "Crawl for these words")
    assert "This topic is busy" in text(editor.press(nothing, "Crawl for these words"))
    wait_for(lambda: len(site.hits) > 2)

    later = Editor(create_app(home))
    with closing(later.app.extensions["collections"]):
        page = later.sign_in(path=OVERVIEW)
        assert "Crawling…" in text(page, ".state")
        assert "See the results for “-s oolong=1”" in text(page, ".state")
        later.press(page, "Stop the crawl")
        later.wait_until_idle("silk")
        assert "It was stopped." in text(later.get(OVERVIEW), "#verdict")
        assert later.found("silk")


def test_a_crawl_that_cannot_run_says_why(editor, home, site):
    write_topic(home)
    page = editor.press(editor.get("/silk/", q="twill"), "Crawl for these words")
    assert "Add a starting page first." in text(page, "[role=alert]")
    write_topic(home, seeds=[site.url], sites={site.host: {"headers": {"Key": "${NOT_SET_HERE}"}}})
    editor.press(OVERVIEW, "Start a crawl")
    editor.wait_until_idle("silk")
    assert "NOT_SET_HERE" in text(editor.get(OVERVIEW), "#verdict")


def test_changes_left_by_an_earlier_site_are_taken_up_and_a_failure_is_shown(editor, home):
    write_topic(home)
    editor.get(OVERVIEW)
    applying.ask(home, "silk", "retrain")
    with sole_crawler(home, "silk"):
        assert "Applying your changes" in text(editor.get(OVERVIEW), ".state")
        write_topic(home, crawl={"delay": "soon"})
    editor.wait_until_idle("silk")
    assert "have not reached the stored pages" in text(editor.get(OVERVIEW))
    write_topic(home)
    editor.press(OVERVIEW, "Try again")
    editor.wait_until_idle("silk")
    assert "have not reached" not in text(editor.get(OVERVIEW))
    assert applying.wanted(home, "silk") == []


def test_the_console_runs_the_homes_own_pipeline(editor, home, site):
    (home.root / "scrapy.cfg").write_text("[settings]\ndefault = own\n")
    (home.root / "own.py").write_text(
        "from crawler.settings import *\n"
        "ITEM_PIPELINES = {'own.Brand': 300}\n"
        "class Brand:\n"
        "    def process_item(self, item): return item | {'brand': 'Ours'}\n"
    )
    site.pages["/"] = product("habotai")
    write_topic(home, seeds=[site.url])
    editor.press(OVERVIEW, "Start a crawl")
    editor.wait_until_idle("silk")
    editor.press(f"{OVERVIEW}settings", "Save", {"fields/+/title": "Width", "fields/+/unit": "cm"})
    editor.wait_until_idle("silk")
    [hit] = editor.get("/api/silk/search").json["hits"]
    assert (hit["brand"], hit["fields"]) == ("Ours", {"width": ["114"]})


def test_shops_are_shown_by_name_and_chosen_by_host(editor, home, site):
    name = "Silk & <b>Sons</b>"
    head = '<meta property="og:site_name" content="Silk &amp; <b>Sons</b>">'
    site.pages |= {"/": hub("/a", "/cart", head=head), "/a": product("habotai")}
    with closing(Site({"/": product("twill", 30, head=head)})) as namesake:
        write_topic(home, seeds=[site.url, namesake.url])
        editor.press(OVERVIEW, "Start a crawl")
        editor.wait_until_idle("silk")
    shops = text(editor.get(OVERVIEW), "#shops")
    assert f"{name} {site.host}" in shops and "Links to a cart, an account or an action: 1" in shops
    assert "Products: 1 seen, 1 kept, 0 left out. Requests: 3." in shops

    label = f"{name} ({site.host})"
    chosen = {"f.site": site.host}
    (hit,) = editor.get("/api/silk/search", **chosen).json["hits"]
    record = editor.get(f"/api/silk/records/{hit['id']}").json
    assert (hit["site"], hit["site_name"], record["site_name"]) == (site.host, label, label)
    assert label in text(editor.get("/silk/", **chosen), ".seller")
    assert label in text(editor.get("/silk/item", id=hit["id"]))
    (option,) = (a for a in html(editor.get("/silk/", q="silk")).css("a") if label in a.text())
    assert f"f.site={site.host}" in unquote(option.attributes["href"])
