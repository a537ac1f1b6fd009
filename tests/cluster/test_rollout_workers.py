import asyncio

from kingpost.evals.rollout import Rollout
from tests.shop import ORDER, over_500, solo, until


async def test_workers_shadow_and_keep_each_run_with_its_version(url, temporal, bank):
    from kingpost.cluster.worker import work

    def rollout(place):
        def version(label, cents):
            async def pay(ctx):
                await ctx.call("refund", order_id=ORDER, cents=cents * ctx.input)
                return f"{label} on the {place}"

            return solo(url, pay, bank.refund(approval=over_500), version=label)

        both = Rollout(version("old", 100), version("new", 101))
        both.relocate(temporal=temporal.address)
        return both

    async def shadows():
        return await team.store.runs.list(mode="shadow", status="done")

    stop = asyncio.Event()
    async with rollout("worker") as worker, rollout("caller") as team:
        working = asyncio.create_task(work(worker, stop, drain=0))
        try:
            assert (await team.run(1)).output == "old on the worker"
            assert [run.output for run in await until(shadows)] == ["new on the worker"]
            before = await team.run(6)
            await team.promote(by="ana")
            assert (await team.approve(before.approvals[0].id, "ops")).output == "old on the worker"
            after = await team.run(7, id="after")
            await team.roll_back(by="ana")
            assert (await team.run(7, id="after")).status == "waiting"
            assert (await team.approve(after.approvals[0].id, "ops")).output == "new on the worker"
            assert (await team.wait((await team.submit(2)).id)).output == "old on the worker"
        finally:
            stop.set()
            await working
    assert [cents for _, cents in bank.refunds] == [100, 600, 707, 200]
