"""The latest price drops among some records."""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import func, select

from index.catalog.database import chunks
from index.catalog.history import PricePoint
from index.catalog.records import Records
from index.catalog.tables import prices, records
from index.choices import variant_keys
from index.offers import tier_key
from index.record import Record, Tier
from index.search.matches import Matches
from index.tiers import price_for, tier_for
from tussah_core.topic.rates import Rates, Terms

_FEW_KEYS = 2000  # Looking up more records costs as much as reading every price.


class Drop(NamedTuple):
    record: Record
    before: PricePoint
    after: PricePoint
    tier: Tier | None = None  # Set when only the price for some quantities fell.


def _prices(
    record: Record, variant: str | None, quantity: Decimal | None
) -> list[tuple[str | None, Decimal | None, Tier | None]]:
    """The prices that concern a buyer of a quantity, or of any, each with its history's key."""
    if tier := tier_for(record, quantity):
        return [(tier_key(tier), tier.price, tier)]
    tiers = [] if quantity else [(tier_key(each), each.price, each) for each in record.tiers]
    return [(variant, price_for(record, quantity), None), *tiers]


def recent_drops(catalog: Records, matches: Matches, rates: Rates, limit: int) -> list[Drop]:
    """Products whose price last moved down and still stands there, the latest first.

    A product with variants has the latest such drop among those that pass the filters.
    """
    keys, terms = set(matches.keys.tolist()), matches.basis.terms if matches.basis else Terms()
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
            its = [
                Drop(one, *move, tier)
                for variant, one in offered.items()
                for key, price, tier in _prices(one, variant, rates.ordered(one.unit, terms))
                # The seller may have withdrawn the price since.
                if (move := fallen.get((one.id, key))) and price == move[1].price
            ]
            its = [drop for drop in its if not drop.tier] or its
            drops += sorted(its, key=lambda drop: (-drop.after.seen, drop.after.price))[:1]
        if len(drops) >= limit:
            break
    return drops[:limit]
