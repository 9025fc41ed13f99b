"""A product is judged by its category and composition as well as by its name."""

import pytest

from crawler.analysis.analyzer import PageAnalyzer
from crawler.analysis.results import RawPage
from tests.focus.webs import Web, link, topic_of

SHOP = "http://shop.test/"
SILK = topic_of("silk", "charmeuse", "真丝")


def product(name, material="", trail=(), text="Finely made, and easy to return."):
    crumbs = " > ".join(link(f"/c{n}", level) for n, level in enumerate(["Home", *trail]))
    spec = f"<table><tr><th>Material</th><td>{material}</td></tr></table>" if material else ""
    return (
        f'<nav class="breadcrumb">{crumbs} > {name}</nav><h1>{name}</h1>'
        f'<p class="price">$20</p><button>Add to cart</button>{spec}<p>{text}</p>'
    )


def is_kept(name, topic=SILK, title=None, **parts):
    web = Web(topic)
    for style in ("Aurora", "Harbour", "Meadow", "Dusk"):
        web.put(SHOP + style, f"{style} Silk", product(f"{style} Silk", "100% silk"), "product")
    web.put(SHOP + "item", title or name, product(name, **parts), "product")
    return SHOP + "item" in web.kept(web.crawl(*web.features)[0])


@pytest.mark.parametrize(
    ("name", "parts", "kept"),
    [
        ("Polyester Charmeuse", {"material": "100% polyester"}, False),
        ("Charmeuse by the yard", {"text": "It is 100% viscose, and drapes well."}, False),
        ("Satin Pillowcase, Silk Feel", {}, False),
        ("Vegan Silk Robe", {}, False),
        ("真丝感睡衣", {}, False),
        ("Faux Silk Drape", {"trail": ["Silk"]}, False),
        ("Stretch Charmeuse", {"material": "93% silk, 7% elastane"}, True),
        ("Silk Towel", {"text": "Spun from 5% silk and 95% cotton."}, True),
        ("Silk Towel", {"text": "Woven silk, blended with 100% cotton."}, True),
        ("Silk Scarf", {"text": "Now 20% off, with 100% satisfaction."}, True),
        ("真丝围巾", {"material": "100%桑蚕丝"}, True),
        ("Juniper Scarf", {"material": "Silk"}, True),
        ("Juniper Scarf", {"trail": ["Silk", "Scarves"]}, True),
        ("Juniper Scarf", {"trail": ["Silk and wool", "Wool"]}, False),
        ("Juniper Scarf", {"trail": ["Scarves"]}, False),
        ("Wide Silk - Blue", {"title": "Fabric By The Yard - Wide Silk - Blue"}, True),
    ],
)
def test_a_product_is_judged_by_all_that_it_says(name, parts, kept):
    assert is_kept(name, **parts) == kept


def test_a_composition_says_nothing_against_a_topic_that_is_no_material():
    assert is_kept("Sun Hat", topic_of("hat"), material="100% straw")


def test_a_category_does_not_speak_for_what_its_reviews_link_to():
    web = Web(SILK).put(SHOP, "Shop", link("/silk", "Silk"), "other")
    for name in "abcd":
        web.put(f"{SHOP}p/{name}", f"Style {name}", product(f"Style {name}"), "product")
    grid = "".join(f"<li>{link(f'/p/{name}', f'Style {name}')} $20</li>" for name in "abc")
    review = f"<div>{link('/p/d', 'Style d')}</div><p>My wife loves it.</p>"
    web.put(SHOP + "silk", "Silk", f"<h1>Silk</h1><ul>{grid}</ul>{review}", "listing")
    assert web.kept(web.crawl(SHOP, SHOP + "p/d")[0]) == {f"{SHOP}p/{name}" for name in "abc"}


def test_links_that_a_shop_cut_off_say_why():
    def cards(folder):
        names = {n: f"{'Silk' if n < 9 else 'Wool'} scarf {n}" for n in range(40)}
        for n, name in names.items():
            web.put(f"{SHOP}{folder}/item{n}", name, product(name), "product")
        return "".join(
            f"<li>{link(f'/{folder}/item{n}', name)} $20</li>" for n, name in names.items()
        )

    web = Web(SILK)
    views = "".join(link(f"/all?order={n}", f"Order {n}") for n in range(30))
    for n in range(30):
        web.put(f"{SHOP}all?order={n}", "All", f"<ul>{cards('new')}</ul>", "listing")
    web.put(SHOP + "all", "All", f"<ul>{cards('all')}</ul>{views}", "listing")
    focus, order = web.crawl(SHOP + "all")
    reasons = {url: focus.explainer().explain(url) for url in web.features.keys() - order}
    assert {each.shop_reason for url, each in reasons.items() if "?" in url} == {"repeats"}
    assert "card" in {each.shop_reason for each in reasons.values()}
    copies = {url: each.original for url, each in reasons.items() if each.shop_reason == "copy"}
    assert copies and set(copies.values()) <= set(order)
    assert all(first.split("/")[-1] == url.split("/")[-1] for url, first in copies.items())


def test_only_a_shops_general_feed_is_offered():
    url = SHOP + "product/scarf/"
    feeds = [SHOP + "feed/", SHOP + "comments/feed/", url + "feed/"]
    head = "".join(f'<link rel="alternate" type="application/rss+xml" href="{f}">' for f in feeds)
    raw = RawPage(url, (head + product("Silk Scarf")).encode(), "text/html")
    assert PageAnalyzer(SILK)(raw).feeds == feeds[:1]
