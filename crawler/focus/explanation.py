"""Why a URL was fetched, or was not."""

from dataclasses import dataclass, field
from typing import Literal

Standing = Literal[
    "fetched", "queued", "fetching", "cut off", "failed", "redirected", "out of scope", "unknown"
]


@dataclass(frozen=True, slots=True)
class Step:
    """A page on the way to a URL."""

    url: str
    score: float | None
    allowance: float


@dataclass(frozen=True, slots=True)
class Explanation:
    state: Standing
    # The page's score once it is fetched. Until then, the score expected of it.
    score: float | None = None
    on_topic: bool | None = None
    allowance: float | None = None
    # From a seed or other find to the page that links here.
    path: list[Step] = field(default_factory=list)
    # What each kind of evidence adds to the expected score.
    evidence: dict[str, float] = field(default_factory=dict)
    # The keywords and excluded words in the URL and in the anchors of links to it.
    keywords: list[str] = field(default_factory=list)
