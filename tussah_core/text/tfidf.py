"""TF-IDF, for a matrix of counts with a row for each text and a column for each term.

scikit-learn and SciPy take a second to import, so each function imports what it needs.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def inverse_frequencies(counts: "csr_array") -> NDArray[Any]:
    """Each term's IDF, which is 1 for a term that every text has."""
    from sklearn import config_context
    from sklearn.feature_extraction.text import TfidfTransformer

    if 0 in counts.shape:
        return np.ones(counts.shape[1])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        idf: NDArray[Any] = TfidfTransformer().fit(counts).idf_
    return idf


def vectors(counts: "csr_array", idf: NDArray[Any]) -> "csr_array":
    """Rows of length 1, from (1 + log count) × IDF. To save memory, it may overwrite `counts`."""
    from sklearn import config_context
    from sklearn.feature_extraction.text import TfidfTransformer

    if 0 in counts.shape:
        return counts
    transformer = TfidfTransformer(sublinear_tf=True)
    transformer.idf_ = idf
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return transformer.transform(counts, copy=False)


def vector(counts: NDArray[Any], idf: NDArray[Any]) -> NDArray[Any]:
    """One dense row of `vectors`, for a caller that cannot wait for scikit-learn on every page."""
    weights = (1 + np.log(np.maximum(counts, 1))) * idf
    unit: NDArray[Any] = weights / (np.sqrt(weights @ weights) or 1)
    return unit


def keywords(counts: "csr_array", idf: NDArray[Any], kept: int) -> "csr_array":
    """Like `vectors`, with only the `kept` heaviest terms of each text."""
    from scipy.sparse import csr_array
    from sklearn.preprocessing import normalize

    if 0 in counts.shape:
        return counts
    weights = vectors(counts.astype(float), idf)
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(weights.indptr))
    order = np.argsort(rows + 1 / (2 + weights.data))  # By text, and within it heaviest first.
    best = order[np.arange(len(order)) - weights.indptr[rows] < kept]
    places = rows[best], weights.indices[best]
    return normalize(csr_array((weights.data[best], places), shape=counts.shape))
