"""Later crawls: what they revisit, and what that does to search."""

import json
import secrets
import time
from decimal import Decimal

import pytest
from sqlalchemy import update

from crawler.frontier.freshness import due_pages, plan_revisit
from crawler.store.pages import PageState
from crawler.store.writer import BatchWriter, Outcome
from index.catalog.records import Records
from index.catalog.tables import pages
from index.writing.edits import correct
from tests.crawl.web import Reply, hub, product, redirect, wait_for

NAMES = ["same", "cheaper", "gone", "missing", "moved", "walled", "corrected", "repairs"]


def unchanged(hit):
    if hit.headers["If-None-Match"] == '"1"' and hit.headers["If-Modified-Since"]:
        return Reply(status=304)
    validators = {"ETag": '"1"', "Last-Modified": "Mon, 01 Jun 2026 00:00:00 GMT"}
    return Reply(product("same"), headers=validators)


def found(project):
    answer = json.loads(project.run("tussah", "search", "trial", "", "--json"))
    return {hit["name"].split()[-1] for hit in answer["hits"] if hit["kind"] == "product"}


def test_a_shop_over_time(project):
    first = {f"/{name}": product(name, "88.2") for name in NAMES}
    site = project.site(first | {"/": hub(*first), "/same": unchanged})
    project.set(seeds=[site.url])
    project.crawl()
    before = project.records()
    assert project.products() == set(NAMES)
    with project.database() as database:
        correct(database, before["corrected"].id, {"price": "70"})
        correct(database, before["moved"].id, {"brand": "Heron"})

    assert "no page is new or due" in project.crawl()
    assert site.hits == []

    site.pages |= {
        "/cheaper": product("cheaper", 80),
        "/corrected": product("corrected", "88.20"),
        "/gone": Reply(status=410),
        "/missing": Reply(status=404),
        "/moved": redirect("/elsewhere", 301),
        "/elsewhere": product("moved"),
        "/repairs": "<title>网站正在升级维护</title><p>请稍后再来。</p>",
        "/walled": Reply(status=403),
    }
    project.crawl("-a", "refresh=all")
    now = project.records()
    assert found(project) == set(NAMES) - {"gone"}
    assert now["moved"].url.endswith("/elsewhere") and now["moved"].brand == "Heron"
    assert now["corrected"].price == 70
    assert now["same"].last_seen > before["same"].last_seen
    with project.database() as database:
        history = Records(database).price_histories([now["cheaper"].id, now["corrected"].id])
    assert [point.price for point in history[now["cheaper"].id, None]] == [Decimal("88.2"), 80]
    assert len(history[now["corrected"].id, None]) == 1
    same, cheaper = (project.state(f"{site.url}/{name}") for name in ("same", "cheaper"))
    assert same.interval > 24 * 3600 > cheaper.interval

    project.crawl()
    assert sorted(site.paths) == ["/missing", "/repairs", "/robots.txt", "/walled"]
    assert project.products() == set(NAMES) - {"gone", "missing"}

    site.pages |= {"/gone": product("gone"), "/missing": product("missing")}
    with project.database() as database, database.write() as connection:
        connection.execute(update(pages).values(due=time.time() - 1))
    project.crawl()
    assert found(project) == set(NAMES)
    assert project.records()["gone"].id == before["gone"].id

    site.pages = {"/robots.txt": "", "*": Reply(status=503)}
    project.crawl("-a", "refresh=all")
    assert len(site.hits) > 1
    assert found(project) == set(NAMES)


def test_pages_out_of_scope_or_on_one_host_do_not_crowd_out_other_revisits(project):
    urls = [f"https://{host}.example/{n}" for host in ("denied", "dead", "good") for n in range(5)]
    with project.database() as database:
        writer = BatchWriter(database)
        for due, url in enumerate(urls):
            writer.add(Outcome(PageState(url, due=due)))
        writer.commit()
        due = due_pages(database, lambda url: "denied" in url, 2)
    assert [state.url for state in due] == urls[5:7] + urls[10:12]


