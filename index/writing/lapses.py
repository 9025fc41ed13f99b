"""An editor's corrected price stands only until its source changes that price."""

from typing import Any

import orjson
from sqlalchemy import Connection, Row, func, select, update

from index.catalog.corrections import OF_PRICE, corrected, without_price
from index.catalog.history import stored_histories
from index.catalog.notices import Notice, notify
from index.catalog.tables import prices, records
from index.offers import offers_of
from index.record import Record, decimal_text
from tussah_core.messages import Message


def lapse_corrected_prices(connection: Connection, old: Row[Any], record: Record, now: int) -> None:
    """Call before `record` replaces the row `old`, and before its prices join the history."""
    histories, offers = stored_histories(connection, [old.id]), offers_of(record)
    data, corrections = orjson.loads(old.data), orjson.loads(old.corrections)
    # Against the history, since a shop may hide a price while the product is sold out.
    changed = [
        key
        for key, offer in offers.items()
        if (old.id, key) not in histories or histories[old.id, key][-1].price != offer.price
    ]
    kept = dict(corrections)
    if changed:
        kept = {name: part for name, part in without_price(kept).items() if name not in OF_PRICE}
    if "variants" in kept:
        kept["variants"] = {
            key: {n: part for n, part in parts.items() if not (n == "price" and key in changed)}
            for key, parts in kept["variants"].items()
        }
    if kept == corrections:
        return
    if not any(kept.get("variants", {}).values()):
        kept.pop("variants", None)
    stored = orjson.dumps(kept).decode() if kept else None
    connection.execute(update(records).where(records.c.key == old.key).values(corrections=stored))

    shown, left = offers_of(corrected(data, corrections)), offers_of(corrected(data, kept))
    lapsed = [key for key in shown if shown[key] != left.get(key)]
    for key in lapsed:
        if key in changed:  # The history keeps the price that buyers saw until now.
            its = (prices.c.record_id == old.id) & prices.c.variant.is_not_distinct_from(key)
            latest = prices.c.key == select(func.max(prices.c.key)).where(its).scalar_subquery()
            right = decimal_text(shown[key].price)
            connection.execute(update(prices).where(latest).values(price=right))
    key = next((key for key in [*lapsed, None] if key in changed and key in shown), changed[0])
    said = Message(
        "life.price_gave_way",
        name=corrections.get("name", record.name),
        corrected=decimal_text(shown[key].price) if key in shown else "–",
        price=decimal_text(offers[key].price),
    )
    notify(connection, Notice("price", record.id, now, said))
