"""The terms that documents and queries share.

A unit is a Chinese character, a stemmed word or a number. A word is one or more units (真丝, 18v),
and it is found by its units and by the pairs of neighbouring units inside it. That works however
the text around it was cut into words, and scoring segmented words as well gained nothing.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from index.engines.protocol import PROMINENT
from tussah_core.text.han import is_han
from tussah_core.text.words import stem

PIECE = re.compile(r"\d+(?:[./]\d+)*|[^\W\d_]+")
MAX_UNIT_LENGTH = 60
# The terms of the records that have Chinese, and of those with a name or a text that has none.
CHINESE, ENGLISH = "$zh", "$en"

_DECIMAL = re.compile(r"\d+\.\d+")
# Shops shorten these where buyers spell them out, and the other way round.
_SHORT_FORMS = {
    stem(spelling): short
    for short, spellings in {
        "in": "inch",
        "ft": "foot feet",
        "yd": "yard",
        "mm": "millimeter",
        "cm": "centimeter",
        "sq": "square",
        "cu": "cubic",
        "gal": "gallon",
        "qt": "quart",
        "ml": "milliliter",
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
# British spellings, and plurals that the stemmer does not know.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(col|fav|flav|harb|hum|lab|neighb|od|vap|arm)our", r"\1or"),
        (r"(cen|me|li|mi|lus|thea|fi|cali)([bt])re(s?)$", r"\1\2er\3"),
        (r"(?<=\w{4})is(e|ed|er|es|ers|ing|ation)$", r"iz\1"),
        (r"^mould", "mold"),
        (r"^grey", "gray"),
        (r"^tyre", "tire"),
        (r"^pyjama", "pajama"),
        (r"^jeweller", "jewelr"),
        (r"^aluminium", "aluminum"),
        (r"(scar|shel|lea|hal|cal|loa|hoo)ves$", r"\1f"),
        (r"knives$", "knife"),
        (r"^(wo|)mens?$", r"\1man"),
        (r"^childrens?$", "child"),
    )
]
_MAY_BE_RESPELLED = re.compile("|".join(pattern.pattern for pattern, _ in _RESPELLINGS))
# Greek and Cyrillic letters that pass for Latin ones, in lower case or else as capitals.
_LOOK_ALIKES = str.maketrans("αβεζηικμνορτυχавекмнорстухѕіјԁһ", "abezhikmnoptyxabekmhopctyxsijdh")
_GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f]")
_MICRO = re.compile("μ(?:[a-z]|mol)")


def latin_looking(text: str) -> str:
    """Normalised text with each look-alike letter as the Latin one."""
    return text.translate(_LOOK_ALIKES) if _GREEK_OR_CYRILLIC.search(text) else text


@lru_cache(100_000)
def unit_of(piece: str) -> str:
    piece = piece[:MAX_UNIT_LENGTH]
    # A word with other letters too is really Greek or Russian, and 5 μm is not 5 mm.
    if (latin := latin_looking(piece)).isascii() and not _MICRO.fullmatch(piece):
        piece = latin
    if piece[0].isdecimal():
        return piece.rstrip("0").rstrip(".") if _DECIMAL.fullmatch(piece) else piece
    if _MAY_BE_RESPELLED.search(piece):
        for pattern, replacement in _RESPELLINGS:
            piece = pattern.sub(replacement, piece)
    root = stem(piece)
    return _SHORT_FORMS.get(root, root)


@lru_cache(100_000)
def units(word: str) -> tuple[str, ...]:
    """The units of one of `Analyzer.written_words`."""
    if is_han(word):
        return tuple(map(sys.intern, word))  # Or the cache would hold each character many times.
    return tuple(map(unit_of, PIECE.findall(word.replace(",", "").replace("'", ""))))


def all_units(words: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(map(units, words)))


def pairs(sequence: Sequence[str]) -> list[str]:
    return list(map("_".join, pairwise(sequence)))


def size_pairs(sequence: Sequence[str]) -> list[str]:
    """Lets 2x4 find 2 in. x 4 in., where a unit of measure stands between 2 and x."""
    if "x" not in sequence:
        return []
    return [
        f"{number}_x"
        for number, measure, times in zip(sequence, sequence[1:], sequence[2:], strict=False)
        if times == "x" and number[0].isdecimal() and measure.isalpha()
    ]


@lru_cache(100_000)
def inner_pairs(word: str) -> tuple[str, ...]:
    return tuple(pairs(units(word)))


@lru_cache(20_000)
def telling_terms(words: tuple[str, ...]) -> tuple[str, ...]:
    """The fewest terms that show a record to have the words."""
    return tuple(dict.fromkeys(term for word in words for term in inner_pairs(word) or units(word)))


def translation_terms(words: tuple[str, ...]) -> tuple[str, ...]:
    """A long text has almost any one character somewhere, so there it must stand out."""
    return tuple(PROMINENT + t if len(t) == 1 and is_han(t) else t for t in telling_terms(words))
