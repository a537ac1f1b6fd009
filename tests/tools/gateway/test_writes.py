import asyncio
import sqlite3
import time
from decimal import Decimal
from uuid import UUID, uuid4

import pytest
from pydantic import BaseModel, Field

from kingpost import KingpostError, Plan, Rejected, Step, Team, ToolError, Worker, tool
from kingpost.tools import threads
from tests.shop import ORDER, failing, kinds, paying, solo, until


async def test_the_same_write_twice_gets_the_first_result(db, bank):
    async def pay(ctx):
        again = [ctx.call("refund", order_id=ORDER, cents=c) for c in (1200, "1200", 1200.0)]
        return await asyncio.gather(*again)

    run = await solo(db, pay, bank.refund()).run("x")
    assert run.output == [{"refunded": 1200}] * 3
    assert bank.refunds == [(ORDER, 1200)]
    assert [(e.tool, e.args["cents"], e.key) for e in run.effects] == [
        ("refund", 1200, bank.keys[0])
    ]


async def test_a_tool_that_may_repeat_says_so(db, bank):
    async def pay(ctx):
        return [await paying()(ctx) for _ in range(2)]

    await solo(db, pay, bank.refund(repeatable=True)).run("x")
    assert len(bank.refunds) == len(set(bank.keys)) == 2


async def test_the_intent_is_committed_and_synced_before_the_call(db, bank):
    seen = []

    async def look():
        with sqlite3.connect(db) as other:
            seen.extend(kind for (kind,) in other.execute("select kind from events"))

    team = solo(db, paying(), bank.refund(then=look))
    await team.run("x")
    assert seen[-1] == "intent"
    sync = await team.store.database.write(
        lambda c: c.exec_driver_sql("PRAGMA synchronous").scalar()
    )
    assert sync == 2


async def test_a_later_attempt_inherits_the_write(db, bank):
    crash = failing(1, RuntimeError("after paying"))

    async def pay(ctx):
        result = await paying()(ctx)
        await crash()
        return result

    run = await solo(db, pay, bank.refund()).run("x")
    assert (run.status, bank.refunds) == ("done", [(ORDER, 1200)])


async def test_a_later_attempt_with_other_arguments_asks_a_person(db, bank):
    async def pay(ctx):
        await paying(100 * ctx.attempt)(ctx)
        assert ctx.attempt > 1

    run = await solo(db, pay, bank.refund()).run("x")
    assert "earlier attempt" in run.approvals[0].reason
    assert bank.refunds == [(ORDER, 100)]


async def test_a_step_that_starts_again_with_other_arguments_asks_a_person(db, bank):
    amounts = iter([100, 200])

    async def pay(ctx):
        await paying(next(amounts))(ctx)
        await ctx.ask("Anything else?")

    team = solo(db, pay, bank.refund())
    run = await team.run("x")
    run = await team.answer(run.approvals[0].id, "no", by="ops")
    assert (run.approvals[0].args["cents"], bank.refunds) == (200, [(ORDER, 100)])


async def test_an_idempotent_write_in_doubt_is_called_again_with_its_key(db, bank):
    refund = bank.refund(then=failing(1, ConnectionResetError()), idempotent=True)
    run = await solo(db, paying(), refund).run("x")
    assert run.status == "done"
    assert (len(bank.refunds), len(bank.keys), len(set(bank.keys))) == (1, 2, 1)


async def test_a_check_proves_that_a_write_happened(db, bank):
    refund = bank.refund(
        then=lambda: asyncio.sleep(60),
        timeout=0.5,
        check=lambda order_id: {"found": order_id} if bank.refunds else None,
    )
    run = await solo(db, paying(), refund).run("x")
    assert (run.status, run.output, len(bank.refunds)) == ("done", {"found": ORDER}, 1)


class ReadTimeout(Exception):
    pass


class BadGateway(Exception):
    status_code = 502


@pytest.mark.parametrize(
    "error", [TimeoutError(), ReadTimeout(), BadGateway(), ExceptionGroup("", [BrokenPipeError()])]
)
@pytest.mark.parametrize(("happened", "calls"), [(True, 1), ("no", 2)])
async def test_not_found_proves_nothing_so_a_person_says(db, bank, error, happened, calls):
    refund = bank.refund(then=failing(1, error), check=lambda: None)
    team = solo(db, paying(), refund, approval_timeout=0.01)
    run = await team.run("x")
    (doubt,) = run.approvals
    assert (doubt.kind, doubt.deadline, len(run.doubts), run.effects) == ("doubt", None, 1, [])
    with pytest.raises(KingpostError, match="answer true or false"):
        await team.approve(doubt.id, by="ops")
    run = await team.answer(doubt.id, happened, by="ops")
    assert (run.status, len(bank.refunds), len(run.effects)) == ("done", calls, 1)


