"""A topic's index in an OpenSearch cluster, behind an alias."""

import os
from collections.abc import Callable

from index.engines.opensearch import layout
from index.engines.opensearch.client import ClusterClient
from index.engines.opensearch.snapshot import OpenSearchSnapshot
from index.engines.opensearch.writer import OpenSearchWriter, drop_indexes
from index.engines.protocol import Damaged, State
from tussah_core.errors import TussahError

SHARDS_VARIABLE = "TUSSAH_OPENSEARCH_SHARDS"
_MOST_SHARDS = 1024


class OpenSearchEngine:
    def __init__(self, url: str, alias: Callable[[], str]) -> None:
        self._client, self._alias = ClusterClient(url), alias
        shards = os.environ.get(SHARDS_VARIABLE, "").strip() or "1"
        if not shards.isdecimal() or not 1 <= int(shards) <= _MOST_SHARDS:
            raise TussahError("opensearch.shards", variable=SHARDS_VARIABLE, most=_MOST_SHARDS)
        self._shards = int(shards)
        self._current: tuple[object, OpenSearchSnapshot] | None = None

    def snapshot(self) -> OpenSearchSnapshot | None:
        alias = self._alias()
        if not (commit := self._commit(alias)):
            return None
        current = self._current
        if current is None or current[0] != commit:
            current = self._current = commit, OpenSearchSnapshot(self._client, alias, *commit[2:])
        return current[1]

    def writer(self, *, rebuild: bool) -> OpenSearchWriter:
        alias = self._alias()
        if not rebuild and (commit := self._commit(alias)):
            return OpenSearchWriter(self._client, alias, commit[0])
        return OpenSearchWriter.from_nothing(self._client, alias, self._shards)

    def drop(self) -> None:
        drop_indexes(self._client, self._alias())

    def close(self) -> None:
        self._current = None
        self._client.close()

    def _commit(self, alias: str) -> tuple[str, int, State, int, bool] | None:
        """The serving index, the number of its last commit, its state, size and any variants."""
        try:
            found = self._client.read("GET", f"/{alias}/_doc/{layout.STATE}")
        except Damaged:
            return None
        held = found.get("_source", {}).get(layout.STATE, {})
        if held.get("format") != layout.FORMAT:
            return None
        identity, fingerprint, position = held["state"]
        state = State(int(identity), fingerprint, int(position))
        return found["_index"], found["_seq_no"], state, held["size"], held["varied"] > 0
