"""Tells the cells of an export that were edited from those that have only gone out of date.

An exported row carries a short checksum of each of its cells. They are in no order, so columns
may be moved or deleted.
"""

import struct
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import starmap
from typing import Any
from zlib import crc32

import orjson

from index.catalog.corrections import OF_VARIANT
from index.choices import variant_keys
from index.exchange.cells import NOT_IN_XML
from index.record import Record

COLUMN = "checksums"
FIELD_PREFIX = "fields."
_MARK = "tussah:"
# A spreadsheet may write 88.2 as 88.20, and the code 007 as 7.
_NUMBERS = ("price", "price_max", "min_order", "sku")
_TEXTS: tuple[str, ...] = (
    "name",
    "text",
    "brand",
    "currency",
    "unit",
    "availability",
    "tax",
    "kind",
)
_TEXTS += ("url", "image", "categories", "tiers", "specs")
PARTS = (*_NUMBERS, *_TEXTS)
_OPENINGS = {name: crc32(f"{name}=".encode()) for name in _TEXTS}


def checksums(cells: Mapping[str, Any], record: Record, first_seen: bool) -> str:
    """Those of `cell_parts`, by a shorter way, since `cells` is known to be the record as JSON.

    `first_seen` is for a table, which has no such column.
    """
    sums = [_of_number(name, value) for name in _NUMBERS if (value := cells[name])]
    sums += [
        crc32(_text(value).encode("utf-8", "replace"), _OPENINGS[name])
        for name in _TEXTS
        if (value := cells[name])
    ]
    sums += [_of_field(name, *values) for name, values in record.fields.items() if values]
    if record.variants:
        sums += starmap(_crc, variant_parts(record))
    if first_seen:
        sums.append(_crc("first_seen", str(record.first_seen)))
    return _MARK + struct.pack(f">{len(sums)}I", *sums).hex()


def checksum(name: str, text: str) -> str:
    return f"{_crc(name, text):08x}"


def _crc(name: str, text: str) -> int:
    return crc32(f"{name}={text}".encode("utf-8", "replace"))


# Prices and fields repeat from row to row.
@lru_cache(4096)
def _of_number(name: str, value: str) -> int:
    return _crc(name, _number(value))


@lru_cache(4096)
def _of_field(name: str, *values: str) -> int:
    return _crc(FIELD_PREFIX + name, _number("\n".join(values)))


def read_checksums(cells: Mapping[str, Any]) -> set[str] | None:
    text = cells.get(COLUMN)
    if not isinstance(text, str) or not text.startswith(_MARK):
        return None
    found = {text[at : at + 8] for at in range(len(_MARK), len(text), 8)}
    return found | {checksum("first_seen", str(cells.get("first_seen")))}


def cell_parts(cells: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The name and text of each filled cell, alike for a row of a table and for JSON."""
    get = cells.get
    parts = [(name, _number(value)) for name in _NUMBERS if (value := get(name)) not in (None, "")]
    parts += [(name, _text(value)) for name in _TEXTS if (value := get(name))]
    if isinstance(fields := get("fields"), dict):
        named = [(FIELD_PREFIX + name, value) for name, value in fields.items()]
    else:
        named = [(name, value) for name, value in cells.items() if name.startswith(FIELD_PREFIX)]
    for name, value in named:
        if value:
            joined = "\n".join(map(str, value)) if isinstance(value, list) else value
            parts.append((name, _number(joined)))
    return parts


def variant_parts(record: Record) -> Iterator[tuple[str, str]]:
    for key, one in zip(variant_keys(record), record.variants, strict=True):
        parts = one.to_json()
        yield from ((f"{key}.{name}", parts[name]) for name in OF_VARIANT if parts[name])


def _text(value: Any) -> str:
    if isinstance(value, str):
        plain = value if value.isprintable() else NOT_IN_XML.sub(" ", value).replace("\r", "")
        return plain.strip()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else str(value)


def _number(value: Any) -> str:
    text = _text(value)
    # Only zeros at either end can differ.
    if "0" in (text[:1], text[-1:]) and len(text) < 25 and text.replace(".", "", 1).isdecimal():
        return f"{Decimal(text).normalize():f}"
    return text
