"""The one spelling that a facet shows for Ivory, IVORY and ivory."""

import re
from collections.abc import Callable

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


class _Spelled(dict[str, str]):
    def __missing__(self, value: str) -> str:
        return value


class Spellings:
    def __init__(self, values: FieldValues) -> None:
        self._folded = values.folded
        self._known: dict[str, tuple[State, _Spelled]] = {}

    def of(self, snapshot: Snapshot, name: str) -> Callable[[str], str]:
        """Gives a field's indexed value as it is shown."""
        if name.endswith(SHARE):
            spell = self.of(snapshot, name.removesuffix(SHARE))

            def spell_share(value: str) -> str:
                number, material = split_share(value)
                return f"{number}% {spell(material)}"

            return spell_share
        if name not in self._folded:
            return str
        known = self._known.get(name)
        if known is None or known[0] != snapshot.state:
            seen = sorted(snapshot.values(name + SPELLING), key=_preference, reverse=True)
            known = self._known[name] = snapshot.state, _Spelled({fold(s): s for s in seen})
        return known[1].__getitem__
