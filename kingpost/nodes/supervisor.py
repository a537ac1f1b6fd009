"""The supervisor: it applies the routing rule to each ready step, and says where the graph goes."""

from dataclasses import replace
from itertools import chain, islice

from kingpost.core.board import Job
from kingpost.core.events import Ending, Failure, Routed
from kingpost.core.jsonish import Json
from kingpost.core.moves import Move, ToApproval, ToPlanner, ToSupervisor, ToWorkers, next_in
from kingpost.core.recording import Track
from kingpost.core.routing import Route, Settle, next_move
from kingpost.core.signals import Diverged
from kingpost.core.verdict import why_waiting
from kingpost.runtime.deploys import worker_for
from kingpost.runtime.execution import Execution
from kingpost.runtime.invocation import Invocation

MOST_SHOWN = 50
"""How many requests one interrupt holds."""


async def supervisor(invocation: Invocation, state: Json) -> Json:
    run, last = await invocation.run_for(state), next_in(state)
    run.plan_at_once()
    move = await next_move_of(run)
    if not isinstance(move, ToApproval):
        return await invocation.update(move)
    mistake = last.mistake if isinstance(last, ToSupervisor) else ""
    reason = f"{mistake} {why_waiting(run.recording)}".strip()
    status = run.recording.paused_as
    return await invocation.update(replace(move, mistake=mistake), status=status, reason=reason)


async def next_move_of(run: Execution) -> Move:
    while (end := await run.conclude()) is None:
        if run.wants_planner:
            return ToPlanner()
        if run.board.ready:
            try:
                if steps := _dispatch(run, await run.services.pool.offline()):
                    return ToWorkers(steps)
            except Diverged as error:
                run.diverged(error)
        elif run.assigned:  # a jump to this node has passed the workers by
            run.board.ready = [job for job, _ in run.assigned.values()]
        elif run.tasks:
            await run.until_news()
        else:
            children = run.recording.children
            waits = islice(chain(run.recording.waits.open, children.paused), MOST_SHOWN)
            asks = chain(run.recording.pending, (ask.id for ask in children.requests))
            return ToApproval([*islice(asks, MOST_SHOWN)], waits=[*waits])
    return end


def _dispatch(run: Execution, offline: frozenset[str]) -> dict[str, list[str]]:
    spec, turn, steps = run.services.spec, run.recording.turn + 1, dict[str, list[str]]()
    jobs, run.board.ready = run.board.ready, []
    for job in jobs:
        track = run.recording.tracks[job.id]
        if track.waiting:
            run.parked[job.id] = job
            continue
        if track.under_way and worker_for(spec, job.step, track) is None:
            gone: Json = {"worker": track.routes[-1].worker, "attempt": len(track.routes)}
            run.journal.note(Failure(step=job.id, cause="error", reason="It is gone.", **gone))
        if track.under_way or _route(run, job, track, offline, turn):
            worker = worker_for(spec, job.step, track)
            assert worker is not None
            run.assigned[job.id] = job, worker
            steps.setdefault(worker.name, []).append(job.id)
    return steps


def _route(run: Execution, job: Job, track: Track, offline: frozenset[str], turn: int) -> bool:
    """Journal the next move for a step, and say whether it goes to a worker."""
    spec, health = run.services.spec, run.services.pool.health
    out = run.mode.out_of_service(offline, health.failing())
    today = next_move(job.step, track.failures[track.forgiven :], spec.workers, *out)
    move = run.mode.routing(track, spec.by_name, today)
    if isinstance(move, Route):
        name = move.worker.name
        notes = run.recording.scratchpads.get(name) if move.scratchpad is None else move.scratchpad
        routed = Routed(step=job.id, worker=name, reason=move.reason, turn=turn, again=move.again)
        routed.attempt, routed.scratchpad = len(track.routes) + 1, notes or None
        run.journal.note(routed)
        health.routed(name)
        return True
    if isinstance(move, Settle):
        run.journal.note(replace(move.result, step=job.id))
    else:
        ending = Ending(step=job.id, status=move.status, reason=move.reason, work=move.work)
        handled = job.step.soft or job.step.on_failure or move.status == "rejected"
        if run.may_revise and not handled and not job.id.is_item:
            ending.revise = f'Step "{job.id}" did not finish. {move.reason}'
        run.journal.note(ending)
    run.board.settle(job)
    return False
