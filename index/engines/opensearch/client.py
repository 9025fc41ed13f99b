"""Requests to the cluster. Every failure becomes an error that names no credentials."""

import logging
import os
import random
import ssl
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

import orjson
from opensearchpy import ConnectionTimeout, OpenSearch, SSLError, TransportError
from opensearchpy import exceptions as errors
from urllib3 import Timeout

from index.engines.protocol import Damaged, Unavailable
from index.errors import BadRequest
from tussah_core.errors import TussahError, os_cause
from tussah_core.messages import Message

Json = dict[str, Any]

CA_VARIABLE = "TUSSAH_OPENSEARCH_CA"
CONNECT_SECONDS = 3
READ_SECONDS = 15
WRITE_SECONDS = 120
# After a timeout, requests fail at once for this long, so that the site's threads stay free.
REST_SECONDS = 5
FIRST_PAUSE_SECONDS = 0.1
# A visitor waits under a second for a busy cluster, and an indexer about a minute.
_READ_PAUSES, _WRITE_PAUSES = 3, 9
_CONNECTIONS = 16

# The library logs a traceback for each failure, and whole documents when debugging.
logging.getLogger("opensearch").setLevel(logging.ERROR)


class Overloaded(Unavailable):
    """The cluster answered 429: it has too much to do, or too little memory or disk."""


def attempts(*, writing: bool) -> Iterator[None]:
    """Yields at once, and then after each of some doubling pauses."""
    yield
    for number in range(_WRITE_PAUSES if writing else _READ_PAUSES):
        time.sleep(FIRST_PAUSE_SECONDS * 2**number * random.uniform(0.75, 1.25))
        yield


class ClusterClient:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            # An unescaped / ? or # in a password would make part of it pass for the host.
            stray = "@" in parts.path or parts.query or parts.fragment
            if parts.scheme not in ("http", "https") or not parts.hostname or stray:
                raise ValueError
            secure = parts.scheme == "https"
            port = parts.port or (443 if secure else 80)
        except ValueError:
            raise TussahError("opensearch.bad_url") from None
        self._host = parts.netloc.rpartition("@")[2]
        login = unquote(parts.username or ""), unquote(parts.password or "")
        self._transport = OpenSearch(
            [{"host": parts.hostname, "port": port, "url_prefix": parts.path.rstrip("/")}],
            use_ssl=secure,
            ssl_context=_trust() if secure else None,
            # The library would send these bytes as Latin-1, where servers expect UTF-8.
            http_auth=":".join(login).encode().decode("latin-1") if any(login) else None,
            pool_maxsize=_CONNECTIONS,
            max_retries=1,  # A kept connection may have been closed at the other end.
        ).transport
        self._resting_until = 0.0

    def read(self, method: str, path: str, body: Json | bytes | None = None, **params: str) -> Json:
        return self.whole(self._persist(method, path, body, params, writing=False))

    def write(
        self, method: str, path: str, body: Json | bytes | None = None, **params: str
    ) -> Json:
        return self._persist(method, path, body, params, writing=True)

    def whole(self, answer: Json) -> Json:
        """With a shard missing, a search still succeeds, and its totals are wrong."""
        shards = answer.get("_shards", {})
        if answer.get("timed_out") or shards.get("successful") != shards.get("total"):
            if failures := shards.get("failures"):
                raise self.refusal(503, failures[0]["reason"])
            raise Unavailable("opensearch.partial", host=self._host)
        return answer

    def refusal(self, status: int, error: Any) -> TussahError:
        """The error for a status and OpenSearch's account of it, in a response or a bulk item."""
        kinds, reason = str(error), _reason(error)
        if status == 429:
            return Overloaded("opensearch.overloaded", host=self._host, said=reason)
        if status in (401, 403) and "cluster_block" not in kinds:
            return Unavailable("opensearch.refused", host=self._host, status=status)
        if "index_not_found_exception" in kinds:
            return Damaged("opensearch.lost_index", host=self._host)
        if "too_many_clauses" in kinds or "too_many_nested_clauses" in kinds:
            return BadRequest("search.many_words")
        return Unavailable("opensearch.status", host=self._host, status=status, reason=reason)

    def close(self) -> None:
        self._transport.close()

    def _persist(
        self, method: str, path: str, body: Any, params: dict[str, str], *, writing: bool
    ) -> Json:
        data = orjson.dumps(body) if isinstance(body, dict) else body
        for _ in attempts(writing=writing):
            try:
                return self._send(method, path, data, params, writing)
            except Overloaded as error:
                busy = error
        raise busy

    def _send(
        self, method: str, path: str, data: bytes | None, params: dict[str, str], writing: bool
    ) -> Json:
        if time.monotonic() < self._resting_until:
            raise Unavailable("opensearch.timeout", host=self._host)
        timeout: Any = Timeout(
            connect=CONNECT_SECONDS, read=WRITE_SECONDS if writing else READ_SECONDS
        )
        try:
            answer = self._transport.perform_request(method, path, params, data, timeout=timeout)
        except SSLError as error:
            raise Unavailable(
                "opensearch.untrusted", host=self._host, said=str(error.error), variable=CA_VARIABLE
            ) from None
        except errors.ConnectionError as error:
            if isinstance(error, ConnectionTimeout) or "timed out" in str(error.error):
                self._resting_until = time.monotonic() + REST_SECONDS
                raise Unavailable("opensearch.timeout", host=self._host) from None
            below = getattr(error.info, "__cause__", None)
            cause = os_cause(below) if isinstance(below, OSError) else Message("opensearch.broke")
            raise Unavailable("opensearch.unreachable", host=self._host, cause=cause) from None
        except TransportError as error:
            info = error.info if isinstance(error.info, dict) else {}
            if info.get("found") is False:  # Of a document, in an index that exists.
                return info
            raise self.refusal(int(error.status_code), info.get("error")) from None
        except errors.SerializationError:
            answer = None
        if not isinstance(answer, dict):
            raise Unavailable("opensearch.other_server", host=self._host)
        return answer


def _trust() -> ssl.SSLContext:
    path = os.environ.get(CA_VARIABLE) or None
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        cause = (
            Message("opensearch.not_pem") if isinstance(error, ssl.SSLError) else os_cause(error)
        )
        raise TussahError(
            "opensearch.bad_authority", variable=CA_VARIABLE, path=path, cause=cause
        ) from None


def _reason(error: Any) -> str | Message:
    if not isinstance(error, dict):
        return Message("opensearch.no_reason")
    cause = (error.get("root_cause") or [error])[0]
    return f"{cause.get('type')}, {cause.get('reason')}"[:300]
