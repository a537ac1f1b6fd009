"""A stock `create_agent` with `GuardMiddleware`: under `kill -9` and racing approvals, and its CPU
beside the same agent without.

python -m benchmarks.guard [--only cpu|kills|races] [--refunds 1000] [--kills 200] [--races 200]
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
import uuid
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from itertools import islice, product
from types import SimpleNamespace
from urllib.request import urlopen

from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command

from benchmarks import bank, contenders, crashes
from benchmarks.serving import served
from kingpost import KingpostError
from kingpost.control.batching import in_order
from kingpost.langchain import GuardMiddleware
from kingpost.testing import ScriptedModel


def lookup_order(order_id: str) -> dict:
    """Return an order's total."""
    return {"order_id": order_id, "cents": 1200}


def script(messages):
    """Like a real model, it gives a call a new id each time that it is asked."""
    order = {"order_id": messages[0]["content"].split()[-1]}
    calls = {1: ("lookup_order", order), 3: ("refund", {**order, "cents": 1200})}
    if len(messages) not in calls:
        return "Done."
    name, args = calls[len(messages)]
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": uuid.uuid4().hex}])


@asynccontextmanager
async def build(db, url, keyed, approval=False, guarded=True):
    """The agent, on LangGraph's default durability, and its guard's team."""
    [refund] = crashes.build(db, url, keyed, approval).spec.workers[0].tools
    guard, tools = GuardMiddleware([refund], db=db), [lookup_order]

    def pay(order_id: str, cents: int) -> dict:
        return refund.function(SimpleNamespace(idempotency_key=None), order_id, cents)

    if not guarded:
        tools.append(StructuredTool.from_function(pay, name="refund", description="Refund."))
    async with guard.team, AsyncSqliteSaver.from_conn_string(f"{db}.threads") as saver:
        given = {"checkpointer": saver, "middleware": [guard] * guarded}
        yield create_agent(ScriptedModel(script), tools, **given), guard.team


def thread(order):
    return {"configurable": {"thread_id": order}}


async def serve(agent, order):
    """Begin an order's thread or go on with it, and give the requests that it waits for."""
    begun = (await agent.aget_state(thread(order))).values
    state = await agent.ainvoke(None if begun else {"messages": f"Refund {order}"}, thread(order))
    waits = [ask for stop in state.get("__interrupt__", ()) for ask in stop.value["approvals"]]
    assert waits or state["messages"][-1].text == "Done."
    return waits


async def serve_all(agent, ids, at_once=4):
    return dict(
        zip(ids, [w async for w in in_order(ids, partial(serve, agent), at_once)], strict=True)
    )


def work(db, url, keyed, ids, _, guarded=True):
    async def main():
        async with build(db, url, keyed, guarded=guarded) as (agent, _):
            await serve_all(agent, ids)

    asyncio.run(main())


def audit(db, url, keyed, ids, guarded=True):
    """Finish the work, count, and then settle each doubt from the bank's books, in its thread."""

    async def main():
        async with build(db, url, keyed, guarded=guarded) as (agent, _):
            waits, paid = await serve_all(agent, ids, 32), crashes.ledger(url)
            doubts = {
                id: asks[0] for id, asks in waits.items() if asks and asks[0]["kind"] == "doubt"
            }
            for order, ask in doubts.items():
                answer = {"id": ask["id"], "action": "answer", "value": order in paid}
                await agent.ainvoke(Command(resume=answer), thread(order))
            return {
                "refunds": len(ids),
                "extra": sum(count - 1 for count in paid.values()),
                "lost": sum(id not in paid and id not in doubts for id in ids),
                "neither done nor in doubt": sum(map(bool, waits.values())) - len(doubts),
                "doubts waiting": len(doubts),
                "each paid once after settling": crashes.ledger(url) == dict.fromkeys(ids, 1),
            }

    return asyncio.run(main())


def kills(db, keyed, refunds, count, seed=0, guarded=True):
    parts = {"work": partial(work, guarded=guarded), "audit": partial(audit, guarded=guarded)}
    return crashes.kills(db, keyed, refunds, count, seed, **parts)


