"""When a page moves, its record's history and editors' changes move with it."""

from collections.abc import Mapping

import orjson
from sqlalchemy import Connection, delete, select, update

from index.catalog.tables import prices, records
from index.record import Record, id_for
from index.writing.lapses import lapse_corrected_prices
from index.writing.records import change_records

_new = records.alias("new")
_ARRIVED = (
    select(records, _new.c.data.label("new_data"), _new.c.last_seen.label("arrived"))
    .join(_new, _new.c.id == records.c.moved_to)
    .where(records.c.moved_to > "", ~_new.c.gone)
)
_EDITS = ("hidden", "pinned", "apart", "corrections")


def follow_moves(connection: Connection, redirects: Mapping[str, str]) -> None:
    """Note new redirects, and complete each move whose target now has a record."""
    for url, target in redirects.items():
        old_id, new_id = id_for(url), id_for(target)
        moving = (records.c.id == old_id) | (records.c.moved_to == old_id)
        back = records.c.id == new_id  # A site may send a page away and back, for a cookie.
        connection.execute(update(records).where(moving & ~back).values(moved_to=new_id))
        connection.execute(update(records).where(moving & back).values(moved_to=None))
    for old in connection.execute(_ARRIVED).all():
        itself = records.c.key == old.key
        connection.execute(update(records).where(itself).values(moved_to=None))
        before, after = (Record.from_json(orjson.loads(data)) for data in (old.data, old.new_data))
        # Shops also redirect a discontinued product to another one.
        if before.name != after.name and not (before.sku and before.sku == after.sku):
            continue
        if old.corrections:
            lapse_corrected_prices(connection, old, after, old.arrived)
        edits = connection.execute(select(*records.c[_EDITS]).where(itself)).one()._asdict()
        edits = {name: value for name, value in edits.items() if value}
        arrival = records.c.id == old.moved_to
        change_records(connection, arrival, **edits)
        younger = arrival & (records.c.first_seen > old.first_seen)
        change_records(connection, younger, first_seen=old.first_seen)
        # Its edits are the new record's now, and must not overwrite that one's a second time.
        left = {"hidden": False, "pinned": False, "apart": False, "corrections": None}
        change_records(connection, itself, gone=True, unconfirmed=False, **left)
        _join_histories(connection, old.id, old.moved_to)


def _join_histories(connection: Connection, old_id: str, new_id: str) -> None:
    either = prices.c.record_id.in_([old_id, new_id])
    connection.execute(update(prices).where(either).values(record_id=new_id))
    last: dict[str | None, object] = {}
    for row in connection.execute(select(prices).where(either).order_by(prices.c.key)).all():
        if (row.price, row.currency, row.unit) == last.get(row.variant):
            connection.execute(delete(prices).where(prices.c.key == row.key))
        last[row.variant] = row.price, row.currency, row.unit
