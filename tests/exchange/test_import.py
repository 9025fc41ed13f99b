import io
import json
import os
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from index.exchange import importing
from index.record import Tier
from tussah.cli import main
from tussah_core.errors import TussahError

CLEAN = '品名,单价,产地,净含量\n西湖龙井,"¥1,280",杭州,250g\n安溪铁观音,88.5,安溪,0.5kg\n'
EXPECTED = [
    ("西湖龙井", Decimal(1280), {"origin": ["杭州"], "weight": ["250"]}),
    ("安溪铁观音", Decimal("88.5"), {"origin": ["安溪"], "weight": ["500"]}),
]
SEMICOLONS = "品名;单价;产地;净含量\n西湖龙井;¥1,280;杭州;250g\n安溪铁观音;88.5;安溪;0.5kg\n"
SAVED = {
    "clean": CLEAN,
    "gbk": CLEAN.replace("¥", "￥").replace("\n", "\r\n").encode("gbk"),
    "bom": CLEAN.encode("utf-8-sig"),
    "unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\n" + SEMICOLONS,
    "old mac": CLEAN.replace("\n", "\r"),
    "titles and total": f"茶叶报价单,,,\n日期：2026-01-01\n\n{CLEAN},,,\n合计,1368.5,,\n",
    "repeated header": CLEAN.replace("\n安溪", "\n品名,单价,产地,净含量\n安溪"),
    "both languages": CLEAN.replace("品名,单价", "品名 Name,单价 Price"),
    "units in header": "名称,价格（万元）,产地,净含量(kg)\n西湖龙井,0.128,杭州,0.25\n"
    "安溪铁观音,0.00885,安溪,0.5\n",
    "units row": "NAME,Price,Origin,Weight\n,元,-,g\n"
    "西湖龙井,1280,杭州,250\n安溪铁观音,88.5,安溪,500\n",
    "decimal commas": "name;price;origin;weight\n西湖龙井;1.280,00;杭州;250\n"
    "安溪铁观音;88,5;安溪;500\n",
    "json array": '\ufeff[\n{"name": "西湖龙井", "price": 1280, "产地": "杭州", "weight": 250},\n'
    '{"name": "安溪铁观音", "price": 88.5, "产地": "安溪", "weight": 500}]',
    "copied array": '```json\n// Teas\n[{"name": "西湖龙井", "price": 1280, "产地": "杭州", '
    '"weight": 250}, {"name": "安溪铁观音", "price": 88.5, "产地": "安溪", "weight": 500}]\n```\n',
    "json lines": '\ufeff{"name": "西湖龙井", "price": 1280, "产地": "杭州", "weight": 250}\r\n\r\n'
    '{"title": "安溪铁观音", "price": "88.50", "specs": {"产地": "安溪", "净含量": "500克"}}',
}


def workbook(*sheets, prepare=lambda book: None):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    prepare(book)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, form):
    assert [(r.name, r.price, r.fields) for r in load(SAVED[form])] == EXPECTED


def test_rows_are_kept_as_given(load):
    first, second = load(
        "id,name,price,货号,link,Colour,in stock\n"
        "a/1,Total,1-99斤 ¥52 100斤以上 ¥48,007,www.tea.example/1,green,有货\n"
        "2,Unrelated bolt,面议,,,,soon\n"
    )
    assert (first.id, first.kind, first.source, first.sku) == ("a/1", "product", "imported", "007")
    assert (first.url, first.availability) == ("https://www.tea.example/1", "InStock")
    assert first.tiers == [Tier(52, 1, 99), Tier(48, 100)]
    assert first.specs == {"Colour": "green"}
    assert (second.price, second.specs) == (None, {"price": "面议", "in stock": "soon"})


def test_a_workbook_is_read_as_it_looks(load):
    def dress(book):
        sheet = book.worksheets[1]
        for cells in ("A2:A3", "B2:B3", "C2:C3", "D2:E2", "A4:A5"):
            sheet.merge_cells(cells)
        sheet["B4"].number_format = '"$"#,##0.00'
        sheet["B5"].number_format = '0.00"元/斤"'
        sheet["C4"].number_format = "00000"
        sheet["E4"].number_format = "0%"
        book.worksheets[2].sheet_state = "hidden"

    table = [
        ["报价单"],
        ["品名", "单价", "货号", "规格", None],
        [None, None, None, "产地", "芽头"],
        ["龙井", 0.1 + 0.2, 42, "杭州", 0.95],
        [None, 88, "B2", "新昌"],
    ]
    content = workbook([["Terms: cash"]], table, [["name"], ["Costs"]], prepare=dress)
    first, second = load(content, "list.xlsx")
    assert (first.price, first.currency, first.sku) == (Decimal("0.3"), "USD", "00042")
    assert first.specs == {"产地": "杭州", "芽头": "95%"}
    assert (second.name, second.price, second.currency) == ("龙井", 88, "CNY")
    assert second.unit


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title\n\nname,price\na,1\nb,ask Bob\n", "Row 5: 'ask Bob' is not one price"),
        ("name,price\na,-5\n", "Row 2: '-5' is not one price"),
        ("name,price\na,1e99\n", "Row 2: 1e99 is too large"),
        ("name,price\na,1\n,2\n", "Row 3: it has no name"),
        ("name,price\na,1,280\n", "Row 2: '280' is past the last column"),
        ('name,price\na,1\n"b,2\nc,3\n', "Line 3: a quotation mark is not closed"),
        (
            "name;price\na;1.280\nb;12,5\n",
            "Row 2: .*'1.280' can be read two ways in the column price",
        ),
        ("name,price,currency\na,€5,USD\n", "Row 2: .*not in the row's currency"),
        ("name,url\na,javascript:alert(1)\n", "Row 2: the link .* does not start with http"),
        ("name,image\na,data:text/html;x\n", "Row 2: the image .* does not start with http"),
        ("name,url\na,https://me:secret@tea.example/\n", "Row 2: .*password"),
        ("id,name\n1,a\n2,b\n1,c\n", "Row 4: an earlier row has the id '1'"),
        ("id,name\n6.12346E+11,a\n", "Row 2: a spreadsheet has rounded the id"),
        ('{"name": "a"}\n{"name": \n[1]\n', "Line 2: not one whole JSON.*\nLine 3: not a JSON"),
        ('{"name": "a", "tiers": [3]}', "Line 1: tiers must be a list"),
        ('[\n {"name": "a"},\n {"name" "b"}]', "Line 3: not valid JSON"),
        ('[{"name": "a"}, 5]', "Item 2: not a JSON object"),
        ("colour,size\nred,3\n", "No header .* column for the product's name"),
        ("", "no records"),
        ("name,price\n" + ",1\n" * 500, "Row 21: .*\nLater rows were not checked"),
        ("name\n" + "x" * 4_000_001, "Line 2 is longer"),
        (CLEAN.encode() * 9 + b"\xff,1\n", "not all utf-8 text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "damaged, password-protected or not a workbook"),
        (workbook([["name"], ["a"]], [[1, 2, 3]] * 3), "Sheet Sheet1: No header"),
    ],
    ids=range(25),
)
def test_a_bad_file_is_refused_whole_with_the_cause(load, tea, content, message):
    with pytest.raises(TussahError, match=message):
        load(content)
    assert tea.records.count() == 0


