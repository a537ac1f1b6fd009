"""The supervisor's rule: who takes a step next, or why nobody does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from kingpost.core.events import Failure, Result
from kingpost.core.jsonish import Json
from kingpost.core.plan import Step
from kingpost.core.worker import Worker

MAX_HANDBACKS = 2
PASSING = ("error", "timeout")
"""The kinds of failure that the same worker may get past by trying again."""


@dataclass(frozen=True, slots=True)
class Route:
    worker: Worker
    reason: str
    again: bool = False
    scratchpad: Json | None = None
    """In place of the worker's own."""


@dataclass(frozen=True, slots=True)
class GiveUp:
    status: Literal["failed", "escalated", "rejected"]
    reason: str
    work: Any = None


@dataclass(frozen=True, slots=True)
class Settle:
    """Nobody did better than an earlier, unsure result, so it stands."""

    result: Result


def able(workers: Sequence[Worker], step: Step, failures: Sequence[Failure]) -> list[Worker]:
    """The workers that could take the step, cheapest first; ties go to the one listed first."""
    needs = next((f.needs for f in reversed(failures) if f.needs is not None), step.needs)
    fit = (w for w in workers if w.holds(needs) and all(t in w.toolbox for t in step.must_call))
    return sorted(fit, key=lambda worker: worker.cost)


def next_move(
    step: Step,
    failures: Sequence[Failure],
    workers: Sequence[Worker],
    offline: Collection[str] = (),
    failing: Collection[str] = (),
) -> Route | GiveUp | Settle:
    """Pick the cheapest healthy worker that has not failed at this step yet."""
    candidates = able(workers, step, failures)
    online = [worker for worker in candidates if worker.name not in offline]
    tried = {failure.worker for failure in failures}
    fresh = [worker for worker in online if worker.name not in tried]
    # A failing worker is still better than none.
    choice = next((w for w in fresh if w.name not in failing), fresh[0] if fresh else None)
    if not failures:
        if not candidates:
            return GiveUp("escalated", "The team no longer has a worker that could take it.")
        if choice is None:
            return GiveUp(
                "escalated", f"Every worker that could take it is offline: {_list(candidates)}."
            )
        passed = candidates[: candidates.index(choice)]
        return Route(choice, f"cheapest healthy; out: {_list(passed)}" if passed else "cheapest")

    last = failures[-1]
    why = f"{last.worker}: {last.reason}"
    if last.cause == "rejected":
        return GiveUp("rejected", last.reason)
    if last.cause == "handback" and _ping_pong(step, failures):
        return GiveUp("escalated", f"The step was handed back and forth. {why}")
    if last.cause in PASSING:
        faults = [f.worker for f in failures if f.cause in PASSING]
        same = next((worker for worker in online if worker.name == last.worker), None)
        if same is not None and faults.count(same.name) < step.max_attempts:
            return Route(same, f"another attempt after {why}", again=True)
        if len(set(faults)) > 1:
            choice = None
    if choice is not None:
        return Route(choice, f"moved on from {why}")
    unsure = [failure.whole.result or {} for failure in failures if failure.result]
    if unsure:
        return Settle(Result.of(max(unsure, key=lambda result: result["confidence"])))
    if last.cause == "handback":
        why += f" No other worker has the tags {', '.join(last.needs or ())}."
    return GiveUp("failed" if last.cause in PASSING else "escalated", why, last.work)


def _ping_pong(step: Step, failures: Sequence[Failure]) -> bool:
    asked = [frozenset(failure.needs) for failure in failures if failure.needs is not None]
    return len(asked) > MAX_HANDBACKS or asked[-1] in [frozenset(step.needs), *asked[:-1]]


def _list(workers: Sequence[Worker]) -> str:
    return ", ".join(worker.name for worker in workers)
