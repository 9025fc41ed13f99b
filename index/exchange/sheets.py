"""Gives an imported sheet's rows with each cell under its column's name, and loses none."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from index.exchange.cells import XLSX_CELL_LENGTH
from index.exchange.number_formats import displayed
from index.exchange.tables import HEADER_ROWS, NoHeader, TableRow, table_rows
from index.exchange.values import BadRow
from index.exchange.workbooks import Sheet
from tussah_core.errors import TussahError
from tussah_core.messages import Message

_FLOATED = re.compile(r"\d+\.0")


class NamedCells(NamedTuple):
    place: Message  # As the user's editor or spreadsheet numbers it: "Row 7".
    cells: dict[str, Any] | BadRow


def workbook_rows(sheets: list[Sheet]) -> Iterator[NamedCells]:
    """The rows of every sheet that has a table."""
    tables = 0
    for sheet in sheets:
        try:
            yield from sheet_rows(sheet.rows(displayed), sheet.title if len(sheets) > 1 else None)
            tables += 1
        except NoHeader as error:
            if error.is_table and len(sheets) > 1:
                raise TussahError("table.sheet", sheet=sheet.title, cause=error.message) from error
    if not tables:
        raise NoHeader(is_table=False)


def sheet_rows(sheet: Iterable[list[Any]], title: str | None = None) -> Iterator[NamedCells]:
    rows = table_rows(sheet)
    if not (first := list(islice(rows, HEADER_ROWS))):
        return
    names = _column_names(first[0].header.titles)
    end = len(names)
    top = [row for row in first if row.number <= HEADER_ROWS]
    floated = [first[0].header.columns[role] for role in ("id", "sku") if _floated(top, role)]
    for number, _, cells, texts in chain(first, rows):
        place = (
            Message("import.sheet_row", sheet=title, number=number)
            if title
            else Message("import.row", number=number)
        )
        for at in floated:
            if at < len(cells) and _FLOATED.fullmatch(texts[at]):
                cells[at] = texts[at].removesuffix(".0")
        if len(cells) > end and len(str(cells[end - 1])) == XLSX_CELL_LENGTH:
            cells[end - 1] += "".join(filter(None, cells[end:]))  # Our export's long text.
        elif extra := next(filter(None, texts[end:]), None):
            yield NamedCells(place, BadRow("row.past_last_column", text=extra[:40]))
            continue
        yield NamedCells(place, dict(zip_longest(names, cells[:end])))


def _column_names(titles: list[str]) -> list[str]:
    """Each column's name, numbered if it is blank or repeated."""
    seen: Counter[str] = Counter()
    names = []
    for number, text in enumerate(titles, 1):
        seen[text] += 1
        repeated = f"{text} {seen[text]}" if seen[text] > 1 else text
        names.append(repeated if text else f"Column {number}")
    return names


def _floated(rows: list[TableRow], role: str) -> bool:
    """Whether a column of whole numbers was saved as 1.0, 2.0, as pandas does if one is missing."""
    texts = (row.header.cell(role, row.texts) for row in rows)
    numbers = [text for text in texts if text[:1].isdecimal()]
    return bool(numbers) and all(map(_FLOATED.fullmatch, numbers))
