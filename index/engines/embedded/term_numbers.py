"""Numbers a segment's terms. Most occur once, and a dict of them would outweigh the postings."""

import secrets

import numpy as np
from numpy.typing import NDArray


class TermNumbers:
    """Terms are told apart by a 64-bit hash: the sum of their bytes, each times a random factor."""

    def __init__(self) -> None:
        self._seed = secrets.randbits(64)
        # In rising order. The last is no term's, and gives every search a place to end.
        self._hashes = np.array([np.iinfo(np.uint64).max], np.uint64)
        self._numbers = np.zeros(1, np.uint32)
        self._spelled = bytearray()  # By number, each followed by a space.

    def of(self, terms: str) -> NDArray[np.uint32]:
        """`terms` has a space after each."""
        text = np.frombuffer(terms.encode(), np.uint8)
        ends = np.flatnonzero(text == ord(" ")) + 1
        lengths = np.diff(ends, prepend=0)
        starts = ends - lengths
        factors = np.random.PCG64(self._seed).random_raw(lengths.max())
        products = factors.take(np.arange(len(text)) - starts.repeat(lengths))
        products *= text
        distinct, which = np.unique(np.add.reduceat(products, starts), return_inverse=True)
        places = self._hashes.searchsorted(distinct)
        numbers, new = self._numbers[places], self._hashes[places] != distinct

        example = np.empty(len(distinct), np.intp)
        example[which] = np.arange(len(which))
        is_kept = np.zeros(len(which), bool)
        is_kept[example[new]] = True
        self._spelled += text[is_kept.repeat(lengths)].tobytes()
        numbers[which[is_kept]] = np.arange(new.sum()) + len(self._hashes) - 1
        self._hashes = np.insert(self._hashes, places[new], distinct[new])
        self._numbers = np.insert(self._numbers, places[new], numbers[new])
        return numbers[which]

    def in_order(self) -> tuple[NDArray[np.object_], NDArray[np.uint32]]:
        """The terms as sorted bytes, and each number's place among them."""
        terms = np.array(bytes(self._spelled).split(b" ")[:-1], object)
        # Sorting by the first bytes leaves the slow, exact sort little to do.
        order = terms.astype("S8").view(">u8").argsort()
        order = order[terms[order].argsort(kind="stable")]
        places = np.empty(len(terms), np.uint32)
        places[order] = np.arange(len(terms))
        return terms[order], places
