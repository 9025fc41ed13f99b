"""The parameters that addresses have been found to do without.

Each finding holds in a place: on a whole host, or at one product's address.
"""

import time
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, select

from crawler.store.pages import PageState
from index.catalog.database import upsert
from index.catalog.tables import pages, parameters
from tussah_core.urls import host_of, routed_url, without_parameters

# A parameter that seemed to matter is tried again after this, since the page may just have changed.
_TRUSTED_SECONDS = 14 * 24 * 3600


class Parameters:
    def __init__(self, connection: Connection) -> None:
        self._noise: defaultdict[str, set[str]] = defaultdict(set)
        self._at_some: defaultdict[str, set[str]] = defaultdict(set)  # Noise only on some pages.
        self._decided: set[tuple[str, str]] = set()
        self._unstored: list[dict[str, object]] = []
        recent = parameters.c.tried > time.time() - _TRUSTED_SECONDS
        for row in connection.execute(select(parameters).where(parameters.c.is_noise | recent)):
            self._note(row.host, row.name, row.is_noise)

    def has_noise(self, host: str) -> bool:
        return host in self._noise or host in self._at_some

    def is_decided(self, place: str, name: str) -> bool:
        return (place, name) in self._decided

    def strip(self, url: str) -> str:
        if "?" not in url or not self.has_noise(host := host_of(url)):
            return url
        url = without_parameters(url, self._noise.get(host, ()))
        bare = without_parameters(url, self._at_some.get(host, ()))
        return without_parameters(url, self._noise.get(bare, ()))

    def address_of(self, url: str) -> str:
        """What a stored address would be cleaned to today."""
        return self.strip(routed_url(url) or url) if "?" in url else url

    def decide(self, place: str, name: str, *, is_noise: bool) -> None:
        self._note(place, name, is_noise)
        row = {"host": place, "name": name, "is_noise": is_noise, "tried": time.time()}
        self._unstored.append(row)

    def store(self, connection: Connection) -> None:
        upsert(connection, parameters, self._unstored)
        self._unstored = []

    def outdated(self, connection: Connection, host: str) -> Iterator[PageState]:
        """The host's pages that are stored under an address with noise in it."""
        stored = (pages.c.host == host) & (pages.c.outcome == "ok") & pages.c.url.contains("?")
        for row in connection.execute(select(pages).where(stored)).all():
            if self.strip(row.url) != row.url:
                yield PageState.of(row)

    def _note(self, place: str, name: str, is_noise: bool) -> None:
        self._decided.add((place, name))
        if is_noise:
            self._noise[place].add(name)
            if "/" in place:
                self._at_some[host_of(place)].add(name)
