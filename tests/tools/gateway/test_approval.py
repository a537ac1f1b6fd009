import asyncio
from contextlib import suppress

import pytest
from pydantic import BaseModel

from kingpost import Escalate, KingpostError, Plan, Rejected, Step, Team, Worker
from tests.shop import ORDER, over_500, paying, solo, until


@pytest.fixture
def team(db, bank):
    return solo(db, paying(), bank.refund(approval=over_500))


@pytest.fixture
async def waiting(team):
    return await team.run("x", id="T-1")


async def test_the_person_sees_the_exact_call_and_another_process_goes_on(db, bank, waiting):
    (ask,) = waiting.approvals
    assert (waiting.status, ask.kind, bank.refunds) == ("waiting", "call", [])
    assert ask.summary == f'Allow refund(order_id="{ORDER}", cents=1200)?'
    assert ask.deadline - ask.created == pytest.approx(7200)
    run = await solo(db, paying(), bank.refund(approval=over_500)).approve(ask.id, by="ops")
    assert (run.status, run.approvals, bank.refunds) == ("done", [], [(ORDER, 1200)])


async def test_rejected_refund_moves_no_money(team, bank, waiting):
    run = await team.reject(waiting.approvals[0].id, by="ops", reason="wrong order")
    assert (run.status, bank.refunds) == ("partial", [])
    assert "wrong order" in run.reason
    assert (await team.retry(run.id)).status == "partial"


async def test_an_edit_is_validated_and_then_made(team, bank, waiting):
    id = waiting.approvals[0].id
    with pytest.raises(KingpostError, match="cents"):
        await team.approve(id, by="ops", args={"cents": "lots"})
    run = await team.approve(id, by="ops", args={"cents": 600})
    assert (run.status, bank.refunds) == ("done", [(ORDER, 600)])


@pytest.mark.parametrize("edit", [True, False])
async def test_a_decision_binds_and_the_call_cannot_be_split(db, bank, edit):
    refused = []

    async def insist(ctx):
        for cents in (1200, 1200, 400):
            try:
                await paying(cents)(ctx)
            except Rejected:
                refused.append(cents)

    team = solo(db, insist, bank.refund(approval=over_500))
    id = (await team.run("x")).approvals[0].id
    run = await (team.approve(id, by="a", args={"cents": 9}) if edit else team.reject(id, by="a"))
    assert refused == [1200] * (1 if edit else 2)
    assert [ask.args["cents"] for ask in run.approvals] == [400]
    assert bank.refunds == [(ORDER, 9)] * edit


async def test_changing_the_rule_meanwhile_changes_nothing(db, bank, waiting):
    lenient = solo(db, paying(), bank.refund())
    assert (await lenient.run("x", id="T-1")).status == "waiting"
    await lenient.reject(waiting.approvals[0].id, by="ops")
    assert bank.refunds == []


@pytest.mark.parametrize("options", [{"risk": "irreversible"}, {"approval": lambda cents: 1 / 0}])
async def test_an_irreversible_call_or_a_broken_rule_asks(db, bank, options):
    assert (await solo(db, paying(1), bank.refund(**options)).run("x")).status == "waiting"


async def test_a_pause_cannot_be_swallowed(db, bank):
    async def careless(ctx):
        with suppress(Exception):
            await paying()(ctx)
        return "carried on"

    async def reckless(ctx):
        await asyncio.gather(paying()(ctx), return_exceptions=True)
        return "carried on"

    async def grouped(ctx):
        async with asyncio.TaskGroup() as group:
            group.create_task(paying()(ctx))
            group.create_task(paying(1)(ctx))

    for work in (careless, reckless, grouped):
        run = await solo(db, work, bank.refund(approval=over_500)).run("x")
        assert (run.status, len(run.approvals), run.doubts) == ("waiting", 1, [])


async def test_racing_decisions_have_one_winner(db, bank):
    teams = [solo(db, paying(), bank.refund(approval=True)) for _ in range(3)]
    for _ in range(5):
        bank.refunds.clear()
        id = (await teams[0].run("x")).approvals[0].id
        racers = (
            teams[0].approve(id, by="a"),
            teams[1].reject(id, by="b"),
            teams[2].approve(id, by="c"),
        )
        ends = await asyncio.gather(*racers, return_exceptions=True)
        (winner,) = [end for end in ends if not isinstance(end, KingpostError)]
        assert len(bank.refunds) == (winner.status == "done")


async def test_approvals_are_decided_in_any_order_while_other_branches_go_on(db, bank):
    release, told = asyncio.Event(), []

    async def work(ctx):
        return await (release.wait() if ctx.step.id == "slow" else paying(1, ctx.step.id)(ctx))

    plan = Plan([Step("a"), Step("b"), Step("slow")])
    make = lambda **more: solo(db, work, bank.refund(approval=True), plan=plan, **more)  # noqa: E731
    running = asyncio.create_task(make(on_approval=told.append).run("x"))
    await until(lambda: len(told) == 2)
    for ask in sorted(told, key=lambda ask: ask.step, reverse=True):
        await make().store.approvals.decide(ask, "approved", {"by": "ops"})
        await until(lambda: (ask.step, 1) in bank.refunds)  # noqa: B023
    assert not running.done()
    release.set()
    assert (await running).status == "done"


async def test_the_hook_may_decide_or_break(db, bank):
    async def approve(ask):
        await team.approve(ask.id, by="bot")
        raise RuntimeError("the hook's own trouble")

    async with solo(db, paying(), bank.refund(approval=True), on_approval=approve) as team:
        id = (await team.run("x")).id
    assert ((await team.get(id)).status, len(bank.refunds)) == ("done", 1)


