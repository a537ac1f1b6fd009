"""Each test begins a run with one program, and goes on with a changed one."""

import asyncio
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field

from kingpost import Plan, Step, Team, Worker, tool
from kingpost.core.errors import Conflict, ToolError
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, kinds, over_500, paying, solo

paid = []


@pytest.fixture(autouse=True)
def empty_books():
    paid.clear()


def declared(function, name="refund", **options):
    options = {"approval": over_500, "description": "Pay back.", **options}
    return tool(risk="write", name=name, **options)(function)


async def plain(order_id: str, cents: int):
    paid.append(cents)
    return {"refunded": cents}


async def with_fee(order_id: str, cents: int, fee: int = Field(0)):
    return await plain(order_id, cents - fee)


async def with_higher_fee(order_id: str, cents: int, fee: int = 50):
    return await plain(order_id, cents - fee)


async def in_decimals(order_id: str, cents: Decimal): ...


async def needing_more(order_id: str, cents: int, account: str): ...


async def taking_less(order_id: str): ...


async def capped(order_id: str, cents: int = Field(le=800)): ...


def doing(*acts, name="refund"):
    """A worker that pays each number, asks each text, and gives what it was told."""

    async def work(ctx):
        return [
            await (ctx.ask(a) if isinstance(a, str) else ctx.call(name, order_id=ORDER, cents=a))
            for a in acts
        ]

    return work


async def waiting(team):
    (ask,) = (await team.run(f"Refund {ORDER}.")).approvals
    return ask.id


async def test_a_model_goes_on_under_new_instructions_and_an_added_argument(db, bank):
    def make(instructions, function, *replies):
        worker = Worker("clerk", instructions, tools=[bank.lookup(), declared(function)])
        return Team([worker], model=(model := ScriptedModel(list(replies))), db=db), model

    calls = call("lookup_order", order_id=ORDER), call("refund", order_id=ORDER, cents=1200)
    (old, _), (new, model) = make("Be polit.", plain, *calls), make("Be polite.", with_fee, "Done.")
    run = await new.approve(await waiting(old), by="ops")
    assert (run.status, paid, bank.lookups, run.version) == ("done", [1200], 1, new.version)
    (request,) = model.requests
    assert "Be polite." in request.messages[0]["content"]
    (deploy,) = await kinds(new, run, "deploy")
    assert (deploy.before, deploy.after) == (old.version, new.version)
    assert 'the instructions of worker "clerk" changed' in deploy.changes
    assert (await new.replay(run.id)).reason == run.reason


async def test_a_call_that_was_invalid_is_not_made_once_the_tool_would_take_it(db, bank):
    def make(function, *replies):
        tools = [bank.lookup(), declared(function)]
        return Team([Worker("clerk", tools=tools)], model=ScriptedModel(list(replies)), db=db)

    sound = {"order_id": ORDER, "cents": 1200}
    calls = [call("lookup_order", order_id=ORDER), call("refund", **sound, fee=0)]
    id = await waiting(make(plain, *calls, call("refund", **sound)))
    run = await make(with_fee, "Done.").approve(id, by="ops")
    assert (run.status, paid, len(await kinds(make(plain), run, "ask"))) == ("done", [1200], 1)


@pytest.mark.parametrize(
    ("function", "acts", "payments"),
    [
        (with_fee, (300, 900), [300, 900]),
        (with_higher_fee, (300, 900), [300, 900]),  # a changed default
        (with_fee, (900, 300), [300, 900]),  # reordered
        (with_fee, (310, 450), [300, 900]),  # other amounts, one now under the threshold
        (with_higher_fee, (300, 800, 800), [300, 900]),  # and the same call again
        (with_fee, (900,), [300, 900]),
        (with_fee, (300, 20, 900), [300, 20, 900]),  # a new call is not taken for the approved one
    ],
)
async def test_what_was_made_stands_and_what_was_approved_is_made_as_shown(
    db, function, acts, payments
):
    id = await waiting(solo(db, doing(300, 900), declared(with_fee)))
    run = await solo(db, doing(*acts), declared(function)).approve(id, by="ops")
    assert (run.status, paid) == ("done", payments)


async def test_a_call_made_as_shown_is_found_by_every_later_version(db):
    id = await waiting(solo(db, doing(900, "A?", "B?"), declared(plain)))
    run = await solo(db, doing(800, "A?", "B?"), declared(with_fee)).approve(id, by="ops")
    for cents, function in ((800, with_higher_fee), (900, plain)):
        team = solo(db, doing(cents, "A?", "B?"), declared(function))
        run = await team.answer(run.approvals[0].id, "yes", by="ops")
    assert (run.status, paid, len(await kinds(team, run, "deploy"))) == ("done", [900], 3)


