"""Writes records to a file that `import_file` reads back."""

import codecs
import csv
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import IO, Any

import orjson

from index.exchange.cells import XLSX_CELL_LENGTH, guard
from index.record import Record, decimal_text
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic

Cell = str | Decimal | int | None

FIELD_PREFIX = "fields."
XLSX_ROWS = 1_048_576
_FIRST = ("id", "name", "price", "price_max", "currency", "unit", "min_order", "brand", "sku")
# `text` is last, so that in xlsx it can run on into further cells.
_LAST = ("availability", "url", "image", "kind", "filetype", "tiers", "specs", "text")


def write_records(records: Iterable[Record], topic: Topic, form: str, file: IO[bytes]) -> None:
    """`form` is jsonl, csv or xlsx."""
    if form == "jsonl":
        for record in records:
            file.write(orjson.dumps(record.to_json(), option=orjson.OPT_APPEND_NEWLINE))
    elif form == "csv":
        write_csv(_table(records, topic), file)
    else:
        _write_xlsx(_table(records, topic), file)


def write_csv(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> None:
    # Without the byte-order mark, Excel shows Chinese as nonsense.
    text = codecs.getwriter("utf-8-sig")(file)
    csv.writer(text).writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(cell: Cell) -> str | int | None:
    if isinstance(cell, Decimal):
        return decimal_text(cell)
    return guard(cell) if isinstance(cell, str) else cell


def _table(records: Iterable[Record], topic: Topic) -> Iterator[list[Cell]]:
    yield [*_FIRST, *(FIELD_PREFIX + name for name in topic.fields), *_LAST]
    for record in records:
        nested = {"tiers": [tier.to_json() for tier in record.tiers], "specs": record.specs}
        as_json = {name: orjson.dumps(v).decode() if v else None for name, v in nested.items()}
        yield [
            *(getattr(record, name) for name in _FIRST),
            *("\n".join(record.fields.get(name, ())) for name in topic.fields),
            *(as_json.get(name, getattr(record, name)) for name in _LAST),
        ]


def _write_xlsx(rows: Iterable[list[Cell]], file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("records")
    sheet.freeze_panes = "C2"
    sheet.column_dimensions["B"].width = 50

    def typed(value: Cell) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # Whatever it starts with.
        return cell

    for number, (*cells, last) in enumerate(rows, 1):
        if number > XLSX_ROWS or any(len(str(cell)) > XLSX_CELL_LENGTH for cell in cells):
            raise TussahError("table.too_big_for_xlsx", id=cells[0])
        text = str(last)
        cells += [text[at : at + XLSX_CELL_LENGTH] for at in range(0, len(text), XLSX_CELL_LENGTH)]
        sheet.append([typed(cell) for cell in cells])
    # If `file` failed halfway, as a closed pipe does, openpyxl would leave its archive open.
    with tempfile.TemporaryFile() as whole:
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, file)
