"""Weighs a product's category and composition beside its mentions of the keywords."""

import numpy as np

from crawler.extract.lexicon import words
from crawler.focus.keywords import PRODUCT
from crawler.focus.table import Array
from tussah_core.topic.schema import Topic

_CATEGORY = 1.3  # The evidence of a sure category, where 1 is just enough.
_DOUBT = 0.2  # The share of its evidence that a look-alike keeps.
_MOST = 0.55


class ProductEvidence:
    """A composition without the topic counts against a product only if the topic is a material.

    Silk is one, since most products that are called silk are made of it. Hats and satin are not.
    """

    def __init__(self, topic: Topic) -> None:
        label, keywords = words("goods.composition"), {word.lower() for word in topic.keywords}
        self._is_material = self._stated = any(
            any(label.fullmatch(each.lower()) for each in (name, *field.labels))
            and any(
                keywords & {w.lower() for w in (value, *more)}
                for value, more in field.values.items()
            )
            for name, field in topic.fields.items()
        )

    def learn(self, pages: Array, mentions: Array) -> None:
        named = pages["composition"][(mentions >= 1) & ~pages["imitation"]]
        made_of_it, stated = np.count_nonzero(named > 0), np.count_nonzero(named)
        self._is_material = self._stated or bool(made_of_it > _MOST * (stated + 1))

    def weigh(self, pages: Array, mentions: Array) -> Array:
        """Each page's evidence, given that of its mentions."""
        evidence = np.maximum(mentions + _CATEGORY * pages["category"], 0)
        is_other = (pages["composition"] < 0) & self._is_material
        is_look_alike = is_other | (pages["imitation"] & (pages["composition"] <= 0))
        weighed = np.where(is_look_alike, _DOUBT * np.minimum(evidence, 1), evidence)
        return np.where(pages["kind"] == PRODUCT, weighed, np.maximum(mentions, 0))
