"""PageRank, HITS and KF-HITS. `links[u, v]` is the weight of the link from page u to page v."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tussah_core.text import tfidf

Vector = NDArray[np.float64]

DAMPING = 0.85
FEATURE_WORDS = 50
_TOLERANCE = 1e-8
_MOST_STEPS = 200


class Hits(NamedTuple):
    hubs: Vector
    authorities: Vector


def _shares(values: Vector) -> Vector:
    total = values.sum()
    return values / total if total > 0 else values


def _inverse(values: Vector) -> Vector:
    inverse: Vector = np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
    return inverse


def pagerank(
    links: sparse.csr_array, topic: Vector | None = None, freshness: Vector | None = None
) -> Vector:
    """The surfer jumps to pages by `topic` score, and a page votes by its `freshness` (0 to 1)."""
    everywhere = np.ones(links.shape[0])
    freshness = everywhere if freshness is None else freshness
    jumps = _shares(freshness * (topic if topic is not None and topic.any() else everywhere))
    passed_on = DAMPING * freshness * _inverse(links.sum(axis=1))
    incoming = links.T
    rank = jumps
    for _ in range(_MOST_STEPS):
        followed = incoming @ (rank * passed_on)
        before, rank = rank, followed + (1 - followed.sum()) * jumps
        if np.abs(rank - before).sum() < _TOLERANCE:
            break
    return rank


def weighted(links: sparse.csr_array) -> sparse.csr_array:
    """For weighted PageRank: a link's share follows its target's in-degree and out-degree."""
    popularity = links.sum(axis=0) * (1 + links.sum(axis=1))
    return links @ sparse.diags_array(popularity, dtype=float)


def hits(links: sparse.csr_array, weights: Vector | None = None) -> Hits:
    """Hubs point to authorities. A page counts by its weight in both roles."""
    everywhere = np.ones(links.shape[0])
    weights = everywhere if weights is None else weights
    incoming = links.T
    hubs = authorities = _shares(weights)
    for _ in range(_MOST_STEPS):
        authorities = _shares(weights * (incoming @ hubs))
        before, hubs = hubs, _shares(weights * (links @ authorities))
        if np.abs(hubs - before).sum() < _TOLERANCE:
            break
    return Hits(hubs, authorities)


def shared_features(links: sparse.csr_array, keywords: sparse.csr_array, topic: Vector) -> Vector:
    """How strongly each keyword joins linked pages. `keywords[u, t]` is t's weight on page u."""
    on_topic = sparse.diags_array(topic) @ keywords
    strength: Vector = on_topic.multiply(links @ on_topic).sum(axis=0)
    return strength


def feature_weights(links: sparse.csr_array, keywords: sparse.csr_array, topic: Vector) -> Vector:
    """How much of the strongest shared keywords each page has, from 0 to 1."""
    strength = shared_features(links, keywords, topic)
    strength[np.argsort(-strength)[FEATURE_WORDS:]] = 0
    weights: Vector = keywords @ strength
    return weights / weights.max() if weights.any() else np.ones(len(weights))


def kf_hits(links: sparse.csr_array, keywords: sparse.csr_array, topic: Vector) -> Hits:
    """HITS in which pages rich in the keywords that linked pages share weigh more."""
    return hits(links, feature_weights(links, keywords, topic))


def page_keywords(counts: sparse.csr_array, kept: int = 32) -> sparse.csr_array:
    """Each page's best words by TF-IDF, as a row of length 1."""
    # Less 1, so that the words of a template that every page has weigh nothing.
    return tfidf.keywords(counts, tfidf.inverse_frequencies(counts) - 1, kept)


def prior(*rankings: Vector) -> Vector:
    """Rankings as one score from 0 to 1, on a log scale, so that no one page flattens the rest."""
    scaled = [np.log1p(ranking * len(ranking)) for ranking in rankings]
    mean: Vector = np.mean([s / s.max() if s.any() else s for s in scaled], axis=0)
    return mean
