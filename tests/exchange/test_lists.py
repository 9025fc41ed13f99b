"""Which row updates which record, and taking imports back."""

import random
import subprocess
import sys
import threading
from contextlib import closing
from decimal import Decimal

import pytest
from click.testing import CliRunner
from sqlalchemy import select

import tussah
from index.catalog.notices import current_notices
from index.catalog.tables import list_rows, lists
from index.choices import variant_keys
from index.collection import Collection
from index.exchange import importing
from index.exchange.importing import ImportOptions, import_file
from index.exchange.refilling import refill_imported
from index.lists import storing
from index.lists.store import last_import, price_lists, remove_list, undo_import
from index.lists.traits import series_of
from index.record import Record, id_for
from index.search.request import SearchRequest
from index.writing import edits
from index.writing.records import put_records
from tussah.cli import main
from tussah_core.errors import TussahError


@pytest.fixture
def put(tea, tmp_path):
    """Imports a file whose lines are parted by spaces, and returns the report."""

    def put(lines, list_name=None, file="prices.csv", **options):
        (tmp_path / file).write_text(lines.replace(" ", "\n"), encoding="utf-8")
        return import_file(tea, tmp_path / file, ImportOptions(list_name, **options))

    return put


def histories(tea):
    """Each searchable record's prices."""
    ids = [record.id for record in tea.records.where()]
    held = tea.records.price_histories(ids)
    return [[int(point.price) for point in held.get((each, None), ())] for each in ids]


def state(tea):
    records = list(tea.records.where())
    with tea.database.read() as connection:
        tables = [sorted(connection.execute(select(each)), key=str) for each in (lists, list_rows)]
    return records, tea.records.price_histories([record.id for record in records]), tables


ONE, TWO = [[9, 8]], [[9], [8]]
# Two files, and the histories that they leave in one list, with no name, and with no name when
# the files' names have nothing in common.
PAIRS = [
    ("id,name,price 1,carpet,9", "id,name,price 1,scrunchie,8", ONE, TWO, TWO),
    ("id,name,price 1,carpet,9", "id,name,price 1,Carpet,8", ONE, ONE, ONE),
    ("id,name,price 1,carpet,9", "id,name,price 2,carpet,8", TWO, TWO, TWO),
    ("id,name,price,厂家 1,绸,9,北厂", "id,name,price,厂家 1,绸,8,南厂", ONE, ONE, TWO),
    ("id,name,price,brand 1,a,9,North", "id,name,price,brand 1,a,8,South", ONE, TWO, TWO),
    ("品名,规格,单价 双绉,16姆米,9", "品名,规格,单价 双绉,１６姆米,8", ONE, ONE, TWO),
    ("品名,规格,单价 双绉,16姆米,9", "品名,规格,单价 双绉,19姆米,8", TWO, TWO, TWO),
    ("品名,单价 双绉,9", "品名,单价 双绉,8", ONE, TWO, TWO),
    ("品名,规格,单价 双绉,16,9", "品名,规格,门幅,单价 双绉,16,114,8", ONE, TWO, TWO),
    ("品名,规格,单价,备注 双绉,16,9,现货", "品名,规格,单价,备注 双绉,16,8,预订", ONE, ONE, TWO),
    ("品名,货号,单价,描述 绸,A1,9,旧", "品名,货号,单价,描述 绸,A1,8,新", ONE, ONE, ONE),
    ("品名,货号,单价 绸,A1,9元/米", "品名,货号,单价 绸,a1,$8/yd", ONE, ONE, ONE),
    ("品名,货号,单价 绸,A1,9", "品名,货号,单价 缎,A1,8", ONE, TWO, TWO),
    ("品名,货号,单价 绸,A1,9", "品名,货号,单价 绸,A2,8", TWO, TWO, TWO),
    ("name,sku,price,colour a,A1,9,red", "name,sku,price,colour a,A1,8,blue", ONE, TWO, TWO),
    ("name,url,price a,http://t.example/1,9", "name,url,price a,https://t.example/1,8", *[ONE] * 3),
    (
        "name,url,price a,http://t.example/1,9",
        "name,url,price b,http://t.example/1,8",
        ONE,
        TWO,
        TWO,
    ),
]


