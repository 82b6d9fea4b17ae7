"""Prometheus metrics, worked out when they are asked for."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from mtc.service.training import Outcome
from mtc.store.office import Office
from mtc.store.tables import Document, State, TrainingRun

if TYPE_CHECKING:
    from mtc.service.daemon import Daemon

_QUEUES = (State.PENDING, State.WAITING, State.UNREADABLE, State.REPEAT, State.AUTOMATIC)


def render_metrics(daemon: "Daemon") -> bytes:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_DaemonCollector(daemon))
    return generate_latest(registry)


class _DaemonCollector(Collector):
    def __init__(self, daemon: "Daemon") -> None:
        self._daemon = daemon

    def collect(self) -> Iterator[Metric]:
        daemon, watcher = self._daemon, self._daemon.inbox.watcher
        yield GaugeMetricFamily("mtc_ready", "Whether the daemon is ready", daemon.ready)
        yield GaugeMetricFamily("mtc_problems", "Problems shown on the pages", len(daemon.problems()))
        yield GaugeMetricFamily("mtc_inbox_files", "Files waiting in the inbox", watcher.waiting)
        yield GaugeMetricFamily("mtc_inbox_oldest_seconds", "The longest wait in the inbox", watcher.oldest_wait)
        yield GaugeMetricFamily("mtc_inbox_scan_timestamp_seconds", "The last good scan", watcher.scanned_at)
        yield GaugeMetricFamily(
            "mtc_model_calibrated", "Whether a trained model is in use", daemon.adviser.is_calibrated
        )
        # The figures above are wanted most when the database is away.
        with suppress(DBAPIError):
            yield from _documents(daemon.office)
            yield from _training(daemon.office)


def _documents(office: Office) -> Iterator[Metric]:
    queues = GaugeMetricFamily("mtc_queue_documents", "Documents with something left to do", labels=["state"])
    ages = GaugeMetricFamily("mtc_queue_oldest_seconds", "Since the oldest of them was received", labels=["state"])
    with office.database.read() as session:
        registered = session.scalar(select(func.max(Document.id))) or 0
        for state in _QUEUES:
            query = select(func.count(), func.min(Document.received_at)).where(Document.state == state)
            count, oldest = session.execute(query).one()
            queues.add_metric([state], count)
            ages.add_metric([state], (office.now() - oldest).total_seconds() if oldest else 0)
    yield from (CounterMetricFamily("mtc_documents", "Documents registered or imported", registered), queues, ages)


def _training(office: Office) -> Iterator[Metric]:
    runs = CounterMetricFamily("mtc_training_runs", "Training runs", labels=["outcome"])
    latest = GaugeMetricFamily("mtc_training_timestamp_seconds", "When the last such run began", labels=["outcome"])
    with office.database.read() as session:
        for outcome in sorted(set(Outcome) - {Outcome.RUNNING}):
            query = select(func.count(), func.max(TrainingRun.started_at)).where(TrainingRun.outcome == outcome)
            count, started_at = session.execute(query).one()
            runs.add_metric([outcome], count)
            latest.add_metric([outcome], started_at.timestamp() if started_at else 0)
    yield from (runs, latest)
