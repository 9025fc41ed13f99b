"""A plan's filters and price, for one row at a time."""

from index.engines.protocol import PRICE_BASIS, Plan, Row
from tussah_core.topic.rates import scaled


def converted_price(plan: Plan, row: Row) -> float | None:
    factor = plan.price_factors.get("".join(row.fields.get(PRICE_BASIS, ())))
    if factor is None or row.price is None:
        return None
    return scaled(row.price, factor)


def passes(plan: Plan, row: Row) -> bool:
    for name, values, negated in plan.restrictions:
        if any(value in values for value in row.fields.get(name, ())) == negated:
            return False
    for name, values in plan.selections.items():
        if not any(value in values for value in row.fields.get(name, ())):
            return False
    low, high = plan.price.low, plan.price.high
    if low is None and high is None:
        return True
    price = converted_price(plan, row)
    return price is not None and (low is None or low <= price) and (high is None or price <= high)
