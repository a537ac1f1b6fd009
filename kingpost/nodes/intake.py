"""The intake node: it turns an input into a run, or finds the run that an id names."""

from kingpost.core.jsonish import Json
from kingpost.core.moves import ToPlanner, ToSupervisor
from kingpost.runtime.invocation import Invocation


async def intake(invocation: Invocation, state: Json) -> Json:
    run = await invocation.run_for_input(state)
    run.plan_at_once()
    update = await invocation.update(ToPlanner() if run.plan is None else ToSupervisor())
    # A thread may be used again, so its last run's output must not stay in the state.
    return {**update, "output": None} if "run" in state else update
