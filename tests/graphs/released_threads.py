"""Threads that stand inside intake, inside a step and at an approval. `format-1-threads.sqlite*` is
what this stored when it was run as a script with version 0.1.0."""

import asyncio
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from typing import TypedDict
from unittest.mock import patch

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Send

from kingpost import Team, Worker, tool

WAYS = ("bare", "node", "deep", "sent")
PLACES = ("intake", "step", "approval")


class Ticket(TypedDict, total=False):
    input: str
    status: str
    simulated: bool


def around(node, saver=None):
    return StateGraph(Ticket).add_node("team", node).add_edge(START, "team").compile(saver)


@asynccontextmanager
async def opened(db, made, after_hold=None):
    @tool(risk="write")
    def hold(order: str) -> None:
        """Set the goods aside."""
        made.append((order, "hold"))

    @tool(risk="irreversible")
    def pay(order: str) -> None:
        """Pay the customer."""
        made.append((order, "pay"))

    async def work(ctx):
        await ctx.call(hold, order=ctx.input)
        if after_hold:
            await after_hold(ctx.input)
        await ctx.call(pay, order=ctx.input)
        return "paid"

    worker = Worker("clerk", tools=[hold, pay], run=work)
    async with (
        Team([worker], db=db, approval_timeout=None) as team,
        AsyncSqliteSaver.from_conn_string(f"{db}.parent") as saver,
    ):
        sent = StateGraph(Ticket).add_node("team", team.graph)
        sent.add_conditional_edges(START, lambda state: Send("team", state))
        graphs = team.graph, around(team.graph, saver), around(around(team.graph), saver)
        yield team, dict(zip(WAYS, (*graphs, sent.compile(saver)), strict=True))


def thread(name):
    return {"configurable": {"thread_id": name}}


async def fill(db):
    async def after_hold(name):
        if name.endswith("step"):
            call.cancel()
            await asyncio.Event().wait()

    async with opened(db, [], after_hold) as (_, graphs):
        for way, graph in graphs.items():
            for place in PLACES:
                dying = patch("kingpost.nodes.execution.Execution.of", side_effect=ConnectionError)
                if place == "intake":
                    dying.start()
                name = f"{way}-{place}"
                call = asyncio.create_task(graph.ainvoke({"input": name}, thread(name)))
                with suppress(ConnectionError, asyncio.CancelledError):
                    await call
                patch.stopall()


if __name__ == "__main__":
    asyncio.run(fill(sys.argv[1]))
    with closing(sqlite3.connect(sys.argv[1], isolation_level=None)) as conn:
        conn.executescript("PRAGMA secure_delete=ON; DELETE FROM holders; VACUUM")
