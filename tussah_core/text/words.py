"""One spelling for each word: case, width, accents, simplified characters and stems."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import opencc
import Stemmer

from tussah_core.text.han import is_han

_ACCENTS = re.compile("[\u0300-\u036f]")
# Decomposed, these would run into the word or number before them.
_SPECIAL = {"™": " ", "’": "'", "½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⁄": "/"}
_TABLE_SIZE = 100_000

# Without its own cache the stemmer is safe to share between threads.
_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)
stem: Callable[[str], str] = lru_cache(100_000)(_stemmer.stemWord)


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def _fold(character: str) -> str:
    """One character at a time, so that a word folds alike in a query and in any sentence."""
    if character in _SPECIAL:
        return _SPECIAL[character]
    if unicodedata.category(character) in ("Cf", "Cs"):  # Invisible, or half a character.
        return ""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", text))
    return str(_simplifier().convert(text)) if text and is_han(text) else text


def _fold_in_place(character: str) -> str:
    return folded if len(folded := _FOLDED[ord(character)]) == 1 else character


class _Table(dict[int, str]):
    """A table for str.translate that fills as characters are met."""

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold

    def __missing__(self, code: int) -> str:
        if len(self) > _TABLE_SIZE:
            self.clear()
        folded = self[code] = self._fold(chr(code))
        return folded


_FOLDED, _FOLDED_IN_PLACE = _Table(_fold), _Table(_fold_in_place)


def normalize(text: str) -> str:
    """Lower case, half width, simplified and without accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text).translate(_FOLDED)


def normalize_in_place(text: str) -> str:
    """Like `normalize`, as far as that leaves every character at its position."""
    return text.lower() if text.isascii() else text.translate(_FOLDED_IN_PLACE)
