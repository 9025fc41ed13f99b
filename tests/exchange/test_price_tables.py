"""The reader of price tables, as a crawl and an import use it."""

import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extract.extractor import Extractor
from crawler.extract.pricelist import listed_products
from crawler.page.reading import read_page
from tests.exchange.test_import import workbook
from tussah_core.errors import TussahError


def styled_list():
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.append(["序号", "品名", "货号", "含量", "上市", "单价(元/米)", "起订量"])
    sheet.append([1, "素绉缎", 42, 0.95, datetime.date(2026, 4, 1), 52, "50米"])
    sheet.append([2, None, 43, "#N/A", "a_x000D_b", "面议"])
    sheet.append([None, "合计", None, None, None, 52])
    sheet.merge_cells("B2:B3")
    sheet["C2"].number_format, sheet["D2"].number_format = "00000", "0%"
    book.save(file)
    return file.getvalue()


def test_rows_keep_the_ids_under_which_they_are_stored(load, tea):
    page = read_page("https://mill.example/list", styled_list(), "")
    crawled = Extractor(tea.topic).extract(page).records[1:]
    assert [record.id for record in crawled] == ["e06edac31be3913e", "d37abb7210926a56"]
    imported = load(styled_list(), "list.xlsx")
    for records in (crawled, imported):
        offers = [(r.name, r.price, r.unit, r.min_order) for r in records]
        assert offers == [("素绉缎", 52, "m", 50), ("素绉缎", None, "m", None)]


def test_a_crawl_reads_each_list_of_a_sheet_under_its_own_header():
    sheet = [["品名", "单价(元/米)"], ["双绉", "52"], ["FOB USD/kg", "Goods"], ["3", "Yarn"]]
    found = [(p.name, p.price.amount, p.price.currency) for p in listed_products([sheet], None)]
    assert found == [("双绉", 52, "CNY"), ("Yarn", 3, "USD")]


CELLS = st.sampled_from(["品名", "单价", "合计", "元/米"]) | st.text("019.,-e$万米 ", max_size=6)


@given(st.lists(st.lists(CELLS, max_size=6), max_size=5))
def test_a_crawl_refuses_no_table(rows):
    products = listed_products([[["品名", "单价", "单位", "币种", "起订量"], *rows]], None)
    assert all(one.name and (one.price.negotiable or one.price.amount > 0) for one in products)
    assert len({one.key for one in products}) == len(products)


def test_bad_rows_are_listed_in_chinese(load):
    with pytest.raises(TussahError) as refused:
        load("id,品名,链接\n1,龙井,淘宝\n2,毛峰,\n2,毛尖,\n")
    assert refused.value.message.text("zh").splitlines() == [
        "没有导入任何内容。",
        "第 2 行：链接“淘宝”不是以 http:// 或 https:// 开头。",
        "第 4 行：前面已有一行的 ID 是“2”。",
    ]


def test_a_crawl_and_an_import_read_a_layout_alike(read):
    sheet = [
        ["货品名称", "单价(元/米)", "单价(元/米)", "币别"],
        ["货品名称", "1-99米", "100米以上", "币别"],
        ["双绉", "60", "55", "人民币"],
    ]
    (crawled,) = listed_products([sheet], None)
    (imported,) = read("\n".join(map(",".join, sheet))).records
    assert (crawled.price.amount, crawled.price.amount_max, crawled.specs) == (55, 60, {})
    assert (imported.price, imported.price_max, imported.specs) == (55, 60, {})
    assert len(crawled.price.tiers) == len(imported.tiers) == 2


def test_a_workbook_with_merged_titles_and_headings_is_read_alike(read, tea):
    def merge(book):
        for cells in ("A1:F1", "A2:A3", "B2:B3", "C2:D2", "E2:F2", "A4:F4", "A5:A6", "A7:F7"):
            book.active.merge_cells(cells)

    rows = [
        ["报价单（单位：元/米）"],
        ["品名", "规格", "单价", None, "成本", None],
        [None, None, "1-99米", "100米以上", "坯布", "染费"],
        ["一、绉类"],
        ["双绉", "12姆米", 50, 45, 7771, 7772],
        [None, "16姆米", 60, 55, 7773, 7774],
        ["备注：有效期30天"],
    ]
    body = workbook(rows, prepare=merge)
    page = read_page("https://mill.example/list", body, "")
    assert "777" not in page.text and "有效期" in page.text
    for records in (Extractor(tea.topic).extract(page).records[1:], read(body).records):
        assert [(r.name, r.price, r.price_max, r.currency, r.unit, r.specs) for r in records] == [
            ("双绉", 45, 50, "CNY", "m", {"规格": "12姆米"}),
            ("双绉", 55, 60, "CNY", "m", {"规格": "16姆米"}),
        ]
