"""A record's prices over time: its own, each variant's and each tier's."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, select

from index.catalog.corrections import corrected
from index.catalog.tables import prices, records
from index.offers import Offer, offers_of
from index.record import Record


class PricePoint(NamedTuple):
    seen: int
    price: Decimal
    currency: str | None
    unit: str | None

    @property
    def offer(self) -> Offer:
        return Offer(self.price, self.currency, self.unit)


# By a record's id, and a variant's or tier's key or None for the record's own price.
Histories = dict[tuple[str, str | None], list[PricePoint]]


def stored_histories(connection: Connection, record_ids: Sequence[str]) -> Histories:
    """What pages and files have said, oldest first."""
    histories: Histories = {}
    query = select(prices).where(prices.c.record_id.in_(record_ids)).order_by(prices.c.key)
    for row in connection.execute(query):
        point = PricePoint(row.seen, Decimal(row.price), row.currency, row.unit)
        histories.setdefault((row.record_id, row.variant), []).append(point)
    return histories


def corrected_histories(connection: Connection, record_ids: Sequence[str]) -> Histories:
    """A correction says that the latest price was misread, so it takes that one's place."""
    histories = stored_histories(connection, record_ids)
    edited = records.c.id.in_(record_ids) & records.c.corrections.is_not(None)
    query = select(*records.c["id", "data", "corrections", "first_seen"]).where(edited)
    for row in connection.execute(query):
        data = orjson.loads(row.data)
        read = offers_of(Record.from_json(data))
        for key, right in offers_of(corrected(data, orjson.loads(row.corrections))).items():
            if (wrong := read.get(key)) == right:
                continue
            *earlier, last = histories.get((row.id, key)) or [PricePoint(row.first_seen, *right)]
            # A currency or unit that was misread was misread all along.
            histories[row.id, key] = [
                PricePoint(point.seen, point.price, *right[1:])
                if wrong and point.offer[1:] == wrong[1:]
                else point
                for point in earlier
            ] + [PricePoint(last.seen, *right)]
    return histories
