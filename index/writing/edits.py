"""What editors do to records. A recrawl writes none of it, and the index follows all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Row, delete, select

from index.catalog.corrections import NOTES, OF_PRICE, without_price
from index.catalog.database import Database, upsert
from index.catalog.notices import dismiss
from index.catalog.records import record_of
from index.catalog.tables import blocked_sites, records
from index.duplicates.groups import with_its_copies
from index.record import Record
from index.writing.implied import implied_by
from index.writing.records import change_records
from index.writing.typed import read_changes
from tussah_core.errors import TussahError
from tussah_core.topic.fields import FieldFiller
from tussah_core.urls import clean_url, host_of, site_of

_TOUCHED = (
    records.c.hidden | records.c.pinned | records.c.apart | records.c.corrections.is_not(None)
)


@dataclass(frozen=True, slots=True)
class Edited:
    record: Record
    original: Record  # As its page or file has it.
    hidden: bool
    apart: bool
    corrections: dict[str, Any]

    def corrects(self, part: Sequence[str]) -> bool:
        """A part is a path in the record's JSON, such as ("fields", "width")."""
        found: Any = self.corrections
        for step in part:
            if step not in found:
                return False
            found = found[step]
        return True


def correct(
    database: Database,
    record_id: str,
    changes: Mapping[str, Any],
    filler: FieldFiller | None = None,
    undo: Sequence[str] = (),
) -> None:
    """Override parts of a record, named as in its JSON, on top of earlier corrections.

    An empty value clears that part. `fields` are overridden one by one, and `specs` as a whole.
    `variants` has the price, availability or unit of single variants, by their keys.
    With the topic's `filler`, fields are read as on a page, and kept in step with the specs.
    `undo` is one part that goes back to what the page says.
    """
    with database.write() as connection:
        row = _row(connection, record_id)
        record, earlier = record_of(row), orjson.loads(row.corrections or "{}")
        checked = read_changes(record, changes, filler)
        if filler and "specs" in checked:
            _respect_specs(checked, earlier, orjson.loads(row.data), filler)
        corrections = _merged(earlier, checked)
        corrections["in_price"] = sorted({*earlier.get("in_price", ()), *checked} - {*changes})
        is_price = tuple(undo) == ("price",)
        corrections = without_price(corrections) if is_price else _without(corrections, undo)
        if filler:
            shares = corrections.pop("shares", {})
            for field, typed in changes.get("fields", {}).items():
                text = ", ".join(typed) if isinstance(typed, list) else str(typed)
                shares[field] = text if filler.read_shares(field, text) else ""
            own = corrections.get("fields", {})
            corrections["shares"] = {f: text for f, text in shares.items() if text and f in own}
        _store(connection, row, corrections, filler)
        if checked.keys() & {*OF_PRICE, "variants"}:
            dismiss(connection, "price", record_id)
        record = record_of(_row(connection, record_id))
        if record.price_max is not None and (record.price or 0) > record.price_max:
            raise TussahError("edits.range_below_price")


def store_corrections(
    connection: Connection, row: Row[Any], checked: dict[str, Any], filler: FieldFiller
) -> None:
    """Add to a record's corrections. The values are as a record's JSON holds them."""
    _store(connection, row, _merged(orjson.loads(row.corrections or "{}"), checked), filler)


def _respect_specs(
    checked: dict[str, Any], earlier: dict[str, Any], data: dict[str, Any], filler: FieldFiller
) -> None:
    """A restated line that was left alone is no correction. One that was changed decides."""
    stated = earlier.get("specs", data.get("specs", {}))
    restated = earlier.get("implied", {}).get("specs", {})
    for label, text in list(checked["specs"].items()):
        if text == restated.get(label):
            checked["specs"][label] = stated.get(label, text)
        elif label in restated or text != stated.get(label):
            for field in filler.fill("", {label: text}):
                earlier.get("fields", {}).pop(field, None)


def _merged(earlier: dict[str, Any], checked: dict[str, Any]) -> dict[str, Any]:
    replaced = OF_PRICE if checked.get("tiers") else ()
    corrections = {name: part for name, part in earlier.items() if name not in replaced} | checked
    corrections["fields"] = earlier.get("fields", {}) | checked.get("fields", {})
    # What is now said of the whole record replaces what was said of single variants.
    variants = {
        key: {name: value for name, value in parts.items() if name not in checked}
        for key, parts in earlier.get("variants", {}).items()
    }
    for key, parts in checked.get("variants", {}).items():
        variants[key] = variants.get(key, {}) | parts
    return corrections | {"variants": variants}


def _without(corrections: dict[str, Any], part: Sequence[str]) -> dict[str, Any]:
    if not part or part[0] not in corrections:
        return corrections
    rest = {name: value for name, value in corrections.items() if name != part[0]}
    inner = corrections[part[0]]
    return rest | {part[0]: _without(inner, part[1:])} if part[1:] and inner else rest


def _store(
    connection: Connection, row: Row[Any], corrections: dict[str, Any], filler: FieldFiller | None
) -> None:
    if filler:
        corrections["implied"] = implied_by(orjson.loads(row.data), corrections, filler)
    corrections["variants"] = {
        key: its for key, its in corrections.get("variants", {}).items() if its
    }
    grouped = ("fields", "variants", *NOTES)
    corrections["in_price"] = [n for n in corrections.get("in_price", ()) if n in corrections]
    kept = {name: part for name, part in corrections.items() if part or name not in grouped}
    stored = orjson.dumps(kept).decode() if kept else None
    change_records(connection, records.c.key == row.key, corrections=stored)


def uncorrect(database: Database, record_id: str) -> None:
    """Go back to what the page or the imported file says."""
    _set(database, record_id, corrections=None)


def pin(database: Database, record_id: str, pinned: bool = True) -> None:
    _set(database, record_id, pinned=pinned)


def set_apart(database: Database, record_id: str, apart: bool = True) -> None:
    """Show a record beside those that it was taken for a copy of."""
    _set(database, record_id, apart=apart)


def hide(database: Database, record_id: str, hidden: bool = True) -> None:
    """With all its copies, or one of them would take its place."""
    with database.write() as connection:
        change_records(connection, with_its_copies(_row(connection, record_id)), hidden=hidden)


def edited(database: Database, among: ColumnElement[bool] = _TOUCHED) -> list[Edited]:
    """Every record that an editor has changed, or those `among`, last changed first."""
    with database.read() as connection:
        return [
            Edited(
                record_of(row),
                Record.from_json(orjson.loads(row.data)),
                row.hidden,
                row.apart,
                orjson.loads(row.corrections or "{}"),
            )
            for row in connection.execute(
                select(records).where(among).order_by(records.c.change.desc())
            )
        ]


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
