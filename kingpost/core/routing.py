"""The supervisor's rule: who takes a step next, or why nobody does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from kingpost.core.plan import Step
from kingpost.core.recording import Json
from kingpost.core.worker import Worker

MAX_HANDBACKS = 2
PASSING = ("error", "timeout")
"""The kinds of failure that the same worker may get past by trying again."""


@dataclass(frozen=True, slots=True)
class Route:
    worker: Worker
    reason: str
    again: bool = False


@dataclass(frozen=True, slots=True)
class GiveUp:
    status: Literal["failed", "escalated", "rejected"]
    reason: str
    work: Any = None


@dataclass(frozen=True, slots=True)
class Settle:
    """Nobody did better than an earlier, unsure result, so it stands."""

    result: Json


def able(workers: Sequence[Worker], step: Step, failures: Sequence[Json]) -> list[Worker]:
    """The workers that could take the step, cheapest first; ties go to the one listed first."""
    needs = next((f["needs"] for f in reversed(failures) if "needs" in f), step.needs)
    fit = (w for w in workers if w.holds(needs) and all(t in w.toolbox for t in step.must_call))
    return sorted(fit, key=lambda worker: worker.cost)


def next_move(
    step: Step,
    failures: Sequence[Json],
    workers: Sequence[Worker],
    offline: Collection[str] = (),
    failing: Collection[str] = (),
) -> Route | GiveUp | Settle:
    """Pick the cheapest healthy worker that has not failed at this step yet."""
    candidates = able(workers, step, failures)
    online = [worker for worker in candidates if worker.name not in offline]
    tried = {failure["worker"] for failure in failures}
    fresh = [worker for worker in online if worker.name not in tried]
    # A failing worker is still better than none.
    choice = next((w for w in fresh if w.name not in failing), fresh[0] if fresh else None)
    if not failures:
        if choice is None:
            return GiveUp(
                "escalated", f"Every worker that could take it is offline: {_list(candidates)}."
            )
        passed = candidates[: candidates.index(choice)]
        return Route(choice, f"cheapest healthy; out: {_list(passed)}" if passed else "cheapest")

    last = failures[-1]
    why = f"{last['worker']}: {last['reason']}"
    if last["kind"] == "rejected":
        return GiveUp("rejected", last["reason"])
    if last["kind"] == "handback" and _ping_pong(step, failures):
        return GiveUp("escalated", f"The step was handed back and forth. {why}")
    if last["kind"] in PASSING:
        faults = [f["worker"] for f in failures if f["kind"] in PASSING]
        same = next((worker for worker in online if worker.name == last["worker"]), None)
        if same is not None and faults.count(same.name) < step.max_attempts:
            return Route(same, f"another attempt after {why}", again=True)
        if len(set(faults)) > 1:
            choice = None
    if choice is not None:
        return Route(choice, f"moved on from {why}")
    unsure = [failure["result"] for failure in failures if "result" in failure]
    if unsure:
        return Settle(max(unsure, key=lambda result: result["confidence"]))
    if last["kind"] == "handback":
        why += f" No other worker has the tags {', '.join(last['needs'])}."
    return GiveUp("failed" if last["kind"] in PASSING else "escalated", why, last.get("work"))


def _ping_pong(step: Step, failures: Sequence[Json]) -> bool:
    asked = [frozenset(failure["needs"]) for failure in failures if "needs" in failure]
    return len(asked) > MAX_HANDBACKS or asked[-1] in [frozenset(step.needs), *asked[:-1]]


def _list(workers: Sequence[Worker]) -> str:
    return ", ".join(worker.name for worker in workers)
