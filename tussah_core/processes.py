"""Work in a child process: reading untrusted pages, indexing, and jobs that outlive their parent.

Parent and child exchange pickles over the child's standard streams. A child ends when its input
does, so none is left behind however its parent dies.
"""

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
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Generic, NamedTuple, Self, TypeVar

from tussah_core.errors import TussahError, naming_files
from tussah_core.messages import Message

T = TypeVar("T")

# The parent's path, since Tussah may be run from a clone without being installed.
_BOOTSTRAP = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve(%r)"
_WINDOWS_OWN_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
# A hidden one. With none, each of the job's own children would open a window.
_WINDOWS_OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# How a child ends when an operator, or a system that is short of memory, kills it.
_KILLED = () if sys.platform == "win32" else (-signal.SIGKILL, -signal.SIGTERM)
_EXIT_SECONDS = 2

_spares: list["subprocess.Popen[bytes]"] = []


class Limits(NamedTuple):
    """What one piece of work may take."""

    seconds: float = 30
    memory: int = 2 << 30  # Enforced on Linux.


class WorkFailed(TussahError):
    """One piece of work raised an error, ran out of time or memory, or crashed its process."""


class Worker(Generic[T]):
    """Calls `factory(*arguments)` once in a child process, then its result for each `submit`.

    Work is done in order. A child that dies fails the piece it was on, and a new one does the rest.
    Work with `limits` only reads, so a piece whose child was killed from outside is tried twice.
    """

    def __init__(
        self,
        factory: Callable[..., Callable[..., T]],
        *arguments: Any,
        limits: Limits | None = None,
        log: Path | None = None,
    ) -> None:
        self._setup = pickle.dumps((factory, arguments, limits))
        self._limits, self._log = limits, log
        self._pending: deque[tuple[bytes, Future[T]]] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self._is_ending = False
        self._repeated: Future[T] | None = None
        self.ready = False
        self._start()

    def submit(self, *arguments: Any, last: bool = False) -> Future[T]:
        """After the `last` piece the child ends by itself."""
        message = pickle.dumps(arguments)
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self._closed:
                raise RuntimeError("The worker is closed.")
            if not self._alive:
                self._start()
            self._pending.append((message, future))
            self._outbox.put(message)
            if last:
                self._is_ending = True
                self._outbox.put(None)
        return future

    @property
    def backlog(self) -> int:
        return len(self._pending)

    def close(self, *, gently: bool = False) -> None:
        """Wait for the child to end, after killing it or, `gently`, sending it SIGTERM.

        Windows can only kill.
        """
        with self._lock:
            self._closed = True
            self._child.terminate() if gently else self._child.kill()
        self._reader.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._child = _spares.pop() if _spares and not self._log else _start_child(self._log)
        self._alive = True
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for message in (self._setup, *(message for message, _ in self._pending)):
            self._outbox.put(message)
        if self._is_ending:
            self._outbox.put(None)
        threading.Thread(target=_write, args=(self._outbox, self._child.stdin), daemon=True).start()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        started, was_killed = self._read_until_exit()
        with self._lock:
            self._alive = False
            self._outbox.put(None)
            its_own = started and not self._closed
            count = min(1, len(self._pending)) if its_own else len(self._pending)
            current = self._pending[0][1] if self._pending else None
            if was_killed and self._limits and not self._closed and current is not self._repeated:
                self._repeated, count = current, 0
            failed = [self._pending.popleft()[1] for _ in range(count)]
            if self._pending:
                self._start()
        for future in failed:
            if not its_own:  # The work is not to blame, so it must not be recorded as bad.
                future.set_exception(TussahError("process.not_running"))
            elif self._limits and not was_killed:
                future.set_exception(WorkFailed("process.slow", seconds=self._limits.seconds))
            else:
                future.set_exception(WorkFailed("process.killed"))

    def _read_until_exit(self) -> tuple[bool, bool]:
        """Hand out the child's answers. Returns whether it became ready, and was killed."""
        started = was_killed = False
        # Whatever goes wrong, this child is finished: a dead thread would hang every caller.
        with contextlib.suppress(Exception), self._child as child, contextlib.ExitStack() as stack:
            stack.callback(child.kill)
            assert child.stdout
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                self.ready = started = pickle.load(child.stdout)
                while True:
                    error, result = pickle.load(child.stdout)
                    with self._lock:
                        future = self._pending.popleft()[1]
                    if error:
                        future.set_exception(WorkFailed(error))
                    else:
                        future.set_result(result)
            was_killed = child.wait(_EXIT_SECONDS) in _KILLED  # Before our own kill.
        return started, was_killed


