"""Text as an array of hashed tokens, blind to punctuation, case, width and traditional forms.

A token is a Chinese character, or a run of letters and digits. No dictionary is involved, so
stored fingerprints stay valid when the topic changes, and NumPy does all the work.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tussah_core.text.words import normalize

Hashes = NDArray[np.uint64]

SHINGLE = 4
_LONG_WORD = 5  # Shorter English words are mostly function words.
_FIRST_IDEOGRAPH = 0x2E80
_UNSEEN, _GAP, _PLUS = 0, 1, _FIRST_IDEOGRAPH
_ODD = np.uint64(0x9E3779B97F4A7C15)
_WEIGHTS = np.cumprod(np.full(64, _ODD))  # For a character's place in its token.
# Each character's normal form, filled in as characters are met.
_FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)

_COLOURS_AND_SIZES = """
    红橙黄绿青蓝紫黑白灰粉棕褐金银
    red orange yellow green blue purple violet black white grey gray pink brown gold silver
    beige ivory navy cream khaki teal burgundy champagne
    xxs xs m l xl xxl xxxl small medium large twin queen king
"""


def _fold(character: str) -> int:
    if not character.isalnum():
        return _PLUS if character in "+＋" else _GAP  # Grade A+ is not grade A.
    plain = normalize(character)
    return ord(plain if len(plain) == 1 else character)


def _folded(text: str) -> NDArray[np.uint32]:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    folded = _FOLDED.take(codes)
    if folded.all():
        return folded
    for code in set(codes[folded == _UNSEEN].tolist()):
        _FOLDED[code] = _fold(chr(code))
    return _FOLDED.take(codes)


def mix(*columns: Hashes) -> Hashes:
    """One hash for each row of the columns, in which their order matters."""
    mixed = columns[0] * _ODD
    for column in columns[1:]:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ column) * _ODD
    return mixed


@dataclass(frozen=True)
class HashedText:
    source: str
    tokens: Hashes
    initials: NDArray[np.uint32]  # Each token's first character.
    lengths: NDArray[np.intp]
    finals: NDArray[np.uint32]
    starts: NDArray[np.intp]  # In the source.

    @classmethod
    def of(cls, text: str) -> Self:
        codes = _folded(f" {text} ")
        kept, alone = codes != _GAP, codes >= _FIRST_IDEOGRAPH
        breaks = alone | ~kept
        first = (kept[1:] & (alone[1:] | breaks[:-1])).nonzero()[0] + 1
        last = (kept[:-1] & (alone[:-1] | breaks[1:])).nonzero()[0]
        lengths = last - first + 1
        letters = codes[kept]
        starts = lengths.cumsum() - lengths
        places = np.arange(len(letters)) - starts.repeat(lengths)
        tokens = np.add.reduceat(letters * _WEIGHTS.take(places & 63), starts)
        return cls(text, tokens, codes.take(first), lengths, codes.take(last), first - 1)

    @classmethod
    def joined(cls, texts: Sequence[str]) -> tuple[Self, list[slice]]:
        """Short texts as one, which is far quicker, and where each one's tokens are."""
        # Each ends with a token that belongs to none, so that it has no effect on its neighbour.
        whole = cls.of("".join([f"{text} + " for text in texts]))
        ends = whole.starts.searchsorted(np.cumsum([len(text) + 3 for text in texts])).tolist()
        return whole, [slice(start, end - 1) for start, end in pairwise([0, *ends])]

    def __len__(self) -> int:
        return len(self.tokens)

    def runs(self, length: int) -> Hashes:
        """A hash of every `length` tokens in a row."""
        count = max(len(self) - length + 1, 0)
        return mix(*(self.tokens[start : start + count] for start in range(length)))

    @cached_property
    def shingles(self) -> Hashes:
        return self.runs(SHINGLE)

    @cached_property
    def words(self) -> tuple[Hashes, NDArray[np.intp]]:
        """What may be a keyword, and where: two Chinese characters in a row, or a long word."""
        paired = self.chinese[:-1] & self.chinese[1:]
        hashes, usable = self.tokens.copy(), self.lengths >= _LONG_WORD
        hashes[:-1][paired] = self.runs(2)[paired]
        usable[:-1] |= paired
        return hashes[usable], usable.nonzero()[0]

    def keywords(self, count: int) -> dict[int, int]:
        """The most frequent words, with how often each occurs."""
        words, counts = np.unique(self.words[0], return_counts=True)
        best = np.argsort(-counts, kind="stable")[:count]
        return dict(zip(words[best].tolist(), counts[best].tolist(), strict=True))

    def places(self, word: int) -> NDArray[np.intp]:
        words, places = self.words
        found: NDArray[np.intp] = places[words == np.uint64(word)]
        return found

    @cached_property
    def chinese(self) -> NDArray[np.bool_]:
        return self.initials >= _FIRST_IDEOGRAPH

    @cached_property
    def numbered(self) -> NDArray[np.bool_]:
        return (self.initials <= ord("9")) | (self.finals <= ord("9"))

    @cached_property
    def marked(self) -> NDArray[np.bool_]:
        """Which tokens tell variants apart: numbers, model numbers, colours and sizes."""
        marked: NDArray[np.bool_] = self.numbered | (
            self.tokens[:, None] == _colours_and_sizes()
        ).any(axis=1)
        # Any thing can name a colour, as in 香槟色. The word for "colour" names none.
        marked[:-1] |= (self.initials[1:] == ord("色")) & (self.initials[:-1] != ord("颜"))
        return marked

    @property
    def pairs(self) -> set[int]:
        """For comparing names: each two tokens in a row, or the only token."""
        return set((self.runs(2) if len(self) > 1 else self.tokens).tolist())

    @property
    def marks(self) -> list[int]:
        return sorted(self.tokens[self.marked].tolist())


@cache
def _colours_and_sizes() -> Hashes:
    return HashedText.of(_COLOURS_AND_SIZES).tokens
