"""A job on one framework, in a process of its own. It prints its figures as JSON.

python -m benchmarks.contenders FRAMEWORK TASKS AT_ONCE [task|chat|approval]
"""

import asyncio
import json
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from functools import partial, wraps
from typing import TypedDict

INSTRUCTIONS = "Look the order up, refund it, and say what you did."
TURNS = 50
paid = Counter()


async def lookup_order(order_id: str) -> dict:
    """Return an order's status and total."""
    return {"order_id": order_id, "status": "delivered", "cents": 1200}


async def refund(order_id: str, cents: int) -> dict:
    """Return money to the customer."""
    paid[order_id] += 1
    return {"order_id": order_id, "refunded": cents}


def functions(blocking):
    """The two tools, as plain functions for a caller that blocks."""

    def plain(function):
        @wraps(function)
        def call(**args):
            try:
                function(**args).send(None)
            except StopIteration as returned:
                return returned.value

        return call

    return [plain(f) if blocking else f for f in (lookup_order, refund)]


def refund_team(db, model="m", refund=refund, **options):
    from kingpost import Team, Worker, tool

    tools = [tool(risk="read")(lookup_order), tool(risk="write")(refund)]
    return Team([Worker("clerk", INSTRUCTIONS, tools=tools)], model=model, db=db, **options)


@asynccontextmanager
async def kingpost(db, as_session=False):
    async with refund_team(db) as team:

        async def answer(text, id):
            return (await team.run(text, **{"session" if as_session else "id": id})).output

        yield answer


@asynccontextmanager
async def langgraph(db, blocking=False, guards=()):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    async with AsyncExitStack() as stack:
        if blocking:
            saver = stack.enter_context(SqliteSaver.from_conn_string(db))
        else:
            saver = await stack.enter_async_context(AsyncSqliteSaver.from_conn_string(db))
        guarded = {tool.name for guard in guards for tool in guard.tools}
        tools = [tool for tool in functions(blocking) if tool.__name__ not in guarded]
        given = {"system_prompt": INSTRUCTIONS, "checkpointer": saver, "middleware": guards}
        agent = create_agent(ChatOpenAI(model="m"), tools, **given)

        async def answer(text, id):
            thread = {"configurable": {"thread_id": id}}
            invoke = partial(asyncio.to_thread, agent.invoke) if blocking else agent.ainvoke
            state = await invoke({"messages": text}, thread, durability="sync")
            return state["messages"][-1].text

        yield answer


@asynccontextmanager
async def guarded(db, blocking=False, reads=True):
    """The same agent with the middleware, which has both of its tools or only its write."""
    from kingpost import tool
    from kingpost.langchain import GuardMiddleware

    read, write = functions(blocking)
    tools = [tool(risk="read")(read)] * reads + [tool(risk="write")(write)]
    guard = GuardMiddleware(tools, db=f"{db}.guard")
    async with guard.team, langgraph(db, blocking, [guard]) as answer:
        yield answer


def write_guarded(db, blocking=False):
    return guarded(db, blocking, reads=False)


@contextmanager
def synced_refund(db):
    """A refund that commits a row to a ledger of its own, and waits for the disk."""
    with closing(sqlite3.connect(f"{db}.ledger", isolation_level=None)) as ledger:
        ledger.executescript("PRAGMA journal_mode=WAL; CREATE TABLE refunds (order_id, cents)")

        async def pay(order_id: str, cents: int) -> dict:
            """Return money to the customer."""
            ledger.execute("INSERT INTO refunds VALUES (?, ?)", (order_id, cents))
            return await refund(order_id, cents)

        yield pay


@asynccontextmanager
async def kingpost_approving(db):
    from kingpost import Team, Worker, tool

    async def cashier(ctx):
        return await ctx.call("pay", **ctx.input)

    with synced_refund(db) as pay:
        tools = [tool(risk="write", approval=True)(pay)]
        async with Team([Worker("cashier", tools=tools, run=cashier)], db=db) as team:

            async def approved(order):
                run = await team.run({"order_id": order, "cents": 1200}, id=order)
                return (await team.approve(run.approvals[0].id, by="ops")).output

            yield approved


@asynccontextmanager
async def langgraph_approving(db):
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.graph import START, StateGraph
    from langgraph.types import Command, interrupt

    class State(TypedDict):
        args: dict
        output: dict

    async def cashier(state):
        return {"output": await pay(**state["args"]) if interrupt(state["args"]) else None}

    with synced_refund(db) as pay:
        async with AsyncSqliteSaver.from_conn_string(db) as saver:
            graph = StateGraph(State).add_node(cashier).add_edge(START, "cashier").compile(saver)

            async def approved(order):
                thread = {"configurable": {"thread_id": order}}
                for input in {"args": {"order_id": order, "cents": 1200}}, Command(resume=True):
                    state = await graph.ainvoke(input, thread, durability="sync")
                return state["output"]

            yield approved


async def task(answer, number):
    said = await answer(f"Please refund order {(order := f'ORD{number:06}')}.", order)
    return paid[order] == 1 and order in said


async def chat(answer, number):
    """Of every five turns, two look an order up, one refunds it, and two need no tool."""
    right = True
    for turn in range(TURNS):
        order = f"ORD{number % 10_000:04}{turn:02}"
        where, thanks = (f"Where is order {order}?", order), ("Thank you, that helps.", "welcome")
        text, says = (where, thanks, where, (f"Please refund order {order}.", order), thanks)[
            turn % 5
        ]
        right &= says in await answer(text, f"chat{number}") and paid[order] == (turn % 5 == 3)
    return right


async def approval(approved, number):
    return (await approved(order := f"ORD{number:06}"))["refunded"] == 1200 * paid[order]


JOBS = {
    "task": (task, {"kingpost": kingpost, "langgraph": langgraph}),
    "chat": (chat, {"kingpost": partial(kingpost, as_session=True), "langgraph": langgraph}),
    "approval": (approval, {"kingpost": kingpost_approving, "langgraph": langgraph_approving}),
}


async def race(contender, tasks, at_once, job=task):
    turns = asyncio.Semaphore(at_once)

    async def is_right(number):
        async with turns:
            return await job(answer, number)

    with tempfile.TemporaryDirectory() as folder:
        async with contender(f"{folder}/runs.db") as answer:
            await is_right(999_999)  # imports and connections are not part of a task
            started = time.process_time(), time.perf_counter()
            ends = await asyncio.gather(*map(is_right, range(tasks)), return_exceptions=True)
            cpu, wall = time.process_time() - started[0], time.perf_counter() - started[1]
    right = ends.count(True)
    return {"right": right, "cpu_ms_per_task": 1000 * cpu / tasks, "right_per_s": right / wall}


if __name__ == "__main__":
    name, tasks, at_once, kind = [*sys.argv[1:], "task"][:4]
    job, contenders = JOBS[kind]
    print(json.dumps(asyncio.run(race(contenders[name], int(tasks), int(at_once), job))))
