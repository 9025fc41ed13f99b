import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from tussah_core.text import tfidf


def test_one_row_is_weighed_as_the_whole_matrix_is():
    counts = np.random.default_rng(0).integers(0, 4, (20, 9)).astype(float)
    idf = tfidf.inverse_frequencies(csr_array(counts))
    for row, weights in zip(counts, tfidf.vectors(csr_array(counts), idf).toarray(), strict=True):
        assert tfidf.vector(row[row > 0], idf[row > 0]) == pytest.approx(weights[row > 0])


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)])
def test_no_words_give_no_keywords(shape):
    counts = csr_array(shape)
    keywords = tfidf.keywords(counts, tfidf.inverse_frequencies(counts), 5)
    assert (keywords.shape, keywords.nnz) == (shape, 0)


def test_a_search_does_not_import_scikit_learn(shop):
    shop.add("真丝围巾")
    script = (
        "import sys, tussah, tussah.cli\n"
        f"library = tussah.open('shop', {str(shop.home.root)!r})\n"
        "print(library.search('weijin').total, 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "1",
        "False",
    ]
