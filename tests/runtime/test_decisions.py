import asyncio
import random
import time

import pytest
from langgraph.types import Command

from kingpost import KingpostError, Plan, Rejected, Step, Team, Worker
from kingpost.core.errors import Conflict, NotAllowed
from kingpost.store.tokens import Tokens
from tests.shop import ORDER, failing, kinds, over_500, paying, solo


@pytest.fixture
async def team(db, bank):
    async with solo(db, paying(), bank.refund(approvers=2)) as team:
        yield team


@pytest.fixture
async def id(team):
    return (await team.run("x", id="T-1", user="carl", by="clerk")).approvals[0].id


async def test_two_different_people_have_to_approve(team, bank, id):
    run = await team.approve(id, by="ann")
    assert (run.status, run.approvals[0].signed, bank.refunds) == ("waiting", ("ann",), [])
    assert list(await team.approvals()) == list(run.approvals)
    for same in ("ann", " Ann", "ａｎｎ"):
        with pytest.raises(Conflict, match="already approved"):
            await team.approve(id, by=same)
    with pytest.raises(Conflict, match="already approved"):
        await team.approve(id, by="ann", args={"cents": 1200})
    run = await team.approve(id, by="bob")
    assert (run.status, bank.refunds) == ("done", [(ORDER, 1200)])
    assert (await kinds(team, run, "decision"))[0].signed == ["ann", "bob"]
    assert (await team.replay(run.id)).status == "done"


async def test_an_edit_starts_the_count_again_and_the_next_edit_builds_on_it(team, bank, id):
    await team.approve(id, by="ann")
    (ask,) = (await team.approve(id, by="bob", args={"cents": 700})).approvals
    assert (ask.id, ask.signed, ask.revision, ask.args["cents"]) == (id, ("bob",), 1, 700)
    with pytest.raises(Conflict, match="cents=700"):
        await team.approve(id, by="ann", revision=0)
    (ask,) = (await team.approve(id, by="ann", args={"order_id": "B2"})).approvals
    assert (ask.signed, bank.refunds) == (("ann",), [])
    assert (await team.approve(id, by="bob", revision=2)).status == "done"
    assert bank.refunds == [("B2", 700)]


async def test_one_rejection_outweighs_a_signature_and_the_asker_may_give_it(team, bank, id):
    await team.approve(id, by="ann", args={"cents": 700})
    assert ((await team.reject(id, by="carl")).status, bank.refunds) == ("partial", [])


async def test_a_signed_edit_that_expires_is_not_made(db, bank):
    async with solo(db, paying(), bank.refund(approvers=2, approval_timeout=3)) as team:
        (ask,) = (await team.run("x")).approvals
        await team.approve(ask.id, by="ann", args={"cents": 700})
        await asyncio.sleep(ask.deadline - time.time())
        assert ((await team.wait(ask.run)).status, bank.refunds) == ("partial", [])


async def test_an_edit_keeps_a_credential_out_of_the_request_and_in_the_call(db, bank):
    tools, secret = [bank.refund(approvers=2)], {"key": "s3cret-key"}
    cashier = Worker("cashier", run=paying(1, "s3cret-key"), tools=tools, credentials=secret)
    async with Team([cashier], db=db) as team:
        id = (await team.run("x")).approvals[0].id
        assert "s3cret" not in str((await team.approve(id, "ann", {"cents": 2})).approvals)
        await team.approve(id, "bob")
    assert bank.refunds == [("s3cret-key", 2)]


async def test_the_person_who_asked_cannot_approve(db, bank, team, id):
    for asker in ("carl", "CARL", "clerk"):
        with pytest.raises(NotAllowed, match="someone else"):
            await team.approve(id, by=asker)
    async with solo(db, paying(), bank.refund(approval=True), name="alone") as alone:
        (ask,) = (await alone.run("x", user="carl", by="clerk")).approvals
        with pytest.raises(NotAllowed):
            await alone.approve(ask.id, by="carl")
        assert (await alone.approve(ask.id, by="clerk")).status == "done"


async def test_a_rule_still_says_when_the_approvers_are_needed(db, bank):
    async with solo(db, paying(100), bank.refund(approvers=2, approval=over_500)) as team:
        assert (await team.run("x")).status == "done"


async def test_only_the_group_approves_a_call_or_settles_its_doubt(db, bank):
    async with solo(db, paying(), bank.refund(failing(1, OSError()), group="财务")) as team:
        tokens = Tokens(team.store.database)
        await tokens.create("ann", ["approve"], ["财务"])
        await tokens.create("bob", ["approve"], ["support"])
        await tokens.create("eve", ["view"], ["财务"])
        (ask,) = (await team.run("x")).approvals
        for outsider in ("bob", "eve", "nobody"):
            with pytest.raises(NotAllowed, match="财务"):
                await team.approve(ask.id, by=outsider)
        with pytest.raises(KingpostError, match="Give a list"):
            await team.approve(ask.id, by="bob", groups="非财务")
        (doubt,) = (await team.approve(ask.id, by="ann")).approvals
        with pytest.raises(NotAllowed):
            await team.answer(doubt.id, False, by="bob")
        assert (await team.answer(doubt.id, True, by="dee", groups=["财务"])).status == "done"


