"""A run's checkpoints, and new runs made from its recording."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import zip_longest
from typing import Any

from kingpost.core.errors import Conflict, NotFound
from kingpost.core.events import Ended, Event, Paused, Planned, Routed
from kingpost.core.jsonish import Json
from kingpost.core.moves import Move, ToApproval, ToEnd, ToSupervisor, ToWorkers, as_json
from kingpost.core.recording import Recording
from kingpost.core.run import Simulation
from kingpost.core.verdict import why_waiting
from kingpost.runtime.forking import fork
from kingpost.runtime.services import Services
from kingpost.runtime.snapshot import shown_input, snapshot
from kingpost.store.journal import Journal
from kingpost.store.store import Store


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The graph's `state` at one moment of a run, what `changed` since the last, and its place
    `at` in the journal."""

    id: str
    time: str
    at: int
    state: Json
    changed: Json


async def history(store: Store, id: str) -> list[Checkpoint]:
    """A run's state at its start and at each plan, routing decision, pause and end, oldest first.
    It comes from the journal, since Studio and parent graphs keep their own checkpoints."""
    record, events = await store.runs.load(id)
    if record.pruned:
        return []
    state: Json = {"input": shown_input(record.input), "status": "running", "reason": ""}
    found = [Checkpoint("0", _iso(record.created), 0, state, state)]
    recording, routed = Recording(), dict[str, list[str]]()
    for event, following in zip_longest(events, events[1:]):
        recording.apply(event)
        move: Move
        standing: Json = {"status": "running", "reason": ""}
        if isinstance(event, Routed):
            routed.setdefault(event.worker, []).append(str(event.step))
            if isinstance(following, Routed):
                continue
            move, routed = ToWorkers(routed), {}
        elif isinstance(event, Planned):
            move = ToSupervisor()
        elif isinstance(event, Paused):
            move = ToApproval(list(recording.pending), waits=list(recording.waits.open))
            standing = {"status": recording.paused_as, "reason": why_waiting(recording)}
        elif isinstance(event, Ended):
            move = ToEnd.of(event.status)
            standing = {"status": event.status, "reason": event.reason}
            standing |= {} if following else {"output": record.output}
        else:
            continue
        before = state
        state = {"input": before["input"], **snapshot(recording), "next": as_json(move), **standing}
        changed = {k: _delta(before.get(k), v) for k, v in state.items() if before.get(k) != v}
        changed["next"] = state["next"]
        found.append(Checkpoint(str(event.seq), _iso(event.time), event.seq, state, changed))
    return found


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat()


async def _place_of(store: Store, id: str, checkpoint: str) -> int:
    """The place in the journal of an entry of `history`, or of a checkpoint of the run's thread."""
    from kingpost.store.checkpoints import Checkpointer

    for entry in await history(store, id):
        if entry.id == checkpoint:
            return entry.at
    place = {"thread_id": id, "checkpoint_ns": "", "checkpoint_id": checkpoint}
    saved = await Checkpointer(store.database).aget_tuple({"configurable": place})
    if saved is None or (state := saved.checkpoint["channel_values"]).get("run", id) != id:
        raise NotFound(f'Run "{id}" has no checkpoint "{checkpoint}". Its history lists them.')
    return int(state.get("at", 0))


def _delta(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: value for key, value in new.items() if key not in old or old[key] != value}
    return new


async def child_of(
    services: Services,
    id: str,
    checkpoint: str | None,
    state: Json | None,
    prompts: Mapping[str, str] | None,
    live: bool,
) -> Journal:
    """A held replay of a run or, if anything is changed or `live`, a fork."""
    record, events = await services.store.runs.load(id)
    if record.pruned:
        raise Conflict(f'Run "{id}" was pruned, and its recording with it.')
    for name in prompts or {}:
        services.spec.require_worker(name)
    if checkpoint is None:
        # What a retry discarded cannot be played again, so a retried run starts from its retry.
        at = (recording := Recording(events)).retried_at
        if recording.deploys and not (
            live or state or prompts
        ):  # and today's code, from its deploy
            at = max(at, recording.deploys[-1].seq)
        if state and state.keys() - {"input"} and not at:
            at = next((event.seq for event in events if isinstance(event, Planned)), 0)
    else:
        at = await _place_of(services.store, id, checkpoint)
    past: list[Event] = [event for event in events if event.seq <= at]
    simulation = Simulation(
        "fork" if live or state or prompts else "replay", id, prompts=prompts or {}
    )
    return await fork(services, record, past, simulation, state or {})
