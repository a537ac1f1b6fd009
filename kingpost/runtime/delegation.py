"""A step's child run. The step drives it, and pauses whenever it does."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kingpost.checks.sources import unsourced_in_request
from kingpost.core.children import Child
from kingpost.core.errors import (
    Conflict,
    Escalate,
    Halted,
    KingpostError,
    NotFound,
    Rejected,
    Stranded,
    ToolError,
)
from kingpost.core.events import Delegated
from kingpost.core.jsonish import Json, as_text, digest, plain
from kingpost.core.run import OPEN, PAUSED, Run
from kingpost.core.signals import Pause
from kingpost.core.task import Task
from kingpost.core.tool import IN_WORKER
from kingpost.runtime import directory
from kingpost.runtime.directory import Member
from kingpost.runtime.handing_on import unrecorded
from kingpost.runtime.nesting import content_of, outer_step, place_within
from kingpost.runtime.variables import callers
from kingpost.store.runs import RunRecord
from kingpost.tools.gateway.family import done_over
from kingpost.tools.gateway.validate import hash_key
from kingpost.tools.reentry import Reentry, rewording
from kingpost.tools.rehearsal import Rehearsal, Unrehearsed
from kingpost.tools.replay import Replay
from kingpost.tools.scope import Scope


async def delegate(scope: Scope, team: Any, task: Task, nth: int | None = None) -> Child:
    """The child once it has ended `done`, or with part of an output. Otherwise this raises.
    `nth` is given for a model's call, and counts the like calls before it."""
    if not isinstance(team, Member):
        raise KingpostError(f"ctx.delegate takes a Team and its input, not {team!r:.80}.")
    parent, services = scope.journal.record, scope.site.services
    if not (scope.mode.offline or directory.joins(team, services)):
        raise KingpostError(
            f'The team "{team.name}" keeps its runs in {team.store.database.backend.name}, and '
            f'"{parent.team}" in {services.store.database.backend.name}. To delegate, give both '
            "the same db=."
        )
    task = replace(task, user=parent.as_given("user"))
    child = await _see_through(scope, team, task, nth, inspected=False)
    status, said = child.last.status, f"{child} ended {child.last.status}. {child.last.reason}"
    output = child.last.output
    advice = isinstance(output, dict) and output.keys() == {"advice"}
    if status == "cancelled" or (status == "partial" and (output is None or advice)):
        raise Rejected(said, expired=advice)
    if status in ("escalated", "failed"):
        raise Escalate(said, output) if status == "escalated" else ToolError(said)
    return child


async def run_as_child(team: Member, task: Task) -> Run | None:
    """`team.run`, if a worker's own code awaits it and the run can be that step's child."""
    scope = outer_step()
    if scope is None or not IN_WORKER.get() or task.simulation is not None:
        return None
    if scope.task is None or scope.task.get_loop() is not asyncio.get_running_loop():
        return None  # `run_sync`, which cannot pause its step
    if isinstance(scope.mode, Replay):
        if not any(c.last.team == team.name for c in scope.mode.source.children.values()):
            return None
    elif not (scope.mode.offline or directory.joins(team, scope.site.services)):
        return None
    child = await _see_through(scope, team, task, None, inspected=True)
    return await scope.journal.store.runs.get(child.last.child)


async def _see_through(
    scope: Scope, team: Member, task: Task, nth: int | None, inspected: bool
) -> Child:
    if scope.paused_on:
        raise Pause  # caught, or on its way through a `finally`: nothing may overtake it
    task.checked_input()
    content, proposed = content_of(task, team.name), nth is not None
    nth = scope.key("team", *content)[1] if nth is None else nth
    scope.met.add(subject := digest("team", scope.step, task.id, *content, nth))
    id = task.id or digest(scope.journal.record.id, scope.step, *content, nth)[:20]
    if scope.reentry and (earlier := await _as_begun(scope, scope.reentry, subject, team, task)):
        subject, record = earlier
        id, task = record.id, replace(task, input=record.input)
    if isinstance(scope.mode, Replay):
        return _from_recording(scope, scope.mode, subject, team.name)
    if isinstance(scope.mode, Rehearsal):
        if (child := scope.recording.children.get(subject)) and child.last.status not in OPEN:
            return child
        raise Unrehearsed
    scope.delegated[subject] = digest(task.id, *content), _id_for(scope, subject, id)
    begun = Delegated(subject=subject, child=id, team=team.name, inspected=inspected)
    # A task of its own, so that the step sees it through though a sibling pauses or fails first.
    work = _drive(scope, team, task, begun, proposed)
    scope.writing.append(driving := asyncio.create_task(work, context=callers()))
    child = await asyncio.shield(driving)
    for effect in child.standing:
        scope.evidence.add_from("tool", effect.result, effect.args)
    return child


