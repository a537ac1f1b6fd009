import asyncio
from decimal import Decimal
from uuid import uuid4

import pytest
from pydantic import BaseModel, Field

from kingpost import Plan, Step, Team, Worker, tool
from kingpost.testing import ScriptedModel, call
from tests.shop import failing, solo


class Money(BaseModel):
    amount: Decimal


def tools_of(made, then=None, **options):
    def declare(name):
        @tool(risk="write", name=name, description="Act.", **options)
        async def act(order_id: str, money: Money | None = None, note: str = ""):
            made.append(name)
            if then:
                await then()

        return act

    return [declare(name) for name in ("refund", "hold", "release", "lock", "unlock", "comment")]


PAY = {"order_id": "A1001", "money": {"amount": 450}}
BARE = {"order_id": "A1001"}
REQUEST = "Orders A1001 (or a-1001) and A1002 cost 450 and 401."


async def by_code(db, calls):
    async def work(ctx):
        for name, args in calls:
            await ctx.call(name, **args)

    made = []
    return await solo(db, work, *tools_of(made)).run("x"), made


async def by_model(db, calls):
    made, replies = [], iter([call(name, **args) for name, args in calls])
    model = ScriptedModel(lambda _: next(replies, "Thank you."))
    run = await Team([Worker("w", tools=tools_of(made))], model=model, db=db).run(REQUEST)
    return run, made


@pytest.mark.parametrize("by", [by_code, by_model])
async def test_lock_unlock_lock_is_three_writes(db, by):
    run, made = await by(db, [("lock", BARE), ("unlock", BARE), ("lock", BARE), ("lock", BARE)])
    assert (run.status, made) == ("done", ["lock", "unlock", "lock"])
    assert len({effect.key for effect in run.effects}) == 3


async def test_code_may_hold_an_amount_again_once_it_was_released(db):
    run, made = await by_code(db, [("hold", PAY), ("release", PAY), ("hold", PAY)])
    assert (run.status, made) == ("done", ["hold", "release", "hold"])


@pytest.mark.parametrize("by", [by_code, by_model])
async def test_a_comment_between_two_equal_payments_does_not_make_the_second_new(db, by):
    run, made = await by(db, [("refund", PAY), ("comment", BARE), ("refund", PAY)])
    assert (run.status, made) == ("waiting", ["refund", "comment"])


@pytest.mark.parametrize("by", [by_code, by_model])
async def test_a_write_to_another_target_does_not_come_between(db, by):
    other = {**PAY, "order_id": "A1002"}
    run, made = await by(db, [("refund", PAY), ("refund", other), ("refund", PAY)])
    assert (run.status, made) == ("done", ["refund"] * 2)


@pytest.mark.parametrize(
    "change", [{"order_id": "a-1001"}, {"note": "Damaged."}, {"money": {"amount": 401}}]
)
async def test_a_models_second_write_to_a_target_is_not_made_unasked(db, change):
    _, made = await by_model(db, [("refund", PAY), ("refund", PAY | change)])
    assert made == ["refund"]


async def test_a_later_attempt_meets_each_of_its_earlier_writes_in_turn(db):
    made, crash = [], failing(1, RuntimeError())

    async def work(ctx):
        for name in ("lock", "unlock", "lock"):
            await ctx.call(name, **BARE)
        await crash()

    run = await solo(db, work, *tools_of(made)).run("x")
    assert (run.status, made) == ("done", ["lock", "unlock", "lock"])


def two_steps(db, made, second, after=(), **options):
    def reply(messages):
        if messages[-1]["role"] == "tool":
            return "Thank you."
        return call("refund", **(second if "second" in messages[1]["content"] else PAY))

    plan = Plan([Step("a", "first"), Step("b", "second", after=after)])
    worker = Worker("w", tools=tools_of(made, **options))
    return Team([worker], model=ScriptedModel(reply), plan=plan, db=db)