def test_intervals_stay_within_bounds():
    state = PageState("https://shop.example/", on_topic=True)
    for changed, expected in ((False, 30), (True, 0.5)):
        for _ in range(20):
            plan_revisit(state, 100, 0, changed=changed)
        assert state.interval == expected * 100


@pytest.mark.slow
def test_a_changed_topic_reaches_the_queue_and_the_stored_pages(project):
    paths = ["/a/1", "/a/2", "/b/1", "/b/2", "/c/1"]
    site = project.site({path: product(path.replace("/", "")) for path in paths})
    site.pages["/"] = hub(*paths)
    project.set(seeds=[site.url], scope={"deny": ["*/c/*"]}, crawl={"delay": 0, "max_pages": 2})
    assert "page limit" in project.crawl()
    (kept,) = project.products()
    other = "b" if kept[0] == "a" else "a"

    width = {"width": {"labels": ["width"], "unit": "cm"}}
    project.set(scope={"deny": [f"*/{other}/*"]}, fields=width, crawl={"delay": 0})
    project.crawl()
    assert project.products() == {f"{kept[0]}1", f"{kept[0]}2", "c1"}
    assert f"/{kept[0]}/{kept[1]}" not in site.paths
    assert project.records()[kept].fields == {"width": ["114"]}

    site.hits.clear()
    project.set(scope={"allow": [f"{site.host}/c/*"]}, fields={"wide": {"labels": ["width"]}})
    project.run("tussah", "reprocess", "trial")
    assert found(project) == {"c1"}
    assert project.records()["c1"].fields == {"wide": ["1.14 m"]}
    assert site.hits == []


def test_watch_crawls_on_schedule(project):
    site = project.site({"/": product("one", 88)})
    project.set(seeds=[site.url], crawl={"delay": 0, "every_hours": 0.0005})
    project.home.topic_path("broken").write_text("keywords: [")
    with project.start("tussah", "watch") as watcher:
        try:
            wait_for(lambda: "/" in site.paths)
            site.pages["/"] = product("one", 70)
            wait_for(lambda: [record.price for record in project.records().values()] == [70])
        finally:
            watcher.terminate()
        assert "broken: left alone" in watcher.communicate()[0]


def test_tokens_ids_and_temporary_moves(project):
    def token():
        return secrets.token_hex(16)

    def session(hit):
        """Sends whoever has no session to the same page with one."""
        path, _, query = hit.path.partition("?")
        if path != "/robots.txt" and not query:
            return redirect(f"{path}?sid={token()}")
        pages = {f"/s{n}": product(f"s{n}", price) for n in range(4)}
        return (pages | {"/": hub(*(f"{each}?{query}" for each in pages))}).get(path)

    price, ids = 88, {f"/item?sid={token()[:24]}": product(f"i{n}") for n in range(4)}
    sessions, moving = project.site({"*": session}), project.site(ids | {"/": hub(*ids, "/old")})
    moving.pages["/old"] = product("moved", 88)
    project.set(seeds=[sessions.url, moving.url])
    project.crawl()
    names = {"moved", *(f"{site}{n}" for site in "is" for n in range(4))}
    assert project.products() == names
    assert project.records()["s0"].url == f"{sessions.url}/s0"

    price = 99
    moving.pages |= {"/old": redirect("/new"), "/new": product("moved", 99)}
    moving.pages[next(iter(ids))] = redirect("/")
    project.crawl("-a", "refresh=all")
    now = project.records()
    assert project.products() == names and now["moved"].url.endswith("/new")
    assert {name for name, record in now.items() if record.unconfirmed} == {"i0"}
    assert {now[name].price for name in ("moved", "s0", "s3")} == {99}
    with project.database() as database:
        (history,) = Records(database).price_histories([now["moved"].id]).values()
    assert [point.price for point in history] == [88, 99]
