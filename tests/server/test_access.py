import html
import json
import re
from pathlib import Path

import httpx
from fastapi import FastAPI
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from kingpost.cli import main
from kingpost.server import Tokens, actions, console, create_app, eval_pages
from kingpost.telemetry import instrument
from tests.server.serving import serving, shop
from tests.shop import ORDER, until


def csrf(page):
    return re.search(r'name="csrf" value="(\w+)"', page.text)[1]


async def test_only_health_and_sign_in_answer_without_a_token(site):
    paths = site.app.openapi()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    for router in (console.router, actions.router, eval_pages.router):
        routes += [(method, route.path) for route in router.routes for method in route.methods]
    others = ("/signin", "/health", "/metrics", "/openapi.json", "/static/frame.css", "/nowhere")
    routes += [("GET", path) for path in others]
    async with site.stranger() as stranger:
        for headers in ({}, {"Authorization": "Bearer kp_wrong"}, {"Authorization": "Bearer"}):
            answering = {
                path
                for method, path in routes
                if (await stranger.request(method, path, headers=headers)).status_code != 401
            }
            assert answering == {"/health", "/api/health", "/signin"}


async def test_each_role_does_only_its_part(site, bank):
    ask = (await site.run("r"))["approvals"][0]["id"]
    tokens = {role: await site.token(role) for role in ("submit", "view", "approve")}

    async def allowed(method, path, **sent):
        answers = {
            r: await site.api.request(method, path, headers=h, **sent) for r, h in tokens.items()
        }
        return [role for role, answer in answers.items() if answer.status_code != 403]

    assert await allowed("POST", "/api/runs", json={"input": "Hi"}) == ["submit"]
    assert await allowed("POST", "/new", data={"input": "Hi"}) == ["submit"]
    for path in ("/api/runs", "/api/runs/r", "/api/approvals", "/metrics", "/", "/dashboard"):
        assert await allowed("GET", path) == ["view", "approve"], path
    for prefix in ("/api", ""):
        for action in ("approve", "reject", "answer"):
            assert await allowed("POST", f"{prefix}/approvals/{ask}/{action}") == ["approve"]
        for action in ("retry", "resolve"):
            assert await allowed("POST", f"{prefix}/runs/none/{action}") == ["approve"]
        assert await allowed("POST", f"{prefix}/runs/none/cancel") == ["submit", "approve"]
    assert await allowed("POST", "/workers/clerk/online") == ["approve"]
    assert (await site.team.store.approvals.get(ask)).by == "approve"


async def test_a_form_from_another_site_decides_nothing(site, bank):
    path = f"/approvals/{(await site.run('r'))['approvals'][0]['id']}/approve"
    async with site.stranger() as browser, site.stranger() as other:
        cookie = (await browser.get("/signin", params={"token": site.secret})).headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite" in cookie and site.secret not in cookie
        await other.get("/signin", params={"token": site.secret})
        key, others = csrf(await browser.get("/")), csrf(await other.get("/"))
        for form in ({}, {"csrf": others}, {"csrf": "退"}):
            assert (await browser.post(path, data=form)).status_code == 403
        foreign = {"Sec-Fetch-Site": "same-site"}
        assert (await browser.post(path, data={"csrf": key}, headers=foreign)).status_code == 403
        assert (await browser.post(f"/api{path}")).status_code == 401
        assert len(await site.team.approvals()) == 1
        assert (await browser.post(path, data={"csrf": key})).status_code == 303
    await site.reaches("r", "done")
    assert bank.refunds == [(ORDER, 900)]


async def test_signing_out_or_revoking_ends_access_and_no_secret_is_stored(site, db):
    async with site.stranger() as first, site.stranger() as second:
        for browser in (first, second):
            entered = await browser.post("/signin", data={"token": site.secret, "next": "//x.test"})
            assert entered.headers["Location"] == "/"
        [(name, cookie)] = first.cookies.items()
        stored = b"".join(file.read_bytes() for file in Path(db).parent.glob("runs.db-wal"))
        assert b"ana" in stored and not re.search(f"{site.secret}|{cookie}".encode(), stored)
        await first.post("/signout", data={"csrf": csrf(await first.get("/"))})
        assert (await first.get("/", headers={"Cookie": f"{name}={cookie}"})).status_code == 401
        assert (await second.get("/")).status_code == 200
        tokens = Tokens(site.team.store.database)
        await tokens.revoke("ana")
        await tokens.create("ana")
        assert (await second.get("/")).status_code == 401
        assert (await site.api.get("/api/runs")).status_code == 401


async def test_no_token_or_search_reaches_the_programs_traces(db, bank, monkeypatch):
    provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    async with serving(shop(db, bank)) as site:
        instrument(site.team)
        await site.run(cents=1)
        await site.api.get("/signin", params={"token": site.secret})
        await site.api.get("/runs?q=13812345678")
    traced = "".join(span.to_json() for span in exporter.get_finished_spans())
    assert "execute_tool" in traced and not re.search(f"{site.secret}|13812345678", traced)


async def test_a_link_leads_to_its_page_after_signing_in(site):
    async with site.stranger() as browser:
        assert (await browser.head("/health")).status_code == 200
        page = await browser.get("/runs", params={"q": "退款 & more", "status": "done"})
        next = html.unescape(re.search(r'name="next" value="(.*?)"', page.text)[1])
        entered = await browser.post("/signin", data={"token": site.secret, "next": next})
    assert entered.next_request.url == page.url


async def test_a_mounted_app_keeps_to_its_prefix_and_continues_orphans(db, bank):
    from kingpost.core.task import Task

    async with shop(db, bank) as team:
        await team.services.begin(
            team.services.record_for(Task({"cents": 5}, id="a/b")), hold=False
        )
        host, secret = FastAPI(), await Tokens(team.store.database).create("ana")
        host.mount("/ops/agents", create_app(team))
        transport = httpx.ASGITransport(host)
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as browser:
            assert (await browser.get("/ops/agents/runs")).status_code == 401
            await until(lambda: bank.refunds)
            await browser.get("/ops/agents/signin", params={"token": secret})
            for path in ("", "runs", "runs/a%2Fb", "dashboard", "evals", "docs", "new"):
                page = await browser.get(f"/ops/agents/{path}")
                assert "default-src 'none'" in page.headers["Content-Security-Policy"]
                for link in set(re.findall(r'(?:href|src)="(?!#|data:)([^"]+)"', page.text)):
                    assert link.startswith("/ops/agents/")
                    assert (await browser.get(link)).status_code == 200, link


def test_tokens_are_made_listed_and_revoked_by_command(db, capsys):
    assert main(["tokens", "create", "王芳", "--role", "approve", "--db", db]) == 0
    assert re.fullmatch(r"kp_\w{64}\n", capsys.readouterr().out)
    assert main(["tokens", "create", "王芳", "--role", "view", "--db", db]) == 2
    assert main(["tokens", "create", "app", "--role", "sumbit", "--db", db]) == 2
    assert 'Did you mean "submit"?' in capsys.readouterr().err
    assert main(["tokens", "list", "--json", "--db", db]) == 0
    [token] = json.loads(capsys.readouterr().out)
    assert (token["name"], token["roles"]) == ("王芳", ["approve"])
    assert [main(["tokens", "revoke", "王芳", "--db", db]) for _ in "ab"] == [0, 2]
