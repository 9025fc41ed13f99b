"""Joins the labels that shops use for the same thing, where the glossary does not know them."""

from collections.abc import Iterable
from itertools import product

from index.facets.labels import alike_meanings, lexicon, parts_of
from index.facets.spellings import ValueSpeller, spelling_key
from index.facets.usage import Usage
from index.facets.values import dimension_of
from tussah_core.topic.categories import CATEGORY
from tussah_core.trade.units import SPELLINGS

_COMPARED_VALUES = 30
# Counts this small are shared by all kinds of things.
_SMALL_NUMBERS = frozenset("012345")


def merged(
    usages: Iterable[Usage], speller: ValueSpeller, joined: Iterable[set[str]]
) -> list[Usage]:
    """Each joins the first before it that means the same. `joined` holds earlier merges."""
    alike = [*alike_meanings(), *joined]
    found: list[Usage] = []
    for usage in usages:
        for place, earlier in enumerate(found):
            if _may_join(earlier, usage) and _mean_the_same(earlier, usage, speller, alike):
                found[place] = earlier + usage
                break
        else:
            found.append(usage)
    return found


def _may_join(one: Usage, other: Usage) -> bool:
    if CATEGORY in (one.meanings[0], other.meanings[0]) or one.is_numeric != other.is_numeric:
        return False
    if (
        len({dimension_of(u) for each in (one, other) for u in each.units[:1] if u in SPELLINGS})
        > 1
    ):
        return False
    # A product that has both tells them apart, as it does a colour and a lining's colour.
    both = one.stated.keys() & other.stated.keys()
    differing = sum(one.keys.get(n, set()).isdisjoint(other.keys.get(n, ())) for n in both)
    return 5 * differing <= len(both)


def _mean_the_same(one: Usage, other: Usage, speller: ValueSpeller, alike: list[set[str]]) -> bool:
    if any(row & {*one.meanings} and row & {*other.meanings} for row in alike):
        return True
    if one.is_known and other.is_known:
        return False
    labels = list(product(one.labels, other.labels))
    translated = one.scripts != other.scripts
    if translated and any(speller.translates(a, b) or speller.translates(b, a) for a, b in labels):
        return True
    shared = one.counts.keys() & other.counts.keys()
    for a, b in () if one.is_numeric else ((one, other), (other, one)):
        for value in a.spellings[:_COMPARED_VALUES]:
            senses = speller.in_english(value) if translated else ()
            shared |= b.counts.keys() & [speller.short_key(value), *senses]
    fewest = min(len(one.counts), len(other.counts))
    if one.is_numeric:
        # Lengths and widths have the same numbers, so only a translation is worth the risk.
        telling = len(shared - _SMALL_NUMBERS)
        return translated and telling >= 3 and telling >= 0.6 * fewest
    if any(parts_of(a) <= parts_of(b) or parts_of(b) <= parts_of(a) for a, b in labels):
        return 3 * len(shared) >= fewest > 0
    telling = len(shared - set(map(spelling_key, lexicon()["grades"])))
    return telling >= 2 and 2 * telling >= fewest
