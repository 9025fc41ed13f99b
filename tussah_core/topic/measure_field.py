"""Reads the values of a field that has a unit."""

import re
from collections.abc import Iterable
from decimal import Decimal

from tussah_core.text.words import normalize
from tussah_core.topic.precision import converted, nominal
from tussah_core.topic.schema import TopicField
from tussah_core.trade.prices import parse_number
from tussah_core.trade.units import SPELLINGS, any_word, convert, unit_name

NUMBER = r"\d{1,9}(?:[.,]\d{1,4})?"
_FIGURES = dict(zip("半一两二三四五六七八九十", "0.5 1 2 2 3 4 5 6 7 8 9 10".split(), strict=True))
_SPELLED = re.compile(
    f"(?<![{''.join(_FIGURES)}百千])[{''.join(_FIGURES)}](?=公?斤(?![{''.join(_FIGURES)}]))"
)
_FRACTION = re.compile(
    r"""(?<![\d./])(?:(\d\d?)[ -])?(\d?[13579])/(2|4|8|16|32|64)(?= ?(?:"|”|in|英寸))"""
)


def in_figures(text: str) -> str:
    """Writes spelled-out weights, such as 半斤, and fractions of an inch, as decimals."""
    if "/" in text:
        text = _FRACTION.sub(lambda m: f"{int(m[1] or 0) + int(m[2]) / int(m[3]):.4f}", text)
    return _SPELLED.sub(lambda match: _FIGURES[match[0]], text) if "斤" in text else text


def _number_text(amount: Decimal) -> str:
    return f"{amount.normalize():f}"


class MeasureField:
    """A field whose values are numbers in one unit."""

    def __init__(self, unit: str, field: TopicField, labels: Iterable[str]) -> None:
        self.unit = unit_name(unit)
        self.own_names = {normalize(word) for word in (unit, *field.unit_names) if word}
        label = any_word(normalize(word) for word in labels if word)
        self.label_before = re.compile(rf"(?<![a-z]){label}[ :约为是]{{0,3}}$")
        self.label_after = re.compile(rf" ?{label}(?![ :约]{{0,3}}\d)")

    def values(self, numbers: str, written: str | None) -> list[str]:
        """Numbers such as `44/45` in the field's unit; none if `written` is of another kind."""
        unit = self.unit if not written or written in self.own_names else unit_name(written)
        values = []
        for number in re.findall(NUMBER, numbers):
            if (amount := parse_number(number)) and (value := converted(amount, unit, self.unit)):
                values.append(_number_text(nominal(value, self.unit)))
        return values

    def names_own_unit(self, text: str) -> bool:
        return any(word in text for word in self.own_names - SPELLINGS)

    def is_usual(self, numbers: str, written: str) -> bool:
        """Whether a quantity in a name is likely this field's: 1.14m is a width, 5m a length."""
        size = convert(Decimal(1), unit_name(written), self.unit)
        if size is None or written == "in":
            return False
        if Decimal("0.3") < size < 3:
            return True
        return size > 1 and bool(re.fullmatch(r"[1-9]\.\d+", numbers))
