"""The finish node: it stops what is left, undoes a run that failed, and leaves its memories."""

from dataclasses import replace
from functools import partial

from kingpost.core.errors import Halted, KingpostError
from kingpost.core.jsonish import Json
from kingpost.core.moves import ToSupervisor
from kingpost.core.plan import Step
from kingpost.core.recording import Write
from kingpost.core.verdict import Verdict, doubts_left
from kingpost.runtime.execution import Execution
from kingpost.runtime.invocation import Invocation
from kingpost.runtime.secret_recovery import recover_secrets
from kingpost.runtime.undoing_children import ChildUndos
from kingpost.runtime.unheld import end_children
from kingpost.tools.context import Context
from kingpost.tools.gateway.undo import undo_all
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief


async def finish(invocation: Invocation, state: Json) -> Json:
    """End the run and give its result. The `escalate` node runs this too."""
    run = await invocation.run_for(state)
    if (end := await run.conclude()) is None:
        return await invocation.update(ToSupervisor())  # an edit of the state has left work to do
    invocation.verdict = verdict = await _leave_memories(run, await wind_up(run))
    return await invocation.update(
        end, output=verdict.output, status=verdict.status, reason=verdict.reason
    )


async def wind_up(run: Execution) -> Verdict:
    """Stop the run's steps, undo it if that is due, and say how it ends."""
    verdict, recording = run.verdict, run.recording
    assert verdict is not None
    if run.record.ended is not None:
        return verdict
    await run.stop_tasks()
    undoing = bool(recording.undo_request) or (verdict.status == "failed" and not verdict.diverged)
    if recording.children:
        await end_children(run.journal, undoing)
        if recording.children.doubts and verdict.status in ("done", "partial", "failed"):
            verdict = replace(verdict, status="escalated")
    if undoing:
        children = ChildUndos(run.services, run.journal).since
        recover = partial(recover_secrets, run.services, run.journal)
        verdict = verdict.adding(
            await undo_all(recording, partial(_scope_for, run), recover, children)
        )
    return verdict.adding(doubts_left(recording))


async def _leave_memories(run: Execution, verdict: Verdict) -> Verdict:
    record, spec = run.record, run.services.spec
    if record.ended is not None or not run.mode.real:
        return verdict
    try:
        if spec.cache:
            await _cache(run, verdict)
        if record.user or record.session or spec.remembers:
            await _remember(run, verdict)
    except Halted:
        raise
    except KingpostError as error:
        return verdict.adding(f"It could not be remembered: {error}")
    return verdict


async def _cache(run: Execution, verdict: Verdict) -> None:
    """Keep the answer of a run that changed nothing. One that did outdates its user's answers."""
    record, recording, answers = run.record, run.recording, run.services.answers
    results = (track.result for track in recording.tracks.values() if track.result)
    unaided = not (
        recording.asked or recording.waits.begun or recording.children or recording.cached
    )
    if recording.writes or recording.children.effects or any(event.facts for event in results):
        await answers.drop(record.user)
    elif verdict.status == "done" and unaided and run.services.may_cache(record):
        about = {"run": record.id, "version": record.cache_scope}
        await answers.keep(record.input, verdict.output, user=record.user, **about)


def _scope_for(run: Execution, write: Write) -> Scope | None:
    spec, intent = run.services.spec, write.intent
    workers = [spec.by_name.get(intent.worker), *spec.workers]
    if worker := next((w for w in workers if w and write.tool in w.toolbox), None):
        scope = Scope(run.site, intent.step, intent.attempt, worker, 0)
        Context(scope, run.briefing, Brief(Step(intent.step.name), run.record.input))
        return scope
    return None


async def _remember(run: Execution, verdict: Verdict) -> None:
    record, recording, memory = run.record, run.recording, run.services.memory
    results = [track.result for track in recording.tracks.values() if track.result]
    made = (write.effect() for write in recording.writes.values() if write.status == "ok")
    # What a tenant's run would teach the whole team is kept for that tenant.
    private = record.tenant and not record.session and f"{record.tenant}/"
    await memory.after_run(
        record.id,
        input=record.input,
        output=verdict.output,
        status=verdict.status,
        reason=verdict.reason,
        user=record.user or private or None,
        session=record.session,
        effects=[
            {"tool": write.tool, "args": write.args, "result": write.result}
            for write in (*made, *recording.children.effects)
            if not write.undone
        ],
        decisions=[
            {
                "tool": ask.tool,
                "args": ask.args,
                "status": ask.status,
                "by": ask.by,
                "reason": ask.note,
            }
            for ask in recording.asks.values()
            if ask.kind == "call"
        ],
        facts={
            f"{record.id}/{event.seq}/{number}": fact
            for event in sorted(results, key=lambda event: event.seq)
            for number, fact in enumerate(event.facts)
        },
        subject=record.team,
    )
