"""What a source gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Found:
    url: str
    words: str = ""  # What the source says of it.
    changed: float | None = None
    is_list: bool = False  # Another sitemap.
