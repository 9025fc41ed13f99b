"""What a source gives."""

from dataclasses import dataclass

from crawler.analysis.results import Sighting

MAX_LIST_BYTES = 50 << 20  # The sitemap protocol's own limit.


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    words: str = ""  # What the source says of it.
    changed: float | None = None
    is_source: bool = False  # Another sitemap, or an engine's link that hides its target.
    sighting: Sighting | None = None  # From a feed of products.
