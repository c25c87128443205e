"""Prometheus metrics, and the log's line for each request."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from cicerone.runtime.logs import logger, note, request_id

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics(Collector):
    def __init__(self, turns_answered: Callable[[], Mapping[str, int]]) -> None:
        self._turns_answered = turns_answered
        self._registry = prometheus.CollectorRegistry()
        self._registry.register(self)
        prometheus.ProcessCollector(registry=self._registry)
        self._durations = prometheus.Histogram(
            "cicerone_request_duration_seconds",
            "From a request's first byte to its reply's last.",
            ("method", "route", "status"),
            registry=self._registry,
            buckets=BUCKETS,
        )
        self._series: dict[tuple[str, str, int], prometheus.Histogram] = {}

    def collect(self) -> Iterator[CounterMetricFamily]:
        turns = CounterMetricFamily("cicerone_turns", "Turns answered.", labels=["kind"])
        for kind, count in self._turns_answered().items():
            turns.add_metric([kind], count)
        yield turns

    def exposition(self) -> bytes:
        return prometheus.generate_latest(self._registry)

    def note_request(self, method: str, route: str, status: int, started: float) -> None:
        seconds, labels = time.perf_counter() - started, (method, route, status)
        if labels not in self._series:
            self._series[labels] = self._durations.labels(*labels)
        self._series[labels].observe(seconds)
        routine = status == 200 and route in ("/healthz", "/metrics")
        if logger.isEnabledFor(logging.INFO) and not routine:
            note(
                "info",
                "request",
                request_id=request_id.get(),
                method=method,
                route=route,
                status=status,
                ms=round(1000 * seconds, 2),
            )
