import asyncio
import json
import os
import sys
from urllib.parse import quote

import pytest

from kingpost import Team, Worker
from kingpost.core.errors import StoreError
from kingpost.server import service
from tests.server.serving import EMAIL, serving, shop
from tests.shop import ORDER


def frames(text):
    blocks = [block.splitlines() for block in text.strip().split("\n\n")]
    return [dict(line.split(": ", 1) for line in block) for block in blocks]


async def decide(site, run, action, **body):
    path = f"/api/approvals/{run['approvals'][0]['id']}/{action}?wait=60"
    return await site.api.post(path, json=body or None)


async def test_an_edited_refund_is_made_once_under_the_tokens_name(site, bank):
    run = await site.run(cents=900)
    [ask] = (await site.api.get("/api/approvals")).json()
    assert (run["status"], ask["args"]["cents"], bank.refunds) == ("waiting", 900, [])
    assert (await decide(site, run, "approve", args={"cents": "many"})).status_code == 422
    answers = await asyncio.gather(
        *(decide(site, run, "approve", args={"cents": 700}) for _ in "abc")
    )
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409]
    assert bank.refunds == [(ORDER, 700)]
    assert (await site.api.get(f"/api/approvals/{ask['id']}")).json()["by"] == "ana"


async def test_a_rejected_refund_moves_no_money(site, bank):
    run = (await decide(site, await site.run(), "reject", reason="Wrong order.")).json()
    assert (run["status"], bank.refunds) == ("partial", [])


async def test_questions_reviews_and_doubts_are_decided(site):
    asked = await decide(site, await site.run(do="ask"), "answer", value="蓝色")
    reviewed = await decide(site, await site.run(do="review"), "approve", args={"reply": "Hi"})
    settled = await decide(site, await site.run(do="wire"), "answer", value={"id": 7})
    outputs = [answer.json()["output"] for answer in (asked, reviewed, settled)]
    assert outputs == ["蓝色", {"reply": "Hi"}, {"id": 7}]


async def test_runs_are_resolved_retried_and_cancelled(site, held, bank):
    for id in "ab":
        assert (await site.run(id, do="escalate"))["status"] == "escalated"
    resolved = (await site.api.post("/api/runs/a/resolve", json={"output": "Called."})).json()
    assert resolved["output"] == "Called." and "by ana" in resolved["reason"]
    held.set()
    assert (await site.api.post("/api/runs/b/retry?wait=60")).json()["status"] == "done"
    waiting = await site.run("c")
    assert (await site.api.post("/api/runs/c/cancel")).json()["status"] == "cancelled"
    assert ((await decide(site, waiting, "approve")).status_code, bank.refunds) == (409, [])


async def test_the_same_id_again_starts_nothing_new(site, bank):
    for _ in range(2):
        await site.run("T-1", cents=100)
    other = await site.api.post("/api/runs", json={"id": "T-1", "input": "Another"})
    assert (other.status_code, bank.refunds) == (409, [(ORDER, 100)])


@pytest.mark.parametrize("id", ["a/events", "100%2F", "工单 #7?x=1"])
async def test_any_id_has_an_address(site, id):
    accepted = await site.api.post("/api/runs", json={"id": id, "input": "Hello"})
    assert (await site.api.get(accepted.headers["Location"])).json()["id"] == id
    assert (await site.api.get(f"/runs/{quote(id, safe='')}")).status_code == 200


async def test_a_stream_is_live_and_resumes_after_its_last_event(site, held):
    await site.api.post("/api/runs", json={"id": "s", "input": {"do": "hold", "text": "a\n\nb"}})
    text = ""
    async with site.api.stream("GET", "/api/runs/s/events") as stream:
        async for piece in stream.aiter_text():
            if "cashier" in (text := text + piece):
                held.set()
    events = frames(text)
    assert [event["event"] for event in events[:2]] == ["step_started", "tool_called"]
    assert json.loads(events[-1]["data"])["run"]["output"]["reply"] == "a\n\nb"
    rest = await site.api.get("/api/runs/s/events", headers={"Last-Event-ID": events[1]["id"]})
    assert frames(rest.text) == events[2:]


