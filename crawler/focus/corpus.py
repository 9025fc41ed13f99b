"""What the words of the fetched pages say of the topic, by TF-IDF."""

import numpy as np

from crawler.focus.table import Array
from crawler.focus.terms import SLOTS
from tussah_core.text import tfidf

# The unmarked pages together weigh as much as this many examples.
_UNMARKED_WEIGHT = 5
_UNMARKED_SAMPLE = 2000


class Corpus:
    """The TF-IDF vectors of some pages, with a column for each slot that they use."""

    def __init__(self, pages: Array) -> None:
        # This is slow to import, which a crawl need not wait for to begin.
        from scipy.sparse import csr_array

        present = pages["counts"] > 0
        present[:, 0] = True  # The empty term, so that no page and no corpus is without a column.
        slots = pages["slots"][present]
        used = np.zeros(SLOTS, bool)
        used[slots] = True
        self.slots = np.flatnonzero(used)
        columns = np.zeros(SLOTS, np.int32)
        columns[self.slots] = np.arange(len(self.slots))
        counts = np.maximum(pages["counts"][present], 1).astype(np.float32)
        starts = np.append(0, present.sum(1).cumsum()).astype(np.int32)
        matrix = csr_array((counts, columns[slots], starts), (len(pages), len(self.slots)))
        self.idf = tfidf.inverse_frequencies(matrix)
        self.idf[0] = 0
        self._vectors = tfidf.vectors(matrix, self.idf)
        self._transposed = self._vectors.T
        self.mass = self._transposed @ np.ones(len(pages), np.float32)
        squares = csr_array((self._vectors.data**2, matrix.indices, starts), matrix.shape)
        self._own = squares @ (1 / (self.mass + 1))

    def term_weights(self, scores: Array, shrinkage: float = 1) -> Array:
        """For each term, the mean score of the pages that use it, shrunk toward zero."""
        term_weights: Array = self._transposed @ scores.astype(np.float32) / (self.mass + shrinkage)
        return term_weights

    def similarity(self, scores: Array, term_weights: Array) -> Array:
        """Each page's sum of term weights, leaving out what the page itself taught them."""
        similarity: Array = self._vectors @ term_weights - self._own * scores
        return similarity

    def corrections(self, errors: Array, marked: Array) -> tuple[Array, Array]:
        """Weights by term and by page that mend the marked pages and move the others little."""
        from sklearn.linear_model import Ridge

        others = np.flatnonzero(~marked)[:: len(marked) // _UNMARKED_SAMPLE + 1]
        rows = np.append(np.flatnonzero(marked), others)
        weights = np.where(marked[rows], 1, _UNMARKED_WEIGHT / max(len(others), 20))
        ridge = Ridge(alpha=0.2, fit_intercept=False, solver="lsqr")
        ridge.fit(self._vectors[rows], errors[rows], sample_weight=weights)
        return ridge.coef_, self._vectors @ ridge.coef_


class TermWeights:
    """What was last learned of each term, by slot, for the pages and links that come after."""

    def __init__(self) -> None:
        # `rarity` is a term's IDF as a share of the greatest, and `term_weights` its weight in a
        # link. `similarity` and `examples` are the log-odds that a unit of its TF-IDF gives a page,
        # for being like other pages on topic and like the editor's examples.
        self.rarity, self.term_weights, self.similarity, self.examples = np.zeros(
            (4, SLOTS), np.float32
        )

    def update(
        self, corpus: Corpus, term_weights: Array, similarity: Array, examples: Array
    ) -> None:
        self.rarity.fill(1)
        self.rarity[corpus.slots] = corpus.idf / (corpus.idf.max() or 1)
        self.term_weights[corpus.slots] = term_weights
        self.similarity[corpus.slots] = similarity
        self.examples[corpus.slots] = examples
        self.term_weights[0] = 0

    def vector(self, slots: Array, counts: Array) -> Array:
        """One page's TF-IDF, as the corpus would have it."""
        return tfidf.vector(counts, self.rarity[slots])
