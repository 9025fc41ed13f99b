"""Metrics of all the server's workers, in shared memory, so that any of them can answer."""

import mmap
import os
import threading
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

import numpy as np
from prometheus_client import ProcessCollector
from prometheus_client.core import HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_BOUNDS = [*(str(float(bound)) for bound in _BUCKETS), "+Inf"]
# Its values are the count in each bucket, and then the sum.
_SERIES = np.dtype([("view", "S62"), ("status", "u2"), ("values", "f8", len(_BOUNDS) + 1)])
_WORKER = np.dtype([("pid", "i8"), ("series", _SERIES, 1000)])


class WorkerMetrics(Collector):
    """A worker writes only its own part, and one that replaces it counts on from there."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.share(1)

    def share(self, workers: int) -> None:
        """To be called before they are forked."""
        self._workers = np.frombuffer(mmap.mmap(-1, workers * _WORKER.itemsize), _WORKER)
        self.become(0)

    def become(self, number: int) -> None:
        self._workers["pid"][number] = os.getpid()
        self._series = self._workers["series"][number]
        used = self._series[: np.count_nonzero(self._series["status"])]
        self._values = {(row["view"].decode(), int(row["status"])): row["values"] for row in used}

    def observe(self, view: str, status: int, seconds: float) -> None:
        with self._lock:
            if (values := self._values.get((view, status))) is None:
                row = self._series[len(self._values)]
                row["view"], row["status"] = view.encode(), status
                values = self._values[view, status] = row["values"]
            values[bisect_left(_BUCKETS, seconds)] += 1
            values[-1] += seconds

    def collect(self) -> Iterator[Metric]:
        yield self._durations()
        families: dict[str, Metric] = {}
        for number, pid in enumerate(self._workers["pid"].tolist()):
            for its in ProcessCollector(pid=partial(int, pid), registry=None).collect():
                family = families.setdefault(
                    its.name, Metric(its.name, its.documentation, its.type)
                )
                for sample in its.samples:
                    family.add_sample(sample.name, {"worker": str(number)}, sample.value)
        yield from families.values()

    def _durations(self) -> Metric:
        series = self._workers["series"]
        totals: dict[tuple[str, str], np.ndarray] = {}
        for view, status, values in series[series["status"] > 0]:
            labels = view.decode(), str(status)
            totals[labels] = totals.get(labels, 0) + values
        family = HistogramMetricFamily(
            "tussah_request_duration_seconds",
            "The time until a response begins.",
            labels=["view", "status"],
        )
        for labels, values in totals.items():
            counts = values[:-1].cumsum().tolist()
            family.add_metric(labels, list(zip(_BOUNDS, counts, strict=True)), values[-1])
        return family
