import sys
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from pydantic import SecretStr

from kingpost import Plan, Team, Worker, tool
from kingpost.server import Tokens
from kingpost.server.mcp import Offer
from kingpost.testing import ScriptedModel, call
from kingpost.tools.builtin import ask_user
from tests.server.serving import serving
from tests.shop import ORDER, paying, solo


@asynccontextmanager
async def offering(team, serves, **options):
    async with serving(team) as site:
        site.app.include_router(Offer(site.app.state.service, serves, **options).router())
        async with connected(site, site.secret) as client:
            yield site, client
        await Tokens(team.store.database).revoke("ana")


@asynccontextmanager
async def connected(site, secret):
    headers = {"Authorization": f"Bearer {secret}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=90, trust_env=False) as http,
        Client(streamable_http_client(f"{site.url}/api/mcp", http_client=http)) as client,
    ):
        yield client


def shop(db, bank, **options):
    """Its model has no reply, since a tool's call must not ask it."""

    @tool(risk="write")
    def log_in(password: SecretStr) -> None:
        """Sign in."""

    clerk = Worker("clerk", tags="a", tools=[bank.lookup(), ask_user, log_in])
    cashier = Worker("cashier", tags="b", tools=[bank.refund(**options)])
    return Team([clerk, cashier], ScriptedModel([]), Plan.pipeline("a", "b"), db)


async def test_a_write_that_rests_on_a_look_up_is_made_once(db, bank):
    async with offering(shop(db, bank), "tools") as (site, client):
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["lookup_order", "refund", "follow_up"]
        await client.call_tool("lookup_order", {"order_id": ORDER})
        for words in ("ok:", "not repeated"):
            paid = await client.call_tool("refund", {"order_id": ORDER, "cents": 1200})
            assert words in paid.content[0].text and not paid.is_error
        assert (await site.team.replay(paid.structured_content["run_id"])).status == "done"
        for name, args in (("refund", {"cents": "lots"}), ("log_in", {}), ("follow_up", {})):
            assert (await client.call_tool(name, args)).is_error
    assert bank.refunds == [(ORDER, 1200)]


async def test_an_amount_with_no_source_waits_for_someone_other_than_the_client(db, bank):
    async with offering(shop(db, bank), "tools") as (site, client):
        await client.call_tool("lookup_order", {"order_id": ORDER})
        args = {"order_id": ORDER, "cents": 98_700}
        waits = await client.call_tool("refund", args)
        assert "waits for a person" in waits.content[0].text and bank.refunds == []
        assert "already with a person" in (await client.call_tool("refund", args)).content[0].text
        (ask,), run = await site.team.approvals(), {"run_id": waits.structured_content["run_id"]}
        assert (await site.api.post(f"/api/approvals/{ask.id}/approve")).status_code == 403
        other = await Tokens(site.team.store.database).create("other")
        async with connected(site, other) as stranger:
            assert (await stranger.call_tool("follow_up", run)).is_error
        assert (await client.call_tool("follow_up", run)).structured_content["status"] == "waiting"
        async with shop(db, bank) as elsewhere:
            await elsewhere.approve(ask.id, by="ops", args={"cents": 1200})
        assert "a person changed" in (await client.call_tool("follow_up", run)).content[0].text
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_write_with_no_look_up_waits_and_its_rejection_is_told(db, bank):
    async with offering(shop(db, bank), "tools") as (site, client):
        waits = await client.call_tool("refund", {"order_id": ORDER, "cents": 1200})
        await site.team.reject((await site.team.approvals())[0].id, by="ops", reason="Not ours.")
        told = await client.call_tool("follow_up", {"run_id": waits.structured_content["run_id"]})
    assert told.is_error and "Not ours." in told.content[0].text and bank.refunds == []


async def test_a_tasks_fields_put_nothing_on_record(db, bank):
    pay = call("refund", order_id=ORDER, cents=98_700)
    script = [pay, "Done.", pay, call("lookup_order", order_id=ORDER), pay]
    clerk = Worker("clerk", tools=[bank.lookup(), bank.refund()])
    team = Team([clerk], ScriptedModel(script), db=db, required=["order_id", "cents"])
    task = {"order_id": ORDER, "cents": 98_700}
    async with offering(team, "team") as (_, client):
        await team.run(task)  # as a program's would
        assert bank.refunds == [(ORDER, 98_700)]
        waits = await client.call_tool("run", {"task": task})
    assert waits.structured_content["status"] == "waiting" and len(bank.refunds) == 1


async def test_a_client_cannot_answer_its_own_question_and_a_viewer_cannot_call(db):
    async def work(ctx):
        return await ctx.ask("May I?")

    async with offering(solo(db, work), "team") as (site, client):
        await client.call_tool("run", {"task": "x"})
        answer = f"/api/approvals/{(await site.team.approvals())[0].id}/answer"
        assert (await site.api.post(answer, json={"value": "yes"})).status_code == 403
        viewer = await site.token("view")
        assert (await site.api.post("/api/mcp", json={}, headers=viewer)).status_code == 403
        async with site.stranger() as stranger:
            assert (await stranger.post("/api/mcp", json={})).status_code == 401


TEAM = """
from tests.shop import Bank, paying, solo

print("A team's file may print.")
team = solo(None, paying(), Bank().refund(approval=True))
"""


async def test_the_command_serves_a_run_that_outlives_it(db, bank, tmp_path):
    (file := tmp_path / "shop.py").write_text(TEAM)
    args = ["-m", "kingpost", "mcp", str(file), "--db", db, "--user", "ann"]
    command = StdioServerParameters(command=sys.executable, args=args)
    async with Client(command) as client:
        first, again = [await client.call_tool("run", {"task": "Pay.", "id": "1"}) for _ in "12"]
    assert first.structured_content == again.structured_content
    async with solo(db, paying(), bank.refund(approval=True)) as team:
        (ask,) = await team.approvals()
        assert (await team.approve(ask.id, by="ops")).user == "ann"
    async with Client(command) as client:
        done = await client.call_tool("follow_up", {"run_id": first.structured_content["run_id"]})
    assert done.structured_content["output"] == {"refunded": 1200}


async def test_a_client_of_the_same_name_reaches_no_run_or_user_of_another_tenant(db):
    def team():
        return solo(db, lambda ctx: ctx.context["tenant"])

    ask = {"task": "Whose?", "id": "1"}
    async with offering(team(), "team", user="ann", context={"tenant": "north"}) as (_, client):
        norths = (await client.call_tool("run", ask)).structured_content["run_id"]
    async with offering(team(), "team", user="ann", context={"tenant": "south"}) as (_, client):
        assert (await client.call_tool("run", ask)).structured_content["output"] == "south"
        assert (await client.call_tool("follow_up", {"run_id": norths})).is_error
    async with offering(team(), "team", user="ann") as (_, client):
        assert "name its tenant" in (await client.call_tool("run", ask)).content[0].text
