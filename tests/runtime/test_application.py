"""context=, deps=, instructions as a function, tenants and context variables."""

import asyncio
from contextvars import ContextVar

import pytest
from langgraph.types import Command

from kingpost import KingpostError, Task, Team, Worker, tool
from kingpost.core.errors import Conflict
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, paying, solo

NORTH, SOUTH = {"tenant": "north"}, {"tenant": "south"}
who = ContextVar("who", default="nobody")


async def test_tools_rules_and_undos_get_the_tenants_deps_in_whichever_process_goes_on(db):
    seen = []

    def note(name):
        return lambda ctx: seen.append((name, ctx.deps, who.get())) or True

    @tool(risk="write", approval=True, require=note("rule"), undo=note("undo"))
    def refund(ctx, order_id: str, cents: int) -> bool:
        """Refund."""
        return note("tool")(ctx)

    def process(number):
        async def deps(ctx):
            return f"{ctx.context['tenant']}-key-{number}"

        return solo(db, paying(), refund, deps=deps)

    who.set("starter")
    async with process(1) as team:
        run = await team.run("x", context=NORTH)
    assert seen == [("rule", "north-key-1", "starter")]
    seen.clear()
    who.set("approver")
    async with process(2) as team:
        await team.approve(run.approvals[0].id, by="ann", args={"cents": 1100})
        await team.undo(run.id, by="ann")
        assert "-key-" not in repr(await team.store.runs.load(run.id))
    assert {name for name, *_ in seen} == {"rule", "tool", "undo"}
    assert {tuple(rest) for _, *rest in seen} == {("north-key-2", "nobody")}


async def test_deps_that_raise_fail_the_step_before_any_write_but_not_a_replay(db, bank):
    vault = {"north": "key"}
    deps = lambda ctx: vault[ctx.context["tenant"]]  # noqa: E731
    async with solo(db, paying(), bank.refund(), deps=deps) as team:
        run = await team.run("x", context=SOUTH)
        assert (run.status, run.doubts, bank.refunds) == ("failed", [], [])
        run = await team.run("x", context=NORTH)
        vault.clear()
        assert (await team.replay(run.id)).status == "done"


async def test_every_way_of_starting_a_run_sees_the_callers_variables(db):
    async with solo(db, lambda ctx: who.get()) as team:
        who.set("north")
        submitted = await team.submit("x")
        outputs = [
            (await team.run("x")).output,
            (await team.run("x", session="s")).output,
            [event async for event in team.stream("x")][-1].run.output,
            (await team.graph.ainvoke({"input": "x"}))["output"],
            *[run.output async for run in team.batch([Task("x")])],
            team.run_sync("x").output,
        ]
        second = await team.submit("x")
        who.set("someone who waits")
        outputs += [(await team.wait(run.id)).output for run in (second, submitted)]
    assert outputs == ["north"] * 8


async def test_resuming_the_graph_does_not_lend_the_run_the_approvers_variables(db):
    async def work(ctx):
        await ctx.ask("Go on?")
        return who.get(), ctx.context

    async with solo(db, work) as team:
        thread = {"configurable": {"thread_id": "t"}}
        await team.graph.ainvoke({"input": "x", "run_context": NORTH}, thread)
        who.set("approver")
        ended = await team.graph.ainvoke(Command(resume="yes"), thread)
    assert ended["output"] == ["nobody", NORTH]


async def test_instructions_are_written_once_from_the_context_which_no_model_sees(db, bank):
    days = iter(["Monday", "Tuesday"])
    model = ScriptedModel([call("refund", order_id=ORDER, cents=5), "All is well."])
    brief = lambda ctx: f"You work for {ctx.context['brand']}. It is {next(days)}."  # noqa: E731
    worker = Worker("care", brief, tools=[bank.refund(approval=True)])
    async with Team([worker], model, db=db) as team:
        run = await team.run(f"Refund 5 cents of {ORDER}", context={"brand": "Acme", "pin": "zq9"})
        run = await team.approve(run.approvals[0].id, by="ann")
        sent = repr(await team.store.runs.events(run.id))
        assert (await team.replay(run.id)).status == run.status == "done"
    assert "You work for Acme. It is Monday." in sent
    assert "Tuesday" not in sent
    assert "zq9" not in sent


