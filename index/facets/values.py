"""Tells a spec's value that can be chosen from a quantity, a code or prose."""

import re
from functools import lru_cache
from typing import NamedTuple

from tussah_core.text.han import HAN
from tussah_core.text.words import normalize
from tussah_core.topic.measure_field import NUMBER, in_figures
from tussah_core.topic.word_field import MAX_VALUE_LENGTH
from tussah_core.trade.units import SPELLINGS, any_word, measured, unit_name

_LONGEST_LIST = 300
_KNOWN_UNIT = any_word(SPELLINGS)
_QUANTITY = re.compile(
    rf"(?:约|approx\.?|about|~)? ?(?![13]/[248] )({NUMBER})(?: ?[-~–/至] ?{NUMBER})*"
    rf"(?:[ -]?(?:({_KNOWN_UNIT})(?:\.| ?[/(].{{0,20}}| [a-z]{{1,6}}|装|左右)?"
    rf"|(%|[a-z°μω]{{1,8}}|[{HAN}]{{1,3}})(?: ?vol| ?\(.{{0,20}})?))?"
)
_LISTED = re.compile(r" ?(?:[;、|]|,(?!\d)|(?<=[^\d ]) ?[,/](?= ?\d)) ?")
_WITH_UNIT = re.compile(rf"\d ?{_KNOWN_UNIT}")
_CLAUSES = re.compile(rf"[,;、|/%]|(?<=[{HAN}]) ")
# The end of a sentence, or more words than a name has.
_PROSE = re.compile(rf"[!?]|。.|[a-z]{{4}}\. [a-z]|(?:\S+ ){{5}}\S|[{HAN}]{{11}}")
# A long number, a date, a price or an address.
_CODE = re.compile(r"\d{5}|[a-z][-_]?\d{4}|\d{4}[-/.年]\d|\d+-\d+-\d|[$€£¥@]|\d ?元|://|www\.")
_LETTER_SIZE = re.compile(r"(?:([2-6])x|(x{0,4})|(extra))[ -]?(s|small|l|large)|m|med|medium")


class Quantity(NamedTuple):
    number: str
    unit: str  # As written, and empty for a bare number.

    @property
    def dimension(self) -> str:
        return dimension_of(self.unit)


def dimension_of(unit: str) -> str:
    """What a unit measures, such as `length`. A trade's own unit stands for itself."""
    return measured(unit_name(unit)) or unit.lower()


@lru_cache(20_000)
def quantities(value: str) -> tuple[Quantity, ...]:
    """Those of a value that says nothing else: `250 g`, `约114cm` or `8 GB, 16 GB`."""
    if len(value) > _LONGEST_LIST or not any(map(str.isdecimal, text := _figures(value))):
        return ()
    found = [_QUANTITY.fullmatch(part) for part in _LISTED.split(text)]
    if any(m and m[3] and "/" in m[0][: m.start(3)] for m in found):
        return ()  # In a trade's own unit, 20/22D is one size and not two.
    return tuple(Quantity(m[1], m[2] or m[3] or "") for m in found if m) if all(found) else ()


def _figures(value: str) -> str:
    return in_figures(normalize(value)).strip()


def mentions_a_quantity(value: str) -> bool:
    return len(value) <= MAX_VALUE_LENGTH and bool(_WITH_UNIT.search(_figures(value)))


def letter_size(text: str) -> str | None:
    """One spelling for normalised text such as `xxl`, `2xl` and `xx-large`."""
    if not (size := _LETTER_SIZE.fullmatch(text)):
        return None
    times, marks, extra, base = size.groups()
    return "x" * int(times or len(marks or "") or bool(extra)) + base[0] if base else "m"


def is_choice(value: str) -> bool:
    """Whether it is a name, or a list of names, that a buyer might tick."""
    if len(value) > _LONGEST_LIST or _CODE.search(text := normalize(value)):
        return False
    # The numbers of a size such as 90 x 90 x 5 cm make no sentence.
    clauses = _CLAUSES.split(re.sub(r"[\d.]+ ?[x×*]? ?(?=\d)", "", text))
    return not any(_PROSE.search(clause.strip()) for clause in clauses)
