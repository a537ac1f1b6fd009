"""Times stats, pruning and forgetting on a large database: python -m benchmarks.watching [RUNS]

A hundred real runs of a two-step team are copied to fill it, evenly over 60 days.
"""

import asyncio
import sqlite3
import sys
import tempfile
import time
from collections.abc import Awaitable
from contextlib import closing
from pathlib import Path
from typing import Any

from kingpost import Context, Plan, Step, Team, Worker, tool
from kingpost.evals.watching import Watch
from kingpost.evals.watching.stats import stats
from kingpost.testing import ScriptedModel

SEEDS, DAY = 100, 86_400
COPIED = {"runs": "id", "events": "run", "checkpoints": "thread_id", "writes": "thread_id"}


@tool(risk="read")
async def lookup(order: str) -> dict[str, Any]:
    """Return an order."""
    return {"order": order, "cents": 1200}


@tool(risk="write")
async def refund(order: str, cents: int) -> int:
    """Return money."""
    return cents


async def pay(ctx: Context) -> Any:
    return await ctx.call(refund, **await ctx.call(lookup, order=ctx.input))


def build(db: Path) -> Team:
    workers = [
        Worker("cashier", tags={"pay"}, tools=[lookup, refund], run=pay),
        Worker("writer", "Tell the customer what was done.", tags={"write"}),
    ]
    plan = Plan([Step("pay", needs={"pay"}), Step("tell", needs={"write"}, after=["pay"])])
    return Team(workers, ScriptedModel(lambda _: "Thank you for writing."), plan, db)


def fill(db: Path, copies: int) -> None:
    with closing(sqlite3.connect(db)) as conn, conn:
        for table in COPIED:
            conn.execute(f"CREATE TEMP TABLE seed_{table} AS SELECT * FROM {table}")
        for copy in range(copies, 0, -1):
            for table, key in COPIED.items():
                ago = 60 * DAY * copy / copies
                changed = {key: f"{key} || '-{copy}'"}
                changed |= {name: f"{name} - {ago}" for name in ("created", "ended", "at")}
                names = [row[1] for row in conn.execute(f"PRAGMA table_info({table})")]
                values = ", ".join(changed.get(name, name) for name in names)
                conn.execute(f"INSERT INTO {table} SELECT {values} FROM seed_{table}")


async def timed(what: str, work: Awaitable[Any]) -> Any:
    began, cpu = time.monotonic(), time.process_time()
    result = await work
    print(f"{what}: {time.monotonic() - began:.2f} s, {time.process_time() - cpu:.2f} s of CPU")
    return result


async def main(db: Path, count: int) -> None:
    async with build(db) as team:
        await team.prune()
        async for _ in team.batch(f"A{n}" for n in range(SEEDS)):
            pass
    fill(db, count // SEEDS - 1)
    async with team:
        found = await timed("stats", stats(team.store))
        print(f"  {found.total.count:,} runs, {db.stat().st_size / 1e6:,.0f} MB")
        await timed("stats of 7 days", stats(team.store, since=time.time() - 7 * DAY))
        await Watch(team).check()
        await timed("alert rules, from cold", Watch(team).check())
        pruning, live = asyncio.ensure_future(timed("prune", team.prune())), []
        while not pruning.done():
            began = time.monotonic()
            await team.run("B1")
            live.append(time.monotonic() - began)
            await asyncio.wait([pruning], timeout=0.5)
        print(f"  {pruning.result()}; the slowest of {len(live)} live runs: {max(live):.2f} s")
        await team.run("B2", user="ana")
        await timed("forget_user", team.forget_user("ana"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder, "runs.db"), int(sys.argv[1]) if sys.argv[1:] else 100_000))
