import asyncio
from collections import Counter

import pytest

from kingpost import Escalate, KingpostError, Task, Team, Worker
from kingpost.evals import report_outcome
from kingpost.evals.rollout import Rollout
from kingpost.events import Finished, StepStarted
from kingpost.store.rollouts import Change, Rollouts, RolloutState
from kingpost.store.store import Store
from kingpost.testing import ScriptedModel
from tests.shop import ORDER, over_500, solo, until


def pair(db, bank, old=100, new=100, **options):
    def version(label, cents):
        async def pay(ctx):
            await ctx.call("lookup_order", order_id=ORDER)
            await ctx.call("refund", order_id=ORDER, cents=cents)
            return label

        return solo(db, pay, bank.lookup(), bank.refund(approval=over_500), version=label)

    return Rollout(version("old", old), version("new", new), **options)


def plain_pair(db, old, new, **options):
    return Rollout(solo(db, old, version="old"), solo(db, new, version="new"), **options)


def escalate(ctx):
    raise Escalate("Too hard.")


async def shadows(team):
    return await team.store.runs.list(mode="shadow", limit=1000)


async def many(team, count):
    return [run async for run in team.batch(Task("hi", id=f"r{n}") for n in range(count))]


async def test_a_shadow_reads_the_recording_and_moves_no_money(db, bank):
    async with pair(db, bank, new=9000) as team:
        run = await team.run("refund", user="ana")
    assert (run.output, bank.refunds, bank.lookups) == ("old", [(ORDER, 100)], 1)
    [shadow] = await shadows(team)
    played = await team.get(shadow.id)
    assert (played.parent, played.output, played.effects) == (run.id, "new", [])
    assert played.simulated[0].args["cents"] == 9000
    assert await team.approvals() == []
    found = await team.review()
    assert (found.advice, found.other_writes) == ("inspect", [(run.id, shadow.id)])


async def test_a_shadow_comes_after_a_persons_decision_and_is_held_to_it(db, bank):
    async with pair(db, bank, 900, 900) as team:
        run = await team.run("refund")
        await team.reject(run.approvals[0].id, by="ops")
    [shadow] = await shadows(team)
    assert (shadow.status, (await team.get(shadow.id)).simulated) == ("partial", [])


async def test_a_stuck_shadow_holds_up_no_real_run_and_takes_no_slot(db):
    entered, release = asyncio.Event(), asyncio.Event()

    async def stuck(ctx):
        entered.set()
        await release.wait()

    def team_of(run, label):
        return Team([Worker("w", run=run, concurrency=1)], db=db, version=label, max_running=1)

    async with Rollout(team_of(lambda ctx: "ok", "old"), team_of(stuck, "new")) as team:
        await team.run("first")
        await entered.wait()
        assert [run.output for run in await many(team, 3)] == ["ok"] * 3
        release.set()
    assert len(await shadows(team)) == 4


async def test_a_candidate_that_cannot_start_breaks_no_real_run(db, caplog):
    async def prepare():
        raise OSError("no index")

    broken = solo(db, escalate, version="new", prepare=prepare)
    async with Rollout(solo(db, lambda ctx: "ok"), broken) as team:
        assert (await team.run("hi")).output == "ok"
    assert "no index" in caplog.text


async def test_a_shadow_asks_its_own_model(db):
    def team_of(reply):
        return Team([Worker("w", "Answer.")], ScriptedModel([reply]), db=db, version=reply)

    async with Rollout(team_of("old"), team_of("new")) as team:
        run = await team.run("hi")
    assert (await shadows(team))[0].output == "new"
    assert (await team.review()).comparison.changed == [run.id]


def test_shadows_that_run_sync_left_are_caught_up_once(db):
    def build():
        return plain_pair(db, lambda ctx: 1, lambda ctx: 2)

    for n in range(3):
        build().run_sync(n)

    async def later():
        async with build() as team:
            await team.catch_up()
            return await team.catch_up(), [(s.status, s.output) for s in await shadows(team)]

    assert asyncio.run(later()) == (0, [("done", 2)] * 3)


async def test_a_user_stays_on_one_side_of_a_canary_in_every_process(db, bank):
    sides = []
    for _ in range(2):
        async with pair(db, bank, stage="canary", share=0.5) as team:
            sides.append([(await team.run("hi", user=f"u{n}")).output for n in range(12)])
    assert sides[0] == sides[1] and set(sides[0]) == {"old", "new"}
    assert await shadows(team) == []


def test_a_share_is_kept_and_a_wider_one_loses_nobody():
    def chosen(share):
        state = RolloutState("team", "a", "b", [Change.to("canary", share)])
        return {n for n in range(10_000) if state.includes(f"user{n}")}

    assert 430 < len(chosen(0.05)) < 570
    assert chosen(0.05) < chosen(0.2)


