"""The chance that a page which is not yet fetched is on topic, from all the links to it."""

import numpy as np

from crawler.focus.classifier import Classifier
from crawler.focus.features import ANCHOR_TERMS, CONTEXT_TERMS
from crawler.focus.graph import Graph, UrlState
from crawler.focus.measures import logistic
from crawler.focus.shapes import Shape
from crawler.focus.table import Array, Table
from crawler.focus.terms import SLOTS, slots_of

# The log-odds that a unit of each kind of evidence adds, until the crawl's own results adjust them.
PRIOR_WEIGHTS = {
    "other links of the linking pages": 5.0,
    "links beside it": 5.0,
    "number of links": -0.6,
    "keywords in the anchor or URL": 2.0,
    "best word of the anchor": 8.0,
    "rarest word of the anchor": 1.2,
    "words near the link": 24.0,
    "URLs of like shape": 6.0,
    "relevance of the linking pages": 0.0,
    "keywords near the link": 0.0,
    "length of the anchor": 0.0,
}
# Until the topic is reached there is nothing to learn from, so the crawl follows keywords and
# otherwise goes to general pages, which have short, familiar names.
SEARCH_WEIGHTS = {
    "relevance of the linking pages": 18.0,
    "keywords in the anchor or URL": 12.0,
    "keywords near the link": 12.0,
    "length of the anchor": -2.4,
    "rarest word of the anchor": -1.8,
}
_PRIOR_BIAS = -6.0
_SURE, _SURE_PAGES = 0.85, 3  # The topic counts as reached once so many pages have this relevance.
_STIFFNESS = 3.0  # The pull toward the prior weights.
_FITTING_STEPS = 8
_CONTEXTS = 3
_REACH = 3  # How many links on either side count as a link's neighbours.
_UNTRIED = 3  # A page's own relevance counts as this many of its links' results.


