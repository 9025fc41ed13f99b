"""What ranking knows beside the text: links, clicks and past searches."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Signals(Protocol):
    """Called on every search, from many threads, so no method may block.

    `words` are always `Analyzer.words` of the query's text, without its operators.
    """

    def word_weights(self, words: Sequence[str]) -> Mapping[str, float]:
        """A factor near 1 for each word that deserves one. It changes order, never totals."""

    def boosts(
        self, words: Sequence[str], keys: NDArray[np.int64]
    ) -> Mapping[str, NDArray[np.floating]]:
        """Named shares to add to the best matches' scores: 0.1 adds a tenth of the text score.

        Each array runs parallel to `keys`, the records' keys in the catalog.
        """

    def past_queries(self, limit: int) -> Sequence[str]:
        """The searches that may be suggested to anyone, most popular first."""

    def searched(self, query: str, words: Sequence[str], total: int, visitor: str) -> None:
        """Note a visitor's search. `total` is what it found."""

    def close(self) -> None: ...
