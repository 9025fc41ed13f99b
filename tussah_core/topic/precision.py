"""How much of a converted measure means anything: 55 inches is 140 cm, and not 139.7."""

from decimal import ROUND_HALF_UP, Decimal

from tussah_core.trade.units import convert

# Parts that are measured this finely are made to size. A 3/4 in bore is 19.05 mm, and not 19.
_EXACT = ("mm", "um")
# Shops convert from these themselves, and print all the digits.
_IMPERIAL = ("in", "oz")
# A number is taken for a conversion only if at most one in this many would pass by chance.
_CHANCE = 20


def _last_digit(amount: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(int(amount.normalize().as_tuple().exponent), 0))


def _rounded(amount: Decimal, places: int) -> Decimal:
    return amount.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)


def converted(amount: Decimal, unit: str, to: str) -> Decimal | None:
    """`amount` in another unit, as fine as its own last digit. None for another kind of unit."""
    value, step = convert(amount, unit, to), convert(_last_digit(amount), unit, to)
    if not value or not step or unit == to:
        return value
    if to in _EXACT:
        return _rounded(value, 3)
    # Its whole part and two significant figures always stay.
    return _rounded(value, max(0, 1 - value.adjusted(), -round(step.log10())))


def nominal(amount: Decimal, unit: str) -> Decimal:
    """`amount`, without the spare digits of a conversion that a shop made."""
    digit = _last_digit(amount)
    for source in _IMPERIAL if digit < 1 and unit not in (*_EXACT, *_IMPERIAL) else ():
        if (size := convert(Decimal(1), source, unit)) and digit * _CHANCE <= size:
            count = (amount / size).to_integral_value()
            if abs(count * size - amount) <= digit / 2:
                return converted(count, source, unit) or amount
    return amount
