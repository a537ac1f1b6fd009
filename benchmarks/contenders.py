"""The refund task on one framework, in a process of its own. It prints its figures as JSON.

python -m benchmarks.contenders FRAMEWORK TASKS AT_ONCE
"""

import asyncio
import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial, wraps

INSTRUCTIONS = "Look the order up, refund it, and say what you did."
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
async def kingpost(db):
    async with refund_team(db) as team:

        async def answer(text, id):
            return (await team.run(text, id=id)).output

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


async def race(contender, tasks, at_once):
    turns = asyncio.Semaphore(at_once)

    async def is_right(order):
        async with turns:
            said = await answer(f"Please refund order {order}.", order)
        return paid[order] == 1 and order in said

    with tempfile.TemporaryDirectory() as folder:
        async with contender(f"{folder}/runs.db") as answer:
            await is_right("ORD999999")  # imports and connections are not part of a task
            started = time.process_time(), time.perf_counter()
            checks = (is_right(f"ORD{number:06}") for number in range(tasks))
            ends = await asyncio.gather(*checks, return_exceptions=True)
            cpu, wall = time.process_time() - started[0], time.perf_counter() - started[1]
    right = ends.count(True)
    return {"right": right, "cpu_ms_per_task": 1000 * cpu / tasks, "right_per_s": right / wall}


if __name__ == "__main__":
    chosen = {"kingpost": kingpost, "langgraph": langgraph}[sys.argv[1]]
    print(json.dumps(asyncio.run(race(chosen, int(sys.argv[2]), int(sys.argv[3])))))
