"""Which prices can be compared, and their histogram."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from index.engines.protocol import Bucket
from index.search.result import PriceBasis
from tussah_core.topic.rates import Rates, common_unit
from tussah_core.topic.schema import Prices

MAX_BARS = 12
# Round prices that rise by about a fifth each, since prices spread in proportion to their size.
_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
EDGES = tuple(round(step * 10.0**power, 3) for power in range(-2, 8) for step in _STEPS)
_CONTENDERS = 8


def price_basis(currency: str | None, unit: str | None) -> str:
    """The value of the engine's PRICE_BASIS field."""
    return f"{currency or ''}|{unit or ''}"


def _parts(basis: str, separator: str = "|") -> tuple[str | None, str | None]:
    currency, _, unit = basis.partition(separator)
    return currency or None, unit or None


class PriceComparer:
    """Compares the prices in one snapshot. `counts` have the records on each `price_basis`."""

    def __init__(self, prices: Prices, counts: Mapping[str, int]) -> None:
        self._prices = prices
        self._counts = counts
        self._usual_currency = Rates(prices, {_parts(b): n for b, n in counts.items()}).currency
        self._converting = lru_cache(100)(self._convert)
        self.usual = self.best_for(counts)

    def _convert(self, currency: str | None, unit: str | None) -> tuple[Rates, dict[str, float]]:
        """What the topic file states always holds. The arguments fill in what it leaves open."""
        currency = currency or self._usual_currency
        rates = Rates(self._prices, {(currency, unit): 1})
        if not rates.factor(currency, unit):  # A currency with no rate says nothing of units.
            rates = Rates(self._prices, {(None, unit): 1})
        factors = {}
        for basis in self._counts:
            its_currency, its_unit = _parts(basis)
            if factor := rates.factor(its_currency or self._usual_currency, its_unit):
                factors[basis] = float(factor)
        return rates, factors

    def best_for(self, counts: Mapping[str, int]) -> tuple[PriceBasis | None, dict[str, float]]:
        """The basis to which most of some records convert, and the factors that do it."""
        commonest = sorted(counts, key=lambda basis: (-counts[basis], basis))[:_CONTENDERS]
        if not commonest:
            return None, {}
        units = {_parts(basis)[1] for basis in counts}
        rates, factors = max(
            (self._converting(c, common_unit(unit, units)) for c, unit in map(_parts, commonest)),
            key=lambda found: sum(counts.get(basis, 0) for basis in found[1]),
        )
        return PriceBasis(rates.currency, rates.unit, not factors.keys() >= counts.keys()), factors

    def named(self, name: str) -> tuple[PriceBasis | None, dict[str, float]]:
        """The basis with a `PriceBasis.name`, such as CNY/m."""
        currency, unit = _parts(name, "/")
        rates, factors = self._converting(currency and currency.upper(), unit)
        return PriceBasis(rates.currency, rates.unit, len(factors) < len(self._counts)), factors


def bars(buckets: Sequence[Bucket]) -> list[Bucket]:
    """Join neighbouring buckets until a page can show them all."""
    width = -(-len(buckets) // MAX_BARS) or 1
    groups = (buckets[start : start + width] for start in range(0, len(buckets), width))
    return [Bucket(g[0].low, g[-1].high, sum(bucket.count for bucket in g)) for g in groups]
