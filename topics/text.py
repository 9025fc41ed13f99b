"""Chinese and English text, as the words that the crawler and the index both use."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import opencc
import rjieba
import Stemmer

from topics.schema import Topic

HAN = "\u3400-\u9fff"
_LETTER = f"[^\\W_{HAN}]"
_RUNS = re.compile(f"([{HAN}]+)|({_LETTER}+)")
# As above, but 12.5mm, 20/22d and men's stay in one piece.
_WRITTEN = re.compile(
    f"([{HAN}]+)|({_LETTER}+(?:(?:(?<=\\d)(?:[./](?=\\d)|,(?=\\d{{3}}(?!\\d)))|'(?=s\\b)){_LETTER}+)*)"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
# Decomposed, these would run into the word or number before them.
_SPECIAL = {"™": " ", "’": "'", "½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⁄": "/"}
_TABLE_SIZE = 100_000

# Without its own cache the stemmer is safe to share between threads.
_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)
stem: Callable[[str], str] = lru_cache(100_000)(_stemmer.stemWord)


def is_han(word: str) -> bool:
    return "\u3400" <= word[0] <= "\u9fff"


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
    return folded if len(folded := _fold(character)) == 1 else character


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


def listed_words(topic: Topic) -> list[str]:
    """The words and phrases that the topic file names, normalised and sorted."""
    listed = [*topic.keywords, *topic.exclude, *topic.dictionary]
    listed += [word for group in topic.synonyms for word in group]
    return sorted(set(map(normalize, listed)))


class Analyzer:
    """Cuts text into words, keeping the topic's own words whole. Threads may share one."""

    def __init__(self, topic: Topic) -> None:
        self.known = [word for word in listed_words(topic) if re.fullmatch(f"[{HAN}]{{2,}}", word)]
        longest_first = sorted(self.known, key=len, reverse=True)
        self._known = re.compile(f"({'|'.join(longest_first) or '(?!)'})")

    def words(self, text: str) -> list[str]:
        """The normalised, stemmed words of `text`, in order."""
        words: list[str] = []
        for chinese, other in _RUNS.findall(normalize(text)):
            if other:
                words.append(stem(other))
            else:
                words += self._cut(chinese, guess=True)
        return words

    def written_words(self, text: str) -> list[str]:
        """The normalised words as they are written: not stemmed, and sizes and codes whole.

        Characters that form no known word stay apart, since guesses differ from text to text.
        """
        words: list[str] = []
        for chinese, other in _WRITTEN.findall(normalize(text)):
            if other:
                words.append(other)
            else:
                words += self._cut(chinese, guess=False)
        return words

    def _cut(self, run: str, guess: bool) -> list[str]:
        words: list[str] = []
        for place, piece in enumerate(self._known.split(run)):
            if place % 2:
                words.append(piece)
            elif piece:
                words += rjieba.cut(piece, guess)
        return words
