"""Waiting runs go through three deploys, with `kingpost check` before each.

python -m benchmarks.deploys [--runs 1000] [--postgres]
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from kingpost import Task
from kingpost.teams.loading import load_team

FIRST = '''
import re, uuid
from pathlib import Path
from kingpost import Plan, Step, Team, Worker, tool
from kingpost.testing import ScriptedModel, call

def book(*entry):
    with Path(__file__).with_name("books.txt").open("a") as books:
        print(*entry, file=books)

@tool(risk="read")
async def get_order(order_id: str) -> dict:
    """Look an order up."""
    return {"order_id": order_id, "cents": 1200}

@tool(risk="write", approval=True)
async def refund(order_id: str, cents: int) -> dict:
    """Return money to the customer."""
    book("refund", order_id, cents)
    return {"refunded": cents}

@tool(risk="write")
async def give_voucher(order_id: str, code: str, cents: int) -> None:
    """Make up for the trouble."""
    book("voucher", order_id, cents)

def reply(messages):
    order = re.search(r"ORD\\d+", str(messages))[0]
    replies = [call("get_order", order_id=order), call("refund", order_id=order, cents=1200), "OK."]
    return replies[sum(message["role"] == "assistant" for message in messages)]

async def soothe(ctx):
    await ctx.call(give_voucher, order_id=ctx.input, code=ctx.uuid(), cents=100)
    return await ctx.ask("Shuold we call the customer?")

team = Team(
    [
        Worker("clerk", "Refund teh order.", tags={"pay"}, tools=[get_order, refund]),
        Worker("agent", tags={"soothe"}, tools=[give_voucher], run=soothe),
    ],
    model=ScriptedModel(reply),
    plan=Plan([Step("pay", needs={"pay"}), Step("soothe", needs={"soothe"})]),
    approval_timeout=None,
)
'''
DEPLOYS = {
    "a prompt": {"teh": "the", "Shuold": "Should"},
    "an added step": {
        "Plan([": 'Plan([Step("screen", needs={"screen"}), ',
        'Step("pay", ': 'Step("pay", after=["screen"], ',
        'Worker("agent"': 'Worker("screener", tags={"screen"}, run=repr), Worker("agent"',
    },
    "a new optional argument": {"cents: int)": 'cents: int, currency: str = "EUR")'},
}
MISTAKES = {
    "a removed tool": {"[get_order, refund]": "[get_order]"},
    "a raw uuid4()": {"ctx.uuid()": "str(uuid.uuid4())"},
}


def changed(source, edits):
    for old, new in edits.items():
        assert old in source, old
        source = source.replace(old, new)
    return source


def released(folder, name, source):
    (file := Path(folder, f"{name.strip('()').replace(' ', '_')}.py")).write_text(source)
    return file


def check(file, db):
    command = [sys.executable, "-m", "kingpost", "check", file, "--db", db, "--json"]
    before = sum(os.times()[2:4])
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    return {
        "exit": done.returncode,
        "tried": sum(report["tried"].values()),
        "runs named": len(report["runs"]),
        "workers named": [worker["name"] for worker in report["workers"]],
        "CPU seconds": round(sum(os.times()[2:4]) - before, 1),
    }


async def trial(folder, runs, db=None, checked=tuple(DEPLOYS)):
    """Each run waits for an approval and an answer. Each of those comes under any of the three
    later releases, so that runs go on under one or two of them."""
    db, source, orders = db or f"{folder}/runs.db", FIRST, [f"ORD{n:06}" for n in range(runs)]
    async with load_team(released(folder, "first", source), db=db) as team:
        started = [run async for run in team.batch(Task(order, id=order) for order in orders)]
    figures = {"waiting": sum(len(run.approvals) == 2 for run in started)}
    for name, edits in MISTAKES.items():
        figures[name] = check(released(folder, name, changed(source, edits)), db)
    for number, (name, edits) in enumerate(DEPLOYS.items()):
        file = released(folder, name, source := changed(source, edits))
        figures[name] = name in checked and check(file, db)
        async with load_team(file, db=db) as team:

            async def decide(place, run, number=number, team=team):
                for ask in run.approvals:
                    if ask.kind == "call" and place % 3 == number:
                        await team.approve(ask.id, by="ops")
                    elif ask.kind == "question" and place // 3 % 3 == number:
                        await team.answer(ask.id, "No.", by="ops")

            await asyncio.gather(*map(decide, range(runs), started))
            ends = Counter([(await team.store.runs.record(order)).status for order in orders])
    books = Counter(Path(folder, "books.txt").read_text().splitlines())
    once = sum(books[f"refund {o} 1200"] == books[f"voucher {o} 100"] == 1 for o in orders)
    return figures | {"ended": dict(ends), "paid once": once, "payments": books.total()}


def main():
    from tests.services import Postgres

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--postgres", action="store_true", help="start one, and use it")
    args = parser.parse_args()
    with ExitStack() as stack:
        db = stack.enter_context(Postgres()).database() if args.postgres else None
        figures = asyncio.run(trial(stack.enter_context(TemporaryDirectory()), args.runs, db))
    for name, figure in figures.items():
        print(f"{name}: {figure}")


if __name__ == "__main__":
    main()
