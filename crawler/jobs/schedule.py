"""Crawls each topic whenever its `crawl.every_hours` have passed."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from crawler.jobs import launch
from crawler.jobs.locking import is_crawling
from crawler.store.focus_state import as_crawled
from crawler.store.runs import last_full_crawl
from index.catalog.database import Database
from tussah_core.errors import TussahError
from tussah_core.processes import Job
from tussah_core.topic.home import Home
from tussah_core.topic.loading import require_start

POLL_SECONDS = 1
# A crawl that failed or was killed is tried again after this, or the topic's interval if shorter.
RETRY_SECONDS = 600
LOOK_SECONDS = 30


class Watcher:
    def __init__(self, home: Home, names: Sequence[str], say: Callable[[str], None]) -> None:
        self._home, self._names, self._say = home, names, say
        self._crawls: dict[str, Job[None]] = {}
        self._look_at: dict[str, float] = {}
        self._said: dict[str, str] = {}

    def run(self) -> None:
        try:
            while True:
                for name in self._names or self._home.names():
                    if (crawl := self._crawls.get(name)) and crawl.result.done():
                        del self._crawls[name]
                        if crawl.failure:
                            self._tell(name, f"the crawl failed. {crawl.failure}")
                    if name not in self._crawls and time.time() >= self._look_at.get(name, 0):
                        self._look_at[name] = time.time() + self._attend(name)
                time.sleep(POLL_SECONDS)
        finally:
            for crawl in self._crawls.values():
                crawl.worker.close(gently=True)

    def _attend(self, name: str) -> float:
        """Start the topic's crawl if it is due. Returns the seconds until it needs another look."""
        try:
            topic = self._home.topic(name)
            with closing(Database.open(self._home, name)) as database:
                require_start(self._home.topic_path(name), as_crawled(topic, database))
                every = topic.crawl.every_hours * 3600
                due = last_full_crawl(database) + every
        except TussahError as error:
            self._tell(name, f"left alone. {error}")
            return LOOK_SECONDS
        if due > time.time():
            self._tell(name, f"next crawl at {time.strftime('%F %R', time.localtime(due))}.")
            return min(LOOK_SECONDS, due - time.time())
        if is_crawling(self._home, name):
            return LOOK_SECONDS
        self._tell(name, "crawling.")
        self._crawls[name] = Job(partial(launch.crawl, self._home, name))
        return min(RETRY_SECONDS, every)

    def _tell(self, name: str, news: str) -> None:
        if self._said.get(name) != news:
            self._said[name] = news
            self._say(f"{name}: {news}")
