"""A shop in the middle of its day. Run as a script with version 0.1.0, it stored
`format-1-shop.sqlite` and, through `pg_dump --inserts --no-owner`, `format-1-shop.sql`."""

import asyncio
import sys
from unittest.mock import patch

from langchain_core.embeddings import DeterministicFakeEmbedding

from kingpost import Team, Worker, tool
from kingpost.store.tokens import Tokens
from kingpost.testing import ScriptedModel, call

SECRET = "0" * 64
MEMORY = "收货地址是上海市南京路 5 号。"


def team(db, paid, replies=(), hangs=False):
    @tool(risk="read")
    def lookup_order(order_id: str) -> dict:
        """Return an order's total."""
        return {"order_id": order_id, "cents": 900}

    @tool(risk="write", approval=lambda cents: cents > 500, key=lambda order_id: order_id)
    async def refund(order_id: str, cents: int) -> dict:
        """Return money to the customer."""
        paid.append(order_id)
        if order_id == "LATE":
            raise TimeoutError
        if hangs:
            await asyncio.Future()
        return {"refunded": cents}

    async def pay(ctx):
        for order_id, cents in ctx.input.items():
            await ctx.call(refund, order_id=order_id, cents=cents or await ctx.ask("How much?"))
        return "paid"

    workers = [
        Worker("cashier", tags={"pay"}, tools=[refund], run=pay),
        Worker("agent", "Help.", tags={"chat"}, tools=[lookup_order, refund]),
    ]
    memory = {"embeddings": DeterministicFakeEmbedding(size=8)}
    return Team(workers, ScriptedModel(list(replies)), db=db, approval_timeout=None, memory=memory)


async def fill(db):
    replies = [
        call("lookup_order", order_id="A1001"),
        "Shall I refund A1001?",
        call("lookup_order", order_id="A1001"),
        call("refund", order_id="A1001", cents=900),
    ]
    async with team(db, paid := [], replies) as shop:
        await shop.memory.remember(MEMORY, user="ann", key="地址")
        with patch("secrets.token_hex", return_value=SECRET):
            tokens = Tokens(shop.store.database)
            await tokens.sign_in(await tokens.create("ops", ["approve"]))
        await shop.run({"KEYED": 100}, id="done", needs={"pay"})
        await shop.run({"FIRST": 100, "SECOND": 900}, id="second", needs={"pay"})
        await shop.run({"LATE": 100, "NEXT": 100}, id="doubt", needs={"pay"})
        await shop.run({"ASKED": 0}, id="question", needs={"pay"})
        for id, text in {"hello": "A1001 is cracked.", "yes": "Yes, refund A1001."}.items():
            await shop.run(text, id=id, needs={"chat"}, user="ann", session="s")
    async with team(db, paid, hangs=True) as shop:
        await shop.submit({"CUT": 100}, id="crashed", needs={"pay"})
        while "CUT" not in paid:
            await asyncio.sleep(0.01)
    assert paid == ["KEYED", "FIRST", "LATE", "CUT"]


if __name__ == "__main__":
    asyncio.run(fill(sys.argv[1]))