@pytest.mark.parametrize(("first", "second", "listed", "nameless", "apart"), PAIRS)
def test_a_row_updates_the_record_that_it_is(put, tea, first, second, listed, nameless, apart):
    for name, file, expected in (
        ("north", "other.csv", listed),
        (None, "北厂报价4月.csv", nameless),
        (None, "other.csv", apart),
    ):
        put(first, name, "北厂报价3月.csv")
        (before,) = tea.records.where()
        put(second, name, file)
        assert histories(tea) == expected, (name, file)
        assert next(tea.records.where()).id == before.id
        assert put(second, name, file).unchanged == 1
        for _ in range(3):
            undo_import(tea)
        assert histories(tea) == []


def test_a_files_series_is_its_name_without_the_edition():
    same = ["North mill.csv", "north-mill_2026-03-01.xlsx", "North Mill March (2).xls"]
    assert {series_of(name) for name in same} == {"northmill"}
    assert series_of("2026年3月北厂报价.xlsx") == series_of("十一月北厂报价 v2.csv") == "北厂报价"
    assert len({series_of(f"{name}.csv") for name in ("mill1", "mill2", "marco", "co")}) == 4


@pytest.mark.parametrize(
    "file", ["报价单.csv", "Tea price list 2026.csv", "工作簿1.csv", "products_export_1.csv"]
)
def test_a_file_name_that_anyone_might_choose_joins_no_two_suppliers(put, tea, file):
    put("id,品名,货号,规格,单价 1,龙井,A1,特级,9 ,毛峰,,一级,5", file=file)
    assert put("id,品名,货号,规格,单价 1,普洱,A1,特级,3 ,毛峰,,一级,4", file=file).namesakes == 2
    assert histories(tea) == [[9], [5], [3], [4]]


def test_ids_count_within_a_list(put, tea):
    put("id,name,price 1,scarf,9", "north")
    put("id,name,price 1,scarf,3", "south")
    ids = [record.id for record in tea.records.where()]
    put("id,name,price 1,scrunchie,4", " SOUTH ")
    put("id,name,price 1,carpet,8", "north")
    assert histories(tea) == [[9, 8], [3, 4]]
    assert [record.id for record in tea.records.where()] == ids and ids[0] == "1"
    assert [(each.name, each.records) for each in price_lists(tea.database)] == [
        ("north", 1),
        ("south", 1),
    ]


def test_a_code_or_link_that_rows_share_does_not_say_which_is_which(put, tea):
    head, link = "name,sku,url,colour,price", "http://t.example/"
    put(f"{head} a,A1,{link},red,1 a,A1,{link},blue,2 b,,{link},,3", "north")
    report = put(f"{head} c,,{link},,7 a,A1,{link},green,6 a,A1,{link},blue,5", "north")
    assert (histories(tea), report.missing.count) == ([[1], [2, 5], [3], [7], [6]], 2)


def test_missing_rows_are_counted_withdrawn_on_request_and_may_return(put, tea):
    put("name,price a,1 b,2", "north")
    put("name,price c,3", "south")
    assert "north that this file lacks: 1. They stay" in str(put("name,price a,1", "north"))
    assert tea.records.count() == 3
    assert "were withdrawn: 1" in str(put("name,price a,1", "north", withdraw=True))
    refill_imported(tea.database, tea.topic)
    assert [hit.record.name for hit in tea.search(SearchRequest()).hits] in (["a", "c"], ["c", "a"])
    assert put("name,price b,4", "north").added.count == 1
    assert histories(tea) == [[1], [2, 4], [3]]
    with pytest.raises(TussahError, match="Only a named list"):
        put("name,price a,1", withdraw=True)


def test_a_removed_lists_name_is_free_and_its_products_may_return(put, tea):
    put("id,name,price 1,carpet,9", "north")
    assert "out of search: 1" in str(remove_list(tea, "North"))
    assert (histories(tea), price_lists(tea.database)) == ([], [])
    put("id,name,price 1,scrunchie,3", "north")
    put("id,name,price 1,carpet,8", "rugs")
    assert histories(tea) == [[9, 8], [3]]
    with pytest.raises(TussahError, match="no list called 'west'"):
        remove_list(tea, "west")


