"""Runs that stand in the middle of their writes. `format-1-writes.sqlite` is what this stored when
it was run as a script with version 0.1.0."""

import asyncio
import sqlite3
import sys
from contextlib import closing, suppress
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from kingpost import Plan, Step, Team, ToolError, Worker, tool
from kingpost.testing import ScriptedModel, call

Dollars = Annotated[float, AfterValidator(lambda dollars: round(dollars * 100))]
RUNS = ("second", "edited", "broken", "model", "moved")


class Money(BaseModel):
    amount: Decimal
    memo: str | None = None


def team(db, paid, name, now=True, changed=False):
    declare = tool(
        risk="write",
        name="refund",
        approval=lambda money: money.amount > 500,
        undo=lambda order_id, fee: paid.append(("undone", order_id, fee)),
    )

    def first(order_id: str, money: Money, fee: Dollars = 0):
        """Return money."""
        paid.append((order_id, money.amount, fee))
        if order_id == "broken":
            raise KeyError("receipt")

    def later(order_id: str, money: Money, fee: Dollars = 3, via: str = "card"):
        """Give money back."""
        first(order_id, money, fee)

    refund = declare(later if changed else first)

    async def work(ctx):
        if name == "moved":
            amount = 900 if ctx.item == "A" else 10
            return await ctx.call(refund, order_id=ctx.item, money={"amount": amount})
        with suppress(ToolError):
            await ctx.call(refund, order_id=name, money={"amount": "10.50"}, fee=1.5)
        await ctx.call(refund, order_id="B2", money={"amount": 900}, fee=2)

    def reply(messages):
        calls = [call("refund", order_id=f"A100{n}", money={"amount": n * 333}) for n in (1, 2)]
        return [*calls, "Thank you."][sum(m["role"] == "tool" for m in messages)]

    moving = Plan([Step("pay", each=lambda: ["C", "B", "A"] if now else ["A", "B", "C"])])
    worker = Worker(
        *["clerk", "Be kind."] if changed else ["w"],
        tools=[refund],
        run=None if name == "model" else work,
    )
    plan = moving if name == "moved" else None
    return Team([worker], ScriptedModel(reply), plan, db, approval_timeout=None, name=name)


async def fill(db):
    for name in RUNS:
        async with team(db, [], name, now=False) as shop:
            run = await shop.run("Refund A1001 and A1002.", id=name)
            assert run.status == "waiting"


if __name__ == "__main__":
    asyncio.run(fill(sys.argv[1]))
    with closing(sqlite3.connect(sys.argv[1], isolation_level=None)) as conn:
        conn.executescript("PRAGMA secure_delete=ON; DELETE FROM holders; VACUUM")
