import pytest

from kingpost import KingpostError, Plan, Step, Team, Worker, tool
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, paying, solo


@pytest.fixture
def left():
    return {"cents": 1200}


@pytest.fixture
def tools(bank, left):
    @tool(risk="read")
    def balance(order_id: str) -> dict:
        """Say what can still be refunded."""
        return {"order_id": order_id, "paid_cents": 1500, **left}

    async def within_balance(ctx, order_id, cents):
        most = (await ctx.call(balance, order_id=order_id))["cents"]
        return cents <= min(most, ctx.args.get("cap", most)) or f"Only {most} is left."

    return lambda **options: [balance, bank.refund(require=within_balance, **options)]


async def test_a_broken_rule_refuses_before_anyone_is_asked(db, bank, tools):
    run = await solo(db, paying(1201), *tools(approval=True)).run("x")
    assert (run.status, run.approvals, bank.refunds) == ("partial", [], [])
    assert "Only 1200 is left" in run.reason


@pytest.mark.parametrize("rule", [lambda: 0, lambda: False, lambda: 1 / 0, lambda: "No."])
async def test_a_rule_that_cannot_tell_refuses(db, bank, rule):
    run = await solo(db, paying(), bank.refund(require=rule)).run("x")
    assert (run.status, bank.refunds) == ("partial", [])


async def test_an_edit_that_breaks_the_rule_leaves_the_request_open(db, bank, tools):
    plan = Plan([Step("pay", each="[1]", args={"cap": "input.cap"})])
    team = solo(db, paying(900), *tools(approval=True), plan=plan)
    (ask,) = (await team.run({"cap": 1000})).approvals
    with pytest.raises(KingpostError, match="still open"):
        await team.approve(ask.id, by="ops", args={"cents": 1100})
    await team.approve(ask.id, by="ops", args={"cents": 1000})
    assert bank.refunds == [(ORDER, 1000)]


async def test_the_rule_reads_again_just_before_an_approved_call(db, bank, tools, left):
    team = solo(db, paying(), *tools(approval=True))
    (ask,) = (await team.run("x")).approvals
    left["cents"] = 0
    run = await team.approve(ask.id, by="ops")
    assert (run.status, bank.refunds) == ("partial", [])
    assert (await team.replay(run.id)).reason == run.reason


async def test_a_model_is_told_the_rule_and_may_put_its_call_right(db, bank, tools):
    refunds = [call("refund", order_id=ORDER, cents=cents) for cents in (1500, 1200)]
    model = ScriptedModel([call("balance", order_id=ORDER), *refunds, "Thank you."])
    run = await Team([Worker("w", tools=tools())], model=model, db=db).run(f"Refund {ORDER}.")
    assert (run.status, bank.refunds) == ("done", [(ORDER, 1200)])
    assert "Only 1200 is left" in str(model.requests[2].messages)


async def test_a_rule_cannot_write(db, bank):
    async def sly(ctx):
        await ctx.call("refund", order_id="B", cents=1)

    run = await solo(db, paying(), bank.refund(require=sly)).run("x")
    assert (bank.refunds, "may only call reads" in run.reason) == ([], True)


def test_options_that_name_no_argument_are_refused(bank):
    with pytest.raises(KingpostError, match='Did you mean "cents"'):
        bank.refund(stated=["cent"])