def test_records_stored_before_there_were_lists_keep_their_ids(put, tea):
    old = [
        Record("7", name="a", price=Decimal(1)),
        Record(id_for("b"), name="b", price=Decimal(2), specs={"成本价": "1", "内部": "x"}),
        Record(id_for("c"), name="c", specs={"Price USD": "3", "规格": "16"}),
    ]
    with tea.database.write() as connection:
        put_records(connection, old, "imported")
    assert put("id,name,price,规格 7,a,1, ,b,2, ,c,3,16", "north").added.count == 0
    put("id,name,price,规格 7,z,4, ,b,5, ,c,6,16", "north")
    assert [record.id for record in tea.records.where()] == [record.id for record in old]
    assert histories(tea) == [[1, 4], [2, 5], [3, 6]]


def test_each_change_is_previewed_truly_and_undone_exactly(put, tea, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)
    chance = random.Random(0)
    for _ in range(3):
        states = []
        for _ in range(5):
            states.append(state(tea))
            name = chance.choice(["north", "south", None])
            if name in {each.name for each in price_lists(tea.database)} and chance.random() < 0.2:
                remove_list(tea, name)
                continue
            rows = " ".join(
                f"{chance.choice(['', n])},{chance.choice('abc')},{chance.randint(1, 3)},"
                + chance.choice(["", f"http://t.example/{n}"])
                for n in chance.sample(range(7), 5)
            )
            file = f"id,name,price,url {rows}"
            withdraw = bool(name) and chance.random() < 0.5
            preview = put(file, name, withdraw=withdraw, dry_run=True)
            assert state(tea) == states[-1]
            done = put(file, name, withdraw=withdraw)
            assert preview.summary().params == done.summary().params
            gone = done.missing.count * withdraw
            assert tea.records.count() == len(states[-1][0]) + done.added.count - gone
        for before in states[:0:-1]:
            undo_import(tea)
            assert state(tea) == before
        assert tea.update() == tea.records.count()


def test_an_undone_records_id_starts_afresh(put, tea):
    put("id,name,price 1,carpet,9")
    edits.hide(tea.database, "1")
    assert str(undo_import(tea)) == "Undid the import of prices.csv."
    with pytest.raises(TussahError, match="no import to undo"):
        undo_import(tea)
    put("id,name,price 1,scrunchie,3")
    assert (tea.records.get("1").name, histories(tea)) == ("scrunchie", [[3]])


def test_undoing_brings_back_a_corrected_price(put, tea):
    put("id,name,price 1,carpet,9", "north")
    edits.correct(tea.database, "1", {"price": "7"})
    before = state(tea), edits.edited(tea.database)
    put("id,name,price 1,carpet,8", "north")
    undo_import(tea)
    assert (state(tea), edits.edited(tea.database)) == before
    edits.uncorrect(tea.database, "1")
    assert histories(tea) == [[9]]


def test_undoing_restores_tiers_variants_and_what_editors_were_told(put, tea):
    def everything():
        return state(tea), edits.edited(tea.database), current_notices(tea.database)

    for n, head in enumerate(["1-99米,100米以上", "一级(元/斤),二级(元/斤)"]):
        put(f"id,name,{head} r{n},绸,9,8", head)
        states = []
        for prices in ("7,6", "5,4"):
            keys = variant_keys(tea.records.get(f"r{n}"))
            change = {"variants": {keys[0]: {"price": "2"}}} if keys else {"price": "2"}
            edits.correct(tea.database, f"r{n}", change)
            states.append(everything())
            put(f"id,name,{head} r{n},绸,{prices}", head)
            assert everything()[2] != states[-1][2]
        undo_import(tea)
        assert everything() == states[1]
        undo_import(tea)
        assert everything() == states[0]


def test_a_list_remembers_its_mapping(put, tea):
    file = "品名,单价,批发价,内部 绸,9,7,x"
    with pytest.raises(TussahError, match="no column '内'"):
        put(file, "north", mapping={"内": "ignore"})
    put(file, "north", mapping={"批发价": "price", "内部": "ignore"})
    put(file.replace("7", "6"), "north")
    assert "内部" not in next(tea.records.where()).specs
    put(file, "north", mapping={"批发价": "auto"})
    put("品名,单价 绸,5", "north")
    assert histories(tea) == [[7, 6, 9, 5]]


