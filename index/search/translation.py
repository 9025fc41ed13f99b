"""Chooses, among the dictionary's translations of a query's words, those that records use."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import chain, product
from typing import NamedTuple

from index.search.clauses import ClauseBuilder
from index.search.dictionary import (
    Words,
    glossed_in_chinese,
    in_chinese,
    in_english,
    is_translatable,
)
from index.search.terms import CHINESE, ENGLISH, all_units, pairs, translation_terms
from index.search.vocabulary import Vocabulary
from tussah_core.text.han import is_han
from tussah_core.text.stop_words import STOP_WORDS

# A translation that is less likely than this makes only a partial match.
SURE = 0.5
# Factors of the likelihood of a Chinese word's translation piece by piece: always, beside a
# translation of the whole, and for two of its words that no record has side by side.
IN_PIECES, BESIDE_WHOLE, APART = 0.95, 0.5, 0.6
# Of one word of a phrase that the glossary has: a hair tie is not a tie.
IN_PHRASE = 0.49
_MOST_TRANSLATIONS = 10
_MOST_LOOKED_UP = 24
_MOST_FOR_A_PIECE = 3
_MOST_PIECES = 3
_LONGEST_PIECE = 4
_LONGEST_PHRASE = 3
_MAX_WORDS = 12  # A longer query has other words to go by.
_ENDINGS = "型式款用子色形"  # They add nothing that an English name would say.
# Translating takes time, which a large collection's few strays in another language are not worth.
_FEW_RECORDS, _LEAST_PART = 5000, 0.005


class TranslationOption(NamedTuple):
    words: Words
    likelihood: float
    # How many records have the words, at most.
    records: int


class Translation(NamedTuple):
    """Words of the other language for a query's words from `start` up to `end`."""

    start: int
    end: int
    words: Words
    likelihood: float
    records: int


