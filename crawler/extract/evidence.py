"""A value that a page suggests, with its weight and where it was found."""

from collections.abc import Iterable
from typing import NamedTuple


class Clue(NamedTuple):
    value: str
    source: str
    weight: float = 1


def strongest(clues: Iterable[Clue]) -> Clue | None:
    """The value with the most weight. Each source counts once, and a tie goes to the first."""
    groups: dict[str, dict[str, Clue]] = {}
    for clue in clues:
        if clue.value:
            groups.setdefault(clue.value.lower(), {}).setdefault(clue.source, clue)
    totals = [
        Clue(
            next(iter(group.values())).value,
            ", ".join(group),
            sum(c.weight for c in group.values()),
        )
        for group in groups.values()
    ]
    return max(totals, key=lambda clue: clue.weight, default=None)


def squeeze(text: str) -> str:
    """Lower case without spaces, for comparing two spellings of a name."""
    return "".join(text.lower().split())


def share_in(text: str, other: str) -> float:
    """How much of one squeezed text is in another, from 0 to 1, by pairs of characters."""
    if text in other:
        return float(bool(text))
    return sum(text[place : place + 2] in other for place in range(len(text) - 1)) / len(text)
