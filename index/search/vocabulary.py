"""The collection's words, found by spelling, by sound and by their beginning."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import chain, pairwise

import rjieba

from index.search.pinyin import readings, sounds
from tussah_core.text.han import is_han
from tussah_core.text.words import normalize_in_place

_LAST = "\U0010ffff"


def _starting(ordered: Sequence[str], prefix: str) -> Sequence[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + _LAST)]


def spelled_like(word: str, choices: Sequence[str], edits: int) -> list[tuple[str, int]]:
    """Those within `edits` insertions, deletions, changes or swaps, with how many."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [(other, int(distance)) for other, distance, _ in found if distance]


class Vocabulary:
    """Each table is built when it is first needed."""

    def __init__(self, counts: dict[str, int], listed: Iterable[str]) -> None:
        self._listed = [word for word in sorted(listed) if word.isalpha()]
        self.counts = Counter(dict.fromkeys(self._listed, 1) | counts)

    def warm(self) -> None:
        for table in ("_alphabetic", "_by_reading", "_sounds"):
            getattr(self, table)
        # Folding a character for the first time is slow, and every hit's name is folded.
        normalize_in_place("".join(chain.from_iterable(self._by_reading.values())))

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self.counts)

    @cached_property
    def _chinese(self) -> list[str]:
        return list(filter(is_han, self.counts))

    @cached_property
    def _alphabetic(self) -> list[str]:
        return [word for word in self._ordered if word.isalpha() and not is_han(word)]

    @cached_property
    def _by_reading(self) -> dict[str, list[str]]:
        characters: dict[str, list[str]] = {}
        for character in sorted(set("".join(self._chinese))):
            for reading in readings(character)[:1]:
                characters.setdefault(reading, []).append(character)
        return characters

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        """The words for each sound: the topic's own, then the commonest, then parts of words."""
        commonest = sorted(self._chinese, key=self.counts.__getitem__, reverse=True)
        parts = ("".join(pair) for word in commonest if len(word) > 2 for pair in pairwise(word))
        table: dict[str, list[str]] = {}
        for word in dict.fromkeys([*self._listed, *commonest, *filter(rjieba.has_word, parts)]):
            for sound in sounds(word):
                table.setdefault(sound, []).append(word)
        return table

    @cached_property
    def _sounds(self) -> list[str]:
        return sorted(self._by_sound)

    def spelled_like(self, word: str, edits: int, same_start: bool) -> list[tuple[str, int]]:
        return spelled_like(word, _starting(self._alphabetic, word[0] if same_start else ""), edits)

    def one_homophone_away(self, word: str, place: int) -> Iterator[str]:
        """The words that have, at `place`, another character with the same sound."""
        before, after = word[:place], word[place + 1 :]
        for reading in readings(word[place])[:1]:
            for character in self._by_reading.get(reading, ()):
                if (other := before + character + after) in self.counts and other != word:
                    yield other

    def sounding_like(self, typed: str) -> list[str]:
        return self._by_sound.get(typed, [])

    def from_pinyin(self, typed: str) -> list[str] | None:
        """The fewest, and then commonest, words that sound like all of `typed`."""
        if not self._chinese:
            return None
        best: dict[int, list[str]] = {0: []}
        for end in range(1, len(typed) + 1):
            ways = [
                [*words, self._by_sound[typed[start:end]][0]]
                for start, words in best.items()
                if typed[start:end] in self._by_sound
            ]
            if ways:
                best[end] = max(ways, key=lambda w: (-len(w), min(map(self.counts.__getitem__, w))))
        return best.get(len(typed))

    def beginning_with(self, prefix: str, limit: int) -> list[str]:
        """The commonest words that begin with `prefix`."""
        return nlargest(limit, _starting(self._ordered, prefix), key=self.counts.__getitem__)

    def completions(self, prefix: str, limit: int, pinyin: bool) -> list[str]:
        """The commonest words that begin with `prefix`, or whose pinyin does."""
        words = self.beginning_with(prefix, limit)
        if pinyin and len(prefix) > 1 and prefix.isascii() and self._chinese:
            for sound in _starting(self._sounds, prefix):
                words += self._by_sound[sound][:2]
        return nlargest(limit, dict.fromkeys(words), key=self.counts.__getitem__)