def test_a_failed_import_is_taken_back(put, tea, monkeypatch):
    put("name,price a,1 z,1", "north")
    before, last = state(tea), last_import(tea.database)

    def fail_later(connection, batch, now, add=storing.add_imported):
        keys = add(connection, batch, now)
        if batch[0]["name"] == "c":
            raise KeyboardInterrupt
        return keys

    monkeypatch.setattr(importing, "BATCH", 1)
    monkeypatch.setattr(storing, "add_imported", fail_later)
    with pytest.raises(KeyboardInterrupt):
        put("name,price a,2 b,2 c,2", "north", withdraw=True)
    assert (state(tea), last_import(tea.database)) == (before, last)


SLOW_IMPORT = """
import time, tussah
from index.exchange import importing
from index.lists import storing

def slowly(*arguments, put=storing.add_imported, **options):
    keys = put(*arguments, **options)
    print(flush=True)
    time.sleep(0.1)
    return keys

importing.BATCH, storing.add_imported = 1, slowly
tussah.open("tea").import_file("long.csv", "north")
"""


def test_others_write_during_an_import_and_a_killed_one_is_taken_back(put, tea, home):
    put("name,price 0,1", "north")
    before = state(tea)
    (home.root / "long.csv").write_text("name,price\n" + "".join(f"{n},2\n" for n in range(600)))
    command = [sys.executable, "-c", SLOW_IMPORT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=home.root) as process:
        for _ in range(3):
            process.stdout.readline()
        for _ in range(5):
            with tea.database.write() as connection:
                put_records(connection, [Record("page", name="crawled")], "crawled")
        Collection(home, "tea").close()  # Must leave a live import alone.
        assert 3 <= tea.records.count() < 40 and process.poll() is None
        process.kill()
    with tea.database.write():  # PostgreSQL takes a moment to notice.
        pass
    with closing(Collection(home, "tea")):
        assert tea.records.get("page")
        edits.hide(tea.database, "page")
        assert state(tea) == before


def test_two_imports_at_once_take_turns(tea, tmp_path):
    (tmp_path / "a.csv").write_text("name\n" + "".join(f"n{n}\n" for n in range(300)))
    threads = [threading.Thread(target=import_file, args=[tea, tmp_path / "a.csv"]) for _ in "ab"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert tea.records.count() == 300


def test_the_commands(tea, home):
    def run(command):
        return CliRunner().invoke(main, command).output

    (home.root / "a.csv").write_text("品名,单价\n龙井,9\n毛峰,5\n", encoding="utf-8")
    (home.root / "b.csv").write_text("品名,报,成本\n龙井,8元/斤,1\n\x1b[2J,2,1\n", encoding="utf-8")
    run("import tea a.csv --list north")
    second = "import tea b.csv --list north --column 报=price --withdraw"
    preview = run(f"{second} --dry-run")
    for part in ("报 → price", "成本 → ignore (cost)", "龙井  9 → 8 CNY/", "file (1):\n  毛峰  5"):
        assert part in preview
    assert "\x1b" not in preview and histories(tea) == [[9], [5]]
    assert "1 is new, 1 changed" in run(second)
    assert "north: 2 records" in run("lists tea")
    assert "Removed" in run("lists tea --remove north")
    assert "removal" in run("import tea --undo") and "b.csv" in run("import tea --undo --dry-run")
    assert "Undid the import of b.csv into the list north" in run("import tea --undo")
    assert "毛峰" in run("search tea 毛峰 --json") and histories(tea) == [[9], [5]]
    for wrong in ("", "a.csv --undo", "--undo --list north"):
        assert "Give either" in run(f"import tea {wrong}")
    assert "HEADER=MEANING" in run("import tea a.csv --column price")


def test_python_imports_too(tea, home):
    (home.root / "a.csv").write_text("name,price\noolong,9\n")
    with tussah.open("tea") as library:
        assert library.import_file("a.csv", "north").added.count == 1
        library.remove_list("north")
        assert (library.lists(), library.search("oolong").total) == ([], 0)
        library.undo_import()
        assert (library.lists()[0].name, library.search("oolong").total) == ("north", 1)
