import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from kingpost import KingpostError, Schedule, Task
from tests.shop import solo

DAY = 86_400


def daily(db, input="go", **options):
    return solo(db, lambda ctx: ctx.input, schedules=[Schedule("0 8 * * *", input, **options)])


@pytest.fixture(autouse=True)
def noon(skip):
    skip(DAY / 2 - time.time() % DAY)


async def outputs(team):
    runs = sorted(await team.store.runs.list(), key=lambda run: run.id)
    return [(await team.wait(run.id)).output for run in runs]


async def test_three_processes_start_one_run_for_each_time(db, skip):
    async with AsyncExitStack() as stack:
        teams = [await stack.enter_async_context(daily(db)) for _ in range(3)]
        for days in range(3):
            await asyncio.gather(*(team.scheduler.tick() for team in teams))
            assert await outputs(teams[0]) == ["go"] * days
            skip(DAY)
        [found] = await teams[1].scheduled()
        assert (found.next % DAY, found.last_status) == (8 * 3600, "done")
        assert found.last_run.endswith("T080000Z")


async def test_a_crash_after_the_run_is_stored_starts_no_second(db, skip, monkeypatch):
    async with daily(db) as team:
        await team.scheduler.tick()
        skip(DAY)
        with monkeypatch.context() as patch:
            patch.setattr("kingpost.store.schedules.advance", lambda *_, **__: 1 / 0)
            await team.scheduler.tick()
        await outputs(team)
    async with daily(db, "a new input") as team:
        await team.scheduler.tick()
        assert await outputs(team) == ["go"]
        assert (await team.scheduled())[0].last_status == "done"


async def test_downtime_is_made_up_for_and_each_run_knows_its_time(db, skip, caplog):
    def input(due):
        return Task({"hour": due.hour, "day": due.toordinal()}, user="ann")

    async with daily(db, input, timezone="Asia/Shanghai", catch_up=2) as team:
        await team.scheduler.tick()
        skip(5 * DAY)
        await team.scheduler.tick()
        first, second = await outputs(team)
    assert (first["hour"], second["day"] - first["day"]) == (8, 1)
    assert "skips times missed since" in caplog.text


async def test_a_schedule_that_fails_is_logged_once_and_holds_up_no_other(db, skip, caplog):
    inputs = [None, None, "mended"]
    schedules = [Schedule("0 8 * * *", lambda _: inputs.pop(0)), Schedule("0 8 * * *", "go")]
    async with solo(db, lambda ctx: ctx.input, schedules=schedules) as team:
        await team.scheduler.tick()
        skip(DAY)
        for expected in ({"go"}, {"go"}, {"go", "mended"}):
            await team.scheduler.tick()
            assert set(await outputs(team)) == expected
    assert caplog.text.count("cannot start") == 1


def test_two_schedules_need_two_names(db):
    with pytest.raises(KingpostError, match="its own name"):
        solo(db, print, schedules=[Schedule("0 8 * * *", "go")] * 2)
