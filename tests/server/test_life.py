"""Restarts, deadlines and draining."""

import asyncio
import gc
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import httpx
import pytest

from kingpost import Team
from kingpost.core.errors import KingpostError
from kingpost.server import sweeper
from kingpost.server.serving import listen
from kingpost.store.store import Store
from tests.server.serving import serving, shop
from tests.shop import ORDER, until

TEAM = """
import asyncio, pathlib, time
from kingpost import Team, Worker

async def work(ctx):
    pathlib.Path(f"began-{ctx.input}").touch()
    while not pathlib.Path("go").exists():
        await asyncio.sleep(0.05)
    return ctx.input

def load():
    while pathlib.Path("slow").exists():
        time.sleep(0.05)

async def prepare():
    await asyncio.to_thread(load)
    if pathlib.Path("broken").exists():
        raise ValueError("no examples")

def build(most="1000"):
    return Team([Worker("echo", run=work)], max_running=int(most), prepare=prepare)
"""


@asynccontextmanager
async def command(folder, *options):
    """`kingpost serve` as a process, with a client that has the first start's token."""
    (folder / "team.py").write_text(TEAM)
    words = ["-m", "kingpost", "serve", "team.py", "--port", "0", "--db", "runs.db", *options]
    with (folder / "log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            sys.executable, *words, cwd=folder, stdout=-1, stderr=log
        )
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
        waiting = asyncio.create_task(
            client.post("/api/runs?wait=60", json={"id": "a", "input": "a"})
        )
        await until((tmp_path / "began-a").exists)
        await client.post("/api/runs", json={"id": "b", "input": "b"})
        async with client.stream("GET", "/api/runs/b/events") as stream:
            process.send_signal(signal.SIGTERM)
            await stream.aread()
        assert ((await waiting).status_code, (await waiting).json()["status"]) == (202, "running")
        (tmp_path / "go").touch()
        assert await process.wait() == 0
    store = Store(tmp_path / "runs.db")
    assert [(await store.runs.record(id)).status for id in "ab"] == ["done", "running"]
    assert not (tmp_path / "began-b").exists()


async def test_runs_are_accepted_while_the_team_prepares_and_ctrl_c_twice_does_not_wait(tmp_path):
    (tmp_path / "slow").touch()
    async with command(tmp_path, "--drain", "600") as (process, client):
        assert (await client.get("/health")).json() == {"status": "preparing"}
        assert (await client.post("/api/runs", json={"input": "a"})).status_code == 202
        assert not (tmp_path / "began-a").exists()
        (tmp_path / "slow").unlink()
        await until((tmp_path / "began-a").exists)
        assert (await client.get("/health")).json() == {"status": "ok"}
        process.send_signal(signal.SIGINT)
        await until(lambda: "get 600 s" in (tmp_path / "log").read_text())
        process.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(process.wait(), 60) == -signal.SIGINT


async def test_sigterm_waits_neither_for_prepare_nor_for_a_request_that_is_stuck(tmp_path):
    (tmp_path / "slow").touch()
    async with command(tmp_path, "--drain", "0") as (process, client):
        await client.post("/api/runs", json={"id": "a", "input": "a"})
        reader, stuck = await asyncio.open_connection(client.base_url.host, client.base_url.port)
        head = client.build_request("POST", "/api/runs", json={"input": "never sent"})
        lines = [b"%s: %s" % pair for pair in head.headers.raw]
        stuck.write(
            b"\r\n".join([b"POST /api/runs HTTP/1.1", b"Expect: 100-continue", *lines, b"", b""])
        )
        await reader.readuntil(b"Continue\r\n\r\n")
        process.send_signal(signal.SIGTERM)
        assert b" 503 " in await reader.readline()
        stuck.close()
        assert await asyncio.wait_for(process.wait(), 60) == 0
    assert "Traceback" not in (tmp_path / "log").read_text()


async def test_a_team_that_cannot_prepare_ends_the_server_and_its_runs_are_kept(tmp_path):
    for name in ("slow", "broken"):
        (tmp_path / name).touch()
    async with command(tmp_path) as (process, client):
        await client.post("/api/runs", json={"id": "a", "input": "a"})
        (tmp_path / "slow").unlink()
        assert await process.wait() == 2
    said = (tmp_path / "log").read_text()
    assert "ValueError: no examples" in said and "Traceback" not in said
    assert (await Store(tmp_path / "runs.db").runs.record("a")).status == "running"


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


async def test_a_waiting_run_holds_no_timer_in_a_server_and_still_expires(db, bank):
    def far_timers():
        later = asyncio.get_running_loop().time() + 3600
        timers = (each for each in gc.get_objects() if type(each) is asyncio.TimerHandle)
        return sum(timer.when() > later and not timer.cancelled() for timer in timers)

    async with serving(shop(db, bank, approval_timeout=7200)) as site:
        before = far_timers()
        assert (await site.run())["status"] == "waiting"
        assert far_timers() <= before
    async with serving(shop(db, bank, approval_timeout=0.3), "ben") as site:
        await site.run("late")
        await site.reaches("late", "partial")


async def test_a_run_whose_code_changed_is_logged_once_and_shown(db, bank, caplog, monkeypatch):
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.01)
    monkeypatch.setattr(sweeper, "_FIRST_REST", 0.01)
    async with shop(db, bank) as team:
        ask = (await team.run("Refund me.", id="old")).approvals[0]
        await team.store.approvals.decide(ask, "approved", {"by": "ben"})
    changed = Team([replace(w, tools=[]) for w in team.spec.workers], db=db, name="shop")
    async with serving(changed) as site:
        await until(site.app.state.service.sweeper.troubles)
        assert "cannot go on" in (await site.api.get("/runs/old")).text
        assert "kingpost_runs_stuck 1.0" in (await site.api.get("/metrics")).text
    assert (caplog.text.count("cannot go on"), bank.refunds) == (1, [])


def test_a_port_in_use_is_named():
    with listen("127.0.0.1", 0) as first, pytest.raises(KingpostError, match="another --host or"):
        listen("127.0.0.1", first.getsockname()[1])
