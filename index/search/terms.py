"""The terms that documents and queries share.

A unit is a Chinese character, a stemmed word or a number. A word is one or more units (真丝, 18v),
and it is found by its units and by the pairs of neighbouring units inside it. That works however
the text around it was cut into words.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from topics.text import is_han, stem

PIECE = re.compile(r"\d+(?:[./]\d+)*|[^\W\d_]+")
STOP_WORDS = frozenset("a an and at by for from in of on or the to with 的 了 和 与 是 在".split())
MAX_UNIT_LENGTH = 60

_DECIMAL = re.compile(r"\d+\.\d+")
# Shops shorten these where buyers spell them out, and the other way round.
_SHORT_FORMS = {
    stem(spelling): short
    for short, spellings in {
        "in": "inch",
        "ft": "foot feet",
        "yd": "yard",
        "mm": "millimeter millimetre",
        "cm": "centimeter centimetre",
        "sq": "square",
        "cu": "cubic",
        "gal": "gallon",
        "qt": "quart",
        "ml": "milliliter millilitre",
        "oz": "ounce",
        "lb": "pound lbs",
        "kg": "kilogram",
        "v": "volt",
        "w": "watt",
        "hp": "horsepower",
        "amp": "ampere",
    }.items()
    for spelling in spellings.split()
}


def unit_of(piece: str) -> str:
    if _DECIMAL.fullmatch(piece):
        piece = piece.rstrip("0").rstrip(".")
    root = stem(piece[:MAX_UNIT_LENGTH])
    return _SHORT_FORMS.get(root, root)


@lru_cache(100_000)
def units(word: str) -> tuple[str, ...]:
    """The units of one of `Analyzer.written_words`."""
    if is_han(word):
        return tuple(word)
    return tuple(map(unit_of, PIECE.findall(word.replace(",", "").replace("'", ""))))


def all_units(words: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(map(units, words)))


def pairs(sequence: Sequence[str]) -> list[str]:
    return list(map("_".join, pairwise(sequence)))


@lru_cache(100_000)
def inner_pairs(word: str) -> tuple[str, ...]:
    return tuple(pairs(units(word)))
