"""An export that is edited and imported again, after its records have moved on."""

import csv
import io
import json
from dataclasses import replace
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from index.catalog.tables import records
from index.exchange.importing import import_file
from index.lists.store import undo_import
from index.record import Record, Tier
from index.writing import edits
from index.writing.records import change_records, put_records
from tests.exchange.test_export import FORMS, exported
from tests.search.test_variants import product, variant


def store(tea, source, *batch):
    with tea.database.write() as connection:
        put_records(connection, batch, source)


def shop(price, stock, note):
    page = {"price": Decimal(price), "availability": stock, "sku": "007", "brand": "Hill"}
    page |= {
        "text": f"Loose  leaf, {note}. ",
        "specs": {"产地": note},
        "fields": {"origin": [note]},
    }
    return [Record(i, f"http://t.example/{i}", name=f"Tea  {i}", **page) for i in "abc"]


def edit(tea, form, change):
    """The topic's export, with `change` made to its first row."""
    content = exported(tea.records.where(), tea.topic, form)
    if form == "xlsx":
        book, file = load_workbook(io.BytesIO(content)), io.BytesIO()
        cells = {title.value: cell for title, cell in zip(*book.active[1:2], strict=True)}
        for name, value in change({name: cell.value for name, cell in cells.items()}).items():
            cells[name].value = value
        book.save(file)
        return file.getvalue()
    if form == "jsonl":
        first, *rest = map(json.loads, content.splitlines())
        return "\n".join(map(json.dumps, [first | change(first), *rest]))
    first, *rest = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    writer = csv.DictWriter(text := io.StringIO(), sorted(first))
    writer.writeheader()
    writer.writerows([first | change(first), *rest])
    return text.getvalue()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("source", ["crawled", "imported"])
def test_only_edited_cells_are_corrected(load, tea, form, source):
    store(tea, source, *shop("10.5", "InStock", "spring"))
    change = {"name": "Dragon well", "price": "10.50", "sku": 7, "brand": None}
    file = edit(tea, form, lambda _: change)
    store(tea, source, *shop(12, "OutOfStock", "autumn"))
    with tea.database.write() as connection:
        change_records(connection, records.c.id == "c", gone=True)
    for _ in range(2):
        assert [record.id for record in load(file)] == ["a", "b"]
        (edited,) = edits.edited(tea.database)
        cleared = {"brand": None} if source == "imported" else {}
        assert edited.corrections == {"name": "Dragon well"} | cleared
        assert (edited.record.price, edited.record.source) == (12, source)


def test_a_new_price_says_that_it_ends_the_old_tiers(tea, tmp_path):
    tiers = [Tier(Decimal(12), Decimal(1)), Tier(Decimal(10), Decimal(100))]
    store(tea, "imported", Record("a", name="Tea", price=Decimal(10), tiers=tiers))
    (file := tmp_path / "edited.csv").write_text(edit(tea, "csv", lambda _: {"price": "9"}))
    report = import_file(tea, file)
    assert "Imported 1 record into" in str(report) and "lose their quantity tiers" in str(report)
    assert report.corrected.examples[0].parts == ["price", "tiers"]
    assert tea.records.get("a").tiers == []
    assert "tiers" not in str(import_file(tea, file))


@pytest.mark.parametrize("form", FORMS)
def test_one_variants_price_is_one_edit(load, tea, form):
    def cups(*prices):
        return product("cup", *(variant(p, Size=s) for p, s in zip(prices, "SL", strict=True)))

    def change(row):
        cell = row["variants"] if form != "jsonl" else json.dumps(row["variants"])
        return {"variants": cell.replace('"20"', '"19"')}

    store(tea, "crawled", cups(10, 20))
    file = edit(tea, form, change)
    store(tea, "crawled", cups(11, 21))
    (cup,) = load(file)
    assert [cup.price, *(one.price for one in cup.variants)] == [11, 11, 19]


def test_a_price_can_become_zero_and_a_field_empty(load, tea):
    store(tea, "imported", *shop(10, "InStock", "spring"))
    first, *_ = load(edit(tea, "xlsx", lambda _: {"price": 0, "fields.origin": None}))
    assert (first.price, first.fields) == (0, {"origin": []})


def test_undoing_keeps_what_an_editor_has_corrected_since(load, tea):
    store(tea, "crawled", *shop(10, "InStock", "spring"))
    edits.correct(tea.database, "a", {"name": "First"})
    load(edit(tea, "csv", lambda _: {"name": "Second", "brand": "Vale", "fields.origin": "杭州"}))
    edits.correct(tea.database, "a", {"brand": "Peak", "fields": {"weight": "50"}})
    undo_import(tea)
    (edited,) = edits.edited(tea.database)
    assert edited.corrections == {"name": "First", "brand": "Peak", "fields": {"weight": ["50"]}}


def test_a_typed_row_with_a_crawled_id_corrects_and_revives_nothing(load, tea):
    store(tea, "crawled", *shop(10, "InStock", "spring"))
    with tea.database.write() as connection:
        change_records(connection, records.c.id == "c", gone=True)
    first, _ = load("id,name,price\na,Tea a,8\nc,Tea c,8\n")
    assert (first.price, first.specs, first.source) == (8, {"产地": "spring"}, "crawled")


@pytest.mark.parametrize("form", FORMS)
def test_another_topics_export_is_a_list_like_any_other(load, tea, tmp_path, form):
    load("id,name,price\n1,carpet,900\n")
    theirs = Record("1", name="scrunchie", price=Decimal(3), first_seen=5)
    for price in (3, 4):
        (tmp_path / "out").write_bytes(
            exported([replace(theirs, price=Decimal(price))], tea.topic, form)
        )
        import_file(tea, tmp_path / "out")
    assert [(r.price, r.specs) for r in tea.records.where()] == [(900, {}), (4, {})]


def test_a_character_that_xlsx_cannot_hold_is_no_edit(load, tea):
    load('{"id": "a", "name": "Oolong", "text": "Pasted\\u000bfrom Word"}')
    (record,) = load(exported(tea.records.where(), tea.topic, "xlsx"))
    assert record.text == "Pasted\vfrom Word"
