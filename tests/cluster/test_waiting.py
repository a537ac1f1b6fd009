import asyncio
import time
from datetime import datetime
from itertools import pairwise

import pytest

from kingpost import KingpostError, Schedule
from tests.cluster.test_temporal import cluster, ends, workflow  # noqa: F401
from tests.shop import paying, solo, until

pytestmark = pytest.mark.usefixtures("cluster")


@pytest.fixture
def servers(request, monkeypatch):
    """With no sweep, only Temporal's own timers and signals move a run."""
    monkeypatch.setattr("kingpost.cluster.worker._sweep", lambda _: asyncio.sleep(0))
    return request.getfixturevalue("cluster")


async def nap_then_parcel(ctx):
    await ctx.sleep(1)
    return await ctx.wait_for("parcel")


async def awaits_parcel(team, id):
    run = await team.store.runs.get(id)
    return run.status == "sleeping" and run.waits[0].signal


async def test_temporals_timer_and_signal_wake_a_run_on_another_worker(servers):
    stop = await servers.worker(await servers.team(nap_then_parcel))
    team = await servers.team(nap_then_parcel)
    run = await team.run("go")
    await stop()
    await servers.worker(await servers.team(nap_then_parcel))
    await until(lambda: awaits_parcel(team, run.id))
    for _ in range(2):
        assert (await team.signal(run.id, "parcel", "密件")).output == "密件"
    history = await (await workflow(team, run.id)).fetch_history()
    assert any(event.HasField("timer_fired_event_attributes") for event in history.events)
    assert not any("密件".encode() in event.SerializeToString() for event in history.events)


async def test_a_run_that_slept_where_temporal_is_unknown_is_woken(request):
    servers = request.getfixturevalue("cluster")
    async with solo(servers.url, nap_then_parcel) as alone:
        run = await alone.run("go")
        await alone.signal(run.id, "parcel", 1)
    assert (await ends(await servers.staffed(nap_then_parcel), run.id)).output == 1


async def test_processes_on_postgres_share_out_the_runs_that_are_due(url, skip):
    from kingpost.store import timers

    async def nap(ctx):
        await ctx.sleep(1000)

    async with solo(url, nap) as one, solo(url, nap) as two:
        ids = [run.id async for run in one.batch(range(6))]
        skip(1000)
        shares = await asyncio.gather(
            *(timers.rouse(t.store.database, "team", 3) for t in (one, two))
        )
        assert sorted([*shares[0], *shares[1]]) == sorted(ids)
        assert {run.status for run in await two.recover()} == {"done"}


async def test_a_schedule_rings_from_temporal_and_is_renewed(servers, monkeypatch):
    monkeypatch.setattr("kingpost.cluster.schedules.TIMES_AHEAD", 2)
    schedule = Schedule("* * * * * *", datetime.isoformat)
    for _ in range(2):
        await servers.worker(team := await servers.team(lambda ctx: 1, schedules=[schedule]))

    async def several():
        return len(await team.store.runs.list(status="done")) >= 6

    await until(several)
    temporal = await team.driver.temporal()
    handle = temporal.client.get_schedule_handle(f"{temporal.queue}-schedule-{schedule.key}")
    assert (await handle.describe()).info.num_actions > 2
    times = sorted(datetime.fromisoformat(run.input) for run in await team.store.runs.list())
    assert {(b - a).seconds for a, b in pairwise(times)} == {1}


async def test_a_pause_on_temporal_outlasts_a_renewal_and_starts_nothing(servers, monkeypatch):
    from kingpost.cluster.schedules import TemporalSchedules

    schedule = Schedule("* * * * * *", "go")
    team = await servers.team(lambda ctx: 1, schedules=[schedule])
    temporal = await team.driver.temporal()
    worker, service = TemporalSchedules(team.scheduler, temporal), temporal.client.workflow_service
    handle = temporal.client.get_schedule_handle(f"{temporal.queue}-schedule-{schedule.key}")
    await worker.start_due(schedule.key, 0)
    update = service.update_schedule

    async def paused_meanwhile(*args, **options):
        await handle.pause()
        return await update(*args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(service, "update_schedule", paused_meanwhile)
        await worker.start_due(schedule.key, 0)
    before = await team.scheduled()
    await worker.start_due(schedule.key, time.time() + 10)
    assert (await handle.describe()).schedule.state.paused
    assert (await team.scheduled())[0].last_run == before[0].last_run


async def test_a_schedule_that_no_worker_has_any_more_is_deleted(servers, monkeypatch):
    from temporalio.service import RPCError

    monkeypatch.setattr("kingpost.cluster.schedules._TRIES_FOR_A_STRANGER", 2)
    schedule = Schedule("* * * * * *", "go")
    stop = await servers.worker(team := await servers.team(lambda ctx: 1, schedules=[schedule]))
    await until(team.store.runs.list)
    await stop()
    await servers.staffed(lambda ctx: 1)
    temporal = await team.driver.temporal()
    handle = temporal.client.get_schedule_handle(f"{temporal.queue}-schedule-{schedule.key}")

    async def gone():
        try:
            await handle.describe()
        except RPCError as error:
            return error.status.name == "NOT_FOUND"

    await until(gone)


async def test_a_stranded_run_is_told_once_and_a_new_worker_takes_it_on(servers, bank):
    async def pay_then_nap(ctx):
        await ctx.wait_for("parcel")
        await paying()(ctx)
        await ctx.sleep(0.5)

    async with solo(servers.url, pay_then_nap, bank.refund()) as before:
        run = await before.run("go")
    heard = []
    team = await servers.staffed(pay_then_nap, on_alert=heard.append)
    with pytest.raises(KingpostError, match="refund"):
        await team.signal(run.id, "parcel")
    await until(lambda: heard)
    await asyncio.sleep(2)
    history = await (await workflow(team, run.id)).fetch_history()
    tries = [e for e in history.events if e.HasField("activity_task_scheduled_event_attributes")]
    assert (len(tries), len(heard)) == (1, 1)
    await servers.worker(await servers.team(pay_then_nap, bank.refund()))
    assert ((await ends(team, run.id)).status, len(bank.refunds)) == ("done", 1)
