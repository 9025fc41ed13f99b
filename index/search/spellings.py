"""The one spelling that a facet shows for Ivory, IVORY and ivory."""

import re

from index.engines.protocol import Snapshot, State
from index.search.field_values import SHARE, SPELLING, FieldValues, fold, split_share
from tussah_core.text.words import normalize

# So few letters without a vowel are an abbreviation, such as XL or SKF.
_ABBREVIATION = re.compile(r"[^AEIOUY]{1,4}")


def _preference(spelling: str) -> tuple[object, ...]:
    """It depends on the spelling alone, so a facet does not change with the counts."""
    if spelling.isupper():
        case = 0 if _ABBREVIATION.fullmatch(spelling) else 3
    else:
        case = 1 if spelling[:1].isupper() else 2
    return case, normalize(spelling) != spelling.lower(), spelling


class Spellings:
    def __init__(self, values: FieldValues) -> None:
        self._folded = values.folded
        self._known: dict[str, tuple[State, dict[str, str]]] = {}

    def spell(self, snapshot: Snapshot, name: str, values: list[str]) -> list[str]:
        """Each of a field's indexed values as it is shown."""
        if name.endswith(SHARE):
            pairs = list(map(split_share, values))
            materials = self.spell(snapshot, name.removesuffix(SHARE), [m for _, m in pairs])
            return [f"{n}% {material}" for (n, _), material in zip(pairs, materials, strict=True)]
        if name not in self._folded or not values:
            return values
        known = self._known.get(name)
        if known is None or known[0] != snapshot.state:
            seen = sorted(snapshot.values(name + SPELLING), key=_preference, reverse=True)
            known = self._known[name] = snapshot.state, {fold(each): each for each in seen}
        return [known[1].get(value, value) for value in values]
