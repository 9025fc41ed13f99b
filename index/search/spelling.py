"""Guesses what was meant by words that find too little: typos, spacing, pinyin and homophones."""

import math
from collections.abc import Iterator
from functools import cached_property

import rjieba

from index.search.dictionary import glossed_english, in_chinese
from index.search.interpreter import Interpreter
from index.search.pinyin import sounds
from index.search.synonyms import Repair
from index.search.terms import inner_pairs, units
from index.search.vocabulary import Vocabulary, spelled_like
from tussah_core.text.han import is_han
from tussah_core.text.stop_words import STOP_WORDS

# What one edit costs, in the logarithm of how many records have a word.
_EDIT_COST = 4
_MAX_WORDS = 12  # Each word costs look-ups, and a longer query has other words to go by.
_MAX_WORD_LENGTH = 40
_MAX_CANDIDATES = 6
_MAX_HOMOPHONES = 4
_RARER = 20  # A word may be a slip for one that is this many times as common.


def _is_plain(word: str) -> bool:
    return word.isalpha() and not is_han(word) and len(word) <= _MAX_WORD_LENGTH


def _is_english(word: str) -> bool:
    """A real word is no slip just because this collection lacks it."""
    return any(in_chinese((word,)))


class Speller:
    def __init__(self, query: Interpreter) -> None:
        self._load_vocabulary = query.vocabulary
        self._frequency = query.builder.frequency
        self._listed = query.thesaurus.listed
        self._translator = query.translator
        self._words = query.words[:_MAX_WORDS]
        # A word that records have in the other language or in a SKU is no slip, and no pinyin.
        self._understood = query.understood

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return self._load_vocabulary()

    def repairs(self) -> list[Repair]:
        """Mend the words that the collection does not have."""
        found: list[Repair] = []
        place = 0
        while place < len(self._words):
            word = self._words[place]
            repair = None
            if is_han(word):
                repair = self._homophone(place)
            elif word in self._understood or word in STOP_WORDS:
                pass
            elif _is_plain(word) and word not in self._listed:
                repair = self._spaced_pinyin(place) or self._unknown(place)
            elif len(word) > 4:
                repair = self._unfinished_code(place)
            found += [repair] if repair else []
            place = repair.end if repair else place + 1
        return found

    def doubts(self) -> Iterator[Repair]:
        """Other words for ones that exist, but fit their neighbours badly or are very rare."""
        for place, word in enumerate(self._words):
            if not _is_plain(word) or len(word) < 3 or word in STOP_WORDS or word in self._listed:
                continue
            if word in self._understood or self._fit(place, word):
                continue
            if not (others := self._candidates(word, edits=1)):
                continue
            best = max(others, key=lambda other: self._fit(place, other))
            if self._fit(place, best) > 1 or self._count(best) > _RARER * self._count(word) > 0:
                yield Repair(place, place + 1, [best])

    def same_sounds(self) -> Iterator[Repair]:
        """Chinese words that sound like ones that the collection lacks."""
        for place, word in enumerate(self._words):
            if is_han(word) and self._lacks_pair(word):
                for sound in sounds(word)[:1]:
                    if (other := self._vocabulary.from_pinyin(sound)) and other != [word]:
                        yield Repair(place, place + 1, other)

    def _count(self, word: str) -> int:
        return self._frequency(units(word)[0])

    def _together(self, left: str, right: str) -> int:
        return self._frequency(f"{units(left)[-1]}_{units(right)[0]}")

    def _fit(self, place: int, word: str) -> int:
        """How often `word` stands next to the neighbours of the query's word at `place`."""
        before, after = self._words[max(place - 1, 0) : place], self._words[place + 1 : place + 2]
        return sum(
            [self._together(other, word) for other in before if other not in STOP_WORDS]
            + [self._together(word, other) for other in after if other not in STOP_WORDS]
        )

    def _candidates(self, word: str, edits: int) -> dict[str, int]:
        """The likeliest words within some edits, with how many. First letters are seldom wrong."""
        found = self._vocabulary.spelled_like(word, edits, same_start=True)
        if len(word) > 4 and not any(distance == 1 for _, distance in found):
            found += self._vocabulary.spelled_like(word, 1, same_start=False)
        found.sort(key=lambda item: (item[1], -self._vocabulary.counts[item[0]]))
        return {other: n for other, n in found[:_MAX_CANDIDATES] if units(other) != units(word)}

    def _unknown(self, place: int) -> Repair | None:
        word = self._words[place]
        if len(word) < 4 or self._count(word):
            return None
        guesses: list[tuple[float, list[str]]] = []
        others = self._candidates(word, 1 if len(word) < 6 else 2)
        # A real word is only doubted, which takes evidence from its neighbours.
        for other, edits in () if others and _is_english(word) else others.items():
            if count := self._count(other) or other in self._listed:  # It may have synonyms.
                evidence = math.log(count) + 2 * math.log1p(self._fit(place, other))
                guesses.append((evidence - _EDIT_COST * edits, [other]))
        for cut in range(2, len(word) - 1):
            halves = [word[:cut], word[cut:]]
            known = all(half in self._vocabulary.counts for half in halves)
            if known and (count := self._together(*halves)):
                guesses.append((2 * math.log(count) - _EDIT_COST / 2, halves))
        for other in self._vocabulary.beginning_with(word, 1):  # Unfinished: refrig.
            if count := self._count(other):
                evidence = math.log(count) + 2 * math.log1p(self._fit(place, other))
                guesses.append((evidence - _EDIT_COST, [other]))
        if chinese := self._vocabulary.from_pinyin(word):
            count = min(map(self._vocabulary.counts.__getitem__, chinese))
            guesses.append((math.log1p(count), chinese))
        if not guesses:
            return self._misspelled_translation(place)
        best = max(guesses)[1]
        return Repair(place, place + 1, best, self._rivals(word) if best is chinese else ())

    def _misspelled_translation(self, place: int) -> Repair | None:
        """An everyday English word that records have only in Chinese: sattin."""
        word = self._words[place]
        # Among Chinese words it is a brand, and so may a short one be anywhere.
        if len(word) < 5 or any(map(is_han, self._words)):
            return None
        choices = [other for other in glossed_english() if other[0] == word[0]]
        guesses = [
            (-edits, found[0].records, other)
            for other, edits in spelled_like(word, choices, 1 if len(word) < 8 else 2)
            if (found := self._translator.of_all([other]))
        ]
        if not guesses or _is_english(word):
            return None
        return Repair(place, place + 1, [max(guesses)[2]])

    def _rivals(self, pinyin: str) -> list[str]:
        return self._vocabulary.sounding_like(pinyin)[1:_MAX_HOMOPHONES]

    def _unfinished_code(self, place: int) -> Repair | None:
        """The beginning of a model number. A size is never completed: 20/22 is not 20/220."""
        word = self._words[place]
        if not word[0].isalpha() or all(map(self._frequency, inner_pairs(word))):
            return None
        others = self._vocabulary.beginning_with(word, 1)
        return Repair(place, place + 1, others) if others else None

    def _spaced_pinyin(self, start: int) -> Repair | None:
        """Syllables typed apart: si chou."""
        end = start
        while end < len(self._words) and _is_plain(word := self._words[end]) and len(word) <= 6:
            end += 1
        run = self._words[start:end]
        if len(run) < 2 or all(map(self._together, run, run[1:])):
            return None
        chinese = self._vocabulary.from_pinyin("".join(run))
        return Repair(start, end, chinese, self._rivals("".join(run))) if chinese else None

    def _lacks_pair(self, text: str) -> bool:
        return not all(map(self._together, text, text[1:]))

    def _homophone(self, start: int) -> Repair | None:
        """One wrong character with the right sound, as input methods make them.

        The slip breaks a word in pieces, so the next word is tried with this one. A real word is
        never replaced: it is not a slip just because this collection lacks it.
        """
        for end in (start + 1, start + 2):
            pieces = self._words[start:end]
            if end > len(self._words) or not is_han(pieces[-1]):
                break
            text = "".join(pieces)
            doubtful = "".join(
                "-" * len(piece) if self._is_real(piece) else piece for piece in pieces
            )
            guesses = [
                (len(other), self._vocabulary.counts[other], left, other)
                for place, character in enumerate(doubtful)
                if character != "-" and self._stands_alone(text, place)
                for left in range(max(place - 3, 0), place + 1)
                for right in range(max(place + 1, left + 2), min(left + 4, len(text)) + 1)
                if end == start + 1 or (left, right) == (0, len(text))
                for other in self._vocabulary.one_homophone_away(text[left:right], place - left)
            ]
            if guesses:
                length, _, left, other = max(guesses)
                mended = [text[:left], other, text[left + length :]]
                return Repair(start, end, list(filter(None, mended)))
        return None

    def _is_real(self, word: str) -> bool:
        return len(word) > 1 and (word in self._listed or bool(rjieba.has_word(word)))

    def _stands_alone(self, text: str, place: int) -> bool:
        """Whether no record has the character beside either of its neighbours here."""
        around = text[max(place - 1, 0) : place + 2]
        return len(around) > 1 and not any(map(self._together, around, around[1:]))
