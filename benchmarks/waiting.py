"""What sleeping runs cost a server, and what three servers lose when they are killed.

python -m benchmarks.waiting sleepers [RUNS] [SECONDS]
python -m benchmarks.waiting kills [KILLS] [--postgres]
"""

import asyncio
import json
import random
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx
from aiohttp import web

from benchmarks import returns
from benchmarks.server import server
from kingpost import Team
from kingpost.store.tokens import Tokens

YEAR = 365 * 86_400
PATIENCE = 120.0


def team_on(db: Path | str) -> Team:
    (team := returns.build()).relocate(db=db)
    return team


async def put_to_sleep(db: Path, runs: int) -> str:
    """Copy one real run's row and journal until there are so many, and give a token."""
    async with team_on(db) as team:
        await team.run({"until": time.time() + YEAR}, id="seed")
        secret = await Tokens(team.store.database).create("benchmark")
    with closing(sqlite3.connect(db)) as conn, conn:
        conn.execute("CREATE TEMP TABLE copies (n)")
        conn.executemany("INSERT INTO copies VALUES (?)", [(n,) for n in range(1, runs)])
        for table in ("runs", "events"):
            changed = {"id": "id || n", "run": "run || n", "wake": "wake + n"}
            names = [row[1] for row in conn.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(name, f'"{name}"') for name in names)
            conn.execute(f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN {table}")
    return secret


async def sleepers(folder: Path, runs: int, seconds: float, due: int = 20) -> dict[str, Any]:
    """An idle server's CPU and memory, and then how late it wakes runs that another process put
    to sleep."""
    db = folder / f"sleepers-{runs}.db"
    secret = await put_to_sleep(db, runs)
    async with server(db, secret, returns.__file__) as (_, process):

        def cpu() -> float:
            return float(sum(process.cpu_times()[:2]))

        before = -1.0
        while cpu() - before > 0.05:  # until it has started up
            before = cpu()
            await asyncio.sleep(2)
        before, began = cpu(), time.monotonic()
        await asyncio.sleep(seconds)
        share = (cpu() - before) / (time.monotonic() - began)
        memory = process.memory_info().rss
        async with team_on(db) as team:
            team.driver.draining = True  # so that it wakes none itself
            times = [time.time() + 3 + 0.37 * n for n in range(due)]
            ids = [(await team.run({"until": until})).id for until in times]
            await asyncio.sleep(times[-1] - time.time())
            late = [(await ended(team, id)).output - at for id, at in zip(ids, times, strict=True)]
            asleep = len(await team.store.runs.list(status="sleeping", limit=runs + due))
    return {
        "asleep": asleep,
        "percent of a core": round(100 * share, 2),
        "MB": round(memory / 1e6, 1),
        "seconds late": [round(f(late), 3) for f in (min, median, max)],
    }


async def ended(team: Team, id: str) -> Any:
    """A run at its end, or as it stands when patience is over. Looking moves nothing."""
    stop = time.monotonic() + PATIENCE
    while (run := await team.store.runs.get(id)).ended is None and time.monotonic() < stop:
        await asyncio.sleep(0.2)
    return run


@asynccontextmanager
async def listening(heard: list[str], rng: random.Random) -> AsyncIterator[str]:
    """An Apprise address that refuses one notice in ten, and keeps the others."""

    async def take(request: web.Request) -> web.Response:
        with suppress(ConnectionError):
            text = (await request.json())["message"]
            if rng.random() > 0.1:
                heard.append(text)
                return web.Response()
        return web.Response(status=503)

    app = web.Application()
    app.router.add_post("/", take)
    await (runner := web.AppRunner(app, access_log=None)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"json://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


class Servers:
    """Three servers, and a client that sends each request until one of them takes it."""

    def __init__(self, rng: random.Random, *arguments: Any) -> None:
        self.rng, self.arguments = rng, arguments
        self.up: dict[int, tuple[httpx.AsyncClient, Any, AsyncExitStack]] = {}

    async def start(self, number: int) -> None:
        stack = AsyncExitStack()
        self.up[number] = (*await stack.enter_async_context(server(*self.arguments)), stack)

    async def kill(self, number: int) -> None:
        _, process, stack = self.up.pop(number)
        process.kill()
        await stack.aclose()

    async def send(self, path: str, body: Any = None, secret: str = "") -> httpx.Response:
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        while True:
            with suppress(httpx.TransportError, RuntimeError, IndexError):
                client = self.rng.choice([*self.up.values()])[0]
                answer = await client.post(f"/api/{path}", json=body, headers=headers)
                if answer.status_code < 500:
                    return answer
            await asyncio.sleep(0.1)


async def kills(folder: Path, times: int, db: str = "", seed: int = 0) -> dict[str, Any]:
    """A run is due every second, and returns come in, while a server is killed and started."""
    rng, ledger, heard = random.Random(seed), folder / "ledger", list[str]()
    async with AsyncExitStack() as stack:
        team = await stack.enter_async_context(team_on(db := db or str(folder / "kills.db")))
        tokens = Tokens(team.store.database)
        secret, *approvers = [await tokens.create(name) for name in ("shop", "ann", "bob")]
        hook = await stack.enter_async_context(listening(heard, rng))
        settings = "--set", f"ledger={ledger}", "--set", f"hook={hook}"
        servers, orders = Servers(rng, db, secret, returns.__file__, *settings), list[str]()

        async def stop() -> None:
            await asyncio.gather(*map(servers.kill, list(servers.up)))

        async def a_return(id: str) -> None:
            await servers.send("runs", {"input": {"order": id}, "id": id})
            for part in range(returns.PARTS):
                for _ in range(rng.choice([1, 2])):
                    answer = await servers.send(f"runs/{id}/signals/part", {"value": part})
                    answer.raise_for_status()
                await asyncio.sleep(rng.random())
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    while not (asks := (await team.store.runs.get(id)).approvals):
                        await asyncio.sleep(0.3)
                for approver in approvers:
                    await servers.send(f"approvals/{asks[0].id}/approve", secret=approver)

        stack.push_async_callback(stop)
        await asyncio.gather(*map(servers.start, range(3)))
        async with asyncio.TaskGroup() as group:
            for _ in range(times):
                for _ in range(5):
                    orders.append(f"return-{len(orders)}")
                    group.create_task(a_return(orders[-1]))
                    await asyncio.sleep(rng.random() * 0.4)
                await servers.kill(victim := rng.randrange(3))
                await servers.start(victim)
        last = int(time.time())
        made = [await ended(team, id) for id in orders]
        while not (ticks := await scheduled(team, last)) or ticks[-1].input["due"] < last:
            await asyncio.sleep(0.5)
        ticks = [await ended(team, record.id) for record in ticks]
        journals = [await team.store.runs.events(id) for id in orders]
        asked = {e.data["request"]["id"] for events in journals for e in events if e.kind == "ask"}
        wanted, patience = asked | {run.id for run in ticks}, time.monotonic() + PATIENCE
        while wanted - told(heard).keys() and time.monotonic() < patience:
            await asyncio.sleep(0.5)
    keys = defaultdict(set)
    for due, key in map(str.split, ledger.read_text().splitlines()):
        keys[int(due)].add(key)
    starts = Counter(run.input["due"] for run in ticks)
    due_times = range(min(starts), last + 1)
    return {
        "kills": times,
        "due times": len(due_times),
        "not run exactly once": sum((starts[t], len(keys[t])) != (1, 1) for t in due_times),
        "signals": len(orders) * returns.PARTS,
        "returns with a signal lost or doubled": sum(
            run.output != [*range(returns.PARTS)] for run in made
        ),
        "notices": len(wanted),
        "notices lost": len(wanted - told(heard).keys()),
        "notices sent twice": sum(told(heard)[id] > 1 for id in wanted),
        "statuses": dict(Counter(run.status for run in [*made, *ticks])),
    }


async def scheduled(team: Team, last: int) -> list[Any]:
    records = await team.store.runs.list(containing="returns-tick-", limit=10**6)
    return sorted((r for r in records if r.input["due"] <= last), key=lambda r: r.input["due"])


def told(heard: list[str]) -> Counter[str]:
    """How often each request and each run was the link of a notice."""
    return Counter(re.findall(r"/(?:\?open=ask-|runs/)(\S+)", "\n".join(heard)))


def main(which: str, *words: str) -> None:
    numbers = [int(word) for word in words if word.isdigit()]
    with ExitStack() as stack:
        folder, db = Path(stack.enter_context(tempfile.TemporaryDirectory())), ""
        if "--postgres" in words:
            from tests.services import Postgres

            db = stack.enter_context(Postgres()).database()
        if which == "kills":
            print(json.dumps(asyncio.run(kills(folder, *numbers or [30], db)), indent=1))
            return
        runs, seconds = [*numbers, *[100_000, 60][len(numbers) :]]
        for count in (1, runs):
            print(json.dumps(asyncio.run(sleepers(folder, count, seconds))))


if __name__ == "__main__":
    main(*sys.argv[1:] or ["sleepers"])
