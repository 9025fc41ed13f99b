"""A query's words, and the other ways in which the topic says them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import rjieba

from index.search.dictionary import narrower_words
from index.search.terms import all_units, units
from tussah_core.text.han import is_han
from tussah_core.text.stop_words import STOP_WORDS
from tussah_core.topic.analyzer import Analyzer, listed_words
from tussah_core.topic.schema import Topic
from tussah_core.topic.titles import value_title


class Alternative(NamedTuple):
    """Words that may stand in for a query's words from `start` up to `end`."""

    start: int
    end: int
    words: Sequence[str]
    # Whether they name one kind of what was asked for.
    narrower: bool = False


class Repair(NamedTuple):
    """Words to search for instead of a query's words from `start` up to `end`."""

    start: int
    end: int
    words: Sequence[str]
    # Less likely words, each of which will do as well.
    rivals: Sequence[str] = ()


@lru_cache(20_000)
def _parts(word: str) -> Sequence[str]:
    """A compound such as 真丝围巾 should also find its words apart."""
    if len(word) < 4 or not is_han(word):
        return [word]
    parts: list[str] = rjieba.cut(word, False)
    return parts if min(map(len, parts)) > 1 else [word]


def _is_stray(word: str) -> bool:
    return len(word) == 1 and is_han(word) and word not in STOP_WORDS


def _translated_values(topic: Topic) -> Iterator[list[str]]:
    """Each field value as the site shows it in both languages: 白色 and white."""
    for name, field in topic.fields.items():
        for value in field.values:
            yield [value_title(topic, name, value, language) for language in ("zh", "en")]


class Thesaurus:
    def __init__(self, topic: Topic, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        # The topic's own words are spelled right, and are worth suggesting.
        self.listed = frozenset(listed_words(topic))
        self._synonyms: dict[tuple[str, ...], list[list[str]]] = {}
        for group in [*topic.synonyms, *_translated_values(topic)]:
            spellings = {
                tuple(all_units(words)): words for words in map(self.words, group) if words
            }
            for key in spellings:
                others = self._synonyms.setdefault(key, [])
                others += [w for k, w in spellings.items() if k != key and w not in others]
        self._narrower = narrower_words()
        # Each name of a field's unit, with its other names: 19mm is 19姆米.
        self._measures: dict[tuple[str, ...], list[list[str]]] = {}
        for field in topic.fields.values():
            names = list(filter(None, map(self.words, [field.unit or "", *field.unit_names])))
            for name in names:
                self._measures[tuple(all_units(name))] = [other for other in names if other != name]
        keys = [*self._synonyms, *self._narrower]
        self._beginnings = {key[:end] for key in keys for end in range(1, len(key) + 1)}

    def words(self, text: str) -> list[str]:
        words: list[str] = []
        for stray, run in groupby(self._analyzer.written_words(text), _is_stray):
            if stray:  # Single characters in a row are mostly a word that the dictionary lacks.
                words.append("".join(run))
            else:
                words += [part for word in run for part in _parts(word)]
        return words

    def synonyms(self, words: Sequence[str]) -> Iterator[Alternative]:
        for start in range(len(words)):
            if end := self.quantity_end(words, start):
                number, *name = all_units(words[start:end])
                for other in self._measures[tuple(name)]:
                    yield Alternative(start, end, [number, *other])
            key: tuple[str, ...] = ()
            for end in range(start + 1, len(words) + 1):
                key += units(words[end - 1])
                if key not in self._beginnings:
                    break
                for other in self._synonyms.get(key, ()):
                    yield Alternative(start, end, other)
                for kind in self._narrower.get(key, ()):
                    yield Alternative(start, end, kind, narrower=True)

    def quantity_end(self, words: Sequence[str], start: int) -> int | None:
        """Where a number and one of the topic's units end, if they begin at `start`."""
        if self._measures and words[start][0].isdecimal():
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                if tuple(all_units(words[start:end])[1:]) in self._measures:
                    return end
        return None
