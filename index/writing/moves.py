"""When a page moves, its record's history and editors' changes move with it."""

from collections.abc import Mapping

import orjson
from sqlalchemy import Connection, delete, select, update

from index.catalog.tables import prices, records
from index.record import id_for
from index.writing.records import change_records

_new = records.alias("new")
_ARRIVED = (
    select(records, _new.c.data.label("new_data"))
    .join(_new, _new.c.id == records.c.moved_to)
    .where(records.c.moved_to > "", ~_new.c.gone)
)


def follow_moves(connection: Connection, redirects: Mapping[str, str]) -> None:
    """Note new redirects, and complete each move whose target now has a record."""
    for url, target in redirects.items():
        old_id = id_for(url)
        moving = ((records.c.id == old_id) & records.c.gone) | (records.c.moved_to == old_id)
        connection.execute(update(records).where(moving).values(moved_to=id_for(target)))
    for old in connection.execute(_ARRIVED).all():
        connection.execute(update(records).where(records.c.key == old.key).values(moved_to=None))
        # Shops also redirect a discontinued product to another one.
        names = {orjson.loads(data).get("name") for data in (old.data, old.new_data)}
        if old.gone and len(names) == 1:
            kept = ("hidden", "pinned", "corrections", "first_seen")
            values = {name: value for name in kept if (value := getattr(old, name))}
            change_records(connection, records.c.id == old.moved_to, **values)
            _join_histories(connection, old.id, old.moved_to)


def _join_histories(connection: Connection, old_id: str, new_id: str) -> None:
    either = prices.c.record_id.in_([old_id, new_id])
    connection.execute(update(prices).where(either).values(record_id=new_id))
    last: dict[str | None, object] = {}
    for row in connection.execute(select(prices).where(either).order_by(prices.c.key)).all():
        if (row.price, row.currency, row.unit) == last.get(row.variant):
            connection.execute(delete(prices).where(prices.c.key == row.key))
        last[row.variant] = row.price, row.currency, row.unit
