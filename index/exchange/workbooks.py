"""Reads an xlsx workbook's visible sheets as they look on screen, a row in memory at a time."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from index.exchange.columns import Row
from index.exchange.sheets import rows_of_sheets
from index.exchange.shown import shown
from tussah_core.errors import TussahError

MAX_UNPACKED_BYTES = 2_000_000_000
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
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
            visible = (s for s in book.worksheets if s.sheet_state == "visible")
            yield from rows_of_sheets({sheet.title: _cells(sheet) for sheet in visible})
    except _DAMAGED as error:
        raise TussahError(f"{path.name} is damaged, or not an xlsx workbook ({error}).") from error


def _cells(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    merges = _merged_down(sheet)
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [shown(cell.value, cell.number_format) for cell in row]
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
