"""What a page reports of its candidates: enough to choose again without reading it."""

import json
from typing import NamedTuple


class HashedCandidate(NamedTuple):
    """A candidate, with hashes for its texts."""

    value: int
    score: float  # By the page's own evidence.
    place: int  # 0 for a value that is not shown.
    line: int  # Its place and its whole line together, or 0.
    stated: bool  # The page's markup gives this value.


class FieldChoice(NamedTuple):
    options: list[HashedCandidate]  # The best first.
    enough: float
    chosen: int | None  # The value that the record got.

    @property
    def winner(self) -> HashedCandidate | None:
        """What the page would choose alone. A template learns from this, not from itself."""
        return self.options[0] if self.options and self.options[0].score >= self.enough else None


Observation = dict[str, FieldChoice]  # By field.


def dump(observation: Observation) -> str:
    return json.dumps(observation, separators=(",", ":"))


def load(text: str) -> Observation:
    return {
        field: FieldChoice([HashedCandidate(*option) for option in options], enough, chosen)
        for field, (options, enough, chosen) in json.loads(text).items()
    }
