from contextlib import closing
from itertools import permutations

import pytest

from crawler.analysis.analyzer import PageAnalyzer
from crawler.analysis.results import RawPage
from crawler.store.pages import PageState
from crawler.store.writer import BatchWriter, Outcome
from index.catalog.database import Database
from index.catalog.records import Records
from tussah_core.topic.schema import Topic

SHOP = "https://shop.example"
LINKS = "".join(f"<a href='/{n}'>Silk velvet - {n}</a><br>" for n in ("Swatch", "Red", "Blue"))


def page(name, price, rest="<button>Add to cart</button>"):
    facts = f"<p>In stock</p><p>SKU: V-{len(name)}00</p>"
    return f"<main><h1>{name}</h1><p class='price'>£{price}</p>{facts}{rest}</main>"


PAGES = {
    "velvet": page("Silk velvet", 52, f"<h2>Variants:</h2>{LINKS}<p>Sold by the metre.</p>"),
    "Swatch": page("Silk velvet - Swatch", 2),
    "Red": page("Silk velvet - Red", 48),
    "Blue": page("Silk velvet - Blue", 52),
}


@pytest.fixture
def shop(home):
    """Stores a batch of pages, where None is one that has gone, and gives every record."""
    analyze = PageAnalyzer(Topic(keywords={"silk": 1}))

    def store(pages):
        writer = BatchWriter(database)
        for path, body in pages.items():
            state = PageState(f"{SHOP}/{path}", "ok", fetched=1, on_topic=True)
            if body is None:
                writer.add(Outcome(state, withdrawn=True))
                continue
            raw = RawPage(state.url, body.encode(), "text/html; charset=utf-8")
            analysis = analyze(raw)
            writer.add(Outcome(state, raw, analysis, records=analysis.records, complete=True))
        writer.commit()
        return {record.name: record for record in Records(database).where()}

    with closing(Database.open(home, "trial")) as database:
        yield store


@pytest.mark.parametrize("order", list(permutations(PAGES))[::5])
def test_pages_join_in_any_order(shop, order):
    for path in order:
        found = shop({path: PAGES[path]})
    (record,) = found.values()
    assert (record.url, record.price, record.price_max) == (f"{SHOP}/velvet", 48, 52)
    assert (record.unit, [one.sample for one in record.variants]) == ("m", [False, False, True])


def test_the_product_follows_its_variants_pages(shop):
    shop(PAGES)
    assert shop({"Red": page("Silk velvet - Red", 40)})["Silk velvet"].price == 40
    assert shop({"velvet": PAGES["velvet"]})["Silk velvet"].price == 40
    assert shop({"Red": None})["Silk velvet"].price == 52


def test_the_last_variant_sets_the_price_unless_it_is_a_sample(shop):
    shop(PAGES)
    assert shop({"Blue": None, "Swatch": None})["Silk velvet"].price == 48
    assert shop({"Red": None, "Swatch": PAGES["Swatch"]})["Silk velvet"].price == 52


@pytest.mark.parametrize("product", [None, page("Silk velvet", 52)])
def test_variants_stand_alone_again_when_their_product_lets_them_go(shop, product):
    shop(PAGES)
    assert shop({"velvet": product})["Silk velvet - Red"].price == 48


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_pages_that_list_each_other_join_under_the_first(shop, order):
    for path in order:
        colour, price, other = {"a": ("Red", 48, "b"), "b": ("Blue", 52, "a")}[path]
        markup = f"""<script type="application/ld+json">{{"@type": "ProductGroup",
            "name": "Silk velvet", "hasVariant": [{{"url": "/{other}"}},
            {{"color": "{colour}", "offers": {{"price": {price}}}}}]}}</script>"""
        found = shop({path: page("Silk velvet", price) + markup})
    (record,) = found.values()
    assert record.url == f"{SHOP}/a"
    assert [(*one.options.values(), one.price) for one in record.variants] == [
        ("Red", 48),
        ("Blue", 52),
    ]
