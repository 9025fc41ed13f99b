"""Runs the crawls' schedule beside the site."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import Flask

from crawler.jobs.schedule import POLL_SECONDS, Scheduler
from index.catalog.database import Database
from tussah_core.processes import Job
from webapp.console.jobs import Jobs


class _SiteScheduler(Scheduler):
    """Its crawls are the console's own, so editors see their logs and failures."""

    def __init__(self, app: Flask, say: Callable[[str], None]) -> None:
        super().__init__(app.extensions["home"], (), say)
        self._jobs: Jobs = app.extensions["jobs"]

    def _is_busy(self, name: str, database: Database) -> bool:
        return self._jobs.activity(name, database).phase != "idle"

    def _start(self, name: str, database: Database) -> Job[None]:
        return self._jobs.crawl(name, database)


@contextmanager
def crawling_on_schedule(app: Flask, say: Callable[[str], None]) -> Iterator[None]:
    scheduler, stopped = _SiteScheduler(app, say), threading.Event()

    def run() -> None:
        while not stopped.wait(POLL_SECONDS):
            try:
                scheduler.look()
            except Exception:  # Nobody would notice that the thread had died.
                app.logger.exception("The schedule met a fault, and goes on.")

    app.config["CRAWLS_ON_SCHEDULE"] = True
    threading.Thread(target=run, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
