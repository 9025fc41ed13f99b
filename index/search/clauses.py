"""Weighs a query's words and writes them as clauses for an engine."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from index.engines.protocol import WORD, Clause, Snapshot, Term
from index.search.terms import STOP_WORDS, all_units, inner_pairs, pairs, units
from topics.text import is_han

# Weights beside a unit's 1: of two units side by side, and of a word in the very form typed.
PAIR_WEIGHT = 0.25
FORM_WEIGHT = 0.15
# Of a synonym or correction, beside the word that it stands for.
ALTERNATIVE_WEIGHT = 0.9
# Below 1, a rare word counts for less than BM25 has it. A product must be the thing asked for,
# and the word for the thing is usually the commonest in the query.
IDF_POWER = 0.8
# The part of a word's share that needs its units to be side by side.
TOGETHER_SHARE = 0.2
WEIGHT_SCALE = 100
_SHARE_SCALE = 6

Option = tuple[Term, ...]


def share_of(clause: Clause) -> int:
    return sum(term.share for term in clause.options[0])


def _divide(share: int, proportions: Sequence[float]) -> list[int]:
    """Whole parts that add up to `share`, none of them zero if there is enough to go round."""
    least = 1 if share >= len(proportions) else 0
    scale = (share - least * len(proportions)) / sum(proportions)
    parts = [least + int(proportion * scale) for proportion in proportions]
    parts[-1] += share - sum(parts)
    return parts


class Weigher:
    """Makes the clauses of one query, asking the engine about each term once."""

    def __init__(self, snapshot: Snapshot, emphasis: Mapping[str, float]) -> None:
        self._snapshot = snapshot
        self._emphasis = emphasis
        self._frequencies: dict[str, int] = {}

    def look_up(self, terms: Iterable[str]) -> None:
        """Ask about many terms in one go, which matters when the engine is a server."""
        if new := {term for term in terms if term not in self._frequencies}:
            self._frequencies |= self._snapshot.frequencies(new)

    def prepare(self, words: Sequence[str]) -> None:
        sequence = all_units(words)
        self.look_up([*sequence, *pairs(sequence)])

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            self.look_up([term])
        return self._frequencies[term]

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency, or 0 for a term that no document has."""
        count = self.frequency(term)
        if not count:
            return 0
        return math.log(1 + (self._snapshot.size - count + 0.5) / (count + 0.5)) ** IDF_POWER  # type: ignore[no-any-return]

    def _weight(self, term: str, factor: float) -> int:
        return math.ceil(WEIGHT_SCALE * factor * self.rarity(term))

    def share(self, words: Sequence[str]) -> int:
        """How much of a query the words are. It grows with rarity, but every unit counts."""
        return sum(round(_SHARE_SCALE * (2 + self.rarity(unit))) for unit in all_units(words))

    def _weights(self, words: Sequence[str], factor: float = 1) -> dict[str, int]:
        weights = {}
        for word in words:
            its_units = units(word)
            scale = factor
            if self._emphasis:
                scale *= self._emphasis.get(word if is_han(word) else its_units[0], 1)
            for unit in its_units:
                weights[unit] = self._weight(unit, scale)
            for pair in inner_pairs(word):
                weights[pair] = self._weight(pair, scale * PAIR_WEIGHT)
            if len(its_units) == 1 and len(word) > 2 and word.isalpha():
                weights[WORD + word] = self._weight(its_units[0], scale * FORM_WEIGHT)
        return weights

    def typed(self, words: Sequence[str], share: int) -> Option:
        """The words in any order. Part of them gains part of the share."""
        parts = {unit: 2 + self.rarity(unit) for unit in all_units(words)}
        for word in words:
            if together := inner_pairs(word):
                whole = sum(parts[unit] for unit in units(word))
                each = whole * TOGETHER_SHARE / (1 - TOGETHER_SHARE) / len(together)
                parts |= dict.fromkeys(together, each)
        shares = dict(zip(parts, _divide(share, list(parts.values())), strict=True))
        weights = self._weights(words)
        return tuple(Term(text, shares.get(text, 0), weight) for text, weight in weights.items())

    def phrase(self, words: Sequence[str], share: int, factor: float = 1) -> Option:
        """The words exactly in this order, or no share at all."""
        sequence = all_units(words)
        weights = self._weights(words, factor)
        weights |= {pair: self._weight(pair, factor * PAIR_WEIGHT) for pair in pairs(sequence)}
        scoring = (Term(text, 0, weight) for text, weight in weights.items())
        return Term(" ".join(sequence), share, 0), *scoring

    def alternative(
        self, words: Sequence[str], instead_of: Sequence[str], share: int, clauses: int
    ) -> Option:
        """Other words for some of the query's, as an option in each of their `clauses`."""
        own = sum(self._weights(words).values())
        known = all(map(self.frequency, all_units(instead_of)))
        worth = sum(self._weights(instead_of).values()) if known else own
        factor = ALTERNATIVE_WEIGHT * worth / max(own, 1) / clauses
        if len(words) > 1 or not inner_pairs(words[0]):
            return self.phrase(words, share, factor)
        together = dict.fromkeys(inner_pairs(words[0]), 1)
        shares = dict(zip(together, _divide(share, list(together.values())), strict=True))
        weights = self._weights(words, factor)
        return tuple(Term(text, shares.get(text, 0), weight) for text, weight in weights.items())

    def neighbours(self, words: Sequence[str]) -> Clause:
        """The bonus for words that stand together as they do in the query."""
        joints = dict.fromkeys(f"{units(a)[-1]}_{units(b)[0]}" for a, b in pairwise(words))
        self.look_up(joints)
        return Clause((tuple(Term(pair, 0, self._weight(pair, PAIR_WEIGHT)) for pair in joints),))


def is_optional(word: str, words: Sequence[str]) -> bool:
    return word in STOP_WORDS and not STOP_WORDS.issuperset(words)
