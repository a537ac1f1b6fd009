"""Restarts, deadlines and draining."""

import asyncio
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress

import httpx
import pytest

from kingpost import Plan, Step, Team
from kingpost.core.errors import KingpostError
from kingpost.server import keeper
from kingpost.server.serving import listen
from kingpost.store.store import Store
from tests.server.serving import serving, shop
from tests.shop import ORDER, until

TEAM = """
import asyncio, pathlib
from kingpost import Team, Worker

async def work(ctx):
    pathlib.Path(f"began-{ctx.input}").touch()
    while not pathlib.Path("go").exists():
        await asyncio.sleep(0.05)
    return ctx.input

def build(most="1000"):
    return Team([Worker("echo", run=work)], max_running=int(most))
"""


@asynccontextmanager
async def command(folder, *options):
    """`kingpost serve` as a process, with a client that has the first start's token."""
    (folder / "team.py").write_text(TEAM)
    words = ["-m", "kingpost", "serve", "team.py", "--port", "0", "--db", "runs.db", *options]
    process = await asyncio.create_subprocess_exec(sys.executable, *words, cwd=folder, stdout=-1)
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+", (await process.stdout.readline()).decode())[0]
        if b"this link" in await process.stdout.readline():
            (folder / "link").write_bytes(await process.stdout.readline())
        token = (folder / "link").read_text().strip().partition("/signin?token=")[2]
        async with httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            limits=httpx.Limits(max_connections=200),
            timeout=90,
            trust_env=False,
        ) as client:
            yield process, client
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_200_clients_at_once_lose_no_run_to_a_killed_server(tmp_path):
    ids = [str(n) for n in range(200)]
    async with command(tmp_path) as (process, client):
        posts = (client.post("/api/runs", json={"id": id, "input": id}) for id in ids)
        answers = await asyncio.gather(*posts)
        process.kill()
    assert {answer.status_code for answer in answers} == {202}
    (tmp_path / "go").touch()
    async with command(tmp_path) as (_, client):
        runs = [(await client.get(f"/api/runs/{id}?wait=60")).json() for id in ids]
    assert [(run["status"], run["output"]) for run in runs] == [("done", id) for id in ids]


async def test_sigterm_finishes_what_has_begun_and_keeps_what_is_queued(tmp_path):
    async with command(tmp_path, "--set", "most=1") as (process, client):
        for id in "ab":
            await client.post("/api/runs", json={"id": id, "input": id})
            await until((tmp_path / "began-a").exists)
        async with client.stream("GET", "/api/runs/b/events") as stream:
            process.send_signal(signal.SIGTERM)
            await stream.aread()
        (tmp_path / "go").touch()
        assert await process.wait() == 0
    store = Store(tmp_path / "runs.db")
    assert [(await store.runs.record(id)).status for id in "ab"] == ["done", "running"]
    assert not (tmp_path / "began-b").exists()


async def test_a_server_acts_on_deadlines_and_on_decisions_made_elsewhere(db, bank):
    async with shop(db, bank, approval_timeout=2) as team:
        await team.run("Refund me.", id="late")
    async with shop(db, bank) as team:
        ask = (await team.run({"cents": 800}, id="decided")).approvals[0]
        await team.store.approvals.decide(ask, "approved", {"by": "ben"})
    async with serving(shop(db, bank)) as site:
        await site.reaches("late", "partial")
        await site.reaches("decided", "done")
    assert bank.refunds == [(ORDER, 800)]


async def test_a_run_whose_code_changed_is_logged_once_and_shown(db, bank, caplog, monkeypatch):
    monkeypatch.setattr(keeper, "SWEEP_SECONDS", 0.01)
    monkeypatch.setattr(keeper, "_FIRST_REST", 0.01)
    async with shop(db, bank) as team:
        ask = (await team.run("Refund me.", id="old")).approvals[0]
        await team.store.approvals.decide(ask, "approved", {"by": "ben"})
    changed = Team(team.spec.workers, plan=Plan([Step("x", needs={"orders"})]), db=db, name="shop")
    async with serving(changed) as site:
        await until(site.app.state.service.keeper.troubles)
        assert "cannot go on" in (await site.api.get("/runs/old")).text
        assert "kingpost_runs_stuck 1.0" in (await site.api.get("/metrics")).text
    assert (caplog.text.count("cannot go on"), bank.refunds) == (1, [])


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as first, pytest.raises(KingpostError, match="another --host or"):
        listen("127.0.0.1", first.getsockname()[1])
