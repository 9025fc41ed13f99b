"""Weighs a query's words and writes them as clauses for an engine."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from index.engines.protocol import WORD, Clause, Snapshot, Term
from index.search.terms import all_units, inner_pairs, pairs, units
from tussah_core.text.stop_words import STOP_WORDS
from tussah_core.text.words import stem

# Weights beside a unit's 1: of two units side by side, and of a word in the very form typed.
PAIR_WEIGHT = 0.25
FORM_WEIGHT = 0.15
# Of a synonym, beside the word that was typed.
ALTERNATIVE_WEIGHT = 0.65
# Below 1, a rare word counts for less than BM25 has it. A product must be the thing asked for,
# and the word for the thing is usually the commonest in the query.
IDF_POWER = 0.8
# The part of a word's share that needs its units to be side by side.
TOGETHER_SHARE = 0.2
WEIGHT_SCALE = 100
_SHARE_SCALE = 6
_BASE_SHARE = 2
_REMEMBERED_TERMS = 50_000

Option = tuple[Term, ...]


def share_of(clause: Clause) -> int:
    return sum([term.share for term in clause.options[0]])


def rarity(count: float, size: int) -> float:
    """BM25's inverse document frequency, for what `count` of `size` documents have."""
    return math.pow(math.log(1 + (max(size - count, 0) + 0.5) / (count + 0.5)), IDF_POWER)


def share_for(rarities: Sequence[float]) -> int:
    """How much of a query some units are. It grows with rarity, but every unit counts."""
    return round(_SHARE_SCALE * (_BASE_SHARE * len(rarities) + sum(rarities)))


def divide(share: int, proportions: Mapping[str, float]) -> dict[str, int]:
    """Whole parts that add up to `share`, none of them zero if there is enough to go round."""
    least = 1 if share >= len(proportions) else 0
    scale = (share - least * len(proportions)) / sum(proportions.values())
    parts = {term: least + int(proportion * scale) for term, proportion in proportions.items()}
    parts[next(reversed(parts))] += share - sum(parts.values())
    return parts


def make_option(shares: Mapping[str, int], weights: Mapping[str, int]) -> Option:
    return tuple([Term(text, shares.get(text, 0), weight) for text, weight in weights.items()])


class _Known(NamedTuple):
    """What has been worked out for one snapshot. Different queries share most of their words."""

    frequencies: dict[str, int]
    # It is 0 for a term that no document has.
    rarities: dict[str, float]
    plain: dict[str, Clause]


_known: WeakKeyDictionary[Snapshot, _Known] = WeakKeyDictionary()


class ClauseBuilder:
    """Makes the clauses of one query."""

    def __init__(self, snapshot: Snapshot, emphasis: Mapping[str, float]) -> None:
        self._snapshot = snapshot
        self._emphasis = emphasis
        known = _known.get(snapshot)
        if known is None or len(known.frequencies) > _REMEMBERED_TERMS:
            known = _known[snapshot] = _Known({}, {}, {})
        self._frequencies, self._rarities, self._plain = known

    def look_up(self, terms: Iterable[str]) -> None:
        """Ask about many terms in one go, which matters when the engine is a server."""
        if new := set(terms).difference(self._frequencies):
            size = self._snapshot.size
            for term, count in self._snapshot.frequencies(new).items():
                self._rarities[term] = rarity(count, size) if count else 0
                self._frequencies[term] = count  # Last, since other threads go by it.

    def prepare(self, phrasings: Iterable[Sequence[str]]) -> None:
        """Look up some runs of words, as they must be before they are weighed."""
        sequences = list(map(all_units, phrasings))
        self.look_up(chain(*sequences, *map(pairs, sequences)))

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            self.look_up([term])
        return self._frequencies[term]

    def share(self, words: Sequence[str]) -> int:
        return share_for([self._rarities[unit] for word in words for unit in units(word)])

    def emphasis(self, word: str) -> float:
        return self._emphasis.get(stem(word), 1)

    def _weights(self, words: Sequence[str], factor: float = 1) -> dict[str, int]:
        rarities, weights = self._rarities, {}
        for word in words:
            its_units, scale = units(word), WEIGHT_SCALE * factor
            if self._emphasis:
                scale *= self.emphasis(word)
            for unit in its_units:
                weights[unit] = math.ceil(scale * rarities[unit])
            for pair in inner_pairs(word):
                weights[pair] = math.ceil(scale * PAIR_WEIGHT * rarities[pair])
            if len(its_units) == 1 and len(word) > 2 and word.isalpha():
                weights[WORD + word] = math.ceil(scale * FORM_WEIGHT * rarities[its_units[0]])
        return weights

    def _pair_weights(self, joints: Iterable[str], factor: float = 1) -> dict[str, int]:
        scale = WEIGHT_SCALE * PAIR_WEIGHT * factor
        return {pair: math.ceil(scale * self._rarities[pair]) for pair in joints}

    def typed(self, words: Sequence[str], share: int) -> Option:
        """The words in any order. Part of them gains part of the share."""
        parts = {}
        for word in words:
            whole = 0.0
            for unit in units(word):
                parts[unit] = _BASE_SHARE + self._rarities[unit]
                whole += parts[unit]
            together = inner_pairs(word)
            for pair in together:
                parts[pair] = whole * TOGETHER_SHARE / (1 - TOGETHER_SHARE) / len(together)
        return make_option(divide(share, parts), self._weights(words))

    def plain(self, word: str) -> Clause:
        """The clause of a word that has no other way to be said, as most have not."""
        usual = not self._emphasis or self.emphasis(word) == 1
        if not (usual and (clause := self._plain.get(word))):
            clause = Clause((self.typed([word], self.share([word])),))
            if usual:
                self._plain[word] = clause
        return clause

    def beside(self, word: str, following: str, share: int) -> Option:
        """The word, but only where another follows it."""
        joint = f"{units(word)[-1]}_{units(following)[0]}"
        return make_option({joint: share}, {joint: 0} | self._weights([word]))

    def phrase(self, words: Sequence[str], share: int, factor: float = 1) -> Option:
        """The words exactly in this order, or no share at all."""
        sequence = all_units(words)
        weights = self._weights(words, factor)
        weights |= self._pair_weights(pairs(sequence), factor)
        phrase = " ".join(sequence)
        return make_option({phrase: share}, {phrase: 0} | weights)

    def alternative(
        self, words: Sequence[str], instead_of: Sequence[str], share: int, clauses: int
    ) -> Option:
        """Other words for some of the query's, as an option in each of their `clauses`."""
        own = sum(self._weights(words).values())
        typed_weight = sum(self._weights(instead_of).values())
        factor = (
            (1 if words is instead_of else ALTERNATIVE_WEIGHT)
            * typed_weight
            / max(own, 1)
            / clauses
        )
        if len(words) > 1 or not inner_pairs(words[0]):
            return self.phrase(words, share, factor)
        shares = divide(share, dict.fromkeys(inner_pairs(words[0]), 1))
        return make_option(shares, self._weights(words, factor))

    def neighbours(self, words: Sequence[str]) -> Clause:
        """The bonus for words that stand together as they do in the query."""
        joints = [f"{units(left)[-1]}_{units(right)[0]}" for left, right in pairwise(words)]
        self.look_up(joints)
        return Clause((make_option({}, self._pair_weights(joints)),))


def is_optional(word: str, words: Sequence[str]) -> bool:
    return word in STOP_WORDS and not STOP_WORDS.issuperset(words)
