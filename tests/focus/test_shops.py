"""Every product on topic, in few requests, whatever the shape of the shop."""

import pytest

from crawler.focus import Focus
from tests.focus.stores import ORIGIN, Item, Store, Visitor, crawled, items, slug
from tests.focus.webs import link

SCARVES = items(20, "Silk Scarf", "Scarves", "Gifts", "Sale")
TOWELS = items(60, "Cotton Towel", "Towels", "Sale")
VIEWS = (
    *(f"?sort={order}" for order in ("price", "name", "newest")),
    *(f"?colour={n}" for n in ("red", "blue", "green", "grey", "pink", "teal")),
    *(f"/{tag}" for tag in ("summer", "winter", "classic", "soft")),
)


def under_category(item, category, place):
    return f"/collections/{slug(category)}/products/{item.slug}"


def in_query(item, category, place):
    number = (SCARVES + TOWELS).index(item)
    return f"/index.php?route=product/product&path={len(category)}&product_id={number}"


def own_address(item):
    return f"/products/{item.slug}"


def next_only(paths, at):
    return link(paths[at + 1], "Next »") if at + 1 < len(paths) else ""


def scripted(paths, at):
    return "".join(f'<a href="javascript:;" data-url="{p}">{n}</a>' for n, p in enumerate(paths, 1))


def window(paths, at):
    near = [n for n in range(len(paths)) if 0 < abs(n - at) <= 2 or n in (0, len(paths) - 1)]
    return " ".join(link(paths[n], n + 1) for n in near)


def load_more(paths, at):
    return link(paths[at + 1], "Keep browsing") if at + 1 < len(paths) else ""


@pytest.mark.parametrize("address", [under_category, in_query])
@pytest.mark.parametrize("canonical", [own_address, None])
def test_a_product_is_fetched_under_one_of_its_addresses(address, canonical):
    visitor = crawled(Store(SCARVES + TOWELS, address, canonical=canonical))
    assert visitor.found() == set(SCARVES)
    asked = visitor.products_asked()
    assert len(asked) - len(set(asked)) <= 4
    assert visitor.focus.shops()["shop.test"].seen == len(SCARVES + TOWELS)


@pytest.mark.parametrize("canonical", [None, lambda item: "/"], ids=["none", "wrong"])
def test_numbers_that_start_again_in_each_category_are_not_copies(canonical):
    stock = [i for name in ("Scarf", "Robe", "Tie") for i in items(10, f"Silk {name}", name)]
    store = Store(stock, lambda _, category, n: f"/{slug(category)}/{n}", canonical=canonical)
    assert crawled(store).found() == set(stock)


def test_a_number_that_is_sometimes_the_same_product_proves_nothing():
    """The first of one category are also the first of another."""
    both = items(4, "Silk Scarf", "Scarves", "Gifts")
    stock = both + items(8, "Silk Wrap", "Scarves") + items(8, "Silk Tie", "Gifts")
    store = Store(stock, lambda _, category, n: f"/{slug(category)}/{n}")
    assert crawled(store).found() == set(stock)


def test_products_off_topic_and_views_are_only_sampled_and_nothing_is_bought():
    visitor = crawled(Store(SCARVES + TOWELS, views=VIEWS))
    assert visitor.found() == set(SCARVES)
    assert len(set(visitor.products_asked()) & set(TOWELS)) <= 10
    assert sum(any(view in path for view in VIEWS) for path in visitor.asked) <= 15
    assert not [path for path in visitor.asked if "cart" in path or "wishlist" in path]


@pytest.mark.parametrize("pager", [Store.pager, next_only, scripted, window, load_more])
def test_a_listing_is_read_to_its_last_page(pager):
    last = items(3, "Silk Scarf", "All")
    visitor = crawled(Store(items(150, "Cotton Towel", "All") + last, pager=pager))
    assert visitor.found() == set(last)
    assert len(visitor.asked) <= 35


def test_two_thousand_products_in_one_list():
    kinds = "Cotton Towel", "Wool Rug", "Linen Sheet", "Oak Tray"
    stock = [item for kind in kinds for item in items(500, kind, "All")]
    silk = items(4, "Silk Scarf", "All")
    stock[1990:1990], stock[1200:1200] = silk[:2], silk[2:]
    visitor = crawled(Store(stock, pager=window, page_size=10))
    assert visitor.found() == set(silk)
    assert len(visitor.asked) <= 250


