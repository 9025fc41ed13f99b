import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract.site_name import stated_site_name
from crawler.page.reading import read_page
from crawler.report.facts import report
from crawler.report.stems import as_written
from crawler.store.runs import latest_runs
from crawler.store.site_names import choose_name, distinct
from tests.crawl.web import Reply, hub, product, redirect

NAME = "Silk & <b>Sons</b>"
HEAD = '<meta property="og:site_name" content="Silk &amp; <b>Sons</b>\u202e">'


def facts(project):
    with project.database() as database:
        return report(database, project.home.topic("trial").seeds), latest_runs(database)[0]


def skipped(shop):
    return {each.code.removeprefix("report."): each.params["count"] for each in shop.skipped}


def test_each_seeds_shop_is_accounted_for(project):
    filters = [f"/all?colour={n}" for n in range(3)]
    others = [
        "/secret",
        "/members-only",
        "/broken",
        "/denied",
        "/cart",
        "/?add-to-cart=1",
        "/a.jpg",
    ]
    shop = project.site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /secret",
            "/": hub("/a", "/b", "/rug", *filters, *others, head=HEAD),
            "/a": product("habotai"),
            "/b": product("charmeuse", 120),
            "/rug": product("rug").replace("Silk fabric", "Wool").replace("mulberry", "wool and"),
            "/members-only": Reply(status=403),
            "/broken": Reply(status=400),
            **dict.fromkeys(filters, hub("/a", "/b")),
        }
    )
    moved = project.site({"/": redirect(shop.url)})
    away = project.site({"/": redirect(f"{shop.url}/denied")})
    project.set(
        seeds=[moved.url, shop.url, away.url],
        scope={"deny": ["/denied"]},
        exclude=["wool"],
    )
    assert "2 new records" in project.crawl()
    found, run = facts(project)
    first, second = found.shops
    assert (first.host, first.name) == (shop.host, NAME)
    assert (first.seen, first.kept, first.left_out, first.requests) == (3, 2, 1, len(shop.hits))
    once = dict.fromkeys(["failed", "robots", "wall", "scope", "off_topic"], 1)
    assert skipped(first).items() >= (once | {"actions": 2}).items()
    assert (second.host, second.name, skipped(second)) == (away.host, None, {"leaves": 1})
    assert run.tally.on_topic > 2 == run.tally.new_records == found.curve[-1][1]
    assert found.degree == 2 / found.pages
    printed = project.run("tussah", "report", "trial")
    assert f"{NAME} ({shop.host})\n  Products: 3 seen, 2 kept, 1 left out." in printed

    assert "0 new records" in project.crawl("-a", "refresh=all")
    assert facts(project)[0].shops[0].requests == first.requests + len(shop.hits)


def test_the_page_limit_is_named_until_nothing_waits(project):
    goods = {f"/{n}": product(f"n{n}", 80 + n) for n in range(5)}
    shop = project.site({"/": hub(*goods), **goods})
    project.set(seeds=[shop.url], crawl={"delay": 0, "max_pages": 4})
    project.crawl()
    assert skipped(facts(project)[0].shops[0]) == {"waiting": 2}
    project.crawl()
    assert skipped(facts(project)[0].shops[0]) == {}


@pytest.mark.parametrize(
    ("items", "name"),
    [
        (
            [{"@type": "Organization", "name": "Loom Ltd"}, {"@type": "WebSite", "name": "Loom"}],
            "Loom",
        ),
        ({"@graph": [{"@type": "WebSite"}, {"@type": "OnlineStore", "name": "锦绣"}]}, "锦绣"),
        (
            {"@type": "Product", "name": "Tie", "brand": {"@type": "Organization", "name": "X"}},
            None,
        ),
    ],
)
def test_markup_names_the_site_and_not_a_brand(items, name):
    html = f'<script type="application/ld+json">{json.dumps(items)}</script>'
    assert stated_site_name(read_page("http://a.test/", html.encode(), "text/html")) == name


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["Home | Loom", "Tie - Red | Loom", "Scarf - Red | Loom"], "Loom"),
        ([f"{page}锦绣丝绸 - Powered by ECShop" for page in ("", "围巾_", "睡衣_")], "锦绣丝绸"),
        (["All | Loom -", "Tie | Loom -", "Scarf | Loom -"], "Loom"),
        (["Loom", "Ties - Loom", "Scarves - Loom", *"abcdef"], "Loom"),
        (["Loom", "Tie", "Scarf"], None),
        (["Tie - Red", "Scarf - Red"], None),
    ],
)
def test_titles_name_a_site_whose_pages_do_not_agree(titles, name):
    assert choose_name(["Tie", "Scarf", None], titles) == name


HOSTS = st.sampled_from(["a.test", "www.a.test", "b.test", "c.test"])
NAMES = st.sampled_from([None, "Loom", "LOOM", "Ｌoom.", "b.test", "Loom (a.test)", "Mill"])


@settings(derandomize=True)
@given(st.dictionaries(HOSTS, NAMES))
def test_no_two_sites_are_shown_alike(names):
    shown = [(name or host).casefold() for host, name in distinct(names).items()]
    assert len(set(shown)) == len(names)


def test_only_a_shared_name_is_followed_by_its_host():
    shown = distinct({"a.test": "Loom", "b.test": "LOOM", "c.test": "Mill"})
    assert list(shown.values()) == ["Loom (a.test)", "LOOM (b.test)", "Mill"]


def test_words_are_shown_as_the_page_writes_them():
    terms = [("purpl", 2.0), ("leav", 1.0), ("silk", 0.5), ("真丝", 0.2)]
    shown = as_written(terms, "<h1>Purple SILK, silks and 真丝 leaves</h1>".encode("gbk"))
    assert shown == [("purple", 2.0), ("leaves", 1.0), ("silk", 0.5), ("真丝", 0.2)]