@pytest.mark.parametrize("after", [(), ("a",)])
@pytest.mark.parametrize(("second", "status"), [(PAY, "done"), (PAY | {"note": "x"}, "waiting")])
async def test_another_step_does_not_pay_again(db, after, second, status):
    team = two_steps(db, made := [], second, after, then=lambda: asyncio.sleep(0.05))
    assert ((await team.run(REQUEST)).status, made) == (status, ["refund"])


async def test_two_steps_that_wait_for_one_doubt_both_go_on(db):
    team = two_steps(db, made := [], PAY, then=failing(1, TimeoutError()))
    (doubt,) = (await team.run(REQUEST)).approvals
    run = await team.answer(doubt.id, True, by="ops")
    assert (run.status, made) == ("done", ["refund"])


async def test_a_step_cannot_slip_in_under_a_request_that_waits(db):
    small = {**PAY, "money": {"amount": 401}}
    team = two_steps(db, made := [], small, approval=lambda money: money.amount > 420)
    run = await team.run(REQUEST)
    assert len(made) + len(run.approvals) == 2
    assert "as well" in run.approvals[-1].reason or "already made" in run.approvals[-1].reason


async def test_a_row_is_not_paid_again_for_a_new_note(db):
    async def work(ctx):
        await ctx.call("refund", **PAY, note=ctx.input)

    team = solo(db, work, *tools_of(made := []))
    runs = [await team.run(note, row="T-1") for note in ("Open.", "Closed.")]
    assert ([run.status for run in runs], made) == (["done", "waiting"], ["refund"])


async def test_a_row_is_not_paid_again_for_a_corrected_amount(db):
    async def work(ctx):
        await ctx.call("refund", order_id="A1001", money={"amount": ctx.input})

    team = solo(db, work, *tools_of(made := []))
    runs = [await team.run(cents, row="T-1") for cents in (1250, 1520)]
    assert ([run.status for run in runs], made) == (["done", "waiting"], ["refund"])


async def test_the_same_write_for_the_same_row_goes_to_a_person(db):
    async def work(ctx):
        await ctx.call("refund", **PAY)

    team = solo(db, work, *tools_of(made := []))
    first, again, other = [await team.run(n, row=row) for n, row in enumerate("aab")]
    assert (first.status, again.status, other.status) == ("done", "waiting", "done")
    assert first.id in again.approvals[0].reason
    assert (await team.approve(again.approvals[0].id, by="ops")).status == "done"
    assert len(made) == 3


async def test_an_id_that_a_default_draws_needs_no_source_and_makes_no_new_target(db):
    paid = []

    class Refund(BaseModel):
        cents: int
        request_id: str = Field(default_factory=lambda: uuid4().hex)

    @tool(risk="write")
    def refund(order_id: str, what: Refund):
        """Pay."""
        paid.append(what.cents)

    calls = [call("refund", order_id="A1001", what={"cents": cents}) for cents in (450, 401)]
    team = Team([Worker("w", tools=[refund])], model=ScriptedModel(calls), db=db)
    assert ((await team.run(REQUEST)).status, paid) == ("waiting", [450])


async def test_a_payments_receipt_is_not_a_new_target(db):
    paid = []

    @tool(risk="write")
    def refund(order_id: str, cents: int):
        """Return money."""
        paid.append(order_id)
        return {"refund_id": "RF-1001", "cents": cents}

    model = ScriptedModel([call("refund", order_id=id, cents=450) for id in ("A1001", "RF-1001")])
    run = await Team([Worker("w", tools=[refund])], model=model, db=db).run(REQUEST)
    assert (run.status, paid) == ("waiting", ["A1001"])


@pytest.mark.parametrize(("edit", "status"), [(None, "done"), ({"note": "x"}, "partial")])
async def test_two_steps_that_propose_one_call_make_one_request(db, edit, status):
    team = two_steps(db, made := [], PAY, approval=True)
    (ask,) = (await team.run(REQUEST)).approvals
    run = await team.approve(ask.id, by="ops", args=edit)
    assert (run.status, made) == (status, ["refund"])
    assert (await team.replay(run.id)).status == status
