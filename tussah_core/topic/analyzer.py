"""Cuts text into the words that the crawler and the index both use."""

import re

import rjieba

from tussah_core.text.han import HAN
from tussah_core.text.words import normalize, stem
from tussah_core.topic.schema import Topic

_LETTER = f"[^\\W_{HAN}]"
_RUNS = re.compile(f"([{HAN}]+)|({_LETTER}+)")
# As above, but 12.5mm, 20/22d and men's stay in one piece.
_WRITTEN = re.compile(
    f"([{HAN}]+)|({_LETTER}+(?:(?:(?<=\\d)(?:[./](?=\\d)|,(?=\\d{{3}}(?!\\d)))|'(?=s\\b)){_LETTER}+)*)"
)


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
