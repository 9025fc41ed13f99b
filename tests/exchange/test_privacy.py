"""What a file hides, and what its goods cost, stays out of an import and of a crawl."""

import json

import pytest

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from tests.exchange.test_import import workbook
from tussah_core.errors import TussahError

LIST = [
    ["品名", "供应商", "渠道", "单价", "成本价", "颜色"],
    ["素绉缎", "7771厂", "7772", 128, 7773, "白"],
    ["7774旧款", "甲厂", "", 90, 50],
    ["双绉", "7775厂", "", 96, 60, 7776],
]


def conceal(book):
    sheet = book.worksheets[0]
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[3].hidden = True
    sheet["F4"].number_format = ";;;"
    book.worksheets[1].sheet_state = "veryHidden"
    book.worksheets[2].title = "成本核算"


OTHERS = [[["品名", "单价"], [name, 5]] for name in ("7777", "7778")]
XLSX = workbook(LIST, *OTHERS, prepare=conceal)
HTML = """<html><style>.x {display: none}</style><table><col><col span=2 style="display:none">
<tr><td>品名<td>供应商<td>渠道<td>单价<td>成本价<td class=x>底单
<tr><td>素绉缎<span hidden>7776</span><td>7771厂<td>7772<td>128<td>7773<td class=x>7777
<tr style='display:none'><td>7774旧款<td><td><td>90
<tr><td>双绉<td colspan=2>7775厂<td>96</table>"""


def excel_row(cells, attributes=""):
    typed = (f'<Data ss:Type="{"String" if str(c) == c else "Number"}">{c}</Data>' for c in cells)
    return f"<Row {attributes}>{''.join(f'<Cell>{data}</Cell>' for data in typed)}</Row>"


EXCEL_XML = f"""<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="a"><Table>
<Column ss:Index="2" ss:Span="1" ss:Hidden="1"/>{excel_row(LIST[0])}{excel_row(LIST[1])}
{excel_row(LIST[2], 'ss:Hidden="1"')}{excel_row(LIST[3][:5])}</Table></Worksheet></Workbook>"""


@pytest.mark.parametrize("content", [XLSX, HTML, EXCEL_XML], ids=["xlsx", "html", "xml"])
def test_hidden_parts_and_costs_stay_out_and_are_reported(read, content):
    result = read(content)
    assert [(r.name, r.price) for r in result.records] == [("素绉缎", 128), ("双绉", 96)]
    assert "777" not in result.published + result.notices
    assert "Hidden columns were left out: 供应商, 渠道" in result.notices
    assert "Hidden rows were left out: 1." in result.notices
    assert "cost or margin were left out: 成本价." in result.notices


def test_they_can_be_asked_for(read):
    assert "hidden or hold costs were left out: Sheet1, 成本核算" in read(XLSX).notices
    result = read(XLSX, hidden=True, mapping={"供应商": "brand", "成本价": "price"})
    assert [(r.name, r.brand, r.price) for r in result.records[:2]] == [
        ("素绉缎", "7771厂", 7773),
        ("7774旧款", "甲厂", 50),
    ]
    assert [r.name for r in result.records[3:]] == ["7777", "7778"]
    assert result.records[0].specs == {"单价": "128", "颜色": "白"}
    assert result.meanings["渠道"] == "hidden"


def test_a_crawl_leaves_them_out_of_rows_and_of_the_text(tea):
    only_costs = workbook([["品名", "进价", "颜色"], ["电力纺", 7779, "白"]])
    for body, names in ((XLSX, ["素绉缎", "双绉"]), (only_costs, [])):
        page = read_page("https://mill.example/list", body, "")
        records = Extractor(tea.topic).extract(page).records
        assert [record.name for record in records[1:]] == names
        assert "白" in page.text
        published = [record.to_json() | {"id": ""} for record in records]
        assert "777" not in page.text + json.dumps(published, ensure_ascii=False)


def test_costs_stay_out_of_json_however_deep(read):
    item = {
        "name": "Scarf",
        "price": 20,
        "unit_cost": 7771,
        "specs": {"进价": 7772, "产地": "杭州"},
    }
    item |= {"terms": {"margin": 7773}, "meta_data": [{"key": "_wc_cog_cost", "value": "7774"}]}
    result = read(json.dumps([item]))
    assert "777" not in result.published and result.records[0].specs == {"产地": "杭州"}
    assert "unit_cost, specs.进价, terms.margin" in result.notices


def test_a_mapping_overrides_our_meanings(read):
    table = "Ware,Description,Wholesale,Retail,Supplier\nA,Scarf,10,20,Mill\n"
    ours = read(table)
    assert read(table, mapping=ours.meanings).records == ours.records
    mapping = ours.meanings | {"Retail": "price", "Supplier": "ignore", "Ware": "sku"}
    (record,) = read(table, mapping=mapping).records
    assert (record.name, record.sku, record.price) == ("Scarf", "A", 20)
    assert record.specs == {"Wholesale": "10"}
    (record,) = read("甲,乙\n围巾,5\n", mapping={"甲": "name", "乙": "price"}).records
    assert (record.name, record.price) == ("围巾", 5)
    with pytest.raises(TussahError, match="cannot mean 'prize'"):
        read(table, mapping={"Retail": "prize"})


def test_an_export_whose_ids_were_hidden_still_finds_its_records(read):
    def hide(book):
        book.worksheets[0].column_dimensions.group("A", "C", hidden=True)

    rows = [["id", "checksums", "mill", "name"], ["a1", "tussah:", "7771", "Scarf"]]
    result = read(workbook(rows, prepare=hide))
    assert result.records[0].id == "a1" and "777" not in result.published


def test_costs_below_a_list_and_ignored_cells_do_not_pass_for_prices_or_headings(read):
    table = "Name,Price,Memo\n,,7771 is owed\nScarf,20,\n,,\nName,Cost,\nScarf,7772,\n"
    result = read(table, mapping={"Memo": "ignore"})
    assert result.records[0].price == 20 and "777" not in result.published
