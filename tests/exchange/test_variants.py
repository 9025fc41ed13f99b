from dataclasses import replace
from decimal import Decimal

import pytest

from index.search.request import SearchRequest
from index.writing.records import put_records
from tests.exchange.test_export import FORMS, exported
from tests.search.test_variants import product, variant
from tussah_core.errors import TussahError

TIN = product(
    "tin",
    variant(30, unit="50 g", sku="T-50", 净含量="50 g"),
    variant(100, unit="250 g", 净含量="250 g"),
    variant(300, "OutOfStock", unit="piece", Box="Gift"),
    variant(2, None, sample=True, Box="Taster"),
    tax="included",
    categories=["Tea", "Green, loose"],
)


def content(record):
    return replace(record, site=None, source="crawled", first_seen=None, last_seen=None)


@pytest.mark.parametrize("form", FORMS)
def test_variants_tax_and_categories_import_back(tea, load, form):
    many = [variant(n + 1, sku=f"SKU-{n:09}", Colour=f"Shade {n}", Size="XL") for n in range(500)]
    stock = [TIN, product("many", *many)]
    assert list(map(content, load(exported(stock, tea.topic, form), f"out.{form}"))) == stock


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("source", ["crawled", "imported"])
def test_a_searchs_export_imports_back_as_the_whole_product(tea, load, form, source):
    with tea.database.write() as connection:
        put_records(connection, [TIN], source)
    shown = tea.search(SearchRequest(filters={"weight": ["250"]})).hits[0].record
    assert (shown.price, shown.unit) == (100, "250 g")
    (back,) = load(exported([shown], tea.topic, form, found=True), f"out.{form}")
    assert content(back) == TIN
    edited = replace(shown, price=Decimal(90))
    (back,) = load(exported([edited], tea.topic, form, found=True), f"out.{form}")
    assert (back.price, [one.price for one in back.variants]) == (30, [30, 90, 300, 2])


def test_variants_give_a_row_its_price(load):
    cell = '[{"options": {"Size": "S"}, "price": 9}, {"options": {"Size": "L"}, "price": "12"}]'
    (record,) = load(f'{{"name": "cup", "variants": {cell}}}', "a.jsonl")
    assert (record.price, record.price_max) == (9, 12)


def test_columns_of_those_names_that_hold_something_else_are_specs(load):
    (record,) = load("name,tax,categories,variants,variant\ncup,13%,A > B,red or blue,red\n")
    assert sorted(record.specs.values()) == ["13%", "A > B", "red", "red or blue"]


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ('"variants": [{"price": "dear"}]', "'dear' in the variants"),
        ('"variants": "[{\\"price\\": 1"', "variants must be a list"),
        ('"variants": [{"sku": "a"}], "variant": "b"', "'b' is not among"),
    ],
)
def test_bad_variants_are_named(load, cells, told):
    with pytest.raises(TussahError, match=told):
        load(f'{{"name": "cup", {cells}}}', "a.jsonl")