class Translator:
    """Translates for one query."""

    def __init__(
        self, builder: ClauseBuilder, size: int, vocabulary: Callable[[], Vocabulary]
    ) -> None:
        self._builder, self._vocabulary = builder, vocabulary
        self._records = {term: builder.frequency(term) for term in (CHINESE, ENGLISH)}
        # How many records a language needs for words to be translated into it.
        self.least: float = 1 if size < _FEW_RECORDS else size * _LEAST_PART

    @property
    def passes_over_records(self) -> bool:
        return any(0 < count < self.least for count in self._records.values())

    def translations(self, words: Sequence[str]) -> list[Translation]:
        found: list[Translation] = []
        words, phrases = words[:_MAX_WORDS], []
        for start, word in enumerate(words):
            chinese = is_han(word)
            if self._records[ENGLISH if chinese else CHINESE] < self.least:
                continue
            if not is_translatable(word):
                continue
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                if (last := words[end - 1]) in STOP_WORDS:
                    continue
                if is_han(last) != chinese or not is_translatable(last):
                    break
                span = tuple(each for each in words[start:end] if each not in STOP_WORDS)
                if chinese:
                    its = self._english(span)
                elif any(map(is_han, words)):
                    # Among Chinese words it is a brand, unless it is an everyday word of shops.
                    its = self._in_use(glossed_in_chinese(span))
                else:
                    its = self._chinese(span)
                found += [Translation(start, end, *each) for each in its[:_MOST_TRANSLATIONS]]
                if len(span) > 1 and not chinese and glossed_in_chinese(span):
                    phrases.append((start, end))
        for place, each in enumerate(found if phrases else ()):
            if any(a <= each.start and each.end <= b and (a, b) != each[:2] for a, b in phrases):
                found[place] = each._replace(likelihood=each.likelihood * IN_PHRASE)
        return found

    def of_all(self, words: Sequence[str]) -> list[TranslationOption]:
        """Sure translations of some words together, and failing those, word by word."""
        sure = [each for each in self.translations(words) if each.likelihood >= SURE]

        def spanning(start: int, end: int) -> list[TranslationOption]:
            return [TranslationOption(*each[2:]) for each in sure if each[:2] == (start, end)]

        if (whole := spanning(0, len(words))) or len(words) > _MOST_PIECES:
            return whole
        each_word = (spanning(place, place + 1)[:2] for place in range(len(words)))
        return self._in_use(_combined(list(each_word)))

    def _chinese(self, words: Words) -> list[TranslationOption]:
        whole, partial = in_chinese(words)
        counts = self._vocabulary().counts
        every = {(word,): partial[word] for word in partial if word in counts} | whole

        def promise(words: Words) -> float:
            # The vocabulary has no words of one character, and most of them are common.
            word = words[-1]
            return every[words] * math.log(3 + (counts[word] if len(word) > 1 else len(counts)))

        found = self._in_use({its: every[its] for its in nlargest(_MOST_LOOKED_UP, every, promise)})
        # What finds 灯 has found 吊灯 too.
        texts = [("".join(each.words), each.likelihood) for each in found]
        return [
            each
            for each, (text, likelihood) in zip(found, texts, strict=True)
            if not any(
                other in text and other != text and its >= likelihood for other, its in texts
            )
        ]

    def _english(self, words: Words) -> list[TranslationOption]:
        found = self._in_use(in_english("".join(words)))
        if len(words) > 1 or len(words[0]) == 1:
            return found
        known = {each.words: each.likelihood for each in found}
        factor = IN_PIECES * BESIDE_WHOLE ** max(known.values(), default=0)
        pieced = {its: factor * likelihood for its, likelihood in self._in_pieces(words[0]).items()}
        return self._in_use(pieced | known)

    def _in_pieces(self, word: str) -> dict[Words, float]:
        """吊扇 is 吊 and 扇. A piece with no translation makes the others' less likely."""
        stem = word[0] + word[1:].rstrip(_ENDINGS)
        pieces = list(self._pieces(stem, word))[-_MOST_PIECES:]
        covered = sum(length for length, _ in pieces) / len(stem)
        if covered < 1 and len(pieces) == 1 and pieces[0][0] == 1:
            return {}  # One character of a word is not the word.
        found = _combined([its for _, its in pieces])
        joints = {words: pairs(all_units(words)) for words in found}
        self._builder.look_up(chain.from_iterable(joints.values()))
        return {
            words: covered * found[words] * APART ** [*map(self._builder.frequency, its)].count(0)
            for words, its in joints.items()
        }

    def _pieces(self, text: str, word: str) -> Iterator[tuple[int, list[TranslationOption]]]:
        """The longest pieces of a text, but for `word`, that have translations, with lengths."""
        start = 0
        while start < len(text):
            for length in range(min(len(text) - start, _LONGEST_PIECE), 0, -1):
                piece = text[start : start + length]
                if piece != word and (its := self._in_use(in_english(piece))):
                    yield length, its[:_MOST_FOR_A_PIECE]
                    break
            start += length

    def _in_use(self, likelihoods: Mapping[Words, float]) -> list[TranslationOption]:
        """Those that records have. The likeliest and commonest come first."""
        # Of two spellings of one word, the likelier stays.
        by_terms = {
            translation_terms(its): its for its in sorted(likelihoods, key=likelihoods.__getitem__)
        }
        self._builder.look_up(chain.from_iterable(by_terms))
        found = [
            TranslationOption(words, likelihoods[words], records)
            for terms, words in reversed(by_terms.items())
            if (records := min(map(self._builder.frequency, terms)))
        ]
        return sorted(found, key=lambda each: -(each.likelihood**2) * math.log(3 + each.records))


def _combined(pieces: Sequence[Sequence[TranslationOption]]) -> dict[Words, float]:
    """Each way to take one translation for each piece, with the mean of their likelihoods."""
    return {
        tuple(dict.fromkeys(chain.from_iterable(each.words for each in choice))): (
            sum(each.likelihood for each in choice) / len(choice)
        )
        for choice in (product(*pieces) if pieces else ())
    }
