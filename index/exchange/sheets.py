"""Finds the table in a sheet that was laid out for people: titles, a header, rows and totals."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from index.exchange.cells import XLSX_CELL_LENGTH
from index.exchange.columns import BadRow, Row, assign
from topics.errors import TussahError

HEADER_ROWS = 50
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|[合总小共總]\s*[计計])\s*[:：]?", re.IGNORECASE)


class NoHeader(TussahError):
    def __init__(self) -> None:
        super().__init__(
            f"The first {HEADER_ROWS} rows hold no header with a column for the product's name. "
            "Call that column name or 名称."
        )


def _texts(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _header_score(cells: list[Any]) -> int:
    roles = assign(tuple(_texts(cells)))
    return len(roles) if "name" in roles else 0


def _column_names(header: list[str]) -> list[str]:
    """Each column's name, numbered if it is blank or repeated, so that no cell is lost."""
    seen: Counter[str] = Counter()
    names = []
    for number, text in enumerate(header, 1):
        seen[text] += 1
        repeated = f"{text} {seen[text]}" if seen[text] > 1 else text
        names.append(repeated if text else f"Column {number}")
    return names


def rows_under_header(sheet: Iterator[list[Any]], prefix: str = "Row") -> Iterator[Row]:
    """The rows of data, with each cell under its column's name."""
    top = list(islice(sheet, HEADER_ROWS))
    scores = [_header_score(cells) for cells in top]
    if not any(scores):
        raise NoHeader
    at = scores.index(max(scores))
    header = _texts(top[at])
    names = _column_names(header)
    roles = assign(tuple(names))
    name_at = names.index(roles["name"][0])

    for number, cells in enumerate(chain(top[at + 1 :], sheet), at + 2):
        texts = _texts(cells)
        first = next(filter(None, texts), None)
        # Printed lists repeat the header on each page.
        if first is None or texts == header:
            continue
        name = texts[name_at] if name_at < len(texts) else ""
        if _TOTAL.fullmatch(name or first):
            continue
        end = len(names)
        if len(cells) > end and len(str(cells[end - 1])) == XLSX_CELL_LENGTH:
            cells[end - 1] += "".join(filter(None, cells[end:]))  # Our export's long text.
        elif extra := next(filter(None, texts[end:]), None):
            reason = f"{extra[:40]!r} is past the last column. Quote cells that hold the separator"
            yield Row(f"{prefix} {number}", BadRow(reason))
            continue
        yield Row(f"{prefix} {number}", dict(zip(names, cells, strict=False)))
