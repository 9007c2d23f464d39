"""What a server tells Prometheus."""

import os
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client import generate_latest as written
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from brierbook.arena.access import jobs
from brierbook.errors import BrierbookError
from brierbook.ledger.store import Store
from brierbook.model.instants import SECOND

_BUCKETS = (0.01, 0.05, 0.25, 1, 5, 30)


class Gauges(Collector):
    def __init__(self, store: Store) -> None:
        self._store, self._registry = store, CollectorRegistry()
        self._registry.register(self)
        own = None
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # Any worker then answers for them all.
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        else:
            ProcessCollector(registry=(own := self._registry))
        self._requests = Counter(
            "brierbook_requests", "Requests answered.", ["method", "route", "status"], registry=own
        )
        self._seconds = Histogram(
            "brierbook_request_seconds", "Time to reply.", ["route"], registry=own, buckets=_BUCKETS
        )

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self) -> bytes:
        return written(self._registry)

    def collect(self) -> Iterator[Metric]:
        try:
            with self._store.reading() as view:
                size, runs = view.size, jobs.last_runs(view)
        except BrierbookError:
            size, runs = None, {}
        yield Gauge("brierbook_ledger_up", "Whether the ledger can be read.", size is not None)
        yield Gauge("brierbook_entries", "The size of the log.", size)
        failed = Gauge("brierbook_job_failed", "Whether its last turn failed.", labels=["name"])
        ran = Gauge("brierbook_job_timestamp_seconds", "When it last ran.", labels=["name"])
        for name, run in runs.items():
            failed.add_metric([name], run.problem is not None)
            ran.add_metric([name], run.claimed_at / SECOND)
        yield from (failed, ran)
