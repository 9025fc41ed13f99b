"""Reads the workbooks of Excel 97-2003. calamine would drop their currencies and percent signs."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import xlrd

from index.exchange.columns import Row
from index.exchange.sheets import rows_of_sheets
from index.exchange.shown import shown
from tussah_core.errors import TussahError


def read_xls(path: Path) -> Iterator[Row]:
    try:
        book = xlrd.open_workbook(path, formatting_info=True, logfile=io.StringIO())
    except Exception as error:  # Damage shows as almost any kind of error.
        raise TussahError(
            f"{path.name} is damaged, password-protected or not a workbook ({error})."
        ) from error
    return rows_of_sheets({s.name: _cells(book, s) for s in book.sheets() if not s.visibility})


def _cells(book: Any, sheet: Any) -> Iterator[list[Any]]:
    rows = [[_value(book, cell) for cell in row] for row in sheet.get_rows()]
    for top, end, left, _ in sheet.merged_cells:
        for row in rows[top + 1 : end]:
            row[left] = rows[top][left]
    return iter(rows)


def _value(book: Any, cell: Any) -> Any:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_DATE:
        try:
            return shown(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
        except OverflowError:
            return shown(cell.value, "")
    form = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return shown(cell.value, (form and form.format_str) or "")
