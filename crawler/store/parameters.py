"""The parameters that each site's addresses have been found to do without."""

import time
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, select

from crawler.store.pages import PageState
from index.catalog.database import upsert
from index.catalog.tables import pages, parameters
from tussah_core.urls import host_of, routed_url, without_parameters

_TRUSTED_SECONDS = 14 * 24 * 3600  # That one matters, since a page may have changed meanwhile.


class Parameters:
    def __init__(self, connection: Connection) -> None:
        self._noise: defaultdict[str, set[str]] = defaultdict(set)
        self._decided: set[tuple[str, str]] = set()
        self._unstored: list[dict[str, object]] = []
        recent = parameters.c.tried > time.time() - _TRUSTED_SECONDS
        for row in connection.execute(select(parameters).where(parameters.c.is_noise | recent)):
            self._note(row.host, row.name, row.is_noise)

    def has_noise(self, host: str) -> bool:
        return host in self._noise

    def is_decided(self, host: str, name: str) -> bool:
        return (host, name) in self._decided

    def strip(self, url: str) -> str:
        names = self._noise.get(host_of(url)) if "?" in url else None
        return without_parameters(url, names) if names else url

    def address_of(self, url: str) -> str:
        """What a stored address would be cleaned to today."""
        return self.strip(routed_url(url) or url) if "?" in url else url

    def decide(self, host: str, name: str, *, is_noise: bool) -> None:
        self._note(host, name, is_noise)
        row = {"host": host, "name": name, "is_noise": is_noise, "tried": time.time()}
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

    def _note(self, host: str, name: str, is_noise: bool) -> None:
        self._decided.add((host, name))
        if is_noise:
            self._noise[host].add(name)
