"""A value that a page suggests, with its weight and where it was found."""

from collections.abc import Iterable
from typing import NamedTuple

from tussah_core.messages import Message


class Clue(NamedTuple):
    value: str
    source: Message
    weight: float = 1
    agreeing: tuple[Message, ...] = ()  # Other sources of the same value.


def strongest(clues: Iterable[Clue]) -> Clue | None:
    """The value with the most weight. Each source counts once, and a tie goes to the first."""
    groups: dict[str, list[Clue]] = {}
    for clue in clues:
        if clue.value:
            group = groups.setdefault(clue.value.lower(), [])
            if all(clue.source != other.source for other in group):
                group.append(clue)
    totals = [
        group[0]._replace(
            weight=sum(clue.weight for clue in group),
            agreeing=tuple(clue.source for clue in group[1:]),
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
