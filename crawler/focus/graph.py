"""Every URL met so far, and the links between them."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from crawler.focus.table import Array, Table

NONE = -1
NO_NODES = np.zeros(0, np.intp)


class State(IntEnum):
    NEW = 0
    TAKEN = 1
    FETCHED = 2
    FAILED = 3
    REDIRECTED = 4


class Graph:
    def __init__(self, admits: Callable[[str], bool]) -> None:
        self._admits = admits
        self.urls: list[str] = []
        self.numbers: dict[str, int] = {}  # NONE for a URL that is out of scope.
        self.links: dict[int, Array] = {}  # Each fetched page's targets.
        self.nodes = Table(
            state=np.int8,
            seed=np.bool_,
            listing=np.bool_,
            score=np.float32,  # The classifier's, once the page is fetched.
            parent=np.int32,  # The page that first linked here.
        )

    def number(self, url: str, anyway: bool = False) -> int:
        """The URL's number, new if need be. Call `catch_up` before using new ones."""
        number = self.numbers.get(url)
        if number is None or (anyway and number == NONE):
            number = self.numbers[url] = len(self.urls) if anyway or self._admits(url) else NONE
            if number != NONE:
                self.urls.append(url)
        return number

    def catch_up(self, parent: int) -> list[str]:
        """Make rows for the URLs numbered since the last call, and return those."""
        fresh = self.urls[len(self.nodes) :]
        if fresh:
            self.nodes.append(len(fresh), parent=parent)
        return fresh

    def edges(self) -> tuple[Array, Array]:
        """The source and the target of every link."""
        sources = np.repeat(list(self.links), list(map(len, self.links.values())))
        return sources.astype(np.intp), np.concatenate([NO_NODES, *self.links.values()])
