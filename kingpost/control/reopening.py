"""What a person can do with a run that has ended: retry it, undo it, or close it themselves."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from graphlib import TopologicalSorter
from typing import Any

from kingpost.core.board import FAILED
from kingpost.core.errors import Conflict, Halted
from kingpost.core.jsonish import plain
from kingpost.core.plan import Plan
from kingpost.core.recording import Json, Recording
from kingpost.core.verdict import Verdict
from kingpost.runtime.decisions import named
from kingpost.runtime.invocation import held
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal
from kingpost.store.queries.inbox import needs_person


@asynccontextmanager
async def _ended(
    services: Services, id: str, statuses: Collection[str], verb: str
) -> AsyncIterator[Journal]:
    def check(record: Any) -> None:
        services.check_owner(record)
        if record.pruned:
            raise Conflict(f'Run "{id}" was pruned, so it cannot be {verb}.')
        if record.status not in statuses:
            allowed = " or ".join(statuses)
            raise Conflict(
                f'Run "{id}" is {record.status}. Only one that is {allowed} can be {verb}.'
            )

    check(await services.store.runs.record(id))
    journal = await held(services, id)
    try:
        check(journal.record)
        if rows := services.version_rows():
            await services.store.database.write(None, *rows)
        yield journal
    finally:
        with suppress(Halted):
            await journal.release()


async def retry(services: Services, id: str) -> None:
    """Set a run going again, to do only what is missing."""
    statuses = ("partial", "escalated", "failed", "cancelled")
    async with _ended(services, id, statuses, "retried") as journal:
        recording, spec = journal.recording, services.spec
        if recording.undone or recording.recalled_by:
            raise Conflict(f'The writes of run "{id}" were undone. Start a new run instead.')
        for write in recording.writes.values():
            worker = spec.by_name.get(write.intent.data["worker"])
            if write.status == "open" and (worker is None or write.tool not in worker.toolbox):
                raise Conflict(f'Run "{id}" has a {write.tool} in doubt, and that tool is gone.')
        plans = recording.plans
        stale = _stale(spec.restore(plans[-1].data["plan"]), recording) if plans else {}
        await journal.reopen("retry", stale, spec.version)


async def recall(services: Services, id: str, by: str) -> None:
    """Set a run going again, to undo its writes."""
    statuses = ("done", "partial", "escalated", "failed", "cancelled")
    async with _ended(services, id, statuses, "undone") as journal:
        writes = journal.recording.writes.values()
        undoable = {t.name for worker in services.spec.workers for t in worker.tools if t.undo}
        if any(write.status == "open" for write in writes):
            raise Conflict(f'Run "{id}" has a write in doubt. Retry it, to settle that first.')
        if not any(w.status == "ok" and w.undo is None and w.tool in undoable for w in writes):
            raise Conflict(f'Run "{id}" has no write left that can be undone.')
        await journal.reopen("recall", {"by": named(by)}, services.spec.version)


async def resolve(services: Services, id: str, output: Any, by: str) -> None:
    """Close a run that is escalated, or whose output has `needs_human`, with a person's result."""
    record = await services.store.runs.record(id)
    status = record.status if needs_person(record) else "escalated"
    async with _ended(services, id, (status,), "resolved") as journal:
        if not needs_person(journal.record):
            raise Conflict(f'Run "{id}" is already resolved.')
        escalated = f"been escalated: {journal.record.reason}"
        was = escalated if status == "escalated" else "asked for a person."
        journal.note("resolve", "", {"by": named(by), "output": (output := plain(output))})
        await journal.end(Verdict("done", f"Resolved by {by}. It had {was}", output))


def _stale(plan: Plan, recording: Recording) -> Json:
    """What is done `again`: results made with data or a decision missing, and those made from
    them. A fan-out is `relisted` if its list may change, so that no item keeps its result."""
    items: defaultdict[str, list[str]] = defaultdict(list)
    for id in recording.tracks:
        items[id.partition("[")[0]] += [id] if "[" in id else []
    expired = {ask.step for ask in recording.asks.values() if ask.status == "expired"}
    again, relisted = [id for id in sorted(expired) if "[" in id], list[str]()
    lacking = {id.partition("[")[0] for id in expired}
    for id in TopologicalSorter(plan.waits_for).static_order():
        step, track = plan.by_id[id], recording.tracks[id]
        sources = lacking.intersection(step.after)
        incomplete = track.result is not None and track.result.data.get("missing")
        if sources or incomplete or track.status in (*FAILED, "blocked"):
            lacking.add(id)
        if id in lacking and track.result is not None:
            again.append(id)
        # Items that came one by one from a fan-out are sound, unless that one is relisted.
        streamed = {s for s in sources if s == step.each and plan.by_id[s].each}
        if items[id] and sources - (streamed - set(relisted)):
            relisted.append(id)
            again += items[id]
    return {"again": again, "relisted": relisted}
