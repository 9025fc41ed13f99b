"""What a change of the topic's words would do, by the crawl's own classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crawler.focus import Features
from crawler.focus.classifier import ON_TOPIC, Classifier
from crawler.focus.featurizer import Featurizer
from crawler.focus.goods import GoodsReader
from crawler.focus.terms import TermCutter
from crawler.suggestions.stock import Item
from tussah_core.text.words import normalize, stem
from tussah_core.topic.schema import Topic

_NO_LINKS = np.zeros(0, np.intp)


@dataclass(frozen=True, slots=True)
class Difference:
    gained: list[Item]  # Those without a page would be fetched by the next crawl.
    lost: list[Item]


class Preview:
    def __init__(self, topic: Topic, items: Sequence[Item]) -> None:
        self._items = items
        self._features = _featurized(topic, items)
        self._before = self._accepted(topic, self._features)

    def of(self, topic: Topic, word: str) -> Difference:
        """`topic` differs from the present one in `word` alone."""
        # A stem may end in a letter that its word lacks.
        parts = [stem(part)[:-1] or part for part in normalize(word).split()]
        touched = [item for item in self._items if all(part in item.text for part in parts)]
        after = self._accepted(topic, self._features | _featurized(topic, touched))
        gained, lost = after - self._before, self._before - after
        return Difference(
            [item for item in self._items if item.url in gained and not item.is_kept],
            [item for item in self._items if item.url in lost and item.is_kept],
        )

    def _accepted(self, topic: Topic, features: dict[str, Features]) -> set[str]:
        terms = TermCutter(topic)
        goods, classifier, accepted = GoodsReader(terms), Classifier(topic, terms), set()
        by_trail = {t: goods.category(t) for t in {t for item in self._items for t in item.trails}}
        for item in self._items:
            category = max(map(by_trail.__getitem__, item.trails), default=0)
            if item.extraction:
                its, kind = features[item.url], item.extraction.kind
                classifier.remember(item.url, classifier.read(its, kind, item.url, category))
                if item.mark is not None:
                    classifier.mark(item.url, its, kind, item.mark)
            elif category == 1 or goods.names_topic(item.name):
                accepted.add(item.url)
        if classifier.rows:
            scores, _ = classifier.learn(_NO_LINKS, _NO_LINKS)
            accepted |= {url for url, row in classifier.rows.items() if scores[row] >= ON_TOPIC}
        return accepted


def _featurized(topic: Topic, items: Sequence[Item]) -> dict[str, Features]:
    featurizer = Featurizer(topic)
    return {i.url: featurizer.features(i.page, i.extraction) for i in items if i.page}
