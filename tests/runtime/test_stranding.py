"""A run that wakes, with nobody watching, under code that it cannot go on with."""

import asyncio
from contextlib import suppress

import pytest

from kingpost import Team, Worker, tool
from kingpost.core.errors import Conflict
from kingpost.server import sweeper
from tests.server.serving import serving
from tests.shop import ORDER, paying, solo, until

DAY = 86_400


@tool(risk="write", name="refund")
def needing_more(order_id: str, cents: int, account: str) -> None:
    """Pay back."""


async def pay_tomorrow(ctx):
    await ctx.sleep(DAY)
    return await paying()(ctx)


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr(sweeper, "SWEEP_SECONDS", 0.01)
    monkeypatch.setattr(sweeper, "_FIRST_REST", 0.01)


@pytest.fixture
async def due(db, bank, skip):
    async with solo(db, pay_tomorrow, bank.refund()) as team:
        run = await team.run("go")
    skip(DAY)
    return run.id


def times_taken(team):
    with team.store.database.connection() as conn:
        return conn.exec_driver_sql("SELECT sum(epoch) FROM runs").scalar()


@pytest.mark.parametrize(
    ("worker", "named"),
    [
        (Worker("cashier", run=pay_tomorrow), "refund"),
        (Worker("cashier", run=pay_tomorrow, tools=[needing_more]), "account"),
        (Worker("poet", run=pay_tomorrow), 'worker "cashier" is gone'),
    ],
)
async def test_it_is_told_once_left_alone_and_goes_on_after_a_deploy(db, bank, due, worker, named):
    heard = []
    for name in ("ann", "bob"):
        async with serving(Team([worker], db=db, on_alert=heard.append), name=name) as site:
            await until(lambda: heard and site.app.state.service.sweeper.troubles())
            await until(lambda: not site.team.driver.engine.in_background)
            taken = times_taken(site.team)
            await asyncio.sleep(0.4)
            assert times_taken(site.team) == taken
            assert named in (await site.team.get(due)).reason
    assert [(alert.kind, alert.run, named in alert.message) for alert in heard] == [
        ("stranded", due, True)
    ]
    async with serving(solo(db, pay_tomorrow, bank.refund())) as site:
        await site.reaches(due, "done")
    assert bank.refunds == [(ORDER, 1200)]


async def test_with_no_server_a_look_gives_the_reason_and_recover_goes_on(db, bank, due):
    heard = []
    async with solo(db, pay_tomorrow, on_alert=heard.append) as broken:
        assert "refund" in (await broken.get(due)).reason
        assert [run.status for run in await broken.recover()] == ["running"]
    async with solo(db, pay_tomorrow, bank.refund()) as mended:
        assert ([run.status for run in await mended.recover()], len(heard)) == (["done"], 1)


async def test_code_that_catches_the_error_makes_no_write_in_its_place(db, bank, skip):
    async def work(ctx):
        await ctx.sleep(DAY)
        try:
            await ctx.call("credit", order_id=ORDER)
        except Exception:
            with suppress(Exception):
                await paying()(ctx)

    credit = tool(risk="write", name="credit", description="Credit.")(lambda order_id: None)
    async with solo(db, work, credit, bank.refund()) as team:
        run = await team.run("go")
    skip(DAY)
    async with solo(db, work, bank.refund()) as team:
        assert ("credit" in (await team.get(run.id)).reason, bank.refunds) == (True, [])


async def test_it_can_be_cancelled(db, due):
    async with solo(db, pay_tomorrow) as broken:
        await broken.recover()
        assert (await broken.cancel(due)).status == "cancelled"
        assert await broken.recover() == []


async def test_a_parent_is_kept_with_its_child_though_its_code_catches_errors(db, bank, skip):
    def desk(*tools):
        billing = solo(db, pay_tomorrow, *tools, name="billing")

        async def hand_on(ctx):
            try:
                return await ctx.delegate(billing, "go")
            except Exception:
                return "It failed."

        return solo(db, hand_on, name="desk", on_alert=heard.append)

    heard = []
    async with desk(bank.refund()) as team:
        run = await team.run("go")
    skip(DAY)
    async with desk() as team:
        with pytest.raises(Conflict, match="refund"):
            await team.wait(run.id)
        assert (await team.driver.unattended(), len(await team.recover())) == ([], 1)
    async with desk(bank.refund()) as team:
        assert [run.output for run in await team.recover()] == [{"refunded": 1200}]
    assert [alert.run for alert in heard] == [run.id]
