"""Whether a candidate version is better than a baseline, beyond what chance would give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from kingpost.core.errors import KingpostError
from kingpost.evals.measures import Values
from kingpost.evals.metrics import Metric, metrics_of
from kingpost.evals.statistics import ALPHA, Estimate, corrected, paired_p, unpaired_p
from kingpost.reports.wording import count

Counters = Mapping[str, Sequence[str]]
Verdict = Literal["better", "worse", "mixed", "same"]

_SPEND = ("seconds", "tokens", "dollars")


@dataclass(frozen=True, slots=True)
class Difference:
    """One metric in both versions. "changed" is for a metric with no better direction, and
    "offset" for a gain that came with a fall in the counter-metric `against`."""

    metric: str
    before: Estimate
    after: Estimate
    p: float
    verdict: Literal["better", "worse", "changed", "offset", "same"] = "same"
    against: str = ""


@dataclass(frozen=True, slots=True)
class Comparison:
    """`fixed` and `broken` name the cases that only the candidate, or only the baseline, passes."""

    differences: Sequence[Difference]
    cases: int
    fixed: Sequence[str] = ()
    broken: Sequence[str] = ()
    changed: Sequence[str] = ()
    """The cases whose status, output or writes differ, where that is known."""
    missed: Sequence[str] = ()
    """The gates that the candidate fails, if the baseline passes its own."""

    def having(self, *verdicts: str) -> list[Difference]:
        return [found for found in self.differences if found.verdict in verdicts]

    @property
    def verdict(self) -> Verdict:
        """The word "same" means that no difference was shown, not that there is none."""
        better, worse = self.having("better"), self.having("worse")
        # A small suite shows nothing significant, however badly the candidate does on it.
        if self.missed or any(d.metric == "success" for d in worse) or (worse and not better):
            return "worse"
        return "mixed" if worse or self.having("offset") else "better" if better else "same"

    @property
    def reason(self) -> str:
        """The verdict's grounds, in a sentence or two."""
        gates = ["Only the baseline passes its gates. For the candidate,"] * bool(self.missed)
        return " ".join([*gates, *self.missed, self._shown()])

    def _shown(self) -> str:
        parts = [
            f"{word.capitalize()}: {', '.join(found.metric for found in having)}."
            for word in ("worse", "better", "changed")
            if (having := self.having(word))
        ]
        parts += [f"{d.metric} gained while {d.against} fell." for d in self.having("offset")]
        if parts:
            return " ".join(parts)
        nothing = f"No significant difference in {count(self.cases, 'case')}."
        if not self.broken and not self.fixed:
            return nothing
        return (
            f"{nothing} It broke {len(self.broken):,} and fixed {len(self.fixed):,}, which chance "
            "could explain: read those cases, or add more."
        )


def compare(
    before: Mapping[str, Values], after: Mapping[str, Values], counters: Counters | None = None
) -> Comparison:
    """Compare case by case, on the cases that both versions ran. `counters` replaces the usual
    counter-metrics of the metrics that it names."""
    shared = [case for case in before if case in after]
    if not shared:
        raise KingpostError("The two versions have no case in common. Run both on the same suite.")
    found = []
    for metric in metrics_of(before.values()):
        both = [case for case in shared if len(metric.tallies([before[case], after[case]])) == 2]
        old, new = [before[case] for case in both], [after[case] for case in both]
        pairs = zip(metric.amounts(old), metric.amounts(new), strict=True)
        moves = [now - then for then, now in pairs]
        # The two ran at different times, so the machine's load alone moves their latency.
        if difference := _difference(metric, old, new, partial(paired_p, moves), (2.0, 1.0)):
            found.append((metric, difference))
    passes = {case: (_passes(before[case]), _passes(after[case])) for case in shared}
    fixed = [case for case, pair in passes.items() if pair == (False, True)]
    broken = [case for case, pair in passes.items() if pair == (True, False)]
    return Comparison(_judged(found, counters or {}), len(shared), fixed, broken)


def compare_groups(
    before: Sequence[Values], after: Sequence[Values], counters: Counters | None = None
) -> Comparison:
    """Compare versions that ran on different inputs, as a canary and the rest do."""
    found = []
    for metric in metrics_of(before):
        test = partial(unpaired_p, metric.amounts(before), metric.amounts(after))
        if difference := _difference(metric, before, after, test, (1.5, 0.25)):
            found.append((metric, difference))
    return Comparison(_judged(found, counters or {}), len(before) + len(after))


def _passes(run: Values) -> bool:
    return run.get("success", run.get("completion", (0, 1)))[0] > 0


def _difference(
    metric: Metric,
    old: Sequence[Values],
    new: Sequence[Values],
    test: Callable[[], float],
    latency_slack: tuple[float, float],
) -> Difference | None:
    before, after = metric.estimate(old), metric.estimate(new)
    if before is None or after is None:
        return None
    low, high = sorted([before.value, after.value])
    factor, margin = latency_slack if metric.unit == "seconds" else (1.05, 0.0)
    slight = metric.unit in _SPEND and (high < low * factor or high - low < margin)
    return Difference(metric.name, before, after, 1.0 if slight or low == high else test())


def _judged(found: Sequence[tuple[Metric, Difference]], counters: Counters) -> list[Difference]:
    # Success is the question that was asked. The rest are looked at in passing, and pay for it:
    # beside success they share 1% of false alarms, and without it 5%.
    looked_at = {m.name: d.p for m, d in found if d.p < 1 and m.name != "success"}
    price = 5 if any(m.name == "success" for m, _ in found) else 1
    p_values = {name: min(p * price, 1.0) for name, p in corrected(looked_at).items()}
    gain = {m.name: m.better * (d.after.value - d.before.value) for m, d in found}
    judged = []
    for metric, difference in found:
        difference = replace(difference, p=p_values.get(metric.name, difference.p))
        fallen = [c for c in counters.get(metric.name, metric.counters) if gain.get(c, 0) < 0]
        if difference.p >= ALPHA:
            pass
        elif not metric.better:
            difference = replace(difference, verdict="changed")
        elif gain[metric.name] < 0:
            difference = replace(difference, verdict="worse")
        elif fallen:
            difference = replace(difference, verdict="offset", against=fallen[0])
        else:
            difference = replace(difference, verdict="better")
        judged.append(difference)
    return judged
