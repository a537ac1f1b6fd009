"""Makes a child run from a point in another run's journal. Its writes are only simulated."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, replace

from kingpost.core import events as e
from kingpost.core.errors import Conflict, Halted, KingpostError
from kingpost.core.events import Event
from kingpost.core.jsonish import Json, digest, plain
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording
from kingpost.core.run import OPEN, Simulation
from kingpost.core.step_id import StepId
from kingpost.runtime.services import OF_A_CHILD, Services
from kingpost.runtime.snapshot import REFERENCE, snapshot
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord

EDITABLE = ("input", "plan", "steps", "results", "scratchpads")
_NOT_COPIED = (
    e.Waiting,
    e.Paused,
    e.Ended,
    e.Alerted,
    e.UndoRequested,
    e.Undo,
    e.Crashed,
    e.Isolated,
)


async def fork(
    services: Services,
    parent: RunRecord,
    past: Sequence[Event],
    simulation: Simulation,
    edits: Json,
) -> Journal:
    """A held run whose journal starts as `past`, followed by a person's `edits` to its state."""
    if parent.pruned:
        raise Conflict(f'Run "{parent.id}" was pruned, and its recording with it.')
    for key in edits.keys() - EDITABLE:
        raise KingpostError(f'A fork can change {", ".join(EDITABLE)}, but not "{key}".')
    changes = _changes(services, Recording(past), edits)
    input = plain(edits.get("input", parent.input))
    options = {**parent.options, "simulation": plain(asdict(simulation))}
    options = {name: options[name] for name in options.keys() - {"within", *OF_A_CHILD}}
    options["code"] = services.spec.code
    options.setdefault("origin", parent.id)
    record = RunRecord(
        f"{simulation.mode}-{uuid.uuid4().hex[:14]}",
        services.spec.name,
        services.spec.version,
        input,
        digest(input, parent.user, parent.session),
        options,
        simulation.mode,
        parent.id,
        parent.user,
        parent.session,
    )
    if (journal := await services.begin(record)) is None:
        raise Halted("The child run's id is taken.")
    for event in _finished(past):
        if isinstance(event, e.Intent):
            event = replace(event, simulated=True)
        elif isinstance(event, e.ModelCalled | e.Delegated):
            event = replace(event, recorded=True)
        journal.note(journal.restored(event))
    for change in changes:
        journal.note(change)
    return journal


def _finished(past: Sequence[Event]) -> list[Event]:
    """The events less the requests, waits and children that were open, which are made afresh."""
    decided = {event.id for event in past if isinstance(event, e.Decided)}
    children = {event.subject: event for event in past if isinstance(event, e.Delegated)}
    woken = {event.subject for event in past if isinstance(event, e.Woke)}
    return [
        event
        for event in past
        if not isinstance(event, _NOT_COPIED)
        and (not isinstance(event, e.Asked) or event.request.id in decided)
        and (not isinstance(event, e.Slept) or event.subject in woken)
        and (not isinstance(event, e.Delegated) or _has_ended(children[event.subject], event))
    ]


def _has_ended(last: e.Delegated, event: e.Delegated) -> bool:
    return last.status not in OPEN and not event.undoing


def _changes(services: Services, recording: Recording, edits: Json) -> list[Event]:
    for key in edits.keys() & {"steps", "results", "scratchpads"}:
        if not isinstance(edits[key], dict):
            raise KingpostError(f'"{key}" must stay a mapping, not {repr(edits[key])[:80]}.')
    before, changes = snapshot(recording), list[Event]()
    plan = services.spec.restore(recording.plans[-1].plan) if recording.plans else None
    if "plan" in edits:
        steps = Plan.from_json(edits["plan"]).as_json["steps"]
        plan = services.spec.restore({"steps": steps, "revisions": plan.revisions if plan else 0})
        services.spec.check(plan)
        changes.append(e.Planned(plan=plan.as_json, source="edit"))
    results, statuses = edits.get("results", {}), edits.get("steps", {})
    for id in {*results, *statuses} - {REFERENCE}:
        if plan is None or id not in plan.by_id:
            raise KingpostError(f'There is no step "{id}" at that checkpoint.')
    again = [
        id for id, status in statuses.items() if status == "pending" != before["steps"].get(id)
    ]
    changed = {
        id: value
        for id, value in results.items()
        if id not in again and (id not in before["results"] or before["results"][id] != value)
    }
    items = [t.id for t in recording.tracks.values() if t.id.is_item and t.id.name in again]
    if edits:
        pads = plain(edits.get("scratchpads", {}))
        changes.append(e.Edited(again=[*again, *items, *changed], scratchpads=pads))
    return [*changes, *(e.Result(step=StepId(id), value=plain(v)) for id, v in changed.items())]
