"""Tells the cells of an export that were edited from those that have only gone out of date.

An exported row carries a short checksum of each of its cells. They are in no order, so columns
may be moved or deleted.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import starmap
from typing import Any
from zlib import crc32

import orjson

from index.catalog.corrections import OF_VARIANT
from index.choices import variant_keys
from index.record import Record

COLUMN = "checksums"
FIELD_PREFIX = "fields."
_MARK = "tussah:"
_SHORT = 16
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


def checksums(cells: Mapping[str, Any], record: Record, first_seen: bool) -> str:
    """`cells` is the record as JSON. `first_seen` is for a table, which has no such column."""
    sums = [
        _of_short(name, value)
        if isinstance(value, str) and len(value) < _SHORT
        else _of_cell(name, value)
        for name, value in _filled(cells)
    ]
    if record.variants:
        sums += starmap(checksum, variant_parts(record))
    if first_seen:
        sums.append(_of_short("first_seen", str(record.first_seen)))
    return _MARK + "".join(sums)


def _of_cell(name: str, value: Any) -> str:
    return checksum(name, _spelled(name, value))


_of_short = lru_cache(4096)(_of_cell)  # Prices, units and fields repeat from row to row.


def checksum(name: str, text: str) -> str:
    return crc32(f"{name}={text}".encode("utf-8", "replace")).to_bytes(4).hex()


def read_checksums(cells: Mapping[str, Any]) -> set[str] | None:
    text = cells.get(COLUMN)
    if not isinstance(text, str) or not text.startswith(_MARK):
        return None
    found = {text[at : at + 8] for at in range(len(_MARK), len(text), 8)}
    return found | {checksum("first_seen", str(cells.get("first_seen")))}


def cell_parts(cells: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The name and text of each filled cell, alike for a row of a table and for JSON."""
    return [(name, _spelled(name, value)) for name, value in _filled(cells)]


def _filled(cells: Mapping[str, Any]) -> list[tuple[str, Any]]:
    get = cells.get
    parts = [(name, value) for name in _NUMBERS if (value := get(name)) not in (None, "")]
    parts += [(name, value) for name in _TEXTS if (value := get(name))]
    if isinstance(fields := get("fields"), dict):
        named = [(FIELD_PREFIX + name, value) for name, value in fields.items()]
    else:
        named = [(name, value) for name, value in cells.items() if name.startswith(FIELD_PREFIX)]
    for name, value in named:
        if value:
            parts.append((name, "\n".join(map(str, value)) if isinstance(value, list) else value))
    return parts


def _spelled(name: str, value: Any) -> str:
    return _text(value) if name in _TEXTS else _number(value)


def variant_parts(record: Record) -> Iterator[tuple[str, str]]:
    for key, one in zip(variant_keys(record), record.variants, strict=True):
        parts = one.to_json()
        yield from ((f"{key}.{name}", parts[name]) for name in OF_VARIANT if parts[name])


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.replace("\r", "").strip()
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else str(value)


def _number(value: Any) -> str:
    text = _text(value)
    # Only zeros at either end can differ.
    if "0" in (text[:1], text[-1:]) and len(text) < 25 and text.replace(".", "", 1).isdecimal():
        return f"{Decimal(text).normalize():f}"
    return text
