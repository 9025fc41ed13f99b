"""Gives an imported sheet's rows with each cell under its column's name, and loses none."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from index.exchange.cells import XLSX_CELL_LENGTH
from index.exchange.findings import Findings
from index.exchange.headers import NAMING, column_names, role_name
from index.exchange.meanings import Meanings
from index.exchange.number_formats import displayed
from index.exchange.shops import ShopFile, table_platform
from index.exchange.tables import HEADER_ROWS, NoHeader, SheetTable, TableFinder, cell_texts
from index.exchange.values import BadRow
from index.exchange.workbooks import Sheet, is_private
from tussah_core.errors import TussahError
from tussah_core.messages import Message

_FLOATED = re.compile(r"\d+\.0")

Line = list[Any] | None  # None is a hidden row.


class NamedCells(NamedTuple):
    place: Message  # As the user's editor or spreadsheet numbers it: "Row 7".
    cells: dict[str, Any] | BadRow
    meanings: Meanings | None = None
    table: SheetTable | None = None  # None for an object in JSON.
    section: str = ""
    notes: tuple[str, ...] = ()


Entry = NamedCells | ShopFile


def workbook_rows(sheets: list[Sheet], findings: Findings) -> Iterator[Entry]:
    """The rows of every sheet that has a table."""
    wanted = [one for one in sheets if findings.wants_hidden or not is_private(one, sheets)]
    findings.hidden_sheets += [one.title for one in sheets if one not in wanted]
    refusals = []
    for sheet in wanted:
        title = sheet.title if len(wanted) > 1 else None
        try:
            yield from sheet_rows(_lines(sheet, findings), findings, title, sheet.hidden_columns)
        except NoHeader as error:
            refusals.append(error)
            if error.is_table and title:
                raise TussahError("table.sheet", sheet=title, cause=error.message) from error
            if title and any(error.titles):
                findings.others[Message("table.sheet_skipped", sheet=title)] = None
    if len(refusals) == len(wanted):
        raise refusals[0] if refusals else NoHeader([])


def _lines(sheet: Sheet, findings: Findings) -> Iterator[Line]:
    for number, cells in enumerate(sheet.rows(displayed)):
        if number in sheet.hidden_rows and not findings.wants_hidden:
            findings.hidden_rows += any(cell_texts(cells))
            yield None
        else:
            yield cells


def sheet_rows(
    sheet: Iterable[Line],
    findings: Findings,
    title: str | None = None,
    hidden: Collection[int] = (),
) -> Iterator[Entry]:
    def place(number: int) -> Message:
        if title:
            return Message("import.sheet_row", sheet=title, number=number)
        return Message("import.row", number=number)

    rest = iter(sheet)
    top = list(islice(rest, HEADER_ROWS))
    lines: Iterable[Line] = chain(top, rest)
    for start, header in enumerate(cell_texts(cells or []) for cells in top[:8]):
        if platform := table_platform(header):
            names = column_names(header)
            rows = [
                (place(number), _shop_row(names, texts))
                for number, cells in islice(enumerate(lines, 1), start + 1, None)
                if any(texts := cell_texts(cells or [])) and texts != header
            ]
            yield ShopFile(platform, rows, [n for at, n in enumerate(names) if at in hidden])
            return
    if len(top) < HEADER_ROWS and _is_transposed(top):
        kept = ([None if at in hidden else c for at, c in enumerate(row)] for row in top if row)
        lines, hidden = list(map(list, zip_longest(*kept))), ()
    yield from _table_rows(TableFinder(lines, hidden, findings.mapping), findings, place)


def _shop_row(names: list[str], texts: list[str]) -> dict[str, Any] | BadRow:
    if extra := next(filter(None, texts[len(names) :]), None):
        return BadRow("row.past_last_column", text=extra[:40])
    texts = [text.removesuffix(".0") if _FLOATED.fullmatch(text) else text for text in texts]
    return dict(zip_longest(names, texts[: len(names)], fillvalue=""))


def _is_transposed(top: list[Line]) -> bool:
    """Whether each product has a column, and the headers run down the first."""

    def is_header(texts: Iterable[str]) -> bool:
        roles = set(map(role_name, texts))
        return "price" in roles and bool(roles & NAMING)

    rows = [texts for cells in top if sum(map(bool, texts := cell_texts(cells or []))) > 1]
    return is_header(texts[0] for texts in rows) and not any(map(is_header, rows))


def _table_rows(
    finder: TableFinder, findings: Findings, place: Callable[[int], Message]
) -> Iterator[NamedCells]:
    floated: dict[SheetTable, list[str]] = {}
    for row in finder:
        table, cells = row.table, row.cells
        if row.kind != "product":
            shown = (cell for name, cell in cells.items() if name not in table.unseen)
            findings.skip(next(filter(None, cell_texts(list(shown))), ""))
            continue
        if table not in floated:
            examples = {name: texts[0] if texts else "" for name, texts in table.samples.items()}
            findings.add_table(table.meanings, examples, table.top_rows)
            codes = (table.meanings.roles.get(role) for role in ("id", "sku"))
            floated[table] = [name for name in codes if name and _floated(table.samples[name])]
        for name in floated[table]:
            if _FLOATED.fullmatch(text := str(cells[name]).strip()):
                cells[name] = text.removesuffix(".0")
        if row.beyond:
            if len(str(cells[last := table.names[-1]])) != XLSX_CELL_LENGTH:
                extra = str(row.beyond[0]).strip()[:40]
                yield NamedCells(place(row.number), BadRow("row.past_last_column", text=extra))
                continue
            cells[last] += "".join(map(str, row.beyond))  # Our export's long text.
        yield NamedCells(place(row.number), cells, table.meanings, table, row.section, row.notes)


def _floated(texts: list[str]) -> bool:
    """Whether a column of whole numbers was saved as 1.0, 2.0, as pandas does if one is missing."""
    numbers = [text for text in texts if text[:1].isdecimal()]
    return bool(numbers) and all(map(_FLOATED.fullmatch, numbers))
