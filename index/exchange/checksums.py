"""Tells the cells of an export that were edited from those that have only gone out of date.

An exported row carries a short checksum of each of its cells. They are in no order, so columns
may be moved or deleted.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any
from zlib import crc32

import orjson

from index.catalog.corrections import OF_VARIANT
from index.choices import variant_keys
from index.record import Record

COLUMN = "checksums"
FIELD_PREFIX = "fields."
_MARK = "tussah:"
# A spreadsheet may write 88.2 as 88.20, and the code 007 as 7.
_NUMBERS = ("price", "price_max", "min_order", "sku")
_TEXTS = ("name", "text", "brand", "currency", "unit", "availability", "tax", "kind")
PARTS = (*_NUMBERS, *_TEXTS, "url", "image", "categories", "tiers", "specs")


def checksums(cells: Mapping[str, Any], record: Record, first_seen: bool) -> str:
    """`cells` is the record as JSON. `first_seen` is for a table, which has no such column."""
    parts = [*cell_parts(cells), *variant_parts(record)]
    if first_seen:
        parts.append(("first_seen", str(record.first_seen)))
    return _MARK + "".join([checksum(name, text) for name, text in parts])


def checksum(name: str, text: str) -> str:
    return f"{crc32(f'{name}={text}'.encode(errors='replace')):08x}"


def read_checksums(cells: Mapping[str, Any]) -> set[str] | None:
    text = cells.get(COLUMN)
    if not isinstance(text, str) or not text.startswith(_MARK):
        return None
    found = {text[at : at + 8] for at in range(len(_MARK), len(text), 8)}
    return found | {checksum("first_seen", str(cells.get("first_seen")))}


def cell_parts(cells: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The name and text of each filled cell, alike for a row of a table and for JSON."""
    for name in PARTS:
        if value := cells.get(name):
            yield name, _number(value) if name in _NUMBERS else _text(value)
    fields = cells.get("fields")
    if isinstance(fields, dict):
        cells = {FIELD_PREFIX + name: value for name, value in fields.items()}
    for name, value in cells.items():
        if value and name.startswith(FIELD_PREFIX):
            yield name, _number("\n".join(map(str, value)) if isinstance(value, list) else value)


def variant_parts(record: Record) -> Iterator[tuple[str, str]]:
    for key, one in zip(variant_keys(record), record.variants, strict=True):
        parts = one.to_json()
        yield from ((f"{key}.{name}", parts[name]) for name in OF_VARIANT if parts[name])


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return orjson.dumps(value).decode()
    return str(value).replace("\r", "").strip()


def _number(value: Any) -> str:
    text = _text(value)
    if text[:1].isdecimal() and len(text) < 25 and text.replace(".", "", 1).isdecimal():
        return f"{Decimal(text).normalize():f}"
    return text
