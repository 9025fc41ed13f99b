"""Decides where a request is answered: the console in worker 0, and the rest where it came in.

The console keeps its jobs, uploads and counts of wrong passwords in memory, so there must be one.
"""

import pickle
import shutil
import socket
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from flask import Flask

from index.catalog.postgres import database_url
from index.engines.opening import opensearch_url
from webapp.server.turns import Turns

Environ = dict[str, Any]

_SLOW_SECONDS = 0.05
_BYTES_IN_MEMORY = 1 << 18


class WsgiResponse(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: Iterable[bytes]


class Dispatcher:
    def __init__(self, app: Flask, workers: int) -> None:
        self._app, self._number = app, 0
        self._console = f"{app.blueprints['console'].url_prefix}/"
        # A search that waits for another server leaves the interpreter free.
        self._turns = Turns(0 if database_url() or opensearch_url() else _SLOW_SECONDS)
        self._console_turns = Turns(0)  # Its own, so that it takes no place from searches.
        # It has no address, so only the workers can use it. Each message is a new connection.
        self._line = socket.socketpair(type=socket.SOCK_SEQPACKET) if workers > 1 else ()

    def become(self, number: int) -> None:
        self._number = number
        if self._line and number == 0:
            threading.Thread(target=self._accept, args=(self._line[0],), daemon=True).start()

    def __call__(self, environ: Environ) -> WsgiResponse:
        if not environ["PATH_INFO"].startswith(self._console):
            return self._turns.call(self._answer, environ)
        if self._line and self._number:
            return _hand_over(self._line[1], environ)
        return self._console_turns.call(self._answer, environ)

    def _answer(self, environ: Environ) -> WsgiResponse:
        head: list[Any] = []
        environ["wsgi.errors"] = sys.stderr  # Flask's log.
        body = self._app(environ, lambda *given: head.extend(given))  # type: ignore[arg-type]
        return WsgiResponse(int(head[0][:3]), head[1], body)

    def _accept(self, line: socket.socket) -> None:
        while True:
            for descriptor in socket.recv_fds(line, 1, 1, socket.MSG_CMSG_CLOEXEC)[1]:
                connection = socket.socket(fileno=descriptor)
                threading.Thread(target=self._take_over, args=(connection,), daemon=True).start()

    def _take_over(self, connection: socket.socket) -> None:
        # The other worker may die at any moment.
        with (
            suppress(OSError, EOFError, pickle.UnpicklingError),
            connection,
            connection.makefile("rb") as sent,
            tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as body,
        ):
            environ = pickle.load(sent) | {"wsgi.input": body}
            shutil.copyfileobj(sent, body)
            body.seek(0)
            answer = self(environ)
            with closing(answer.body):  # type: ignore[type-var]
                connection.sendall(pickle.dumps(answer._replace(body=list(answer.body))))


def _hand_over(line: socket.socket, environ: Environ) -> WsgiResponse:
    body = environ.pop("wsgi.input")
    ours, theirs = socket.socketpair()
    with ours, suppress(OSError, EOFError, pickle.UnpicklingError):
        with theirs:
            socket.send_fds(line, [b"."], [theirs.fileno()])
        with ours.makefile("rwb") as file:
            pickle.dump(environ, file)
            shutil.copyfileobj(body, file)
            file.flush()
            ours.shutdown(socket.SHUT_WR)
            answer: WsgiResponse = pickle.load(file)
            return answer
    return WsgiResponse(503, [("Retry-After", "5")], [])  # Worker 0 died, and is being replaced.
