"""Reads the sheets of xlsx and xls workbooks and what they hide, for imports and crawls alike.

Each format has its own library, because calamine, which reads both, gives no number formats, and
those hold currencies and percent signs.
"""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TypeVar

from index.exchange.columns import is_cost
from tussah_core.errors import TussahError

ZIP_START, OLE_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # The containers of xlsx and xls.
MAX_UNPACKED_BYTES = 2_000_000_000
ERROR = "#error"  # In place of the number format of a cell such as #N/A.

_INVISIBLE = re.compile(r";;;?")  # The number format that shows nothing.
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)(?=[\s>/])([^>]*)")
_HIDING = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:width|ht)=["']0(?:\.[0-4]\d*)?["'])""")
_PLACE = re.compile(rb"""\s(r|min|max)=["'](\d+)""")
_MAX_COLUMNS = 16_384

T = TypeVar("T")
FormattedValue = tuple[Any, str]  # A value and its number format.


class Merge(NamedTuple):
    rows: range
    columns: range


class Sheet(NamedTuple):
    title: str
    cells: Iterable[Iterable[FormattedValue]]  # Can be read once.
    merges: list[Merge]
    hidden_rows: Collection[int] = ()  # Counted from 0, as the columns are.
    hidden_columns: Collection[int] = ()
    is_hidden: bool = False

    def rows(self, convert: Callable[[Any, str], T], across: bool = False) -> Iterator[list[T]]:
        """A merged cell is repeated down its rows, and with `across` in each of its columns."""
        starting = defaultdict(list)
        for merge in self.merges:
            if across or len(merge.rows) > 1:
                starting[merge.rows.start].append(merge)
        empty = convert(None, "")
        carried: list[tuple[Merge, T]] = []
        with _damage_reported():
            for number, row in enumerate(self.cells):
                cells = [empty if _INVISIBLE.fullmatch(c[1]) else convert(*c) for c in row]
                carried = [pair for pair in carried if number in pair[0].rows]
                for merge in starting.get(number, ()):
                    left = merge.columns.start
                    carried.append((merge, cells[left] if left < len(cells) else empty))
                for merge, value in carried:
                    left, width = merge.columns.start, len(merge.columns) if across else 1
                    cells += [empty] * (left - len(cells))
                    cells[left : left + width] = [value] * width
                yield cells


def read_sheets(file: IO[bytes]) -> list[Sheet]:
    """An xlsx file's rows are read as needed, so `file` must stay open."""
    is_xlsx = file.read(4) == ZIP_START
    file.seek(0)
    with _damage_reported():
        return list(_xlsx_sheets(file) if is_xlsx else _xls_sheets(file))


def is_private(sheet: Sheet, sheets: list[Sheet]) -> bool:
    """Whether a sheet is hidden, or is the one of several on which costs are worked out."""
    return sheet.is_hidden or (len(sheets) > 1 and is_cost(sheet.title))


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (TussahError, MemoryError):
        raise
    except Exception as error:  # Damage shows as almost any kind of error.
        raise TussahError("table.damaged_workbook") from error


def _xlsx_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    # They concern styles and extensions, which we do not use.
    warnings.filterwarnings("ignore", module="openpyxl")
    if sum(part.file_size for part in zipfile.ZipFile(file).filelist) > MAX_UNPACKED_BYTES:
        raise TussahError("table.large_workbook", gigabytes=MAX_UNPACKED_BYTES // 10**9)
    for sheet in load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()  # Many programs state a wrong size.
        cells = (map(_xlsx_value, row) for row in sheet.iter_rows())
        yield Sheet(sheet.title, cells, *_xlsx_layout(sheet), sheet.sheet_state != "visible")


def _xlsx_value(cell: Any) -> FormattedValue:
    value = cell.value
    if isinstance(value, str):  # openpyxl undoes this escape only in shared strings.
        value = value.replace("_x005F_", "_")
    return value, ERROR if cell.data_type == "e" else cell.number_format or ""


def _xlsx_layout(sheet: Any) -> tuple[list[Merge], set[int], set[int]]:
    """Merges, hidden rows and hidden columns, which openpyxl tells only of a workbook in memory."""
    from openpyxl.utils import range_boundaries

    merges, rows, number = [], set(), 0
    columns: set[int] = set()
    with sheet._get_source() as source:
        while piece := source.read(1 << 20):
            # Finish the tag that the piece ends in.
            while not piece.endswith(b">") and (more := source.read(1)):
                piece += more
            for found in _MERGE.findall(piece):
                left, top, right, bottom = range_boundaries(found.decode())
                merges.append(Merge(range(top - 1, bottom), range(left - 1, right)))
            for tag, attributes in _ROW_OR_COLUMN.findall(piece):
                place = {name: int(value) for name, value in _PLACE.findall(attributes)}
                if tag == b"row":
                    number = place.get(b"r", number + 1)
                    if _HIDING.search(attributes):
                        rows.add(number - 1)
                elif _HIDING.search(attributes):
                    columns.update(range(place[b"min"] - 1, min(place[b"max"], _MAX_COLUMNS)))
    return merges, rows, columns


def _xls_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    import xlrd

    content = file.read()
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def value(cell: Any) -> FormattedValue:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], ERROR
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value), ""
        if cell.ctype == xlrd.XL_CELL_DATE:
            try:
                return xlrd.xldate_as_datetime(cell.value, book.datemode), ""
            except OverflowError:
                return cell.value, ""
        form = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return cell.value, (form and form.format_str) or ""

    for sheet in book.sheets():
        yield Sheet(
            sheet.name,
            (map(value, row) for row in sheet.get_rows()),
            [Merge(range(*ends[:2]), range(*ends[2:])) for ends in sheet.merged_cells],
            {at for at, row in sheet.rowinfo_map.items() if row.hidden},
            {at for at, column in sheet.colinfo_map.items() if column.hidden or not column.width},
            bool(sheet.visibility),
        )
