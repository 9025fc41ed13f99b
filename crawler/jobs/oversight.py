"""A running crawl's contact with its editors: it heeds their changes, and says why it waits."""

from sqlalchemy import select

from crawler.jobs.crawl import Run
from crawler.store.waits import note_wait
from index.catalog.tables import blocked_sites
from index.live_topic import LiveTopic
from index.sample import drop_stale_sample
from tussah_core.messages import Message

QUIET_SECONDS = 3  # A shorter pause is no wait.


class Oversight:
    def __init__(self, run: Run) -> None:
        self._run, self._file = run, LiveTopic(run.home, run.topic.name)
        self._pages, self._quiet_since = -1, 0.0
        self.wait: Message | None = None
        note_wait(run.database, None)  # A killed crawl may have left one.

    @property
    def is_sample_replaced(self) -> bool:
        return self._run.topic.uses_sample and not self._file.current().uses_sample

    def heed_blocks(self, now: float) -> None:
        with self._run.database.read() as connection:
            blocked = set(connection.scalars(select(blocked_sites.c.site)))
        self._run.frontier.hosts.block(blocked, now)

    def tell_wait(self, now: float, *, is_closing: bool = False) -> None:
        run, wait = self._run, Message("wait.closing") if is_closing else None
        if run.tally.pages != self._pages:
            self._pages, self._quiet_since = run.tally.pages, now
        elif now > self._quiet_since + QUIET_SECONDS and not is_closing:
            wait = run.frontier.hosts.wait_for(run.frontier.waiting_hosts(), now)
        if wait != self.wait:
            self.wait = wait
            note_wait(run.database, wait)

    def drop_replaced_sample(self) -> bool:
        """Call when the crawl has written its last. Returns whether it was replaced."""
        if replaced := self.is_sample_replaced:
            drop_stale_sample(self._run.database, self._file.current())
        return replaced