@pytest.mark.parametrize("context", ["north", {"pool": asyncio.Lock()}, {"a": "x" * 70_000}])
async def test_a_context_that_cannot_be_stored_is_refused(db, context):
    async with solo(db, lambda ctx: 1) as team:
        with pytest.raises(KingpostError, match="context"):
            await team.run("x", context=context)


async def test_an_id_or_a_cached_answer_is_not_shared_with_another_context(db):
    async with solo(db, lambda ctx: [ctx.context["org"], ctx.uuid()], cache=60) as team:
        first = await team.run("balance", id="1", context={"org": "a"})
        assert (await team.run("balance", context={"org": "a"})).output == first.output
        assert (await team.run("balance", context={"org": "b"})).output[0] == "b"
        with pytest.raises(Conflict, match="context"):
            await team.run("balance", id="1", context={"org": "b"})


async def test_a_business_key_is_taken_once_for_each_tenant(db, bank):
    async def pay(ctx):
        return await paying(order_id=ctx.input)(ctx)

    async with solo(db, pay, bank.refund(key=lambda order_id: order_id)) as team:
        for context in (NORTH, SOUTH, {**NORTH, "request": 2}):
            await team.run("A1", context=context)
        for context in (None, NORTH, {"request": 3}):
            await team.run("paid before there were tenants", context=context)
    assert [order[:4] for order, _ in bank.refunds] == ["A1", "A1", "paid"]


@pytest.mark.parametrize("names", [{"user": "1", "session": "1"}, {"session": "1"}, {}])
async def test_tenants_with_the_same_names_hear_nothing_of_each_other(db, names):
    async def chat(ctx):
        known = await ctx.recall("locker code")
        ctx.remember(ctx.input)
        return [ctx.user, ctx.session, "4471" in repr(known)]

    async with solo(db, chat, remembers=True) as team:
        own = [names.get("user"), names.get("session")]
        await team.run("My locker code is 4471", context=NORTH, **names)
        assert (await team.run("Locker code?", context=SOUTH, **names)).output == [*own, False]
        assert (await team.run("Locker code?", context=NORTH, **names)).output == [*own, True]


async def test_a_name_that_two_tenants_share_has_to_be_given_with_its_tenant(db):
    async with solo(db, lambda ctx: "Hello") as team:
        north = await team.run("from north", user="ann", session="s", context=NORTH)
        assert len(await team.transcript("s", user="ann")) == 2
        await team.run("from south", user="ann", session="s", context=SOUTH)
        for ambiguous in (team.transcript("s", user="ann"), team.forget_user("ann")):
            with pytest.raises(Conflict, match="south/ann"):
                await ambiguous
        await team.forget_user("north/ann")
        assert (await team.get(north.id)).context == {}
        assert (await team.transcript("s", user="south/ann"))[0]["content"] == "from south"


@pytest.mark.parametrize("kind", ["user", "session"])
async def test_a_name_cannot_pass_for_that_of_another_tenant(db, kind):
    async def chat(ctx):
        return "4471" in repr(await ctx.recall("locker code"))

    async with solo(db, chat) as team:
        for context, said in ((NORTH, "Hello"), (SOUTH, "My locker code is 4471")):
            await team.run(said, context=context, **{"session": "s", kind: "ann"})
        posing = {"session": "s", kind: "south/ann"}
        assert (await team.run("Locker code?", context=NORTH, **posing)).output is False
        assert "4471" in repr(await team.transcript(**posing))


async def test_each_tenant_has_its_own_records_unless_they_are_shared(db):
    @tool(risk="write")
    def claim(ctx, name: str) -> list:
        """Take the first place in a private list, and in a shared one."""
        return [ctx.records("list", shared=shared).add("first", name) for shared in (False, True)]

    async with solo(db, lambda ctx: ctx.call(claim, name=ctx.input), claim) as team:
        assert (await team.run("north", context=NORTH)).output == ["north", "north"]
        assert (await team.run("south", context=SOUTH)).output == ["south", "north"]
        assert (await team.run("again", context=NORTH)).output == ["north", "north"]
