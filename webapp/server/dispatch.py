"""Decides where a request is answered: the console in worker 0, and the rest where it came in.

The console keeps its jobs, uploads and counts of wrong passwords in memory, so there must be one.
"""

import io
import pickle
import socket
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import Any, NamedTuple

from flask import Flask

Environ = dict[str, Any]

# How many of the site's requests a worker works on together. The console's are not counted.
THREADS = 8


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: Iterable[bytes]


class Dispatcher:
    def __init__(self, app: Flask, workers: int) -> None:
        self._app, self._number = app, 0
        self._console = f"{app.blueprints['console'].url_prefix}/"
        self._turns: SimpleQueue[None] = SimpleQueue()  # As a semaphore, but quicker.
        for _ in range(THREADS):
            self._turns.put(None)
        # It has no address, so only the workers can use it. Each message is a new connection.
        self._line = socket.socketpair(type=socket.SOCK_SEQPACKET) if workers > 1 else ()

    def become(self, number: int) -> None:
        self._number = number
        if self._line and number == 0:
            threading.Thread(target=self._accept, args=(self._line[0],), daemon=True).start()

    def __call__(self, environ: Environ) -> Answer:
        if not environ["PATH_INFO"].startswith(self._console):
            self._turns.get()
            try:
                return self._answer(environ)
            finally:
                self._turns.put(None)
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
