"""Finds the tables of products in a sheet that was laid out for people, and their rows.

An import takes any table with names, since its user sees the result. A crawl has nobody to ask,
and so reads with `guess`: it takes only tables whose headers name both a product and a price.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice, takewhile, zip_longest
from typing import Any, NamedTuple

from index.exchange import values
from index.exchange.columns import MAX_TITLE, PRICE_WORD, is_cost
from index.exchange.headers import (
    FIGURE,
    NAMING,
    column_names,
    read_titles,
    role_name,
    side_by_side,
)
from index.exchange.meanings import Meanings, find_meanings
from index.exchange.remarks import Kind, Sorter
from index.exchange.steps import quantity_in
from tussah_core.errors import TussahError

HEADER_ROWS = 50
SAMPLE_ROWS = 300  # How far below a header its columns' values and the notes are looked for.
NOTE_ROWS = 8  # Above a header, where a note may name the currency and unit.

_ON_ALL_ROWS = re.compile(r"[:：]|以上|所有|均|\b(?:prices|all)\b", re.IGNORECASE)
_AMOUNT = re.compile(rf"{FIGURE.pattern}|(?:[¥￥$€£]\d[\d.,]*|\d[\d.,]* ?[万美]?元)(?:/\w{{1,5}})?")
_DITTO = re.compile(r"同上|〃|″|\"|''|ditto|-do-|(?:same )?as above", re.IGNORECASE)


class NoHeader(TussahError):
    def __init__(self, top: list[list[str]]) -> None:
        super().__init__("table.no_header", rows=HEADER_ROWS)
        # Not a cover, notes or contacts, whose only figures are row and telephone numbers.
        wide = [row for row in top if sum(map(bool, row)) > 2]
        figures = (text for row in wide for text in row[1:] if FIGURE.fullmatch(text))
        self.is_table = len(wide) > 2 and any(len(text) < 11 for text in figures)
        self.titles = max(top, key=lambda row: sum(map(bool, row)), default=[])


class SheetTable:
    """One header's columns. Several tables may stand side by side."""

    def __init__(
        self,
        span: range,
        heads: list[str],
        titles: list[str],
        samples: dict[str, list[str]],
        meanings: Meanings,
        guess: bool,
    ) -> None:
        self.span, self.samples, self.meanings = span, samples, meanings
        self.names = list(samples)
        self.heads = heads[span.start : span.stop]  # The header's main row, as it is written.
        self.titles = titles[span.start : span.stop]
        self.notes: tuple[str, ...] = ()
        self.top_rows: list[dict[str, str]] = []
        self.sorter = Sorter(meanings, samples, guess)
        # Headings and notes are often typed in the column of row numbers.
        self.unseen = {
            name: ""
            for name, why in meanings.ignored.items()
            if why or role_name(name) not in ("row_number", "item", "sku")
        }
        self._previous: dict[str, Any] = {}
        self._price_places = [span.start + self.names.index(name) for name in meanings.prices]

    def cut(self, row: list[Any], blank: Any) -> dict[str, Any]:
        part = row[self.span.start : self.span.stop]
        return dict(zip(self.names, part + [blank] * (len(self.names) - len(part)), strict=True))

    def has_figure(self, row: list[str]) -> bool:
        """Whether a row seems to have a price in this table."""
        cells = (row[at] for at in self._price_places if at < len(row))
        return any(
            len(cell) < 30 and re.match(r"[^\d:：]{0,5}\d", cell) and row.count(cell) < len(row)
            for cell in cells
        )

    def completed(self, cells: dict[str, Any], texts: dict[str, str]) -> dict[str, Any]:
        """With what a row takes from the one above: by ditto marks, or by leaving out its name."""
        name, above = self.meanings.roles["name"], self._previous
        if above and "id" not in self.meanings.roles:
            dittos = (c for c, text in texts.items() if len(text) < 14 and _DITTO.fullmatch(text))
            cells = cells | {column: above[column] for column in dittos}
            if not texts[name]:
                meant = {self.meanings.of(column) for column, text in texts.items() if text}
                cells[name] = above[name] if {"price", "spec"} <= meant else cells[name]
        self._previous = cells
        return cells


class TableRow(NamedTuple):
    number: int
    table: SheetTable
    kind: Kind
    cells: dict[str, Any]  # Also those of the columns that are left out.
    written: list[Any]  # The same, before they took anything from the row above.
    beyond: list[Any]  # What stands past the last column.
    section: str
    notes: tuple[str, ...]


class _Line(NamedTuple):
    number: int
    cells: list[Any]
    texts: list[str]


