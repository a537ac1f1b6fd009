"""Refunds under real `kill -9`, SIGSTOP and racing decisions, against a bank in another process.

python -m benchmarks.crashes [--refunds 1000] [--kills 200] [--freezes 20] [--races 200]
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import signal
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from urllib.request import urlopen

import psutil

from benchmarks import bank
from kingpost import KingpostError, Task, Team, Worker, tool
from kingpost.store import leases

# Each victim is forked from a server that has done the imports, so that it dies at work.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["aiohttp.web", "kingpost.team", "kingpost.graphs.team_graph"])


def build(db, url, keyed, approval=False):
    """With `keyed`, the bank knows a repeat by its key; without, it has no keys or read-back."""

    @tool(risk="write", idempotent=keyed, approval=approval)
    def refund(ctx, order_id: str, cents: int) -> dict:
        """Return money to the customer."""
        body = {"order_id": order_id, "cents": cents, "key": ctx.idempotency_key if keyed else None}
        with urlopen(f"{url}/refund", json.dumps(body).encode()) as answer:
            return json.load(answer)

    async def pay(ctx):
        return await ctx.call(refund, order_id=ctx.input, cents=1200)

    return Team([Worker("cashier", tools=[refund], run=pay)], db=db)


def orders(count):
    return [f"ORD{number:06}" for number in range(count)]


async def run_all(team, ids, concurrency=4):
    async with team:
        return [
            run
            async for run in team.batch((Task(id, id=id) for id in ids), concurrency=concurrency)
        ]


def work(db, url, keyed, ids, lease_seconds):
    leases.LEASE_SECONDS = lease_seconds
    asyncio.run(run_all(build(db, url, keyed), ids))


def ledger(url):
    with urlopen(f"{url}/ledger") as answer:
        return json.load(answer)


def start(target, *args):
    process = processes.Process(target=target, args=args)
    process.start()
    return process


def await_payment(url, process):
    """Return once the process is paying, or has finished."""
    before = len(ledger(url))
    while process.is_alive() and len(ledger(url)) == before:
        time.sleep(0.005)


def audit(db, url, keyed, ids):
    """Finish the work, count, and then have a person settle each doubt from the bank's books."""
    team = build(db, url, keyed)
    runs, paid = asyncio.run(run_all(team, ids, 32)), ledger(url)
    doubts = [run for run in runs if [ask.kind for ask in run.approvals] == ["doubt"]]
    figures = {
        "refunds": len(ids),
        "extra": sum(count - 1 for count in paid.values()),
        "lost": sum(run.id not in paid and run not in doubts for run in runs),
        "neither done nor in doubt": sum(run.status != "done" for run in runs) - len(doubts),
        "doubts waiting": len(doubts),
    }

    async def settle():
        async with team:
            for run in doubts:
                await team.answer(run.approvals[0].id, run.id in paid, by="auditor")

    asyncio.run(settle())
    return {**figures, "each paid once after settling": ledger(url) == dict.fromkeys(ids, 1)}


def kills(db, keyed, refunds, count, seed=0, work=work, audit=audit):
    dice, ids, landed = random.Random(seed), orders(refunds), 0
    with bank.running() as url:
        for number in range(1, count + 1):
            # The work is handed out bit by bit, so that the last kill also finds some under way.
            end = refunds * number // count
            victim = start(work, db, url, keyed, ids[max(end - 40, 0) : end], leases.LEASE_SECONDS)
            await_payment(url, victim)
            time.sleep(dice.uniform(0, 0.02))
            victim.kill()
            victim.join()
            landed += victim.exitcode == -signal.SIGKILL
        return {"kills": landed, **audit(db, url, keyed, ids)}


def holds_write_lock(db):
    with closing(sqlite3.connect(db, timeout=0.1, isolation_level=None)) as conn:
        try:
            conn.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def stopped(pid):
    """A signal takes effect a moment after it is sent, and thread by thread."""
    with suppress(psutil.NoSuchProcess):
        threads = [psutil.Process(thread.id) for thread in psutil.Process(pid).threads()]
        return all(thread.status() == psutil.STATUS_STOPPED for thread in threads)
    return False


def freezes(db, keyed, refunds, count, seed=0, lease_seconds=1.5):
    """A process is frozen at work, another takes over and finishes, and then the first wakes."""
    dice, ids, landed = random.Random(seed), orders(refunds), 0
    with bank.running() as url:
        for number in range(count):
            share = ids[refunds * number // count : refunds * (number + 1) // count]
            frozen = start(work, db, url, keyed, share, lease_seconds)
            await_payment(url, frozen)
            with suppress(ProcessLookupError):
                while frozen.is_alive():
                    time.sleep(dice.uniform(0, 0.02))
                    os.kill(frozen.pid, signal.SIGSTOP)
                    while frozen.is_alive() and not stopped(frozen.pid):
                        time.sleep(0.005)
                    # Frozen inside a commit, it would only make every other process wait.
                    if not holds_write_lock(db):
                        break
                    os.kill(frozen.pid, signal.SIGCONT)
                try:
                    landed += frozen.is_alive()
                    start(work, db, url, keyed, share, lease_seconds).join()
                finally:
                    os.kill(frozen.pid, signal.SIGCONT)
            frozen.join()
        return {"freezes": landed, **audit(db, url, keyed, ids)}


def decide(db, url, approvals, approve, together, wins):
    async def main():
        async with build(db, url, keyed=False, approval=True) as team:
            for id in approvals:
                together.wait(60)
                with suppress(KingpostError):
                    await (team.approve if approve else team.reject)(id, by="racer")
                    wins.put((id, approve))

    asyncio.run(main())
    wins.put(None)


def races(db, count):
    """Two approvals and a rejection of each refund, from three processes at the same moment."""
    with bank.running() as url:
        runs = asyncio.run(run_all(build(db, url, keyed=False, approval=True), orders(count)))
        order_of = {run.approvals[0].id: run.id for run in runs}
        together, wins = processes.Barrier(3), processes.Queue()
        racers = [
            start(decide, db, url, list(order_of), yes, together, wins)
            for yes in (True, False, True)
        ]
        won = [win for _ in racers for win in iter(wins.get, None)]
        for racer in racers:
            racer.join()
        approved, paid = {order_of[id] for id, yes in won if yes}, ledger(url)
        return {
            "races": count,
            "winners": len(won),
            "approved": len(approved),
            "extra": sum(paid.values()) - len(approved & paid.keys()),
            "lost": len(approved - paid.keys()),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"refunds": 1000, "kills": 200, "freezes": 20, "races": 200}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for keyed in (True, False):
            name = "bank with keys" if keyed else "bank without"
            print(
                name,
                kills(f"{folder}/k{keyed}.db", keyed, options.refunds, options.kills),
                flush=True,
            )
            print(
                name,
                freezes(f"{folder}/f{keyed}.db", keyed, options.refunds, options.freezes),
                flush=True,
            )
        print("decisions", races(f"{folder}/r.db", options.races))


if __name__ == "__main__":
    main()
