import pytest
from sqlalchemy import event

from benchmarks import waiting
from kingpost import Schedule
from kingpost.server.sweeper import Sweeper
from tests.server.serving import serving
from tests.shop import kinds, solo, until


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr("kingpost.server.sweeper.SWEEP_SECONDS", 0.05)


async def two_parts(ctx):
    return [await ctx.wait_for("包裹/part") for _ in range(2)]


async def test_a_webhook_that_is_delivered_twice_counts_once(db):
    async with serving(solo(db, two_parts)) as site:
        assert (await site.run("R/1"))["waits"][0]["signal"] == "包裹/part"
        url = "/api/runs/R%2F1/signals/包裹%2Fpart?wait=60"
        for role in ("view", "approve"):
            assert (await site.api.post(url, headers=await site.token(role))).status_code == 403
        for _ in range(2):
            answer = await site.api.post(url, json={"value": "a", "id": "1"})
            assert answer.json()["status"] == "sleeping"
        assert (await site.api.post(url, json={"value": "b", "id": "1"})).status_code == 409
        assert (await site.api.post(url, json={"kg": 2})).status_code == 422
        assert (await site.api.post("/api/runs/nobody/signals/x")).status_code == 404
        for _ in range(2):
            assert (await site.api.post(url)).json()["output"] == ["a", None]
        run = await site.team.get("R/1")
        assert [woke.by for woke in await kinds(site.team, run, "wake")] == ["ana", "ana"]


async def test_the_server_wakes_what_another_process_put_to_sleep(db, skip):
    async def nap(ctx):
        await ctx.sleep(1000)

    async with serving(solo(db, nap)) as site:
        async with solo(db, nap) as other:
            run = await other.run("go")
        skip(1000)
        await site.reaches(run.id, "done")


async def test_the_server_runs_and_lists_its_schedules(db):
    schedules = [Schedule("* * * * * *", "go", name="often")]
    async with serving(solo(db, lambda ctx: 1, schedules=schedules)) as site:

        async def ran():
            [found] = (await site.api.get("/api/schedules")).json()
            return found["last_run"] and found

        found = await until(ran)
        await site.reaches(found["last_run"], "done")
        assert found["name"] == "often"


async def test_an_idle_server_does_no_more_work_for_more_sleeping_runs(tmp_path):
    async def work_of_a_sweep(runs):
        await waiting.put_to_sleep(db := tmp_path / f"{runs}.db", runs)
        steps = []

        def count(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 1)

        async with waiting.team_on(db) as team:
            await team.driver.wake_due()
            event.listen(team.store.database._engine, "checkout", count)
            await Sweeper(team, 0)._sweep()
        return len(steps)

    assert 0 < await work_of_a_sweep(3000) <= await work_of_a_sweep(2) * 1.2


@pytest.mark.timeout(600)
async def test_three_servers_that_are_killed_lose_and_repeat_nothing(tmp_path):
    pytest.importorskip("apprise")
    found = await waiting.kills(tmp_path, 2)
    faults = ("not run exactly once", "returns with a signal lost or doubled", "notices lost")
    assert [found[fault] for fault in faults] == [0, 0, 0], found
    assert found["due times"] > 1 and found["notices"] > 10