def cell_texts(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


class TableFinder:
    """Goes through one sheet, whose hidden rows are None and whose `hidden` columns stay out."""

    def __init__(
        self,
        sheet: Iterable[list[Any] | None],
        hidden: Collection[int] = (),
        mapping: Mapping[str, str] | None = None,
        guess: bool = False,
    ) -> None:
        numbered = enumerate(sheet, 1)
        self._rest = (_Line(n, row, cell_texts(row)) for n, row in numbered if row is not None)
        self._ahead = deque(islice(self._rest, SAMPLE_ROWS))
        self._hidden, self._mapping, self._guess = hidden, mapping or {}, guess
        self._above: deque[list[str]] = deque(maxlen=NOTE_ROWS)
        self._header_rows: list[list[str]] = []  # Printed lists repeat them on each page.
        self._top_notes: tuple[str, ...] | None = None
        self._tables: list[SheetTable] = []

    def __iter__(self) -> Iterator[TableRow]:
        first = 0 if self._guess else self._first_header()
        while self._ahead:
            line = self._next()
            if line.texts in self._header_rows and len(self._header_rows) > 1:
                continue
            may_start = line.number > first and self._is_header(line.texts)
            if (line.number == first or may_start) and self._start(line):
                continue
            if line.texts in self._header_rows:
                continue
            rows = list(self._rows(line))
            if any(row.kind == "product" for row in rows):
                self._above.clear()
            else:
                self._above.append(self._shown(line.texts))
            yield from rows

    def _next(self) -> _Line:
        self._ahead.extend(islice(self._rest, 1))
        return self._ahead.popleft()

    def _shown(self, texts: list[str]) -> list[str]:
        if not self._hidden:
            return texts
        asked = self._mapping
        return ["" if at in self._hidden and t not in asked else t for at, t in enumerate(texts)]

    def _roles(self, texts: list[str]) -> set[str]:
        titles = (" ".join(text.split()) for text in self._shown(texts) if len(text) <= MAX_TITLE)
        return set(filter(None, (self._mapping.get(title) or role_name(title) for title in titles)))

    def _is_header(self, texts: list[str]) -> bool:
        """Whether a row plainly heads a price list. Another list may follow the first."""
        for table in self._tables[:1]:
            # A program wrote a table with ids, and any text in it is a product's.
            if table.has_figure(texts) or ("id" in table.meanings.roles and not self._guess):
                return False
        titles = [text for text in texts if len(text) <= MAX_TITLE]
        # Under a header that was missed, a table of costs would give the last list's prices.
        has_cost = any(table.meanings.prices for table in self._tables) and any(
            map(is_cost, titles)
        )
        if not (has_cost or any(PRICE_WORD.search(title.lower()) for title in titles)):
            return False
        roles = self._roles(texts)
        is_form = not self._guess and any(title.endswith((":", "：")) for title in titles)
        is_priced = "price" in roles or any(map(is_cost, titles))
        return is_priced and bool(roles & NAMING) and not is_form

    def _first_header(self) -> int:
        top = list(islice(self._ahead, HEADER_ROWS))
        scores = {}
        for line in top:
            if self._is_header(line.texts):
                scores[line.number] = len(self._roles(line.texts)) + 0.5
                break
            roles = self._roles(line.texts)
            titled = sum(map(bool, line.texts)) > 1 and not any(map(_AMOUNT.fullmatch, line.texts))
            has_steps = sum(bool(quantity_in(text[:MAX_TITLE])) for text in line.texts) > 1
            if roles & {"name", "item"} or (titled and ("price" in roles or has_steps)):
                scores[line.number] = len(roles)
            elif titled and not scores and self._heads_money(line):
                scores[line.number] = 0
        for number in sorted(scores, key=lambda number: -scores[number]):
            at = next(at for at, line in enumerate(top) if line.number == number)
            above = self._shown(top[at - 1].texts) if at else []
            if self._tables_under(top[at], above, list(islice(self._ahead, at + 1, None)))[0]:
                return number
        raise NoHeader([self._shown(line.texts) for line in top])

    def _heads_money(self, line: _Line) -> bool:
        """Whether a row of unknown words has a title for each cell of a row with a price."""
        below = next((one.texts for one in self._ahead if one.number > line.number), [])
        is_titled = all(title or not text for title, text in zip_longest(line.texts, below))
        return is_titled and any(FIGURE.fullmatch(text) and text[0] in "¥￥$€£" for text in below)

    def _start(self, line: _Line) -> bool:
        """Starts the tables that a row heads, if it does."""
        above = self._above[-1] if self._above else []
        tables, depth = self._tables_under(line, above, list(self._ahead))
        if not tables:
            return False
        notes = tuple(note for row in reversed(self._above) for note in _notes_in(row))
        again = [line.texts] == self._header_rows[:1]
        self._top_notes = notes if self._top_notes is None else self._top_notes
        for at, table in enumerate(tables):
            # What the top of a sheet says holds for a later list, but for its scale.
            inherited = [note for note in self._top_notes if again or "万" not in note]
            table.notes = (*notes, *table.notes, *inherited)
            for before in self._tables[at : at + 1] if again else ():
                table.sorter.section = before.sorter.section  # It goes on from the last page.
                table.sorter.section_note = before.sorter.section_note
        self._tables = tables
        self._header_rows = [line.texts, *(self._next().texts for _ in range(depth))]
        self._above.clear()
        return True

    def _tables_under(
        self, line: _Line, above: list[str], below: list[_Line]
    ) -> tuple[list[SheetTable], int]:
        titles = read_titles(line.texts, above, [one.texts for one in below[:2]])
        body = (one.texts for one in below[titles.depth :])
        rows = list(takewhile(lambda texts: not self._ends_table(texts, line.texts), body))
        filled = [texts for texts in rows if len({*texts, ""}) > 2] or rows
        of_prices = not self._guess and self._titled_prices(line)
        tables = []
        for span in side_by_side(titles.texts):
            names = column_names(titles.texts[span.start : span.stop], span.start)
            named = dict(zip(span, names, strict=True))
            samples = {
                name: [r[at] for r in filled if at < len(r) and not values.is_blank(r[at])]
                for at, name in named.items()
            }
            hidden = [name for at, name in named.items() if at in self._hidden]
            under = {name: titles.lower[at] for at, name in named.items() if at in titles.lower}
            meanings = find_meanings(samples, hidden, self._mapping, under, self._guess, of_prices)
            if "name" in meanings.roles:
                table = SheetTable(span, line.texts, titles.texts, samples, meanings, self._guess)
                table.top_rows = [table.cut(texts, "") for texts in filled[:HEADER_ROWS]]
                if len(rows) == len(below) - titles.depth < SAMPLE_ROWS - 3:
                    table.notes = self._footnotes(table, rows)
                tables.append(table)
        return tables, titles.depth

    def _titled_prices(self, header: _Line) -> bool:
        """Whether what stands above a header speaks of prices."""
        ahead = takewhile(lambda line: line.number < header.number, self._ahead)
        texts = (text for row in (*self._above, *(one.texts for one in ahead)) for text in row)
        return any(PRICE_WORD.search(text.lower()) for text in texts)

    def _footnotes(self, table: SheetTable, rows: list[list[str]]) -> tuple[str, ...]:
        footer = takewhile(lambda texts: not table.has_figure(texts), reversed(rows))
        lines = [" ".join(dict.fromkeys(self._shown(texts))) for texts in footer]
        return tuple(filter(_ON_ALL_ROWS.search, reversed(lines)))

    def _ends_table(self, texts: list[str], header: list[str]) -> bool:
        return texts == header or (not any(map(FIGURE.fullmatch, texts)) and self._is_header(texts))

    def _rows(self, line: _Line) -> Iterator[TableRow]:
        for table in self._tables:
            texts = table.cut(line.texts, "")
            texts |= table.unseen
            beyond = []
            if table is self._tables[-1] and len(line.cells) > table.span.stop:
                pairs = islice(enumerate(line.cells), table.span.stop, None)
                beyond = [cell for at, cell in pairs if at not in self._hidden and line.texts[at]]
            ignored = table.meanings.ignored  # A form's spare rows have only their numbers.
            if not (
                beyond or any(t and (c not in ignored or len(t) > 4) for c, t in texts.items())
            ):
                table.sorter.gap()
                continue
            cells = table.cut(line.cells, None)
            written = list(cells.values())

            def goes_on(table: SheetTable = table) -> bool:
                return any(table.has_figure(one.texts) for one in islice(self._ahead, HEADER_ROWS))

            kind = table.sorter.sort(texts, goes_on) if any(texts.values()) else "product"
            if kind == "product":
                cells = table.completed(cells, texts)
            sorter = table.sorter
            notes = (sorter.section_note, *table.notes)
            yield TableRow(line.number, table, kind, cells, written, beyond, sorter.section, notes)


def _notes_in(row: list[str]) -> list[str]:
    """The notes in a row above a header. One such as "Currency:" goes on in the next cell."""
    texts = list(dict.fromkeys(filter(None, row)))
    return [
        f"{text.rstrip(':：')}: {after}" if role_name(text) in ("currency", "unit") else text
        for text, after in zip_longest(texts, texts[1:], fillvalue="")
        if len(texts) <= 4
    ]
