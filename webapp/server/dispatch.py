"""Decides where a request is answered: the console in worker 0, and the rest where it came in.

The console keeps its jobs, uploads and counts of wrong passwords in memory, so there must be one.
"""

import io
import pickle
import socket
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


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: Iterable[bytes]


class Dispatcher:
    def __init__(self, app: Flask, workers: int) -> None:
        self._app, self._number = app, 0
        self._console = f"{app.blueprints['console'].url_prefix}/"
        # A search that waits for another server leaves the interpreter free.
        self._turns = Turns(0 if database_url() or opensearch_url() else _SLOW_SECONDS)
        # It has no address, so only the workers can use it. Each message is a new connection.
        self._line = socket.socketpair(type=socket.SOCK_SEQPACKET) if workers > 1 else ()

    def become(self, number: int) -> None:
        self._number = number
        if self._line and number == 0:
            threading.Thread(target=self._accept, args=(self._line[0],), daemon=True).start()

    def __call__(self, environ: Environ) -> Answer:
        if not environ["PATH_INFO"].startswith(self._console):
            return self._turns.call(self._answer, environ)
        if self._line and self._number:
            return _hand_over(self._line[1], environ)
        return self._answer(environ)

    def _answer(self, environ: Environ) -> Answer:
        head: list[Any] = []
        body = self._app(environ, lambda *given: head.extend(given))  # type: ignore[arg-type]
        return Answer(int(head[0][:3]), head[1], body)

    def _accept(self, line: socket.socket) -> None:
        while True:
            for descriptor in socket.recv_fds(line, 1, 1, socket.MSG_CMSG_CLOEXEC)[1]:
                connection = socket.socket(fileno=descriptor)
                threading.Thread(target=self._take_over, args=(connection,), daemon=True).start()

    def _take_over(self, connection: socket.socket) -> None:
        # The other worker may die at any moment.
        with connection, suppress(OSError, EOFError, pickle.UnpicklingError):
            answer = self._answer(_receive(connection))
            with closing(answer.body):  # type: ignore[type-var]
                connection.sendall(pickle.dumps(answer._replace(body=list(answer.body))))


def _hand_over(line: socket.socket, environ: Environ) -> Answer:
    sent = environ | {"wsgi.input": io.BytesIO(environ["wsgi.input"].read())}
    ours, theirs = socket.socketpair()
    with ours, suppress(OSError, EOFError, pickle.UnpicklingError):
        with theirs:
            socket.send_fds(line, [b"."], [theirs.fileno()])
        ours.sendall(pickle.dumps(sent))
        answer: Answer = _receive(ours)
        return answer
    return Answer(503, [("Retry-After", "5")], [])  # Worker 0 died, and is being replaced.


def _receive(connection: socket.socket) -> Any:
    with connection.makefile("rb") as file:
        return pickle.load(file)
