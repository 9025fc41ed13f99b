"""Makes prices comparable, by the rates and units that the topic file states."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tussah_core.topic.schema import Prices
from tussah_core.trade.units import PIECE, convert, measured, multiple, unit_name

Basis = tuple[str | None, str | None]  # A price's currency and unit.

_MULTIPLE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([^\d.\s].*)")
# Packs of several sizes are compared by these, as on a shelf's labels.
_SHELF_UNITS = {"mg": "g", "g": "kg", "liang": "jin", "ml": "l", "mm": "m", "cm": "m", "in": "yd"}
# What buyers count in, whatever the sellers do.
_BUYERS_UNITS = {
    "length": ("m", "yd", "ft"),
    "mass": ("kg", "100 g", "jin", "lb", "oz", "t"),
    "area": ("m2", "ft2"),
    "volume": ("l", "100 ml"),
    "count": (PIECE,),
}
# The one rounding rule. A converted price of at least the first is counted in parts of the second.
ROUNDING = ((1.0, 1e2), (0.01, 1e4), (0.0, 1e6))
HALF = 0.5000001  # A half goes up, even where a float falls just short of it.
_MOST = 1e300  # Converting a visitor's bound may overflow.


class Terms(NamedTuple):
    """How a buyer wants prices: in a currency, by a unit, for a quantity of that unit."""

    currency: str | None = None
    unit: str | None = None
    quantity: float | None = None


def rounded(price: float) -> float:
    """A computed price as it is shown, filtered, sorted and exported."""
    for least, scale in ROUNDING:
        if price >= least:
            return math.floor(min(price, _MOST) * scale + HALF) / scale
    return price


def scaled(price: float, factor: float) -> float:
    """A price that needs no converting stays as the seller states it."""
    return price if factor == 1 else rounded(price * factor)


@lru_cache(4096)
def split_unit(unit: str | None) -> tuple[Decimal, str]:
    """The count and the named unit in a unit of sale, such as `500 g`."""
    if (found := _MULTIPLE.fullmatch(unit or "")) and Decimal(found[1]):
        return Decimal(found[1]), unit_name(found[2])
    return Decimal(1), unit_name(unit or PIECE)


def sale_unit(text: str) -> str:
    """The one spelling of a unit of sale: `500 g` for 500克."""
    count, name = split_unit(text)
    return multiple(count, name) if measured(name) else unit_name(text)


def _common_unit(unit: str | None, others: Iterable[str | None]) -> str:
    """What to compare by where `unit` leads. A pack's size serves only if there is no other."""
    count, name = split_unit(unit)
    if count == 1 or all(
        each == (count, name) or not convert(Decimal(1), each[1], name)
        for each in map(split_unit, others)
    ):
        return multiple(count, name)
    return _SHELF_UNITS.get(name, name)


class Rates:
    """Converts prices between currencies and units.

    The usual currency and unit are the topic's. Where it names none they are the commonest in
    `counts`, the number of records priced on each basis. A price with no unit is for one piece,
    and one with no currency is in the usual currency.
    """

    def __init__(self, prices: Prices, counts: Mapping[Basis, int] | None = None) -> None:
        currencies: Counter[str] = Counter()
        kinds: dict[str, Counter[str]] = {}
        for (currency, unit), count in (counts or {}).items():
            currencies.update({currency: count} if currency else {})
            kinds.setdefault(_kind(unit), Counter())[sale_unit(unit or PIECE)] += count
        self.currency = prices.currency.upper() if prices.currency else _commonest(currencies)
        self._rates: dict[str | None, Decimal] = {c.upper(): r for c, r in prices.rates.items()}
        self._rates |= dict.fromkeys([None, self.currency], Decimal(1))
        # One unit for each kind of measure, so that it does not change from screen to screen.
        self._units = {kind: _common_unit(_commonest(its), its) for kind, its in kinds.items()}
        self._sizes = {unit_name(unit): size for unit, size in prices.units.items()}
        totals = Counter({k: its.total() for k, its in kinds.items() if k not in self._sizes})
        leading = self._units.get(_commonest(totals) or "", PIECE)
        self.unit = sale_unit(prices.unit) if prices.unit else leading
        self.stated = Terms(prices.currency and self.currency, prices.unit and self.unit)
        self.size = lru_cache(4096)(self._size)
        self.fit = lru_cache(4096)(self._fit)
        self.factor = lru_cache(4096)(self._factor)
        # What a buyer can choose from.
        self.currencies = sorted({*filter(None, self._rates), *currencies})
        self.units = [
            unit
            for kind in sorted(kinds, key=lambda kind: (-kinds[kind].total(), kind))
            for unit in dict.fromkeys([self._units[kind], *_BUYERS_UNITS.get(kind, ())])
        ]

    def _fit(self, terms: Terms, currency: str | None, unit: str | None) -> Terms:
        """A buyer's terms where they can hold for such a price, and otherwise the usual ones."""
        for_currency = (c for c in (terms.currency, self.currency) if c and self.rate(currency, c))
        usual = (terms.unit, self.unit, self._units.get(_kind(unit)))
        for_unit = next((u for u in usual if u and self.size(unit, u)), sale_unit(unit or PIECE))
        quantity = terms.quantity if terms.unit in (None, for_unit) else None
        return Terms(next(for_currency, currency), for_unit, quantity)

    def _factor(self, currency: str | None, unit: str | None, terms: Terms) -> float | None:
        """What to multiply such a price by, or None if it cannot be put in those terms."""
        rate, size = self.rate(currency, terms.currency), self.size(unit, terms.unit)
        return float(rate / size) if rate and size else None

    def convert(
        self, price: Decimal, currency: str | None, unit: str | None, terms: Terms
    ) -> float | None:
        factor = self.factor(currency, unit, terms)
        return factor and scaled(float(price), factor)

    def ordered(self, unit: str | None, terms: Terms) -> Decimal | None:
        """The buyer's quantity in a seller's unit."""
        if not terms.quantity or not (size := self.size(terms.unit, unit)):
            return None
        return Decimal(f"{terms.quantity * float(size):.12g}")  # 1,250 yd is 1,143 m, and no less.

    def rate(self, currency: str | None, to: str | None) -> Decimal | None:
        """What one of `currency` is worth in `to`."""
        if currency in self._rates and to in self._rates:
            return self._rates[currency] / self._rates[to]
        return Decimal(1) if currency == to else None

    def _size(self, unit: str | None, to: str | None) -> Decimal | None:
        """How many of `to` are in `unit`. Either may be a multiple such as `500 g`."""
        (amount, name), (count, other) = map(self._unpacked, (unit, to))
        size = convert(amount, name, other)
        return size and size / count

    def _unpacked(self, unit: str | None) -> tuple[Decimal, str]:
        amount, name = split_unit(unit)
        if name not in self._sizes:
            return amount, name
        count, usual = split_unit(self.unit)
        return amount * self._sizes[name] * count, usual


def _kind(unit: str | None) -> str:
    name = split_unit(unit)[1]
    return measured(name) or name


def _commonest(counts: Counter[str]) -> str | None:
    return max(sorted(counts), key=counts.__getitem__, default=None)