async def test_an_unforeseen_error_is_a_doubt_like_any_other(db, bank):
    team = solo(db, paying(), bank.refund(then=failing(1, KeyError("id"))))
    run = await team.run("x")
    assert (run.status, len(bank.refunds)) == ("waiting", 1)
    assert "KeyError" in run.approvals[0].reason
    await team.cancel(run.id)
    run = await team.retry(run.id)
    assert ([ask.kind for ask in run.approvals], len(bank.refunds)) == (["doubt"], 1)


async def test_a_refusal_by_the_tool_may_be_tried_again(db, bank):
    refund = bank.refund(then=failing(1, ToolError("busy")), key=lambda order_id: order_id)
    assert (await solo(db, paying(), refund).run("x")).status == "done"


async def test_a_step_that_times_out_sees_its_write_through(db, bank):
    refund = bank.refund(then=lambda: asyncio.sleep(1.5))
    plan = Plan([Step("pay", timeout=1, max_attempts=3)])
    run = await solo(db, paying(), refund, plan=plan).run("x")
    assert (run.status, len(bank.refunds), run.doubts) == ("done", 1, [])


async def test_a_business_key_holds_across_runs_and_processes(db, bank):
    refund = bank.refund(key=lambda order_id: order_id)
    teams = [solo(db, paying(100 + n), refund) for n in range(4)]
    runs = await asyncio.gather(*(team.run("x") for team in teams * 2))
    assert sorted(run.status for run in runs) == ["done"] + ["partial"] * 7
    winner = next(run for run in runs if run.status == "done")
    assert all(winner.id in run.reason for run in runs if run is not winner)
    assert len(bank.refunds) == 1


def three_refunds_then(last):
    async def pay(ctx):
        for n in (1, 2, 3):
            await paying(n, f"O{n}")(ctx)
        await last()

    return pay


async def test_a_failed_run_undoes_its_writes_latest_first(db, bank):
    refund = bank.refund(undo=bank.undo, key=lambda order_id: order_id)
    team = solo(db, three_refunds_then(failing(2, RuntimeError("no stock"))), refund)
    run = await team.run("x")
    assert (run.status, bank.undone) == ("failed", [("O3", 3), ("O2", 2), ("O1", 1)])
    assert all(effect.undone for effect in run.effects)
    with pytest.raises(KingpostError, match="undone"):
        await team.retry(run.id)
    assert (await team.run("its keys are free again")).status == "done"


async def test_a_failed_undo_is_reported_and_the_rest_go_on(db, bank):
    async def undo(order_id, result):
        if order_id == "O2":
            raise RuntimeError("account closed")
        await bank.undo(order_id, result)

    pay = three_refunds_then(failing(2, RuntimeError()))
    run = await solo(db, pay, bank.refund(undo=undo)).run("x")
    assert bank.undone == [("O3", 3), ("O1", 1)]
    assert "O2" in run.reason and "account closed" in run.reason


async def test_an_interrupted_undo_is_not_repeated(db, bank):
    async def undo(order_id, result):
        await bank.undo(order_id, result)
        if order_id == "O2":
            await asyncio.Future()

    pay = three_refunds_then(failing(2, RuntimeError()))
    first = asyncio.create_task(solo(db, pay, bank.refund(undo=undo)).run("x"))
    await until(lambda: len(bank.undone) == 2)
    first.cancel()
    await asyncio.wait([first])
    (run,) = await solo(db, pay, bank.refund(undo=undo)).recover()
    assert (run.status, bank.undone) == ("failed", [("O3", 3), ("O2", 2), ("O1", 1)])
    assert "see whether it took effect" in run.reason


async def test_a_person_can_undo_a_finished_run_once(db, bank):
    team = solo(db, paying(), bank.refund(undo=bank.undo))
    run = await team.undo((await team.run("x")).id, by="ops")
    assert (run.status, bank.undone) == ("cancelled", [(ORDER, 1200)])
    with pytest.raises(KingpostError, match="no write left"):
        await team.undo(run.id, by="ops")


async def test_an_escalated_run_keeps_its_writes(db, bank):
    worker = Worker(
        "w", run=paying(), tools=[bank.refund(undo=bank.undo)], checks=[lambda _: False]
    )
    run = await Team([worker], db=db).run("x")
    assert (run.status, bank.undone, len(run.effects)) == ("escalated", [], 1)


