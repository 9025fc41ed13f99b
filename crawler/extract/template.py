"""Chooses a page's values with its site's template, and notes the candidates for the template."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from selectolax.lexbor import LexborNode
from xxhash import xxh32_intdigest

from crawler.extract.evidence import Candidate, Chooser, Value
from crawler.template.learning import USUAL_PLACE, Template
from crawler.template.observation import FieldChoice, HashedCandidate, Observation

MAX_OPTIONS = 10
PATH_DEPTH = 5

_DIGITS = re.compile(r"\d+")
# In a sale the usual element holds the old price. With these features it is another place.
_STATES = frozenset(["hidden", "struck", "undercut", "disabled"])


class TemplateChooser(Chooser):
    def __init__(self, template: Template) -> None:
        self._template = template
        self.observation: Observation = {}

    def choose(
        self, field: str, candidates: Iterable[Candidate[Value]], enough: float = 0
    ) -> Candidate[Value] | None:
        listed = list(candidates)
        best = sorted(range(len(listed)), key=lambda at: -listed[at].score)[:MAX_OPTIONS]
        seen: Counter[str] = Counter()
        options = {}
        for at in sorted(best):
            one, place, line = listed[at], 0, 0
            if one.place is not None:
                path = f"{field} {_path(one.place)} {sorted(_STATES.intersection(one.features))}"
                seen[path] += 1  # Plain rows and cells differ only in their order.
                place = _hash(f"{path} {seen[path]}")
                line = _hash(f"{path} {one.text}") if one.text else 0
            options[at] = HashedCandidate(
                _hash(_spelling(one.value)), one.score, place, line, one.stated
            )
        ranked = [options[at] for at in best]
        picked = self._template.pick(ranked, enough)
        chosen = None if picked is None else ranked[picked].value
        self.observation[field] = FieldChoice(ranked, enough, chosen)
        if picked is None:
            return None
        winner = listed[best[picked]]
        if ranked[picked].place in self._template.usual:
            return replace(winner, features={**winner.features, "usual_place": USUAL_PLACE})
        return winner


def _spelling(value: object) -> str:
    """25 and 25.00 are one value, as they are to Decimal."""
    return str(value.normalize() if isinstance(value, Decimal) else value).casefold()


def _hash(text: str) -> int:
    return xxh32_intdigest(text.encode(errors="replace")) or 1


def _path(node: LexborNode) -> str:
    """The elements around a node, each by its first name. Later ones tell the product's state."""
    steps: list[str] = []
    element = node if node.is_element_node else node.parent
    while element is not None and element.is_element_node and len(steps) < PATH_DEPTH:
        attrs = element.attributes
        names = f"{attrs.get('class') or ''} {attrs.get('id') or ''}".split()
        # A name with digits is often the product's own, as `post-1042` is.
        steps.append(f"{element.tag}.{_DIGITS.sub('', names[0]) if names else ''}")
        element = element.parent
    return " ".join(steps)
