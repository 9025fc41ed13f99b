"""Crawls each topic whenever its `crawl.every_hours` have passed."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from crawler.jobs import launch
from crawler.store.runs import last_full_crawl, round_started
from index.catalog.database import Database, note, set_note
from index.locking import is_crawling
from tussah_core.errors import TussahError, naming_files
from tussah_core.processes import Job
from tussah_core.topic.home import Home
from tussah_core.topic.loading import require_start
from tussah_core.topic.schema import Topic

POLL_SECONDS = 1
# A crawl that failed or was killed is tried again after this, or the topic's interval if shorter.
RETRY_SECONDS = 600
LOOK_SECONDS = 30


def next_crawl(database: Database, topic: Topic) -> float | None:
    """When a crawl is due. None for a topic that has never been crawled."""
    if (last := last_full_crawl(database)) is None:
        return None
    with database.read() as connection:
        started = round_started(connection) or last
    # A crawl in between does not put the next round off. One that was cut short goes on now.
    return started + topic.crawl.every_seconds * (last >= started)


def _claim(database: Database, pause: float) -> bool:
    """Of several schedulers that find a crawl due, even on other machines, only one gets it."""
    with database.write() as connection:
        if 0 <= time.time() - float(note(connection, "scheduled") or 0) < pause:
            return False
        set_note(connection, "scheduled", str(time.time()))
        return True


class Scheduler:
    """Starts no topic's first crawl, since its editor may still be writing it."""

    first_due: float | None = None

    def __init__(self, home: Home, names: Sequence[str], say: Callable[[str], None]) -> None:
        self._home, self._names, self._say = home, names, say
        self._crawls: dict[str, Job[None]] = {}
        self._look_at: dict[str, float] = {}
        self._said: dict[str, str] = {}

    def look(self) -> None:
        for name in self._names or self._home.names():
            if (crawl := self._crawls.get(name)) and crawl.result.done():
                del self._crawls[name]
                if crawl.failure:
                    self._tell(name, f"the crawl failed. {crawl.failure}")
            if name not in self._crawls and time.time() >= self._look_at.get(name, 0):
                self._look_at[name] = time.time() + LOOK_SECONDS
                try:
                    with naming_files():
                        self._look_at[name] = time.time() + self._attend(name)
                except TussahError as error:
                    self._tell(name, f"left alone. {error}")

    def _attend(self, name: str) -> float:
        """Start the topic's crawl if it is due. Returns the seconds until it needs another look."""
        topic = self._home.topic(name)
        with closing(Database.open(self._home, name)) as database:
            if (due := next_crawl(database, topic) or self.first_due) is None:
                return LOOK_SECONDS
            if due > time.time():
                self._tell(name, f"next crawl at {time.strftime('%F %R', time.localtime(due))}.")
                return min(LOOK_SECONDS, due - time.time())
            from crawler.store.focus_state import as_crawled  # Slow to load, and seldom needed.

            require_start(self._home.topic_path(name), as_crawled(topic, database))
            retry = min(RETRY_SECONDS, topic.crawl.every_seconds)
            if not self._is_busy(name, database) and _claim(database, retry):
                self._tell(name, "crawling.")
                self._crawls[name] = self._start(name, database)
        return min(LOOK_SECONDS, retry)

    def _is_busy(self, name: str, database: Database) -> bool:
        return is_crawling(self._home, name)

    def _start(self, name: str, database: Database) -> Job[None]:
        return Job(partial(launch.crawl, self._home, name))

    def _tell(self, name: str, news: str) -> None:
        if self._said.get(name) != news:
            self._said[name] = news
            self._say(f"{name}: {news}")


class Watcher(Scheduler):
    """`tussah watch` is an order to crawl, so it starts first crawls too."""

    first_due = 0

    def run(self) -> None:
        try:
            while True:
                self.look()
                time.sleep(POLL_SECONDS)
        finally:
            for crawl in self._crawls.values():
                crawl.worker.close(gently=True)
