"""What a word may be in the other language, by the glossary and then by CC-CEDICT.

Nothing here depends on a collection, so the answers are kept for the life of the process.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from index.search.terms import all_units, unit_of
from tussah_core.text.cedict import Sense, cedict
from tussah_core.text.glossary import GlossaryRow, glossary
from tussah_core.text.han import has_han, is_han
from tussah_core.text.stop_words import STOP_WORDS
from tussah_core.text.words import stem

# How likely a translation is, from 0 to 1. Each of these is a factor.
NARROWER = 0.9
FIRST_SENSE = 0.9
LATER_SENSE = 0.85  # For each sense before it, up to four.
VERB = 0.8
OTHER_FORM = 0.7  # "heating" for "heat".
LONE_CHARACTER = 0.9  # It is found inside words that mean something else.
BESIDE_GLOSSARY = 0.7  # The glossary knows which sense a shop means.
LAST_WORD = 0.7  # "charger" for "battery charger".
FIRST_WORD = 0.45  # "battery" for the same.
INSIDE_LONGER = 0.65  # The first word of a longer Chinese word's sense.

Words = tuple[str, ...]
_ENGLISH = re.compile(r"[a-z]+")


class WordTranslations(NamedTuple):
    """Translations with their likelihoods."""

    whole: dict[Words, float]
    # Chinese words of whose sense the English is only a part. There may be hundreds.
    partial: dict[str, float]


def split(phrase: str) -> Words:
    if has_han(phrase):
        return tuple(re.findall("[a-z]+|[^a-z]+", phrase))
    words = _ENGLISH.findall(phrase.lower().replace("'s", ""))
    return tuple(word for word in words if word not in STOP_WORDS)


def _key(words: Iterable[str]) -> Words:
    return tuple(all_units(words))


def _keep_best(found: dict[Words, float], words: Words, likelihood: float) -> None:
    if words and likelihood > found.get(words, 0):
        found[words] = likelihood


@cache
def _glossed() -> dict[Words | str, dict[Words, float]]:
    """By a word's units, and by an English one as it is written: glasses are not glass."""
    table: dict[Words | str, dict[Words, float]] = {}

    def join(row: GlossaryRow, other: GlossaryRow, likelihood: float) -> None:
        for sources, targets in (row.chinese, other.english), (row.english, other.chinese):
            phrases = list(map(split, targets))
            for source, words in product(map(split, sources), phrases):
                for key in _key(source), " ".join(source):
                    _keep_best(table.setdefault(key, {}), words, likelihood)

    for row in glossary().words:
        join(row, row, 1)
    for row, kinds in glossary().narrower:
        for kind in kinds:
            join(row, kind, NARROWER)
    return table


@cache
def narrower_words() -> dict[Words, list[Words]]:
    """By a word's units, the words of its own language for kinds of it: 桑蚕丝 for 真丝."""
    table: dict[Words, list[Words]] = {}
    for row, kinds in glossary().narrower:
        for language, broad in enumerate(row):
            narrow = {_key(words): words for kind in kinds for words in map(split, kind[language])}
            for key in (_key(split(word)) for word in broad):
                # 蚕丝 finds 桑蚕丝 by itself.
                table[key] = [
                    words
                    for its, words in narrow.items()
                    if not any(_is_inside(other, its) for other in (key, *narrow) if other != its)
                ]
    return table


def _is_inside(part: Words, whole: Words) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _likelihood(sense: Sense) -> float:
    return FIRST_SENSE * LATER_SENSE ** min(sense.place, 4) * (VERB if sense.is_verb else 1)


@lru_cache(10_000)
def in_english(word: str) -> dict[Words, float]:
    found = dict(_glossed().get(word, {}))
    factor = BESIDE_GLOSSARY if found else 1
    for sense in cedict().senses(word):
        _keep_best(found, split(sense.english), factor * _likelihood(sense))
    # Many a word that describes things is listed only before one of them: 锂电 in 锂电池.
    for sense in cedict().senses_of_longer(word) if len(word) > 1 else ():
        words = split(sense.english)
        if len(words) <= 2 and len(sense.chinese) <= len(word) + len(words):
            _keep_best(found, words[:1], factor * INSIDE_LONGER * _likelihood(sense))
    return found


@lru_cache(500)
def _senses_with(word: str) -> list[tuple[Sense, Words, Words]]:
    """The senses of entries where one begins or ends with a word, with their words and units."""
    unit = unit_of(word)
    places = [
        place
        for beginning in {root[:-1] if len(root) > 3 else root for root in (unit, stem(word))}
        for written, its in cedict().words_beginning(beginning).items()
        if unit_of(written) == unit
        for place in its
    ]
    cut = ((sense, split(sense.english)) for sense in cedict().senses_at(sorted(places)))
    return [(sense, words, key) for sense, words in cut if unit in (key := _key(words))]


def _fits(words: Words) -> Iterator[tuple[Sense, float, bool]]:
    """Each sense that has the words, how well it fits, and whether it has no others."""
    key, size = _key(words), len(words)
    for sense, written, its in _senses_with(words[-1]):
        if its[-size:] == key:
            fit, form = (1 if its == key else LAST_WORD), written[-1]
        elif its[:size] == key:
            fit, form = FIRST_WORD, written[size - 1]
        else:
            continue
        same = form.endswith(("ing", "ed")) == words[-1].endswith(("ing", "ed"))
        same &= abs(len(form) - len(words[-1])) < 3
        yield sense, fit * (1 if same else OTHER_FORM), its == key


def glossed_in_chinese(words: Words) -> dict[Words, float]:
    """By the glossary alone, however it spaces them: pillow case, pillowcase."""
    get = _glossed().get
    found = get(" ".join(words)) or get(_key(words)) or get(_key(["".join(words)]), {})
    return {
        its: likelihood * (LONE_CHARACTER if len("".join(its)) == 1 else 1)
        for its, likelihood in found.items()
    }


@lru_cache(5000)
def in_chinese(words: Words) -> WordTranslations:
    found = WordTranslations(glossed_in_chinese(words), {})
    glossed = bool(found.whole)
    for sense, fit, is_whole in _fits(words):
        word = sense.chinese
        likelihood = fit * _likelihood(sense) * (BESIDE_GLOSSARY if glossed else 1)
        if len(word) == 1:
            # The glossary has the characters that are safe: 绸 for silk, but not the 丝 of 螺丝.
            if is_whole and not glossed:
                _keep_best(found.whole, (word,), likelihood * LONE_CHARACTER)
        elif is_whole:
            _keep_best(found.whole, (word,), likelihood)
        else:
            found.partial[word] = max(likelihood, found.partial.get(word, 0))
    return found


@cache
def glossed_english() -> list[str]:
    """The glossary's English words that stand alone."""
    return [key for key in _glossed() if isinstance(key, str) and _ENGLISH.fullmatch(key)]


def is_translatable(word: str) -> bool:
    return word not in STOP_WORDS and (is_han(word) or (word.isascii() and word.isalpha()))
