"""Limits guesses at the password."""

import threading
import time

WINDOW_SECONDS = 15 * 60
PER_VISITOR = 5
IN_ALL = 100  # Against someone who has many addresses.


class Attempts:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._made: list[tuple[float, str]] = []
        self._password = ""

    def take(self, visitor: str, password: str) -> float:
        """Counts an attempt and returns 0, or returns the seconds until one is allowed.

        It counts before the guess is checked, so that guesses sent together gain nothing.
        A new `password` (its hash) starts afresh, which is the way out of a lockout.
        """
        now = time.monotonic()
        with self._lock:
            earlier = self._made if password == self._password else []
            self._made = [(when, who) for when, who in earlier if when > now - WINDOW_SECONDS]
            self._password = password
            own = [attempt for attempt in self._made if attempt[1] == visitor]
            for made, limit in ((own, PER_VISITOR), (self._made, IN_ALL)):
                if len(made) >= limit:
                    return made[0][0] + WINDOW_SECONDS - now
            self._made.append((now, visitor))
            return 0

    def forgive(self, visitor: str) -> None:
        with self._lock:
            self._made = [attempt for attempt in self._made if attempt[1] != visitor]
