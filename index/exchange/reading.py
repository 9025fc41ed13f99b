"""Reads a file for an import: its records, what its columns were taken for, and what was left out.

    reading = Reading(path, topic, mapping={"批发价": "price", "成本价": "spec"}, hidden=False)
    for row in reading:    # Streams, once. Raises TussahError or OSError for a file as a whole.
        row.place          # "Row 7"
        row.record         # A Record, whose id is empty unless the file gives one, or a BadRow
        row.cells          # By header, without the columns that were left out
    reading.columns        # After the rows, or after an error: a Column for each distinct header
    reading.notices()      # After the rows: Messages on what was left out, skipped or guessed

`mapping` gives headers one of `MEANINGS`, in place of ours. To map a hidden or cost column is to
ask for it. `hidden` asks for hidden rows and sheets, and for a shop's unpublished products.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from index.exchange import values
from index.exchange.columns import MEANINGS, ROLES, SPEC, role_of, states_cost
from index.exchange.files import read_rows
from index.exchange.findings import Column, Findings
from index.exchange.headers import column_names
from index.exchange.meanings import Meanings
from index.exchange.money import may_be_money
from index.exchange.rows import RowReader
from index.exchange.sheets import NamedCells
from index.exchange.shop_products import ShopProducts
from index.exchange.tables import NoHeader, SheetTable
from index.exchange.values import BadRow
from index.record import Record
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic

__all__ = ["Column", "ImportedRow", "Reading"]

_EXPORTED = ROLES - {"item", "row_number", "quantity"}


class ImportedRow(NamedTuple):
    place: Message
    record: Record | BadRow
    cells: dict[str, Any]


class Reading:
    def __init__(
        self,
        path: Path,
        topic: Topic,
        encoding: str | None = None,
        mapping: Mapping[str, str] | None = None,
        hidden: bool = False,
    ) -> None:
        self._path, self._encoding = path, encoding
        self._reader = RowReader(topic)
        self._findings = Findings(dict(mapping or {}), hidden, self._reader.is_field)
        for meaning in self._findings.mapping.values():
            if meaning not in MEANINGS and meaning not in _EXPORTED:
                raise TussahError("table.unknown_meaning", meaning=meaning, meanings=MEANINGS)
        # For each table of products, whether one has a price. None is a file that is no table.
        self._priced: dict[SheetTable | None, bool] = {}

    @property
    def columns(self) -> list[Column]:
        return list(self._findings.columns.values())

    def notices(self) -> list[Message]:
        unpriced = (
            self._findings.no_price(table.names if table else list(self._findings.columns))
            for table, priced in self._priced.items()
            if not priced
        )
        doubts = self._reader.prices.notation.doubts.values()
        return list(dict.fromkeys([*unpriced, *doubts, *self._findings.notices()]))

    def __iter__(self) -> Iterator[ImportedRow]:
        try:
            for entry in read_rows(self._path, self._findings, self._encoding):
                if isinstance(entry, NamedCells):
                    yield self._row(entry)
                    continue
                for place, record in ShopProducts(entry, self._reader, self._findings):
                    yield self._counted(None, place, record, {})
        except TussahError as error:
            # The user can say which of them holds the name.
            if isinstance(refusal := error.__cause__ or error, NoHeader):
                for header in column_names(refusal.titles):
                    self._findings.add_column(header, SPEC, None, "")
            raise

    def _row(self, entry: NamedCells) -> ImportedRow:
        place, cells, meanings, table, section, notes = entry
        if isinstance(cells, BadRow):
            return ImportedRow(place, cells, {})
        assert meanings
        # In JSON and in our own exports, 1.125 is never a thousand and more.
        exact = table is None or "filetype" in meanings.roles or "checksums" in cells
        if "filetype" not in meanings.roles and "checksums" not in cells:
            self._drop_cost_remarks(cells, meanings)
        for header in meanings.unproven:
            if not role_of(header) and may_be_money(header, values.line(cells[header])):
                cells[header] = ""
                self._findings.others[Message("table.money_cells", column=header)] = None
        if table and table not in self._priced:
            counts = [column for role, column in meanings.roles.items() if role == "min_order"]
            for column in () if exact else (*meanings.prices, *counts):
                self._reader.prices.notation.learn(table.samples[column])
        try:
            record = self._reader.read(cells, meanings, section, notes, exact)
        except BadRow as problem:
            return ImportedRow(place, problem, {})
        if "image" in meanings.roles and not record.image:
            self._findings.pictures += bool(values.stated(cells[meanings.roles["image"]]))
        if meanings.ignored:
            cells = {name: cell for name, cell in cells.items() if name not in meanings.ignored}
        return self._counted(table, place, record, cells)

    def _drop_cost_remarks(self, cells: dict[str, Any], meanings: Meanings) -> None:
        if not states_cost("\n".join([c for c in cells.values() if isinstance(c, str)]).lower()):
            return
        for header, cell in cells.items():
            is_spec = meanings.of(header) == SPEC and header not in self._findings.mapping
            if is_spec and isinstance(cell, str) and states_cost(cell.lower()):
                cells[header] = ""
                self._findings.others[Message("table.cost_remarks", column=header)] = None

    def _counted(
        self,
        table: SheetTable | None,
        place: Message,
        record: Record | BadRow,
        cells: dict[str, Any],
    ) -> ImportedRow:
        if not (isinstance(record, BadRow) or self._priced.get(table)):
            self._priced[table] = record.price is not None or record.kind != "product"
        return ImportedRow(place, record, cells)
