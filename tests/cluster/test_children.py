from tests.cluster.test_temporal import cluster, ends, never_here  # noqa: F401
from tests.shop import ORDER, paying, until


async def test_the_parents_worker_does_a_childs_work_whichever_team_decides(cluster, bank):  # noqa: F811
    async def pay_later(ctx):
        await ctx.sleep(0.5)
        return await paying()(ctx)

    refund = bank.refund(approval=True, undo=bank.undo)
    on_worker = await cluster.team(pay_later, refund, name="billing")
    await cluster.worker(await cluster.team(lambda ctx: ctx.delegate(on_worker, "x"), name="desk"))
    billing = await cluster.team(never_here, refund, name="billing")
    desk = await cluster.team(never_here, name="desk")

    async def request_of(id):
        await desk.submit("x", id=id)
        return (await until(desk.approvals))[0].id

    assert (await desk.approve(await request_of("a"), by="ops")).output == {"refunded": 1200}
    assert (await billing.approve(await request_of("b"), by="ops")).status == "done"
    assert (await ends(desk, "b")).status == "done"
    await request_of("c")
    assert (await desk.cancel("c")).status == "cancelled"
    assert await billing.approvals() == []
    assert [effect.undone for effect in (await desk.undo("a", by="ops")).effects] == [True]
    assert (bank.refunds, bank.undone) == ([(ORDER, 1200)] * 2, [(ORDER, 1200)])
