"""Writes records to a file that `import_file` reads back."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import IO, Any

import orjson

from index.catalog.database import chunks
from index.choices import variant_name, variant_of
from index.exchange.cells import XLSX_CELL_LENGTH, Cell, guard
from index.exchange.checksums import COLUMN, FIELD_PREFIX, checksums
from index.exchange.xlsx import write_xlsx
from index.record import Record, decimal_text
from tussah_core.topic.schema import Topic

_FIRST = ("id", "name", "price", "price_max", "currency", "unit", "min_order", "brand", "sku")
_LATER = ("availability", "tax", "url", "image", "kind", "filetype", "categories", "tiers", "specs")
# A long list of variants runs on into these columns, since a cell of xlsx holds only so much.
MORE_VARIANTS = ("variants.2", "variants.3", "variants.4")


def write_records(
    records: Iterable[Record], topic: Topic, form: str, file: IO[bytes], *, found: bool = False
) -> None:
    """`form` is jsonl, csv or xlsx. Records that a search `found` name their matching variant."""
    if form == "jsonl":
        for record in records:
            data = record.to_json()
            data[COLUMN] = checksums(data, record, first_seen=False)
            file.write(orjson.dumps(data, option=orjson.OPT_APPEND_NEWLINE))
    elif form == "csv":
        write_csv(_table(records, topic, found, form), file)
    else:
        write_xlsx(_table(records, topic, found, form), file)


def write_csv(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> None:
    # Without the byte-order mark, Excel shows Chinese as nonsense.
    file.write(codecs.BOM_UTF8)
    for piece in chunks(map(_csv_row, rows)):
        csv.writer(text := io.StringIO()).writerows(piece)
        file.write(text.getvalue().encode())


def _csv_row(row: Sequence[Cell]) -> list[Cell]:
    """Most cells are empty or start with a letter or a figure, and need nothing."""
    return [
        cell if cell is None or (isinstance(cell, str) and cell[:1].isalnum()) else _csv_cell(cell)
        for cell in row
    ]


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, Decimal):
        return decimal_text(cell)
    return guard(cell) if isinstance(cell, str) else cell


def _table(records: Iterable[Record], topic: Topic, found: bool, form: str) -> Iterator[list[Cell]]:
    more = MORE_VARIANTS if form == "xlsx" else ()
    first = [*_FIRST[:2], *(["variant"] if found else ()), *_FIRST[2:]]
    # `text` is last, so that in xlsx it can run on into further cells.
    last = [*_LATER, "variants", *more, COLUMN, "text"]
    named = {FIELD_PREFIX + name: name for name in topic.fields}
    header = [*first, *named, *last]
    yield list(header)
    for record in records:
        cells = record.to_json()
        for name in ("categories", "tiers", "specs"):
            cells[name] = _json(value) if (value := cells[name]) else None
        cells[COLUMN] = checksums(cells, record, first_seen=True)
        cells["price"], cells["price_max"] = record.price, record.price_max
        cells["min_order"] = record.min_order
        for column, name in named.items():
            cells[column] = "\n".join(record.fields.get(name, ()))
        if variants := cells.pop("variants"):
            variants = [{k: v for k, v in one.items() if v} for one in variants]
            pieces = _pieces(variants, len(more) + 1)
            cells |= zip(("variants", *more), map(_json, pieces), strict=True)
            cells["variant"] = variant_name(shown) if (shown := variant_of(record)) else None
        yield list(map(cells.get, header))


def _json(value: object) -> str | None:
    return orjson.dumps(value).decode() if value else None


def _pieces(items: list[Any], count: int) -> list[list[Any]]:
    """`count` lists, each of which but the last fits a cell as JSON."""
    pieces: list[list[Any]] = [[] for _ in range(count)]
    place, length = 0, 1
    for item in items:
        size = len(orjson.dumps(item).decode()) + 1
        if length + size > XLSX_CELL_LENGTH and place < count - 1:
            place, length = place + 1, 1
        pieces[place].append(item)
        length += size
    return pieces
