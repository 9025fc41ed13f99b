"""One crawl of a tea shop, which an editor then questions, marks and takes suggestions from."""

import json
import time
from contextlib import closing

import pytest
from sqlalchemy import update

from crawler.report.account import account
from crawler.store.addresses import same_page
from index.catalog.database import Database
from index.catalog.tables import pages, records
from index.writing import edits
from tests.console.editor import html, text
from tests.crawl.web import Reply, redirect, wait_for
from webapp.console import marks

OVERVIEW = "/admin/topics/tea/"
SHELVES = {
    "Loose leaf": [
        "Jasmine Green Tea",
        "Keemun Black Tea",
        "Assam Black Tea",
        "Silver White Tea",
        "Tieguanyin Oolong",
        "Milk Oolong",
    ],
    "Kitchen": ["Striped Tea Towel", "Checked Tea Towel", "Oak Spoon"],
}


def path_of(name):
    return "/p/" + name.lower().replace(" ", "-")


def page(title, body, *data):
    scripts = "".join(f'<script type="application/ld+json">{json.dumps(d)}</script>' for d in data)
    return f"<html><head><title>{title}</title>{scripts}</head><h1>{title}</h1>{body}"


def product(name, shelf):
    offer = {"@type": "Offer", "price": "9", "priceCurrency": "GBP"}
    trail = [{"@type": "ListItem", "position": 1, "name": shelf}]
    return page(
        name,
        f"<p>Price: £9</p><p>Our own {name}, packed by hand in small batches.</p>",
        {"@type": "Product", "name": name, "sku": path_of(name), "offers": offer},
        {"@type": "BreadcrumbList", "itemListElement": trail},
    )


@pytest.fixture
def shop(editor, home, site):
    names = [name for its in SHELVES.values() for name in its]
    site.pages |= {path_of(n): product(n, shelf) for shelf, its in SHELVES.items() for n in its}
    site.pages |= {
        "/robots.txt": Reply(
            "User-agent: *\nDisallow: /private/", headers={"Content-Type": "text/plain"}
        ),
        "/": page("Tea shop", '<a rel="nofollow" href="/p/rare">Rare tea</a>'),
        "/again": site.pages["/p/keemun-black-tea"],
        "/old": redirect("/p/assam-black-tea", 301),
    }
    seeds = [site.url + path for path in ("/", *map(path_of, names), "/again", "/old", "/lost")]
    settings = {"keywords": ["tea"], "seeds": seeds, "crawl": {"delay": 0}}
    home.topic_path("tea").write_text(json.dumps(settings | {"scope": {"deny": ["*/secret*"]}}))
    editor.press(OVERVIEW, "Start a crawl")
    editor.wait_until_idle("tea")
    with closing(Database.open(home, "tea")) as database:
        yield database


