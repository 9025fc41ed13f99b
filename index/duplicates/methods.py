"""Three ways to tell whether two texts are copies. docs/methods/duplicates.md explains them."""

import hashlib

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from index.duplicates.text import HashedText


class ReverseSignature:
    """The most frequent keywords, in the reverse of their order of appearance, hashed."""

    KEYWORDS = 8

    def encode(self, text: HashedText) -> bytes:
        latest_first = sorted(text.keywords(self.KEYWORDS), key=lambda word: -text.places(word)[0])
        joined = np.array(latest_first, "<u8").tobytes()
        return hashlib.md5(joined, usedforsecurity=False).digest()

    def same(self, one: bytes, other: bytes) -> bool:
        return one == other


class MinHash:
    """The least shingle under each of several hash functions. Equal places estimate Jaccard."""

    FUNCTIONS = 32
    THRESHOLD = 0.8
    # Fixed odd multipliers, since sketches are stored.
    _FACTORS = np.frombuffer(hashlib.shake_128(b"MinHash").digest(4 * FUNCTIONS), "<u4") | 1

    def encode(self, text: HashedText) -> NDArray[np.uint32]:
        shingles = (text.shingles >> np.uint64(32)).astype(np.uint32)
        hashed = self._FACTORS[:, None] * shingles
        least: NDArray[np.uint32] = hashed.min(axis=1, initial=2**32 - 1)
        return least

    def same(self, one: NDArray[np.uint32], other: NDArray[np.uint32]) -> bool:
        return bool(np.mean(one == other) >= self.THRESHOLD)


class KCC:
    """Keywords and feature codes: some shared keyword stands in like surroundings in both."""

    KEYWORDS = 20
    SIGMA = 3  # A keyword's two counts must differ by less.
    ETA = 0.8
    REACH = 4  # Tokens on either side.
    OCCURRENCES = 50

    def encode(self, text: HashedText) -> tuple[HashedText, dict[int, int]]:
        return text, text.keywords(self.KEYWORDS)

    def same(
        self, one: tuple[HashedText, dict[int, int]], other: tuple[HashedText, dict[int, int]]
    ) -> bool:
        (text, counts), (other_text, other_counts) = one, other
        return any(
            Indel.normalized_similarity(self._feature(text, word), self._feature(other_text, word))
            > self.ETA
            for word, count in counts.items()
            if word in other_counts and abs(count - other_counts[word]) < self.SIGMA
        )

    def _feature(self, text: HashedText, word: int) -> list[int]:
        places = text.places(word)[: self.OCCURRENCES, None]
        around = places + np.arange(-self.REACH, self.REACH + 2)
        return list(text.tokens.take(around.ravel(), mode="clip").tolist())
