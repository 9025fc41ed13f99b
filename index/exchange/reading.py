"""Reads a file for an import: its records, what its columns were taken for, and what was left out.

    reading = Reading(path, topic, mapping={"批发价": "price", "成本价": "spec"}, hidden=False)
    for row in reading:    # Streams, once. Raises TussahError or OSError for a file as a whole.
        row.place          # "Row 7"
        row.record         # A Record, which always has an id, or a BadRow
        row.given          # Whether the file gave that id. Otherwise it is derived from the row.
        row.cells          # By header, without the columns that were left out
    reading.columns        # After the rows, or after an error: a Column for each distinct header
    reading.notices()      # After the rows: Messages on what was left out, skipped or guessed

`mapping` gives headers one of `MEANINGS`, in place of ours. To map a hidden or cost column is to
ask for it. `hidden` asks for hidden rows and sheets, and for a shop's unpublished products.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from index.exchange.columns import IGNORE, MEANINGS, SPEC, find_columns, is_cost
from index.exchange.files import read_rows
from index.exchange.rows import RowReader, derived_id
from index.exchange.values import BadRow, line
from index.record import Record
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic


class Row(NamedTuple):
    place: Message
    record: Record | BadRow
    given: bool
    cells: dict[str, Any]


@dataclass(slots=True)
class Column:
    header: str
    meaning: str  # One of MEANINGS, or a part that only exports have, such as `tiers`.
    left_out: Literal["hidden", "cost"] | None = None  # Why we made its meaning IGNORE.
    example: str = ""  # Its first value, for the editor's eyes only.


class Reading:
    def __init__(
        self,
        path: Path,
        topic: Topic,
        encoding: str | None = None,
        mapping: Mapping[str, str] | None = None,
        hidden: bool = False,
    ) -> None:
        self._path, self._encoding, self._hidden = path, encoding, hidden
        self._mapping = dict(mapping or {})
        for meaning in self._mapping.values():
            if meaning not in MEANINGS:
                raise TussahError("table.unknown_meaning", meaning=meaning, meanings=MEANINGS)
        self._reader = RowReader(topic)
        self._columns: dict[str, Column] = {}

    @property
    def columns(self) -> list[Column]:
        return list(self._columns.values())

    def notices(self) -> list[Message]:
        costs = [column.header for column in self.columns if column.left_out == "cost"]
        return [Message("table.cost_columns", columns=costs)] if costs else []

    def __iter__(self) -> Iterator[Row]:
        for place, cells in read_rows(self._path, self._encoding):
            if isinstance(cells, BadRow):
                yield Row(place, cells, False, {})
                continue
            ours = tuple(h for h in cells if h not in self._mapping and not is_cost(h))
            roles = {role: ours[at] for role, at in find_columns(ours).items()}
            roles |= {m: h for h, m in self._mapping.items() if h in cells and m in MEANINGS[:-2]}
            meanings = dict.fromkeys(ours, SPEC) | {h: m for m, h in roles.items()} | self._mapping
            for header, value in cells.items():
                new = Column(header, meanings.get(header, IGNORE))
                new.left_out = None if header in meanings else "cost"
                column = self._columns.setdefault(header, new)
                column.example = column.example or line(value)[:80]
            cells = {h: v for h, v in cells.items() if meanings.get(h, IGNORE) != IGNORE}
            try:
                record = self._reader.read(cells, roles)
            except BadRow as problem:
                yield Row(place, problem, False, cells)
                continue
            given = bool(record.id)
            record.id = record.id or derived_id(record, cells)
            yield Row(place, record, given, cells)
