"""Weighs translations, and adds them to the clauses of the words that they translate.

A word scores by its best translation alone, since adding them up ranked no better.
"""

import math
from collections.abc import Sequence
from heapq import nlargest
from itertools import product

from index.engines.protocol import WORD, Clause, Term
from index.search.clauses import (
    ALTERNATIVE_WEIGHT,
    WEIGHT_SCALE,
    ClauseBuilder,
    Option,
    divide,
    make_option,
    rarity,
    share_for,
)
from index.search.terms import all_units, pairs, telling_terms, translation_terms, units
from index.search.translation import SURE, Translation, TranslationOption

# Of a certain translation, beside the word that was typed. It is below a synonym's, since the
# topic's words come first.
TRANSLATION_WEIGHT = 0.6
# The part of its word's share that a translation has if it is not sure.
UNSURE_SHARE = 0.7
# A word that records mostly have in the other language weighs more, or else its translations would
# count for less than the numbers and brands beside it.
FOREIGN_WEIGHT = 1.5
# An English query ends with the thing that is wanted, whose translation is the safest.
LAST_WEIGHT = 1.15
# Of translations that stand side by side, beside their own weight.
TOGETHER_WEIGHT = 0.25
_MOST_JOINED = 5
_MOST_JOINTS = 6


def weight_of(option: Option) -> int:
    return sum(term.weight for term in option if not term.text.startswith(WORD))


def foreign_worth(
    builder: ClauseBuilder,
    size: int,
    query: Sequence[str],
    place: int,
    foreign: Sequence[Translation],
) -> tuple[int, float] | None:
    """The share and weight of a word that more records have in the other language than as typed.

    A word is not rare, and so important, just because few records are in its language.
    """
    word = query[place]
    own = min(map(builder.frequency, telling_terms((word,))))
    translated = sum(each.records * each.likelihood**2 for each in foreign)
    if own >= translated:
        return None
    its = rarity(own + translated, size)
    weight = WEIGHT_SCALE * FOREIGN_WEIGHT * builder.emphasis(word) * its
    is_last = place == len(query) - 1 and word.isascii()
    return share_for([its]), weight * (LAST_WEIGHT if is_last else 1)


def reweighed(options: Sequence[Option], weight: float) -> list[Option]:
    """A word as typed and then its synonyms, for a word of this weight."""
    scaled = []
    for option, factor in zip(options, [1] + [ALTERNATIVE_WEIGHT] * len(options), strict=False):
        terms = [term for term in option if " " not in term.text and not term.text.startswith(WORD)]
        # The terms that no record has do not pass their weight on to the rest.
        present = sum(term.weight > 0 for term in terms) / len(terms)
        scale = factor * weight * present / max(weight_of(option), 1)
        scaled.append(tuple([Term(t.text, t.share, math.ceil(scale * t.weight)) for t in option]))
    return scaled


def translated(translation: Translation | TranslationOption, share: int, weight: float) -> Option:
    """The words in any order. One character of a longer word gains nothing."""
    words, likelihood = translation.words, translation.likelihood
    terms = telling_terms(words)
    weight *= TRANSLATION_WEIGHT * math.sqrt(likelihood)
    weights = dict.fromkeys(terms, math.ceil(weight / len(terms)))
    if len(words) > 1 and words[0].isascii():
        joints = pairs(all_units(words))
        weights = dict.fromkeys(joints, math.ceil(weight * TOGETHER_WEIGHT / len(joints))) | weights
    share = share if likelihood >= SURE else int(share * UNSURE_SHARE)
    shares = divide(share, dict.fromkeys(translation_terms(words), 1))
    return make_option(shares, dict.fromkeys(shares, 0) | weights)


def translated_neighbours(
    builder: ClauseBuilder, translations: Sequence[Translation], place: int, weight: float
) -> Clause | None:
    """The bonus for translations that stand together as the words on both sides of `place` do."""
    before = [each for each in translations if each.end == place][:_MOST_JOINED]
    after = [each for each in translations if each.start == place][:_MOST_JOINED]
    joints: dict[str, float] = {}
    for one, other in product(before, after):
        # A Chinese query may name the thing first, where an English name never does.
        for left, right in [(one, other), (other, one)][: 1 + one.words[0].isascii()]:
            joint = f"{units(left.words[-1])[-1]}_{units(right.words[0])[0]}"
            joints[joint] = max(joints.get(joint, 0), one.likelihood * other.likelihood)
    builder.look_up(joints)
    used = nlargest(_MOST_JOINTS, filter(builder.frequency, joints), key=joints.__getitem__)
    scale = weight * TOGETHER_WEIGHT
    options = tuple((Term(joint, 0, math.ceil(scale * joints[joint])),) for joint in used)
    return Clause(options) if options else None
