"""Sends changes in bulk, and builds a new index beside the one that serves."""

import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from index.engines.opensearch import layout
from index.engines.opensearch.client import ClusterClient, Json, Overloaded, attempts
from index.engines.opensearch.matching import RECORDS
from index.engines.protocol import Document, State, Unavailable

# Hosted clusters refuse requests from 10 MB.
BULK_BYTES = 5_000_000


class OpenSearchWriter:
    """Every write carries this writer's turn as its version.

    The indexers' lock is lost when its connection to PostgreSQL breaks, and its holder cannot
    know. The cluster then refuses what that writer would put over the work of the next one.
    """

    def __init__(self, client: ClusterClient, alias: str, index: str) -> None:
        self._client, self._alias, self._index = client, alias, index
        # Through an alias, since a write to a deleted index would make a new one with no mappings.
        self._target = _write_alias(index)
        path = f"/{self._target}/_doc/{layout.TURN}"
        self._turn = client.write("PUT", path, {}, require_alias="true")["_version"]

    @classmethod
    def from_nothing(cls, client: ClusterClient, alias: str, shards: int) -> "OpenSearchWriter":
        for abandoned, serves in _indexes(client, alias).items():
            if not serves:
                client.write("DELETE", f"/{abandoned}", ignore_unavailable="true")
        index = f"{alias}-{secrets.token_hex(4)}"
        definition: Json = layout.definition(shards) | {"aliases": {_write_alias(index): {}}}
        client.write("PUT", f"/{index}", definition)
        return cls(client, alias, index)

    def apply(self, documents: Sequence[Document], removed: Sequence[int]) -> None:
        actions = [self._action("index", each.key, layout.source(each)) for each in documents]
        actions += [self._action("delete", key) for key in removed]
        for batch in _batches(actions):
            self._send(batch)

    def commit(self, state: State) -> None:
        # The state comes last, so whoever reads it finds all that it stands for.
        if self._client.write("POST", f"/{self._target}/_refresh")["_shards"]["failed"]:
            raise Unavailable("opensearch.not_refreshed")
        size, varied = (
            self._client.read("POST", f"/{self._target}/_count", {"query": query})["count"]
            for query in (RECORDS, {"term": {"has_variants": True}})
        )
        # As text, since JSON readers round a number as long as an identity.
        held = {
            "format": layout.FORMAT,
            "size": size,
            "varied": varied,
            "state": list(map(str, state)),
        }
        self._send([self._action("index", layout.STATE, {layout.STATE: held})], refresh="true")
        indexes = _indexes(self._client, self._alias)
        if not indexes.get(self._index):
            swap: list[Json] = [{"add": {"index": self._index, "alias": self._alias}}]
            swap += [{"remove_index": {"index": old}} for old, serves in indexes.items() if serves]
            self._client.write("POST", "/_aliases", {"actions": swap})

    def _action(self, verb: str, key: int | str, source: Json | None = None) -> bytes:
        head = {verb: {"_id": str(key), "version": self._turn, "version_type": "external_gte"}}
        return b"".join(orjson.dumps(line) + b"\n" for line in (head, source) if line)

    def _send(self, actions: list[bytes], **params: str) -> None:
        """A bulk request succeeds even when its items fail. Those that were put off go again."""
        for _ in attempts(writing=True):
            path, body = f"/{self._target}/_bulk", b"".join(actions)
            items = self._client.write("POST", path, body, require_alias="true", **params)["items"]
            put_off = []
            for action, item in zip(actions, items, strict=True):
                (result,) = item.values()
                if error := self._failure(result):
                    if not isinstance(error, Overloaded):
                        raise error
                    busy = error
                    put_off.append(action)
            if not put_off:
                return
            actions = put_off
        raise busy

    def _failure(self, result: dict[str, Any]) -> Exception | None:
        if "error" not in result:
            return None
        if result["status"] == 409:
            return Unavailable("opensearch.taken_over")
        return self._client.refusal(result["status"], result["error"])


def drop_indexes(client: ClusterClient, alias: str) -> None:
    for index in _indexes(client, alias):
        client.write("DELETE", f"/{index}", ignore_unavailable="true")


def _write_alias(index: str) -> str:
    return f"{index}-write"


def _indexes(client: ClusterClient, alias: str) -> dict[str, bool]:
    """The indexes made for an alias, and whether each is the one that serves."""
    found = client.read("GET", f"/{alias}-*/_alias")
    return {index: alias in its["aliases"] for index, its in found.items()}


def _batches(actions: Sequence[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for action in actions:
        if batch and size + len(action) > BULK_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(action)
        size += len(action)
    if batch:
        yield batch
