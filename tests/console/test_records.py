from dataclasses import replace
from decimal import Decimal

import pytest

from index.choices import variant_keys
from index.record import Record, Tier
from index.writing.records import put_records
from tests.console.editor import Editor, html, text, values_of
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
    store(tea, brand="Vale")
    record = tea.records.get("a/1")
    assert (record.price, record.brand) == (Decimal("1280.5"), "Vale")
    assert record.fields == {"weight": ["500"]}
    assert record.specs == {"Ratio: leaf": "1:50", "产地": "云南"}
    editor.press(RECORD, "Undo all corrections")
    assert tea.records.get("a/1").price == 10


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"price": "cheap"}, "“cheap”不是数字"),
        ({"price_max": "5"}, "价格上限低于价格"),
        ({"name": ""}, "名称不能为空"),
        ({"image": "javascript:go()"}, "不是网址"),
        ({"currency": "beans"}, "不是货币"),
        ({"tiers": "some"}, "无法从“some”读出阶梯价"),
        ({"fields/weight": "heavy"}, "“heavy”不是以该字段的单位"),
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


def test_searches_are_reported_as_buyers_saw_them(app, editor, tea):
    tea.update()
    for number, query in enumerate(["green", "green", "<i>oolong", "greeen", "jasmine"]):
        Editor(app, REMOTE_ADDR=f"192.0.2.{number}").get("/tea/", q=query)
    for path in (RECORDS, "/tea/", "/api/tea/search"):
        editor.get(path, q="brick")
    with tea.database.write() as connection:
        put_records(connection, [Record("j", name="Jasmine pearls")], "imported")
    tea.update()
    page = editor.get("/admin/topics/tea/searches")
    assert [cell.text() for cell in html(page).css("#top td")[:4]] == ["green", "2", "2", "1"]
    assert "greeen searched as “green”111" in text(page, "#top")
    assert (text(page, "#nothing a"), text(page, "#mended a")) == ("<i>oolong", "jasmine")
    assert "brick" not in text(page)


def undo(editor, path, box):
    page = editor.get(path)
    button = html(page).css_first(f'[name=undo][value="{box}"]')
    form = html(page).css_first("form[data-keep]")
    editor.client.post(path, data={**values_of(form), "undo": button.attributes["value"]})


def test_each_box_shows_the_pages_value_and_is_undone_alone(editor, tea):
    tiers = [Tier(Decimal(52), Decimal(1), Decimal(99)), Tier(Decimal(48), Decimal(100))]
    bulk = Record("t", name="Bulk tea", price=Decimal(48), price_max=Decimal(52), tiers=tiers)
    with tea.database.write() as connection:
        put_records(connection, [bulk], "crawled")
    path = "/admin/topics/tea/record?id=t"

    def prices():
        record = tea.records.get("t")
        return record.price, record.price_max, [tier.price for tier in record.tiers]

    page = editor.press(path, "Save", {"price": "45", "brand": "Dale"})
    assert prices() == (45, 52, [52, 45]) and "set aside" not in text(page)
    page = editor.press(path, "Save", {"price": "¥128/斤"})
    assert prices() == (128, None, []) and "set aside" in text(page)
    assert "1-99: 52 100+: 48" in text(page, ".original")
    assert (tea.records.get("t").currency, tea.records.get("t").unit) == ("CNY", "jin")
    undo(editor, path, "price")
    assert prices() == (48, 52, [52, 48]) and tea.records.get("t").brand == "Dale"
    editor.press(path, "Save", {"tiers": "1-49: ¥60\n50+: 50"})
    assert prices() == (50, 60, [60, 50])

    with tea.database.write() as connection:
        put_records(
            connection, [replace(bulk, price=Decimal(70), price_max=None, tiers=[])], "crawled"
        )
    assert prices() == (70, None, []) and "no longer applies" in text(editor.get(path), ".notice")


def test_a_record_is_found_by_a_pasted_address(editor):
    for pasted in (
        "http://www.a.example/1/?from=chat",
        "a.example/1",
        "http://localhost/tea/item?id=a/1",
    ):
        assert NAMES[0] in text(editor.get(RECORDS, q=pasted), ".rows"), pasted
    assert "No record has this address" in text(editor.get(RECORDS, q="https://a.example/2"))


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
