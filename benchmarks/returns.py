"""The team that `benchmarks.waiting` serves. A run sleeps, or is a return, or is scheduled."""

import time
from pathlib import Path
from typing import Any

from kingpost import Context, Schedule, Team, Worker, tool

PARTS = 3


def build(ledger: str = "", hook: str = "") -> Team:
    @tool(risk="write", idempotent=True)
    def enter(ctx: Context, due: int) -> None:
        """Enter a scheduled run in a file, with the key by which a service would know a repeat."""
        with Path(ledger).open("ab", buffering=0) as file:
            file.write(f"{due} {ctx.idempotency_key}\n".encode())

    @tool(risk="write", idempotent=True, approvers=2)
    def refund(order: str) -> None:
        """Return an order's money."""

    async def work(ctx: Context) -> Any:
        if "until" in ctx.input:
            await ctx.sleep(until=ctx.input["until"])
            return await ctx.once("woke", time.time)
        if "due" in ctx.input:
            ctx.alert("The report is ready.")
            return await ctx.call(enter, due=ctx.input["due"])
        parts = [await ctx.wait_for("part") for _ in range(PARTS)]
        await ctx.call(refund, order=ctx.input["order"])
        return parts

    every_second = Schedule("* * * * * *", lambda due: {"due": int(due.timestamp())}, name="tick")
    return Team(
        [Worker("clerk", tools=[enter, refund], run=work)],
        name="returns",
        schedules=[every_second] if ledger else [],
        notify=hook.split(),
    )