def test_flat_addresses():
    stock = [i for n in range(12) for i in items(6, f"Cotton Towel No{n}", f"Range {'x' * n}y")]
    silk = items(8, "Silk Scarf", "Neckwear")
    about = {f"/{name}.html": "<h1>Notice</h1><p>Write to us.</p>" for name in "abcdefgh"}
    store = Store(
        stock + silk,
        lambda item, *_: f"/{item.slug}.html",
        lambda category: f"/{slug(category)}.html",
        menu="".join(link(path, "Notice") for path in about),
        extra=about,
    )
    visitor = crawled(store)
    assert visitor.found() == set(silk)
    assert len(visitor.asked) <= 50


@pytest.mark.parametrize("flat", [False, True])
def test_listings_without_prices(flat):
    silk = items(15, "Silk Twill", "Twills") + items(15, "Habotai", "Silk")
    stock = items(40, "Cotton Twill", "Twills") + items(40, "Wool Felt", "Felts") + silk
    store = Store(stock, priced=False)
    if flat:
        store.address = lambda item, *_: f"/{item.slug}.html"
        store.shelf = lambda category: f"/{slug(category)}.html"
    assert crawled(store).found() == set(silk)


@pytest.mark.parametrize(
    "shelf",
    [Store.shelf, lambda c: "/c/" + "/".join(map(slug, c.split("/")))],
    ids=["flat", "tree"],
)
@pytest.mark.parametrize("featured", [False, True])
def test_categories_three_deep_behind_pages_of_links(shelf, featured):
    names = [
        f"{top}/{top} {middle}/{top} {middle} {leaf}"
        for top in ("Home", "Men", "Kids", "Garden", "Women")
        for middle in ("Basics", "Outdoor", "Evening")
        for leaf in ("Small", "Large")
    ]
    stock = [i for name in names for i in items(3, f"{name.split('/')[-1]} Wool", name)]
    silk = [i for name in names[5::6] for i in items(2, f"{name.split('/')[0]} Silk Scarf", name)]
    cards = "".join(
        f'<li><a href="{own_address(i)}"><img src="/a.jpg">{i.name}</a> $9.00</li>'
        for i in stock[:3]
    )
    store = Store(stock + silk, shelf=shelf, menu=f"<ul>{cards}</ul>" * featured)
    assert crawled(store).found() == set(silk)


def test_one_product_among_many_small_categories():
    stock = [Item(f"Cotton Towel {n}", (f"Range {n}",)) for n in range(30)]
    silk = [Item("Silk Scarf", ("Range 29",)), Item("Silk Tie", ("Range 30",))]
    assert crawled(Store(stock + silk)).found() == set(silk)


def test_many_empty_categories_do_not_hide_a_full_one():
    silk = items(5, "Silk Scarf", "Neckwear")
    store = Store(items(5, "Cotton Towel", "Towels") + silk)
    pages = store.pages()
    empty = {f"/collections/old-{c}": store.frame("Old", "<p>Nothing here.</p>") for c in "abcdef"}
    menu = "".join(link(path, "Old") for path in empty)
    pages = {p: html.replace("<nav>", f"<nav>{menu}") for p, html in pages.items()} | empty
    visitor = Visitor(store)
    visitor.pages = pages
    visitor.crawl()
    assert visitor.found() == set(silk)


def essay(title, subject, more=""):
    text = f"Weavers have long prized {subject}, and {title} tells how {subject} is made. " * 8
    return f"<title>{title}</title><article><h1>{title}</h1><p>{text}</p><p>{more}</p></article>"


def test_a_shops_blog_is_read():
    posts = {f"/blog/{i.slug}": essay(i.name, "silk") for i in items(40, "Notes")}
    paths = ["/blog", *(f"/blog?page={n}" for n in range(2, 9))]
    for at, path in enumerate(paths):
        shown = "".join(
            f"<li><h2>{link(p, p[6:])}</h2><p>A story from the workshop.</p></li>"
            for p in list(posts)[5 * at : 5 * at + 5]
        )
        posts[path] = f"<script></script><h1>Blog</h1><ul>{shown}</ul>{next_only(paths, at)}"
    visitor = crawled(Store(SCARVES + TOWELS, menu=link("/blog", "Blog"), extra=posts))
    assert len(visitor.kept("article")) == 40


def test_a_wiki_that_shows_a_few_prices_is_not_cut_short():
    def wiki(advert):
        pages = {}
        for n, path in enumerate(paths):
            more = " ".join(link(p, "see also") for p in paths[3 * n + 1 : 3 * n + 4])
            on_topic = n == 0 or n >= 13
            pages[path] = essay(f"Entry {n}", "silk" if on_topic else "flax", more)
        return {path: page + advert for path, page in pages.items()}

    paths = ["/", *(f"/wiki/{item.slug}" for item in items(39, "Entry"))]
    books = "".join(
        f'<li><a href="/books/{n}"><img src="/{n}.jpg">Handbook {n}</a> $1{n}.00</li>'
        for n in "123"
    )
    plain, priced = crawled(wiki("")), crawled(wiki(f"<ul>{books}</ul>"))
    assert len(plain.kept("article")) > 20
    assert set(priced.kept("article")) >= set(plain.kept("article")) - {"/"}


