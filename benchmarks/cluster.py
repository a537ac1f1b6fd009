"""Refunds on real Postgres and Temporal: under faults, on more workers, and what a run costs.

python -m benchmarks.cluster [faults] [scaling] [costs] [--refunds 1000]
"""

import argparse
import asyncio
import json
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import urlopen

import psutil
from sqlalchemy import select

from benchmarks import bank
from kingpost import Plan, Step, Task, Team, Worker, tool
from kingpost.store.tables.runs import holders, runs
from tests.services import Postgres, Temporal

FAULTS = ("kill", "freeze", "postgres", "kill", "temporal", "freeze", "kill", "freeze")


def build(url, seconds="0", db=None, temporal=None):
    """Check an order, which takes `seconds`, and refund it."""

    def post(order_id, key):
        body = json.dumps({"order_id": order_id, "cents": 1200, "key": key}).encode()
        with urlopen(f"{url}/refund", body) as answer:
            return json.load(answer)

    @tool(risk="read")
    async def lookup(order_id: str) -> dict:
        """Return an order's total."""
        await asyncio.sleep(float(seconds))
        return {"order_id": order_id, "cents": 1200}

    @tool(risk="write", idempotent=True, approval=lambda large: large, key=lambda order: order)
    def refund(ctx, order: str, large: bool) -> dict:
        """Return money through a bank that knows a repeat by its key."""
        return post(order, ctx.idempotency_key)

    @tool(risk="write", key=lambda order: order)
    def transfer(order: str) -> dict:
        """Return money through a bank that would pay a repeat again."""
        return post(order, None)

    async def check(ctx):
        return await ctx.call(lookup, order_id=ctx.input["order"])

    async def pay(ctx):
        order = ctx.input["order"]
        if ctx.input.get("keyless"):
            return await ctx.call(transfer, order=order)
        return await ctx.call(refund, order=order, large=ctx.input.get("large", False))

    workers = [
        Worker("clerk", tags={"orders"}, tools=[lookup], run=check),
        Worker("cashier", tags={"refunds"}, tools=[refund, transfer], run=pay),
    ]
    steps = [
        Step("check", "Find the order.", needs={"orders"}),
        Step("pay", "Refund it.", needs={"refunds"}, after=["check"]),
    ]
    return Team(workers, plan=Plan(steps), db=db, temporal=temporal)


class Fleet:
    """A new database and bank, and `kingpost worker` processes on them."""

    def __init__(self, postgres, temporal, url, seconds, slots):
        self.postgres, self.temporal, self.url = postgres, temporal, url
        self.db, self.workers = postgres.database(), []
        self.team = build(url, db=self.db, temporal=temporal.address)
        self._command = [sys.executable, "-m", "kingpost", "worker", __file__, f"--db={self.db}"]
        self._command += [f"--temporal={temporal.address}", f"--slots={slots}"]
        self._command += [f"--set=url={url}", f"--set=seconds={seconds}"]

    def hire(self, count=1):
        root = Path(__file__).parents[1]
        new = [
            subprocess.Popen(self._command, stdout=subprocess.PIPE, cwd=root) for _ in range(count)
        ]
        self.workers += new
        for worker in new:
            with worker.stdout:
                if not worker.stdout.readline():
                    raise RuntimeError("A worker did not start.")

    def ledger(self):
        with urlopen(f"{self.url}/ledger") as answer:
            return json.load(answer)

    def read(self, query):
        return self.team.store.database.read_now(lambda conn: conn.execute(query).all())

    def held_by(self, worker):
        held = select(runs.c.id, runs.c.epoch).join(holders, holders.c.id == runs.c.holder)
        return dict(self.read(held.where(holders.c.pid == worker.pid)))

    def busy(self):
        return bool(self.read(select(runs.c.id).where(runs.c.status == "running").limit(1)))


@contextmanager
def fleet(postgres, temporal, workers, seconds, slots):
    with bank.running() as url:
        hired = Fleet(postgres, temporal, url, seconds, slots)
        try:
            hired.hire(workers)
            yield hired
        finally:
            for worker in hired.workers:
                worker.kill()
                worker.wait()


def tasks(count, prefix="ORD", mixed=False):
    """With `mixed`, half go to the bank without keys and a tenth need approval."""
    for n in range(count):
        kinds = {"keyless": n % 2 == 1, "large": n % 10 == 0} if mixed else {}
        yield Task({"order": f"{prefix}{n:06}", **kinds}, id=f"{prefix}{n:06}")


async def run_all(team, given):
    return [run async for run in team.batch(given, concurrency=1000)]


def strike(crew, fault, rest):
    """Cause a fault. For a worker's, give the seconds until each of its runs had another."""
    if fault in ("postgres", "temporal"):
        server = getattr(crew, fault)
        server.stop()
        time.sleep(2)
        server.start()
        time.sleep(rest)  # so that the workers are back before the next fault
        return []
    victim = crew.workers[0]
    while True:
        victim.send_signal(signal.SIGSTOP)
        struck = time.monotonic()
        time.sleep(0.1)
        if (held := crew.held_by(victim)) or not crew.busy():
            break
        victim.send_signal(signal.SIGCONT)
        time.sleep(0.1)
    if fault == "kill":
        victim.kill()
        victim.wait()
    waits = []
    while held:
        now = crew.read(select(runs.c.id, runs.c.epoch, runs.c.holder).where(runs.c.id.in_(held)))
        for id, epoch, holder in now:
            if epoch > held[id] or holder is None:
                del held[id]
                waits.append(time.monotonic() - struck)
        time.sleep(0.1)
    victim.send_signal(signal.SIGCONT)
    crew.workers.append(crew.workers.pop(0))
    if fault == "kill":
        crew.workers.pop()
        crew.hire()
    return waits