async def test_a_later_payment_is_not_taken_for_one_that_was_removed(db):
    id = await waiting(solo(db, doing(300, "Go on?", 200), declared(plain)))
    run = await solo(db, doing("Go on?", 200), declared(plain)).answer(id, "yes", by="ops")
    assert (run.approvals[0].args["cents"], paid) == (200, [300])


async def test_rules_and_edits_see_the_default_of_a_new_argument(db):
    id = await waiting(solo(db, doing(900), declared(plain)))
    refund = declared(with_higher_fee, require=lambda cents, fee: cents > fee)
    run = await solo(db, doing(900), refund).approve(id, by="ops", args={"cents": 700})
    assert (run.status, paid) == ("done", [650])


async def test_a_retry_does_not_pay_again_for_a_new_argument(db):
    async def work(ctx):
        await paying(300)(ctx)
        await ctx.ask("Go on?")

    old = solo(db, work, declared(plain), approval_timeout=0.01)
    id = (await old.run("x")).id
    await asyncio.sleep(0.05)
    await old.wait(id)
    run = await solo(db, work, declared(with_fee)).retry(id)
    assert (run.approvals[0].kind, paid) == ("question", [300])


@pytest.mark.parametrize("acts", [(300, "Go on?"), (900,)])
async def test_a_renamed_tool_neither_pays_again_nor_gets_round_a_rejection(db, acts):
    id = await waiting(solo(db, doing(*acts), declared(plain)))
    before, new = (
        [*paid],
        solo(db, doing(*acts, name="pay"), declared(plain, "pay", approval=False)),
    )
    run = await new.reject(id, by="ops")
    assert ("Under other code" in run.approvals[0].reason, paid) == (True, before)


@pytest.mark.parametrize(
    ("questions", "answers"),
    [
        (["Please give the account.", "When?"], ["old", "new"]),
        (["Which colour for ORD1?"], ["new"]),
        (["How much?", "Which account for ORD1?"], ["new", "old"]),
        (["How much?", "Which account is it for ORD1?"], ["new", "old"]),
        (["Which account for ORD2?"], ["new"]),
    ],
)
async def test_a_reworded_question_keeps_its_answer_and_no_other_gets_it(db, questions, answers):
    id = await waiting(solo(db, doing("Which account for ORD1?")))
    new = solo(db, doing(*questions))
    run = await new.answer(id, "old", by="ops")
    while run.approvals:
        run = await new.answer(run.approvals[0].id, "new", by="ops")
    assert run.output == answers


def planned(db, *steps, name="cashier", tools=None, mail=doing()):  # noqa: B008
    tools = [declared(plain, undo=lambda: paid.clear())] if tools is None else tools
    workers = [Worker(name, tags={"pay"}, tools=tools, run=doing(300, 900))]
    workers += [Worker("mailer", tags={"mail"}, tools=tools, run=mail)] if mail else []
    return Team(workers, plan=Plan([Step("pay", needs="pay"), *steps]), db=db)


MAIL = Step("mail", needs="mail", after="pay")


async def test_a_run_keeps_its_plan_and_finds_its_renamed_worker(db):
    id = await waiting(planned(db, MAIL))
    run = await planned(db, Step("audit", needs="mail"), name="teller").approve(id, by="ops")
    assert (run.status, list(run.results), paid) == ("done", ["pay", "mail"], [300, 900])


async def test_a_payment_that_moved_to_another_step_goes_to_a_person(db):
    id = await waiting(planned(db, MAIL))
    run = await planned(db, MAIL, name="teller", mail=doing(300)).approve(id, by="ops")
    assert ('step "pay" already made' in run.approvals[0].reason, paid) == (True, [300, 900])


async def send_nothing(ctx):
    return "sent"


async def send_and_pay(ctx):
    return await doing(300)(ctx)


async def send_the_audit(ctx):
    return ctx.results["audit"]


async def test_a_payment_that_moved_is_noticed_though_only_a_helpers_body_changed(db):
    def program(helper):
        async def mail(ctx):
            return await helper(ctx)

        return planned(db, MAIL, mail=mail)

    old, new = program(send_nothing), program(send_and_pay)
    assert old.version == new.version
    run = await new.approve(await waiting(old), by="ops")
    assert (run.status, paid) == ("waiting", [300, 900])
    assert 'step "pay" already made' in run.approvals[0].reason


