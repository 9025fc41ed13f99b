"""A pipeline may rewrite a record's URL, and the catalog still knows its page."""

from index.catalog.tables import records
from index.writing import edits
from tests.duplicates.samples import product

LINK = "http://affiliate.example/go?to="


def test_readers_get_the_rewritten_url_and_the_catalog_keeps_the_page(catalog):
    record = product("a", url=f"{LINK}a")
    for page in ("http://old.example/a", "http://shop.example/a"):
        catalog.put(record, pages={"a": page})
        [found] = catalog.records.where(records.c.url == page)
    assert (found.url, found.site) == (f"{LINK}a", "shop.example")
    edits.block_site(catalog.database, "shop.example")
    assert catalog.shown() == {}


def test_sellers_are_told_apart_by_their_pages(catalog):
    for id, site in (("a", "one"), ("b", "two"), ("c", "one")):
        catalog.put(product(id, url=LINK + id), pages={id: f"http://{site}.example/{id}"})
    assert catalog.shown() == {"a": 1, "b": 0}
