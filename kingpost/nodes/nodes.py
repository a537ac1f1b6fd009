"""The graph's nodes, as functions of the visit and the state."""

from kingpost.core.recording import Json
from kingpost.core.verdict import why_waiting
from kingpost.nodes.approval import wait_for_people
from kingpost.nodes.finish import wind_up
from kingpost.nodes.planner import plan_run
from kingpost.nodes.supervisor import supervise
from kingpost.runtime.invocation import Visit

# A thread may be used again, so nothing of the last run may stay in its state.
_CLEAN = {"run_id": None, "user": None, "session": None, "output": None, "reason": ""}


async def intake(visit: Visit, state: Json) -> Json:
    await visit.begin(state)
    stale: Json = {key: value for key, value in _CLEAN.items() if visit.direct or state.get(key)}
    if visit.direct:
        stale |= {"next": {"to": "planner"}, "replay": None}
    return {**stale, **await visit.update(), "status": "running"}


async def planner(visit: Visit, state: Json) -> Json:
    await plan_run(await visit.resume(state))
    return await visit.update()


async def opening(visit: Visit) -> Json:
    """Intake and the planner at once. A superstep costs more than both, so `Team` enters the
    graph where the supervisor first sends it, and leaves it as soon as no work is left. Other
    callers see every node."""
    await plan_run(await visit.begin({}))
    return await intake(visit, {})


async def supervisor(visit: Visit, state: Json) -> Json:
    run = await visit.resume(state)
    next, visit.pictured = await supervise(run), False
    if run.verdict is not None and not visit.direct:
        return {**await finish(visit, state), "next": {"to": "end"}}
    update = {**await visit.update(), "next": next}
    if next["to"] == "approval":
        mistake = state["next"].get("mistake") if "next" in state else None
        reason = " ".join(filter(None, [mistake, why_waiting(run.recording)]))
        if mistake:
            next["mistake"] = mistake
        return {**update, "status": "waiting", "reason": reason}
    if state.get("status") == "running":
        return update
    return {**update, "status": "running", "reason": ""}


async def worker(visit: Visit, assignment: Json) -> Json:
    """Start the new steps, and return as soon as the supervisor has something to do."""
    run = visit.run or await visit.rejoin()
    if run is None:
        return {}  # entered from a checkpoint: the supervisor has the state, and takes it up
    for id in assignment["take"]:
        run.start(id)
    await run.until_news()
    if not visit.direct and assignment["alone"] and run.is_idle:
        return await supervisor(visit, {})
    if visit.pictured:
        return {}  # a key of the state can be written only once in a superstep
    visit.pictured = True
    return await visit.update()


async def approval(visit: Visit, state: Json) -> Json:
    run = await visit.resume(state)
    visit.parks = True
    sent = state.get("next", {})
    mistake = await wait_for_people(run, sent.get("approvals", ()), sent.get("mistake", ""))
    visit.parks = False
    return {**await visit.update(), "next": {"to": "supervisor", "mistake": mistake}}


async def finish(visit: Visit, state: Json) -> Json:
    """Both `finish` and `escalate`, which differ in what the picture tells its reader."""
    run = await visit.resume(state)
    # Entered from a checkpoint, the run has no verdict yet, and an edit may have left work to do.
    while (next := await supervise(run))["to"] in ("planner", "workers"):
        for id in list(run.assigned):
            run.start(id)
        await plan_run(run)
    if next["to"] == "approval":
        visit.parks = True
        return {**await visit.update(), "status": "waiting", "reason": why_waiting(run.recording)}
    visit.verdict = verdict = await wind_up(run)
    ending = {"output": verdict.output, "status": verdict.status, "reason": verdict.reason}
    return {**await visit.update(), **ending}
