import io
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from crawler.extract.pricelist import listed_products
from index.record import decimal_text
from tussah_core.errors import TussahError


def cases(path):
    for case in path.read_text("utf-8").split("\n== ")[1:]:
        title, *lines = case.splitlines()
        table = "\n".join(line for line in lines if not re.match("=> |!! ", line))
        products, notices = ([s[3:] for s in lines if s.startswith(m)] for m in ("=> ", "!! "))
        yield pytest.param(table, products, notices, id=title)


def summary(record):
    tiers = [f"{tier.min_quantity or '-'}:{decimal_text(tier.price)}" for tier in record.tiers]
    parts = [
        "-".join(decimal_text(end) for end in (record.price, record.price_max) if end),
        record.currency,
        record.unit and f"/{record.unit}",
        record.min_order and f"min {record.min_order}",
        record.sku and f"#{record.sku}",
        record.tax,
        record.availability,
        record.categories and f"in {record.categories[-1]}",
        tiers and f"tiers {' '.join(tiers)}",
        record.variants
        and f"variants {' '.join(decimal_text(one.price) for one in record.variants)}",
    ]
    return " ".join([f"{record.name}:", *filter(None, parts)])


@pytest.mark.parametrize(
    ("table", "products", "notices"), list(cases(Path(__file__).with_name("layouts.txt")))
)
def test_a_list_is_read_as_a_person_would(read, table, products, notices):
    result = read(table)
    assert list(map(summary, result.records)) == products
    assert "777" not in result.published  # Every cost has these digits.
    assert all(part in result.notices for part in notices), result.notices


WORDS = "品名 Item 货号 单价 Price(USD) 特价 成本 MOQ Qty 单位 "
WORDS += "1-99米 100+ 50g 合计 注： 一、 同上 绸 面议 0 1 12,5 1.280"
GRIDS = st.lists(st.lists(st.sampled_from(["", "", *WORDS.split()]), max_size=6), max_size=6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(GRIDS)
def test_any_grid_gives_products_or_a_stated_problem(read, grid):
    assert all(product.name for product in listed_products([grid], None))
    try:
        records = read("\n".join("\t".join(row) for row in grid)).records
    except TussahError as problem:
        assert problem.message.text("zh") != problem.code
    else:
        assert all(r.name and (r.price or 0) <= (r.price_max or r.price or 0) for r in records)


def test_a_first_product_is_never_taken_for_the_header(read):
    with pytest.raises(TussahError, match="No header"):
        read("素绉缎,16姆米,68元/米\n双绉,14姆米,55元/米\n")


def test_money_is_published_on_request_or_if_the_topic_has_a_field_for_it(read):
    table = "name,price,X,产地\na,20,$9,$8\n"
    assert read(table).records[0].specs == {"产地": "$8"}
    assert read(table, mapping={"X": "spec"}).records[0].specs == {"X": "$9", "产地": "$8"}
    assert read('{"name": "a", "price": 20, "factory_price": 9}').records[0].specs == {}


@pytest.mark.parametrize(
    "header", ["Noise (dB)", "Temp (°C)", "Torque", "Net wt", "Seats", "Flow rate", "色温", "扬程"]
)
def test_figures_under_a_measure_are_published(read, header):
    assert read(f"Name,Price,{header}\nPump,120,45\n").records[0].specs == {header: "45"}


def test_figures_far_down_an_empty_column_are_withheld_too(read):
    rows = "".join(f"scarf {number},20,,\n" for number in range(60))
    table = f"name,price,欠款,width\n{rows}tie,30,777,9\n"
    result = read(table)
    assert result.records[-1].specs == {"width": "9"}
    assert "left out of the column 欠款" in result.notices
    assert read(table, mapping={"欠款": "spec"}).records[-1].specs["欠款"] == "777"
    objects = '{"name": "a", "price": 2, "owed": null}\n{"name": "b", "price": 2, "owed": 777}'
    assert "777" not in read(objects).published


def test_a_sheet_of_contacts_is_skipped_and_named(read):
    book = Workbook()
    for row in (["品名", "单价"], ["方巾", 28]):
        book.active.append(row)
    contacts = book.create_sheet("联系")
    for row in (["姓名", "职务", "手机"], *[["甲", "业务", 13900000000]] * 2):
        contacts.append(row)
    book.save(file := io.BytesIO())
    result = read(file.getvalue())
    assert len(result.records) == 1 and "The sheet 联系 has no table" in result.notices
