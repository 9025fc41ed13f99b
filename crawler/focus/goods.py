"""What a product's name, category and composition say of the topic, beyond naming it."""

import re
from collections.abc import Mapping, Sequence

from crawler.extract.lexicon import words
from crawler.focus.terms import TermCutter
from tussah_core.text.han import is_han
from tussah_core.text.imitation import is_imitation
from tussah_core.text.words import normalize
from tussah_core.trade.units import longest_of

MIXED = 0.5  # The chance that a product under "Hats & Gloves" is a hat.
LISTED = re.compile(r"[,&/+、，和与及]|\band\b")
_SHARE = re.compile(r"\d ?% ?([^\W\d][^\d,.;:%，。；]{1,24})")


class GoodsReader:
    def __init__(self, terms: TermCutter) -> None:
        self._terms = terms
        written = [normalize(terms.written[term]) for term in terms.keywords]
        self._keyword = re.compile(f"{longest_of(written)}(?:e?s\\b)?")
        # 桑蚕丝 is no evidence against 真丝: a Chinese word ends with the kind of thing that it is.
        self._kinds = {word[-1] for word in written if is_han(word[-1])}

    def without_imitations(self, text: str) -> str:
        """The text, less each keyword that it only likens the product to."""
        plain = normalize(text)
        kept = self._keyword.sub(lambda m: " " if is_imitation(plain, *m.span()) else m[0], plain)
        return text if kept == plain else kept

    def names_topic(self, text: str) -> bool:
        terms = self._terms.of(self.without_imitations(text))
        return not self._terms.keywords.keys().isdisjoint(terms) and (
            self._terms.excluded.keys().isdisjoint(terms)
        )

    def category(self, trail: Sequence[str]) -> float:
        """How surely a product under this trail is of the topic. The narrowest level counts."""
        for depth, level in enumerate(reversed(trail)):
            if self.names_topic(level):
                if all(map(self.names_topic, filter(str.strip, LISTED.split(level.lower())))):
                    return 1
                # Under "Hats & Gloves > Gloves" there are no hats.
                return 0 if depth else MIXED
        return 0

    def composition(self, specs: Mapping[str, str], text: str) -> int:
        """1 if a product is said to be made of the topic, -1 if of other things, and else 0."""
        label = words("goods.composition")
        stated = [value for key, value in specs.items() if label.fullmatch(key.lower().strip())]
        shares = [
            p for p in _SHARE.findall(normalize(text)) if not words("goods.no_share").match(p)
        ]
        # "Silk blended with 100% cotton" gives the share of only a part.
        is_partial = not stated and words("goods.blend").search(text.lower())
        stated = stated or shares
        if any(map(self.names_topic, stated)):
            return 1
        plain = normalize(" ".join(map(self.without_imitations, stated)))
        return -1 if stated and not is_partial and self._kinds.isdisjoint(plain) else 0
