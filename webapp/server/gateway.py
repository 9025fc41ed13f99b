"""Gives granian's requests to a WSGI application, within limits of size and time.

It calls granian's private core with ASGI's messages, because each public way loses something.
The WSGI mode waits for a body for ever, takes one that broke off for whole, and lets
X_Forwarded_For pass as X-Forwarded-For. It and RSGI drop all cookies if one is in Chinese. ASGI
needs an event loop, and the launcher shares a port that another server has.
"""

import io
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from http import HTTPStatus
from queue import Empty, SimpleQueue
from typing import IO, Any

from granian import _granian
from granian.http import HTTP1Settings

from webapp.security import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from webapp.server.dispatch import Environ, WsgiResponse
from webapp.server.port import BACKLOG, PATIENCE_SECONDS

# An upload or a large download has a thread to itself. Searches and callbacks need some left.
TRANSFERS = 100
_THREADS = 2 * TRANSFERS + 56
_QUEUE = (1024, 10_000, 503)  # Past so many requests, one waits so many ms and gets this status.
_LARGEST_BODY = MAX_UPLOAD_BYTES + MAX_BODY_BYTES
_PIECE = 1 << 18
_END_SECONDS = 5
_KEYS = {"content-type": "CONTENT_TYPE", "content-length": "CONTENT_LENGTH"}
_CONSTANTS = {"wsgi.version": (1, 0), "wsgi.url_scheme": "http", "wsgi.multithread": True}

_Calls = SimpleQueue[Any]  # What granian has given to a callback.


class _Refused(Exception):
    """Its argument is a status."""


class Gateway:
    def __init__(
        self, app: Callable[[Environ], WsgiResponse], prefix: str, proxy: str | None
    ) -> None:
        self._app, self._prefix, self._proxy = app, prefix, proxy
        self._uploads = threading.Semaphore(TRANSFERS)
        self._downloads = threading.Semaphore(TRANSFERS)

    @contextmanager
    def serving(self, sockets: Sequence[socket.socket]) -> Iterator[None]:
        """When the block ends, requests under way have a few seconds to finish."""
        stop, stopped = [], threading.Semaphore(0)
        inner: Any = _granian  # Its type hints lag behind it.
        details = _holder_arguments(sys.platform)
        for each in sockets:
            worker = inner.ASGIWorker(
                0,
                (None, inner.SocketHolder(each.dup().detach(), *details)),
                None,
                py_threads=_THREADS,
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

    def _handle(self, protocol: Any, scope: dict[str, Any]) -> None:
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
            self._send(protocol, WsgiResponse(status.value, headers, [status.phrase.encode()]))
        finally:
            protocol._close()  # Also breaks off a response that is not whole.

    def _environ(self, scope: dict[str, Any]) -> Environ:
        path = "/" + scope["path"].lstrip("/").encode().decode("latin-1")
        if self._prefix and f"{path}/".startswith(f"{self._prefix}/"):  # A proxy may take it off.
            path = path.removeprefix(self._prefix)
        host, port = scope["server"]
        environ: Environ = {
            **_CONSTANTS,
            "wsgi.input": io.BytesIO(),
            "REQUEST_METHOD": scope["method"],
            "SCRIPT_NAME": self._prefix,
            "PATH_INFO": path,
            "QUERY_STRING": scope["query_string"].decode("latin-1"),
            "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
            "SERVER_NAME": host,
            "SERVER_PORT": port,
            "REMOTE_ADDR": scope["client"][0],
        }
        for header in scope["headers"]:
            name, value = header[0].decode(), header[1].decode("latin-1")
            if "_" not in name:  # It would pass for the header with a hyphen.
                key = _KEYS.get(name) or "HTTP_" + name.upper().replace("-", "_")
                joint = "; " if name == "cookie" else ", "
                environ[key] = environ[key] + joint + value if key in environ else value
        if self._proxy in ("*", environ["REMOTE_ADDR"]):
            _believe_proxy(environ)
        return environ

    def _send(self, protocol: Any, answer: WsgiResponse) -> None:
        named = [*answer.headers, ("Server", "Tussah")]
        headers = [(name.encode(), value.encode("latin-1")) for name, value in named]
        start = {"type": "http.response.start", "status": answer.status, "headers": headers}
        piece = _next_piece(rest := iter(answer.body))
        with _one_of(self._downloads) if len(piece) >= _PIECE else nullcontext():
            protocol._send_cb(start, None)
            with suppress(_Refused):
                while len(piece) >= _PIECE:
                    _write(protocol, piece, more=True)
                    piece = _next_piece(rest)
                _write(protocol, piece, more=False)


def _holder_arguments(system: str) -> tuple[int, ...]:
    """What granian's SocketHolder takes after the socket. Its builds differ."""
    if system.startswith(("linux", "freebsd")):
        return False, BACKLOG
    return () if system == "win32" else (False,)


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
    more = True
    while more:
        called: _Calls = SimpleQueue()
        message = _wait_for(called, protocol._receive_cb(called.put))
        if message["type"] == "http.disconnect":
            raise _Refused(400)
        more = message["more_body"]
        body.write(message["body"])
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


def _write(protocol: Any, piece: bytes, *, more: bool) -> None:
    called: _Calls = SimpleQueue()
    message = {"type": "http.response.body", "body": piece, "more_body": more}
    if abort := protocol._send_cb(message, lambda: called.put(None)):  # Or it is done already.
        _wait_for(called, abort)


def _wait_for(called: _Calls, abort: Callable[[], None]) -> Any:
    try:
        return called.get(timeout=PATIENCE_SECONDS)
    except Empty:
        abort()
        raise _Refused(408) from None


@contextmanager
def _one_of(places: threading.Semaphore) -> Iterator[None]:
    if not places.acquire(blocking=False):
        raise _Refused(503)
    try:
        yield
    finally:
        places.release()
