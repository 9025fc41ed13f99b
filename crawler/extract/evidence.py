"""A value that a page suggests, with its weight and where it was found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from selectolax.lexbor import LexborNode

from tussah_core.messages import Message

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Candidate(Generic[Value]):
    """One reading of a field, with the evidence for and against it."""

    value: Value
    source: Message
    features: Mapping[str, float]  # What each named feature adds to the score. See `weigh`.
    place: LexborNode | None = None  # The element or text that shows it; None for markup.
    text: str = ""  # Its line, if the same line on all of a site's pages would prove nothing.
    stated: bool = False  # The page's markup gives this value, so it can label a place.

    @property
    def score(self) -> float:
        return sum(self.features.values())


def weigh(weights: Mapping[str, float], **strengths: float) -> dict[str, float]:
    """The features that are present, each with its weight times its strength."""
    return {name: weights[name] * strength for name, strength in strengths.items() if strength}


class Chooser:
    """Picks a field's value. A site's template has its say through a subclass."""

    def choose(
        self, field: str, candidates: Iterable[Candidate[Value]], enough: float = 0
    ) -> Candidate[Value] | None:
        """The best candidate, if it scores enough. A tie goes to the first."""
        best = max(candidates, key=lambda one: one.score, default=None)
        return best if best and best.score >= enough else None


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
