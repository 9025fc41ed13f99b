import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from index.ranking.links import hits, kf_hits, page_keywords, pagerank, prior, weighted


def matrix(edges, size):
    links = np.zeros((size, size))
    for source, target in edges:
        links[source, target] = 1
    return sparse.csr_array(links)


def in_order(scores):
    return [scores[node] for node in sorted(scores)]


@pytest.mark.parametrize("seed", range(3))
def test_the_plain_forms_agree_with_networkx(seed):
    graph = networkx.gnp_random_graph(60, 0.05, seed=seed, directed=True)
    links, topic = matrix(graph.edges, 60), np.random.default_rng(seed).random(60)
    plain = networkx.pagerank(graph, tol=1e-12, max_iter=500)
    biased = networkx.pagerank(
        graph, personalization=dict(enumerate(topic)), tol=1e-12, max_iter=500
    )
    assert pagerank(links) == pytest.approx(in_order(plain), abs=1e-6)
    assert pagerank(links, topic) == pytest.approx(in_order(biased), abs=1e-6)
    for ours, theirs in zip(hits(links), networkx.hits(graph), strict=True):
        assert ours == pytest.approx(in_order(theirs), abs=1e-4)


def test_a_weighted_link_favours_the_better_connected_target():
    links = matrix([(0, 1), (0, 2), (3, 2), (2, 4)], 5)
    shares = weighted(links).toarray()[0]
    assert shares[2] == 4 * shares[1]  # Twice the links in, and twice one plus the links out.


def test_an_old_page_ranks_lower_and_so_does_what_it_links_to():
    rank = pagerank(matrix([(0, 2), (1, 3)], 4), freshness=np.array([1, 0.25, 1, 1]))
    assert rank[0] > rank[1]
    assert rank[2] > rank[3]


def test_kf_hits_stays_on_topic_where_hits_drifts_to_a_denser_clique():
    silk, links_page = range(4), range(4, 12)
    edges = [(u, v) for group in (silk, links_page) for u in group for v in group if u != v]
    links = matrix([*edges, (0, 4)], 12)
    counts = np.eye(12, 13)
    counts[silk, 12] = 5
    keywords = page_keywords(sparse.csr_array(counts))
    assert hits(links).authorities.argmax() in links_page
    assert set(np.argsort(-kf_hits(links, keywords, np.ones(12)).authorities)[:4]) == set(silk)


def test_a_page_keeps_its_most_telling_words():
    keywords = page_keywords(sparse.csr_array([[3, 3, 1, 0], [3, 0, 0, 2], [0, 0, 0, 0]]), kept=1)
    assert keywords.toarray().round(9).tolist() == [[0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))), st.sampled_from([0.0, 1.0]))
def test_any_graph_gives_a_prior_from_0_to_1(edges, score):
    links, topic = matrix(edges, 6), np.full(6, score)
    rank = pagerank(weighted(links), topic)
    scores = prior(rank, kf_hits(links, page_keywords(links), topic).authorities)
    assert rank.sum() == pytest.approx(1)
    assert ((scores >= 0) & (scores <= 1)).all()
