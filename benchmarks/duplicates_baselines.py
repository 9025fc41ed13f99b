"""Three published ways to find copies, for comparison with those that Tussah uses."""

import re
from collections import Counter

from rapidfuzz.distance import LCSseq

from index.duplicates.text import HashedText

_FULL_STOP = re.compile(r"。|\.(?=\s|$)")
_SENTENCE_END = re.compile(r"[。！？!?\n]|\.(?=\s|$)")


class PunctuationCodes:
    """Five characters on either side of each full stop."""

    REACH = 5
    THRESHOLD = 0.8

    def encode(self, text: HashedText) -> set[str]:
        source = text.source
        stops = (stop.start() for stop in _FULL_STOP.finditer(source))
        return {source[max(at - self.REACH, 0) : at + self.REACH + 1] for at in stops}

    def same(self, one: set[str], other: set[str]) -> bool:
        return bool(one and other) and len(one & other) >= self.THRESHOLD * min(
            len(one), len(other)
        )


class FeatureSentence:
    """The first sentence that holds the top word, matched by longest common subsequence.

    A word counts equally by frequency, position, title (the first line) and emphasis (quotes).
    """

    THRESHOLD = 0.85
    _QUOTED = re.compile(r"[“《「\"]([^“”《》「」\"]{1,40})[”》」\"]")

    def encode(self, text: HashedText) -> list[int]:
        counts = text.keywords(20)
        if not counts:
            return []
        title, _, body = text.source.partition("\n")
        in_title = set(HashedText.of(title).words[0].tolist())
        stressed = set(HashedText.of(" 0 ".join(self._QUOTED.findall(body))).words[0].tolist())
        most = max(counts.values())

        def weight(word: int) -> float:
            position = 1 - float(text.places(word)[0]) / len(text)
            return counts[word] / most + position + (word in in_title) + (word in stressed)

        top = max(counts, key=weight)
        for sentence in map(HashedText.of, [*_SENTENCE_END.split(body), title]):
            if len(sentence.places(top)):
                return list(sentence.tokens.tolist())
        return []

    def same(self, one: list[int], other: list[int]) -> bool:
        return bool(one and other) and LCSseq.normalized_similarity(one, other) >= self.THRESHOLD


class SCAM:
    """Relative frequencies: how much of one text's words the other uses about as often."""

    EPSILON = 2.5
    THRESHOLD = 0.8

    def encode(self, text: HashedText) -> Counter[int]:
        return Counter(text.words[0].tolist())

    def same(self, one: Counter[int], other: Counter[int]) -> bool:
        shared = ((one[word], other[word]) for word in one.keys() & other.keys())
        product = sum(a * b for a, b in shared if a / b + b / a < self.EPSILON)
        least = min(sum(count * count for count in words.values()) for words in (one, other))
        return least > 0 and product >= self.THRESHOLD * least
