import asyncio
import subprocess
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack
from itertools import pairwise

import pytest
from sqlalchemy import select

from kingpost import Task, Team, Worker
from kingpost.runtime.notifying import courier
from kingpost.store.tables.outbox import outbox
from tests.server.serving import serving
from tests.shop import paying, solo, until


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_WAIT", 0.05)
    monkeypatch.setattr(courier, "POLL_SECONDS", 0.1)


def flaky(failures, heard):
    """A hook that fails so often for each piece of news."""
    tries = Counter()

    async def hook(news):
        tries[key := getattr(news, "id", None) or news] += 1
        if tries[key] <= failures:
            raise ConnectionError("The chat service is down.")
        heard.append(news)

    return hook


async def left(team):
    await team.store.database.write(None)
    return await team.store.database.read(lambda conn: conn.scalars(select(outbox.c.kind)).all())


def asking(db, bank, **options):
    return solo(db, paying(), bank.refund(approval=True), **{"approval_timeout": None, **options})


async def test_a_hook_that_raises_is_tried_ever_more_rarely_until_it_returns(db, bank):
    times = []

    def hook(ask):
        times.append(time.time())
        assert len(times) > 4

    async with asking(db, bank, on_approval=hook) as team:
        await team.run("x")
        await until(lambda: len(times) == 5)
    waits = [later - first for first, later in pairwise(times)]
    assert all(wait >= 0.04 * 2**n for n, wait in enumerate(waits))
    assert (len(times), await left(team)) == (5, [])


def test_a_program_that_ends_at_once_still_gets_past_one_failure(db, bank):
    heard = []
    run = asking(db, bank, on_approval=flaky(1, heard)).run_sync("x")
    assert heard == list(run.approvals)


DIES = """
import os, sys
from tests.shop import Bank, paying, solo

team = solo(sys.argv[1], paying(), Bank().refund(approval=True), on_approval=lambda _: os._exit(9))
if sys.argv[2] == "asking":
    team.store.on_fault_point = lambda point, run: point == "after_ask" and os._exit(9)
team.run_sync("x", id="T")
"""


@pytest.mark.parametrize("moment", ["asking", "sending"])
async def test_a_request_whose_process_died_is_delivered_by_the_next(db, bank, moment):
    assert subprocess.run([sys.executable, "-c", DIES, db, moment]).returncode == 9
    heard = []
    async with asking(db, bank, on_approval=heard.append) as team:
        await (team.recover() if moment == "sending" else team.run("x", id="T"))
        assert heard == list(await team.approvals()) != []


async def test_a_server_delivers_what_another_process_could_not(db, bank, monkeypatch):
    heard = []
    monkeypatch.setattr(courier, "_LINGER", 0)
    async with serving(asking(db, bank, on_approval=heard.append)):
        async with asking(db, bank, on_approval=flaky(99, [])) as team:
            run = await team.run("x")
        await until(lambda: heard == list(run.approvals))


async def share_the_outbox(db, bank):
    heard = []
    hook = flaky(1, heard)
    async with AsyncExitStack() as stack:
        teams = [asking(db, bank, on_approval=hook) for _ in range(3)]
        for team in teams:
            (await stack.enter_async_context(team)).services.courier.keep_watch()
        runs = await asyncio.gather(*(teams[n % 3].run("x") for n in range(30)))
        await until(lambda: len(heard) >= 30)
    assert sorted(ask.id for ask in heard) == sorted(run.approvals[0].id for run in runs)


async def test_processes_that_share_the_outbox_send_each_request_once(db, bank):
    await share_the_outbox(db, bank)


async def test_a_slow_hook_keeps_its_claim_and_a_hung_one_loses_it(db, bank, monkeypatch):
    monkeypatch.setattr("kingpost.store.outbox.CLAIM_SECONDS", 0.6)
    monkeypatch.setattr(courier, "HUNG_SECONDS", 1.5)
    times, over = [], asyncio.Event()

    async def hook(ask):
        times.append(time.time())
        await over.wait()

    async with asking(db, bank, on_approval=hook) as team:
        await team.submit("x")
        await until(lambda: len(times) == 2)
        over.set()
    assert times[1] - times[0] > 1.4


async def test_only_a_request_that_still_waits_gets_a_reminder(db, bank, monkeypatch):
    monkeypatch.setattr(courier, "REMIND_AFTER", 0.025)
    heard = []
    async with asking(db, bank, on_approval=heard.append, approval_timeout=100) as team:
        await team.approve((await team.run("x")).approvals[0].id, by="ops")
        (waiting,) = (await team.run("x")).approvals
        await until(lambda: heard[-1].reminder)
    assert [(ask.id == waiting.id, ask.reminder) for ask in heard] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    assert await left(team) == []


async def test_an_edit_is_told_to_those_who_must_sign_again(db, bank):
    heard = []
    async with solo(db, paying(), bank.refund(approvers=2), on_approval=heard.append) as team:
        await team.approve((await team.run("x")).approvals[0].id, "ann", {"cents": 7})
    assert [(ask.args["cents"], ask.signed) for ask in heard] == [(1200, ()), (7, ("ann",))]


async def test_an_alert_survives_a_hook_that_raises(db):
    async def broken(ctx):
        raise ValueError("no")

    heard = []
    async with Team([Worker("w", run=broken)], db=db, on_alert=flaky(1, heard)) as team:
        for _ in range(5):
            await team.run("x")
        await until(lambda: "worker_out" in [alert.kind for alert in heard])


async def test_nothing_is_stored_without_a_channel_or_for_a_fork_or_after_forgetting(db, bank):
    async with asking(db, bank) as team:
        run = await team.run("x")
        assert await left(team) == []
    async with asking(db, bank, on_approval=flaky(99, [])) as team:
        assert (await team.replay(run.id, live=True)).status == "waiting"
        assert await left(team) == []
        async for _ in team.batch([Task("x", user="carl")]):
            assert await left(team) == ["request"]
        await team.forget_user("carl", force=True)
        assert await left(team) == []


async def test_a_hook_that_exits_ends_no_process_and_is_tried_again(db):
    heard = []

    def hook(ask):
        heard.append(ask)
        if len(heard) == 1:
            sys.exit(1)

    async def asking(ctx):
        await ctx.ask("Which?")

    async def twice():
        return len(heard) == 2

    async with solo(db, asking, on_approval=hook) as team:
        await team.run("go")
        assert await until(twice)
