"""Tools that a model worker is given because of the conversation that it is in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from kingpost.core.errors import ToolError
from kingpost.core.tool import Tool, tool
from kingpost.core.worker import Worker
from kingpost.tools.builtin import hand_back
from kingpost.tools.context import Context

WAITING = "Waiting for a person, and not done yet. If the user no longer wants one, withdraw it"


@tool(risk="read", local=True)
async def withdraw_request(ctx: Context, request_id: str) -> str:
    """Withdraw and cancel a request that waits for a person, because the user has taken it back."""
    if not await ctx.withdraw(request_id):
        raise ToolError("No request of this conversation with that id is waiting.")
    return "Withdrawn. It will not be done."


@lru_cache(maxsize=256)
def equipped(worker: Worker, hands_back: bool, withdraws: bool) -> Worker:
    wanted: list[Tool] = [hand_back] * hands_back + [withdraw_request] * withdraws
    more = [each for each in wanted if each.name not in worker.toolbox]
    return replace(worker, tools=[*worker.tools, *more]) if more else worker


def colleagues(worker: Worker, workers: Sequence[Worker]) -> str:
    """Tells a specialist that keeps the conversation whom it can hand back to."""
    tags = "; ".join(", ".join(sorted(w.tags)) for w in workers if w.name != worker.name and w.tags)
    return f"If a message is not for you, call hand_back with the tags of a colleague: {tags}."
