import pytest

from kingpost import Plan, Step, Team, Worker
from kingpost.control.checking import try_runs
from tests.shop import paying, solo

WAITS = {
    "sleep": lambda ctx: ctx.sleep(3600),
    "signal": lambda ctx: ctx.wait_for("parcel"),
    "question": lambda ctx: ctx.ask("Which?"),
}


async def problems(team):
    async with team:
        (trial,) = await try_runs(team.driver.engine, team.store, 0)
        return "; ".join(trial.problems)


@pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS)
async def test_a_tool_that_is_called_only_after_a_wait_is_missed(db, bank, wait):
    async def later(ctx):
        await wait(ctx)
        return await paying()(ctx)

    async with solo(db, later, bank.refund()) as team:
        await team.run("go")
    assert await problems(solo(db, later, bank.refund(), version="2")) == ""
    assert 'tool "refund"' in await problems(solo(db, later))


async def test_a_tool_of_a_step_that_has_not_begun_is_missed(db, bank):
    async def first(ctx):
        await ctx.sleep(3600)

    def program(*tools):
        payer = Worker("b", tags={"b"}, run=paying(), tools=tools)
        return Team([Worker("a", tags={"a"}, run=first), payer], plan=plan, db=db)

    plan = Plan([Step("a", needs={"a"}), Step("b", needs={"b"}, after=["a"])])
    async with program(bank.refund()) as team:
        await team.run("go")
    assert 'no longer has the tool "refund", which step "b"' in await problems(program())


async def test_a_tool_that_the_rest_of_the_step_does_without_is_not_missed(db, bank):
    async def rest(ctx):
        await ctx.sleep(3600)

    async with solo(db, rest, bank.refund()) as team:
        await team.run("go")
    assert await problems(solo(db, rest)) == ""
