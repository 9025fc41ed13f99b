"""The latest price drops among some records."""

from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import func, select

from index.catalog.database import chunks
from index.catalog.history import PricePoint, tier_key
from index.catalog.records import Records
from index.catalog.tables import prices, records
from index.choices import variant_keys
from index.record import Record, Tier
from index.search.matches import Matches

_FEW_KEYS = 2000  # Looking up more costs as much as reading every price.


class Drop(NamedTuple):
    record: Record
    before: PricePoint
    after: PricePoint
    tier: Tier | None = None  # Set when only the price for some quantities fell.


def recent_drops(catalog: Records, matches: Matches, limit: int) -> list[Drop]:
    """Products whose price last moved down and still stands there, the latest first.

    A product with variants has the latest such drop among those that pass the filters.
    """
    keys = set(matches.keys)
    moves = select(prices.c.record_id, func.max(prices.c.key).label("latest"))
    if len(keys) <= _FEW_KEYS:
        theirs = select(records.c.id).where(records.c.key.in_(keys))
        moves = moves.where(prices.c.record_id.in_(theirs))
    changed = (
        moves.group_by(prices.c.record_id, prices.c.variant).having(func.count() > 1).subquery()
    )
    query = select(records.c.key, records.c.id).join(changed, changed.c.record_id == records.c.id)
    with catalog.database.read() as connection:
        rows = connection.execute(query.order_by(changed.c.latest.desc()))
        candidates = {record_id: key for key, record_id in rows if key in keys}
    drops = []
    for piece in chunks(list(candidates)):
        fallen = {
            whose: (before, after)
            for whose, history in catalog.price_histories(piece).items()
            for before, after in pairwise(history[-2:])
            if after.price < before.price
            and (after.currency, after.unit) == (before.currency, before.unit)
        }
        found = catalog.by_keys(list({candidates[record_id] for record_id, _ in fallen}))
        for record in filter(None, (found.get(candidates[record_id]) for record_id in piece)):
            if record.unconfirmed:
                continue
            offered: dict[str | None, Record] = {None: record}
            if names := variant_keys(record):
                offered = {names[one.place]: one for one in matches.picker.on_sale(record)}
            # The seller may have withdrawn the price since.
            its = [
                Drop(one, *move)
                for variant, one in offered.items()
                if (move := fallen.get((one.id, variant))) and one.price == move[1].price
            ]
            its = its or [
                Drop(record, *move, tier)
                for tier in record.tiers
                if (move := fallen.get((record.id, tier_key(tier)))) and tier.price == move[1].price
            ]
            drops += sorted(its, key=lambda drop: (-drop.after.seen, drop.after.price))[:1]
        if len(drops) >= limit:
            break
    return drops[:limit]
