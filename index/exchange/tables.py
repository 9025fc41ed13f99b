"""Finds the rows of products in a sheet that was laid out for people, among titles and totals.

An import takes only what is certain, since its user can correct the file. A crawl has nobody to
ask, and so reads with `guess`.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import Any, NamedTuple

from index.exchange.columns import find_columns
from tussah_core.errors import TussahError
from tussah_core.text.words import normalize
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.units import SPELLINGS

HEADER_ROWS = 50
NOTE_ROWS = 4  # Above a header, where a note may name the currency and unit.

_SUMS = r"(?:grand |sub)?totals?\b|[合总總小共]\s*[计計]"
_TOTAL = re.compile(rf"(?:{_SUMS}|sum)\s*[:：]?", re.IGNORECASE)
# A name may begin with such a word, so it must stand alone or lead to a colon, bracket or figure.
_REMARK = re.compile(
    rf"(?:{_SUMS}|备注|notes?)(?: (?:amount|price|value|cost|due))?\s*(?:$|[:：(（]|[\d.,]+$)|"
    r"[合总總小共]\s*[计計](?:金[额額]|人民币|数量)",
    re.IGNORECASE,
)


class NoHeader(TussahError):
    def __init__(self, is_table: bool) -> None:
        super().__init__("table.no_header", rows=HEADER_ROWS)
        self.is_table = is_table  # And not a cover or some notes.


class Header(NamedTuple):
    titles: list[str]
    columns: dict[str, int]  # By role.
    notes: str
    end: int  # The number of its last row.

    def cell(self, role: str, texts: list[str]) -> str:
        at = self.columns.get(role, len(texts))
        return texts[at] if at < len(texts) else ""


class TableRow(NamedTuple):
    number: int
    header: Header
    cells: list[Any]
    texts: list[str]


def cell_texts(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def table_rows(sheet: Iterable[list[Any]], guess: bool = False) -> Iterator[TableRow]:
    """The rows under the best header, or with `guess` under each header: lists may follow lists."""
    rest = iter(sheet)
    top = [] if guess else list(islice(rest, HEADER_ROWS))
    best = 0 if guess else _best_header([cell_texts(cells) for cells in top])
    header = None
    above: deque[list[str]] = deque(maxlen=NOTE_ROWS)
    repeated = []  # Printed lists repeat the header on each page.
    for number, (cells, below) in enumerate(pairwise(chain(top, rest, [[]])), 1):
        texts = cell_texts(cells)
        if number == best or (guess and _header_score(texts, guess)):
            titles, depth = (texts, 1) if guess else _titles(texts, cell_texts(below))
            notes = " ".join(text for row in above if len({*row, ""}) <= 3 for text in row)
            columns = find_columns(tuple(titles), guess)
            header = Header(titles, columns, notes, number + depth - 1)
        if not header or number <= header.end:
            if not guess and _header_score(texts, guess):
                repeated.append(texts)
        elif any(texts) and texts not in repeated and not _is_total(texts, header, guess):
            yield TableRow(number, header, cells, texts)
        above.append(texts)


def _header_score(texts: list[str], guess: bool) -> int:
    columns = find_columns(tuple(texts), guess)
    return len(columns) if "name" in columns else 0


def _best_header(top: list[list[str]]) -> int:
    scores = [_header_score(texts, guess=False) for texts in top]
    if not any(scores):
        raise NoHeader(is_table=sum(sum(map(bool, texts)) > 2 for texts in top) > 2)
    return scores.index(max(scores)) + 1


def _titles(texts: list[str], below: list[str]) -> tuple[list[str], int]:
    """The columns' titles, and how many rows they take."""
    pairs = list(zip_longest(texts, below, fillvalue=""))
    name, below_name = pairs[find_columns(tuple(texts))["name"]]
    if below_name == name:  # A header of two rows, with merged cells.
        return [lower or upper for upper, lower in pairs], 2
    if not below_name and all(_is_unit(lower) for _, lower in pairs):
        units = ((upper, lower.strip("()[]-")) for upper, lower in pairs)
        return [f"{up}({unit})" if unit else up for up, unit in units], 2
    return texts, 1


def _is_unit(text: str) -> bool:
    parts = normalize(text).strip("()[]").split("/")
    return all(part in SPELLINGS or part in ("", "%", "-") or currency_code(part) for part in parts)


def _is_total(texts: list[str], header: Header, guess: bool) -> bool:
    """A row of sums, and not a product that is called Total, which would have an id."""
    name = header.cell("name", texts)
    if not (_TOTAL.fullmatch(name or next(filter(None, texts))) or (guess and _REMARK.match(name))):
        return False
    ids = (header.cell(role, texts) for role in ("id", "sku", "url"))
    return not (name and any(text not in ("", name) for text in ids))
