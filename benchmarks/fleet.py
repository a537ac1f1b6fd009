"""A team that makes refunds, and `kingpost worker` processes that run it."""

import asyncio
import json
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil
from sqlalchemy import select

from benchmarks import bank
from kingpost import Plan, Step, Task, Team, Worker, tool
from kingpost.store.tables.runs import holders, runs


def build(url, traps, seconds="0", db=None, temporal=None):
    """Check an order, which takes `seconds`, and refund it. A file in the folder `traps` freezes
    the next process that comes to the moment of a write that it names."""

    def spring(moment):
        with suppress(FileNotFoundError):
            Path(traps, moment).unlink()
            signal.raise_signal(signal.SIGSTOP)

    def post(order_id, key):
        kind = "keyed" if key else "keyless"
        body = json.dumps({"order_id": order_id, "cents": 1200, "key": key}).encode()
        spring(f"before {kind}")
        with urlopen(f"{url}/refund", body) as answer:
            result = json.load(answer)
        spring(f"after {kind}")
        return result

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
    """A new database and bank, and worker processes on them."""

    def __init__(self, postgres, temporal, url, traps, seconds, slots):
        self.postgres, self.temporal, self.url, self.traps = postgres, temporal, url, Path(traps)
        self.db, self.workers = postgres.database(), []
        self.team = build(url, traps, db=self.db, temporal=temporal.address)
        self._command = [sys.executable, "-m", "kingpost", "worker", __file__, f"--db={self.db}"]
        self._command += [f"--temporal={temporal.address}", f"--slots={slots}"]
        self._command += [f"--set=url={url}", f"--set=traps={traps}", f"--set=seconds={seconds}"]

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

    def frozen(self):
        stopped = lambda w: psutil.Process(w.pid).status() == psutil.STATUS_STOPPED  # noqa: E731
        return next(filter(stopped, self.workers), None)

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
    with bank.running() as url, TemporaryDirectory() as traps:
        hired = Fleet(postgres, temporal, url, traps, seconds, slots)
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
