from decimal import Decimal

import pytest

from index.choices import variant_keys
from index.record import Record
from index.writing.records import put_records
from tests.console.editor import Editor, html, text
from tests.search.test_variants import charmeuse

RECORDS = "/admin/topics/tea/records"
RECORD = "/admin/topics/tea/record?id=a/1"
NAMES = ["Green tea", "Old brick of tea <b>"]


def store(collection, price="10", brand="Hill"):
    first = Record("a/1", "https://a.example/1", name=NAMES[0], price=Decimal(price), brand=brand)
    first.specs, first.text = {"Ratio: leaf": "1:50"}, "One line.\nAnd another."
    second = Record("b", "https://www.b.example/", name=NAMES[1])
    with collection.database.write() as connection:
        put_records(connection, [first, second], "crawled")


@pytest.fixture(autouse=True)
def tea(app, home):
    home.topic_path("tea").write_text("keywords: [tea]\nfields: {weight: {unit: g}}\n")
    collection = app.extensions["collections"].get("tea")
    store(collection)
    return collection


def test_only_what_was_corrected_stops_following_the_page(editor, tea):
    page = editor.get(RECORD)
    store(tea, brand="Dale")  # A crawl while the form is open.
    typed = {
        "price": "1,280.5",
        "fields/weight": "0.5 kg",
        "specs": "Ratio: leaf: 1:50\n产地：云南",
    }
    assert "Corrected" in text(editor.press(page, "Save", typed), "h1")
    store(tea, price="11", brand="Vale")
    record = tea.records.get("a/1")
    assert (record.price, record.brand) == (Decimal("1280.5"), "Vale")
    assert record.fields == {"weight": ["500"]}
    assert record.specs == {"Ratio: leaf": "1:50", "产地": "云南"}
    editor.press(RECORD, "Undo all corrections")
    assert tea.records.get("a/1").price == 11


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"price": "cheap"}, "“cheap”不是数字"),
        ({"price_max": "5"}, "价格上限低于价格"),
        ({"name": ""}, "名称不能为空"),
        ({"image": "javascript:go()"}, "不是网址"),
        ({"currency": "beans"}, "不是货币"),
        ({"specs": "loose"}, "需要冒号"),
    ],
)
def test_a_wrong_correction_saves_nothing_and_keeps_the_form(editor, tea, typed, told):
    page = editor.press(f"{RECORD}&lang=zh", "保存", typed | {"brand": "Dale"})
    assert told in text(page, "[role=alert]")
    assert html(page).css_first("#brand").attributes["value"] == "Dale"
    assert tea.records.get("a/1").brand == "Hill"


def test_pinning_and_hiding(editor):
    assert editor.found("tea", "tea") == NAMES
    page = editor.press(editor.get(RECORDS, q="brick"), "Pin to the top")
    assert page.request.args["q"] == "brick"
    assert not html(page).css("main b")
    assert editor.found("tea", "tea") == NAMES[::-1]
    editor.press(RECORDS, "Unpin")
    editor.press(RECORD, "Hide")
    assert editor.found("tea", "tea") == NAMES[1:]
    editor.press(RECORDS, "Show again")
    assert editor.found("tea", "tea") == NAMES


def test_blocking_a_site(editor):
    assert "no site called" in text(editor.press(RECORDS, "Block", {"site": "*.example"}))
    editor.press(RECORDS, "Block", {"site": "https://b.example/any/page"})
    editor.press(RECORD, "Block its site")
    assert editor.found("tea") == []
    editor.press(RECORD, "Unblock its site")
    editor.press(RECORDS, "Unblock")
    assert editor.found("tea", "tea") == NAMES


def test_the_product_page_leads_editors_to_its_record(app, editor):
    assert RECORD in editor.get("/tea/item", id="a/1").text
    assert "/record?" not in Editor(app).get("/tea/item", id="a/1").text
    assert editor.get(f"{RECORD}9").status_code == 404


def test_searches_are_reported_without_the_editors_own(app, editor):
    for number, query in enumerate(["green", "green", "<b>oolong"]):
        Editor(app, REMOTE_ADDR=f"192.0.2.{number}").get("/tea/", q=query)
    editor.get(RECORDS, q="brick")
    top, fruitless = html(editor.get("/admin/topics/tea/searches")).css("tbody")
    assert [cell.text() for cell in top.css("td")[:4]] == ["green", "2", "2", "1"]
    assert [link.text() for link in fruitless.css("a")] == ["<b>oolong"]
    assert "brick" not in top.text()


def test_a_proposed_word_is_accepted(editor, tea, home):
    names = [
        "冰岛甜茶 春季",
        "云南冰岛甜茶饼",
        "古树冰岛甜茶礼盒",
        "新冰岛甜茶散装",
        "冰岛甜茶（特级）",
    ]
    with tea.database.write() as connection:
        put_records(connection, [Record(name, name=name) for name in names], "imported")
    page = editor.get("/admin/topics/tea/dictionary", find=1)
    word = html(page).css_first("[name=word]").attributes["value"]
    assert word in "冰岛甜茶"
    editor.press(page, "Add the ticked words", {"word": word})
    assert home.topic("tea").dictionary == [word]
    editor.wait_until_idle("tea")


def test_one_variants_price_is_corrected(editor, tea):
    satin = charmeuse()
    with tea.database.write() as connection:
        put_records(connection, [satin], "crawled")
    page = editor.get("/admin/topics/tea/record?id=charmeuse")
    editor.press(page, "Save", {f"variants/{variant_keys(satin)[1]}/price": "180"})
    record = tea.records.get("charmeuse")
    assert (record.price, record.price_max, record.variants[1].price) == (180, 198, 180)
