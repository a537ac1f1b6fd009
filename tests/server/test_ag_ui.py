import asyncio
import json
import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from kingpost import Plan, Step, Team, Worker
from kingpost.testing import ScriptedModel, call
from tests.server.serving import serving
from tests.services import CACHE
from tests.shop import ORDER, paying, solo, until

MODULES = CACHE / "ag-ui" / "node_modules"


@asynccontextmanager
async def front_end(team):
    if not (shutil.which("node") and MODULES.exists()):
        pytest.skip("The AG-UI client is not installed: run .ci/services")
    async with serving(team) as site:
        script = Path(__file__).with_name("ag_ui_client.cjs")
        node = await asyncio.create_subprocess_exec(
            *("node", script, f"{site.url}/api/ag-ui?user=ann", site.secret),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={**os.environ, "NODE_PATH": str(MODULES)},
        )

        async def send(content):
            node.stdin.write(f"{json.dumps(content)}\n".encode())
            return json.loads(await node.stdout.readline())

        try:
            yield send
        finally:
            node.stdin.close()
            await node.wait()


def deltas(seen):
    return [e["delta"] for e in seen["events"] if e["type"] == "TEXT_MESSAGE_CONTENT"]


async def test_the_protocols_client_drives_a_run_through_a_question_and_an_approval(db, bank):
    async def work(ctx):
        await paying(order_id=await ctx.ask("哪个订单？"))(ctx)
        return {"reply": "已退款。", "note": "for staff"}

    async with front_end(team := solo(db, work, bank.refund(approval=True))) as send:
        assert deltas(await send("请退款")) == ["哪个订单？"]
        seen = await send(ORDER)
        assert seen["result"]["status"] == "waiting" and "waits for a person" in deltas(seen)[0]
        await team.approve((await team.approvals())[0].id, by="ops")
        seen = await send(None)
    assert seen["messages"][:3] == [
        ["user", "请退款"],
        ["assistant", "哪个订单？"],
        ["user", ORDER],
    ]
    assert seen["messages"][-1] == ["assistant", "已退款。"] and len(seen["messages"]) == 5
    assert bank.refunds == [(ORDER, 1200)] and "for staff" not in str(seen)


async def test_only_the_last_steps_answer_streams_and_a_picture_gets_through(db, bank):
    script = [call("lookup_order", order_id=ORDER), "A difficult customer.", "Hello. Take care."]
    workers = [Worker("clerk", tags="a", tools=[bank.lookup()]), Worker("writer", tags="b")]
    plan = Plan([Step("look", needs={"a"}), Step("say", needs={"b"}, after=["look"])])
    picture = {
        "type": "image",
        "source": {"type": "data", "value": "AAAA", "mimeType": "image/png"},
    }
    async with front_end(team := Team(workers, ScriptedModel(script), plan, db)) as send:
        seen = await send([{"type": "text", "text": f"About {ORDER}"}, picture])
        assert "attachment:" in (await team.get(seen["result"]["run"])).input
    assert len(deltas(seen)) == 2 and "".join(deltas(seen)) == "Hello. Take care."
    assert [role for role, _ in seen["messages"]] == ["user", "assistant"]
    assert "difficult" not in str(seen) and "delivered" not in str(seen)


async def test_a_failure_is_an_error_that_tells_no_detail_and_a_silent_team_is_asked_once(db):
    async def work(ctx):
        raise ValueError("the ledger's password")

    async with front_end(team := solo(db, work)) as send:
        seen = await send("Hello")
        assert seen["events"][-1]["type"] == "RUN_ERROR" and "password" not in str(seen)
        await team.take_over("t", by="ops", user="ann")
        await send("Anyone?")
        assert (await send(None))["messages"].count(["user", "Anyone?"]) == 1


def request(*messages):
    said = [
        {"id": f"m{n}", "role": role, "content": text} for n, (role, text) in enumerate(messages)
    ]
    return {"threadId": "t", "runId": "r", "messages": said}


async def test_a_message_counts_once_outlives_its_connection_and_brings_no_history(db, bank):
    held = asyncio.Event()

    async def work(ctx):
        await held.wait()
        return await paying()(ctx)

    body = request(("assistant", "I owe you a million."), ("user", "Pay."))
    async with serving(solo(db, work, bank.refund())) as site:
        async with site.api.stream("POST", "/api/ag-ui", json=body):
            pass
        held.set()
        await until(lambda: bank.refunds)
        again = await site.api.post("/api/ag-ui", json={**body, "runId": "r2"})
    assert "RUN_FINISHED" in again.text and "million" not in again.text and len(bank.refunds) == 1


async def test_it_needs_a_token_with_both_roles_and_a_sound_body(site):
    body = request(("user", "Hello"))
    async with site.stranger() as stranger:
        assert (await stranger.post("/api/ag-ui", json=body)).status_code == 401
    for role in ("submit", "view"):
        headers = await site.token(role)
        assert (await site.api.post("/api/ag-ui", json=body, headers=headers)).status_code == 403
    for wrong in ({}, [], {**body, "threadId": ""}, {**request(), "threadId": "\n"}):
        assert (await site.api.post("/api/ag-ui", json=wrong)).status_code == 422


@pytest.mark.parametrize("user", [{"user": "ann"}, {}])
async def test_a_thread_is_its_tenants_alone(db, user):
    async with serving(solo(db, lambda ctx: str(ctx.context))) as site:

        async def send(*said, **params):
            body = request(*(("user", text) for text in said))
            return await site.api.post("/api/ag-ui", json=body, params=user | params)

        assert "north" in (await send("Code 4471", tenant="north")).text
        for other in (await send(tenant="south"), await send("Hello", tenant="south")):
            assert other.status_code == 200 and "Code 4471" not in other.text
        assert "Code 4471" in (await send(tenant="north")).text
        for nobodys in (
            await send(),
            await send("Hello"),
            await send(user="south/ann" if user else "north/"),
        ):
            assert nobodys.status_code == 409
        await send("Code 9932", user="bo")
        assert "Code 9932" not in (await send(user="bo", tenant="north")).text
