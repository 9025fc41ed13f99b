"""What an import makes of a file's columns and leaves out of it, to be told to its user."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from index.exchange import values
from index.exchange.checksums import COLUMN
from index.exchange.columns import IGNORE, SPEC
from index.exchange.meanings import LeftOut, Meanings, is_price
from index.exchange.money import unexplained_money
from tussah_core.messages import Message

MAX_LISTED = 12
MAX_COLUMNS = 2000  # Objects in JSON may each have keys of their own.


@dataclass(slots=True)
class Column:
    header: str
    meaning: str  # One of MEANINGS, or a part that only exports have, such as `tiers`.
    left_out: LeftOut | None = None  # Why we made its meaning IGNORE.
    example: str = ""  # Its first value, for the editor's eyes only.


@dataclass(slots=True)
class Findings:
    mapping: Mapping[str, str] = field(default_factory=dict)
    wants_hidden: bool = False
    is_field: Callable[[str], bool] = lambda header: False  # Whether the topic knows a header.
    columns: dict[str, Column] = field(default_factory=dict)
    hidden_rows: int = 0
    hidden_sheets: list[str] = field(default_factory=list)
    skipped: int = 0  # Headings and notes.
    skipped_texts: list[str] = field(default_factory=list)
    unpublished: int = 0
    pictures: int = 0  # That have no address.
    others: dict[Message, None] = field(default_factory=dict)

    def add_column(self, header: str, meaning: str, why: LeftOut | None, example: Any) -> None:
        if header in self.columns or len(self.columns) < MAX_COLUMNS:
            column = self.columns.setdefault(header, Column(header, meaning, why))
            column.left_out = column.left_out or why  # On another sheet.
            column.example = column.example or values.line(example)[:80]

    def add_table(
        self, meanings: Meanings, examples: Mapping[str, Any], rows: Sequence[Mapping[str, str]]
    ) -> None:
        """Notes a table's columns, and leaves out the money that its first `rows` show."""
        if "filetype" not in meanings.roles and COLUMN not in examples:  # Not our export.
            specs = (one for one in examples if meanings.of(one) == SPEC)
            unknown = [one for one in specs if not (one in self.mapping or self.is_field(one))]
            known = (self.columns.get(header) for header in unknown)  # From an earlier table.
            again = [one.header for one in known if one and one.left_out == "money"]
            for header in (*again, *unexplained_money(meanings, unknown, rows)):
                meanings.ignored[header] = "money"
            empty = (one for one in unknown if all(values.is_blank(r.get(one, "")) for r in rows))
            meanings.unproven = [one for one in empty if one not in meanings.ignored]
        if meanings.guessed_price and meanings.prices[0] not in self.mapping:
            self.others[Message("table.guessed_price", column=meanings.prices[0])] = None
        for header, example in examples.items():
            self.add_column(header, meanings.of(header), meanings.ignored.get(header), example)
        if meanings.guessed_name:
            self.others[Message("table.guessed_name", column=meanings.roles["name"])] = None

    def skip(self, text: str) -> None:
        self.skipped += 1
        if len(self.skipped_texts) < 5:
            self.skipped_texts.append(text[:30] + "…" * (len(text) > 30))

    def no_price(self, headers: list[str]) -> Message:
        """Names the column that was taken for the price, or else those that might hold it."""
        columns = [self.columns[header] for header in headers if header in self.columns]
        if titled := [one.header for one in columns if one.meaning == "price"]:
            return Message("table.no_price_in", columns=titled[:MAX_LISTED])
        free = (one for one in columns if one.meaning in (SPEC, IGNORE))
        if likely := [one.header for one in free if is_price(one.example)]:
            return Message("table.no_price_perhaps", columns=likely[:MAX_LISTED])
        return Message("table.no_price", columns=headers[:MAX_LISTED])

    def notices(self) -> Iterator[Message]:
        columns = self.columns.values()
        if costs := [one.header for one in columns if one.left_out == "cost"]:
            yield Message("table.cost_columns", columns=costs[:MAX_LISTED])
        if money := [one.header for one in columns if one.left_out == "money"]:
            yield Message("table.money_columns", columns=money[:MAX_LISTED])
        if hidden := [one.header for one in columns if one.left_out == "hidden"]:
            yield Message("table.hidden_columns", columns=hidden[:MAX_LISTED])
        if self.hidden_rows:
            yield Message("table.hidden_rows", count=self.hidden_rows)
        if self.hidden_sheets:
            yield Message("table.hidden_sheets", sheets=self.hidden_sheets[:MAX_LISTED])
        if self.unpublished:
            yield Message("table.unpublished", count=self.unpublished)
        if self.skipped:
            yield Message("table.skipped", count=self.skipped, texts=self.skipped_texts)
        if self.pictures:
            yield Message("table.pictures", count=self.pictures)
        yield from self.others
