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

_FOLDER = Path(__file__).parent
# Of the scripts with spaces. Each use of a class costs `re` a step for every character in it.
_LETTER = r"[a-zß-öø-\u024f\u0386-\u052f\u05d0-\u05ea\u0621-\u064a\u1e00-\u1fff]"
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
    listed = sorted({p for name in names for p in phrases(name)}, key=lambda p: (-len(p), p))
    by_first: dict[str, list[str]] = {}
    for phrase in listed:
        by_first.setdefault(phrase[0], []).append(_pattern(phrase[1:]))
    branches = (f"{_start(first)}(?:{'|'.join(rests)})" for first, rests in by_first.items())
    return re.compile(f"(?:(?:{'|'.join(branches)})(?!(?<={_LETTER}){_LETTER}))")


def _start(first: str) -> str:
    # The look back follows the first letter, so that a search can skip to that letter.
    return _pattern(first) + (f"(?<!{_LETTER}.)" if re.match(_LETTER, first) else "")


def _pattern(text: str) -> str:
    return "".join(_WILDCARDS.get(each) or re.escape(each) for each in text)
