"""The word lists in words.toml, as patterns for lower-case text."""

import re
import tomllib
from functools import cache
from pathlib import Path

from tussah_core.text.phrases import phrase_pattern

_LETTER = "[a-zß-ɏа-я]"
_WILDCARDS = {"…": r"[^\d@]{0,24}?", " ": "[ :(-]{0,3}", "=": " ?= ?", "@": " ?@ ?"}


@cache
def word_lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def trade_words(name: str) -> re.Pattern[str]:
    """A pattern for the longest whole phrase of a list, in any language."""
    phrases = {phrase for listed in word_lists()[name].values() for phrase in listed}
    return phrase_pattern(phrases, _LETTER, _WILDCARDS)
