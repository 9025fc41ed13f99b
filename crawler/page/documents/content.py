"""What a document holds, whatever its format."""

from dataclasses import dataclass, field

MAX_PAGES = 500  # Of a PDF or a presentation. The rest is not read.
MAX_ROWS = 20_000  # Of a workbook.


class Private(str):
    """A cell that is no part of a document's text. It is kept because its row's id hashes it."""


class Hidden(Private):
    """A cell of a hidden column."""


@dataclass(slots=True)
class Content:
    title: str = ""
    lines: list[str] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)

    def add_table(self, rows: list[list[str]], titled: bool = True) -> None:
        # The line above a table may name its currency and unit.
        self.tables.append([self.lines[-1:], *rows] if titled else rows)
        # A merged cell is repeated in each column that it covers.
        shown = ((cell for cell in row if not isinstance(cell, Private)) for row in rows)
        self.lines += [" ".join(dict.fromkeys(row)) for row in shown]
