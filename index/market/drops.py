"""The latest price drops among some records."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select

from index.catalog.database import chunks
from index.catalog.records import PricePoint, Records
from index.catalog.tables import prices, records
from index.record import Record

_FEW_KEYS = 2000  # Looking up more costs as much as reading every price.


class Drop(NamedTuple):
    record: Record
    before: PricePoint
    after: PricePoint


def recent_drops(catalog: Records, keys: Collection[int], limit: int) -> list[Drop]:
    """Records whose price last moved down and still stands there, the latest first."""
    latest = select(prices.c.record_id, func.max(prices.c.key).label("latest"))
    if len(keys) <= _FEW_KEYS:
        theirs = select(records.c.id).where(records.c.key.in_(keys))
        latest = latest.where(prices.c.record_id.in_(theirs))
    changed = latest.group_by(prices.c.record_id).having(func.count() > 1).subquery()
    query = select(records.c.key, records.c.id).join(changed, changed.c.record_id == records.c.id)
    with catalog.database.read() as connection:
        rows = connection.execute(query.order_by(changed.c.latest.desc()))
        candidates = [(key, record_id) for key, record_id in rows if key in keys]
    drops = []
    for piece in chunks(candidates):
        histories = catalog.price_history([record_id for _, record_id in piece])
        fallen = {
            key: (before, after)
            for key, record_id in piece
            for before, after in [histories[record_id][-2:]]
            if after.price < before.price
            and (after.currency, after.unit) == (before.currency, before.unit)
        }
        found = catalog.by_keys(list(fallen))
        # An editor may have corrected the price since, or the seller withdrawn it.
        drops += [
            Drop(found[k], *move) for k, move in fallen.items() if found[k].price == move[1].price
        ]
        if len(drops) >= limit:
            break
    return drops[:limit]
