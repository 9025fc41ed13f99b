"""Gives granian's requests to a WSGI application, within limits of size and time.

granian's own WSGI mode waits for a body for ever, takes one that broke off for whole, and lets
X_Forwarded_For pass as X-Forwarded-For. Its launcher loads the application anew in each process.
"""

import io
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from queue import Empty, SimpleQueue
from typing import IO, Any

from granian import _granian
from granian.http import HTTP1Settings

from webapp.security import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from webapp.server.dispatch import Answer, Environ
from webapp.server.port import BACKLOG

PATIENCE_SECONDS = 30  # With a client that neither sends nor reads.
# An upload or a large download has a thread to itself, and searches must have some left.
TRANSFERS = 100
_THREADS = 2 * TRANSFERS + 56
_QUEUE = (1024, 10_000, 503)  # Past so many requests, one waits so many ms and gets this status.
_LARGEST_BODY = MAX_UPLOAD_BYTES + MAX_BODY_BYTES
_PIECE = 1 << 18
_END_SECONDS = 5
_KEYS = {"content-type": "CONTENT_TYPE", "content-length": "CONTENT_LENGTH"}
_CONSTANTS = {"wsgi.version": (1, 0), "wsgi.url_scheme": "http", "wsgi.multithread": True}


class _Refused(Exception):
    """Its argument is a status."""


class Gateway:
    def __init__(self, app: Callable[[Environ], Answer], prefix: str, proxy: str | None) -> None:
        self._app, self._prefix, self._proxy = app, prefix, proxy
        self._uploads = threading.Semaphore(TRANSFERS)
        self._downloads = threading.Semaphore(TRANSFERS)

    @contextmanager
    def serving(self, sockets: Sequence[socket.socket]) -> Iterator[None]:
        """When the block ends, requests under way have a few seconds to finish."""
        stop, stopped = [], threading.Semaphore(0)
        inner: Any = _granian  # Its type hints lag behind it.
        for each in sockets:
            details = () if sys.platform == "win32" else (False, BACKLOG)
            worker = inner.RSGIWorker(
                0,
                (None, inner.SocketHolder(each.dup().detach(), *details)),
                None,
                py_threads=_THREADS,
                py_loopback_thread=True,  # For the callbacks of reads and writes.
                backpressure=_QUEUE,
                http1_opts=HTTP1Settings(header_read_timeout=int(1000 * PATIENCE_SECONDS)),
            )
            stop.append(signal := inner.WorkerSignal())
            signal.add_cb(stopped.release)
            worker.serve_str(inner.App(self._handle, None), None, signal)
        try:
            yield
        finally:
            for signal in stop:
                signal.set()
            for _ in stop:
                stopped.acquire(timeout=_END_SECONDS)

    def _handle(self, protocol: Any, scope: Any) -> None:
        try:
            environ = self._environ(scope)
            if "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ:
                with tempfile.SpooledTemporaryFile(_PIECE) as body:
                    with _one_of(self._uploads):
                        _read_body(protocol, environ, body)
                    answer = self._app(environ)
            else:
                answer = self._app(environ)
            try:
                self._send(protocol, answer)
            finally:
                if hasattr(answer.body, "close"):
                    answer.body.close()
        except _Refused as refusal:
            status = HTTPStatus(refusal.args[0])
            headers = [("Content-Type", "text/plain"), ("Connection", "close")]
            protocol.write_str(status.value, headers, status.phrase)
        finally:
            protocol.close()

    def _environ(self, scope: Any) -> Environ:
        path = "/" + scope.path.lstrip("/").encode().decode("latin-1")
        if self._prefix and f"{path}/".startswith(f"{self._prefix}/"):  # A proxy may take it off.
            path = path.removeprefix(self._prefix)
        host, _, port = scope.server.rpartition(":")
        environ: Environ = {
            **_CONSTANTS,
            "wsgi.input": io.BytesIO(),
            "REQUEST_METHOD": scope.method,
            "SCRIPT_NAME": self._prefix,
            "PATH_INFO": path,
            "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
            "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
            "SERVER_NAME": host,
            "SERVER_PORT": port,
            "REMOTE_ADDR": _without_port(scope.client),
        }
        for name, value in scope.headers.items():
            if "_" not in name:  # It would pass for the header with a hyphen.
                key = _KEYS.get(name) or "HTTP_" + name.upper().replace("-", "_")
                joint = "; " if name == "cookie" else ", "
                environ[key] = environ[key] + joint + value if key in environ else value
        if self._proxy in ("*", environ["REMOTE_ADDR"]):
            _believe_proxy(environ)
        return environ

    def _send(self, protocol: Any, answer: Answer) -> None:
        headers, rest = [*answer.headers, ("Server", "Tussah")], iter(answer.body)
        if len(piece := _next_piece(rest)) < _PIECE:
            protocol.write_bytes(answer.status, headers, piece)
            return
        with _one_of(self._downloads):
            writer = protocol.writer(answer.status, headers)
            try:
                with suppress(_Refused):
                    while piece:
                        _wait_for(writer.write_bytes, piece)
                        piece = _next_piece(rest)
            finally:
                if piece:
                    writer.abort()


def _believe_proxy(environ: Environ) -> None:
    """Only the last value of each header is the proxy's own. A client may have sent the others."""
    client, scheme, host = (
        environ.get(f"HTTP_X_FORWARDED_{name}", "").rpartition(",")[2].strip(' "')
        for name in ("FOR", "PROTO", "HOST")
    )
    if client:
        environ["REMOTE_ADDR"] = _without_port(client)
    if scheme.lower() == "https":
        environ["wsgi.url_scheme"] = "https"
    if host:
        environ["HTTP_HOST"] = host


def _without_port(address: str) -> str:
    if address.startswith("["):
        return address[1:].partition("]")[0]
    return address.partition(":")[0] if address.count(":") == 1 else address


def _read_body(protocol: Any, environ: Environ, body: IO[bytes]) -> None:
    if not (length := environ.get("CONTENT_LENGTH", "0")).isdecimal():
        raise _Refused(400)
    if int(length) > _LARGEST_BODY:
        raise _Refused(413)
    reader, ended = protocol.reader(), False
    while not ended:
        piece, ended = _wait_for(reader.read)
        body.write(piece)
        if body.tell() > _LARGEST_BODY:
            raise _Refused(413)
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
    body.seek(0)


def _next_piece(chunks: Iterable[bytes]) -> bytes:
    """It is shorter than a whole piece only at the end."""
    taken, size = [], 0
    for chunk in chunks:
        taken.append(chunk)
        if (size := size + len(chunk)) >= _PIECE:
            break
    return b"".join(taken)


def _wait_for(begin: Callable[..., Any], *arguments: bytes) -> tuple[Any, ...]:
    """What a read or a write gives its callback. One that is done at once returns no `abort`."""
    outcomes: SimpleQueue[tuple[Any, ...] | None] = SimpleQueue()
    abort = begin(*arguments, lambda *given: outcomes.put(given), lambda: outcomes.put(None))
    try:
        outcome = outcomes.get(timeout=PATIENCE_SECONDS) if abort else ()
    except Empty:
        abort()
        raise _Refused(408) from None
    if outcome is None:
        raise _Refused(400)
    return outcome


@contextmanager
def _one_of(places: threading.Semaphore) -> Iterator[None]:
    if not places.acquire(blocking=False):
        raise _Refused(503)
    try:
        yield
    finally:
        places.release()
