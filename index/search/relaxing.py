"""When every word as typed finds too little: mend the spelling, and then ask for less.

Filters play no part here, so that choosing a facet value never changes what the words mean.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from index.engines.protocol import Clause, Match, Term
from index.search.interpretation import Interpretation
from index.search.interpreter import Interpreter
from index.search.spelling import Speller
from index.search.synonyms import Repair
from index.search.terms import all_units
from tussah_core.text.han import is_han
from tussah_core.text.words import normalize_in_place

# A partial match has at least these parts of the whole query's share, and of the best match's.
LEAST_OF_QUERY = 0.3
LEAST_OF_BEST = 0.5
# Matches nearly as full as the last one needed come along, and their scores decide.
SLACK = 0.9
# Those hold up to this many words. A sentence has more that a good answer need not have.
SHORT_QUERY = 4
# Chinese queries are full of names that only look like slips, so a repair must prove itself.
LEAST_OF_REPAIRED = 0.75
_A_PAGE = 10


def enough_for(size: int) -> int:
    """How many results are not too few. In a small collection, one is a full answer."""
    return max(1, min(_A_PAGE, size // 200))


class _Trial(NamedTuple):
    reading: Interpretation
    least: int
    # The shares of the best matches that reach `least`.
    shares: list[int]

    @property
    def full_matches(self) -> int:
        return self.shares.count(self.reading.match.min_share)

    @property
    def best(self) -> float:
        """How much of the query the best match has."""
        return self.shares[0] / self.reading.match.min_share if self.shares else 0


class Relaxer:
    def __init__(self, interpreter: Interpreter, typed: str) -> None:
        self._interpreter = interpreter
        self._snapshot = interpreter.snapshot
        self._typed = typed
        self._enough = enough_for(self._snapshot.size)
        self._leniency = max(len(interpreter.words) / SHORT_QUERY, 1)

    def interpret(self) -> Interpretation:
        if not self._interpreter.words:
            return self._interpreter.interpret()
        trial = self._try()
        if trial.full_matches == self._enough:
            return trial.reading
        reading, least, shares = self._mend(trial)
        reading.strict, whole = reading.match, reading.match.min_share
        for loosest in () if shares else self._last_resorts(reading.match):
            if shares := self._snapshot.best_shares(loosest, self._enough):
                reading.match, least = loosest, loosest.min_share
                break
        if not shares and (translator := self._interpreter.translator).passes_over_records:
            translator.least = 1
            if (trial := self._try()).full_matches:
                return trial.reading
        reading.incomplete = not shares or shares[0] < whole
        if shares:
            needed = max(
                least,
                int(SLACK**self._leniency * shares[-1]),
                int(LEAST_OF_BEST / self._leniency * shares[0]),
            )
            if any(needed <= share < whole for share in shares):
                reading.match = reading.match._replace(min_share=needed)
                reading.relaxed = True
                reading.words += reading.unsure
        return reading

    def _last_resorts(self, match: Match) -> Iterator[Match]:
        yield _whole_words_only(match)
        # Among many records, the best with any two units of a longer query are often near enough.
        if self._enough == _A_PAGE and len(all_units(self._interpreter.words)) > 2:
            terms = (t for clause in match.clauses for option in clause.options for t in option)
            yield match._replace(min_share=max(term.share for term in terms) + 1)

    def _try(self, repairs: Sequence[Repair] = ()) -> _Trial:
        reading = self._interpreter.interpret(repairs)
        least = _least_share(reading.match, LEAST_OF_QUERY / self._leniency)
        loosest = reading.match._replace(min_share=least)
        shares = self._snapshot.best_shares(loosest, _A_PAGE)
        # One record with every word may be the answer, but the best of the partial ones is a guess.
        found = shares[:1] == [reading.match.min_share]
        return _Trial(reading, least, shares[: self._enough] if found else shares)

    def _mend(self, trial: _Trial) -> _Trial:
        words = self._interpreter.words
        speller = Speller(self._interpreter)
        repairs = [] if trial.full_matches else speller.repairs()
        if repairs:
            mended = self._try(repairs)
            least = LEAST_OF_REPAIRED if any(map(is_han, words)) else 0
            if mended.shares and mended.best >= least:
                trial = mended
                trial.reading.corrected = _rewritten(self._typed, words, repairs)
                if trial.full_matches:
                    return trial
            else:
                repairs = []
        taken = {place for repair in repairs for place in range(repair.start, repair.end)}
        for doubt in speller.doubts() if trial.shares else speller.same_sounds():
            if doubt.start in taken:
                continue
            other = self._try([*repairs, doubt])
            if other.full_matches > trial.full_matches:
                text = _rewritten(self._typed, words, [*repairs, doubt])
                # What was typed is a real word, or found something: only ask.
                if trial.full_matches or is_han(words[doubt.start]):
                    trial.reading.did_you_mean = text
                    break
                other.reading.corrected = text
                return other
        return trial


def _least_share(match: Match, part: float) -> int:
    """Never so little that one character of a word would do, or the two halves of a pair apart."""
    least = max(int(part * match.min_share), 1)
    for clause in match.clauses:
        counted = [term.share for term in clause.options[0] if term.share]
        if len(counted) > 1 and not clause.required:
            # A word of two units has three terms, and the pair comes last.
            apart = sum(counted[:2]) if len(counted) == 3 else max(counted)
            least = max(least, apart + 1)
    return least


def _whole_words_only(match: Match) -> Match:
    """Any word will do, or any pair of units, but no lone character or number."""

    def counts(term: Term) -> bool:
        return "_" in term.text or " " in term.text or (len(term.text) > 2 and term.text.isalpha())

    def stripped(clause: Clause) -> Clause:
        options = clause.options
        return Clause(
            tuple(tuple(t if counts(t) else t._replace(share=0) for t in o) for o in options)
        )

    clauses = tuple(clause if clause.required else stripped(clause) for clause in match.clauses)
    return Match(clauses, 1, match.excluded)


def _rewritten(typed: str, words: Sequence[str], repairs: Sequence[Repair]) -> str:
    """The query as typed, operators and all, with the repairs made."""
    for start, end, other, _ in repairs:
        pattern = r"\W*".join(map(re.escape, words[start:end]))
        if not is_han(words[start]):
            pattern = f"(?<![a-z]){pattern}(?![a-z])"
        if found := re.search(pattern, normalize_in_place(typed)):
            text = ("" if is_han(other[0]) else " ").join(other)
            typed = typed[: found.start()] + text + typed[found.end() :]
    return typed
