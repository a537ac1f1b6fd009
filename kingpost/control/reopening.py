"""What a person can do with a run that has ended: retry it, undo it, or close it themselves."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from graphlib import TopologicalSorter
from typing import Any

from kingpost.control import by_hand as hand
from kingpost.control.result_type import check_fields, final_type
from kingpost.core.board import FAILED
from kingpost.core.errors import Conflict, Halted
from kingpost.core.events import Resolved, Retried, UndoRequested
from kingpost.core.jsonish import Json, plain
from kingpost.core.people import named
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording
from kingpost.core.step_id import StepId
from kingpost.core.turns import Part
from kingpost.core.verdict import Verdict, all_doubts, approved_and_unmade
from kingpost.runtime.invocation import held
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord

UNFINISHED = ("partial", "escalated", "failed", "cancelled")
FOR_PARENT = ContextVar("for_parent", default=False)
"""Set while a run retries or undoes its child, which nobody else may."""


@asynccontextmanager
async def _ended(
    services: Services, id: str, statuses: Collection[str], verb: str
) -> AsyncIterator[Journal]:
    _check(services, await services.store.runs.record(id), statuses, verb)
    journal = await held(services, id)
    try:
        _check(services, journal.record, statuses, verb)
        yield journal
    finally:
        with suppress(Halted):
            await journal.release()


def _check(services: Services, record: RunRecord, statuses: Collection[str], verb: str) -> None:
    id = record.id
    services.check_owner(record)
    if record.pruned:
        raise Conflict(f'Run "{id}" was pruned, so it cannot be {verb}.')
    if record.callers and verb != "resolved" and not FOR_PARENT.get():
        raise Conflict(f'Run "{id}" is part of run "{record.root}", and is {verb} with that.')
    if record.mode not in ("live", "fork") and not FOR_PARENT.get():
        raise Conflict(
            f'Run "{id}" is the record of one {record.mode}, so it cannot be {verb}. '
            "Make a new one instead."
        )
    if record.status not in statuses:
        allowed = " or ".join(statuses)
        raise Conflict(f'Run "{id}" is {record.status}. Only one that is {allowed} can be {verb}.')


def check_retry(services: Services, record: RunRecord, recording: Recording) -> None:
    """Raise `Conflict` if `retry` would."""
    id = record.id
    # Format 1 let a run end done with a write in doubt.
    _check(services, record, (*UNFINISHED, "done") if recording.doubts else UNFINISHED, "retried")
    services.check_settings(record)
    if recording.undone or recording.undo_request:
        raise Conflict(f'The writes of run "{id}" were undone. Start a new run instead.')


def has_work_left(services: Services, record: RunRecord, recording: Recording) -> bool:
    """Whether a retry would do anything. A run that went on without a rejected call is whole."""
    if record.status != "partial" or not recording.plans or recording.doubts:
        return True
    ended = all(track.status in ("done", "skipped") for track in recording.tracks.values())
    return not ended or bool(
        _stale(services.spec.restore(recording.plans[-1].plan), recording).again
    )


async def retry(services: Services, id: str, by: str | None = None) -> None:
    """Set a run going again, to do only what is missing."""
    record, events = await services.store.runs.load(id)
    check_retry(services, record, Recording(events))
    async with _ended(services, id, (*UNFINISHED, "done"), "retried") as journal:
        recording, spec = journal.recording, services.spec
        check_retry(services, journal.record, recording)
        for record, made in await hand.made_for(services.store, id):
            if hand.bars_retry((record, made)):
                raise Conflict(
                    f'A person has made a write for run "{id}", which the team could make again. '
                    f'Close the run yourself, or first cancel or undo run "{record.id}".'
                )
        plans = recording.plans
        stale = _stale(spec.restore(plans[-1].plan), recording) if plans else Retried()
        stale.by = None if by is None else named(by)
        await services.take_on(journal)
        await journal.reopen(stale)


async def undo(services: Services, id: str, request: UndoRequested) -> None:
    """Set a run going again, to undo its writes."""
    statuses = ("done", "partial", "escalated", "failed", "cancelled")
    async with _ended(services, id, statuses, "undone") as journal:
        writes = journal.recording.writes.values()
        undoable = {t.name for worker in services.spec.workers for t in worker.tools if t.undo}
        if all_doubts(journal.recording):
            raise Conflict(f'Run "{id}" has a write in doubt. Retry it, to settle that first.')
        below = (child.standing for child in journal.recording.children.values() if child.is_own)
        if not (any(below) or any(w.stands and w.tool in undoable for w in writes)):
            raise Conflict(f'Run "{id}" has no write left that can be undone.')
        await services.take_on(journal)
        await journal.reopen(request)


async def resolve(services: Services, id: str, output: Any, by: str, checked: bool = False) -> None:
    """Close a run that is escalated, or whose output has `needs_human`, with a person's result.
    One from a form is already `checked`, and may hold a blank that nobody could fill in."""
    record = await services.store.runs.record(id)
    status = record.status if record.needs_person else "escalated"
    async with _ended(services, id, (status,), "resolved") as journal:
        if not journal.record.needs_person:
            raise Conflict(f'Run "{id}" is already resolved.')
        if all_doubts(journal.recording):
            raise Conflict(f'Run "{id}" has a write in doubt. Retry it, to settle that first.')
        if any(hand.is_unsettled(*each) for each in await hand.made_for(services.store, id)):
            raise Conflict(f'A person\'s write for run "{id}" has not ended. See to that first.')
        output = plain(output)
        if not checked:
            kind = final_type(services.spec, journal.recording)
            check_fields(kind, output, journal.record.output)
        escalated = f"been escalated: {journal.record.reason}"
        was = escalated if status == "escalated" else "asked for a person."
        journal.note(Resolved(by=named(by), output=output))
        journal.record.escalation = "resolved"
        said = Part(kind="person", content=output, by=by)
        await journal.end(Verdict("done", f"Resolved by {by}. It had {was}", output), said)


async def write(services: Services, id: str, tool: str, args: Json, by: str, number: int) -> str:
    """Store a person's own write for a run that was handed over, and give the id of its run."""
    async with _ended(services, id, ("done", "partial", "escalated"), "written for") as journal:
        if not journal.record.needs_person or journal.record.mode != "live":
            raise Conflict(f'Run "{id}" needs nobody, so nothing was written.')
        if journal.recording.doubts:
            raise Conflict(f'Run "{id}" has a write in doubt. Retry it, to settle that first.')
        return await hand.begin(services, journal, tool, args, named(by), number)


