"""Alert rules: whether the latest runs are past a limit, or much worse than those before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kingpost.core.errors import KingpostError
from kingpost.evals.measures import Values
from kingpost.evals.metrics import metric
from kingpost.evals.statistics import unpaired_p

WATCHABLE = (
    *("tool_failures", "tokens", "cost", "latency_p50", "latency_p95", "latency_p99"),
    *("escalation", "cancellation", "format_compliance", "completion", "rework"),
    *("tool_precision", "wasted_steps", "idle_repeats", "ungrounded_drafts"),
)

_MARGIN = 0.8
"""A rule recovers only this far inside its limit, or a value on the limit would alert often."""
_CHANCE = 0.001
"""Strict, since a rule is looked at again after every run."""
_SLIGHT_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Reading:
    """How a rule stands. "near" is inside its limit but not recovered; "unknown" has too few
    runs to say."""

    rule: str
    state: Literal["firing", "near", "ok", "unknown"]
    value: float | None
    message: str


@dataclass(frozen=True, slots=True)
class Rule:
    """It trips when a metric of the latest runs is worse than `limit`, or else `times` as bad as
    in the runs before them. It says nothing on fewer than `least` runs."""

    metric: str
    limit: float | None = None
    times: float | None = None
    least: int = 20

    def __post_init__(self) -> None:
        is_rate = metric(self.metric).unit == "rate"
        if self.metric not in WATCHABLE:
            raise KingpostError(f'A rule watches {", ".join(WATCHABLE)}, not "{self.metric}".')
        given = self.times if self.limit is None else self.limit
        if (self.limit is None) == (self.times is None) or not isinstance(given, int | float):
            raise KingpostError(f'The rule on "{self.metric}" takes one number: limit= or times=.')
        if self.times is not None and not 1 < given < math.inf:
            raise KingpostError(f"times= is above 1, such as 1.5, not {given}.")
        if self.limit is not None and not 0 <= given <= (1 if is_rate else 1e100):
            wanted = "a share from 0 to 1, such as 0.1" if is_rate else "0 or more"
            raise KingpostError(f'The limit of "{self.metric}" is {wanted}, not {given}.')
        if self.least < 1:
            raise KingpostError(f"least= is 1 or more, not {self.least}.")

    @property
    def name(self) -> str:
        return f"{self.metric}={self.times:g}x" if self.times else f"{self.metric}={self.limit:g}"

    def read(self, latest: Sequence[Values], earlier: Sequence[Values]) -> Reading:
        of = metric(self.metric)
        now, then = of.amounts(latest), of.amounts(earlier)
        value = found.value if (found := of.estimate(latest)) else None
        usual = of.estimate(earlier) if self.times and len(then) >= self.least else None
        if value is None or len(now) < self.least or (self.times and usual is None):
            return Reading(self.name, "unknown", value, f"Too few runs tell {self.metric}.")
        if usual is not None and self.times:
            before = self._badness(usual.value)
            limit = max(before * self.times, before + _SLIGHT_SECONDS * (of.unit == "seconds"))
            against = f"against {of.show(usual.value)} in the {len(then):,} before"
        else:
            before, limit = 0.0, self._badness(self.limit or 0.0)
            against = f"and the limit is {of.show(self.limit)}"
        bad = self._badness(value)
        # A slow tail hardly moves the ranks, so for a percentile the limit alone decides.
        by_chance = usual is not None and not of.percentile and bad > limit
        past = bad > limit and not (by_chance and unpaired_p(then, now) > _CHANCE)
        near = bad > before + _MARGIN * (limit - before)
        message = f"{self.metric} is {of.show(value)} in the last {len(now):,} runs, {against}."
        return Reading(self.name, "firing" if past else "near" if near else "ok", value, message)

    def _badness(self, value: float) -> float:
        """For a rate where more is better, the share that fell short."""
        return round(1 - value if metric(self.metric).better > 0 else value, 12)


DEFAULT_RULES = (
    Rule("tool_failures", limit=0.1),
    Rule("escalation", limit=0.2),
    Rule("cancellation", limit=0.1),
    Rule("tokens", times=1.5),
    Rule("latency_p95", times=2),
    Rule("format_compliance", times=2),
)
