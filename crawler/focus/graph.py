"""Every URL met so far, and the links between them."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from crawler.focus.table import Array, Table

NONE = -1
NO_NODES = np.zeros(0, np.int32)


class UrlState(IntEnum):
    NEW = 0
    TAKEN = 1
    FETCHED = 2
    FAILED = 3
    REDIRECTED = 4


class Graph:
    """URLs are numbered from 0, and those numbers are the rows of every table of nodes."""

    def __init__(self, admits: Callable[[str], bool]) -> None:
        self._admits = admits
        self.urls: list[str] = []
        self.numbers: dict[str, int] = {}  # NONE for a URL that is out of scope.
        self.links: dict[int, Array] = {}  # Each fetched page's targets, in the page's order.
        self.nodes = Table(
            state=np.int8,
            seed=np.bool_,
            parent=np.int32,  # The page that first linked here.
            depth=np.int32,  # The fewest links from a seed or other find, when it was met.
            redirect_target=np.int32,  # Where it redirects to, or else itself.
            # The rest is known once the page is fetched.
            listing=np.bool_,
            kept=np.bool_,  # Of a kind that goes into search.
            row=np.int32,  # Among the classifier's pages.
            score=np.float32,
            relevance=np.float32,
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
        first = len(self.nodes)
        if fresh := self.urls[first:]:
            depth = 0 if parent == NONE else self.nodes["depth"][parent] + 1
            self.nodes.append(
                len(fresh),
                parent=parent,
                depth=depth,
                redirect_target=np.arange(first, len(self.urls)),
            )
        return fresh

    def having(self, state: UrlState) -> Array:
        """Whether each URL is in this state."""
        found: Array = self.nodes["state"] == state.value
        return found

    def edges(self) -> tuple[Array, Array]:
        """The source and the target of every link, after redirects."""
        sources = np.repeat(list(self.links), list(map(len, self.links.values())))
        redirect_targets = self.nodes["redirect_target"]
        for _ in range(3):  # Each round doubles the length of the chains that are followed.
            redirect_targets = redirect_targets[redirect_targets]
        return sources.astype(np.int32), redirect_targets[
            np.concatenate([NO_NODES, *self.links.values()])
        ]