async def _as_begun(
    scope: Scope, reentry: Reentry, subject: str, team: Member, task: Task
) -> tuple[str, RunRecord] | None:
    """The child to which other code gave this task in other words, with its subject."""
    if subject in scope.recording.children:
        reentry.meet(subject)
        return None
    name, children, runs = f"(team {team.name})", scope.recording.children, scope.journal.store.runs
    begun: dict[str, RunRecord] = {}
    for entry in () if task.id else reentry.left(name):
        with suppress(NotFound):
            begun[entry.key] = await runs.record(children[entry.key].last.child)

    def likeness(event: Delegated) -> float:
        record = begun.get(event.subject)
        return rewording(as_text(record.input), as_text(task.input)) if record else 0

    if (lent := await reentry.lend(name, likeness)) is None:
        return None
    scope.met.add(lent.key)
    return lent.key, begun[lent.key]


def _from_recording(scope: Scope, mode: Replay, subject: str, team: str) -> Child:
    then = mode.source.children.get(subject)
    if then is None or (then.last.status in OPEN and not then.last.apart):
        mode.diverge(scope, f'delegates to the team "{team}"', then is not None)
    known = scope.recording.children.get(subject)  # as it stood before a retry, for one
    if known is None or known.last.status != then.last.status:
        scope.note(then.news(effects=[*then.effects.values()], recorded=True))
    child = scope.recording.children[subject]
    for effect in child.standing:
        scope.evidence.add_from("tool", effect.result, effect.args)
    return child


async def _drive(scope: Scope, team: Member, task: Task, begun: Delegated, proposed: bool) -> Child:
    journal, driver, subject = scope.journal, team.driver, begun.subject
    children, services = scope.recording.children, scope.site.services
    scope.require_may_write()
    services.colleagues.setdefault(team)
    child = children.get(subject)
    if child and child.last.status not in OPEN:
        retried = child.last.status != "done" and scope.recording.retried_at > child.last.seq
        if not (retried and child.is_own):
            return child
        with suppress(Conflict):  # it has been undone or resolved, or is going again already
            await driver.reopen_child(child.last.child, None)
    if subject not in children.paused:
        record = await _record_for(scope, team, task, begun, proposed)
        scope.note(child.news(status="running") if child else replace(begun, child=record.id))
        await journal.flush()
        journal.reach("before_child")
        with scope.clock.waiting():  # its own steps have their limits
            run = await _rested(scope, team, record)
        journal.reach("after_child")
        if run.parent != journal.record.id:  # its id, or its session's question, led to another
            scope.note(children[subject].news(child=run.id, status=run.status, apart=True))
            return children[subject]
        await _take_in(scope, children[subject])
    if children[subject].last.status in (*PAUSED, "running"):
        scope.paused_on.append(subject)
        raise Pause
    return children[subject]


async def _rested(scope: Scope, team: Member, record: RunRecord) -> Run:
    try:
        return await team.driver.start_child(record)
    except Conflict as error:
        with suppress(NotFound):
            stored = await team.store.runs.record(record.id)
            if (stored.parent, stored.input_hash) == (record.parent, record.input_hash):
                if isinstance(error, Stranded):  # both are kept
                    cause = f'in its child run "{record.id}", {error.cause}'
                    scope.stranded = Stranded(scope.journal.record.id, cause)
                    raise scope.stranded from None
                raise Halted(str(error)) from None
        raise


