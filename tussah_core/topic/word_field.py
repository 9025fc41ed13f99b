"""Reads the values of a field that holds words."""

import re
from decimal import Decimal

from tussah_core.text.han import HAN
from tussah_core.text.imitation import is_imitation
from tussah_core.text.words import normalize
from tussah_core.topic import composition
from tussah_core.topic.schema import FoundField, Topic, TopicField
from tussah_core.trade.prices import tidy

MAX_VALUE_LENGTH = 40  # Anything longer is a sentence, and no use as a facet value.

_SEPARATORS = re.compile(rf"[,;、|]|(?<!\d)/|/(?!\d)|(?<=[{HAN}]) (?=[{HAN}])")
_EMPTY = frozenset(["", "-", "--", "—", "无", "暂无", "none", "null", "见描述"])
_NOT_APPLICABLE = re.compile(r"\bn ?/ ?a\b", re.IGNORECASE)
_PURE = re.compile(r"% ?(?:pure |natural |organic |纯|天然)?")


class WordField:
    """A field whose values are words."""

    def __init__(self, field: TopicField, topic: Topic) -> None:
        self._values = {normalize(w): value for value, words in field.values.items() for w in words}
        self._values |= {normalize(value): value for value in field.values}
        self._synonyms: dict[str, str] = {}
        for group in topic.synonyms:
            words = [normalize(word) for word in group]
            if value := next((self._values[word] for word in words if word in self._values), None):
                self._values = dict.fromkeys(words, value) | self._values
            else:
                self._synonyms |= dict.fromkeys(words, group[0])
        # An excluded phrase hides the shorter words inside it.
        known = sorted({*self._values, *map(normalize, topic.exclude)} - {""}, key=len)[::-1]
        known = [] if isinstance(field, FoundField) else known
        self._pattern = re.compile("|".join(map(self._whole, known)) or "(?!)")

    @staticmethod
    def _whole(word: str) -> str:
        # The look back follows the first letter, so that the search can skip to that letter.
        start = "(?<![a-z].)" if "a" <= word[0] <= "z" else ""
        end = "(?=(?:e?s)?(?![a-z]))" if "a" <= word[-1] <= "z" else ""
        return re.escape(word[0]) + start + re.escape(word[1:]) + end

    def find(self, text: str) -> list[str]:
        """The vocabulary's values in normalised text."""
        return [
            self._values[match[0]]
            for match in self._pattern.finditer(text)
            if match[0] in self._values and not is_imitation(text, *match.span())
        ]

    def read(self, value: str) -> list[str]:
        if shares := self.shares(value):
            return [part for part, _ in shares]
        return self._read_plain(value)

    def shares(self, value: str) -> list[tuple[str, Decimal | None]]:
        """The parts of a value that gives percentages."""
        if not composition.PERCENT.search(text := tidy(value)):
            return []
        parts = composition.parts(text)
        return [(each, share) for part, share in parts for each in self._read_plain(part)]

    def shares_in_name(self, name: str) -> list[tuple[str, Decimal]]:
        """A name has other percentages too, so a listed value must follow at once."""
        name = _PURE.sub("%", name)
        return [
            (self._values[word[0]], Decimal(number[1].replace(",", ".")))
            for number in composition.PERCENT.finditer(name)
            if (word := self._pattern.match(name, number.end())) and word[0] in self._values
        ]

    def _read_plain(self, value: str) -> list[str]:
        if listed := self.find(normalize(value)):
            return listed
        parts = [part.strip() for part in _SEPARATORS.split(_NOT_APPLICABLE.sub("", tidy(value)))]
        return [
            self.canonical(part)
            for part in parts
            if len(part) <= MAX_VALUE_LENGTH and part.lower() not in _EMPTY
        ]

    def canonical(self, value: str) -> str:
        key = normalize(value)
        return self._values.get(key) or self._synonyms.get(key) or value