class LinkModel:
    def __init__(self, graph: Graph, classifier: Classifier) -> None:
        self._graph = graph
        self._keywords = classifier.keywords.slot_weights
        self._vocabulary = classifier.vocabulary
        self._prior = np.array(list(PRIOR_WEIGHTS.values()), np.float32)
        self._searching = np.array([SEARCH_WEIGHTS.get(name, 0) for name in PRIOR_WEIGHTS])
        self.weights, self.bias = self._searching, _PRIOR_BIAS
        self.nodes = Table(
            # Sums over the pages that link here.
            links=np.float32,
            parents=np.float32,
            siblings=np.float32,
            beside=np.float32,
            # What those links say.
            sightings=np.int32,
            anchor_keywords=np.float32,
            nearby_keywords=np.float32,
            url_keywords=np.float32,
            anchor=(np.int32, ANCHOR_TERMS),
            contexts=(np.int32, (_CONTEXTS, CONTEXT_TERMS)),
            shapes=(np.int32, 2),  # The slots of the URL's shape and of its host.
        )
        # Each fetched link's evidence as it stood just before.
        self.trials = Table(node=np.int32, evidence=(np.float32, len(self._prior)))
        # By slot of a shape or host: how many such URLs were tried, and how far above the mean
        # they turned out.
        self._tried, self._gained = np.zeros((2, SLOTS), np.float32)
        self._mean = 0.0

    def extend(self, urls: list[str], hosts: list[str], keywords: list[float]) -> None:
        shapes = slots_of([*(Shape.of(url).nameless for url in urls), *hosts]).reshape(2, -1).T
        self.nodes.append(len(urls), shapes=shapes, url_keywords=keywords)

    def describe(self, targets: Array, anchors: Array, contexts: Array) -> None:
        """Pool what one more link to each target says. Terms are given as slots."""
        nodes = self.nodes
        earlier = nodes["sightings"][targets]
        nodes["sightings"][targets] = earlier + 1
        nodes["anchor_keywords"][targets] += self._keywords[anchors].sum(1).clip(-1, 1)
        nodes["nearby_keywords"][targets] += np.tanh(self._keywords[contexts].sum(1) / 2)
        nodes["contexts"][targets, earlier % _CONTEXTS] = contexts
        nameless = nodes["anchor"][targets, 0] == 0
        nodes["anchor"][targets[nameless]] = anchors[nameless]

    def names_topic(self, nodes: Array) -> Array:
        named: Array = self.nodes["anchor_keywords"][nodes] + self.nodes["url_keywords"][nodes] > 0
        return named

    def fetched(self, page: int, targets: Array) -> None:
        """Pool a page's relevance into its links' targets."""
        relevance = self._graph.nodes["relevance"][page]
        tried, results = self._results(targets)
        rate = _yield(relevance, tried.sum(), results.sum())
        self.nodes["links"][targets] += 1
        self.nodes["parents"][targets] += relevance
        self.nodes["siblings"][targets] += rate
        self.nodes["beside"][targets] += _beside(tried, results, np.zeros(len(targets)), rate)

    def tried(self, page: int) -> None:
        """Note how a link turned out."""
        nodes = np.array([page])
        if self.nodes["sightings"][page]:
            self.trials.append(1, node=page, evidence=self.evidence(nodes))
            self._credit(nodes, self._graph.nodes["relevance"][nodes])

    def _credit(self, nodes: Array, outcomes: Array) -> None:
        shapes = self.nodes["shapes"][nodes]
        np.add.at(self._tried, shapes, np.float32(1))
        np.add.at(self._gained, shapes, (outcomes - self._mean).astype(np.float32)[:, None])

    def _results(self, targets: Array) -> tuple[Array, Array]:
        tried = self._graph.nodes["state"][targets] == UrlState.FETCHED.value
        return tried, self._graph.nodes["relevance"][targets]

    def learn(self, sources: Array, targets: Array) -> None:
        """Pool every link again, and fit the weights to how links have turned out."""
        relevance, count = self._graph.nodes["relevance"], len(self.nodes)
        tried, results = self._results(targets)
        rates = _yield(
            relevance, np.bincount(sources, tried, count), np.bincount(sources, results, count)
        )
        beside = _beside(tried, results, sources, rates[sources])
        self.nodes["links"][:] = np.bincount(targets, minlength=count)
        self.nodes["parents"][:] = np.bincount(targets, relevance[sources], count)
        self.nodes["siblings"][:] = np.bincount(targets, rates[sources], count)
        self.nodes["beside"][:] = np.bincount(targets, beside, count)
        weights, bias = self._prior, _PRIOR_BIAS
        if len(pages := self.trials["node"]):
            # A listing is never kept, but is worth what it leads to.
            leads_to = rates[pages] * self._graph.nodes["listing"][pages]
            outcomes = np.maximum(relevance[pages], leads_to)
            self._mean = outcomes.mean()
            self._tried.fill(0)
            self._gained.fill(0)
            self._credit(pages, outcomes)
            weights, bias = self._fit(np.maximum(self._graph.nodes["score"][pages], leads_to))
        arrived = min(np.count_nonzero(relevance >= _SURE) / _SURE_PAGES, 1)
        self.weights = arrived * weights + (1 - arrived) * self._searching
        self.bias = arrived * bias + (1 - arrived) * _PRIOR_BIAS

    def _fit(self, scores: Array) -> tuple[Array, float]:
        """Logistic regression, pulled toward the prior weights rather than toward zero.

        It predicts scores and not relevance, which would lead to the pages that repeat the
        keywords most, whether or not they are the kind of page that the seeds are.
        """
        evidence = np.column_stack([self.trials["evidence"], np.ones(len(scores))])
        weights = prior = np.append(self._prior, _PRIOR_BIAS)
        # Newton's method with the loss's greatest curvature, so that no step can overshoot.
        step = np.linalg.inv(evidence.T @ evidence / 4 + _STIFFNESS * np.eye(len(prior)))
        for _ in range(_FITTING_STEPS):
            errors = scores - logistic(evidence @ weights)
            weights = weights + step @ (errors @ evidence - _STIFFNESS * (weights - prior))
        return weights[:-1], weights[-1]

    def evidence(self, nodes: Array) -> Array:
        """A row for each URL, with a column for each of `PRIOR_WEIGHTS`."""
        rows, vocabulary = self.nodes.at(nodes), self._vocabulary
        links, sightings = rows["links"], rows["sightings"]
        anchor, shapes = rows["anchor"], rows["shapes"]
        context = rows["contexts"].reshape(len(rows), -1)
        named = rows["anchor_keywords"] / np.maximum(sightings, 1) + rows["url_keywords"]
        columns = [
            rows["siblings"] / (links + 1),
            rows["beside"] / (links + 1),
            np.log1p(links),
            np.minimum(named, 1),
            vocabulary.term_weights[anchor].max(1),
            vocabulary.rarity[anchor].max(1),
            vocabulary.term_weights[context].sum(1) / ((context > 0).sum(1) + 4),
            (self._gained[shapes] / (self._tried[shapes] + 2)).mean(1),
            rows["parents"] / (links + 1),
            rows["nearby_keywords"] / (sightings + 1),
            np.minimum((anchor > 0).sum(1) / 4, 1),
        ]
        return np.array(columns, np.float32).T

    def scores(self, nodes: Array) -> Array:
        """Each URL's chance of being on topic."""
        return logistic(self.evidence(nodes) @ self.weights + self.bias)


def _yield(relevance: Array, tried: Array, results: Array) -> Array:
    """The mean relevance of a page's fetched targets. While few are, half its own stands in."""
    rate: Array = (results + _UNTRIED * relevance / 2) / (tried + _UNTRIED)
    return rate


def _beside(tried: Array, results: Array, sources: Array, rate: Array) -> Array:
    """For each link, the mean relevance of the fetched ones next to it on its page."""
    total, count = np.zeros(len(tried), np.float32), np.ones(len(tried), np.float32)
    for gap in range(1, _REACH + 1):
        same_page = sources[gap:] == sources[:-gap]
        for sums, values in (total, results), (count, tried):
            sums[gap:] += values[:-gap] * same_page
            sums[:-gap] += values[gap:] * same_page
    mean: Array = (total + rate) / count
    return mean
