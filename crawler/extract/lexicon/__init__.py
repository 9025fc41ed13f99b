"""The words that shops use, as data.

Each TOML file here is a group of word lists: `stock.sold_out` is the table `[sold_out]` in
`stock.toml`, with a list of lower-case phrases for each language. A phrase matches whole words,
except in scripts that have no spaces. In one, `*` stands for the rest of a word, `…` for a few
characters of anything, and `#` for a number.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from tussah_core.text.phrases import phrase_pattern

_FOLDER = Path(__file__).parent
# Latin, Greek, Cyrillic, Hebrew and Arabic, which have spaces. A class that left out the other
# scripts instead would take ten times as long to compile.
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿΆΈ-ҁҊ-ԯ\u05d0-\u05ea\u0620-\u064a]"
_WILDCARDS = {"*": f"{_LETTER}*", "…": ".{0,20}?", "#": r"\d[\d.,]*", " ": r"[\s-]?", "'": "['’]"}


@cache
def _group(name: str) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))


def phrases(name: str) -> list[str]:
    """A list's phrases in every language, since a page may mix them."""
    group, _, table = name.partition(".")
    return [phrase for listed in _group(group)[table].values() for phrase in listed]


@cache
def words(*names: str) -> re.Pattern[str]:
    """A pattern for the longest phrase of these lists, in lower-case text."""
    return phrase_pattern((p for name in names for p in phrases(name)), _LETTER, _WILDCARDS)
