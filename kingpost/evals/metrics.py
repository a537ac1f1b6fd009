"""The metrics: what each means, which way is better, and its estimate over many runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.evals import statistics
from kingpost.evals.measures import Values
from kingpost.evals.statistics import Estimate, Tally

OUTCOME = "outcome:"
"""Starts the name of a business outcome that was reported against a run."""


@dataclass(frozen=True, slots=True)
class Metric:
    """`better` is 1 where more is better, -1 where less is, and 0 where that is not known.
    A gain does not count while one of its `counters` falls."""

    name: str
    better: int
    counters: Sequence[str] = ()
    unit: Literal["rate", "seconds", "tokens", "dollars", "number"] = "rate"
    percentile: float | None = None

    def tallies(self, runs: Iterable[Values]) -> list[Tally]:
        source = "latency" if self.percentile else self.name  # as a run tallies it
        return [tally for run in runs if (tally := run.get(source)) and tally[1]]

    def amounts(self, runs: Iterable[Values]) -> list[float]:
        """Its value in each run to which it applies."""
        return [amount / of for amount, of in self.tallies(runs)]

    def estimate(self, runs: Iterable[Values]) -> Estimate | None:
        """None if it applies to none of the runs."""
        if not (tallies := self.tallies(runs)):
            return None
        if self.unit == "rate":
            return statistics.rate(tallies)
        amounts = [amount / of for amount, of in tallies]
        if self.percentile:
            return statistics.percentile(amounts, self.percentile)
        return statistics.mean(amounts)

    def show(self, value: float | None) -> str:
        if value is None:
            return "?"
        return {
            "rate": f"{value:.1%}",
            "seconds": f"{value:.3g} s" if value < 1000 else f"{value:,.0f} s",
            "tokens": f"{value:,.0f}",
            "dollars": f"${value:.4f}",
            "number": f"{value:.4g}",
        }[self.unit]


_QUALITY = ("success", "answer_accuracy", "intent_accuracy", "completion")

METRICS = {
    metric.name: metric
    for metric in (
        Metric("success", 1),
        Metric("completion", 1, ["success"]),
        Metric("intent_accuracy", 1),
        Metric("tool_accuracy", 1),
        Metric("answer_accuracy", 1),
        Metric("judge", 1, ["success"]),
        Metric("graded", 1),
        Metric("tool_precision", 1, ["tool_accuracy"]),
        Metric("tool_failures", -1),
        Metric("wasted_steps", -1, ["tool_accuracy", "completion"]),
        Metric("idle_repeats", -1),
        Metric("ungrounded", -1, ["completion"]),
        Metric("ungrounded_drafts", -1),
        Metric("leaks", -1),
        Metric("format_compliance", 1),
        Metric("escalation", -1, _QUALITY[:3]),
        Metric("handed_over", 0),
        Metric("cancellation", -1),
        Metric("approval_rate", 0),
        Metric("approvals_granted", 1),
        Metric("rework", -1, _QUALITY),
        Metric("latency_p50", -1, _QUALITY, "seconds", 0.5),
        Metric("latency_p95", -1, _QUALITY, "seconds", 0.95),
        Metric("latency_p99", -1, _QUALITY, "seconds", 0.99),
        Metric("tokens", -1, _QUALITY, "tokens"),
        Metric("cost", -1, _QUALITY, "dollars"),
    )
}


def metric(name: str) -> Metric:
    """The metric of that name, or an error that suggests one."""
    if name.startswith(OUTCOME):
        return Metric(name, 0, unit="number")
    if name not in METRICS:
        hint = did_you_mean(name, METRICS) or f" The metrics are: {', '.join(METRICS)}."
        raise KingpostError(f'There is no metric "{name[:80]}".{hint}')
    return METRICS[name]


def metrics_of(runs: Iterable[Values]) -> list[Metric]:
    """Every metric, and then each business outcome that these runs have."""
    outcomes = {name for run in runs for name in run if name.startswith(OUTCOME)}
    return [*METRICS.values(), *map(metric, sorted(outcomes))]


def summarise(runs: Sequence[Values]) -> dict[str, Estimate]:
    """The estimate of each metric that applies to at least one of the runs."""
    return {m.name: estimate for m in metrics_of(runs) if (estimate := m.estimate(runs))}


@dataclass(frozen=True, slots=True)
class Trend:
    """A metric in successive `parts` of a batch. It is `worsening` if the second half is
    significantly worse than the first."""

    parts: Sequence[Estimate]
    p: float
    worsening: bool


def trend(runs: Sequence[Values]) -> Trend:
    """How format compliance went over runs that are given oldest first."""
    of = METRICS["format_compliance"]
    runs = [run for run in runs if of.tallies([run])]
    n, parts = len(runs), min(5, len(runs))
    slices = [runs[n * part // parts : n * (part + 1) // parts] for part in range(parts)]
    amounts = of.amounts(runs)
    early, late = amounts[: n // 2], amounts[n // 2 :]
    p = statistics.unpaired_p(early, late)
    worse = p < statistics.ALPHA and fmean(late) < fmean(early)
    return Trend([found for part in slices if (found := of.estimate(part))], p, worse)
