"""Holds a replay to its recording: the same routes, the same outcomes and the same end."""

from typing import Any

from kingpost.core.events import Failure, Result, Routed
from kingpost.core.jsonish import dumps
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording, Track
from kingpost.core.routing import GiveUp, Route, Settle
from kingpost.core.signals import Diverged
from kingpost.core.verdict import Verdict
from kingpost.core.worker import Worker
from kingpost.tools.modes import UNRECORDED, Replay, describe
from kingpost.tools.scope import Scope

Move = Route | GiveUp | Settle


def recorded_route(then: Track, now: Track) -> Routed | None:
    return then.routes[len(now.routes)] if len(then.routes) > len(now.routes) else None


def as_recorded(
    step: str, then: Track, now: Track, workers: dict[str, Worker], today: Move
) -> Move:
    """The recorded move, which depended on the workers' health at the time."""
    if route := recorded_route(then, now):
        if route.worker not in workers:
            raise Diverged(f'at step "{step}": its worker "{route.worker}" is gone')
        return Route(workers[route.worker], route.reason)
    if then.result is not None and now.failures:
        return Settle(then.result.whole)
    if then.ending and then.ending.status in ("failed", "escalated", "rejected"):
        return GiveUp(then.ending.status, then.ending.reason, then.ending.work)
    if not then.settled:
        return GiveUp("rejected", UNRECORDED)
    if isinstance(today, Route):
        raise Diverged(
            f'at step "{step}": today\'s code runs it; the recording has it {then.status}'
        )
    return today


def compare_attempt(scope: Scope, replay: Replay, now: Result | Failure) -> None:
    """Stop a replay whose attempt has ended otherwise than the recorded one."""
    track = replay.source.tracks[scope.step]
    then = (
        track.failures[scope.attempt - 1] if len(track.failures) >= scope.attempt else track.result
    )
    if then is None:
        return  # the recording stops in the middle of this attempt
    if (
        isinstance(then, Failure)
        and isinstance(now, Failure)
        and then.cause in ("timeout", "budget")
    ):
        return
    today = f'at step "{scope.step}": today\'s code ends with {_shown(now)}'
    if skipped := replay.unmet(scope):
        raise Diverged(f"{today} before {describe(skipped)}")
    if _essence(now) != _essence(then.whole):
        raise Diverged(f"{today}; the recording has {_shown(then)}")


def compare_end(plan: Plan, source: Recording, replay: Recording, verdict: Verdict) -> Verdict:
    """A replay's verdict, once no step is seen to have been skipped that ran, or the reverse."""
    for id, then in source.tracks.items():
        now = replay.tracks[id].status
        if then.id.name in plan.by_id and then.settled and now != then.status:
            raise Diverged(f'at step "{id}": it is {now} today, and {then.status} in the recording')
    if all(source.tracks[step.id].settled for step in plan.steps):
        return verdict
    why = "was cancelled" if source.end else "has not ended"
    return Verdict("cancelled", f"The replay matches as far as the recording goes. That run {why}.")


def _essence(end: Result | Failure) -> Any:
    return end.kind, end.value if isinstance(end, Result) else end.cause


def _shown(end: Result | Failure) -> str:
    if isinstance(end, Result):
        return f"the result {dumps(end.value)[:300]}"
    return f"the failure {end.reason[:300]!r}"
