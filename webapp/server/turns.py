"""Lets a worker's threads answer one after another, unless one of them is slow.

Threads that run together pass the interpreter to and fro at every call of NumPy or SQLite, and
finish fewer searches than one would alone.
"""

import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")

AT_ONCE = 8


class Turns:
    def __init__(self, slow_seconds: float) -> None:
        """The next call starts when the last has ended, or has taken `slow_seconds`."""
        self._slow_seconds = slow_seconds
        self._turn, self._slow_at = threading.Lock(), 0.0
        self._places: SimpleQueue[None] = SimpleQueue()  # As a semaphore, but quicker.
        for _ in range(AT_ONCE):
            self._places.put(None)

    def call(self, work: Callable[..., T], *arguments: object) -> T:
        turn = self._turn
        while not turn.acquire(timeout=max(self._slow_at - time.monotonic(), 0)):
            if turn is self._turn and time.monotonic() >= self._slow_at:
                self._turn = threading.Lock()  # The slow one keeps the old lock.
            turn = self._turn
        self._slow_at = time.monotonic() + self._slow_seconds
        self._places.get()
        try:
            return work(*arguments)
        finally:
            self._places.put(None)
            turn.release()