def _stale(plan: Plan, recording: Recording) -> Retried:
    """What is done `again`: results made with data or a decision missing, and those made from
    them. A step is `relisted` if what it is given may change, and then no item keeps its result."""
    items: defaultdict[str, list[str]] = defaultdict(list)
    for track in recording.tracks.values():
        items[track.id.name] += [track.id] if track.id.is_item else []
    unfinished = {write.intent.step for write in recording.doubts}
    unfinished |= {request.asked.step for request in approved_and_unmade(recording)}
    unfinished |= {c.last.step for c in recording.children.values() if c.shortfall or c.last.doubts}
    # One that is under way, as when it was cancelled, goes on from where it stopped. But there
    # it would find an expired request refused, and not ask again.
    unfinished = {id for id in unfinished if not recording.tracks[id].under_way}
    unfinished |= {StepId(ask.step) for ask in recording.asks.values() if ask.status == "expired"}
    again: list[str] = [
        id for id in sorted(unfinished) if id.is_item or recording.tracks[id].under_way
    ]
    relisted, lacking = list[str](), {id.name for id in unfinished}
    for id in TopologicalSorter(plan.waits_for).static_order():
        step, track = plan.by_id[id], recording.tracks[id]
        sources = lacking.intersection(step.after)
        incomplete = track.result is not None and track.result.missing
        if sources or incomplete or track.status in (*FAILED, "blocked"):
            lacking.add(id)
        if id in lacking and track.result is not None:
            again.append(id)
        # Items that came one by one from a fan-out are sound, unless that one is relisted.
        streamed = {s for s in sources if s == step.each and plan.by_id[s].each}
        if sources - (streamed - set(relisted)):
            relisted.append(id)
            again += items[id]
    return Retried(again=again, relisted=relisted)