async def test_a_write_whose_result_is_not_json_still_counts(db):
    @tool(risk="write")
    def refund(order_id: str, cents: int):
        """Pay."""
        return object()

    run = await solo(db, paying(), refund).run("x")
    assert (run.status, len(run.effects)) == ("done", 1)


async def test_must_call_holds_code_to_its_tools(db, bank):
    async def says_so(ctx):
        return "refunded"

    async def swallows(ctx):
        try:
            await paying()(ctx)
        except Rejected:
            return "refunded"

    plan = Plan([Step("pay", must_call=["refund"])])
    assert (await solo(db, says_so, bank.refund(), plan=plan).run("x")).status == "escalated"
    team = solo(db, swallows, bank.refund(approval=True), plan=plan)
    run = await team.reject((await team.run("x")).approvals[0].id, by="ops")
    assert (run.status, run.output, await kinds(team, run, "result")) == ("partial", None, [])


@pytest.mark.parametrize(
    "steps",
    [
        [Step("pay", on_failure="second"), Step("second", on_failure="last"), Step("last")],
        [Step("pay", each="[1]", on_failure="last"), Step("last")],
    ],
)
async def test_a_failure_path_inherits_the_write(db, bank, steps):
    async def work(ctx):
        await paying()(ctx)
        assert ctx.step.id == "last"

    run = await solo(db, work, bank.refund(), plan=Plan(steps)).run("x")
    assert ("last" in run.results, len(bank.refunds)) == (True, 1)


async def test_a_retry_inherits_what_the_failure_path_wrote(db, bank):
    down = failing(2, RuntimeError())

    async def work(ctx):
        await down()
        await paying()(ctx)
        return ctx.step.id

    plan = Plan([Step("pay", on_failure="backup"), Step("backup")])
    team = solo(db, work, bank.refund(), plan=plan)
    run = await team.retry((await team.run("x")).id)
    assert (run.status, run.output, len(bank.refunds)) == ("done", "pay", 1)


async def test_a_retry_whose_list_has_shifted_pays_nobody_twice(db, bank):
    down = failing(2, RuntimeError())

    async def work(ctx):
        if ctx.step.id == "extra":
            await down()
        return await paying(1, ctx.item)(ctx) if ctx.item else "B"

    listed = "['A', 'B', 'C'] if extra == 'B' else ['A', 'C']"
    plan = Plan([Step("extra", soft=True), Step("pay", after="extra", each=listed)])
    team = solo(db, work, bank.refund(), plan=plan)
    run = await team.retry((await team.run("x")).id)
    run = await team.approve(run.approvals[0].id, by="ops")
    assert (run.status, sorted(order for order, _ in bank.refunds)) == ("done", [*"ABC"])


async def test_a_key_in_doubt_is_held_and_nobody_is_asked_to_overrule_it(db, bank):
    refund = bank.refund(failing(1, KeyError()), approval=True, key=lambda order_id: order_id)
    team = solo(db, paying(), refund)
    first = await team.approve((await team.run("x")).approvals[0].id, by="ops")
    second = await team.run("y")
    assert (len(first.doubts), second.status, len(bank.refunds)) == (1, "partial", 1)
    assert first.id in second.reason


async def test_equal_arguments_are_one_write_however_they_are_spelt(db):
    made = []

    class Note(BaseModel):
        id: UUID = Field(default_factory=uuid4)

    @tool(risk="irreversible")
    async def send(amount: Decimal, note: Note):
        """Send money."""
        made.append(amount)

    async def work(ctx):
        for amount in ("120.50", 120.5):
            await ctx.call(send, amount=amount, note={})

    team = solo(db, work, send)
    run = await team.approve((await team.run("x")).approvals[0].id, by="ops")
    assert (run.status, made) == ("done", [Decimal("120.50")])


async def test_waiting_for_a_thread_is_not_a_timeout(db, monkeypatch):
    monkeypatch.setattr(threads, "AT_ONCE", 1)

    @tool(risk="write", timeout=1)
    def slow(item: int):
        """Take a while."""
        time.sleep(0.1)

    async def work(ctx):
        await ctx.call(slow, item=ctx.item)

    team = solo(db, work, slow, plan=Plan([Step("each", each="range(15)")]))
    assert (await team.run("x")).status == "done"


async def test_cancelling_lets_a_write_that_has_begun_answer(db, bank):
    team = solo(db, paying(), bank.refund(then=lambda: asyncio.sleep(0.5)))
    await team.submit("x", id="T")
    await until(lambda: bank.refunds)
    run = await team.cancel("T")
    assert (len(run.effects), run.doubts) == (1, [])
