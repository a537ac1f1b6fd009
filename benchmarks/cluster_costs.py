"""The parts of `benchmarks.cluster` that measure costs, and work out ten million runs a day."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.fleet import fleet, run_all, tasks
from kingpost import Team, Worker
from kingpost.store.cluster.rates import SharedLimiter
from kingpost.store.database import Database

DAY = 10_000_000
SECOND = DAY / 86_400

CPU = lambda s: f"{s * 1000:.0f} ms", lambda s: f"{s * SECOND:.1f} cores"
BYTES = lambda n: f"{n / 1000:.1f} kB", lambda n: f"{n * DAY / 1e9:.0f} GB a day"
COSTS = {
    "Worker's CPU": CPU,
    "Submitter's CPU": CPU,
    "Postgres's CPU": CPU,
    "Temporal's CPU": CPU,
    "All CPU": CPU,
    "Transactions that write": ("{:.1f}".format, lambda n: f"{n * SECOND:.0f} a second"),
    "Database growth": BYTES,
    "Of which checkpoints": BYTES,
    "Write-ahead log": (BYTES[0], lambda n: f"{n * SECOND / 1e6:.1f} MB a second"),
    "Temporal's actions": ("{:.1f}".format, lambda n: f"{n * DAY / 1e6:.0f} million a day"),
    "Temporal's history": BYTES,
}
"""How to show each cost: for one run, and for ten million a day."""

ACTIONS = (
    "workflow_execution_started",
    "workflow_execution_signaled",
    "activity_task_scheduled",
    "timer_started",
)


def cpu(pid):
    """The CPU seconds of a process and its children, living or not."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        return sum(process.cpu_times()[:4]) + sum(cpu(child.pid) for child in process.children())
    return 0


def meters(crew):
    query = (
        "SELECT txid_current(), pg_database_size(current_database()), "
        "(SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' "
        "AND relname LIKE 'checkpoint%'), pg_current_wal_lsn() - '0/0'"
    )
    servers = cpu(crew.postgres.process.pid), cpu(crew.temporal.process.pid)
    seconds = cpu(crew.workers[0].pid), time.process_time(), *servers
    values = *seconds, sum(seconds), *map(float, crew.postgres.sql(query, crew.db)[0]), 0, 0
    return dict(zip(COSTS, values, strict=True))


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
                    spent["Temporal's history"] += event.ByteSize()
                    kind = event.WhichOneof("attributes")
                    spent["Temporal's actions"] += kind.startswith(ACTIONS)
    return {name: value / count for name, value in spent.items()}


async def calls_through_one_row(url, count):
    """How many requests a second a shared rate can admit, when four ask at once."""
    database = Database(url)
    limiter = SharedLimiter(database, "model", None, 10**12)

    async def ask():
        for _ in range(count):
            await limiter.take(1000)

    await limiter.take(1000)
    began = time.monotonic()
    await asyncio.gather(*(ask() for _ in range(4)))
    rate = 4 * count / (time.monotonic() - began)
    await database.close()
    return rate


async def cost_tables(postgres, temporal, few, many):
    both = await costs(postgres, temporal, few, 1), await costs(postgres, temporal, many, 100)
    worst = {name: max(one[name] for one in both) for name in COSTS}
    yield "Cost", "One at a time", "100 slots", "Ten million a day"
    for name, (each, daily) in COSTS.items():
        yield name, *(each(one[name]) for one in both), daily(worst[name])
    yield None
    yield "Limit", "Reached at"
    rate = 1 / worst["Temporal's CPU"]
    yield "A core of Temporal's development server", f"{rate:.0f} runs a second"
    yield "A terabyte of Postgres's disk", f"{1e12 / DAY / worst['Database growth']:.1f} days"
    rate = await calls_through_one_row(postgres.database(), many)
    yield "The row of a shared rate", f"{rate:.0f} model calls a second"


async def echo(ctx):
    return ctx.input


async def run_ms(db, concurrency, count, batched):
    async with Team([Worker("echo", run=echo, concurrency=concurrency)], db=db) as team:
        await team.run("warm")
        began = time.monotonic()
        if batched:
            await run_all(team, range(count))
        else:
            for n in range(count):
                await team.run(n)
        return 1000 * (time.monotonic() - began) / count


async def slot_table(postgres, count):
    """The time of a run whose one step does nothing, without and with `concurrency=4`."""
    yield "Database", "Runs", "No limit", "`concurrency=4`"
    with TemporaryDirectory() as folder:
        for name, db in (("SQLite", f"{folder}/runs.db"), ("Postgres", postgres.database())):
            for how, batched in (("One at a time", False), ("In a batch", True)):
                trials = [[await run_ms(db, n, count, batched) for n in (None, 4)] for _ in "123"]
                yield name, how, *(f"{median(ms):.1f} ms" for ms in zip(*trials, strict=True))
