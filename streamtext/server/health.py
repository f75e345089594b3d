"""How the sources are doing, for a supervisor at /health and for Prometheus at /metrics."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from streamtext.server.view import SourceView

METRICS = {
    "up": (GaugeMetricFamily, "source_up", "1 while the source is being read."),
    "outages": (CounterMetricFamily, "outages", "Times that the source was lost, or unavailable at the start."),
    "frames": (CounterMetricFamily, "frames", "Frames read."),
    "dropped": (CounterMetricFamily, "dropped_frames", "Frames dropped to keep up."),
    "delay": (GaugeMetricFamily, "delay_seconds", "From the latest frame's arrival to its result."),
    "texts": (CounterMetricFamily, "texts", "Texts that have appeared."),
    "viewers": (GaugeMetricFamily, "viewers", "WebRTC viewers."),
    "encoded": (CounterMetricFamily, "encoded_frames", "Frames encoded for WebRTC, however many watch."),
}
"""For each key of a view's health, the kind, name and help of its metric."""


class Delivery(Protocol):
    """An output to another machine."""

    name: str
    problem: str | None


class Health:
    """Everything is looked up when it is asked for, so the frames pay nothing for it."""

    def __init__(self, views: Sequence[SourceView], deliveries: Sequence[Delivery]) -> None:
        self._views, self._deliveries = views, deliveries
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    async def check(self, _: web.Request) -> web.Response:
        sources = [view.health() for view in self._views]
        outputs = [{"name": delivery.name, "problem": delivery.problem} for delivery in self._deliveries]
        healthy = not any(part["problem"] for part in (*sources, *outputs))
        report = {"healthy": healthy, "sources": sources, "outputs": outputs}
        return web.json_response(report, status=200 if healthy else 503)

    async def metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    def collect(self) -> Iterator[Metric]:
        sources = [view.health() for view in self._views]
        for key, (kind, name, meaning) in METRICS.items():
            family = kind(f"streamtext_{name}", meaning, labels=["view", "source"])
            for source in sources:
                label = source["name"].encode(errors="backslashreplace").decode()  # a file's name may not be Unicode
                family.add_metric([str(source["view"]), label], source[key])
            yield family
        up = GaugeMetricFamily("streamtext_output_up", "1 while a broker or webhook accepts events.", labels=["output"])
        for delivery in self._deliveries:
            up.add_metric([delivery.name], not delivery.problem)
        yield up