@pytest.mark.parametrize(
    "wrong", [{"approvers": 0}, {"approvers": "2"}, {"group": "a b"}, {"approval_timeout": 0}]
)
def test_a_wrong_declaration_is_refused(bank, wrong):
    with pytest.raises(KingpostError, match=next(iter(wrong))):
        bank.refund(**wrong)


async def race_to_sign(db, bank, seed):
    """Each team has its own connections and writer, as a process has."""
    dice = random.Random(seed)
    teams = [solo(db, paying(), bank.refund(approvers=2)) for _ in range(3)]
    for _ in range(5):
        bank.refunds.clear()
        id, saw = (await teams[0].run("x")).approvals[0].id, set()

        async def sign(name, cents, id=id, saw=saw):
            await asyncio.sleep(dice.random() / 20)
            team = dice.choice(teams)
            ask = await team.store.approvals.get(id)
            await team.approve(id, name, cents and {"cents": cents}, revision=ask.revision)
            saw.add((name, cents or ask.args["cents"]))

        tries = [sign(dice.choice("aabc"), dice.choice([None, None, 700, 9000])) for _ in range(6)]
        ends = await asyncio.gather(*tries, return_exceptions=True)
        assert all(end is None or isinstance(end, Conflict) for end in ends), ends
        ask = await teams[0].store.approvals.get(id)
        assert len(bank.refunds) == (ask.status == "approved") == (len(set(ask.signed)) == 2)
        assert all((name, cents) in saw for name in ask.signed for _, cents in bank.refunds)
        assert ask.status == "approved" or len(ask.signed) == 1
    for team in teams:
        await team.aclose()


async def test_in_a_race_only_what_two_people_saw_is_paid(db, bank):
    await race_to_sign(db, bank, seed=1)


async def test_signatures_at_the_same_moment_both_count(team, bank, id):
    await asyncio.gather(team.approve(id, by="ann"), team.approve(id, by="bob"))
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_resumed_graph_counts_signatures_too(team, bank):
    thread = {"configurable": {"thread_id": "t"}}

    async def resume(answer):
        state = await team.graph.ainvoke(Command(resume=answer), thread)
        return state["__interrupt__"][0].value if "__interrupt__" in state else state

    await team.graph.ainvoke({"input": "x", "user": "carl"}, thread)
    assert '"by"' in (await resume("approve"))["mistake"]
    assert "someone else" in (await resume({"action": "approve", "by": "carl"}))["mistake"]
    (shown,) = (await resume({"action": "approve", "by": "ann", "args": {"cents": 7}}))["approvals"]
    assert (shown["signed"], shown["revision"], shown["args"]["cents"]) == (["ann"], 1, 7)
    assert "cents=7" in (await resume({"action": "approve", "by": "bob"}))["mistake"]
    assert (await resume({"action": "approve", "by": "bob", "revision": 1}))["status"] == "done"
    assert bank.refunds == [(ORDER, 7)]


async def test_a_question_tells_who_answered(db):
    async def work(ctx):
        reply = await ctx.ask("Which order?", full=True)
        return [reply.value, reply.by]

    async with solo(db, work) as team:
        (ask,) = (await team.run("x", user="carl")).approvals
        run = await team.answer(ask.id, "A1", by="carl")
        assert run.output == (await team.replay(run.id)).output == ["A1", "carl"]


async def test_a_later_request_with_an_earlier_deadline_expires_first(db, bank):
    expired = asyncio.Event()

    async def work(ctx):
        if ctx.step.id == "pay":
            return await paying()(ctx)
        await asyncio.sleep(0.1)
        try:
            await ctx.ask("Still there?", timeout=0.3)
        except Rejected:
            expired.set()

    plan = Plan([Step("pay"), Step("ask")])
    refund = bank.refund(approval=True, approval_timeout=86_400)
    async with solo(db, work, refund, plan=plan) as team:
        await team.run("x")
        await asyncio.wait_for(expired.wait(), 30)
        (ask,) = await team.approvals()
    assert ask.deadline - ask.created == pytest.approx(86_400)


async def test_who_cancelled_and_who_retried_is_recorded(team, id):
    assert (await team.cancel("T-1", by="ann")).reason == "Cancelled by ann."
    await team.retry("T-1", by="bob")
    run = await team.cancel("T-1")
    assert [event.by for event in await kinds(team, run, "end")] == ["ann", None]
    assert [event.by for event in await kinds(team, run, "retry")] == ["bob"]


async def test_the_process_that_holds_a_run_learns_who_cancelled_it(db):
    began = asyncio.Event()

    async def work(ctx):
        began.set()
        await asyncio.Future()

    async with solo(db, work) as team, solo(db, work) as other:
        run = await team.submit("x")
        await began.wait()
        assert (await other.cancel(run.id, "ann")).reason == "Cancelled by ann."
