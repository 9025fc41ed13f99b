"""The processes that the console starts, and what each topic is busy with."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from flask import current_app

from crawler.jobs.control import log_path, start_detached
from crawler.jobs.locking import Busy, is_crawling
from crawler.store.runs import RunState, latest_runs
from index.catalog.database import Database
from tussah_core.topic.home import Home
from webapp.console import applying

Phase = Literal["idle", "starting", "crawling", "applying", "working"]
# A crawl reports every second while it fetches.
_SILENT_SECONDS = 30
_LOG_BYTES = 4000


@dataclass(frozen=True, slots=True)
class Activity:
    phase: Phase
    run: RunState | None  # The latest.
    pending: bool  # Editors' changes have yet to reach the stored pages.
    crawl_failure: str
    apply_failure: str


@dataclass(slots=True)
class _Child:
    process: subprocess.Popen[bytes]
    log: Path
    started: float = field(default_factory=time.time)

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    @property
    def failure(self) -> str:
        """Its last words, if it ended badly."""
        if not (code := self.process.poll()):
            return ""
        _, said, cause = tail(self.log).rpartition("Error: ")
        return cause if said else f"exit code {code}"


def tail(log: Path) -> str:
    """The last whole lines of a log."""
    try:
        with log.open("rb") as file:
            start = file.seek(max(0, log.stat().st_size - _LOG_BYTES))
            text = file.read().decode(errors="replace")
    except FileNotFoundError:
        return ""
    return (text.partition("\n")[2] if start else text).strip()


class Jobs:
    def __init__(self, home: Home) -> None:
        self._home = home
        # Also keeps two threads from taking each other's look at the crawl lock for a crawl.
        self._lock = threading.RLock()
        self._crawls: dict[str, _Child] = {}
        self._appliers: dict[str, _Child] = {}

    def crawl(self, name: str, database: Database, query: str = "") -> None:
        with self._lock:
            if self.activity(name, database).phase != "idle":
                raise Busy(name)
            process = start_detached(self._home, name, ["-a", f"query={query}"] if query else [])
            self._crawls[name] = self._watch(name, process, log_path(self._home, name))

    def apply(self, name: str, work: applying.Work) -> None:
        """Now, or as soon as the crawl under way has ended."""
        with self._lock:
            applying.ask(self._home, name, work)
            if (applier := self._appliers.get(name)) and not applier.is_alive:
                del self._appliers[name]  # A new request deserves a new try.
            self._keep_applying(name)

    def activity(self, name: str, database: Database) -> Activity:
        with self._lock:
            pending = self._keep_applying(name)
            crawl, applier = self._crawls.get(name), self._appliers.get(name)
            own, locked = bool(crawl and crawl.is_alive), is_crawling(self._home, name)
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
            crawl.failure if crawl and not superseded else "",
            applier.failure if applier else "",
        )

    def _keep_applying(self, name: str) -> bool:
        """Sees that a process attends to what is wanted, and returns whether one does."""
        with self._lock:
            applier = self._appliers.get(name)
            if not applying.wanted(self._home, name) or (applier and applier.failure):
                return False
            if not (applier and applier.is_alive):
                log = self._home.data(name) / "apply.log"
                with log.open("wb") as output:
                    process = subprocess.Popen(
                        [sys.executable, "-P", "-m", applying.__name__, self._home.root, name],
                        env=os.environ | {"PYTHONUTF8": "1"},
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        start_new_session=True,
                        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
                    )
                self._appliers[name] = self._watch(name, process, log)
            return True

    def _watch(self, name: str, process: subprocess.Popen[bytes], log: Path) -> _Child:
        def reap() -> None:
            process.wait()
            self._keep_applying(name)  # A request may have come just as it was leaving.

        threading.Thread(target=reap, daemon=True).start()
        return _Child(process, log)


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found
