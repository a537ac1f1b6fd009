from tests.server.serving import serving
from tests.shop import ORDER, paying, solo


async def test_the_parents_server_shows_and_decides_a_childs_request(db, bank):
    billing = solo(db, paying(), bank.refund(approval=True), name="billing")
    desk = solo(db, lambda ctx: ctx.delegate(billing, "x"), name="desk")
    async with billing, serving(desk) as site:
        assert (await site.run("T-1"))["status"] == "waiting"
        [ask] = (await site.api.get("/api/approvals")).json()
        for page in ("/", "/runs/T-1", f"/runs/{ask['run']}"):
            assert ORDER in (await site.api.get(page)).text
        await site.api.post(f"/api/approvals/{ask['id']}/approve", json={})
        await site.reaches("T-1", "done")
        assert ask["run"] in (await site.api.get("/runs/T-1")).text
    assert bank.refunds == [(ORDER, 1200)]
