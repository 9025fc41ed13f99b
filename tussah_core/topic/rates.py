"""Makes prices comparable, by the rates and units that the topic file states."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal

from tussah_core.topic.schema import Prices
from tussah_core.trade.units import PIECE, convert, unit_name

Basis = tuple[str | None, str | None]  # A price's currency and unit.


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
        for (currency, unit), count in counts.items():
            if self._rate(currency):
                units[unit_name(unit or PIECE)] += count
        self.unit = unit_name(prices.unit) if prices.unit else _commonest(units) or PIECE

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
        count, _, single = unit.partition(" ")
        is_multiple = single and count.replace(".", "", 1).isdecimal()
        amount, name = (Decimal(count), single) if is_multiple else (Decimal(1), unit)
        name = unit_name(name)
        if name in self._sizes:
            return amount * self._sizes[name]
        return convert(amount, name, self.unit)


def _commonest(counts: Counter[str]) -> str | None:
    return max(sorted(counts), key=counts.__getitem__, default=None)
