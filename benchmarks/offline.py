"""Crawls in one process, on a clock that moves only when told to.

The frontier, the page analyzer and the catalog are the real ones. Scrapy and the network are left
out, so that months of crawls take seconds.
"""

import asyncio
from collections import Counter
from concurrent.futures import Future
from contextlib import ExitStack, nullcontext
from copy import copy
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

from scrapy.http import Response

from crawler.analysis.analyzer import PageAnalyzer
from crawler.download.responses import has_content
from crawler.frontier.sources import queries_for
from crawler.frontier.visit import Fetch, raw_page
from crawler.jobs import crawl
from crawler.jobs.options import Options
from crawler.sources.reader import SourceReader
from index.catalog.database import Database
from tussah_core.errors import TussahError
from tussah_core.processes import WorkFailed

_RETRIES = 2
_PAUSE = 30  # Seconds of waiting, before which a commit is made.


class Killed(Exception):
    pass


class _Pool:
    """Remembers its readings, since most pages are the same from day to day."""

    def __init__(self, topic):
        self._analyzer, self._read = PageAnalyzer(topic), {}

    def submit(self, raw, always_extract, template=None):
        future = Future()
        try:
            if (raw, always_extract) not in self._read:
                self._read[raw, always_extract] = self._analyzer(raw, always_extract)
            future.set_result(copy(self._read[raw, always_extract]))
        except TussahError as error:
            future.set_exception(WorkFailed(error.code, **error.message.params))
        return future

    def close(self):
        pass


async def _keep_records(outcome):
    outcome.records, outcome.complete = list(map(replace, outcome.extracted)), True


class OfflineCrawler:
    """`answer(url, headers)` gives a status, headers and text."""

    def __init__(self, home, name, answer, now=1_800_000_000.0):
        self.home, self.topic, self.answer, self.now = home, home.topic(name), answer, now
        self._pool, self._sources = _Pool(self.topic), SourceReader(queries_for(self.topic))
        self.database = Database.open(home, name)  # Kept, since it remembers compiled SQL.
        self.asked = []  # The time and address of each request of the latest crawl.

    def clock(self):
        return mock.patch("time.time", lambda: self.now)

    @property
    def requests(self):
        return Counter(url.split("/")[2] for _, url in self.asked)

    def crawl(self, kill_after=None, **arguments):
        """`kill_after` so many requests, the crawl ends with nothing more stored."""
        self.asked = []
        parts = {
            "AnalysisPool": lambda *_: self._pool,
            "Database": SimpleNamespace(open=lambda *_: self.database),
            "following": lambda *_: nullcontext(),
            "rank": lambda _: None,
            "spare_the_collector": lambda: None,
        }
        with ExitStack() as stack, self.clock(), mock.patch.multiple(crawl, **parts):
            run = crawl.Run(self.home, self.topic, Options.parse(arguments), stack)
            try:
                asyncio.run(self._run(run, kill_after))
            except Killed:
                return None
            run.finish("finished")
            return SimpleNamespace(reason=run.reason, tally=run.tally)

    async def _run(self, run, kill_after):
        await run.begin(_keep_records)
        while (visit := run.frontier.next()) or run.has_work():
            if visit:
                if len(self.asked) == kill_after:
                    raise Killed
                if outcome := run.frontier.finish(self._fetch(visit)):
                    if outcome.analysis:
                        await _keep_records(outcome)
                    run.add(outcome)
                if len(self.asked) % 25 == 0:
                    run.commit()
            else:
                pause = (run.frontier.next_alarm() or self.now + _PAUSE) - self.now
                if pause >= _PAUSE:
                    run.commit()
                self.now += max(pause, 0)
        await run.conclude(_keep_records)

    def _fetch(self, visit):
        self.asked.append((self.now, visit.url))
        self.now += 0.01
        status, headers, text = self.answer(visit.url, visit.conditions)
        headers = {"Content-Type": "text/html; charset=utf-8"} | headers
        response = Response(visit.url, status, headers, text.encode(errors="replace"))
        fetch = Fetch(visit, self.now, True, response)
        fetch.may_retry = status >= 500 and visit.failures < _RETRIES
        raw = raw_page(visit.url, response)
        try:
            if has_content(status) and visit.purpose in ("page", "probe"):
                fetch.analysis = self._pool.submit(raw, False).result()
            elif has_content(status) and visit.purpose != "robots":
                fetch.found = self._sources(visit.purpose, raw, visit.about)
        except TussahError as error:
            fetch.error = error
        return fetch