def test_an_editor_questions_marks_and_widens_a_crawl(editor, home, site, shop, monkeypatch):
    def why(path):
        found = account(home, home.topic("tea"), shop, site.url + path)
        return found.answer.headline.code.removeprefix("why."), found.answer.step

    for path, answer in {
        "/p/assam-black-tea/?from=chat": ("searchable", None),
        "/old": ("searchable", None),
        "/private/offer": ("forbidden", "ask"),
        "/p/rare/": ("nofollow", "seed"),
        "/p/never": ("unknown", "seed"),
        "/p/oak-spoon": ("off_topic", "mark"),
        "/secret": ("rule", "scope"),
        "/lost": ("failed", "check"),
        "/checkout/": ("rule", "seed"),
    }.items():
        assert why(path) == answer, path

    copy = next(p for p in ("/again", "/p/keemun-black-tea") if why(p)[0] == "duplicate")
    editor.press(
        editor.get(f"{OVERVIEW}why", url=site.url + copy), "Show it separately", follow=False
    )
    assert editor.found("tea", "keemun") == ["Keemun Black Tea"] * 2
    edits.set_apart(shop, edits.edited(shop)[0].record.id, False)

    # Review finds any page, a few at a time.
    monkeypatch.setattr(marks, "PAGE_SIZE", 2)
    first, second = (editor.get(f"{OVERVIEW}review", q="black TEA", page=n) for n in (1, 2))
    assert html(first).css_first("[rel=next]") and not html(second).css_first("[rel=next]")
    assert (
        len({r.attributes["name"] for p in (first, second) for r in html(p).css("[type=radio]")})
        == 3
    )
    assert "Oak Spoon" in text(
        editor.get(f"{OVERVIEW}review", q=f"{site.host}/p/oak-spoon/"), "form"
    )

    # Each suggestion says what it would change, and then does.
    wait_for(lambda: html(editor.get(f"{OVERVIEW}suggestions")).css_first("[name=narrower]"))
    _, job = editor.app.extensions["suggestions"]["tea"]
    offered = {each.word: each for each in job.result.result().words}
    assert {each.name for each in offered["oolong"].brings} == {"Tieguanyin Oolong", "Milk Oolong"}
    assert {each.name for each in offered["tea towel"].takes} == {*SHELVES["Kitchen"][:2]}
    assert offered["loose leaf"].kind == "category" and offered["茶叶"].keyword == "tea"
    assert not offered.keys() & {"kitchen", "spoon", "black tea"}
    ticks = {"narrower": "oolong", "look-alike": "tea towel", "synonym=tea": "茶叶"}
    editor.press(f"{OVERVIEW}suggestions", "Add the ticked words", ticks, follow=False)
    editor.wait_until_idle("tea")
    assert sorted(editor.found("tea")) == sorted(SHELVES["Loose leaf"])
    assert home.topic("tea").synonyms == [["tea", "茶叶"]]
    review = editor.get(f"{OVERVIEW}review")
    assert "Milk Oolong" in text(review, "#came") and "Striped Tea Towel" in text(review, "#left")

    # A mark from Records tells of all that it took out, and can be undone.
    before = set(editor.found("tea"))
    editor.press(editor.get(f"{OVERVIEW}records", q=f"{site.url}/old"), "Mark as off topic")
    editor.wait_until_idle("tea")
    review = editor.get(f"{OVERVIEW}review")
    left = {link.text() for link in html(review).css("#left a")}
    assert left == before - set(editor.found("tea")) and "Assam Black Tea" in left
    editor.press(review, "Undo these marks")
    editor.wait_until_idle("tea")
    assert set(editor.found("tea")) == before

    url, day = f"{site.url}/p/milk-oolong", time.strftime("%F")
    with shop.write() as connection:
        connection.execute(update(records).where(records.c.url == url).values(unconfirmed=True))
    assert f"since {day}" in str(account(home, home.topic("tea"), shop, url).answer.headline)
    with shop.write() as connection:
        connection.execute(update(records).where(records.c.url == url).values(gone=True))
        connection.execute(
            update(pages).where(pages.c.url == url).values(outcome="gone", digest=None)
        )
    assert why("/p/milk-oolong") == ("gone", "check")


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("http://www.a.example/p/1/?from=chat", "https://a.example/p/1"),
        ("https://a.example/item.php?ref=7&id=4", "https://a.example/item.php?id=4"),
        ("https://a.example/%e7%bb%b8", "https://a.example/%E7%BB%B8"),
        ("https://a.example/item.php?id=5", None),
        ("https://a.example/p/1?page=2", None),
        ("https://a.example/?post=12", None),
        ("https://b.example/p/1", None),
    ],
)
def test_a_pasted_address_means_a_known_page_only_if_nothing_in_it_chooses_another(pasted, meant):
    paths = ["/", "/p/1", "/item.php", "/item.php?id=4", "/%E7%BB%B8"]
    assert same_page(pasted, [f"https://a.example{path}" for path in paths]) == meant
