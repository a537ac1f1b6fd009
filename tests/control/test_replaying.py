import asyncio
import re

import pytest

from kingpost import KingpostError, Plan, Step, Team, Worker
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, paying, solo


def shop(db, bank, script, instructions="Find it.", pay=None, approval=True):
    async def refund_it(ctx):
        return await paying(order_id=ctx.results["find"].split()[-1])(ctx)

    clerk = Worker("clerk", instructions, tags="find", tools=[bank.lookup()])
    cashier = Worker(
        "cashier", tags="pay", tools=[bank.refund(approval=approval)], run=pay or refund_it
    )
    plan = Plan.pipeline("find", "pay")
    return Team([clerk, cashier], model=ScriptedModel(script), plan=plan, db=db)


@pytest.fixture
async def done(db, bank):
    team = shop(db, bank, [call("lookup_order", order_id=ORDER), f"It is {ORDER}"])
    run = await team.approve((await team.run(f"Refund {ORDER}")).approvals[0].id, by="ops")
    events = await team.store.runs.events(run.id)
    yield run
    assert (len(bank.refunds), await team.store.runs.events(run.id)) == (1, events)
    assert await team.get(run.id) == run


async def test_a_replay_from_any_checkpoint_is_offline_and_identical(db, bank, done):
    team = shop(db, bank, [])
    history = await team.history(done.id)
    assert [c.changed["results"] for c in history if c.changed.get("results")] == [
        {"find": f"It is {ORDER}"},
        {"pay": {"refunded": 1200}},
    ]
    for checkpoint in [None, *(c.id for c in history)]:
        again = await team.replay(done.id, checkpoint)
        assert (again.status, again.results, again.parent) == ("done", done.results, done.id)
        assert (again.effects, len(again.simulated), again.usage.tokens) == ([], 1, 0)
    assert bank.lookups == 1
    with pytest.raises(KingpostError, match="no checkpoint"):
        await team.replay(done.id, "nope")


async def skips_it(ctx):
    return {"refunded": 1200}


async def reports_otherwise(ctx):
    return [await paying()(ctx)]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"instructions": "Find them."}, 'step "find".*another system message'),
        ({"pay": paying(5)}, 'step "pay".*cents=5.*recording has.*cents=1200'),
        ({"pay": skips_it}, "before the call refund"),
        ({"pay": reports_otherwise}, "ends with the result"),
    ],
)
async def test_a_replay_names_the_first_difference(db, bank, done, change, named):
    again = await shop(db, bank, [], **change).replay(done.id)
    assert again.status == "failed" and re.search(named, again.reason), again.reason


async def test_a_fork_takes_edited_state_or_another_prompt(db, bank, done):
    team = shop(db, bank, [f"Surely {ORDER}"], approval=False)
    edited = await team.replay(done.id, state={"results": {"find": "It is X9"}})
    assert (edited.mode, edited.simulated[0].args["order_id"]) == ("fork", "X9")
    reworded = await team.replay(done.id, prompts={"clerk": "Guess."})
    assert (reworded.status, reworded.results["find"]) == ("done", f"Surely {ORDER}")


async def test_a_parallel_run_with_failures_replays(db, bank):
    async def work(ctx):
        await asyncio.sleep(ctx.random() / 100)
        await paying(ctx.item, f"O{ctx.item}")(ctx)
        return 12 // ctx.item

    plan = Plan([Step("each", each="input", soft=True)])
    team = solo(db, work, bank.refund(), plan=plan)
    run = await team.run(list(range(12)))
    again = await team.replay(run.id)
    assert (again.status, again.output, len(bank.refunds)) == ("partial", run.output, 12)


async def test_a_replay_notices_a_step_that_is_now_skipped(db, bank):
    def team(wanted):
        return solo(db, paying(), bank.refund(), plan=Plan([Step("pay", when=lambda: wanted)]))

    again = await team(False).replay((await team(True).run("x")).id)
    assert again.status == "failed" and "skipped today" in again.reason


async def test_a_run_that_has_not_ended_replays_as_far_as_it_went(db, bank):
    plan = Plan([Step("pay"), Step("then", after="pay")])
    team = solo(db, paying(), bank.refund(approval=True), plan=plan)
    run = await team.run("x")
    other = solo(db, paying(5), bank.refund(approval=True), plan=plan)
    assert "differs" in (await other.replay(run.id)).reason
    assert "has not ended" in (await team.replay(run.id)).reason
    await team.cancel(run.id)
    assert "was cancelled" in (await team.replay(run.id)).reason