def decide(db, url, requests, way, together):
    async def main():
        async with build(db, url, keyed=False, approval=True) as (agent, team):
            for number, (order, id) in enumerate(requests.items()):
                together.wait(60)
                if way == "inbox" and number % 2:
                    continue  # it is the quickest, so half of the races are left to the threads
                if way == "inbox":
                    with suppress(KingpostError):
                        await team.approve(id, by=way)
                else:
                    answer = {"id": id, "action": way, "by": way}
                    await agent.ainvoke(Command(resume=answer), thread(order))

    asyncio.run(main())


def races(db, count):
    """At the same moment, two processes resume each thread to approve, one resumes it to reject,
    and for every other thread one approves in the inbox."""

    async def begin():
        async with build(db, url, keyed=False, approval=True) as (agent, _):
            waits = await serve_all(agent, crashes.orders(count))
        return {order: ask["id"] for order, [ask] in waits.items()}

    async def judge():
        async with build(db, url, keyed=False, approval=True) as (agent, team):
            asks = {order: await team.store.approvals.get(id) for order, id in requests.items()}
            approved = {order for order, ask in asks.items() if ask.status == "approved"}
            waits, paid, misled = await serve_all(agent, list(asks)), crashes.ledger(url), 0
            for order in asks:
                told = (await agent.aget_state(thread(order))).values["messages"][-2]
                misled += (told.status == "success") != (order in approved)
        return {
            "races": count,
            "approved": len(approved),
            "in the inbox": sum(ask.by == "inbox" for ask in asks.values()),
            "undecided": sum(map(bool, waits.values())),
            "extra": sum(paid.values()) - len(approved & paid.keys()),
            "lost": len(approved - paid.keys()),
            "threads told wrongly": misled,
        }

    with bank.running() as url:
        requests, ways = asyncio.run(begin()), ("approve", "reject", "approve", "inbox")
        together = crashes.processes.Barrier(len(ways))
        for racer in [crashes.start(decide, db, url, requests, way, together) for way in ways]:
            racer.join()
            assert racer.exitcode == 0
        return asyncio.run(judge())


async def cpu(at_once, blocking, rounds, each=32):
    """The agents take turns in one process, so that whatever else runs weighs on all alike."""
    contenders.paid.clear()
    orders, spent = iter(crashes.orders(3 * each * (rounds + 1))), Counter()
    async with AsyncExitStack() as stack:
        folder, agents = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for agent in (contenders.langgraph, contenders.guarded, contenders.write_guarded):
            name = agent.__name__
            agents[name] = await stack.enter_async_context(agent(f"{folder}/{name}.db", blocking))
        for number, (name, answer) in product(range(rounds + 1), agents.items()):
            ids, started = list(islice(orders, each)), time.process_time()
            async for _ in in_order(ids, lambda id, f=answer: f(f"Refund {id}.", id), at_once):
                pass
            assert all(contenders.paid[id] == 1 for id in ids)
            spent[name] += time.process_time() - started if number else 0  # the first warms up
    each_ms = {name: 1000 * seconds / (rounds * each) for name, seconds in spent.items()}
    return {name: f"{ms:.1f} ms, {ms / each_ms['langgraph']:.2f}" for name, ms in each_ms.items()}


async def compare(rounds):
    with served("benchmarks.provider") as url:
        os.environ.update(OPENAI_BASE_URL=f"{url}/v1", OPENAI_API_KEY="unused")
        urlopen(f"{url}/weather", b"{}").close()
        for at_once, blocking in ((32, False), (1, False), (1, True)):
            name = f"CPU, {'invoke' if blocking else 'ainvoke'}, {at_once} at once"
            print(name, await cpu(at_once, blocking, rounds), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["cpu", "kills", "races"])
    for name, default in {"refunds": 1000, "kills": 200, "races": 200, "rounds": 10}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    loaded = ("benchmarks.", "kingpost.", "langgraph.")
    crashes.processes.set_forkserver_preload([m for m in sys.modules if m.startswith(loaded)])
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "cpu"):
            asyncio.run(compare(options.rounds))
        cases = {"bank with keys": (True, True), "without": (False, True), "bare": (False, False)}
        for name, (keyed, guarded) in cases.items() if options.only in (None, "kills") else ():
            db = f"{folder}/{name}.db"
            print(name, kills(db, keyed, options.refunds, options.kills, 0, guarded), flush=True)
        if options.only in (None, "races"):
            print("decisions", races(f"{folder}/races.db", options.races))


if __name__ == "__main__":
    main()
