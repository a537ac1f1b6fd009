"""Tools that give a model what code has in its `Context`. List the ones that a worker may use."""

from typing import Any

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import dumps
from kingpost.core.tool import tool
from kingpost.tools.context import Context

MAX_SCRATCHPAD = 16_000
"""Characters of JSON."""


@tool(risk="read", local=True)
async def ask_user(ctx: Context, question: str) -> Any:
    """Ask the user for a detail that is missing and cannot be looked up."""
    return await ctx.ask(question)


@tool(risk="read", local=True)
async def hand_back(ctx: Context, needs: list[str], reason: str) -> None:
    """Give this task back when it needs abilities that you lack.

    Args:
        needs: The tags of the abilities that it needs.
    """
    ctx.hand_back(needs, reason)


@tool(risk="read", local=True)
async def replan(ctx: Context, reason: str) -> str:
    """Report a finding that may make the remaining steps wrong, then finish your task."""
    ctx.replan(reason)
    return "Reported."


@tool(risk="read", local=True, cache=0)
async def scratchpad(ctx: Context, key: str | None = None, value: Any = None) -> Any:
    """Keep a note for later in this run, and read all your notes.

    Args:
        key: The note's name. Leave it out to read only.
        value: What to keep. Leave it out to delete the note.
    """
    if key is not None and value is None:
        ctx.scratchpad.pop(key, None)
    elif key is not None:
        if len(dumps({**ctx.scratchpad, key: value})) > MAX_SCRATCHPAD:
            raise ToolError("The scratchpad is full. Delete or shorten a note.")
        ctx.scratchpad[key] = value
    return ctx.scratchpad


@tool(risk="read", local=True)
async def remember(ctx: Context, fact: str, key: str | None = None) -> str:
    """Keep a lasting fact that the user stated, for later conversations.

    Args:
        key: What the fact is about, such as "address". It replaces the older fact of that key.
    """
    ctx.remember(fact, key=key)
    return "It will be kept."
