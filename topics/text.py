"""Chinese and English text, as the words that the crawler and the index both use."""

import re
import unicodedata
from functools import cache

import opencc
import rjieba
import Stemmer

from topics.schema import Topic

HAN = "\u3400-\u9fff"
_HAS_HAN = re.compile(f"[{HAN}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_RUNS = re.compile(f"[{HAN}]+|[^\\W_{HAN}]+")


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def normalize(text: str) -> str:
    """Lower case, half width, simplified and without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = unicodedata.normalize("NFC", text).casefold()
    return str(_simplifier().convert(text)) if _HAS_HAN.search(text) else text


class Analyzer:
    """Cuts text into words, keeping the topic's own words whole."""

    def __init__(self, topic: Topic) -> None:
        listed = [*topic.keywords, *topic.exclude, *topic.dictionary]
        listed += [word for group in topic.synonyms for word in group]
        known = {word for word in map(normalize, listed) if re.fullmatch(f"[{HAN}]{{2,}}", word)}
        longest_first = sorted(known, key=lambda word: (-len(word), word))
        self._known = re.compile(f"({'|'.join(longest_first) or '(?!)'})")
        self._stemmer = Stemmer.Stemmer("english")

    def words(self, text: str) -> list[str]:
        """The normalised, stemmed words of `text`, in order."""
        words: list[str] = []
        for run in _RUNS.findall(normalize(text)):
            if not _HAS_HAN.match(run):
                words.append(self._stemmer.stemWord(run))
                continue
            for place, piece in enumerate(self._known.split(run)):
                words += [piece] if place % 2 else rjieba.cut(piece)
        return words
