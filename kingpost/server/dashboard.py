"""The dashboard's figures and charts."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any, Literal

from markupsafe import Markup

from kingpost.core.events import Event
from kingpost.core.run import OPEN
from kingpost.evals.measures import BLAMELESS, AttemptMeasures, attempts_of, working_time
from kingpost.reports import bar_chart, line_chart
from kingpost.reports.charts import STATUS_COLOURS, number
from kingpost.reports.translation import N_, _
from kingpost.reports.wording import dollars
from kingpost.server.service import Service
from kingpost.server.wording import span, word
from kingpost.server.workers import only_it_does, worker_states, workers_of
from kingpost.store.queries.figures import STATUSES, Totals
from kingpost.store.queries.outages import outages
from kingpost.store.runs import RunRecord

Period = Literal["hour", "day", "week", "month"]

# Journals are slow to read, so workers and latency are judged by the latest runs.
_SAMPLE, _SAMPLE_CHARACTERS = 100, 1_000_000


@dataclass(frozen=True, slots=True)
class Window:
    """`steps` stretches of `seconds`, with a mark on the axis at `every` so many."""

    title: str
    steps: int
    seconds: int
    every: int


WINDOWS: dict[Period, Window] = {
    "hour": Window(N_("Hour"), 30, 120, 10),
    "day": Window(N_("24 hours"), 24, 3600, 8),
    "week": Window(N_("7 days"), 28, 6 * 3600, 12),
    "month": Window(N_("30 days"), 30, 86400, 14),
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
    only_it_does: Sequence[str]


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
        "outages": await service.team.store.database.read(
            partial(outages, teams=[service.team.name], since=edges[0])
        ),
        "schedules": await service.team.scheduled() if service.team.schedules else [],
        "workers": await _workers(service, sample),
    }


def _charts(
    window: Window, parts: Sequence[Totals], total: Totals
) -> list[tuple[str, str, Markup]]:
    times = [(n + 1 - len(parts)) * window.seconds for n in range(len(parts))]

    def over_time(show: Callable[[float], str], series: dict[str, list[float]]) -> Markup:
        return line_chart(
            {name: [*zip(times, values, strict=True)] for name, values in series.items()},
            label=", ".join(series),
            x_marks=times[:: -window.every],
            x_format=lambda time: _("%s ago") % span(-time) if time else _("now"),
            y_format=show,
        )

    begun: dict[str, list[float]] = {_("Runs"): [part.runs for part in parts]}
    begun[_("Escalations")] = [part.handed_over for part in parts]
    outcomes = bar_chart(
        {word(status): runs for status, runs in total.statuses.items() if runs},
        label=_("Outcomes"),
        colours={word(status): colour for status, colour in STATUS_COLOURS.items()},
    )
    each = span(window.seconds)
    charts = [
        (_("Throughput"), _("Runs begun in each %s") % each, over_time(number, begun)),
        (_("Outcomes"), _("Where those runs stand now"), outcomes),
    ]
    if total.cost:
        spend = over_time(dollars, {_("Spend"): [part.cost for part in parts]})
        charts.append((_("Spend"), _("Dollars in each %s") % each, spend))
    elif total.tokens:
        spend = over_time(number, {_("Tokens"): [part.tokens for part in parts]})
        charts.append((_("Spend"), _("Tokens in each %s") % each, spend))
    return charts


async def _workers(
    service: Service, sample: Sequence[tuple[RunRecord, list[Event]]]
) -> list[WorkerRow]:
    attempts: defaultdict[str, list[AttemptMeasures]] = defaultdict(list)
    for attempt in (attempt for _record, events in sample for attempt in attempts_of(events)):
        attempts[attempt.worker].append(attempt)
    rows, states = [], await worker_states(service.team)
    for name, worker in workers_of(service.team).items():
        own, tags = attempts[name], sorted(worker.tags)
        failures = sum(attempt.ending not in BLAMELESS for attempt in own)
        seconds = median(attempt.seconds for attempt in own) if own else None
        tokens = sum(attempt.tokens for attempt in own)
        alone = only_it_does(service.team, name, states)
        rows.append(WorkerRow(name, states[name], tags, len(own), failures, seconds, tokens, alone))
    return rows
