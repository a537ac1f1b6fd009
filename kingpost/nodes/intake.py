"""The intake node: it turns an input into a run, or finds the run that an id names."""

from kingpost.core.jsonish import Json
from kingpost.core.moves import ToPlanner, ToSupervisor
from kingpost.runtime.invocation import Invocation


async def intake(invocation: Invocation, state: Json) -> Json:
    """A run whose plan is given skips the planner, unless its answer may be in the cache."""
    run = await invocation.run_for_input(state)
    if run.plan is None and not (
        run.is_stopped or run.mode.offline or run.services.may_cache(run.record)
    ):
        run.adopt_given_plan()
    update = await invocation.update(ToPlanner() if run.plan is None else ToSupervisor())
    # A thread may be used again, so its last run's output must not stay in the state.
    return {**update, "output": None} if "run" in state else update