async def _take_in(scope: Scope, child: Child) -> None:
    """Journal how the child stands, and tell this team's people of its new requests."""
    journal, site = scope.journal, scope.site
    event = await journal.look_at(child)
    notices = [row for ask in event.asked for row in site.notices(ask)]
    scope.note(event, *notices)
    for ask in event.asked:
        site.notify(ask)
    if event.status == "cancelled":
        await journal.flush()  # by which this run hears of it, if it was cancelled too
    elif event.status in PAUSED:
        await journal.flush()
        await journal.hear_children([child])  # it may have moved on before that was noted


async def _record_for(
    scope: Scope, team: Member, task: Task, begun: Delegated, proposed: bool
) -> RunRecord:
    parent, services = scope.journal.record, scope.site.services
    context = parent.context | dict(task.checked_context())
    task = replace(task, id=begun.child, context=context, priority=task.priority or parent.priority)
    retold = await _retold(scope, task, proposed)
    if proposed := proposed or "proposed" in parent.options:
        task = replace(task, proposed=task.proposed or "input")
    if given := scope.mode.simulation:
        then = scope.mode.source and scope.mode.source.children.get(begun.subject)
        source = then.last.child if then and not then.last.apart else None
        inner = replace(given, source=source, offline=(), prompts={})
        task = replace(task, id=_id_for(scope, begun.subject, begun.child), simulation=inner)
    record = await team.driver.engine.record_for(task)
    place_within(record, scope)
    record.parent = parent.id
    record.options |= {
        "callers": len(parent.callers) + 1,
        "accounts": services.spending.limits(parent, scope.worker),
        "hash_key": hash_key(scope),
        **_comparisons(scope, proposed, begun.subject),
        **({"retold": retold} if retold else {}),
    }
    return record


def _id_for(scope: Scope, subject: str, real: str) -> str:
    given = scope.mode.simulation
    return f"{given.mode}-{digest(scope.journal.record.id, subject)[:14]}" if given else real


async def _retold(scope: Scope, task: Task, proposed: bool) -> Json:
    """What a model has put in the input without a record. Of a model's own request only bare
    numbers are left, since the gateway has seen to the rest."""
    input = plain(task.input)
    if not proposed:
        return {**scope.evidence.retold, **await unrecorded(scope, input)}
    found = unsourced_in_request({"request": input}, scope.evidence)
    return {fact.text: "retold" for fact, _ in found if fact.kind in ("number", "percent")}


def _comparisons(scope: Scope, proposed: bool, subject: str) -> Json:
    """The runs whose writes a new child must not make again. One that is `wary` looks at its whole
    family, since a model has asked for it, or it may stand in for its parent's own writes."""
    unmet = scope.track.writes.keys() - scope.met
    if proposed or scope.inherited or unmet or scope.journal.record.options.get("wary"):
        return {"wary": True}
    # The same task again, as in a loop that retries it, is the same call of a write again.
    content, own = scope.delegated[subject]
    alike = [id for other, id in scope.delegated.values() if other == content and id != own]
    return {"earlier": [*done_over(scope), *alike]}


async def note_inner_runs(scope: Scope) -> None:
    """Journal which runs are unfinished, of those that the step began and could not wait for."""
    children = scope.recording.children
    runs = {
        child.last.child: scope.journal.store
        for child in children.values()
        if child.last.apart and child.last.step == scope.step and child.last.status in OPEN
    }
    known = {child.last.child: child for child in children.values() if child.last.apart}
    for id, store in (runs | scope.inner_runs).items():
        with suppress(NotFound):
            record = await store.runs.record(id)
            if id in known and known[id].last.status != record.status:
                scope.note(known[id].news(status=record.status))
            elif id not in known and record.status in OPEN:
                about = {"subject": id, "child": id, "team": record.team, "status": record.status}
                scope.note(Delegated.of(about | {"apart": True, "inspected": True}))


def report(child: Child) -> Json:
    """What a model is told of a child run."""
    made = [{"tool": e.tool, "args": e.args, "result": e.result} for e in child.standing]
    told = {"answer": plain(child.last.whole.output), "writes": made}
    return told | ({"not_done": child.last.reason} if child.last.status != "done" else {})
