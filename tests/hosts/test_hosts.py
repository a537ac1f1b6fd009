import asyncio
import os
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from celery import Celery

from kingpost import Team, Worker, tool
from tests.shop import solo, until

AMOUNTS = [600, 700, 800, 900]
PATH = os.pathsep.join(map(str, [Path(__file__).parent, Path(__file__).parents[2]]))
ENV = {**os.environ, "PYTHONPATH": PATH}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def running(*command, **options):
    with subprocess.Popen([sys.executable, "-m", *command], env=ENV, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def refunds():
    with closing(sqlite3.connect("shop.db")) as conn:
        made = conn.execute("SELECT 1 FROM sqlite_master").fetchall()
        rows = conn.execute("SELECT cents FROM shop_refund") if made else []
        return sorted(cents for (cents,) in rows)


async def assert_paid_once_by_children(parent):
    async with solo("runs.db", repr) as team:
        assert (await team.store.runs.get("before the fork")).output == parent.pid
        runs = [await team.store.runs.get(f"refund {cents}") for cents in AMOUNTS]
    assert {run.status for run in runs} == {"done"}
    assert parent.pid not in {run.output for run in runs}
    assert refunds() == [1, *AMOUNTS]


async def test_preloaded_gunicorn_workers_drive_runs_that_use_djangos_orm():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        fd, port = listener.fileno(), listener.getsockname()[1]
        options = ["--preload", "--workers=2", "--threads=2", "--timeout=150", f"--bind=fd://{fd}"]
        options += ["--no-control-socket"]
        with running("gunicorn", *options, "shop_site:site", pass_fds=[fd]) as server:
            async with httpx.AsyncClient(timeout=150, trust_env=False) as client:
                asked = (client.get(f"http://127.0.0.1:{port}/{cents}") for cents in AMOUNTS)
                assert [reply.json() for reply in await asyncio.gather(*asked)] == [["done"]] * 4
    await assert_paid_once_by_children(server)


async def test_celerys_prefork_workers_drive_runs():
    Path("queue").mkdir()
    folders = dict.fromkeys(["data_folder_in", "data_folder_out"], "queue")
    with Celery(broker="filesystem://", broker_transport_options=folders, fixups=[]) as queue:
        for cents in AMOUNTS:
            queue.send_task("refund", [cents])
    options = ["--pool=prefork", "--concurrency=2", "--without-mingle", "--without-gossip"]
    with running("celery", "--app=shop_site:queue", "worker", *options) as worker:
        await until(lambda: len(refunds()) == 5)
    await assert_paid_once_by_children(worker)


def script(text):
    done = subprocess.run([sys.executable, "-c", text], env=ENV, capture_output=True, timeout=170)
    return done.stdout.decode(), done.stderr.decode()


def test_under_gevent_it_says_what_to_use_instead():
    _, said = script(
        "from gevent import monkey; monkey.patch_all(); from kingpost import Team, Worker\n"
        "Team([Worker('echo', run=repr)]).run_sync('x')"
    )
    assert "cannot run under gevent" in said and "gthread" in said


def test_parent_and_child_each_go_on_with_a_memory_that_was_used_before_the_fork():
    out, err = script(
        """
import asyncio, os, signal
from kingpost import Team, Worker
team = Team([Worker("echo", run=repr)])
async def use(fact):
    await team.memory.remember(fact, user="ann")
    return len(await team.memory.recall("What does Ann like?", user="ann"))
asyncio.run(use("Ann likes tea."))
if pid := os.fork():
    os.waitpid(pid, 0)
signal.alarm(100)
print(asyncio.run(use("Ann likes long walks." if pid else "Ann likes red coats.")), flush=True)
"""
    )
    assert out.split() == ["2", "3"], err


async def test_closing_a_team_ends_its_threads_and_it_can_be_used_again(db):
    before = set(threading.enumerate())
    look = tool(risk="read", name="look", description="Look.")(lambda: 1)

    async def work(ctx):
        return await ctx.call(look)

    team = Team([Worker("clerk", tools=[look], run=work)], db=db)
    for _ in range(2):
        async with team:
            assert {run.output async for run in team.batch(range(10))} == {1}
        assert [t.name for t in {*threading.enumerate()} - before if "kingpost" in t.name] == []
