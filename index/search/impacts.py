"""A record's terms, and what each counts for."""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from index.engines.protocol import MAX_IMPACT, WORD, Impacts
from index.search.codes import CODE, code_terms
from index.search.terms import CHINESE, ENGLISH, all_units, inner_pairs, pairs, size_pairs, units
from tussah_core.text.han import has_han, is_han
from tussah_core.text.stop_words import STOP_WORDS
from tussah_core.topic.analyzer import Analyzer

BREAK = "|"  # No phrase crosses it.
_SHORT = 30

# A record's name, details, text and SKUs, and whether it is a product.
Texts = tuple[str, list[str], str, list[str], bool]
# A document's terms and its sequence.
Terms = tuple[Impacts, str]


class _Part(NamedTuple):
    """BM25's term-frequency curve for one part of a record.

    The usual length is a constant, so that a document's impacts never depend on the others.
    """

    most: int
    k1: float
    b: float
    usual_length: int
    # What a repeat counts for. A name says little more by saying a word twice.
    repeat: float


_NAME = _Part(most=180, k1=0.6, b=0.3, usual_length=16, repeat=0.3)
_SPECS = _Part(most=40, k1=0.6, b=0.3, usual_length=40, repeat=0.3)
_TEXT = _Part(most=35, k1=1.2, b=0.6, usual_length=300, repeat=1)
_CODE_IMPACT = 20
# An article has more room to repeat a word, and buyers mostly want the product.
_LOWERED = [math.ceil(0.8 * impact) for impact in range(MAX_IMPACT + 1)]


@lru_cache(50_000)
def _impact(part: _Part, length: int, count: int) -> int:
    frequency = 1 + (count - 1) * part.repeat
    damping = part.k1 * (1 - part.b + part.b * length / part.usual_length)
    return max(1, round(part.most * frequency / (frequency + damping)))


def _impacts(part: _Part, terms: Sequence[str], length: int) -> dict[str, int]:
    impacts = dict.fromkeys(terms, _impact(part, length, 1))
    if len(impacts) < len(terms):
        for term, count in Counter(terms).items():
            if count > 1:
                impacts[term] = _impact(part, length, count)
    return impacts


def _add(impacts: dict[str, int], more: dict[str, int]) -> None:
    for term in impacts.keys() & more.keys():
        more[term] += impacts[term]
    impacts |= more


def _text_pairs(words: Sequence[str]) -> list[str]:
    """The pairs that could be inside a word of a query.

    Indexing every pair of running text would cost several times as much.
    """
    found = list(chain.from_iterable(map(inner_pairs, words)))
    found += [
        f"{units(left)[-1]}_{units(right)[0]}"
        for left, right in pairwise(words)
        if (len(left) == 1 or len(right) == 1 or left[-1].isdecimal() or right[0].isdecimal())
        and (is_han(left) == is_han(right) or left[-1].isdecimal())
        and left not in STOP_WORDS
        and right not in STOP_WORDS
    ]
    return found


class TermMaker:
    def __init__(self, analyzer: Analyzer) -> None:
        self._words = analyzer.written_words
        # Brands, colours and the like repeat from record to record.
        self._analyze_short = lru_cache(10_000)(self._analyze_detail)

    def __call__(self, batch: Sequence[Texts]) -> list[Terms]:
        return [self.terms(*texts) for texts in batch]

    def terms(
        self, name: str, details: list[str], text: str, codes: list[str], is_product: bool
    ) -> Terms:
        words = self._words(name)
        sequence = all_units(words)
        terms = sequence + pairs(sequence) + [WORD + word for word in words if len(word) > 1]
        impacts = _impacts(_NAME, terms + size_pairs(sequence), len(sequence))
        sequence.append(BREAK)
        if details:
            terms, start = [], len(sequence)
            for detail in details:
                analyze = self._analyze_short if len(detail) < _SHORT else self._analyze_detail
                its_terms, its_units = analyze(detail)
                terms += its_terms
                sequence += its_units
            _add(impacts, _impacts(_SPECS, terms, len(sequence) - start))
        if text:
            words = self._words(text)
            running = all_units(words)
            _add(impacts, _impacts(_TEXT, running + _text_pairs(words), len(running)))
            sequence += running
        for code in codes:
            runs = code_terms(code)
            impacts |= dict.fromkeys([CODE, *runs], _CODE_IMPACT)
            sequence += [BREAK, *runs]
        for each in filter(None, (name, text)):
            impacts[CHINESE if has_han(each) else ENGLISH] = 1
        if CHINESE not in impacts and any(map(has_han, details)):
            impacts[CHINESE] = 1
        if not is_product:
            impacts = dict(zip(impacts, map(_LOWERED.__getitem__, impacts.values()), strict=True))
        return Impacts.of(impacts), f" {' '.join(sequence)} "

    def _analyze_detail(self, detail: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        words = self._words(detail)
        sequence = all_units(words)
        spelled = [WORD + word for word in words if len(word) > 1 and word.isalpha()]
        terms = sequence + pairs(sequence) + size_pairs(sequence) + spelled
        # Thousands of shops' names share a few words.
        return tuple(map(sys.intern, terms)), (*sequence, BREAK)
