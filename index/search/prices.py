"""Which prices can be compared, on which terms, and their histogram."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from typing import NamedTuple

from index.engines.protocol import TIER, Bucket
from index.record import Record
from index.search.request import SearchRequest
from index.search.result import TypedPrice
from index.tiers import NO_END, Band, price_for
from tussah_core.topic.rates import Rates, Terms, sale_unit, scaled
from tussah_core.topic.schema import Prices

MAX_BARS = 12
# Round prices that rise by about a fifth each, since prices spread in proportion to their size.
_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
EDGES = tuple(round(step * 10.0**power, 3) for power in range(-2, 8) for step in _STEPS)


class RowBasis(NamedTuple):
    """What a row's price is in, and the orders that it holds for. Each tier is a row."""

    currency: str | None
    unit: str | None
    start: Decimal = Decimal(0)
    end: Decimal = NO_END
    # Whether it is the record's own `price`, which counts when no quantity is asked for.
    listed: bool = True

    @property
    def value(self) -> str:
        """For the engine's PRICE_BASIS field. The unit is last, since it may be any text."""
        orders = f"{self.start.normalize()}|{self.end.normalize()}"
        return f"{'' if self.listed else TIER}|{self.currency or ''}|{orders}|{self.unit or ''}"


@lru_cache(20_000)
def _read(value: str) -> RowBasis:
    tier, currency, start, end, unit = value.split("|", 4)
    return RowBasis(currency or None, unit or None, Decimal(start), Decimal(end), not tier)


@lru_cache(20_000)
def row_prices(
    price: Decimal, currency: str | None, unit: str | None, bands: tuple[Band, ...]
) -> list[tuple[str, float]]:
    """The PRICE_BASIS and the price of each row that one thing to buy needs."""
    if not any(band.price == price for band in bands):
        bands += (Band(price, end=Decimal(0)),)
    listed = next(band for band in bands if band.price == price)
    return [
        (RowBasis(currency, unit, band.start, band.end, band is listed).value, float(band.price))
        for band in bands
    ]


def compared_price(rates: Rates, record: Record, terms: Terms) -> float | None:
    """A record's price on some terms, as the engines filter and sort by it."""
    price = None if record.unconfirmed else price_for(record, rates.ordered(record.unit, terms))
    return None if price is None else rates.convert(price, record.currency, record.unit, terms)


def converted_bounds(rates: Rates, typed: TypedPrice, terms: Terms) -> TypedPrice:
    """A typed price in the buyer's currency and unit, as far as it converts to them."""
    factor = 1.0
    if typed.currency and terms.currency and (rate := rates.rate(typed.currency, terms.currency)):
        factor, typed = float(rate), replace(typed, currency=terms.currency)
    if typed.unit and terms.unit and (size := rates.size(terms.unit, typed.unit)):
        factor, typed = factor * float(size), replace(typed, unit=terms.unit)
    low, high = (end and scaled(end, factor) for end in typed.bounds)
    return replace(typed, low=low, high=high)


def _listed(counts: Mapping[str, int]) -> Counter[tuple[str | None, str | None]]:
    found: Counter[tuple[str | None, str | None]] = Counter()
    for value, count in counts.items():
        if (basis := _read(value)).listed:
            found[basis.currency, basis.unit] += count
    return found


def ranked_terms(
    rates: Rates, wanted: Terms, counts: Mapping[tuple[str | None, str | None], int]
) -> list[Terms]:
    """The terms that some prices can be compared on: the buyer's first, then the commonest."""
    groups: Counter[Terms] = Counter()
    for (currency, unit), count in counts.items():
        groups[rates.fit(wanted, currency, unit)] += count

    def order(terms: Terms) -> tuple[object, ...]:
        others = terms.currency != wanted.currency, terms.unit != wanted.unit
        return *others, -groups[terms], terms.currency or "", terms.unit

    return sorted(groups, key=order)


class PriceComparer:
    """Compares the prices in one snapshot. `counts` have the records on each PRICE_BASIS."""

    def __init__(self, prices: Prices, counts: Mapping[str, int]) -> None:
        self._counts, self._listed = counts, _listed(counts)
        self.rates = Rates(prices, self._listed)
        self.factors = lru_cache(100)(self._factors)
        self._overall = lru_cache(100)(partial(ranked_terms, self.rates, counts=self._listed))
        # Whether some prices cannot be compared with others, so that the matches must decide.
        self.mixed = len(self._overall(Terms())) > 1

    def choose(
        self, request: SearchRequest, counts: Mapping[str, int], typed: TypedPrice | None
    ) -> list[Terms]:
        """The terms to compare on, and then those of the prices that this leaves out.

        `counts` are the matches'. With none, the whole snapshot's stand in.
        """
        stated, (currency, _, unit) = self.rates.stated, (request.basis or "").partition("/")
        fixed = Terms(
            stated.currency or currency.upper() or None,
            stated.unit or (sale_unit(unit) if unit else None),
        )
        own = request.terms
        wanted = Terms(own.currency or fixed.currency, own.unit or fixed.unit, own.quantity)
        ranked = (
            ranked_terms(self.rates, wanted, _listed(counts)) if counts else self._overall(wanted)
        )
        if not ranked:
            return []
        # The buyer's own terms give way if no match can be priced in them, but not under a bound.
        bounded, best = request.bounds_price, ranked[0]
        # In "scarf under 300", the number is not per yard for a buyer who counts fabric in yards.
        bare = typed and not typed.unit and typed.bounds == (request.price_min, request.price_max)
        currency_holds = bounded or not own.currency
        unit_holds = (bounded and not bare) or not own.unit
        if currency_holds and wanted.currency:
            best = best._replace(currency=wanted.currency)
        if unit_holds and wanted.unit:
            best = best._replace(unit=wanted.unit, quantity=own.quantity)
        return [best, *(terms for terms in ranked if terms != best)]

    def _factors(self, terms: Terms) -> dict[str, float]:
        """For the rows that give prices on these terms."""
        factors = {}
        for value in self._counts:
            currency, unit, start, end, listed = _read(value)
            ordered = self.rates.ordered(unit, terms)
            holds = listed if ordered is None else start <= ordered < end
            if holds and (factor := self.rates.factor(currency, unit, terms)):
                factors[value] = factor
        return factors


def bars(buckets: Sequence[Bucket]) -> list[Bucket]:
    """Join neighbouring buckets until a page can show them all."""
    width = -(-len(buckets) // MAX_BARS) or 1
    groups = (buckets[start : start + width] for start in range(0, len(buckets), width))
    return [Bucket(g[0].low, g[-1].high, sum(bucket.count for bucket in g)) for g in groups]
