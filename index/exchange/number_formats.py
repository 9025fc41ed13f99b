"""A spreadsheet's value as its number format shows it."""

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

# In a number format: [$€-407], "元/米", \$ or a bare sign.
_LITERAL = re.compile(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|[_*].|\\(.)|([$¥￥€£])')


def displayed(value: Any, form: str) -> Any:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    # A spreadsheet keeps 15 digits; those beyond are the noise of binary fractions.
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    if "%" in form:
        return f"{(number * 100).normalize():f}%"
    if form.startswith("00") and not form.strip("0") and number == int(number):
        return f"{int(number):0{len(form)}}"
    before, after = _affixes(form)
    # As text, €1.125 would be over a thousand.
    padding = "0" if number.as_tuple().exponent == -3 else ""
    return f"{before}{number:f}{padding}{after}" if before or after else number


@lru_cache(maxsize=256)
def _affixes(form: str) -> tuple[str, str]:
    """What a number format writes before and after a positive number, such as its currency."""
    positive = form.split(";")[0]
    digits = re.search("[#0]", _LITERAL.sub(lambda found: " " * len(found[0]), positive))
    at = digits.start() if digits else 0
    before, after = (
        "".join("".join(groups) for groups in _LITERAL.findall(part)).strip()
        for part in (positive[:at], positive[at:])
    )
    return before, after
