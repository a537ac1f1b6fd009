"""Whether a server's memory stays flat over many runs.

    python -m benchmarks.server_memory [RUNS] [CLIENTS]

Every run comes through the HTTP API, with an id, a user and an order of its own. Of each ten, three
pay, one is approved, one is rejected, one is left waiting with a deadline, one is escalated and
resolved, one fails, and two are turns of a new session with a model, which is a scripted provider.
Events, traces and the console's pages are read on the way. The first half is left out of the slope,
since caches of a fixed size fill then.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path
from statistics import linear_regression
from typing import Any

import httpx

from benchmarks.server import TEXT, refund, server
from benchmarks.serving import served
from kingpost import Context, Escalate, Model, Team, Worker, tool
from kingpost.store.database import Database
from kingpost.store.tokens import Tokens

ROUND, READINGS = 10, 20
PAGES = ["/", "/runs", "/runs?q=ORD{n:06}", "/runs/approved-{n}", "/conversations", "/dashboard"]
PAGES += ["/metrics", "/api/approvals", "/api/runs/paid-{n}/trace", "/api/runs/paid-{n}/events"]


@tool(risk="read")
async def lookup_order(order_id: str) -> dict[str, Any]:
    """Return an order's status and total."""
    return {"order_id": order_id, "status": "delivered", "total_cents": 1200}


async def pay(ctx: Context) -> Any:
    if ctx.input["kind"] == "escalated":
        raise Escalate(f"Order {ctx.input['order_id']} is not known.")
    if ctx.input["kind"] == "failed":
        raise ValueError(f"Order {ctx.input['order_id']} is damaged.")
    cents = 100 if ctx.input["kind"].startswith("paid") else 900
    return {"refunded": await ctx.call(refund, ctx.input["order_id"], cents), "reply": TEXT}


def build() -> Team:
    workers = [
        Worker("cashier", tags={"pay"}, tools=[refund], run=pay),
        Worker("clerk", "Look an order up, and answer.", tags={"chat"}, tools=[lookup_order]),
    ]
    url = f"{os.environ['PROVIDER']}/v1"
    model = Model("m", base_url=url, api_key="none", tool_calling="native")
    return Team(workers, model)


async def one_round(client: httpx.AsyncClient, n: int) -> None:
    async def post(path: str, status: str, **body: Any) -> Any:
        run = (await client.post(f"/api/{path}?wait=60", json=body)).raise_for_status().json()
        assert run["status"] == status, run
        return run

    async def ticket(kind: str, status: str) -> Any:
        id = f"{kind}-{n}"
        input = {"kind": kind, "order_id": id.upper(), "text": f"{id}: {TEXT}"}
        return await post("runs", status, id=id, user=f"user-{id}", input=input, needs=["pay"])

    for kind in ("paid", "paid-b", "paid-c"):
        await ticket(kind, "done")
    for kind, act, status in (("approved", "approve", "done"), ("rejected", "reject", "partial")):
        [request] = (await ticket(kind, "waiting"))["approvals"]
        await post(f"approvals/{request['id']}/{act}", status)
    await ticket("left", "waiting")
    await ticket("failed", "failed")
    await ticket("escalated", "escalated")
    await post(f"runs/escalated-{n}/resolve", "done", output="Done by hand.")
    for text in (f"Where is order ORD{n:06}?", "Thank you"):
        await post("runs", "done", input=text, user=f"u{n}", session=f"s{n}", needs=["chat"])
    if n % 7 == 0:
        (await client.get(PAGES[n % len(PAGES)].format(n=n))).raise_for_status()


async def rounds(client: httpx.AsyncClient, numbers: range, clients: int) -> None:
    left = iter(numbers)

    async def work() -> None:
        for n in left:
            await one_round(client, n)

    await asyncio.gather(*(work() for _ in range(clients)))


async def main(total: int = 100_000, clients: int = 8) -> None:
    step, readings = max(1, total // ROUND // READINGS), list[tuple[int, int]]()
    with tempfile.TemporaryDirectory() as folder, served("benchmarks.provider") as url:
        os.environ["PROVIDER"], db = url, Path(folder, "runs.db")
        secret = await Tokens(Database(db)).create("benchmark")
        async with server(db, secret, __file__) as (client, process):
            print("   runs  RSS (MB)  server CPU (s)")
            for first in range(0, step * READINGS, step):
                await rounds(client, range(first, first + step), clients)
                runs, rss = (first + step) * ROUND, process.memory_info().rss
                readings.append((runs, rss))
                print(f"{runs:7} {rss / 1e6:9.1f} {sum(process.cpu_times()[:2]):15.0f}", flush=True)
    slope = linear_regression(*zip(*readings[READINGS // 2 - 1 :], strict=True)).slope
    print(f"Over the second half: {slope:+.0f} bytes a run")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
