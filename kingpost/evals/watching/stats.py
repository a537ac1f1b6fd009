"""Totals of real runs by version, period, worker and tool, in one pass over the journal."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any, Literal, TypeVar, get_args

from sqlalchemy import Connection

from kingpost.core import events as e
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, loads
from kingpost.evals.measures import AFTER_A_PAUSE, BLAMELESS, FAILED_CALLS
from kingpost.evals.statistics import Estimate, mean
from kingpost.store.queries.watching import Selection, event_rows, outcome_rows, run_rows, waits
from kingpost.store.store import Store

Per = Literal["hour", "day", "week"]

_COUNTED = [
    each.kind for each in (e.Called, e.Outcome, e.Result, e.Failure, e.ModelCalled, e.Billed)
]


@dataclass(frozen=True, slots=True)
class Line:
    """Runs, a worker's attempts or a tool's calls. `endings` counts them by how they ended, and
    the percentiles are seconds of work."""

    name: str
    count: int
    endings: dict[str, int]
    failures: int
    p50: float | None
    p95: float | None
    tokens: int
    cost: float
    unpriced: bool


@dataclass(frozen=True, slots=True)
class RunsLine(Line):
    """`escalations` also counts the runs that a person resolved, or that set `needs_human`."""

    escalations: int
    tool_calls: int
    tool_failures: int


@dataclass(frozen=True, slots=True)
class Stats:
    """A period is named by its start, in local time. `outcomes` has the mean of each business
    outcome, by its name and then by version."""

    total: RunsLine
    versions: Sequence[RunsLine]
    periods: Sequence[RunsLine]
    workers: Sequence[Line]
    tools: Sequence[Line]
    outcomes: dict[str, dict[str, Estimate]]


@dataclass(slots=True)
class _Sum:
    endings: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    failures: int = 0
    tokens: int = 0
    cost: float = 0.0
    unpriced: bool = False
    escalations: int = 0
    tool_calls: int = 0
    tool_failures: int = 0


_Sums = defaultdict[Any, _Sum]
_ADDED = ("failures", "tokens", "cost", "escalations", "tool_calls", "tool_failures")
L = TypeVar("L", bound=Line)


async def stats(
    store: Store,
    *,
    team: str | None = None,
    version: str | None = None,
    since: float | None = None,
    per: Per = "day",
) -> Stats:
    """Total the real runs that began after the Unix time `since`. A pruned run still counts,
    less its time, workers and tools."""
    if per not in get_args(Per):
        raise KingpostError(f"A period is an hour, a day or a week, not {per!r}.")
    which = Selection(team, version, periods=None if since is None else [(since, 1e18)])
    return await store.database.read(partial(_stats, which, per))


def _stats(which: Selection, per: Per, conn: Connection) -> Stats:
    cells, cell_of = _runs(conn, which, per)
    workers, tools = _Sums(_Sum), _Sums(_Sum)
    for run, kind, text in event_rows(conn, which, _COUNTED):
        if (cell := cell_of.get(run)) is None:
            continue  # it began while this was being read
        # The stored data is read as it is: decoding each event makes all this 70% slower.
        data = loads(text)
        if kind in (e.ModelCalled.kind, e.Billed.kind):
            worker, usage = (
                workers[data.get("worker") or "(planner)"],
                data.get("reply", data)["usage"],
            )
            worker.tokens += usage["input_tokens"] + usage["output_tokens"]
            worker.cost += usage["cost"]
            worker.unpriced |= usage.get("unpriced", bool(worker.tokens and not worker.cost))
            continue
        if kind in (e.Result.kind, e.Failure.kind):
            if "seconds" not in data:
                continue  # the supervisor settled the step, with no attempt
            into, ending = workers[data["worker"]], data.get("kind", "done")
            into.failures += ending not in BLAMELESS
        elif (ending := data["status"]) == "absent":
            continue
        else:
            into, failed = tools[data["tool"]], ending in FAILED_CALLS
            into.failures += failed
            cell.tool_calls += 1
            cell.tool_failures += failed
        into.endings[ending] += 1
        if "seconds" in data:
            into.seconds.append(data["seconds"])
    versions, periods = defaultdict(list), defaultdict(list)
    for (version, period), cell in sorted(cells.items(), key=lambda item: item[0][1]):
        versions[version].append(cell)
        periods[period].append(cell)
    return Stats(
        _line(RunsLine, "all", list(cells.values())),
        [_line(RunsLine, *group) for group in versions.items()],
        [_line(RunsLine, *group) for group in periods.items()],
        [_line(Line, name, [workers[name]]) for name in sorted(workers)],
        [_line(Line, name, [tools[name]]) for name in sorted(tools)],
        _outcomes(conn, which),
    )


def _outcomes(conn: Connection, which: Selection) -> dict[str, dict[str, Estimate]]:
    found: dict[str, dict[str, list[float]]] = {}
    for name, version, value in sorted(outcome_rows(conn, which)):
        found.setdefault(name, {}).setdefault(version, []).append(value)
    return {name: {v: mean(values) for v, values in by.items()} for name, by in found.items()}


def _runs(conn: Connection, which: Selection, per: Per) -> tuple[_Sums, dict[str, _Sum]]:
    """The sum for each version and period, and the one that each run went into."""
    waited = defaultdict[str, float](float)
    for run, seconds in waits(conn, which, [kind.kind for kind in AFTER_A_PAUSE]):
        waited[run] += max(seconds, 0.0)
    cells, cell_of, period_of = _Sums(_Sum), {}, cache(partial(_period, per))
    for row in run_rows(conn, which):
        id, version, status, began, ended, tokens, cost, unpriced, pruned, handed = row
        cell = cell_of[id] = cells[version, period_of(began // 900)]
        cell.endings[status] += 1
        cell.failures += status == "failed"
        cell.escalations += handed is not None
        cell.tokens += tokens
        cell.cost += cost
        cell.unpriced |= unpriced
        if ended is not None and not pruned:
            cell.seconds.append(max(ended - began - waited.get(id, 0.0), 0.0))
    return cells, cell_of


def _period(per: Per, quarter: float) -> str:
    """Every time zone's hours start on a quarter of an hour, so one answer serves a quarter."""
    moment = datetime.fromtimestamp(quarter * 900)
    if per == "hour":
        return f"{moment:%Y-%m-%d %H}:00"
    return f"{moment - timedelta(moment.weekday() if per == 'week' else 0):%Y-%m-%d}"


def _line(kind: type[L], name: str, sums: Sequence[_Sum]) -> L:
    endings = sum((each.endings for each in sums), Counter[str]())
    ordered = sorted(seconds for each in sums for seconds in each.seconds)
    p50, p95 = (ordered[math.ceil(p * len(ordered)) - 1] if ordered else None for p in (0.5, 0.95))
    counts = (f.name for f in fields(kind) if f.name in _ADDED)
    totals: Json = {count: sum(getattr(each, count) for each in sums) for count in counts}
    totals["unpriced"] = any(each.unpriced for each in sums)
    return kind(name, endings.total(), dict(endings), p50=p50, p95=p95, **totals)
