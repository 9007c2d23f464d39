"""What a server tells Prometheus."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from prometheus_client import generate_latest as written
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import InfoMetricFamily as Info
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from brierbook.arena.access import jobs
from brierbook.arena.founding import key_of
from brierbook.ledger.store import Store
from brierbook.model.instants import SECOND

_BUCKETS = (0.01, 0.05, 0.25, 1, 5, 30)
_RUNNING = version("brierbook")  # An upgrade changes the disk before it restarts this process.


@dataclass(frozen=True)
class _Taken(Collector):
    metrics: Sequence[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


class Gauges:
    def __init__(self) -> None:
        self._registry, own = CollectorRegistry(), None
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

    def text(self, of_ledger: Sequence[Metric] | None) -> bytes:
        up = Gauge("brierbook_ledger_up", "Whether the ledger can be read.", of_ledger is not None)
        return written(self._registry) + written(_Taken([up, *(of_ledger or ())]))


def of_ledger(store: Store) -> list[Metric]:
    with store.reading() as view:
        size, runs, key = view.size, jobs.last_runs(view), str(key_of(view))
    about = {"version": _RUNNING, "ledger": store.database.name, "key": key}
    failed = Gauge("brierbook_job_failed", "Whether its last turn failed.", labels=["name"])
    ran = Gauge("brierbook_job_timestamp_seconds", "When it last ran.", labels=["name"])
    for name, run in runs.items():
        failed.add_metric([name], run.problem is not None)
        ran.add_metric([name], run.claimed_at / SECOND)
    entries = Gauge("brierbook_entries", "The size of the log.", size)
    return [Info("brierbook", "What is served.", about), entries, failed, ran]
