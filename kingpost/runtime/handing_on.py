"""What a model wrote gains no source by being handed to a child run, which is told where each of
its ids and figures stands. A step's own evidence will not do for this: code may have shown one
model's words to another as a user's."""

from collections.abc import Iterable, Iterator
from typing import Any

from kingpost.checks.evidence import Evidence, Unrecorded
from kingpost.checks.handed_on import standings, written_in
from kingpost.core import events as e
from kingpost.core.jsonish import as_text
from kingpost.core.recording import Track
from kingpost.core.step_id import NO_STEP
from kingpost.runtime.step_evidence import given_tasks, is_local, tracks_of
from kingpost.tools.scope import Scope


async def unrecorded(scope: Scope, input: Any) -> dict[str, Unrecorded]:
    """The facts of a child's input that a model has written, and that are not on record."""
    tracks = _within_reach(scope)
    replies = (c.reply for t in tracks for c in t.calls if isinstance(c, e.ModelCalled))
    texts = [text for r in replies for text in (r.text, *(call.arguments for call in r.calls))]
    steps, children = {track.id for track in tracks}, scope.recording.children.values()
    below = [c for c in children if c.usage.tokens and c.last.step in steps]
    texts += [as_text(child.last.output) for child in below]
    if not (texts and (facts := await scope.checking(lambda: written_in(input, texts)))):
        return {}
    evidence = _given(scope)
    _add_events(evidence, _events(scope, tracks))
    found = await scope.checking(lambda: standings(input, facts, evidence))
    if found and scope.recording.children:
        _add_events(evidence, await scope.journal.store.runs.events_below(scope.journal.record.id))
        found = await scope.checking(lambda: standings(input, facts, evidence))
    return found


def _within_reach(scope: Scope) -> list[Track]:
    """The planner's track, the step's own, and those of the steps whose results it may have."""
    recording = scope.recording
    others = [s["id"] for s in recording.plans[-1].plan["steps"] if s["id"] != scope.step.name]
    planner = [recording.tracks[NO_STEP]] if NO_STEP in recording.tracks else []
    return [*planner, scope.track, *(t for name in others for t in tracks_of(scope, name))]


def _given(scope: Scope) -> Evidence:
    record, evidence = scope.journal.record, Evidence()
    evidence.retold = record.options.get("retold", {})
    evidence.add(as_text(record.input) if "proposed" in record.options else record.input)
    for value in (record.context, *given_tasks(scope)):
        evidence.add_from("operator", value or None)
    return evidence


def _events(scope: Scope, tracks: Iterable[Track]) -> Iterator[e.Event]:
    ended = scope.recording.waits.ended
    for track in tracks:
        yield from track.calls
        yield from (request.decided for request in track.requests if request.decided)
        yield from (ended[subject] for subject in track.waits if subject in ended)


def _add_events(evidence: Evidence, events: Iterable[e.Event]) -> None:
    for event in events:
        match event:
            case e.CallEnded(status="ok") if not is_local(event):
                evidence.add_from("tool", event.result, event.args)
            case e.Decided():
                evidence.add_from("reply", event.value)
            case e.Woke():
                evidence.add(event.value)
            case e.Value():
                evidence.add(as_text(event.value))
            case e.ModelCalled():
                for message in event.messages:
                    if message["role"] == "system":
                        evidence.add_from("operator", as_text(message["content"]))
