"""Which prices can be compared, and their histogram."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from index.search.result import Bucket, PriceBasis
from topics.rates import Rates
from topics.schema import Prices

MAX_BARS = 12
# Round prices that rise by about a fifth each, since prices spread in proportion to their size.
_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
EDGES = tuple(round(step * 10.0**power, 3) for power in range(-2, 8) for step in _STEPS)


@dataclass(frozen=True, slots=True)
class Comparison:
    basis: PriceBasis | None
    factors: dict[str, float]


def price_basis(currency: str | None, unit: str | None) -> str:
    """The value of the engine's PRICE_BASIS field."""
    return f"{currency or ''}|{unit or ''}"


def compare_prices(prices: Prices, counts: Mapping[str, int]) -> Comparison:
    """`counts` has the number of records for each `price_basis`."""
    if not counts:
        return Comparison(None, {})
    bases = {}
    for text in counts:
        currency, _, unit = text.partition("|")
        bases[text] = currency or None, unit or None
    rates = Rates(prices, {bases[text]: count for text, count in counts.items()})
    factors = {text: float(f) for text, basis in bases.items() if (f := rates.factor(*basis))}
    return Comparison(PriceBasis(rates.currency, rates.unit, len(factors) < len(counts)), factors)


def bars(buckets: Sequence[Bucket]) -> list[Bucket]:
    """Join neighbouring buckets until a page can show them all."""
    width = -(-len(buckets) // MAX_BARS) or 1
    groups = (buckets[start : start + width] for start in range(0, len(buckets), width))
    return [Bucket(g[0].low, g[-1].high, sum(bucket.count for bucket in g)) for g in groups]
