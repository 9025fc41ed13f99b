"""Tells Chinese characters from others."""

import re

_FIRST, _LAST = "\u3400", "\u9fff"
HAN = f"{_FIRST}-{_LAST}"  # For a pattern's character class.
_ANY = re.compile(f"[{HAN}]")


def is_han(word: str) -> bool:
    return _FIRST <= word[0] <= _LAST


def has_han(text: str) -> bool:
    return _ANY.search(text) is not None
