"""The processes that the console starts, and what each topic is busy with."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal

from flask import current_app

from crawler.jobs import launch
from crawler.store.runs import RunState, latest_runs
from index.catalog.database import Database
from index.locking import Busy, is_crawling
from tussah_core.messages import Message
from tussah_core.processes import Job
from tussah_core.topic.home import Home
from webapp.console import applying

Phase = Literal["idle", "starting", "crawling", "applying", "working"]
# A crawl reports every second while it fetches.
_SILENT_SECONDS = 30
_NOTES, _NOTES_SHOWN = "crawl.notes", 30


@dataclass(frozen=True, slots=True)
class Activity:
    phase: Phase
    run: RunState | None  # The latest.
    pending: bool  # Editors' changes have yet to reach the stored pages.
    crawl_failure: Message | None
    apply_failure: Message | None


def crawl_notes(home: Home, name: str) -> list[Message]:
    """The last things that the latest crawl started here has said."""
    try:
        with (home.data(name) / _NOTES).open(encoding="utf-8") as file:
            return [Message.load(line) for line in deque(file, _NOTES_SHOWN) if line.endswith("\n")]
    except FileNotFoundError:
        return []


class Jobs:
    def __init__(self, home: Home) -> None:
        self._home = home
        # Also keeps two threads from taking each other's look at the crawl lock for a crawl.
        self._lock = threading.RLock()
        self._crawls: dict[str, Job[None]] = {}
        self._appliers: dict[str, Job[None]] = {}
        self._halted: set[str] = set()

    def crawl(self, name: str, database: Database, **arguments: str) -> Job[None]:
        with self._lock:
            if name in self._halted or self.activity(name, database).phase != "idle":
                raise Busy(name)
            notes = self._home.data(name) / _NOTES
            notes.unlink(missing_ok=True)  # The last crawl's would pass for this one's.
            call = partial(launch.crawl, self._home, name, notes, **arguments)
            self._crawls[name] = self._start(name, call, "crawl.log")
            return self._crawls[name]

    def apply(self, name: str, work: applying.Work) -> None:
        """Now, or as soon as the crawl under way has ended."""
        with self._lock:
            applying.ask(self._home, name, work)
            if (applier := self._appliers.get(name)) and applier.result.done():
                del self._appliers[name]  # A new request deserves a new try.
            self._keep_applying(name)

    @contextmanager
    def halted(self, name: str) -> Iterator[None]:
        """Kills the topic's processes, which is safe at any moment, and starts none meanwhile."""
        with self._lock:
            if name in self._halted:
                raise Busy(name)
            self._halted.add(name)
            running = [each.pop(name) for each in (self._crawls, self._appliers) if name in each]
        try:
            for job in running:
                job.worker.close()
            yield
        finally:
            self._halted.remove(name)

    def activity(self, name: str, database: Database) -> Activity:
        with self._lock:
            pending = self._keep_applying(name)
            crawl, applier = self._crawls.get(name), self._appliers.get(name)
            own, locked = bool(crawl and not crawl.result.done()), is_crawling(self._home, name)
        run = next(iter(latest_runs(database)), None)
        # A run that was killed never says that it has ended.
        unfinished = run and not run.stop_reason
        silent = not run or time.time() > run.updated + _SILENT_SECONDS
        phase: Phase
        if own and crawl and not (run and run.started > crawl.started):
            phase = "starting"
        elif locked and unfinished and (own or not silent):
            phase = "crawling"
        elif pending:
            phase = "applying"
        else:
            phase = "working" if own or locked else "idle"
        superseded = crawl and run and run.stop_reason and run.started > crawl.started
        return Activity(
            phase,
            run,
            pending,
            crawl.failure if crawl and not superseded else None,
            applier.failure if applier else None,
        )

    def _keep_applying(self, name: str) -> bool:
        """Sees that a process attends to what is wanted, and returns whether one does."""
        with self._lock:
            applier = self._appliers.get(name)
            is_stuck = name in self._halted or (applier and applier.failure)
            if is_stuck or not applying.wanted(self._home, name):
                return False
            if not applier or applier.result.done():
                call = partial(applying.apply, self._home, name)
                self._appliers[name] = self._start(name, call, "apply.log")
            return True

    def _start(self, name: str, call: Callable[[], None], log: str) -> Job[None]:
        job = Job(call, log=self._home.data(name) / log)
        # A request may have come while it worked. A thread, since the job may be done already.
        then = threading.Thread(target=self._keep_applying, args=(name,), daemon=True)
        job.result.add_done_callback(lambda _: then.start())
        return job


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found
