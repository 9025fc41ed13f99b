"""The reader processes: one at first, and more while pages wait and a core stands idle."""

import os
import time
from concurrent.futures import Future

from crawler.analysis.isolation import Isolated
from crawler.analysis.results import PageAnalysis, RawPage, make_analyzer
from tussah_core.topic.schema import Topic

MAX_READERS = 4
_LONG_LINE = 3
_LOOK_SECONDS = 1
# This process does little enough that another reader would not be fighting it for a core.
_IDLE_SHARE = 0.45


class AnalysisPool:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._readers: list[Isolated[PageAnalysis]] = [Isolated(make_analyzer, topic)]
        self._most = min(MAX_READERS, os.cpu_count() or 1)
        self._calm = time.monotonic(), time.process_time()

    def submit(self, raw: RawPage, always_extract: bool) -> Future[PageAnalysis]:
        reader = min(self._readers, key=lambda reader: (not reader.ready, reader.backlog))
        if len(self._readers) < self._most:
            self._consider_another(self._readers[-1].ready and reader.backlog >= _LONG_LINE)
        return reader.submit(raw, always_extract)

    def _consider_another(self, pages_wait: bool) -> None:
        now = time.monotonic(), time.process_time()
        seconds, busy = now[0] - self._calm[0], now[1] - self._calm[1]
        if pages_wait and seconds < _LOOK_SECONDS:
            return
        if pages_wait and busy < _IDLE_SHARE * seconds:
            self._readers.append(Isolated(make_analyzer, self._topic))
        self._calm = now

    def close(self) -> None:
        for reader in self._readers:
            reader.close()
