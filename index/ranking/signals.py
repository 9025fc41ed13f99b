"""Gives search the link scores, click trails and hot terms, and takes note of what visitors do.

A request only reads memory or appends to a queue. One thread does everything that touches a disk.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy.exc import SQLAlchemyError

from index.catalog.database import Database
from index.ranking.store import newer_scores
from index.usage.feedback import DEEPEST
from index.usage.log import Click, LoggedSearch, UsageLog, today
from index.usage.summary import Summary, newer_summary, summarize
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)

# The most that each may add, as a share of a match's text score.
LINK_SHARE = 0.05
CLICK_SHARE = 0.5

_LONGEST_QUERY = 100
_MOST_WORDS = 12
_MOST_QUEUED = 20_000
_TICK_SECONDS = 1
_REST = 50  # Times as long as the last summary took, before the next.


class TopicSignals:
    def __init__(
        self, home: Home, name: str, database: Database, topic: Callable[[], Topic]
    ) -> None:
        self.log = UsageLog(home.data(name))
        self._database, self._topic = database, topic
        self._identity = database.identity()
        self._version, self._link_shares = 0, np.zeros(1, np.float32)
        self._latest = self._summary = Summary()  # The log's summary, and the one in use.
        self._queue: deque[LoggedSearch | Click] = deque(maxlen=_MOST_QUEUED)
        self._unsummarized = False
        self._next_summary = 0.0
        self._problem = ""
        self._working, self._stop = threading.Lock(), threading.Event()
        self._try(self._load)
        self._thread = threading.Thread(target=self._run, name=f"signals-{name}", daemon=True)
        self._thread.start()

    def word_weights(self, words: Sequence[str]) -> Mapping[str, float]:
        weights = self._summary.weights
        return {word: weights[word] for word in words if word in weights}

    def boosts(
        self, words: Sequence[str], keys: NDArray[np.int64]
    ) -> Mapping[str, NDArray[np.floating]]:
        boosts: dict[str, NDArray[np.floating]] = {}
        if self._version:
            # Records newer than the ranking take the last share, which is 0.
            boosts["links"] = self._link_shares.take(keys, mode="clip")
        trails, terms = self._summary.trails, set(words)
        if clicked := [trails[term] for term in terms if term in trails]:
            strengths = dict.fromkeys(keys.tolist(), 0.0)
            for trail in clicked:
                for key, strength in trail:
                    if key in strengths:
                        strengths[key] += strength
            shares = np.fromiter(strengths.values(), float)
            boosts["clicks"] = shares * (CLICK_SHARE / len(terms))
        return boosts

    def past_queries(self, limit: int) -> Sequence[str]:
        return self._summary.queries[:limit]

    def searched(
        self,
        query: str,
        words: Sequence[str],
        total: int,
        visitor: str,
        relaxed: bool = False,
        corrected: str | None = None,
    ) -> None:
        query = " ".join(query.lower().split())
        if 0 < len(query) <= _LONGEST_QUERY and query.isprintable():
            words = words[:_MOST_WORDS]
            self._note(LoggedSearch(visitor, today(), words, query, total, relaxed, corrected))

    def clicked(self, words: Sequence[str], record_id: str, position: int, visitor: str) -> None:
        """Note a click on the result at `position`, counted from 1, of a search for `words`."""
        position = min(max(position, 1), DEEPEST)
        self._note(Click(visitor, today(), words[:_MOST_WORDS], record_id, position))

    def _note(self, event: LoggedSearch | Click) -> None:
        if sum(map(len, event.words)) <= _LONGEST_QUERY and self._topic().search.log:
            self._queue.append(event)

    def refresh(self) -> None:
        """Write what is queued and take it into account, without waiting for the thread."""
        self._next_summary = 0.0
        self._try(self._write, self._learn, self._load)

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        self._next_summary = 0.0
        self._try(self._write, self._learn)
        self.log.close()

    def _run(self) -> None:
        while not self._stop.wait(_TICK_SECONDS):
            self._try(self._write, self._learn, self._load)

    def _try(self, *steps: Callable[[], None]) -> None:
        """Search goes on without these signals if the disk is full or the log is damaged."""
        with self._working:
            for step in steps:
                try:
                    step()
                except (SQLAlchemyError, OSError, TussahError) as error:
                    problem = str(getattr(error, "orig", error))
                    if problem != self._problem:
                        logger.warning("Ranking cannot use %s: %s", self.log.path, problem)
                    self._problem = problem

    def _write(self) -> None:
        if events := [self._queue.popleft() for _ in range(len(self._queue))]:
            self.log.add(events)
            self._unsummarized = True

    def _learn(self) -> None:
        settings, latest, began = self._topic().search, self._latest, time.monotonic()
        made_for = latest.day, latest.log_days, latest.catalog
        outdated = made_for != (today(), settings.log_days, self._identity)
        due = self._unsummarized or outdated
        if not due or began < self._next_summary or not self.log.path.exists():
            return
        if outdated:
            self.log.expire(settings.log_days)
        self._latest = summarize(self.log, self._database, settings.log_days)
        self._unsummarized = False
        self._next_summary = began + _REST * (time.monotonic() - began)

    def _load(self) -> None:
        if newer := newer_scores(self._database, self._version):
            self._link_shares = np.append(LINK_SHARE * newer[1], np.float32(0))
            self._version = newer[0]
        if self.log.path.exists():
            self._latest = newer_summary(self.log, self._latest) or self._latest
        # With the log turned off, what is left of it expires unused.
        usable = self._topic().search.log and self._latest.catalog == self._identity
        self._summary = self._latest if usable else Summary()