async def test_a_body_that_now_trips_undoes_nothing_and_an_unchanged_one_is_no_deploy(db):
    (ask,) = (await planned(db, MAIL, mail=send_nothing).run("x")).approvals
    with pytest.raises(Conflict, match="now fails on it"):
        await planned(db, MAIL, mail=send_the_audit).approve(ask.id, by="ops")
    same = planned(db, MAIL, mail=send_nothing)
    assert ((await same.wait(ask.run)).status, paid) == ("done", [300, 900])
    run = await same.approve(await waiting(planned(db, MAIL, mail=send_nothing)), by="ops")
    assert await kinds(same, run, "deploy") == []


@pytest.mark.parametrize("way_out", ["reject", "cancel", "go back"])
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"tools": []}, 'no longer has the tool "refund"'),
        ({"tools": [declared(in_decimals)]}, '"refund" now takes "cents" as another type'),
        ({"tools": [declared(needing_more)]}, '"refund" now needs "account"'),
        ({"tools": [declared(taking_less, approval=True)]}, '"refund" no longer takes "cents"'),
        ({"tools": [declared(capped)]}, "less than or equal to 800"),
        ({"mail": None}, 'step "mail" needs the tag "mail"'),
    ],
)
async def test_a_run_that_cannot_go_on_is_kept_and_can_be_ended(db, change, named, way_out):
    old = planned(db, MAIL)
    (ask,), new = (await old.run("x")).approvals, planned(db, **change)
    with pytest.raises(Conflict, match=named):
        await new.approve(ask.id, by="ops")
    if way_out == "go back":
        assert (await old.approve(ask.id, by="ops")).status == "done"
    else:
        run = await (new.reject(ask.id, by="ops") if way_out == "reject" else new.cancel(ask.run))
        assert (run.status, paid) == ("partial" if way_out == "reject" else "cancelled", [300])


async def test_a_condition_that_is_gone_does_not_count_as_true(db):
    id = await waiting(planned(db, Step("mail", needs="mail", after="pay", when=lambda: False)))
    with pytest.raises(Conflict, match='the when= of step "mail"'):
        await planned(db, MAIL).approve(id, by="ops")


async def test_new_code_that_trips_over_old_results_undoes_nothing(db):
    async def mail(ctx):
        return ctx.results["audit"]

    (ask,) = (await planned(db, MAIL).run("x")).approvals
    with pytest.raises(Conflict, match=r'worker "mailer" now fails on it \(KeyError'):
        await planned(db, Step("audit", needs="pay"), mail=mail).approve(ask.id, by="ops")
    assert ((await planned(db, MAIL).wait(ask.run)).status, paid) == ("done", [300, 900])


async def test_a_write_in_doubt_is_not_repeated_on_a_key_that_it_never_sent(db, bank):
    async def hang():
        await asyncio.Future()

    old = solo(db, paying(), bank.refund(hang, timeout=0.05))
    old.store.on_fault_point = lambda point, id: point == "after_call" and running.cancel()
    running = asyncio.create_task(old.run("x", id="r"))
    await asyncio.wait([running])
    bank.keys.clear()
    run = await solo(db, paying(), bank.refund(idempotent=True)).wait("r")
    assert (run.approvals[0].kind, len(bank.refunds)) == ("doubt", 1)


class Reply(BaseModel):
    text: str


class SignedReply(Reply):
    signature: str


@pytest.mark.parametrize(
    ("output", "review", "decide", "status", "text"),
    [
        (Reply, True, "approve", "done", "Old."),
        (SignedReply, True, "approve", "waiting", None),
        (SignedReply, False, "reject", "partial", None),
    ],
)
async def test_only_a_draft_that_was_approved_goes_out(db, output, review, decide, status, text):
    def make(output, review, text):
        answer = {"text": text, "signature": "Shop"}
        return Team([Worker("w", run=lambda ctx: answer, output=output, review=review)], db=db)

    id = await waiting(make(Reply, True, "Old."))
    run = await getattr(make(output, review, "New."), decide)(id, by="ops")
    assert (run.status, run.output and run.output["text"]) == (status, text)


async def test_a_changed_business_key_does_not_let_an_order_be_paid_again(db):
    await solo(db, doing(300), declared(plain, key=lambda order_id: order_id)).run("x")
    new = solo(db, doing(300), declared(plain, key=lambda order_id: f"refund {order_id}"))
    (ask,) = (await new.run("y")).approvals
    assert ("key" in ask.reason, paid) == (True, [300])
    assert ((await new.approve(ask.id, by="ops")).status, paid) == ("done", [300, 300])
    assert (await new.run("z")).status == "partial"


