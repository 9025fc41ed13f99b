"""What editors change while a crawl is running. test_contracts.py repeats it on both servers."""

import subprocess
import sys
from contextlib import closing

from tests.console import conftest
from tests.console.editor import text
from tests.console.test_crawls import OVERVIEW, write_topic
from tests.crawl.web import Reply, Site, hub, product, wait_for

app, editor, site = conftest.app, conftest.editor, conftest.site
compiled_templates = conftest.compiled_templates


def test_a_wait_is_explained_and_a_block_ends_all_requests(editor, home, site):
    site.pages |= {"/": hub("/a", "/b"), "/a": product("twill", 88, "/c")}
    site.pages["/c"] = Reply(status=429, headers={"Retry-After": "110"})
    with closing(Site({"/": product("satin", 30)})) as other:
        write_topic(home, seeds=[site.url, other.url], sources={"forms": [site.url]})
        editor.press(OVERVIEW, "Start a crawl")
        wait_for(lambda: "/c" in site.paths)
        wait_for(lambda: f"because {site.host} asked" in text(editor.get(OVERVIEW), ".wait"))
        site.hits.clear()
        for typed, said in [
            ("hello", "no site called “hello”"),
            ("127.0.0.1", "Did you mean"),
            (f"{site.url}/a", "Records that left search: 1."),
        ]:
            assert said in text(editor.press(f"{OVERVIEW}records", "Block", {"site": typed}))
        editor.wait_until_idle("silk")  # Sooner than the site would have let it.
        assert "No promising links" in text(editor.get(OVERVIEW), ".runs")

        editor.press(editor.get("/silk/", q="oolong"), "Crawl for these words")
        editor.wait_until_idle("silk")
    assert site.hits == [] and editor.found("silk") == ["Silk fabric satin"]
    assert "nothing new for “oolong”" in text(editor.get(OVERVIEW), "#verdict")


def test_replacing_the_sample_during_its_crawl_leaves_none_of_it(editor, home, site):
    write_topic(home, seeds=["sample"])
    editor.press(OVERVIEW, "Start a crawl")
    records = editor.app.extensions["collections"].get("silk").records
    wait_for(records.count)
    editor.press(f"{OVERVIEW}settings", "Save", {"seeds": site.url})
    editor.wait_until_idle("silk")
    assert records.count() == 0 and editor.found("silk") == []
    assert "sample crawl was stopped" in text(editor.get(OVERVIEW), "#log")


def test_a_crawl_under_way_is_stopped_first(editor, home, site):
    site.pages["*"] = lambda hit: product(hit.path, 88, f"/{len(site.hits)}", f"/x{len(site.hits)}")
    write_topic(home, seeds=[site.url], crawl={"delay": 0.2})
    command = [sys.executable, "-m", "scrapy", "crawl", "silk", "--nolog"]
    with subprocess.Popen(command) as crawl:
        try:
            wait_for(lambda: len(site.hits) > 3)
            editor.press("/admin/topics/silk/manage", "Rename", {"new": "cloth"})
            assert crawl.wait(30) == 0
        finally:
            crawl.kill()
    assert editor.found("cloth")

    site.hits.clear()
    editor.press("/admin/topics/cloth/", "Start a crawl")
    wait_for(lambda: len(site.hits) > 2)
    page = editor.press("/admin/topics/cloth/manage", "Delete for good", {"confirm": "cloth"})
    assert "The topic is deleted." in text(page) and "cloth" not in text(page)
    assert not [*home.root.glob("data/silk*"), *home.root.glob("data/cloth*")]