def test_western_excel_text_is_not_taken_for_chinese(load):
    (record,) = load("name;price\nThé vert, crème brûlée;12,50 €\n".encode("cp1252"))
    assert (record.name, record.price, record.currency) == ("Thé vert, crème brûlée", 12.5, "EUR")


def test_the_encoding_can_be_given(load):
    assert load("名稱\n凍頂烏龍\n".encode("big5"), encoding="big5")[0].name == "凍頂烏龍"
    with pytest.raises(TussahError, match="no encoding called 'klingon'"):
        load(CLEAN, encoding="klingon")


def test_importing_again_neither_duplicates_nor_merges(load):
    first = load("name,price\na,1\na,1\na,2\n")
    assert len(first) == 3
    again = load("price,name\n2.00,a\n1,a\n1,a\n", "renamed.csv")
    assert [record.id for record in again] == [record.id for record in first]


def test_a_new_price_for_an_sku_updates_its_record(load, tea):
    load("name,sku,price\na,A1,10\n")
    (record,) = load("name,sku,price\na,A1,8\n")
    assert [point.price for point in tea.records.price_histories([record.id])[record.id, None]] == [
        10,
        8,
    ]


def test_next_months_list_may_be_renumbered_and_restocked(load):
    load("序号,品名,货号,单价,库存\n1,龙井,A1,10,50\n")
    records = load("序号,品名,货号,单价,库存\n1,毛峰,B1,5,9\n2,龙井,A1,8,20\n")
    assert [(r.name, r.price) for r in records] == [("龙井", 8), ("毛峰", 5)]


def test_whole_numbers_saved_as_floats_are_the_same_ids(load):
    records = load("id,name,sku\n1.0,a,700.0\n2.0,b,\n")
    assert [(r.id, r.sku) for r in records] == [("1", "700"), ("2", None)]
    assert [r.id for r in load("id,name\n1.0,c\n1.1,d\n")] == ["1", "2", "1.0", "1.1"]


def test_an_old_workbook_is_read_as_it_looks(load):
    first, second = load(Path(__file__).with_name("list.xls").read_bytes())
    assert (first.id, first.sku, first.price, first.currency) == ("1", "00042", 12.5, "USD")
    assert first.specs == {"芽头": "95%", "采摘": "2026-04-01"}
    assert (second.name, second.price, second.currency) == ("龙井", Decimal("0.3"), None)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="No named pipes here.")
def test_a_pipe_is_read_from_its_start(tea, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[CLEAN.encode()], daemon=True).start()
    assert "Imported 2 records" in str(importing.import_file(tea, pipe))


def test_the_commands_import_index_and_export(tea, home):
    (home.root / "list.csv").write_text(CLEAN, encoding="utf-8")
    run = CliRunner().invoke
    assert "Imported 2 records into tea; 2 are new" in run(main, "import tea list.csv").output
    assert json.loads(run(main, "search tea 龙井 --json").output)["total"] == 1
    lines = run(main, "export tea").output.splitlines()
    assert [json.loads(line)["price"] for line in lines] == ["1280", "88.5"]
    assert run(main, "export tea -o out.xlsx").exit_code == 0
    assert "0 are new" in run(main, "import tea out.xlsx").output
    assert "Cannot write" in run(main, "export tea -o nowhere/out.csv").output
    assert "Name the file .xlsx" in run(main, "export tea -o out.xls").output


@pytest.mark.skipif(sys.platform == "win32", reason="It cannot limit the size of files.")
@pytest.mark.parametrize("command", [["import", "tea", "file.csv"], ["reindex", "tea"]])
def test_a_full_disk_is_named_and_leaves_search_as_it_was(load, tea, home, command):
    import resource

    rows = "name,text\n" + "".join(f"Tea {n},{'leaf ' * 200}\n" for n in range(300))
    load(rows)
    (home.root / "file.csv").write_text(rows)
    tea.update()
    files = set((home.data("tea") / "index").iterdir())
    done = subprocess.run(
        [sys.executable, "-m", "tussah", *command],
        cwd=home.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.stderr.startswith("Error: Cannot") and "too large" in done.stderr
    assert set((home.data("tea") / "index").iterdir()) == files
    assert tea.index_status() == (300, 0)
