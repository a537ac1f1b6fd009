"""How quickly the console answers with many stored runs, and whether a burst of clients loses any.

    python -m benchmarks.server [RUNS] [CLIENTS]

Forty real runs of mixed status are copied, rows and journals, over the last 24 hours, so that the
dashboard counts them all, and so is one conversation of forty turns. The server is a process of its
own, and is killed after the burst.
"""

import asyncio
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psutil

from kingpost import Context, Escalate, Plan, Step, Team, Worker, tool
from kingpost.store.tables.sessions import session_id
from kingpost.store.tokens import Tokens

REPEATS, TURNS = 7, 40
TEXT = "Two of the mugs were cracked when I opened the box. 杯子碎了，请退款。" * 4
PAGES = [
    *("/", "/?rows=500", "/?open=run-seed-3", "/runs", "/runs?status=failed"),
    *("/runs?status=cancelled", "/runs?status=handed_over", "/runs?q=杯子 Cracked"),
    *("/runs?q=order A10000000004", "/runs?q=nowhere", "/runs/seed-1", "/conversations"),
    *("/conversations?held=1", f"/conversations/{session_id('team', None, 'chat')}", "/dashboard"),
    *("/dashboard?period=month", "/evals", "/docs", "/api/runs", "/api/approvals", "/metrics"),
]
MASKED_PAGES = ["/", "/runs", "/runs?q=杯子 Cracked", "/runs?q=nowhere"]


@tool(risk="write", idempotent=True, approval=lambda cents: cents > 500)
async def refund(order_id: str, cents: int) -> int:
    """Return money to the customer."""
    return cents


async def check(ctx: Context) -> dict[str, Any]:
    if ctx.input["kind"] == "escalate":
        raise Escalate("The order is not known.")
    if ctx.input["kind"] == "fail":
        raise ValueError("The order is damaged.")
    return {
        "order_id": "A1001",
        "currency": "USD",
        "cents": 900 if ctx.input["kind"] == "ask" else 100,
    }


async def pay(ctx: Context) -> Any:
    found = ctx.results["check"]
    refunded = await ctx.call(refund, found["order_id"], found["cents"])
    return {"refunded": refunded, "reply": TEXT, "needs_human": ctx.input["kind"] == "flag"}


def build() -> Team:
    workers = [
        Worker("clerk", tags={"check"}, run=check),
        Worker("cashier", tags={"pay"}, tools=[refund], run=pay),
    ]
    steps = [Step("check", needs={"check"}), Step("pay", needs={"pay"}, after=["check"])]
    return Team(workers, plan=Plan(steps))


async def fill(db: Path, total: int) -> list[str]:
    """Store the runs, and give two tokens: with every role, and to view."""
    (team := build()).relocate(db=db)
    kinds = ["pay", "ask", "pay", "escalate", "pay", "ask", "pay", "escalate", "pay", "fail"]
    kinds = [*kinds, "flag", "flag", *["pay"] * 8] * 2
    async with team:
        for n, kind in enumerate(kinds):
            await team.run({"kind": kind, "text": TEXT}, id=f"seed-{n}")
        for _ in range(TURNS):
            await team.say("chat", TEXT, by="benchmark")
        tokens = Tokens(team.store.database)
        secrets = [await tokens.create("benchmark"), await tokens.create("viewer", ["view"])]
    copies = total // len(kinds) - 1
    with closing(sqlite3.connect(db)) as conn, conn:
        conn.execute("CREATE TEMP TABLE copies (n)")
        conn.executemany("INSERT INTO copies VALUES (?)", [(n,) for n in range(copies, 0, -1)])
        conn.create_function("session_id", 3, session_id)
        chat = "session_id('team', NULL, 'chat-' || n)"
        for table in ("runs", "events", "approvals", "sessions", "turns"):
            names = [row[1] for row in conn.execute(f"PRAGMA table_info({table})")]
            changed = {name: f"{name} || '-' || n" for name in ("id", "run")}
            changed |= {t: f"{t} - n * {80_000 / copies}" for t in ("created", "ended", "at")}
            changed["request"] = (
                "json_set(request, '$.id', id || '-' || n, '$.run', run || '-' || n)"
            )
            if table in ("sessions", "turns"):
                changed = {"id": chat, "session": chat, "name": "'chat-' || n", "updated": "n"}
            values = ", ".join(changed.get(name, f'"{name}"') for name in names)
            conn.execute(f"CREATE TEMP TABLE seeds AS SELECT * FROM {table}")
            conn.execute(f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN seeds")
            conn.execute("DROP TABLE seeds")
        print(dict(conn.execute("SELECT status, count(*) FROM runs GROUP BY 1")))
    return secrets


@asynccontextmanager
async def server(
    db: Path | str, secret: str, team: str = __file__, *options: str
) -> AsyncIterator[tuple[httpx.AsyncClient, psutil.Process]]:
    words = ["-m", "kingpost", "serve", team, "--port", "0", "--db", str(db), *options]
    process = await asyncio.create_subprocess_exec(sys.executable, *words, stdout=-1)
    try:
        assert process.stdout is not None
        [url] = re.findall(r"http://\S+", (await process.stdout.readline()).decode())
        async with httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {secret}"},
            limits=httpx.Limits(max_connections=None),
            timeout=120,
            trust_env=False,
        ) as client:
            await client.get("/health")
            yield client, psutil.Process(process.pid)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def measure(
    client: httpx.AsyncClient, process: psutil.Process, page: str, secret: str
) -> None:
    times, used = [], sum(process.cpu_times()[:2])
    for _ in range(REPEATS):
        began = time.perf_counter()
        answer = await client.get(page, headers={"Authorization": f"Bearer {secret}"})
        times.append((time.perf_counter() - began) * 1000)
    cpu = (sum(process.cpu_times()[:2]) - used) * 1000 / REPEATS
    part = "  searched in part" if "Search older runs" in answer.raise_for_status().text else ""
    print(f"{page[:28]:28} {median(times):6.0f} {max(times):8.0f} {cpu:11.0f}{part}")


async def main(total: int = 100_000, clients: int = 200) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "runs.db")
        (secret, viewer), ids = await fill(db, total), [f"burst-{n}" for n in range(clients)]
        async with server(db, secret) as (client, process):
            print(f"{'page':28} median  slowest  server CPU (ms)")
            for page in PAGES:
                await measure(client, process, page, secret)
            print("With a token that may only view:")
            for page in MASKED_PAGES:
                await measure(client, process, page, viewer)
            began = time.perf_counter()
            bodies = ({"id": id, "input": {"kind": "pay"}} for id in ids)
            answers = await asyncio.gather(*(client.post("/api/runs", json=b) for b in bodies))
            codes = dict(Counter(answer.status_code for answer in answers))
            print(f"{clients} clients at once: {codes} in {time.perf_counter() - began:.1f} s")
        async with server(db, secret) as (client, _):
            runs = [(await client.get(f"/api/runs/{id}?wait=60")).json() for id in ids]
            print("After a kill and a restart:", dict(Counter(run.get("status") for run in runs)))
        print(f"Load average: {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
