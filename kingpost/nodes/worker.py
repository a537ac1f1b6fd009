"""A worker's node: it starts the steps that the supervisor sent it."""

from kingpost.core.jsonish import Json
from kingpost.core.moves import ToSupervisor
from kingpost.runtime.invocation import Invocation


async def worker(invocation: Invocation, assignment: Json) -> Json:
    """Return as soon as the supervisor has something to do, so that a slow step delays no other.
    A worker that has finished the run's last step leads straight to the end."""
    run = await invocation.run_for_worker()
    if run is None:
        return {}  # the supervisor has the state, and sends the steps again
    for id in assignment["take"]:
        run.start(id)
    await run.until_news()
    if not assignment.get("reports"):
        return {}
    end = await run.conclude() if assignment["alone"] else None
    return await invocation.update(end or ToSupervisor())
