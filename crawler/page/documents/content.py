"""What a document holds, whatever its format."""

from dataclasses import dataclass, field

MAX_PAGES = 500  # Of a PDF or a presentation. The rest is not read.
MAX_ROWS = 20_000  # Of a workbook.


@dataclass(slots=True)
class Content:
    title: str = ""
    lines: list[str] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)

    def add_table(self, rows: list[list[str]], titled: bool = True) -> None:
        # The line above a table may name its currency and unit.
        self.tables.append([self.lines[-1:], *rows] if titled else rows)
        # A merged cell is repeated in each column that it covers.
        self.lines += [" ".join(dict.fromkeys(row)) for row in rows]