class Job(Generic[T]):
    """One call in a process of its own, which finishes it even if this process ends."""

    def __init__(
        self, call: Callable[[], T], *, limits: Limits | None = None, log: Path | None = None
    ) -> None:
        self.started = time.time()
        self.worker: Worker[T] = Worker(partial, call, limits=limits, log=log)
        self.result = self.worker.submit(last=True)

    @property
    def failure(self) -> Message | None:
        error = self.result.exception() if self.result.done() else None
        return error.message if isinstance(error, TussahError) else None


def start_spare(module: str) -> None:
    """Start the next worker's child now, so that it loads `module` while this process loads too."""
    _spares.append(_start_child(None, module))


def _start_child(log: Path | None, module: str = "") -> "subprocess.Popen[bytes]":
    folders = map(os.path.abspath, sys.path)
    with log.open("wb") if log else contextlib.nullcontext() as errors:
        return subprocess.Popen(
            [sys.executable, "-X", "utf8", "-c", _BOOTSTRAP % module, *folders],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, which finishes its work first.
            creationflags=_WINDOWS_OWN_GROUP | (_WINDOWS_OWN_CONSOLE if log else 0),
        )


def _write(outbox: queue.SimpleQueue[bytes | None], pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError, ValueError), pipe:  # The reader deals with a dead child.
        while message := outbox.get():
            pipe.write(message)
            pipe.flush()


def interrupt_on_terminate() -> None:
    """Make SIGTERM, and Ctrl-Break on Windows, end this process as Ctrl-C does: tidily."""
    for number in (signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)):
        signal.signal(number, signal.default_int_handler)


def spare_the_collector() -> None:
    """Pages make many short-lived objects, and each collection would walk all that is loaded."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


def allow_more_open_files(wanted: int = 4096) -> None:
    """macOS starts a process with room for 256, and each connection is one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(
                    resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
                )


def serve(module: str) -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # The parent may have been told to ignore it.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=1 << 16)
    # As they load, NumPy and SciPy look at the standard input. On Windows that waits for ever
    # if it is a pipe which another thread is reading.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)  # A library's stray print must not corrupt the answers.
    spare_the_collector()
    if module:
        import_module(module)
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        factory, arguments, limits = pickle.load(requests)
        if limits and sys.platform == "linux":
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (limits.memory, limits.memory))
        work = factory(*arguments)
        spare_the_collector()
        answer: object = True
        while True:
            with contextlib.suppress(OSError):  # A job goes on without its parent.
                answers.write(pickle.dumps(answer))
                answers.flush()
            arguments = pickle.load(requests)
            _end_after(limits.seconds if limits else 0, nowhere)
            answer = _attempt(work, arguments, limits)
            _end_after(0, nowhere)
    sys.stdout.flush()
    os._exit(0)


def _end_after(seconds: float, nowhere: int) -> None:
    """Ends this process then, even if a parser is stuck in C. 0 calls it off."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)  # SIGALRM has no handler, so it is fatal.
    elif seconds:  # This starts a thread each time, which is slower.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
    else:
        faulthandler.cancel_dump_traceback_later()


def _attempt(
    work: Callable[..., T], arguments: tuple[Any, ...], limits: Limits | None
) -> tuple[Message | None, T | None]:
    try:
        with naming_files():
            return None, work(*arguments)
    except TussahError as error:
        return error.message, None
    except MemoryError:
        return Message("process.memory"), None
    except Exception as error:
        if not limits:  # Untrusted input may break any parser, but a job should not break.
            traceback.print_exc()
        return Message("process.fault", error=f"{type(error).__name__}: {error}"), None
