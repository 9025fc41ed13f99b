"""What editors do to records. A recrawl writes none of it, and the index follows all of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NoReturn, get_args

import orjson
from sqlalchemy import Connection, Row, delete, select

from index.catalog.corrections import OF_VARIANT
from index.catalog.database import Database, upsert
from index.catalog.notices import dismiss
from index.catalog.records import record_of
from index.catalog.tables import blocked_sites, records
from index.choices import variant_keys
from index.record import Availability, Kind, Record, decimal_text
from index.writing.records import change_records
from tussah_core.errors import TussahError
from tussah_core.topic.rates import sale_unit
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import parse_number, tidy
from tussah_core.urls import clean_url, host_of, site_of

_TEXTS = ("name", "text", "brand", "sku")
_AMOUNTS = ("price", "price_max", "min_order")
_CHOICES = {
    "kind": get_args(Kind),
    "availability": get_args(Availability),
    "tax": ("included", "excluded"),
}
CORRECTABLE = (*_TEXTS, *_AMOUNTS, *_CHOICES, "currency", "unit", "image", "specs", "fields")
_LARGEST_AMOUNT = Decimal(10) ** 15


@dataclass(frozen=True, slots=True)
class Edited:
    record: Record
    hidden: bool
    corrections: dict[str, Any]


def correct(database: Database, record_id: str, changes: Mapping[str, Any]) -> None:
    """Override parts of a record, named as in its JSON, on top of earlier corrections.

    An empty value clears that part. `fields` are overridden one by one, and `specs` as a whole.
    `variants` has the price, availability or unit of single variants, by their keys.
    """
    checked = {name: _checked(name, value) for name, value in changes.items() if name != "variants"}
    with database.write() as connection:
        row = _row(connection, record_id)
        if "variants" in changes:
            checked["variants"] = _checked_variants(record_of(row), changes["variants"])
        if "price" in checked and checked["price"] != decimal_text(record_of(row).price):
            # The page's range and tiers belong to the price that was wrong.
            checked = {"price_max": None, "tiers": []} | checked
        store_corrections(connection, row, checked)
        dismiss(connection, "price", record_id)
        record = record_of(_row(connection, record_id))
        if record.price_max is not None and (record.price or 0) > record.price_max:
            raise TussahError("edits.range_below_price")


def store_corrections(connection: Connection, row: Row[Any], checked: dict[str, Any]) -> None:
    """Add to a record's corrections. The values are as a record's JSON holds them."""
    earlier = orjson.loads(row.corrections or "{}")
    corrections = earlier | checked
    if "fields" in checked:
        corrections["fields"] = earlier.get("fields", {}) | checked["fields"]
    # What is now said of the whole record replaces what was said of single variants.
    variants = {
        key: {name: value for name, value in parts.items() if name not in checked}
        for key, parts in earlier.get("variants", {}).items()
    }
    for key, parts in checked.get("variants", {}).items():
        variants[key] = variants.get(key, {}) | parts
    if variants:
        corrections["variants"] = variants
    stored = orjson.dumps(corrections).decode() if corrections else None
    change_records(connection, records.c.key == row.key, corrections=stored)


def uncorrect(database: Database, record_id: str) -> None:
    """Go back to what the page or the imported file says."""
    _set(database, record_id, corrections=None)


def pin(database: Database, record_id: str, pinned: bool = True) -> None:
    _set(database, record_id, pinned=pinned)


def hide(database: Database, record_id: str, hidden: bool = True) -> None:
    _set(database, record_id, hidden=hidden)


def edited(database: Database) -> list[Edited]:
    """Every record that is corrected, pinned or hidden, last changed first."""
    touched = records.c.hidden | records.c.pinned | records.c.corrections.is_not(None)
    with database.read() as connection:
        rows = connection.execute(select(records).where(touched).order_by(records.c.change.desc()))
        return [Edited(record_of(r), r.hidden, orjson.loads(r.corrections or "{}")) for r in rows]


def block_site(database: Database, site: str) -> None:
    """Take a site out of search, with and without `www.`. Its name or any of its URLs will do."""
    hosts = _hosts(site)
    with database.write() as connection:
        upsert(connection, blocked_sites, [{"site": host} for host in hosts])
        change_records(connection, records.c.site.in_(hosts))


def unblock_site(database: Database, site: str) -> None:
    hosts = _hosts(site)
    with database.write() as connection:
        connection.execute(delete(blocked_sites).where(blocked_sites.c.site.in_(hosts)))
        change_records(connection, records.c.site.in_(hosts))


def blocked(database: Database) -> list[str]:
    with database.read() as connection:
        return sorted({s.removeprefix("www.") for s in connection.scalars(select(blocked_sites))})


def _hosts(site: str) -> list[str]:
    typed = site.strip()
    url = clean_url(typed if "://" in typed else f"http://{typed}")
    if url is None or "*" in host_of(url):
        raise TussahError("edits.not_a_site", site=site)
    bare = site_of(url)
    return [bare, f"www.{bare}"]


def _row(connection: Connection, record_id: str) -> Row[Any]:
    row = connection.execute(select(records).where(records.c.id == record_id)).first()
    if row is None:
        raise TussahError("edits.no_record", id=record_id)
    return row


def _set(database: Database, record_id: str, **values: Any) -> None:
    with database.write() as connection:
        change_records(connection, records.c.key == _row(connection, record_id).key, **values)


def _checked(name: str, value: Any) -> Any:
    """The value as a record's JSON holds it."""
    if name not in CORRECTABLE:
        raise TussahError("edits.not_correctable", name=name, correctable=CORRECTABLE)
    if name in ("specs", "fields"):
        if not isinstance(value, Mapping):
            raise TussahError("edits.not_a_mapping", name=name)
        read = _text if name == "specs" else _values
        return {_text(name, label): read(label, item) for label, item in value.items()}
    text = _text(name, value)
    if not text:
        if name in ("name", "kind"):
            raise TussahError("edits.no_name" if name == "name" else "edits.no_kind")
        return "" if name == "text" else None
    if name in _AMOUNTS:
        return _amount(name, text)
    if name in _CHOICES and text not in _CHOICES[name]:
        raise TussahError("edits.not_a_choice", name=name, choices=_CHOICES[name], text=text)
    if name == "currency":
        return currency_code(text) or _refuse("edits.not_a_currency", text=text)
    if name == "image":
        return clean_url(text) or _refuse("edits.bad_picture", text=text)
    return sale_unit(text) if name == "unit" else text


def _checked_variants(record: Record, changes: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(changes, Mapping) or not all(
        isinstance(c, Mapping) for c in changes.values()
    ):
        raise TussahError("edits.not_a_mapping", name="variants")
    if changes.keys() - variant_keys(record):
        raise TussahError("edits.no_variant")
    for name in {name for parts in changes.values() for name in parts}.difference(OF_VARIANT):
        raise TussahError("edits.not_correctable", name=name, correctable=OF_VARIANT)
    return {key: {n: _checked(n, v) for n, v in parts.items()} for key, parts in changes.items()}


def _refuse(code: str, text: str) -> NoReturn:
    raise TussahError(code, text=text)


def _text(name: str, value: Any) -> str:
    if value is not None and not isinstance(value, str | int | float | Decimal):
        raise TussahError("edits.not_text", name=name)
    return "" if value is None else str(value).strip()


def _values(name: str, value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [text for item in items if (text := _text(name, item))]


def _amount(name: str, text: str) -> str | None:
    amount = parse_number(tidy(text))
    if amount is None or amount >= _LARGEST_AMOUNT:
        raise TussahError("edits.not_a_number", name=name, text=text)
    return decimal_text(amount)