async def faults(postgres, temporal, refunds, plan=FAULTS, seconds=2, slots=5, workers=3, rest=8):
    with fleet(postgres, temporal, workers, seconds, slots) as crew:
        async with crew.team as team:
            began, landed, takeovers = time.monotonic(), Counter(), {}
            batch = asyncio.create_task(run_all(team, tasks(refunds, mixed=True)))
            while not (crew.ledger() or batch.done()):
                await asyncio.sleep(0.1)
            for fault in plan:
                landed[fault] += crew.busy()
                waits = await asyncio.to_thread(strike, crew, fault, rest)
                takeovers.setdefault(fault, []).extend(waits)
                print(fault, [round(wait, 1) for wait in waits], file=sys.stderr, flush=True)
            first, doubts = await batch, 0
            while asks := await team.approvals(1000):
                paid = crew.ledger()
                for ask in asks:
                    if ask.kind == "doubt":  # a person reads the bank's books
                        await team.answer(ask.id, ask.run in paid, by="auditor", wait=False)
                        doubts += 1
                    else:
                        await team.approve(ask.id, by="ops", wait=False)
                await asyncio.gather(*(team.wait(ask.run) for ask in asks))
            ended, paid = [await team.get(run.id) for run in first], crew.ledger()
            return {
                "statuses": dict(Counter(run.status for run in ended)),
                "paid twice": sum(count > 1 for count in paid.values()),
                "lost": sum(run.id not in paid for run in ended),
                "doubts put to a person": doubts,
                "faults with work under way": dict(landed),
                "runs taken over": {fault: len(w) for fault, w in takeovers.items() if w},
                "slowest takeover": {f: round(max(w), 1) for f, w in takeovers.items() if w},
                "seconds": round(time.monotonic() - began),
            }


async def scaling(postgres, temporal, seconds=15, slots=3, rounds=6):
    """Runs a second, from the first one's submission to the last one's end."""
    rates = {}
    for workers in (1, 4):
        with fleet(postgres, temporal, workers, seconds, slots) as crew:
            async with crew.team as team:
                began = time.monotonic()
                ended = await run_all(team, tasks(workers * slots * rounds))
                done = sum(run.status == "done" for run in ended)
                rates[workers] = done / (time.monotonic() - began)
    return {"one": round(rates[1], 2), "four": round(rates[4], 2), "ratio": rates[4] / rates[1]}


def cpu(pid, children=False):
    process = psutil.Process(pid)
    spent = sum(process.cpu_times()[: 4 if children else 2])
    return spent + (sum(cpu(child.pid) for child in process.children()) if children else 0)


def meters(crew):
    query = (
        "SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0', "
        "txid_current(), (SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
        "WHERE relkind = 'r' AND relname LIKE 'checkpoint%')"
    )
    names = ("database bytes", "log bytes", "write transactions", "of which checkpoint bytes")
    return {
        "worker CPU ms": 1000 * cpu(crew.workers[0].pid),
        "submitter CPU ms": 1000 * time.process_time(),
        "Postgres CPU ms": 1000 * cpu(crew.postgres.process.pid, children=True),
        "Temporal CPU ms": 1000 * cpu(crew.temporal.process.pid),
        **dict(zip(names, map(float, crew.postgres.sql(query, crew.db)[0]), strict=True)),
    }


async def costs(postgres, temporal, count, slots):
    """What one run costs, with `slots` runs at once sharing a worker's commits."""
    with fleet(postgres, temporal, 1, 0, slots) as crew:
        async with crew.team as team:
            await run_all(team, tasks(20, "WARM"))
            before = meters(crew)
            ended = await run_all(team, tasks(count))
            server = await team.driver.temporal()
            handles = [server.client.get_workflow_handle(server.workflow_id(r.id)) for r in ended]
            await handles[-1].result()
            spent = Counter({name: value - before[name] for name, value in meters(crew).items()})
            for handle in handles:
                await handle.result()
                for event in (await handle.fetch_history()).events:
                    spent["history events"] += 1
                    spent["history bytes"] += event.ByteSize()
                    spent["Temporal actions"] += event.WhichOneof("attributes").startswith(ACTIONS)
    return {name: round(value / count, 2) for name, value in spent.items()}


ACTIONS = (
    "workflow_execution_started",
    "workflow_execution_signaled",
    "activity_task_scheduled",
    "timer_started",
)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["faults", "scaling", "costs"])
    parser.add_argument("--refunds", type=int, default=1000)
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = stack.enter_context(Postgres()), stack.enter_context(Temporal())
        if "faults" in options.parts:
            print("faults", await faults(*servers, options.refunds), flush=True)
        if "scaling" in options.parts:
            print("scaling", await scaling(*servers), flush=True)
        if "costs" in options.parts:
            print("costs, 100 at once", await costs(*servers, 200, 100), flush=True)
            print("costs, one at a time", await costs(*servers, 50, 1))


if __name__ == "__main__":
    asyncio.run(main())
