"""How a run ends, and what a caller is told of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from kingpost.core.board import FAILED
from kingpost.core.jsonish import Json
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording, Request
from kingpost.core.run import Approval, Effect, Message, Status, show_call
from kingpost.core.waits import in_words

_MOST_REASONS = 5


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    reason: str
    output: Any = None
    diverged: bool = False
    """It is a replay that did not match its recording, so it has nothing to undo."""

    def adding(self, reason: str) -> "Verdict":
        return replace(self, reason=f"{self.reason} {reason}".strip())


def verdict(plan: Plan, recording: Recording) -> Verdict:
    """The end of a run none of whose steps can go further. It is `done` only if every step is
    settled, every approved call was made, and nothing is in doubt."""
    hard: dict[str, list[str]] = {"failed": [], "escalated": []}
    soft, skipped = list[str](), 0
    for step in plan.steps:
        track = recording.tracks[step.id]
        if track.ending and track.status in FAILED:
            verb = "was not done" if track.status == "rejected" else track.status
            handled = step.soft or step.on_failure or track.status == "rejected"
            reasons = soft if handled else hard[track.status]
            reasons.append(f'Step "{step.id}" {verb}. {_sentence(track.ending.reason)}')
        elif track.result and (missing := track.result.missing):
            soft.append(f'Step "{step.id}" has data missing for {missing} of its items.')
        elif not track.settled:
            hard["failed"].append(f'Step "{step.id}" never finished.')
        skipped += track.status == "skipped"
    soft += [
        _sentence(event.error)
        for event in recording.refusals
        if recording.tracks[event.step].status != "rejected"
    ]
    soft += map(_unmade, approved_and_unmade(recording))
    soft += filter(None, (child.shortfall for child in recording.children.values()))
    hard["escalated"] += ["A write is in doubt."] if all_doubts(recording) else []
    reasons = list(dict.fromkeys([*hard["failed"], *hard["escalated"], *soft]))
    output = _output(plan, recording)
    if not reasons:
        reason = (
            f"Every step is done, except {skipped} skipped." if skipped else "Every step is done."
        )
        return Verdict("done", reason, output)
    status: Status = "failed" if hard["failed"] else "escalated" if hard["escalated"] else "partial"
    if output is None and status == "partial" and (expired := _expired(recording)):
        output = {"advice": expired}
    return Verdict(status, _some(reasons), output)


def approved_and_unmade(recording: Recording) -> list[Request]:
    unheeded = recording.unheeded.values()
    return [r for r in unheeded if r.decided and r.decided.status == "approved"]


def _unmade(request: Request) -> str:
    ask, edited = request.asked.request, request.decided and request.decided.value
    why = request.unmade or "The step did not come back to it."
    call = show_call(ask.tool or "", edited or ask.args or {})[:300]
    return f"{call} was approved, and did not happen. {_sentence(why)}"


def _output(plan: Plan, recording: Recording) -> Any:
    def counts(id: str) -> bool:
        """A step on a failure path is final only while what it stands in for has failed."""
        guarded = plan.guards.get(id, ())
        return not guarded or any(recording.tracks[step].status in FAILED for step in guarded)

    finals = list(filter(counts, plan.finals))
    done = {id: r.value for id in finals if (r := recording.tracks[id].result)}
    return done.get(finals[0]) if len(finals) == 1 else done or None


def without_steps(reason: str) -> str:
    """A run's reason for a reader who does not know the plan."""
    return re.sub(r'Step "[^"]*" (?:failed|escalated|was not done)\. ', "", reason)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "。")) else f"{text}."


def _some(reasons: list[str]) -> str:
    more = len(reasons) - _MOST_REASONS
    return " ".join(reasons[:_MOST_REASONS]) + (f" (And {more} more.)" if more > 0 else "")


def _expired(recording: Recording) -> list[Json]:
    return [ask.proposal for ask in recording.asks.values() if ask.status == "expired"]


def advice(recording: Recording) -> list[Json]:
    """What a person may want to act on: expired proposals, and drafts that were escalated."""
    return _expired(recording) + [
        {"step": id, "answer": track.ending.work, "reason": track.ending.reason}
        for id, track in recording.tracks.items()
        if track.ending and track.ending.work is not None
    ]


def all_doubts(recording: Recording) -> list[Effect]:
    """The writes in doubt of a run and of its children."""
    return [*(write.effect() for write in recording.doubts), *recording.children.doubts]


def doubts_left(recording: Recording) -> str:
    """A sentence for each write whose outcome is unknown."""
    return _some(
        [
            f"Nobody knows whether {show_call(write.tool, write.args)} happened."
            for write in all_doubts(recording)
        ]
    )


def cancelled(by: str | None) -> Verdict:
    return Verdict("cancelled", f"Cancelled by {by}." if by else "Cancelled.")


def waiting_for(recording: Recording) -> list[Approval]:
    own = [recording.asks[subject] for subject in recording.pending.values()]
    return [*own, *recording.children.requests]


def interim_output(recording: Recording) -> Any:
    steps = recording.plans[-1].plan["steps"]
    results = (recording.tracks[step["id"]].result for step in steps if step.get("interim"))
    return next((result.value for result in results if result), None)


def why_waiting(recording: Recording) -> str:
    if asks := waiting_for(recording):
        return awaiting((ask.summary for ask in asks), len(asks))
    waits, children = recording.waits.open.values(), recording.children.paused.values()
    own = [f'Step "{wait.step}" waits {in_words(wait)}.' for wait in waits]
    return _some([*own, *(f"{child} sleeps. {child.last.reason}" for child in children)])


def awaiting(summaries: Iterable[str], count: int) -> str:
    """The reason of a run that waits for these requests."""
    first = [summary[:300] for summary in islice(summaries, _MOST_REASONS)]
    more = f" (And {left} more.)" if (left := count - len(first)) else ""
    return "Waiting for a person. " + _some(first) + more


def messages(run: str, version: str, recording: Recording) -> dict[str, Message]:
    """What each finished step published, in the plan's order, without a fan-out's items."""
    steps = recording.plans[-1].plan["steps"] if recording.plans else []
    return {
        str(event.step): Message(
            id=f"{run}/{event.seq}",
            run=run,
            step=str(event.step),
            worker=event.worker,
            tags=list(event.tags),
            status="partial" if event.missing else "done",
            data=event.value,
            confidence=event.confidence,
            version=version,
            time=event.time,
        )
        for step in steps
        if (event := recording.tracks[step["id"]].result)
    }
