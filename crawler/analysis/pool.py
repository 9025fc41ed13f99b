"""The processes that analyse pages: one at first, and more while a core stands idle."""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future

from crawler.analysis.results import PageAnalysis, RawPage
from crawler.template.learning import Template
from tussah_core.processes import Limits, Worker
from tussah_core.topic.schema import Topic

MAX_WORKERS = 4
_LONG_LINE = 3
_LOOK_SECONDS = 1
# This process does little enough that another worker would not be fighting it for a core.
_IDLE_SHARE = 0.45


def _make_analyzer(topic: Topic) -> Callable[..., PageAnalysis]:
    """Called in the worker, so that only it loads the extractor."""
    from crawler.analysis.analyzer import PageAnalyzer

    return PageAnalyzer(topic)


class AnalysisPool:
    def __init__(self, topic: Topic, templates: Callable[[str], Template] | None = None) -> None:
        """`templates` gives the site template for an address."""
        self._topic, self._templates = topic, templates
        self._workers: list[Worker[PageAnalysis]] = [self._new_worker()]
        self._most = min(MAX_WORKERS, os.cpu_count() or 1)
        self._calm = time.monotonic(), time.process_time()

    def submit(
        self, raw: RawPage, always_extract: bool, template: Template | None = None
    ) -> Future[PageAnalysis]:
        if template is None and self._templates:
            template = self._templates(raw.url)
        worker = min(self._workers, key=lambda worker: (not worker.ready, worker.backlog))
        if len(self._workers) < self._most:
            self._consider_another(self._workers[-1].ready and worker.backlog >= _LONG_LINE)
        return worker.submit(raw, always_extract, template)

    def _new_worker(self) -> Worker[PageAnalysis]:
        return Worker(_make_analyzer, self._topic, limits=Limits())

    def _consider_another(self, pages_wait: bool) -> None:
        now = time.monotonic(), time.process_time()
        seconds, busy = now[0] - self._calm[0], now[1] - self._calm[1]
        if pages_wait and seconds < _LOOK_SECONDS:
            return
        if pages_wait and busy < _IDLE_SHARE * seconds:
            self._workers.append(self._new_worker())
        self._calm = now

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
