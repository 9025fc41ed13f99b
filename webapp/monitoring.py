"""Health and Prometheus metrics. They hold topic names and numbers, never queries or addresses."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from flask import Flask, Response, jsonify, request
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector

from crawler.store.runs import RunState, latest_runs
from index.catalog.database import StorageError
from index.collection import Collections
from index.engines.protocol import Unavailable
from tussah_core.errors import TussahError
from webapp.visibility import is_hidden
from webapp.worker_metrics import WorkerMetrics

# Anyone may ask, so the servers behind are asked no more often than this.
FRESH_SECONDS = 2
_BEGAN = "tussah.began"

Status = Literal["ok", "no index yet", "misconfigured", "catalog down", "search down"]


@dataclass(slots=True)
class Health:
    status: Status = "ok"
    records: int | None = None
    behind: int | None = None
    run: RunState | None = None
    hidden: bool = False  # It counts, but is not named.


def _examine(collections: Collections, name: str) -> Health:
    health = Health(hidden=is_hidden(collections, name))
    try:
        collection = collections.get(name)
        health.run = next(iter(latest_runs(collection.database)), None)
        if index := collection.index_status():
            health.records, health.behind = index
        else:
            health.status = "no index yet"
    except StorageError:
        health.status = "catalog down"
    except Unavailable:
        health.status = "search down"
    except TussahError:
        health.status = "misconfigured"
    return health


class Topics(Collector):
    def __init__(self, collections: Collections) -> None:
        self._collections = collections
        self._lock = threading.Lock()
        self._known: tuple[float, dict[str, Health]] | None = None

    def health(self) -> dict[str, Health]:
        with self._lock:
            if self._known is None or time.monotonic() - self._known[0] >= FRESH_SECONDS:
                names = self._collections.names()
                found = {name: _examine(self._collections, name) for name in names}
                self._known = time.monotonic(), found
            return self._known[1]

    def collect(self) -> Iterator[GaugeMetricFamily]:
        families: dict[str, GaugeMetricFamily] = {}
        for topic, health in self.health().items():
            for name, meaning, value in _gauges(health):
                if value is not None and not health.hidden:
                    family = GaugeMetricFamily(f"tussah_{name}", meaning, labels=["topic"])
                    families.setdefault(name, family).add_metric([topic], value)
        yield from families.values()


def _gauges(health: Health) -> Iterator[tuple[str, str, float | None]]:
    yield "topic_up", "1 if the topic can be searched.", health.status == "ok"
    yield "records", "Records in the index.", health.records
    yield "index_lag_changes", "Changes in the catalog that the index lacks.", health.behind
    if run := health.run:
        yield "crawl_pages", "Pages that the latest crawl fetched.", run.tally.pages
        yield "crawl_on_topic_pages", "Those of them that are on topic.", run.tally.on_topic
        yield "crawl_queued_links", "Links that the latest crawl has waiting.", run.tally.queued
        yield "crawl_progress_timestamp_seconds", "When the latest crawl last wrote.", run.updated


def install(app: Flask) -> None:
    """The paths start with an underscore, as no topic's name does."""
    topics, registry = Topics(app.extensions["collections"]), CollectorRegistry()
    registry.register(topics)
    workers = app.extensions["workers"] = WorkerMetrics()
    registry.register(workers)

    def begin() -> None:
        request.environ[_BEGAN] = time.perf_counter()

    # First, since a hook that answers the request skips those after it.
    app.before_request_funcs.setdefault(None, []).insert(0, begin)

    @app.after_request
    def measure(response: Response) -> Response:
        taken = time.perf_counter() - request.environ[_BEGAN]
        # By view and not by path, so that no visitor can add a series.
        workers.observe(request.endpoint or "none", response.status_code, taken)
        return response

    @app.get("/_alive")
    def alive() -> Response:
        return _uncached(jsonify(status="ok"))

    @app.get("/_health")
    def health() -> tuple[Response, int]:
        found = topics.health()
        statuses = {each.status for each in found.values()}
        # One editor's mistake in one file is no reason to take a machine out of service.
        failing = statuses & {"catalog down", "search down"} or statuses == {"misconfigured"}
        shown = {
            name: {"status": each.status, "records": each.records, "behind": each.behind}
            for name, each in found.items()
            if not each.hidden
        }
        answer = jsonify(status="failing" if failing else "ok", topics=shown)
        return _uncached(answer), 503 if failing else 200

    @app.get("/_metrics")
    def metrics() -> Response:
        return _uncached(Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4))


def _uncached(response: Response) -> Response:
    response.cache_control.no_store = True
    return response
