import csv
import io
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from index.exchange.cells import guard, unguard
from index.exchange.checksums import cell_parts, checksum, read_checksums, variant_parts
from index.exchange.exporting import write_records
from index.exchange.files import read_rows
from index.exchange.findings import Findings
from index.exchange.importing import import_file
from index.exchange.rows import RowReader
from index.exchange.values import BadRow
from index.record import Record, Tier, Variant
from tussah_core.errors import TussahError

FORMS = ["jsonl", "csv", "xlsx"]
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "＝1"]
RECORDS = [
    Record(
        "007",
        url="https://tea.example/a?b=1#row-2",
        name='龙井, "first" flush; 2026',
        text="Line one\nline two " + "长" * 70_000,
        price=Decimal("1.125"),
        price_max=Decimal(1280),
        currency="EUR",
        unit="500 g",
        tiers=[Tier(Decimal(1280), Decimal(1), Decimal(9)), Tier(Decimal("1.125"), Decimal(10))],
        min_order=Decimal("1.125"),
        brand="狮峰",
        sku="1E5",
        availability="OutOfStock",
        image="https://tea.example/a_x1024_x000A_b_x9_c.jpg",
        specs={"产地": "杭州", "name": "not the name", "source": "spring"},
        fields={"origin": ["西湖", "梅家坞"], "weight": ["250"]},
    ),
    Record("doc", kind="article", name="Total", filetype="pdf"),
    *(Record(text, name=text, brand=text, text=text) for text in FORMULAS),
]


def exported(records, topic, form, **options):
    file = io.BytesIO()
    write_records(records, topic, form, file, **options)
    return file.getvalue()


@pytest.mark.parametrize("form", FORMS)
def test_an_export_imports_back_whole(tea, tmp_path, form):
    (tmp_path / "out").write_bytes(exported(RECORDS, tea.topic, form))
    import_file(tea, tmp_path / "out")
    unstamped = {"site": None, "source": "crawled", "first_seen": None, "last_seen": None}
    assert [replace(record, **unstamped) for record in tea.records.where()] == RECORDS


AMOUNTS = st.none() | st.sampled_from(["0", "0.00", "100", "88.20", "1E+3", "0.0000001"]).map(
    Decimal
)
TEXTS = st.lists(
    st.sampled_from([*"0a丝.=' \t\r\n&<\x0b😀", "007", "_x0041_", "1E5"]), max_size=4
).map("".join)
ANY_RECORD = st.builds(
    Record,
    id=st.just("r1"),
    name=TEXTS.map("tea{}".format),
    text=TEXTS,
    price=AMOUNTS,
    min_order=AMOUNTS,
    sku=st.none() | TEXTS,
    brand=st.none() | TEXTS,
    specs=st.dictionaries(TEXTS, TEXTS, max_size=2),
    categories=st.lists(TEXTS, max_size=2),
    fields=st.dictionaries(st.just("origin"), st.lists(TEXTS, max_size=2)),
    variants=st.lists(st.builds(Variant, st.just({"Size": "S"}), AMOUNTS), max_size=1),
)


@pytest.mark.parametrize("form", FORMS)
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ANY_RECORD)
def test_no_cell_of_an_untouched_export_looks_edited(tea, tmp_path, form, record):
    (tmp_path / "out").write_bytes(exported([record], tea.topic, form))
    (row,) = read_rows(tmp_path / "out", Findings(), None)
    written = read_checksums(row.cells)
    parts = [*cell_parts(row.cells), *variant_parts(record)]
    assert [part for part in parts if checksum(*part) not in written] == []


def test_no_cell_is_a_formula(tea):
    rows = csv.reader(io.StringIO(exported(RECORDS[1:], tea.topic, "csv").decode("utf-8-sig")))
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@＝\t\r"))]
    sheet = load_workbook(io.BytesIO(exported(RECORDS, tea.topic, "xlsx"))).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in sheet["B"][3:]] == FORMULAS


@given(st.text("'=+-@ \ta", max_size=5))
def test_the_guard_comes_off_exactly(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(tuple("=+-@"))


ROLES = "id name price price_max currency unit min_order url image kind tiers specs fields 产地"
ROLES += " variants variant tax categories"
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("019.,-e$元/米 [{", max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["price", "weight", "options", "unit"]), inner)
    ),
    max_leaves=3,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(cells=st.dictionaries(st.sampled_from(ROLES.split()), VALUES, max_size=3))
def test_any_row_is_a_record_or_a_stated_problem(tea, cells):
    try:
        record = RowReader(tea.topic).read({"title": "a"} | cells)
    except BadRow as problem:
        assert str(problem)
    else:
        assert Record.from_json(record.to_json()) == record
        assert record.price is None or record.price >= 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(body=st.binary(max_size=30) | st.text('",;\n\r\0a{', max_size=30).map(str.encode))
def test_any_bytes_are_rows_or_a_stated_problem(tmp_path, body):
    (tmp_path / "file").write_bytes(b"name,price\n" + body)
    try:
        rows = read_rows(tmp_path / "file", Findings())
        assert all(str(row.place).startswith("Row") for row in rows)
    except TussahError as problem:
        assert str(problem)


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_an_export_into_a_closed_pipe_ends_quietly(load, form):
    load("name\ngreen tea\n")
    command = [sys.executable, "-m", "tussah", "export", "tea", "--format", form]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
