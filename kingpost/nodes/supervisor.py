"""The supervisor: it applies the routing rule to each ready step, and says where the graph goes."""

from dataclasses import replace
from itertools import islice

from kingpost.core.board import Job
from kingpost.core.events import Ending, Failure, Routed
from kingpost.core.recording import Json, Track
from kingpost.core.routing import Route, Settle, next_move
from kingpost.core.signals import Diverged
from kingpost.core.verdict import Verdict, verdict
from kingpost.runtime.execution import Execution
from kingpost.runtime.replay_checks import as_recorded, compare_end, recorded_route
from kingpost.tools.modes import Replay

MOST_SHOWN = 50
"""How many requests one interrupt holds."""


async def supervise(run: Execution) -> Json:
    """{"to": a node}, or {"to": "workers", "steps": the new step ids for each worker}."""
    while True:
        await run.catch_up()
        if run.verdict is None and (run.journal.lease.cancelled or run.recording.recalled_by):
            output = run.record.output if run.recording.recalled_by else None
            by = (
                f"Undone by {run.recording.recalled_by}."
                if run.recording.recalled_by
                else "Cancelled."
            )
            run.verdict = Verdict("cancelled", by, output)
        if run.verdict is not None:
            return {"to": "escalate" if run.verdict.status == "escalated" else "finish"}
        if run.wants_planner:
            return {"to": "planner"}
        try:
            if run.board.ready:
                if steps := _dispatch(run, await run.services.pool.offline()):
                    return {"to": "workers", "steps": steps}
            elif run.tasks:
                await run.until_news()
            elif run.parked:
                return {"to": "approval", "approvals": [*islice(run.recording.pending, MOST_SHOWN)]}
            else:
                run.verdict = _verdict(run)
        except Diverged as error:
            run.diverged(error)


def _dispatch(run: Execution, offline: frozenset[str]) -> dict[str, list[str]]:
    spec, turn, steps = run.services.spec, run.recording.turn + 1, dict[str, list[str]]()
    jobs, run.board.ready = run.board.ready, []
    for job in jobs:
        track = run.recording.tracks[job.id]
        if track.waiting:
            run.parked[job.id] = job
            continue
        if track.under_way and track.routes[-1].worker not in spec.by_name:
            gone: Json = {"worker": track.routes[-1].worker, "attempt": len(track.routes)}
            run.journal.note(Failure(step=job.id, cause="error", reason="It is gone.", **gone))
        if track.under_way or _route(run, job, track, offline, turn):
            worker = spec.by_name[track.routes[-1].worker]
            run.assigned[job.id] = job, worker
            steps.setdefault(worker.name, []).append(job.id)
    return steps


def _route(run: Execution, job: Job, track: Track, offline: frozenset[str], turn: int) -> bool:
    """Journal the next move for a step, and say whether it goes to a worker."""
    mode, health = run.mode, run.services.pool.health
    if mode.simulation is not None:
        offline, failing = frozenset(mode.simulation.offline), set[str]()
    else:
        failing = health.failing()
    failures = track.failures[track.forgiven :]
    move = next_move(job.step, failures, run.services.spec.workers, offline, failing)
    if isinstance(mode, Replay):
        move = as_recorded(
            job.id, mode.source.tracks[job.id], track, run.services.spec.by_name, move
        )
    if isinstance(move, Route):
        name = move.worker.name
        routed = Routed(step=job.id, worker=name, reason=move.reason, turn=turn, again=move.again)
        routed.attempt, routed.scratchpad = (
            len(track.routes) + 1,
            _scratchpad(run, job, track, name),
        )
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


def _scratchpad(run: Execution, job: Job, track: Track, worker: str) -> Json | None:
    source = run.mode.source if run.mode.offline else None
    recorded = source and recorded_route(source.tracks[job.id], track)
    return recorded.whole.scratchpad if recorded else run.recording.scratchpads.get(worker)


def _verdict(run: Execution) -> Verdict:
    ending = verdict(run.board.plan, run.recording)
    if isinstance(run.mode, Replay):
        return compare_end(run.board.plan, run.mode.source, run.recording, ending)
    return ending
