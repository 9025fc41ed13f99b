"""Makes prices comparable, by the rates and units that the topic file states."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from tussah_core.topic.schema import Prices
from tussah_core.trade.units import PIECE, convert, measured, multiple, unit_name

Basis = tuple[str | None, str | None]  # A price's currency and unit.

_MULTIPLE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([^\d.\s].*)")
# Packs of several sizes are compared by these, as on a shelf's labels.
_SHELF_UNITS = {"mg": "g", "g": "kg", "liang": "jin", "ml": "l", "mm": "m", "cm": "m", "in": "yd"}


def split_unit(unit: str | None) -> tuple[Decimal, str]:
    """The count and the named unit in a unit of sale, such as `500 g`."""
    if (found := _MULTIPLE.fullmatch(unit or "")) and Decimal(found[1]):
        return Decimal(found[1]), unit_name(found[2])
    return Decimal(1), unit_name(unit or PIECE)


def sale_unit(text: str) -> str:
    """The one spelling of a unit of sale: `500 g` for 500克."""
    count, name = split_unit(text)
    return multiple(count, name) if measured(name) else unit_name(text)


def common_unit(unit: str | None, others: Iterable[str | None]) -> str:
    """What to compare by where `unit` leads. A pack's size serves only if there is no other."""
    count, name = split_unit(unit)
    if count == 1 or all(
        each == (count, name) or not convert(Decimal(1), each[1], name)
        for each in map(split_unit, others)
    ):
        return multiple(count, name)
    return _SHELF_UNITS.get(name, name)


class Rates:
    """Converts prices to one currency and unit.

    These are the topic's. Where it names none they are the commonest in `counts`, the number
    of records priced on each basis. A price with no unit is for one piece, and one with no
    currency is in the common currency.
    """

    def __init__(self, prices: Prices, counts: Mapping[Basis, int] | None = None) -> None:
        counts = counts or {}
        self._rates = {code.upper(): rate for code, rate in prices.rates.items()}
        self._sizes = {unit_name(unit): size for unit, size in prices.units.items()}
        currencies: Counter[str] = Counter()
        for (currency, _), count in counts.items():
            if currency:
                currencies[currency] += count
        self.currency = prices.currency.upper() if prices.currency else _commonest(currencies)
        units: Counter[str] = Counter()
        kinds: Counter[str] = Counter()
        for (currency, unit), count in counts.items():
            if self._rate(currency):
                units[sale_unit(unit or PIECE)] += count
                kinds[_kind(unit)] += count
        kind = _commonest(kinds)
        leading = _commonest(Counter({u: n for u, n in units.items() if _kind(u) == kind}))
        self.unit = sale_unit(prices.unit) if prices.unit else common_unit(leading, units)
        self._count, self._name = split_unit(self.unit)

    def factor(self, currency: str | None, unit: str | None) -> Decimal | None:
        """What to multiply such a price by, or None if it cannot be compared."""
        rate, size = self._rate(currency), self._size(unit or PIECE)
        return rate / size if rate and size else None

    def convert(self, price: Decimal, currency: str | None, unit: str | None) -> Decimal | None:
        rate, size = self._rate(currency), self._size(unit or PIECE)
        return price * rate / size if rate and size else None

    def _rate(self, currency: str | None) -> Decimal | None:
        return Decimal(1) if currency in (None, self.currency) else self._rates.get(currency or "")

    def _size(self, unit: str) -> Decimal | None:
        """How many of the common unit are in `unit`, which may be a multiple such as `500 g`."""
        amount, name = split_unit(unit)
        if name in self._sizes:
            return amount * self._sizes[name]
        size = convert(amount, name, self._name)
        return size and size / self._count


def _kind(unit: str | None) -> str:
    name = split_unit(unit)[1]
    return measured(name) or name


def _commonest(counts: Counter[str]) -> str | None:
    return max(sorted(counts), key=counts.__getitem__, default=None)
