"""Runs work on untrusted pages in another process, so that a bad page costs only itself."""

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import IO, Any, Generic, Self, TypeVar

from tussah_core.errors import TussahError

T = TypeVar("T")

TIME_LIMIT = 30
MEMORY_LIMIT = 2 << 30


class WorkFailed(TussahError):
    """One piece of work raised an error, ran out of time or memory, or crashed its process."""


class Isolated(Generic[T]):
    """Calls `factory(*arguments)` once in a child process, then its result for each `submit`.

    Work is done in order. A child that dies fails the piece it was on, and a new one does the rest.
    """

    def __init__(
        self, factory: Callable[..., Callable[..., T]], *arguments: Any, seconds: float = TIME_LIMIT
    ) -> None:
        self._setup = pickle.dumps((factory, arguments, seconds))
        self._seconds = seconds
        self._pending: deque[tuple[bytes, Future[T]]] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self.ready = False
        self._start()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def submit(self, *arguments: Any) -> Future[T]:
        message = pickle.dumps(arguments)
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._closed:
                raise RuntimeError("The page reader is not running.")
            self._pending.append((message, future))
            self._outbox.put(message)
        return future

    @property
    def backlog(self) -> int:
        return len(self._pending)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._child.kill()
        self._reader.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, which finishes its pages first.
        )
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for message in (self._setup, *(message for message, _ in self._pending)):
            self._outbox.put(message)
        threading.Thread(target=_write, args=(self._outbox, self._child.stdin), daemon=True).start()

    def _read(self) -> None:
        while not self._closed:
            started = self._read_until_exit()
            with self._lock:
                self._outbox.put(None)
                if self._closed or not started:
                    self._closed = True
                    break
                failed = self._pending.popleft()[1] if self._pending else None
                self._start()
            if failed:
                cause = f"took over {self._seconds:g} s, or crashed the reader"
                failed.set_exception(WorkFailed(cause))
        for _, future in self._pending:
            future.set_exception(RuntimeError("The page reader is not running."))

    def _read_until_exit(self) -> bool:
        """Hand out the child's answers. Returns whether it ever became ready."""
        started = False
        # Whatever goes wrong, this child is finished: a dead thread would hang every caller.
        with contextlib.suppress(Exception), self._child as child, contextlib.ExitStack() as stack:
            stack.callback(child.kill)
            assert child.stdout
            self.ready = started = pickle.load(child.stdout)
            while True:
                error, result = pickle.load(child.stdout)
                with self._lock:
                    future = self._pending.popleft()[1]
                if error:
                    future.set_exception(WorkFailed(error))
                else:
                    future.set_result(result)
        return started


def _write(outbox: queue.SimpleQueue[bytes | None], pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError, ValueError):  # The reader deals with a dead child.
        while message := outbox.get():
            pipe.write(message)
            pipe.flush()


def spare_the_collector() -> None:
    """Pages make many short-lived objects, and each collection would walk all that is loaded."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


def serve() -> None:
    """The child's side. It ends when the parent closes its input, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb", buffering=1 << 16)
    os.dup2(2, 1)  # A library's stray print must not corrupt the answers.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        factory, arguments, seconds = pickle.load(requests)
        work = factory(*arguments)
        spare_the_collector()
        nowhere = os.open(os.devnull, os.O_WRONLY)
        answer: object = True
        while True:
            answers.write(pickle.dumps(answer))
            answers.flush()
            arguments = pickle.load(requests)
            # Unlike a signal handler, this also ends a parser that is stuck in C.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            answer = _attempt(work, arguments)
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)


def _attempt(work: Callable[..., T], arguments: tuple[Any, ...]) -> tuple[str | None, T | None]:
    try:
        return None, work(*arguments)
    except TussahError as error:
        return str(error), None
    except MemoryError:
        return f"needs over {MEMORY_LIMIT >> 30} GB of memory", None
    except Exception as error:
        return f"{type(error).__name__}: {error}", None