async def test_a_deadline_holds_with_no_process_up(db, bank):
    async with solo(db, paying(), bank.refund(approval=True), approval_timeout=1) as team:
        first, second = await asyncio.gather(team.run("x"), team.run("y"))
    await asyncio.sleep(1)
    later = solo(db, paying(), bank.refund(approval=True))
    assert await later.approvals() == []
    if first.approvals:
        with pytest.raises(KingpostError, match="deadline"):
            await later.approve(first.approvals[0].id, by="ops")
    for run in (await later.store.runs.get(first.id), await later.get(second.id)):
        assert (run.status, run.advice[0]["args"]["cents"]) == ("partial", 1200)
        assert run.output == {"advice": run.advice}
    assert bank.refunds == []
    assert (await later.retry(first.id)).status == "waiting"


async def test_a_live_process_acts_on_a_deadline_by_itself(db, bank):
    async with solo(db, paying(), bank.refund(approval=True), approval_timeout=0.3) as team:
        id = (await team.run("x")).id

        async def ended():
            return (await team.store.runs.record(id)).status == "partial"

        await until(ended)


async def test_a_private_read_waits_too(db, bank):
    async def read(ctx):
        return await ctx.call("lookup_order", order_id=ORDER)

    team = solo(db, read, bank.lookup(approval=lambda: "Private data."))
    run = await team.run("x")
    assert (run.approvals[0].reason, bank.lookups) == ("Private data.", 0)
    assert (await team.approve(run.approvals[0].id, by="ops")).output["cents"] == 1200


async def test_an_answer_is_reviewed_before_it_goes_out(db):
    class Reply(BaseModel):
        text: str

    async def promise(ctx):
        return {"text": "It arrives tomorrow."}

    worker = Worker("w", run=promise, output=Reply, review=lambda reply: "tomorrow" in reply.text)
    team = Team([worker], db=db)
    run = await team.run("x")
    (ask,) = run.approvals
    assert (ask.kind, ask.draft, run.output) == ("review", {"text": "It arrives tomorrow."}, None)
    with pytest.raises(KingpostError, match="text"):
        await team.approve(ask.id, by="ops", args={"txt": "Soon."})
    assert (await team.approve(ask.id, by="ops", args={"text": "Soon."})).output == {
        "text": "Soon."
    }


async def test_values_stay_the_same_across_a_question(db):
    seen = []

    async def work(ctx):
        seen.append((ctx.now(), ctx.random(), ctx.uuid(), await ctx.once("n", lambda: len(seen))))
        return await ctx.ask("Which order?")

    team = solo(db, work)
    run = await team.answer((await team.run("x")).approvals[0].id, ORDER, by="customer")
    assert (run.output, seen[0]) == (ORDER, seen[1])


async def test_an_interim_result_is_the_output_only_while_the_run_waits(db, bank):
    async def work(ctx):
        return "We are on it." if ctx.step.interim else await paying()(ctx)

    plan = Plan([Step("pay"), Step("hold", interim=True)])
    team = solo(db, work, bank.refund(approval=True), plan=plan)
    run = await team.get((await team.run("x")).id)
    assert (run.status, run.output) == ("waiting", "We are on it.")
    assert (await team.approve(run.approvals[0].id, by="ops")).output == {"refunded": 1200}


async def test_nothing_overtakes_a_call_that_waits(db, bank):
    async def work(ctx):
        try:
            await paying(900)(ctx)
        finally:
            await paying(1)(ctx)

    team = solo(db, work, bank.refund(approval=over_500))
    await team.approve((await team.run("x")).approvals[0].id, by="ops")
    assert [cents for _, cents in bank.refunds] == [900, 1]


async def test_a_question_asked_again_waits_for_another_answer(db):
    async def work(ctx):
        while not (answer := await ctx.ask("Which order?")).startswith("ORD"):
            pass
        return answer

    team = solo(db, work)
    run = await team.run("x")
    for answer in ("that one", ORDER):
        run = await team.answer(run.approvals[0].id, answer, by="customer")
    assert run.output == ORDER


async def test_an_approved_item_goes_on_though_its_source_lost_another(db, bank):
    async def work(ctx):
        if ctx.step.id == "pay":
            return await paying(1, ctx.item)(ctx)
        if ctx.item == "B":
            raise Escalate("B is odd.")
        return ctx.item

    plan = Plan([Step("check", each="input"), Step("pay", after="check", each="check")])
    team = solo(db, work, bank.refund(approval=True), plan=plan)
    for ask in (await team.run([*"ABC"])).approvals:
        run = await team.approve(ask.id, by="ops")
    assert (run.status, sorted(bank.refunds)) == ("escalated", [("A", 1), ("C", 1)])


async def test_a_step_that_did_without_an_expired_call_asks_again_on_retry(db, bank):
    async def work(ctx):
        with suppress(Rejected):
            await paying()(ctx)

    team = solo(db, work, bank.refund(approval=True), approval_timeout=0.05)
    id = (await team.run("x")).id
    await asyncio.sleep(0.1)
    run = await team.wait(id)
    again = await team.replay(id)
    assert (again.status, again.output["advice"][0]["args"]) == ("partial", run.advice[0]["args"])
    assert (await solo(db, work, bank.refund(approval=True)).retry(id)).status == "waiting"


def test_the_approver_is_told_even_if_the_program_ends_at_once(db, bank):
    told = []

    async def tell(ask):
        await asyncio.sleep(0.1)
        told.append(ask)

    run = asyncio.run(solo(db, paying(), bank.refund(approval=True), on_approval=tell).run("x"))
    assert told == list(run.approvals)