@pytest.mark.parametrize("context", [None, {"tenant": "north"}])
async def test_a_renamed_tool_keeps_its_business_keys_and_another_tool_does_not(db, context):
    def program(uses, *names):
        tools = (declared(plain, name, key=lambda order_id: order_id) for name in names)
        return solo(db, doing(300, name=uses), *tools)

    await program("refund", "refund", "voucher").run("x", context=context)
    new = program("pay_back", "pay_back", "voucher")
    run = await new.run("y", context=context)
    assert (run.status, paid) == ("waiting", [300])
    assert ((await new.approve(run.approvals[0].id, by="o")).status, paid) == ("done", [300, 300])
    assert (await program("voucher", "voucher").run("z", context=context)).status == "done"


async def test_a_refusal_stands_though_the_tool_would_now_pay(db):
    async def refusing(order_id: str, cents: int):
        raise ToolError("Closed.")

    async def work(ctx):
        try:
            await paying(300)(ctx)
        except ToolError:
            await paying(900)(ctx)

    id = await waiting(solo(db, work, declared(refusing)))
    assert ((await solo(db, work, declared(with_fee)).approve(id, by="o")).status, paid) == (
        "done",
        [900],
    )


async def test_a_child_run_stands_though_its_input_is_reworded(db):
    def make(words):
        child = solo(db, doing(300, 900), declared(plain), name="refunds")

        async def hand_on(ctx):
            return await ctx.delegate(child, f"{words} {ORDER}.")

        return solo(db, hand_on)

    id, new = await waiting(make("Refnud")), make("Please refund")
    run = await new.approve(id, by="ops")
    assert (run.status, paid, len(await new.store.runs.children(run.id))) == ("done", [300, 900], 1)


@pytest.mark.parametrize("added", ["read", "sleep", "signal"])
async def test_what_a_deploy_puts_first_hides_no_changed_write_or_question_later(db, added):
    @tool(risk="read")
    async def look() -> None:
        """Look."""

    def program(first, *acts):
        async def work(ctx):
            await first(ctx)
            return await doing(*acts)(ctx)

        return solo(db, work, declared(plain), look)

    first = {
        "read": lambda ctx: ctx.call(look),
        "sleep": lambda ctx: ctx.sleep(0),
        "signal": lambda ctx: ctx.wait_for("go"),
    }[added]
    async with program(lambda ctx: asyncio.sleep(0), 5, "Is it rihgt?", "Why?") as team:
        run = await team.run("go")
    async with program(first, 6, "Is it right?", "Why?") as team:
        await team.answer(run.approvals[0].id, "yes", by="ann")
        run = await team.signal(run.id, "go")
        run = await team.answer(run.approvals[0].id, "so", by="ann")
        assert (run.output, paid) == ([{"refunded": 5}, "yes", "so"], [5])


@pytest.mark.parametrize("today", [[], [needing_more]])
async def test_a_run_that_wakes_to_a_lost_tool_is_kept_and_nothing_is_undone(db, today):
    async def work(ctx):
        await ctx.call("voucher", order_id="V1", cents=1)
        await ctx.wait_for("parcel")
        return await paying(2)(ctx)

    voucher = declared(plain, "voucher", undo=lambda: paid.clear())
    async with solo(db, work, voucher, declared(plain)) as before:
        run = await before.run("go")
        async with solo(db, work, voucher, *map(declared, today)) as after:
            with pytest.raises(Conflict, match='the tool "refund" has changed or gone'):
                await after.signal(run.id, "parcel")
        assert ((await before.wait(run.id)).status, paid) == ("done", [1, 2])


async def test_a_name_that_looks_the_same_is_no_second_approver_and_an_edit_shows(db):
    async with solo(db, paying(90_000), declared(plain, approvers=2)) as team:
        (ask,) = (await team.run("go")).approvals
        run = await team.approve(ask.id, by="ann", args={"cents": 7})
        assert "cents=7" in run.reason
        with pytest.raises(Conflict, match="already approved"):
            await team.approve(ask.id, by="a\u200bnn")


async def test_a_tool_whose_name_and_key_both_change_does_not_pay_an_order_again(db):
    await solo(db, doing(300), declared(plain, key=lambda order_id: order_id)).run("x")
    pay = declared(plain, "pay", key=lambda order_id: f"pay {order_id}")
    (ask,) = (await solo(db, doing(300, name="pay"), pay).run("y")).approvals
    assert ("business key" in ask.reason, paid) == (True, [300])
