"""A run's checkpoints, and new runs made from its recording."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kingpost.core.errors import Conflict, NotFound
from kingpost.core.events import Event, Planned
from kingpost.core.jsonish import Json
from kingpost.core.recording import Recording
from kingpost.core.run import Simulation
from kingpost.runtime.forking import fork
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal
from kingpost.store.store import Store

_SHOWN = ("plan", "steps", "results", "scratchpads", "next", "status", "reason", "output")


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The graph's `state` at one moment, what `changed` since the last, and its place `at` in
    the journal."""

    id: str
    time: str
    at: int
    state: Json
    changed: Json


async def history(store: Store, id: str) -> list[Checkpoint]:
    """A run's checkpoints, oldest first."""
    from kingpost.store.checkpoints import Checkpointer

    await store.runs.record(id)
    thread = Checkpointer(store.database).alist(
        {"configurable": {"thread_id": id, "checkpoint_ns": ""}}
    )
    found, before = list[Checkpoint](), dict[str, Any]()
    for saved in reversed([saved async for saved in thread]):
        values = saved.checkpoint["channel_values"]
        if values.get("run", id) != id:
            continue  # a fork made on the same thread
        state = {key: values[key] for key in ("input", *_SHOWN) if key in values}
        changed = {
            key: _delta(before.get(key), v) for key, v in state.items() if before.get(key) != v
        }
        place = values.get("at", 0)
        found.append(
            Checkpoint(saved.checkpoint["id"], saved.checkpoint["ts"], place, state, changed)
        )
        before = state
    return found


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
        at = Recording(events).retried_at
        if state and state.keys() - {"input"} and not at:
            at = next((event.seq for event in events if isinstance(event, Planned)), 0)
    else:
        places = {saved.id: saved.at for saved in await history(services.store, id)}
        if checkpoint not in places:
            raise NotFound(f'Run "{id}" has no checkpoint "{checkpoint}". Its history lists them.')
        at = places[checkpoint]
    past: list[Event] = [event for event in events if event.seq <= at]
    simulation = Simulation(
        "fork" if live or state or prompts else "replay", id, prompts=prompts or {}
    )
    return await fork(services, record, past, simulation, state or {})
