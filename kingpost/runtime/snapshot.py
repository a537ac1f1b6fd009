"""A run as the graph's state shows it: plain JSON, with references to the journal for what is
too large to store again at every checkpoint."""

from dataclasses import asdict
from typing import Any

from kingpost.core.jsonish import Json, dumps
from kingpost.core.moves import ToEnd, as_json
from kingpost.core.recording import Recording
from kingpost.core.verdict import Verdict
from kingpost.store.journal import Journal

MAX_STEPS_SHOWN = 40
MAX_CHARACTERS_SHOWN = 32_000
REFERENCE = "$journal"


def shown_input(input: Any) -> Any:
    return input if len(dumps(input)) <= MAX_CHARACTERS_SHOWN else {REFERENCE: "input"}


def snapshot(recording: Recording) -> Json:
    """The plan, the steps' statuses, their results and the scratchpads."""
    if not recording.plans:
        return {"plan": [], "steps": {}, "results": {}, "scratchpads": {}}
    event = recording.plans[-1]
    steps, pads = event.plan["steps"], dict(recording.scratchpads)
    if len(steps) > MAX_STEPS_SHOWN or event.size > MAX_CHARACTERS_SHOWN:
        whole = {REFERENCE: "all"}
        return {
            "plan": {REFERENCE: event.seq},
            "steps": whole,
            "results": whole,
            "scratchpads": pads,
        }
    tracks = {step["id"]: recording.tracks[step["id"]] for step in steps}
    results, room = {}, MAX_CHARACTERS_SHOWN
    for id, track in tracks.items():
        if result := track.result:
            fits = result.size <= room
            results[id] = result.value if fits else {REFERENCE: result.seq}
            room -= result.size if fits else 0
    statuses = {id: track.status for id, track in tracks.items()}
    return {"plan": steps, "steps": statuses, "results": results, "scratchpads": pads}


def edits(state: Json, input: Any, recording: Recording) -> Json:
    """The parts of a state that differ from what the journal said when it was saved."""
    original = {"input": shown_input(input), **snapshot(recording)}
    return {key: state[key] for key, value in original.items() if state.get(key, value) != value}


async def end_run(journal: Journal, verdict: Verdict, but: str | None = None) -> None:
    """End a run, and with it each of its threads that may stand at an interrupt, `but` one."""
    record, recording = journal.record, journal.recording
    paused = recording.asked or recording.waits.begun or recording.children
    if paused and (threads := {record.id, record.options.get("thread")} - {but, None}):
        from kingpost.store.checkpoints import Checkpointer  # which imports LangGraph

        state = {**snapshot(recording), **asdict(verdict), "at": recording.seq}
        state["next"] = as_json(ToEnd.of(verdict.status))
        for thread in threads:
            await Checkpointer(journal.store.database).end(str(thread), journal.lease, state)
    await journal.end(verdict)