async def test_a_database_fault_ends_a_stream_with_no_traceback(site, monkeypatch, caplog):
    async def fail(*_):
        raise StoreError("The disk is gone.")

    await site.api.post("/api/runs", json={"id": "s", "input": {"do": "hold"}})
    async with site.api.stream("GET", "/api/runs/s/events") as stream:
        monkeypatch.setattr(site.team.store.database, "read", fail)
        assert b"event: finished" not in await stream.aread()
    assert (await site.api.get("/api/runs/s/events")).status_code == 503
    assert "Traceback" not in caplog.text


async def test_a_viewer_sees_no_address_and_an_approver_the_exact_call(site, monkeypatch):
    monkeypatch.setattr(service, "SEARCH_SECONDS", 1)
    await site.run("m", order=EMAIL, text=f"Write to {EMAIL} please")
    await site.run("e", do="escalate", text=EMAIL)
    await site.run("f", do="flag", text=EMAIL)
    viewer = await site.token("view")
    exact = ["/api/approvals", "/api/runs/m", "/api/runs/m/events", "/", "/runs/m", "/runs/e"]
    exact += ["/runs/f"]
    for path in [*exact, "/api/runs", "/api/runs/m/trace", "/runs"]:
        seen = (await site.api.get(path, headers=viewer)).text
        assert "[email]" in seen and EMAIL not in seen, path
        assert (EMAIL in (await site.api.get(path)).text) == (path in exact), path
    found = await site.api.get("/api/runs?q=maria@&limit=1", headers=viewer)
    assert found.json() == {"runs": [], "next": None}
    assert len((await site.api.get("/api/runs?q=maria@")).json()["runs"]) == 3


async def test_another_teams_runs_are_not_served(site, db, bank):
    async with shop(db, bank, name="other") as other:
        ask = (await other.run("Refund me.", id="theirs")).approvals[0]
    for path in ("/api/runs/theirs", f"/api/approvals/{ask.id}", "/runs/theirs"):
        assert (await site.api.get(path)).status_code == 404
    assert (await site.api.post("/api/runs/theirs/cancel")).status_code == 404
    assert (await site.api.get("/api/runs?q=theirs")).json()["runs"] == []


async def test_a_full_queue_answers_429_and_stores_nothing(db, bank, held):
    async with serving(shop(db, bank, held, max_running=1, max_queued=1)) as site:
        answers = [await site.api.post("/api/runs", json={"input": {"do": "hold"}}) for _ in "abc"]
        assert [answer.status_code for answer in answers] == [202, 202, 429]
        assert answers[2].headers["Retry-After"] and len(await site.team.store.runs.list()) == 2


async def test_metrics_count_runs_requests_and_steps(site):
    await site.run(cents=100)
    await site.run(cents=900)
    await site.run(do="escalate")
    await site.team.set_offline("clerk")
    assert set((await site.api.get("/metrics")).text.splitlines()) >= {
        'kingpost_runs{status="done"} 1.0',
        "kingpost_runs_handed_over 1.0",
        "kingpost_approvals_pending 1.0",
        'kingpost_worker_up{worker="clerk"} 0.0',
        'kingpost_step_seconds_count{outcome="done",worker="clerk"} 3.0',
        'kingpost_tool_calls_total{status="ok",tool="refund"} 1.0',
    }


async def test_bad_input_is_refused_and_nothing_is_stored(site):
    bodies = [
        rb'{"input": "a\u0000"}',
        rb'{"input": "\ud800"}',
        rb'{"input": {"\udfff": 1}}',
        b'{"input": "\xff"}',
        *(b'{"input": {"a": ' + b"[" * n + b"]" * n + b"}}" for n in (150, 200_000)),
        *(b'{"input": {"a": ' + n + b"}}" for n in (b"1e999", b"NaN", b"9" * 5000)),
        b'{"input": "a", "priority": 99999999999999999999999}',
        b'{"input": "a", "needs": ["refunds"]}',
        b'{"input": "a", "simulation": {}}',
        *(b"", b"{", b"[]", b"null"),
    ]
    for body in bodies:
        answer = await site.api.post("/api/runs", content=body)
        assert answer.status_code == 422 and answer.json()["detail"], body[:50]
    for path in (
        *("/api/runs/%00", "/api/runs?q=%00", "/api/runs/%ED%A0%80", "/api/runs?cursor=nan"),
        *(f"/api/approvals?limit={10**30}", f"/runs/r?page={10**30}", "/runs?status=x"),
        *("/static/%2e%2e/app.py", "/static/" + "x" * 5000, "/evals/compare", "/evals/x"),
    ):
        assert 400 <= (await site.api.get(path)).status_code < 500, path
    for form in (b"input=%00", b"input=%ED%A0%80", b"input=", b"input={ " + b"[" * 9000):
        assert (await site.api.post("/new", content=form)).status_code == 422
    assert await site.team.store.runs.list() == []