@pytest.mark.parametrize("crumbs", [True, False])
def test_a_category_puts_its_products_on_topic(crumbs):
    teas = [Item(name, ("茶叶",)) for name in ("安溪铁观音", "西湖龙井", "武夷大红袍", "云南普洱")]
    others = [Item(name, ("零食",)) for name in ("山核桃", "桂花糕", "芝麻糖")]
    assert crawled(Store(teas + others, crumbs=crumbs), "茶叶").found() == set(teas)


def test_composition_lets_products_in_and_keeps_look_alikes_out():
    silk = items(8, "Silk Charmeuse", "Fabric", material="100% silk")
    silk += items(3, "Habotai", "Fabric", material="100% silk")
    alike = [
        Item("Polyester Charmeuse", ("Fabric",), "100% polyester"),
        Item("Satin Pillowcase, Silk Feel", ("Fabric",)),
    ]
    assert crawled(Store(silk + alike), "silk", "charmeuse").found() == set(silk)


@pytest.mark.parametrize("fetched", [6, 4])
def test_marking_four_of_six_like_products_brings_in_the_others(fetched):
    text = "Gambiered gauze, dyed with yam juice and river mud and dried in the sun."
    like = items(6, "Gambiered Gauze", "Sale", text=text)
    visitor = crawled(Store(SCARVES + TOWELS + like))
    for item in like[:fetched]:
        visitor.fetch(own_address(item))
    assert visitor.found() == set(SCARVES)
    for path in map(own_address, like[:4]):
        features, kind = visitor.read[path]
        visitor.focus.teach(ORIGIN + path, features, True, kind)
    visitor.focus.verdicts()
    visitor.crawl()
    assert visitor.found() == {*SCARVES, *like}


def busy_store(*more):
    return Store([*more, *SCARVES, *TOWELS], under_category, canonical=own_address, views=VIEWS)


def resume(visitor, checkpoint):
    if checkpoint:
        visitor.focus.save(checkpoint)
        visitor.focus = Focus.load(checkpoint, visitor.topic, visitor.admits)
    else:
        visitor.restart().focus.verdicts()


@pytest.fixture(params=["checkpoint", "replay"])
def checkpoint(request, tmp_path):
    return tmp_path / "focus.npz" if request.param == "checkpoint" else None


def test_a_second_crawl_asks_for_nothing(checkpoint):
    visitor = crawled(busy_store())
    summary = visitor.focus.shops()
    resume(visitor, checkpoint)
    assert visitor.focus.shops() == summary
    assert visitor.crawl() == []


def test_a_crawl_in_several_runs_costs_about_as_much_as_one(checkpoint):
    whole, visitor = crawled(busy_store()), Visitor(busy_store())
    while visitor.crawl(budget=15):
        resume(visitor, checkpoint)
    assert visitor.found() == set(SCARVES)
    assert len(set(visitor.asked)) == len(visitor.asked) <= len(whole.asked) + 5


def restock(visitor, *arrivals):
    visitor.site = busy_store(*arrivals)
    visitor.pages = visitor.site.pages()
    for url in visitor.focus.listings():
        visitor.fetch(url.removeprefix(ORIGIN))


def test_a_revisit_finds_new_arrivals(checkpoint):
    visitor = crawled(busy_store())
    resume(visitor, checkpoint)
    new = Item("Silk Kimono", ("Gifts",)), Item("Habotai Wrap", ("Sale",), "100% silk")
    restock(visitor, *new)
    assert len(visitor.crawl()) <= 5
    assert visitor.found() == {*SCARVES, *new}


def test_a_crawl_on_demand_fetches_only_products_with_the_words():
    visitor = crawled(busy_store()).restart(query="silk kimono")
    kimono = Item("Silk Kimono", ("Gifts",))
    restock(visitor, kimono, *items(5, "Silk Tie", "Gifts"))
    asked = [visitor.site.items.get(path) for path in visitor.crawl()]
    assert list(filter(None, asked)) == [kimono]


@pytest.mark.parametrize("shelf", ["/collections/{}", "/{}.html"])
def test_a_category_of_one_look_alike_gives_no_record(shelf):
    alike = items(1, "Charmeuse", "Silk", material="100% polyester")
    scarves = [item._replace(material="100% silk") for item in SCARVES]
    visitor = crawled(Store(scarves + alike, shelf=lambda name: shelf.format(name.lower())))
    assert visitor.read[shelf.format("silk")][1] == "listing"
    assert visitor.found() == set(scarves)
