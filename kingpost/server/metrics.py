"""Prometheus metrics. Gauges come from the database, and counters from this process."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from kingpost.core.events import CallEnded, Event, Failure, Result
from kingpost.server.workers import worker_states, workers_of
from kingpost.store.queries.figures import Figures
from kingpost.store.queries.inbox import Inbox
from kingpost.team import Team

_STEP_SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self, team: Team, figures: Figures, inbox: Inbox) -> None:
        self._team, self._figures, self._inbox = team, figures, inbox
        self._registry = registry = CollectorRegistry()

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(name, about, labels, namespace="kingpost", registry=registry)

        self._calls = counter("tool_calls", "Tool calls in this process.", "tool", "status")
        self._requests = counter("http_requests", "HTTP responses.", "status")
        self._steps = Histogram(
            "kingpost_step_seconds",
            "Attempts at steps in this process.",
            ["worker", "outcome"],
            buckets=_STEP_SECONDS,
            registry=registry,
        )
        self._tools = {tool.name for worker in workers_of(team).values() for tool in worker.tools}
        team.store.listeners.append(self._hear)

    def answered(self, status: int) -> None:
        self._requests.labels(status).inc()

    async def text(self, stuck: int) -> bytes:
        [totals] = await self._figures.totals(0, 1e18)
        pending, oldest = await self._inbox.pending()
        gauges = CollectorRegistry()

        def gauge(name: str, about: str, *labels: str) -> Gauge:
            return Gauge(name, about, labels, namespace="kingpost", registry=gauges)

        runs = gauge("runs", "Stored runs.", "status")
        for status, count in totals.statuses.items():
            runs.labels(status).set(count)
        up = gauge("worker_up", "Whether a worker takes steps.", "worker")
        for worker, state in (await worker_states(self._team)).items():
            up.labels(worker).set(state == "up")
        waited = time.time() - oldest if oldest else 0
        gauge("runs_handed_over", "Stored runs that went to a person.").set(totals.handed_over)
        gauge("tokens", "Tokens spent by stored runs.").set(totals.tokens)
        gauge("cost_dollars", "US dollars spent by stored runs.").set(totals.cost)
        gauge("cost_unpriced", "1 if the cost leaves out calls with no price.").set(totals.unpriced)
        gauge("approvals_pending", "Requests that wait for a person.").set(pending)
        gauge("approvals_oldest_seconds", "How long the oldest request has waited.").set(waited)
        gauge("runs_stuck", "Runs that this process cannot continue.").set(stuck)
        return generate_latest(gauges) + generate_latest(self._registry)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Result | Failure) and event.worker:
            outcome = event.cause if isinstance(event, Failure) else "done"
            self._steps.labels(event.worker, outcome).observe(event.seconds or 0)
        elif isinstance(event, CallEnded):
            # A model can make up any number of names, and each label is kept for ever.
            tool = event.tool if event.tool in self._tools else "other"
            self._calls.labels(tool, event.status).inc()
