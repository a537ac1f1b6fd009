"""Which context variables a run sees: those of whoever started it, and never of who resumes it."""

import asyncio
from collections.abc import Coroutine
from contextvars import Context, ContextVar, copy_context
from typing import Any, TypeVar

from kingpost.core.tool import IN_WORKER
from kingpost.runtime.nesting import OUTER_STEP

T = TypeVar("T")


def callers() -> Context:
    """The caller's variables, less those that would tie a new run to the caller's graph or step."""
    from langchain_core.runnables.config import var_child_runnable_config

    variables = copy_context()
    variables.run(var_child_runnable_config.set, None)
    variables.run(OUTER_STEP.set, None)
    variables.run(IN_WORKER.set, False)
    return variables


def nobodys(*kept: ContextVar[Any]) -> Context:
    """None of the caller's variables but these, and the step that it is inside."""
    variables = Context()
    for variable in (OUTER_STEP, *kept):
        variables.run(variable.set, variable.get())
    return variables


async def within(variables: Context, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.create_task(work, context=variables.copy())