async def test_a_run_stays_with_its_version_through_promotion_and_rollback(db, bank):
    async with pair(db, bank, 600, 700) as team:
        before = await team.run("refund", id="before")
        await team.promote(by="ana")
        after = await team.run("refund", id="after")
        assert (await team.approve(before.approvals[0].id, by="ops")).output == "old"
        elsewhere = Rollouts(Store(db).database)
        await elsewhere.move(await elsewhere.get(), "rolled_back", "bo")
        assert (await team.run("refund")).version == before.version
    async with pair(db, bank, 600, 700) as team:
        assert (await team.run("refund", id="after")).status == "waiting"
        await team.approve(after.approvals[0].id, by="ops", wait=False)
        assert (await team.wait("after")).output == "new"
        assert (await team.replay("after")).output == "new"
        assert [change.by for change in (await team.state()).changes] == ["", "ana", "bo"]
    assert bank.refunds == [(ORDER, 600), (ORDER, 700)]


async def test_an_orphan_is_recovered_by_the_version_that_began_it(db, bank):
    async with pair(db, bank) as team:
        services = team.candidate.services
        await services.begin(services.record_for(Task("hi", id="orphan")), hold=False)
        assert [run.output for run in await team.recover()] == ["new"]


async def test_the_candidates_runs_can_be_streamed_and_submitted(db, bank):
    async with pair(db, bank) as team:
        await team.promote(by="ana")
        events = [event async for event in team.stream("hi")]
        assert isinstance(events[0], StepStarted) and isinstance(events[-1], Finished)
        assert events[-1].run.output == "new"
        await team.submit("hi", id="later")
        await until(lambda: len(bank.refunds) == 2)
        assert (await team.wait("later")).output == "new"


@pytest.mark.parametrize("options", [{}, {"stage": "canary", "share": 0.5}])
async def test_a_worse_candidate_is_advised_against_and_left_to_a_person(db, options):
    async with plain_pair(db, lambda ctx: "ok", escalate, **options) as team:
        await many(team, 30)
    found = await team.review()
    assert (found.advice, found.comparison.verdict) == ("roll_back", "worse")
    assert "escalation" in found.reason
    assert (await team.state()).stage == options.get("stage", "shadow")


async def test_an_equal_candidate_goes_on_only_with_enough_runs(db, monkeypatch):
    monkeypatch.setattr("kingpost.evals.watching.review.ENOUGH", 10)
    async with plain_pair(db, lambda ctx: "ok", lambda ctx: "ok") as team:
        await many(team, 3)
        await team.catch_up()
        assert (await team.review()).advice == "wait"
        await many(team, 10)
        await team.catch_up()
        assert (await team.review()).advice == "canary"
        await team.canary("ana", 0.5)
        runs = (await many(team, 60))[10:]
        for run in runs:
            await report_outcome(team.store, run.id, "csat", 4)
        found, counts = await team.review(), Counter(run.version for run in runs)
    assert found.runs == (counts[team.current.version], counts[team.candidate.version])
    assert "outcome:csat" in [difference.metric for difference in found.comparison.differences]
    assert (found.advice, found.to_json()["stage"]) == ("promote", "canary")


async def test_mistakes_are_refused(db, bank):
    with pytest.raises(KingpostError, match="told apart"):
        Rollout(solo(db, escalate), solo(db, escalate))
    with pytest.raises(KingpostError, match="one name"):
        Rollout(solo(db, escalate), solo(db, escalate, name="other"))
    with pytest.raises(KingpostError, match="A person promotes"):
        pair(db, bank, stage="promoted")
    for share in (0, 5, float("nan"), "5%", 1):
        with pytest.raises(KingpostError, match="share|promotion"):  # noqa: RUF043
            pair(db, bank, stage="canary", share=share)
    with pytest.raises(KingpostError, match="who"):
        await pair(db, bank).promote(by=" ")


async def test_a_retry_stays_with_the_version_that_failed(db):
    async with plain_pair(db, lambda ctx: "old", escalate) as team:
        await team.promote(by="ana")
        run = await team.run("hi")
        await team.roll_back(by="ana")
        again = await team.retry(run.id)
    assert (again.status, again.version) == ("escalated", team.candidate.version)


async def test_a_server_that_drains_starts_no_run_of_the_candidate(db, bank):
    async with pair(db, bank) as team:
        await team.promote(by="ana")
        team.driver.draining = True
        assert (await team.wait((await team.submit("hi")).id)).status == "running"
    assert bank.refunds == []


async def test_a_run_that_the_candidate_cannot_take_is_named(db):
    def team_of(tag):
        return Team([Worker("w", tags={tag}, run=lambda ctx: "ok")], db=db)

    async with Rollout(team_of("refunds"), team_of("returns")) as team:
        await team.run("hi", id="T-1", needs={"refunds"})
        with pytest.raises(KingpostError, match=r'cannot take the run "T-1".*"refunds"'):
            await team.catch_up()
