"""The word lists in words.toml, as patterns for lower-case text."""

import re
import tomllib
from functools import cache
from pathlib import Path

_LETTER = "[a-zß-ɏа-я]"
_WILDCARDS = {"…": r"[^\d@]{0,24}?", " ": "[ :(-]{0,3}", "=": " ?= ?", "@": " ?@ ?"}


@cache
def word_lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def trade_words(name: str) -> re.Pattern[str]:
    """A pattern for the longest whole phrase of a list, in any language."""
    phrases = {phrase for listed in word_lists()[name].values() for phrase in listed}
    return re.compile("|".join(map(_pattern, sorted(phrases, key=lambda p: (-len(p), p)))))


def _pattern(phrase: str) -> str:
    first, *rest = (_WILDCARDS.get(each) or re.escape(each) for each in phrase)
    start = f"(?<!{_LETTER}.)" if re.match(_LETTER, phrase) else ""
    end = f"(?!{_LETTER})" if re.match(_LETTER, phrase[-1]) else ""
    return first + start + "".join(rest) + end
