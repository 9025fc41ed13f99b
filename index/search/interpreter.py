"""Decides what a query matches: every word if that finds enough, and otherwise the next best.

Filters play no part here, so that choosing a facet value never changes what the words mean.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from index.engines.protocol import Clause, Match, Snapshot, Term
from index.search.clauses import Weigher, is_optional, share_of
from index.search.spelling import Speller
from index.search.syntax import Query, Text
from index.search.terms import STOP_WORDS, all_units, units
from index.search.vocabulary import Vocabulary
from index.search.wording import Alternative, Wording
from topics.text import is_han, normalize_in_place

# A partial match has at least these parts of the whole query's share, and of the best match's.
LEAST_OF_QUERY = 0.3
LEAST_OF_BEST = 0.5
# Matches nearly as full as the last one needed come along, and their scores decide.
SLACK = 0.95
_NOTHING = Match((Clause(((Term("|", 1, 0),),)),), 1)


def enough_for(size: int) -> int:
    """How many results are not too few. In a small collection, one is a full answer."""
    return max(1, min(10, size // 200))


@dataclass(slots=True)
class Interpretation:
    match: Match
    # What each clause stands for, to explain scores.
    labels: list[str] = field(default_factory=list)
    # All the words that may have matched, to highlight.
    words: list[str] = field(default_factory=list)
    relaxed: bool = False
    corrected: str | None = None
    did_you_mean: str | None = None


class Interpreter:
    """Reads one query."""

    def __init__(
        self,
        query: Query,
        snapshot: Snapshot,
        wording: Wording,
        emphasis: Mapping[str, float],
    ) -> None:
        self._snapshot = snapshot
        self._wording = wording
        self._weigher = Weigher(snapshot, emphasis)
        self._has_text = bool(query.groups)
        self._words: list[str] = []
        self._special: list[list[tuple[Text, list[str]]]] = []
        for group in query.groups:
            cut = [(part, words) for part in group if (words := wording.words(part.text))]
            if len(cut) == 1 and not cut[0][0].quoted:
                self._words += cut[0][1]
            elif cut:
                self._special.append(cut)
        excluded = (all_units(wording.words(text)) for text in query.excluded)
        self._excluded = tuple(" ".join(sequence) for sequence in excluded if sequence)

    def exactly(self, repairs: Sequence[Alternative] = ()) -> Interpretation:
        """Every word must match."""
        if not self._words and not self._special:
            return Interpretation(_NOTHING if self._has_text else Match(excluded=self._excluded))
        words, weigher = self._words, self._weigher
        weigher.prepare(words)
        mended = _mended(words, repairs)
        alternatives = [*repairs, *self._wording.synonyms(words), *self._joined()]
        for start, end, other in repairs:
            found = self._wording.synonyms(other)
            alternatives += [
                Alternative(start, end, a.words) for a in found if a.end - a.start == len(other)
            ]
        clauses, labels, searched = [], [], []
        for place, word in enumerate(words):
            others = [a for a in alternatives if a.start <= place < a.end]
            if is_optional(word, words) or (not others and word in words[:place]):
                continue
            clauses.append(self._word_clause(word, others))
            labels.append(word)
            searched += [word, *(part for other in others for part in other.words)]
        for group in self._special:
            clauses.append(self._special_clause(group, searched))
            labels.append(" OR ".join(part.text for part, _ in group))
        whole = sum(map(share_of, clauses))
        if len(mended) > 1:
            clauses.append(weigher.neighbours(mended))
            labels.append(" ".join(mended))
        return Interpretation(Match(tuple(clauses), whole, self._excluded), labels, searched)

    def generously(
        self, typed: str, vocabulary: Callable[[], Vocabulary], enough: int
    ) -> Interpretation:
        """Every word if that finds enough. Otherwise mend the spelling, and then ask for less."""
        reading = self.exactly()
        if not self._words:
            return reading
        shares = self._best_shares(reading, enough)
        found = shares.count(reading.match.min_share)
        if found == enough:
            return reading
        if not found:
            speller = Speller(vocabulary(), self._weigher, self._wording.listed, self._words)
            reading, shares = self._mend(typed, speller, reading, shares, enough)
        if shares:
            needed = max(int(SLACK * shares[-1]), int(LEAST_OF_BEST * shares[0]))
            whole = reading.match.min_share
            if any(needed <= share < whole for share in shares):
                least = max(needed, self._least_share(reading.match))
                reading.match = reading.match._replace(min_share=least)
                reading.relaxed = True
        return reading

    def _mend(
        self, typed: str, speller: Speller, reading: Interpretation, shares: list[int], enough: int
    ) -> tuple[Interpretation, list[int]]:
        repairs = speller.repairs()
        if repairs:
            mended = self.exactly(repairs)
            if its_shares := self._best_shares(mended, enough):
                reading, shares = mended, its_shares
                reading.corrected = _rewritten(typed, self._words, repairs)
        if reading.match.min_share in shares:
            return reading, shares
        taken = {place for repair in repairs for place in range(repair.start, repair.end)}
        doubts = speller.doubts() if shares else speller.same_sounds()
        for doubt in (doubt for doubt in doubts if doubt.start not in taken):
            other = self.exactly([*repairs, doubt])
            its_shares = self._best_shares(other, enough)
            if other.match.min_share in its_shares:
                text = _rewritten(typed, self._words, [*repairs, doubt])
                if is_han(self._words[doubt.start]):
                    reading.did_you_mean = text
                    break
                other.corrected = text
                return other, its_shares
        return reading, shares

    def _best_shares(self, reading: Interpretation, count: int) -> list[int]:
        loosest = reading.match._replace(min_share=self._least_share(reading.match))
        return self._snapshot.best_shares(loosest, count)

    def _least_share(self, match: Match) -> int:
        """Never so little that one character of a word would do."""
        least = int(LEAST_OF_QUERY * match.min_share)
        for clause in match.clauses:
            counted = [term.share for term in clause.options[0] if term.share]
            if len(counted) > 1:
                least = max(least, max(counted) + 1)
        return max(least, 1)

    def _joined(self) -> list[Alternative]:
        """Two words that some write as one: back splash."""
        return [
            Alternative(place, place + 2, [left + right])
            for place, (left, right) in enumerate(pairwise(self._words))
            if (left + right).isascii()
            and (left + right).isalpha()
            and STOP_WORDS.isdisjoint((left, right))
            and self._weigher.frequency(units(left + right)[0])
        ]

    def _word_clause(self, word: str, others: Sequence[Alternative]) -> Clause:
        weigher = self._weigher
        share = weigher.share([word])
        if others and not all(map(weigher.frequency, units(word))):
            first = others[0]
            share = max(share, weigher.share(first.words) // (first.end - first.start))
        options = [weigher.typed([word], share)]
        for start, end, words in others:
            options.append(weigher.alternative(words, self._words[start:end], share, end - start))
        return Clause(tuple(options))

    def _special_clause(self, group: list[tuple[Text, list[str]]], searched: list[str]) -> Clause:
        """A phrase, or texts joined by OR. The user was precise, so it is never relaxed."""
        weigher = self._weigher
        share = max(weigher.share(words) for _, words in group)
        options = []
        for part, words in group:
            weigher.prepare(words)
            options.append((weigher.phrase if part.quoted else weigher.typed)(words, share))
            searched += words
            for start, end, other in () if part.quoted else self._wording.synonyms(words):
                if end - start == len(words):
                    options.append(weigher.alternative(other, words, share, 1))
                else:
                    options.append(weigher.typed([*words[:start], *other, *words[end:]], share))
                searched += other
        return Clause(tuple(options), required=share)


def _mended(words: Sequence[str], repairs: Sequence[Alternative]) -> list[str]:
    mended = list(words)
    for start, end, other in sorted(repairs, reverse=True):
        mended[start:end] = other
    return mended


def _rewritten(typed: str, words: Sequence[str], repairs: Sequence[Alternative]) -> str:
    """The query as typed, operators and all, with the repairs made."""
    for start, end, other in repairs:
        pattern = r"\W*".join(map(re.escape, words[start:end]))
        if found := re.search(f"(?<![a-z]){pattern}(?![a-z])", normalize_in_place(typed)):
            text = ("" if is_han(other[0]) else " ").join(other)
            typed = typed[: found.start()] + text + typed[found.end() :]
    return typed
