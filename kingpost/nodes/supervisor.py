"""The supervisor: it applies the routing rule to each ready step, and says where the graph goes."""

from kingpost.core.board import Job
from kingpost.core.recording import Json, Track
from kingpost.core.routing import GiveUp, Route, Settle, next_move
from kingpost.core.signals import Diverged
from kingpost.core.verdict import Verdict, verdict
from kingpost.nodes.execution import Execution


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
        if run.board.ready:
            try:
                if steps := _dispatch(run, await run.engine.staff.offline()):
                    return {"to": "workers", "steps": steps}
            except Diverged as error:
                run.diverged(error)
        elif run.tasks:
            await run.until_news()
        elif run.parked:
            return {"to": "approval", "approvals": list(run.recording.pending)}
        else:
            run.verdict = verdict(run.board.plan, run.recording)


def _dispatch(run: Execution, offline: frozenset[str]) -> dict[str, list[str]]:
    spec, turn, steps = run.engine.spec, run.recording.turn + 1, dict[str, list[str]]()
    jobs, run.board.ready = run.board.ready, []
    for job in jobs:
        track = run.recording.tracks[job.id]
        if track.waiting:
            run.parked[job.id] = job
            continue
        if track.under_way and track.routes[-1]["worker"] not in spec.by_name:
            gone = {"worker": track.routes[-1]["worker"], "attempt": len(track.routes)}
            run.journal.note("failure", job.id, {**gone, "kind": "error", "reason": "It is gone."})
        if track.under_way or _route(run, job, track, offline, turn):
            worker = spec.by_name[track.routes[-1]["worker"]]
            run.assigned[job.id] = job, worker
            steps.setdefault(worker.name, []).append(job.id)
    return steps


def _route(run: Execution, job: Job, track: Track, offline: frozenset[str], turn: int) -> bool:
    """Journal the next move for a step, and say whether it goes to a worker."""
    site, health = run.site, run.engine.staff.health
    if site.simulation is not None:
        offline, failing = frozenset(site.simulation.offline), set[str]()
    else:
        failing = health.failing()
    failures = track.failures[track.forgiven :]
    move = next_move(job.step, failures, run.engine.spec.workers, offline, failing)
    if site.replaying:
        move = _as_recorded(run, job, track, move)
    if isinstance(move, Route):
        name = move.worker.name
        route = {
            "worker": name,
            "attempt": len(track.routes) + 1,
            "reason": move.reason,
            "turn": turn,
        }
        extra = {"again": move.again, "scratchpad": _scratchpad(run, job, track, name)}
        run.journal.note("route", job.id, route | {key: v for key, v in extra.items() if v})
        health.routed(name)
        return True
    if isinstance(move, Settle):
        run.journal.note("result", job.id, move.result)
    else:
        ending = {"status": move.status, "reason": move.reason, "work": move.work}
        handled = job.step.soft or job.step.on_failure or move.status == "rejected"
        if run.may_revise and not handled and job.index is None:
            ending["revise"] = f'Step "{job.id}" did not finish. {move.reason}'
        run.journal.note("ending", job.id, ending)
    run.board.settle(job)
    return False


def _recorded_route(run: Execution, job: Job, track: Track) -> Json | None:
    routes = run.site.source.tracks[job.id].routes if run.site.source else []
    return routes[len(track.routes)] if len(routes) > len(track.routes) else None


def _scratchpad(run: Execution, job: Job, track: Track, worker: str) -> Json | None:
    recorded = _recorded_route(run, job, track) if run.site.replaying else None
    return recorded.get("scratchpad") if recorded else run.recording.scratchpads.get(worker)


def _as_recorded(
    run: Execution, job: Job, track: Track, today: Route | GiveUp | Settle
) -> Route | GiveUp | Settle:
    """A replay follows the recorded routing, which depended on the workers' health then."""
    assert run.site.source is not None
    then, place = run.site.source.tracks[job.id], f'at step "{job.id}"'
    if route := _recorded_route(run, job, track):
        if route["worker"] not in run.engine.spec.by_name:
            raise Diverged(f'{place}: its worker "{route["worker"]}" is gone')
        return Route(run.engine.spec.by_name[route["worker"]], route["reason"])
    if then.result is not None and track.failures:
        return Settle(then.result.data)
    if then.ending and then.ending["status"] in ("failed", "escalated", "rejected"):
        return GiveUp(then.ending["status"], then.ending["reason"], then.ending.get("work"))
    if isinstance(today, Route):
        raise Diverged(f"{place}: today's code runs it; in the recording it is {then.status}")
    return today
