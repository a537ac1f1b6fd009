from kingpost import Escalate
from kingpost.server import Tokens
from tests.server.serving import serving
from tests.shop import ORDER, kinds, paying, solo, until


async def test_tokens_of_the_group_sign_what_they_saw(db, bank):
    async with serving(solo(db, paying(), bank.refund(approvers=2, group="finance"))) as site:
        tokens = Tokens(site.team.store.database)
        people = {"ann": ["finance"], "bob": ["finance", "hr"], "clerk": ["finance"], "eve": []}
        secrets = {name: await tokens.create(name, groups=of) for name, of in people.items()}

        async def post(name, path, **body):
            headers = {"Authorization": f"Bearer {secrets[name]}"}
            return await site.api.post(path, headers=headers, **body)

        run = (await post("clerk", "/api/runs?wait=60", json={"input": "x"})).json()
        path = f"/approvals/{run['approvals'][0]['id']}/approve"
        api = f"/api{path}?wait=60"
        assert [(await post(name, api)).status_code for name in ("eve", "clerk")] == [403, 403]
        assert (await post("ann", api)).json()["approvals"][0]["signed"] == ["ann"]
        await post("bob", api, json={"args": {"cents": 9999}})
        assert (await post("ann", api)).status_code == 409
        assert (await post("ann", path, data={})).status_code == 409
        for page in ("/", f"/runs/{run['id']}"):
            text = (await site.api.get(page)).text
            assert all(shown in text for shown in ("9999", "bob", 'name="revision" value="1"'))
        await post("ann", path, data={"revision": "1"})
        await site.reaches(run["id"], "done")
        assert bank.refunds == [(ORDER, 9999)]


async def test_the_token_that_cancels_or_retries_is_recorded(site):
    await site.run("T")
    await site.api.post("/api/runs/T/cancel")
    await site.api.post("/api/runs/T/retry?wait=60")
    run = await site.team.get("T")
    assert [(await kinds(site.team, run, kind))[0].by for kind in ("end", "retry")] == ["ana"] * 2


async def test_a_write_by_hand_needs_the_approvers_that_its_tool_names(db, bank):
    def give_up(ctx):
        raise Escalate("It is unclear.")

    async with serving(solo(db, give_up, bank.refund(approvers=2, group="finance"))) as site:
        tokens = Tokens(site.team.store.database)
        people = {name: ["finance"] for name in ("ann", "bob", "cy", "clerk")} | {"eve": []}
        secrets = {name: await tokens.create(name, groups=of) for name, of in people.items()}

        async def post(name, path, **body):
            headers = {"Authorization": f"Bearer {secrets[name]}"}
            return (await site.api.post(path, headers=headers, **body)).status_code

        await post("clerk", "/api/runs?wait=60", json={"input": "x", "id": "T"})
        await post("ann", "/runs/T/write/refund", data={"/order_id": ORDER, "/cents": "900"})
        (ask,) = await until(site.team.approvals)
        path = f"/api/approvals/{ask.id}/approve?wait=60"
        assert [await post(name, path) for name in ("eve", "ann", "clerk")] == [403] * 3
        assert (await post("bob", path), bank.refunds) == (200, [])
        assert (await post("cy", path), bank.refunds) == (200, [(ORDER, 900)])
