"""Reads the visible sheets of xlsx and xls workbooks, for imports and crawls alike.

Each format has its own library, because calamine, which reads both, gives no number formats, and
those hold currencies and percent signs.
"""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TypeVar

from tussah_core.errors import TussahError

ZIP_START, OLE_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # The containers of xlsx and xls.
MAX_UNPACKED_BYTES = 2_000_000_000
ERROR = "#error"  # In place of the number format of a cell such as #N/A.

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')

T = TypeVar("T")
FormattedValue = tuple[Any, str]  # A value and its number format.


class Merge(NamedTuple):
    rows: range
    columns: range


class Sheet(NamedTuple):
    title: str
    cells: Iterable[Iterable[FormattedValue]]  # Can be read once.
    merges: list[Merge]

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
                cells = [convert(*cell) for cell in row]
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
    """The visible sheets. An xlsx file's rows are read as needed, so `file` must stay open."""
    is_xlsx = file.read(4) == ZIP_START
    file.seek(0)
    with _damage_reported():
        return list(_xlsx_sheets(file) if is_xlsx else _xls_sheets(file))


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
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Many programs state a wrong size.
            cells = (map(_xlsx_value, row) for row in sheet.iter_rows())
            yield Sheet(sheet.title, cells, list(_xlsx_merges(sheet)))


def _xlsx_value(cell: Any) -> FormattedValue:
    return cell.value, ERROR if cell.data_type == "e" else cell.number_format


def _xlsx_merges(sheet: Any) -> Iterator[Merge]:
    """openpyxl reports merged cells only when it holds the whole workbook in memory."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        while piece := source.read(1 << 20):
            # Finish the tag that the piece ends in.
            while not piece.endswith(b">") and (more := source.read(1)):
                piece += more
            for found in _MERGE.findall(piece):
                left, top, right, bottom = range_boundaries(found.decode())
                yield Merge(range(top - 1, bottom), range(left - 1, right))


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
        if not sheet.visibility:
            merges = [Merge(range(*ends[:2]), range(*ends[2:])) for ends in sheet.merged_cells]
            yield Sheet(sheet.name, (map(value, row) for row in sheet.get_rows()), merges)
