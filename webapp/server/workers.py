"""Forks the workers, replaces one that dies, and ends them all. One alone needs no other process.

The parent starts no thread and opens no database meanwhile, so it is safe to fork at any time.
"""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection, wait

from tussah_core.errors import TussahError, naming_files

logger = logging.getLogger(__name__)

Tick = Callable[[], None]
# Given a worker's number, it prepares, calls the function, and then serves until its block ends.
Work = Callable[[int, Callable[[], None]], AbstractContextManager[Tick]]

_TICK_SECONDS = 0.25
_RETRY_SECONDS = 1
_END_SECONDS = 20
_STOPS = (signal.SIGINT, signal.SIGTERM)


def run_workers(count: int, work: Work, when_ready: Callable[[], None]) -> None:
    """Ends only with an exception, such as the KeyboardInterrupt of Ctrl-C."""
    if count == 1:
        with work(0, when_ready) as tick:
            while True:
                time.sleep(_TICK_SECONDS)
                tick()
    workers: dict[int, _Worker] = {}
    try:
        for number in range(count):
            _fork(workers, number, work)
        for worker in workers.values():
            worker.wait_until_ready()
        when_ready()
        for worker in workers.values():
            worker.begin()
        while True:
            ended = wait([worker.process.sentinel for worker in workers.values()])
            for number, worker in workers.items():
                if worker.process.sentinel in ended:
                    _replace(workers, number, work)
    finally:
        for worker in workers.values():
            worker.process.terminate()
        deadline = time.monotonic() + _END_SECONDS
        for worker in workers.values():
            worker.process.join(max(deadline - time.monotonic(), 0))
            worker.process.kill()


def _fork(workers: dict[int, "_Worker"], number: int, work: Work) -> None:
    """Signals wait meanwhile, because Python drops an exception that is raised during a fork."""
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        workers[number] = _Worker(number, work)
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)


def _replace(workers: dict[int, "_Worker"], number: int, work: Work) -> None:
    """Connections for a dead worker wait in its socket meanwhile, since the parent holds it too."""
    dead = workers[number].process
    dead.join()
    logger.warning("Worker %d ended with code %s, and is started again.", number, dead.exitcode)
    try:
        _fork(workers, number, work)
        workers[number].wait_until_ready()
        workers[number].begin()
    except (TussahError, OSError) as error:
        logger.error("%s", error)
        time.sleep(_RETRY_SECONDS)


class _Worker:
    def __init__(self, number: int, work: Work) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(
            target=_run, args=(number, work, theirs, os.getpid())
        )
        with theirs:
            self.process.start()

    def wait_until_ready(self) -> None:
        try:
            problem = self._pipe.recv()
        except EOFError:
            raise TussahError("process.not_running") from None
        if problem:
            raise TussahError(problem)

    def begin(self) -> None:
        with suppress(OSError), self._pipe:  # If it has died, that is noticed next.
            self._pipe.send(None)


def _run(number: int, work: Work, pipe: Connection, parent: int) -> None:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second must not cut the tidying short.
        raise KeyboardInterrupt

    def watch_parent() -> None:
        if os.getppid() != parent:
            stop()

    def wait_for_all() -> None:
        pipe.send(None)
        while not pipe.poll(_TICK_SECONDS):
            watch_parent()

    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent.
    signal.signal(signal.SIGTERM, stop)
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
        with naming_files(), work(number, wait_for_all) as tick:
            while True:
                time.sleep(_TICK_SECONDS)
                watch_parent()
                tick()
    except KeyboardInterrupt:
        pass
    except TussahError as error:
        with suppress(OSError):
            pipe.send(error.message)