async def test_a_body_saved_with_a_byte_order_mark_is_read(site):
    answer = await site.api.post("/api/runs", content='{"input": "退款"}'.encode("utf-8-sig"))
    assert answer.json()["input"] == "退款"


async def test_an_oversized_body_answers_413_however_it_is_sent(db, bank):
    async def chunks():
        for _ in range(20):
            yield b" " * 100

    async with serving(shop(db, bank), max_body=1000) as site:
        assert (await site.api.post("/api/runs", json={"input": "x" * 1000})).status_code == 413
        assert (await site.api.post("/api/runs", content=chunks())).status_code == 413
        assert (await site.api.post("/api/runs", json={"input": "x" * 900})).status_code == 202


async def test_schemathesis_finds_no_fault(site, tmp_path):
    """KINGPOST_FUZZ sets the number of examples for each operation, for a longer run."""
    runs = [await site.run(do, do=do) for do in ("pay", "ask", "wire", "review", "escalate")]
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance,ignored_auth"
    command = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/openapi.json"),
        *("-H", f"Authorization: Bearer {site.secret}", "--checks", checks, "--seed", "8"),
        *("--max-examples", os.environ.get("KINGPOST_FUZZ", "8"), "--request-timeout", "90"),
        *("--generation-database", "none", "--suppress-health-check", "all", "--no-color"),
        *(() if "KINGPOST_FUZZ" in os.environ else ("--phases", "examples,fuzzing")),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        said = (await command.communicate())[0].decode()
    finally:
        if command.returncode is None:  # the test has timed out
            command.kill()
    print(said)
    assert command.returncode == 0
    answered = (await site.api.get("/metrics")).text
    assert 'total{status="202"}' in answered and 'total{status="5' not in answered
    assert len(await site.team.store.runs.list()) > len(runs)


async def test_odd_decisions_on_real_requests_are_taken_or_refused_and_break_no_page(site):
    """Schemathesis seldom guesses a pending request's id, so it leaves these paths untried."""
    odd = [None, "", [], {}, 10**90, 1e308, [[{"": None}]], {"cents": 10**90}, {"ctx": 1}, False]
    ways = [("pay", "approve", "args"), ("review", "approve", "args")]
    ways += [("ask", "answer", "value"), ("wire", "answer", "value")]
    for do, action, name in ways:
        run = None
        for value in odd:
            run = run or await site.run(do=do)
            answer = await decide(site, run, action, **{name: value})
            assert answer.status_code in (200, 422), (do, value)
            if answer.status_code == 200:
                assert (await site.api.get(f"/runs/{run['id']}")).status_code == 200, (do, value)
                run = None


async def test_a_sessions_runs_and_transcript_are_listed_and_a_person_can_speak_in_it(site):
    api, path = site.api, "/api/sessions/a%2Fb"
    await api.post(f"{path}/take-over?user=ana")
    for session in ("a/b", "other"):
        body = {
            "input": "I am ana@example.com",
            "user": "ana",
            "session": session,
            "busy": "reject",
        }
        await api.post("/api/runs?wait=60", json=body)
    assert (await api.post(f"{path}/say?user=ana", json={"text": "Hello"})).status_code == 204
    assert (await api.post(f"{path}/release?user=ana")).status_code == 204
    (run,) = (await api.get("/api/runs", params={"session": "a/b"})).json()["runs"]
    said = (await api.get(f"{path}/transcript?user=ana")).json()
    assert [(m["content"], m["run"]) for m in said] == [(body["input"], run["id"]), ("Hello", None)]
    assert (await api.get(f"{path}/transcript?user=ana&after=1")).json() == said[1:]
    assert (await api.get(f"{path}/transcript")).json() == []


async def test_an_image_is_submitted_as_a_content_block(db):
    async def size(ctx):
        return len((await ctx.attachment(ctx.input)).data)

    image = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
    async with serving(Team([Worker("w", run=size)], db=db)) as site:
        good, bad = [
            await site.api.post("/api/runs?wait=60", json={"input": [block]})
            for block in (image, {**image, "base64": "?"})
        ]
    assert (good.json()["output"], bad.status_code) == (3, 422)
