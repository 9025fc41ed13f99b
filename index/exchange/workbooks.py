"""Reads an xlsx workbook's visible sheets as they look on screen, a row in memory at a time."""

import datetime
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from index.exchange.columns import Row
from index.exchange.sheets import NoHeader, rows_under_header
from topics.errors import TussahError

MAX_UNPACKED_BYTES = 2_000_000_000
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# In a number format: [$€-407], "元/米", \$ or a bare sign.
_LITERAL = re.compile(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|[_*].|\\(.)|([$¥￥€£])')
# XML parsers' errors are SyntaxErrors.
_DAMAGED = (zipfile.BadZipFile, KeyError, SyntaxError, ValueError, OSError, EOFError)


def read_workbook(path: Path) -> Iterator[Row]:
    # They concern styles and extensions, which an import does not use.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as file:
            if sum(part.file_size for part in zipfile.ZipFile(file).filelist) > MAX_UNPACKED_BYTES:
                raise TussahError(f"{path.name} unpacks to over 2 GB. Save it as CSV.")
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            yield from _read_sheets([s for s in book.worksheets if s.sheet_state == "visible"])
    except _DAMAGED as error:
        raise TussahError(f"{path.name} is damaged, or not an xlsx workbook ({error}).") from error


def _read_sheets(sheets: list[Any]) -> Iterator[Row]:
    tables = 0
    for sheet in sheets:
        prefix = f"Sheet {sheet.title}, row" if len(sheets) > 1 else "Row"
        try:
            yield from rows_under_header(_cells(sheet), prefix)
            tables += 1
        except NoHeader as error:
            if error.is_table and len(sheets) > 1:
                raise TussahError(f"Sheet {sheet.title}: {error} Or hide the sheet.") from error
    if not tables:
        raise NoHeader(is_table=False)


def _cells(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    merges = _merged_down(sheet)
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_shown(cell) for cell in row]
        for column, last in merges.get(number, ()):
            carried[column] = last, cells[column] if column < len(cells) else None
        for column, (last, value) in carried.items():
            if number <= last:
                cells += [None] * (column + 1 - len(cells))
                cells[column] = value
        yield cells


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each cell that stands for several rows.

    openpyxl reports merged cells only when it holds the whole workbook in memory.
    """
    merges = defaultdict(list)
    with sheet._get_source() as source:
        while piece := source.read(1 << 20):
            # Finish the tag that the piece ends in.
            while not piece.endswith(b">") and (more := source.read(1)):
                piece += more
            for found in _MERGE.findall(piece):
                left, top, _, bottom = range_boundaries(found.decode())
                if bottom > top:
                    merges[top].append((left - 1, bottom))
    return merges


def _shown(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    # A spreadsheet keeps 15 digits; those beyond are the noise of binary fractions.
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    form = cell.number_format
    if "%" in form:
        return f"{(number * 100).normalize():f}%"
    if form.startswith("00") and not form.strip("0") and number == int(number):
        return f"{int(number):0{len(form)}}"
    before, after = _affixes(form)
    return f"{before}{number:f}{after}" if before or after else number


@lru_cache(maxsize=256)
def _affixes(form: str) -> tuple[str, str]:
    """What a number format writes before and after a positive number, such as its currency."""
    positive = form.split(";")[0]
    digits = re.search("[#0]", _LITERAL.sub(lambda found: " " * len(found[0]), positive))
    at = digits.start() if digits else 0
    before, after = (
        "".join("".join(groups) for groups in _LITERAL.findall(part)).strip()
        for part in (positive[:at], positive[at:])
    )
    return before, after
