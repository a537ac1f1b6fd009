"""The stage that holds a call to its tool's business rule."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from kingpost.core.errors import Halted, Rejected
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.faults import text_of
from kingpost.tools.scope import Scope


class RuleBroken(Rejected):
    """A call was not made, because its tool's `require` rule refused it."""


async def require(scope: Scope, call: Call) -> None:
    """Raise `RuleBroken` unless the rule lets the call pass. One that cannot tell does not."""
    if (rule := call.tool.require) is None:
        return

    async def judged() -> Any:
        async with asyncio.timeout(call.tool.timeout):
            verdict = await call.hook(scope, rule)
        return verdict if verdict is None or isinstance(verdict, str) else bool(verdict)

    if problem := await objection(rule, judged(), f"It breaks the rule of {call.tool.name}."):
        raise RuleBroken(f"{call} was refused. {call.scrub(scope, problem)}")


async def objection(check: Callable[..., Any], ask: Awaitable[Any], failed: str = "") -> str:
    """What a user's validator has against a value: it returns False or text, or raises."""
    name = getattr(check, "__name__", "<lambda>")
    failed = failed or ("A check failed." if name == "<lambda>" else f'The check "{name}" failed.')
    try:
        found = await ask
    except Halted:
        raise
    except Exception as error:
        return text_of(error) or failed
    return found if isinstance(found, str) else failed if found is False else ""
