"""Finds the table in a sheet that was laid out for people: titles, a header, rows and totals."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import Any

from index.exchange.cells import XLSX_CELL_LENGTH
from index.exchange.columns import BadRow, Row, assign
from tussah_core.errors import TussahError
from tussah_core.text.words import normalize
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.units import SPELLINGS

HEADER_ROWS = 50
_FLOATED = re.compile(r"\d+\.0")
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|[合总小共總]\s*[计計])\s*[:：]?", re.IGNORECASE)


class NoHeader(TussahError):
    def __init__(self, is_table: bool) -> None:
        super().__init__(
            f"No header in the first {HEADER_ROWS} rows has a column for the product's name. "
            "Call that column name or 名称."
        )
        self.is_table = is_table  # And not a cover or some notes.


def _texts(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _header_score(texts: list[str]) -> int:
    roles = assign(tuple(texts))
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


def _is_unit(text: str) -> bool:
    parts = normalize(text).strip("()[]").split("/")
    return all(part in SPELLINGS or part in ("", "%", "-") or currency_code(part) for part in parts)


def _header(top: list[list[str]]) -> tuple[list[str], int]:
    """The column titles among a sheet's first rows, and how many rows come before the data."""
    scores = [_header_score(texts) for texts in top]
    if not any(scores):
        raise NoHeader(is_table=sum(sum(map(bool, texts)) > 2 for texts in top) > 2)
    at = scores.index(max(scores))
    header = top[at]
    pairs = list(zip_longest(header, top[at + 1] if top[at + 1 :] else [], fillvalue=""))
    name, below_name = pairs[header.index(assign(tuple(header))["name"][0])]
    if below_name == name:  # A header of two rows, with merged cells.
        return [lower or upper for upper, lower in pairs], at + 2
    if not below_name and all(_is_unit(lower) for _, lower in pairs):
        units = ((upper, lower.strip("()[]-")) for upper, lower in pairs)
        return [f"{up}({unit})" if unit else up for up, unit in units], at + 2
    return header, at + 1


def rows_of_sheets(sheets: Mapping[str, Iterator[list[Any]]]) -> Iterator[Row]:
    """The rows of every sheet that has a table, by the sheets' titles."""
    tables = 0
    for title, cells in sheets.items():
        try:
            yield from rows_under_header(cells, f"Sheet {title}, row" if len(sheets) > 1 else "Row")
            tables += 1
        except NoHeader as error:
            if error.is_table and len(sheets) > 1:
                raise TussahError(f"Sheet {title}: {error} Or hide the sheet.") from error
    if not tables:
        raise NoHeader(is_table=False)


def rows_under_header(sheet: Iterator[list[Any]], prefix: str = "Row") -> Iterator[Row]:
    """The rows of data, with each cell under its column's name."""
    top = list(islice(sheet, HEADER_ROWS))
    header, start = _header([_texts(cells) for cells in top])
    # Printed lists repeat the header on each page.
    repeated = [_texts(cells) for cells in top[:start] if _header_score(_texts(cells))]
    names = _column_names(header)
    places = {role: names.index(name) for role, (name, _) in assign(tuple(names)).items()}
    end = len(names)
    floated = [at for r, at in places.items() if r in ("id", "sku") and _floated(top[start:], at)]

    for number, cells in enumerate(chain(top[start:], sheet), start + 1):
        texts = _texts(cells)
        if not any(texts) or texts in repeated or _is_total(texts, places):
            continue
        for at in floated:
            if at < len(cells) and _FLOATED.fullmatch(texts[at]):
                cells[at] = texts[at].removesuffix(".0")
        if len(cells) > end and len(str(cells[end - 1])) == XLSX_CELL_LENGTH:
            cells[end - 1] += "".join(filter(None, cells[end:]))  # Our export's long text.
        elif extra := next(filter(None, texts[end:]), None):
            reason = f"{extra[:40]!r} is past the last column. Name it, or quote the cell before"
            yield Row(f"{prefix} {number}", BadRow(reason))
            continue
        yield Row(f"{prefix} {number}", dict(zip_longest(names, cells[:end])))


def _floated(rows: list[list[Any]], column: int) -> bool:
    """Whether a column of whole numbers was saved as 1.0, 2.0, as pandas does if one is missing."""
    texts = [text for cells in rows for text in _texts(cells[column : column + 1])]
    numbers = [text for text in texts if text[:1].isdecimal()]
    return bool(numbers) and all(map(_FLOATED.fullmatch, numbers))


def _is_total(texts: list[str], places: dict[str, int]) -> bool:
    """A row of sums, and not a product that is called Total, which would have an id."""

    def cell(role: str) -> str:
        return texts[places[role]] if places.get(role, len(texts)) < len(texts) else ""

    name = cell("name")
    if not _TOTAL.fullmatch(name or next(filter(None, texts))):
        return False
    return not (name and any(cell(role) not in ("", name) for role in ("id", "sku", "url")))
