"""A shop's own list of products saves requests, and one that fails loses nothing."""

import pytest

from crawler.analysis.results import RawPage
from crawler.sources.lists import read_list
from tests.focus.stores import (
    ORIGIN,
    SHOPIFY,
    WOOCOMMERCE,
    Store,
    Visitor,
    crawled,
    items,
    shopify_list,
    woocommerce_list,
)
from tests.focus.test_shops import VIEWS, own_address, under_category

SILK = items(10, "Silk Scarf", "Scarves") + items(5, "Habotai", "Silk")
OTHERS = [i for n in range(10) for i in items(8, f"Cotton Towel No{n}", f"Range {'x' * n}y")]
STOCK = OTHERS + SILK


@pytest.fixture(params=[(SHOPIFY, shopify_list), (WOOCOMMERCE, woocommerce_list)], ids=["s", "w"])
def platform(request):
    return request.param


def store_with(head, pages):
    store = Store(STOCK, under_category, canonical=own_address, views=VIEWS, head=head)
    shown = store.pages()
    own = {own_address(item): path for path, item in store.items.items()}
    store.items |= {address: store.items[path] for address, path in own.items()}
    visitor = crawled(shown | {address: shown[path] for address, path in own.items()} | pages)
    visitor.site = store
    return visitor


def test_a_list_is_read_to_its_end_and_spares_the_listings(platform):
    head, listed = platform
    pages = listed(STOCK, 30)
    visitor = store_with(head, pages)
    assert visitor.found() == set(SILK)
    assert set(pages) <= set(visitor.asked)
    assert len(visitor.kept()) <= len(SILK) + 2
    assert len(visitor.asked) <= len(pages) + len(SILK) + 12
    assert {url.removeprefix(ORIGIN) for url in visitor.focus.listings()} == set(pages)


FAULTS = {
    "absent": lambda listed: {},
    "a page": lambda listed: dict.fromkeys(listed(STOCK), "<h1>Welcome</h1>"),
    "empty": lambda listed: listed([]),
    "broken off": lambda listed: {path: text[:-40] for path, text in listed(STOCK).items()},
    "first page only": lambda listed: dict([*listed(STOCK, 80).items()][:1]),
    "ends early": lambda listed: listed(OTHERS + SILK[:3]),
    "same page for ever": lambda listed: dict.fromkeys(
        listed(STOCK, 1), next(iter(listed(STOCK, 30).values()))
    ),
    "another shop's": lambda listed: listed(items(40, "Silk Gown", "Gowns")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_list_falls_back_to_pages(platform, fault):
    head, listed = platform
    visitor = store_with(head, FAULTS[fault](listed))
    assert visitor.found() == set(SILK)
    assert sum("json" in path for path in visitor.asked) <= 5


def merchant_feed():
    entries = "".join(
        f"<item><g:id>{n}</g:id><title>{item.name}</title><link>{ORIGIN}/p/{n}</link>"
        f"<g:product_type>{item.categories[0]}</g:product_type><g:price>9 USD</g:price></item>"
        for n, item in enumerate(STOCK)
    )
    return f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{entries}</channel></rss>'


def sitemap():
    entries = "".join(
        f"<url><loc>{ORIGIN}/p/{n}</loc><i:image><i:title>{item.name}</i:title></i:image></url>"
        for n, item in enumerate(STOCK)
    )
    return f'<urlset xmlns:i="http://www.google.com/schemas/sitemap-image/1.1">{entries}</urlset>'


@pytest.mark.parametrize(
    ("text", "named"), [(merchant_feed(), SILK), (sitemap(), SILK[:10])], ids=["feed", "sitemap"]
)
def test_names_in_a_feed_or_sitemap_choose_among_unlinked_products(text, named):
    visitor = Visitor(Store(STOCK, lambda item, *_: f"/p/{STOCK.index(item)}"))
    items = visitor.site.items
    visitor.pages = {p: visitor.pages[p] for p in items if items[p] in (*OTHERS, *named)}
    listed = read_list(RawPage(f"{ORIGIN}/list.xml", text.encode(), "text/xml"))
    visitor.focus.add_finds({found.url: found.words for found in listed})
    visitor.crawl()
    assert visitor.found() >= set(named)
    assert len(visitor.products_asked()) <= len(named) + 15
