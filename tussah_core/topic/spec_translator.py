"""Shows a spec's label and value in the reader's language, where their words are known.

The topic's words come before the glossary's. A general dictionary plays no part, because a wrong
sense on a product's page is worse than the seller's own word.
"""

import re
from collections.abc import Iterable, Sequence

from tussah_core.text.glossary import glossary
from tussah_core.text.han import HAN, has_han
from tussah_core.text.phrases import phrase_pattern
from tussah_core.text.words import normalize, normalize_in_place
from tussah_core.topic.schema import Topic
from tussah_core.topic.titles import field_title
from tussah_core.trade.labels import label_key
from tussah_core.trade.prices import tidy
from tussah_core.trade.units import SPELLINGS, unit_name

_LONGEST_VALUE = 80  # Anything longer is prose.
_ENGLISH_WORD = re.compile("[a-z]{3}")
_GAP = "\0"  # Stands on both sides of a translated word until it is known if a space is needed.
_CHINESE_UNIT = re.compile(rf"(?<=\d) ?([{HAN}]+)")


def _key(label: str) -> str:
    return label_key(normalize(tidy(label)))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _with_short_unit(found: re.Match[str]) -> str:
    return f" {unit_name(found[1])}" if found[1] in SPELLINGS else found[0]


class SpecTranslator:
    """For one topic and one language, "zh" or "en". Keep it, since it is slow to make."""

    def __init__(self, topic: Topic, language: str) -> None:
        self._chinese = language.startswith("zh")
        known = glossary()
        self._labels: dict[str, str] = {}
        for name, field in topic.fields.items():
            title = field_title(topic, name, language)
            if has_han(title) == self._chinese:
                for label in (title, name, *field.labels):
                    self._labels.setdefault(_key(label), title)
        for chinese, english in known.labels:
            keys = list(map(_key, [*chinese, *english]))
            title = chinese[0] if self._chinese else _capital(english[0])
            # Where the topic has the row's usual label, its title serves for the whole row.
            title = self._labels.get(keys[0]) or self._labels.get(_key(english[0])) or title
            for key in keys:
                self._labels.setdefault(key, title)
        rows = [[*row.chinese, *row.english] for row in [*known.shown, *known.words]]
        values = [[v, *others] for f in topic.fields.values() for v, others in f.values.items()]
        # A value's other words are often kinds of it (白色: ivory), so they are the last resort.
        self._words = self._table([*topic.synonyms, *(group[:2] for group in values), *rows])
        self._words = self._table(values) | self._words
        self._known = phrase_pattern(self._words, "[a-z]", {})

    def _table(self, groups: Iterable[Sequence[str]]) -> dict[str, str]:
        """Each word in the other language, with the first in the reader's that says the same."""
        table: dict[str, str] = {}
        for group in groups:
            if own := next((word for word in group if has_han(word) == self._chinese), None):
                for word in group:
                    if word and has_han(word) != self._chinese:
                        table.setdefault(normalize(word), own)
        return table

    def label(self, label: str) -> str:
        """Labels that mean the same, such as 成分 and Material, give one text to merge rows by."""
        return self._labels.get(_key(label)) or self.value(label)

    def value(self, value: str) -> str:
        """The value with all its words translated, or else as it was: never half and half."""
        if len(value) > _LONGEST_VALUE or has_han(value) == self._chinese:
            return value
        text = tidy(value).replace(_GAP, "")
        if not self._chinese:
            text = _CHINESE_UNIT.sub(_with_short_unit, text).replace("、", ",")
        pieces: list[str] = []
        done = 0
        for found in self._known.finditer(normalize_in_place(text)):
            gap, word = text[done : found.start()], self._words[found[0]]
            # Sellers pile up words for one thing, such as 丝巾围巾.
            if pieces[-1:] != [word] or gap.strip(" /,"):
                pieces += [gap, word]
            done = found.end()
        pieces.append(text[done:])
        rest = " ".join(pieces[::2])
        if self._chinese:
            return value if not done or _ENGLISH_WORD.search(rest.lower()) else "".join(pieces)
        if has_han(rest):
            return value
        spaced = re.sub(rf"(?<=[\w%,;)]){_GAP}+(?=[\w(])", " ", _GAP.join(pieces))
        return _capital(spaced.replace(_GAP, "")) if done else text
