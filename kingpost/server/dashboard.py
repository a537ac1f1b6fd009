"""The dashboard's figures and charts."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal

from markupsafe import Markup

from kingpost.core.events import Event
from kingpost.core.run import OPEN
from kingpost.evals.measures import BLAMELESS, AttemptMeasures, attempts_of, working_time
from kingpost.reports import bar_chart, line_chart
from kingpost.reports.charts import STATUS_COLOURS, number
from kingpost.reports.wording import dollars
from kingpost.server.metrics import worker_states
from kingpost.server.service import Service
from kingpost.store.queries.figures import STATUSES, Totals
from kingpost.store.runs import RunRecord

Period = Literal["hour", "day", "week", "month"]

# Journals are slow to read, so workers and latency are judged by the latest runs.
_SAMPLE, _SAMPLE_CHARACTERS = 100, 1_000_000


@dataclass(frozen=True, slots=True)
class Window:
    """`steps` stretches of `seconds`, whose age is told in `unit`s of `unit_seconds`."""

    title: str
    steps: int
    seconds: int
    each: str
    unit: str
    unit_seconds: int


WINDOWS: dict[Period, Window] = {
    "hour": Window("Hour", 30, 120, "2 minutes", "min", 60),
    "day": Window("24 hours", 24, 3600, "hour", "h", 3600),
    "week": Window("7 days", 28, 6 * 3600, "6 hours", "h", 3600),
    "month": Window("30 days", 30, 86400, "day", "d", 86400),
}


@dataclass(frozen=True, slots=True)
class WorkerRow:
    name: str
    state: str
    tags: Sequence[str]
    attempts: int
    failures: int
    seconds: float | None
    tokens: int


async def figures(service: Service, period: Period) -> dict[str, Any]:
    """What the dashboard's template shows."""
    window, now = WINDOWS[period], time.time()
    edges = [now - n * window.seconds for n in range(window.steps, -1, -1)]
    parts = await service.figures.totals(*edges)
    total = Totals(
        {status: sum(part.statuses[status] for part in parts) for status in STATUSES},
        sum(part.handed_over for part in parts),
        sum(part.tokens for part in parts),
        sum(part.cost for part in parts),
        any(part.unpriced for part in parts),
    )
    sample = await service.figures.latest(edges[0], _SAMPLE, _SAMPLE_CHARACTERS)
    times = [working_time(record, events) for record, events in sample if record.ended and events]
    return {
        "window": window,
        "total": total,
        "ended": total.runs - sum(total.statuses[status] for status in OPEN),
        "latency": median(times) if times else None,
        "sampled": len(sample),
        "charts": _charts(window, parts, total),
        "workers": await _workers(service, sample),
    }


def _charts(
    window: Window, parts: Sequence[Totals], total: Totals
) -> list[tuple[str, str, Markup]]:
    ages = [(n + 1 - len(parts)) * window.seconds / window.unit_seconds for n in range(len(parts))]

    def over_time(label: str, show: Callable[[float], str], **series: Any) -> Markup:
        points = {
            name.capitalize(): [(age, of(part)) for age, part in zip(ages, parts, strict=True)]
            for name, of in series.items()
        }
        return line_chart(
            points,
            label=label,
            x_format=lambda age: f"−{-age:g} {window.unit}" if age else "now",
            y_format=show,
        )

    runs = over_time("Runs", number, runs=lambda p: p.runs, escalations=lambda p: p.handed_over)
    spend = over_time("Spend", dollars, spend=lambda part: part.cost)
    if not total.cost:
        spend = over_time("Tokens", number, tokens=lambda part: part.tokens)
    outcomes = bar_chart(total.statuses, label="Runs by status", colours=STATUS_COLOURS)
    charts = [
        ("Throughput", f"Runs begun each {window.each}", runs),
        ("Outcomes", "Where those runs stand now", outcomes),
        ("Spend", f"{'Dollars' if total.cost else 'Tokens'} each {window.each}", spend),
    ]
    return charts if total.tokens else charts[:2]


async def _workers(
    service: Service, sample: Sequence[tuple[RunRecord, list[Event]]]
) -> list[WorkerRow]:
    attempts: defaultdict[str, list[AttemptMeasures]] = defaultdict(list)
    for attempt in (attempt for _, events in sample for attempt in attempts_of(events)):
        attempts[attempt.worker].append(attempt)
    rows = []
    for name, state in (await worker_states(service.team)).items():
        own, tags = attempts[name], sorted(service.team.spec.by_name[name].tags)
        failures = sum(attempt.ending not in BLAMELESS for attempt in own)
        seconds = median(attempt.seconds for attempt in own) if own else None
        tokens = sum(attempt.tokens for attempt in own)
        rows.append(WorkerRow(name, state, tags, len(own), failures, seconds, tokens))
    return rows
