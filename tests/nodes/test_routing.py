import asyncio

import pytest

from kingpost import Escalate, KingpostError, Plan, Step, Team, Worker
from kingpost.core import health
from kingpost.core.errors import QueueFull
from tests.shop import kinds, until


def worker(name, cost=1, does=None, tags="t", **options):
    async def run(ctx):
        result = name if does is None else does(ctx)
        return await result if asyncio.iscoroutine(result) else result

    return Worker(name, tags=tags, cost=cost, run=run, **options)


def cannot(ctx):
    raise Escalate("too hard")


async def routes(team, run):
    return [event.data["worker"] for event in await kinds(team, run, "route")]


async def test_the_cheapest_worker_with_all_the_tags_is_chosen(db):
    both = ["a", "b"]
    team = Team(
        [worker("dear", 9, tags=both), worker("half", 1, tags="a"), worker("fit", 2, tags=both)],
        db=db,
    )
    run = await team.run("x", needs=both)
    assert (run.output, run.messages["main"].worker) == ("fit", "fit")
    with pytest.raises(KingpostError, match="needs="):
        await team.run("x")


async def test_low_confidence_or_a_failed_check_moves_the_step_up(db):
    workers = [
        worker("light", 1, lambda ctx: {"confidence": ctx.input}),
        worker("mid", 2, cannot),
        worker("heavy", 3),
    ]
    team = Team(workers, plan=Plan.pipeline("t"), db=db)
    assert await routes(team, await team.run(0.9)) == ["light"]
    run = await team.run(0.2)
    assert await routes(team, run) == ["light", "mid", "heavy"]
    assert "0.20" in (await kinds(team, run, "route"))[1].data["reason"]


async def test_an_unsure_result_stands_unless_the_step_forbids_it(db):
    team = Team(
        [worker("light", 1, lambda ctx: {"confidence": 0.2}), worker("mid", 2, cannot)], db=db
    )
    run = await team.run("x", needs="t")
    assert run.output == (await team.replay(run.id)).output == {"confidence": 0.2}
    run = await team.run("x", plan=Plan([Step("s", min_confidence=0.5)]))
    assert (run.status, run.output) == ("escalated", None)
    run = await team.resolve(run.id, "my own answer", by="ops")
    assert (run.status, run.output) == ("done", "my own answer")
    with pytest.raises(KingpostError, match="escalated"):
        await team.resolve(run.id, "again", by="ops")


async def test_one_alternative_is_tried_after_errors(db):
    team = Team([worker(name, cost, lambda ctx: 1 / 0) for cost, name in enumerate("abc")], db=db)
    run = await team.run("x", needs="t")
    assert (run.status, await routes(team, run)) == ("failed", ["a", "a", "b", "b"])


async def test_a_step_can_be_handed_back_but_not_back_and_forth(db):
    def to(tag):
        return lambda ctx: ctx.hand_back(tag, "not mine")

    workers = [
        worker("a", 1, to("b"), "a"),
        worker("b", 1, to("a"), "b"),
        worker("c", 1, to("d"), "c"),
    ]
    team = Team([*workers, worker("d", tags="d")], db=db)
    assert (await team.run("x", needs="c")).output == "d"
    assert "back and forth" in (await team.run("x", needs="a")).reason


async def test_a_failing_worker_is_taken_out_probed_and_let_back_in(db):
    now, alerts = [0.0], []
    workers = [
        worker("cheap", 1, lambda ctx: cannot(ctx) if ctx.input == "bad" else "cheap"),
        worker("dear", 2),
    ]
    async with Team(workers, plan=Plan.pipeline("t"), db=db, on_alert=alerts.append) as team:
        team.services.pool.health = health.Health(lambda: now[0])
        for _ in range(health.STRIKES):
            await team.run("bad")
        assert (await team.run("good")).output == "dear"
        now[0] += health.REST_SECONDS + 1
        assert [(await team.run("good")).output for _ in range(2)] == ["cheap"] * 2
    assert [alert.kind for alert in alerts if alert.kind != "slow"] == ["worker_out", "worker_back"]


async def test_an_operator_takes_a_worker_offline_for_every_process(db):
    def make():
        return Team([worker("cheap"), worker("dear", 2)], plan=Plan.pipeline("t"), db=db)

    await make().set_offline("cheap")
    assert (await make().run("x")).output == "dear"
    await make().set_offline("dear")
    assert "offline" in (await make().run("x")).reason


async def test_a_step_three_times_its_usual_length_raises_an_alert(db):
    alerts = []

    async def work(ctx):
        if ctx.input == "stuck":
            await until(lambda: alerts)

    team = Team([worker("w", 1, work)], db=db, on_alert=alerts.append)
    for _ in range(5):
        await team.run("quick")
    run = await team.run("stuck")
    assert (alerts[0].kind, alerts[0].run) == ("slow", run.id)


async def test_a_workers_concurrency_holds_across_runs(db):
    busy, most = [0], [0]

    async def work(ctx):
        busy[0] += 1
        most[0] = max(most[0], busy[0])
        await until(lambda: most[0] >= 3)
        await asyncio.sleep(0.01)
        busy[0] -= 1

    team = Team([worker("w", 1, work, concurrency=3)], db=db)
    assert [run.input async for run in team.batch(range(20))] == list(range(20))
    assert most == [3]


async def test_waiting_runs_go_by_priority_and_a_full_queue_refuses(db):
    release, order = asyncio.Event(), []

    async def work(ctx):
        order.append(ctx.input)
        await release.wait()

    team = Team([worker("w", 1, work)], db=db, max_running=1, max_queued=2)
    runs = [asyncio.create_task(team.run(name, priority=n)) for n, name in enumerate("abc")]
    await until(lambda: order)
    with pytest.raises(QueueFull):
        await team.run("d")
    release.set()
    await asyncio.gather(*runs)
    assert order == ["a", "c", "b"]
