"""Every price that a record has: its own, each variant's and each tier's."""

from decimal import Decimal
from typing import NamedTuple

from index.choices import every_choice, variant_keys
from index.record import Record, Tier, decimal_text


class Offer(NamedTuple):
    price: Decimal
    currency: str | None
    unit: str | None


def tier_key(tier: Tier) -> str:
    return f"from {decimal_text(tier.min_quantity) or 0}"


def offers_of(record: Record) -> dict[str | None, Offer]:
    """Every price that a record has, by the key of its history."""
    if not (record.variants or record.tiers):
        price = record.price
        return {} if price is None else {None: Offer(price, record.currency, record.unit)}
    priced: dict[str | None, tuple[Decimal | None, str | None]] = {
        None: (record.price, record.unit)
    }
    if record.variants:
        variants = [(one.price, one.unit) for _, one, _ in every_choice(record)]
        priced |= zip(variant_keys(record), variants, strict=True)
    priced |= {tier_key(tier): (tier.price, record.unit) for tier in record.tiers}
    return {
        key: Offer(price, record.currency, unit)
        for key, (price, unit) in priced.items()
        if price is not None
    }
