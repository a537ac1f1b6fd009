"""What was decided stands when a run goes on, and a run ends `done` only if it is."""

import asyncio
import itertools
import subprocess
import sys
from contextlib import suppress
from uuid import uuid4

import pytest

from kingpost import KingpostError, Plan, Rejected, Step, Team, ToolError, Worker, tool
from tests.shop import ORDER, failing, over_500, paying, solo, until


async def test_each_when_and_args_are_worked_out_once(db, bank):
    turn = itertools.count()
    step = Step(
        "pay",
        each=lambda: ["A", "B", "C"][:: -1 if next(turn) else 1],
        when=lambda: next(turn) < 4,
        args={"cents": lambda item: (900 if item == "A" else 100) + next(turn)},
    )

    async def work(ctx):
        await ctx.call("refund", order_id=ctx.item, cents=ctx.args["cents"])

    team = solo(db, work, bank.refund(approval=over_500), plan=Plan([step]))
    (ask,) = (await team.run("x")).approvals
    run = await team.approve(ask.id, by="ops")
    assert (run.status, sorted(order for order, _ in bank.refunds)) == ("done", [*"ABC"])
    assert ("A", ask.args["cents"]) in bank.refunds


@pytest.mark.parametrize("kind", ["call", "question"])
async def test_a_step_that_keeps_asking_for_something_new_is_stopped(db, bank, kind):
    async def work(ctx):
        id = uuid4().hex
        await (ctx.call("refund", order_id=id, cents=1) if kind == "call" else ctx.ask(id))

    team = solo(db, work, bank.refund(approval=True))
    run = await team.run("x")
    for _ in range(2):
        id = run.approvals[0].id
        run = await (team.approve(id, by="a") if kind == "call" else team.answer(id, 1, by="a"))
    assert (run.status, bank.refunds, "ctx.uuid()" in run.reason) == ("escalated", [], True)


async def test_a_run_says_why_an_approved_call_was_not_made(db, bank):
    wanted = iter([True, False, True])

    async def forgets(ctx):
        return next(wanted) and await paying()(ctx)

    team = solo(db, forgets, bank.refund(approval=True))
    run = await team.approve((await team.run("x")).approvals[0].id, by="ops")
    assert run.status == "partial" and "was approved, and did not happen" in run.reason
    assert ((await team.retry(run.id)).status, bank.refunds) == ("done", [(ORDER, 1200)])


async def test_an_approved_call_that_was_turned_away_is_not_done(db, bank):
    async def shrugs(ctx):
        try:
            await paying()(ctx)
        except ToolError:
            return "fine"

    team = solo(db, shrugs, bank.refund(failing(1, ToolError("Card closed.")), approval=True))
    run = await team.approve((await team.run("x")).approvals[0].id, by="ops")
    assert run.status == "partial" and "Card closed." in run.reason


async def test_a_rejection_binds_at_once_in_another_process(db, bank):
    go = asyncio.Event()

    async def work(ctx):
        if ctx.step.id == "small":
            await go.wait()
        await paying(900 if ctx.step.id == "big" else 450)(ctx)

    options = {"plan": Plan([Step("big"), Step("small")])}
    here, there = (solo(db, work, bank.refund(approval=over_500), **options) for _ in range(2))
    running = asyncio.create_task(here.run("x"))
    (ask,) = await until(there.approvals)
    await there.reject(ask.id, by="ops", wait=False)
    go.set()
    run = await running
    assert ([ask.args["cents"] for ask in run.approvals], bank.refunds) == ([450], [])


def fragile_team(db, mood):
    @tool(risk="write", approval=True)
    def refund():
        """Pay."""

    async def work(ctx):
        if ctx.input == "expires":
            with pytest.raises(Rejected):
                await ctx.call(refund)
        if ctx.input == "bystander":
            await asyncio.sleep(0.5)
        elif mood == "dies":
            await asyncio.sleep(0.1)
            __import__("os")._exit(9)

    return solo(db, work, refund, approval_timeout=0.2)


def live(db, *inputs):
    script = f"""
import asyncio
from tests.runtime.test_resuming import fragile_team
async def main(team):
    await asyncio.gather(team.recover(), *(team.run(x, id=x) for x in {inputs}))
    await asyncio.sleep(20 * ("expires" in {inputs}))
asyncio.run(main(fragile_team({db!r}, "dies")))"""
    return subprocess.run([sys.executable, "-c", script], check=False).returncode


async def test_a_run_that_kills_its_process_is_set_aside_and_its_neighbours_are_not(db):
    exits = [live(db, "poison", "bystander"), live(db), live(db), live(db)]
    team = fragile_team(db, "well")
    poison, bystander = await team.get("poison"), await team.get("bystander")
    assert (exits, poison.status, bystander.status) == ([9, 9, 9, 0], "escalated", "done")
    assert (await team.retry("poison")).status == "done"


async def test_a_crash_after_an_expiry_does_not_leave_the_run_waiting_for_nobody(db):
    assert live(db, "expires") == 9
    assert [run.status for run in await fragile_team(db, "well").recover()] == ["partial"]


async def test_an_inner_team_pays_once_whatever_becomes_of_the_outer_step(db, bank):
    inner = solo(db, paying(), bank.refund(), name="billing")

    async def delegate(ctx):
        paid = (await inner.run("x")).output
        await ctx.ask("More?")
        return paid

    outer = Team([Worker("desk", run=delegate)], db=db)
    run = await outer.answer((await outer.run("x")).approvals[0].id, "no", by="ops")
    others = [await outer.replay(run.id), await outer.replay(run.id, live=True)]
    assert [each.mode for each in others] == ["replay", "fork"]
    assert (run.status, bank.refunds) == ("done", [(ORDER, 1200)])


async def test_a_simulated_run_cannot_decide_for_a_real_one(db, bank):
    inner = solo(db, paying(), bank.refund(approval=True), name="billing")
    (ask,) = (await inner.run("x")).approvals

    async def approves(ctx):
        if ctx.simulated:
            with pytest.raises(KingpostError, match="is real"):
                await inner.approve(ask.id, by="desk")

    outer = Team([Worker("desk", run=approves)], db=db)
    fork = await outer.replay((await outer.run("x")).id, live=True)
    assert (fork.status, bank.refunds) == ("done", [])


@pytest.mark.parametrize(("refusal", "status"), [("expiry", "done"), ("rejection", "partial")])
async def test_a_retry_after_a_cancellation_does_not_forget_a_refused_call(
    db, bank, refusal, status
):
    async def work(ctx):
        with suppress(Rejected):
            await paying()(ctx)
        await ctx.ask("More?")

    refund = bank.refund(approval=True)
    first = solo(db, work, refund, approval_timeout=0.5 if refusal == "expiry" else None)
    async with first:
        run = await first.run("x")
    team = solo(db, work, refund)
    if refusal == "rejection":
        await team.reject(run.approvals[0].id, by="ops")
    await asyncio.sleep(0.5)
    await team.cancel((await team.wait(run.id)).id)
    run = await team.retry(run.id)
    while run.approvals:
        (ask,) = run.approvals
        run = await (team.approve(ask.id, "a") if ask.tool else team.answer(ask.id, "no", "a"))
    assert (run.status, len(bank.refunds)) == (status, status == "done")
