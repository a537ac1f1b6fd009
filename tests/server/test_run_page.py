import asyncio
import base64
import re

import pytest

from kingpost import Model, Plan, Schedule, Step, Team, Worker
from kingpost.evals.rollout import Rollout
from kingpost.server.timeline import timeline
from kingpost.testing import ScriptedModel, call
from tests.provider import Provider, error, text
from tests.server.serving import serving, shop, words
from tests.shop import ORDER, paying, solo, until


async def test_a_failing_provider_shows_while_it_lasts_and_afterwards(db):
    down = True
    async with Provider(
        lambda _: error(500, "Overheated.") if down else text("Hello.")
    ) as provider:
        team = Team([Worker("clerk", "Greet.")], model=Model("m", provider.url), db=db)
        async with serving(team) as site:
            await site.api.post("/api/runs", json={"id": "r", "input": "Hi"})

            async def shown():
                return "is failing, and runs wait for it" in await words(site, "/dashboard")

            await until(shown)
            page = await words(site, "/runs/r")
            assert "is failing" in page and "Overheated." in page
            down = False
            await site.reaches("r", "done")
            assert "has been failing. Calls that met an error: 1." in await words(
                site, "/dashboard"
            )
            page = await words(site, "/runs/r")
            assert "is failing" not in page and re.search(r"Overheated.* \d+ retr", page)


def drawn(worked, *entries, breaks=(), ended=240.0, at_work=False):
    status = "done" if ended else "running"
    attempt = {"started": 0, "ended": ended, "worked": worked, "entries": entries, "status": status}
    run = {"ended": 240.0, "events": [{"kind": kind, "time": time} for kind, time in breaks]}
    [row] = timeline(run, [{"attempts": [attempt]}], at_work)
    assert row.worked + row.waited == pytest.approx(240)
    return pytest.approx(row.worked)


def test_only_measured_time_is_drawn_as_work():
    model = {"kind": "model", "time": 239, "seconds": 2}
    assert drawn(0.001) == 0.001
    assert drawn(240) == 240
    assert drawn(0.001, breaks=[("retry", 239)]) == 0.001
    assert drawn(0.001, {**model, "time": 3}, breaks=[("crash", 200)]) == 2
    assert drawn(5, {"kind": "outage", "time": 1}, model) == 4
    assert drawn(9, {"kind": "ask", "time": 8, "decided": 230}) == 9
    assert drawn(1, {"kind": "sleep", "time": 1, "woke": 240}) == 1
    assert drawn(0, ended=None) == 0
    assert drawn(0, ended=None, at_work=True, breaks=[("crash", 200)]) == 40
    assert drawn(0, {"kind": "outage", "time": 1}, ended=None, at_work=True) == 1


async def test_time_spent_cancelled_is_idle(site, held):
    await site.api.post("/api/runs", json={"id": "r", "input": {"do": "hold"}})

    async def holding():
        return "pay cashier running" in await words(site, "/runs/r")

    await until(holding)
    await site.team.cancel("r")
    await asyncio.sleep(1.1)
    held.set()
    await site.team.retry("r")
    assert re.search(r"pay idle: .* \d+ ms \+ \d+ s idle", await words(site, "/runs/r"))


async def test_spend_counts_a_run_that_is_still_running(db, bank):
    reached, go_on = asyncio.Event(), asyncio.Event()

    async def hold(ctx):
        reached.set()
        await go_on.wait()

    model = ScriptedModel([call("lookup_order", order_id=ORDER), "It was delivered."])
    workers = [
        Worker("a", "Look.", tags={"a"}, tools=[bank.lookup()]),
        Worker("b", run=hold, tags={"b"}),
    ]
    async with serving(Team(workers, model=model, plan=Plan.pipeline("a", "b"), db=db)) as site:

        async def spent():
            await site.team.store.database.write(None)
            [run] = (await site.api.get("/api/runs")).json()["runs"]
            return run["tokens"], re.search(r"(\S+) tokens", await words(site, "/dashboard"))[1]

        await site.api.post("/api/runs", json={"id": "r", "input": f"Where is {ORDER}?"})
        await reached.wait()
        meanwhile = await spent()
        go_on.set()
        tokens = (await site.reaches("r", "done")).usage.tokens
        assert tokens and meanwhile == await spent() == (tokens, f"{tokens:,}")


async def test_a_canarys_own_worker_is_listed_and_the_last_one_for_a_step_is_warned_of(db, bank):
    current = shop(db, bank)
    extra = Worker("trainee", tags={"orders"}, run=lambda ctx: ctx.input)
    candidate = Team([*current.spec.workers, extra], plan=current.spec.plan, name="shop", db=db)

    async def warnings():
        page = (await site.api.get("/dashboard")).text
        return re.findall(r"can do: (\w+)\..*? Take (\w+) out", page)

    async with serving(Rollout(current, candidate, stage="canary", share=0.5)) as site:
        assert "trainee orders up" in await words(site, "/dashboard")
        assert 'worker="trainee"} 1' in (await site.api.get("/metrics")).text
        assert await warnings() == [("check", "clerk"), ("pay", "cashier")]
        await site.api.post("/workers/clerk/offline")
        assert await warnings() == [("pay", "cashier"), ("check", "trainee")]


async def test_an_undo_is_listed_once_and_its_run_cannot_be_retried(db, bank):
    async with serving(solo(db, paying(), bank.refund(undo=bank.undo))) as site:
        await site.run("r")
        await site.team.undo("r", "ana")
        page = await words(site, "/runs/r")
        assert len(re.findall("undo refund", page)) == 1 and " open " not in page
        assert "Retry" not in page


async def test_a_failed_item_is_one_link_away_and_a_skipped_step_gives_its_condition(db):
    def work(ctx):
        return 1 / ctx.item if ctx.step.id == "divide" else None

    steps = [
        Step("divide", each="input.by", max_attempts=1),
        Step("tell", when="input.cents > 9"),
    ]
    async with serving(Team([Worker("clerk", run=work)], plan=Plan(steps), db=db)) as site:
        await site.run("r", cents=1, by=[1] * 70 + [0, 1])
        page = (await site.api.get("/runs/r")).text
        [link] = re.findall(r'<a href="(\S+)">divide\[70\]</a>', page)
        assert re.search(f'class="node bad[^>]* href="{re.escape(link)}"', page) and "Retry" in page
        query, place = link.split("#")
        there = (await site.api.get(f"/runs/r{query}")).text.partition(f'id="{place}"')[2]
        assert re.search("<h3>(.*?)<", there)[1] == "divide[70]"
        assert "Its condition was false: input.cents > 9" in await words(site, f"/runs/r{query}")


async def test_a_ticket_that_is_entered_twice_is_one_run_with_its_own_id(db):
    echo = Worker("echo", run=lambda ctx: ctx.input)
    async with serving(Team([echo], db=db, columns={"id": []}, required=["text"])) as site:
        for id, said, status in (("a", "Hi", 303), ("b", "Hi", 303), ("c", "Other", 409)):
            sent = await site.api.post("/new", data={"id": id, ".id": "T-777", ".text": said})
            assert sent.status_code == status
        assert [run.id for run in await site.team.store.runs.list()] == ["T-777"]


async def test_a_sleeping_run_says_what_it_waits_for(db):
    async def work(ctx):
        await (ctx.wait_for("parcel") if ctx.input["signal"] else ctx.sleep(3 * 86400 + 600))

    async with serving(solo(db, work)) as site:
        await site.run("a", signal=True)
        await site.run("b", signal=False)
        assert "waits for the signal parcel." in await words(site, "/runs/a")
        page = await words(site, "/runs/b")
        assert "sleeps, and wakes in 3 days" in page and " waiting " not in page
        assert "Wakes in 3 days" in await words(site, "/runs?status=sleeping")
        assert "2 sleeping" in await words(site, "/dashboard")


async def test_the_dashboard_lists_each_schedule_and_says_which_cannot_start(db):
    schedules = [
        Schedule("0 8 1 1 *", "go", "Asia/Shanghai", name="yearly"),
        Schedule("* * * * * *", "go", name="often"),
        Schedule("* * * * * *", lambda _: 1 / 0, name="broken"),
    ]
    async with serving(solo(db, lambda ctx: 1, schedules=schedules)) as site:

        async def shown():
            page = await words(site, "/dashboard")
            return re.search("often .* done just now broken .* Cannot start", page) and page

        assert "yearly 0 8 1 1 * Asia/Shanghai in " in await until(shown)


async def test_a_parent_leads_to_its_child_where_the_request_is_decided(db, bank):
    async def hand_on(ctx):
        return await ctx.delegate(billing, "Refund the order of ana@example.com")

    billing = solo(db, paying(), bank.refund(approval=True), name="billing")
    async with billing, serving(solo(db, hand_on)) as site:
        [ask] = (await site.run("r"))["approvals"]
        page = await words(site, "/runs/r")
        assert "Child runs waiting Refund the order of [email] billing" in page
        assert "sleeping" not in page
        assert "Allow refund" in (await site.api.get("/api/runs/r/trace")).json()["reason"]
        [child] = re.findall(r'id="child-.*?href="(.*?)"', (await site.api.get("/runs/r")).text)
        page = (await site.api.get(child)).text
        assert 'Part of <a href="/runs/r">' in page and f"/approvals/{ask['id']}/approve" in page
        assert (await site.api.post(f"/approvals/{ask['id']}/approve")).status_code == 303
        await site.reaches("r", "done")
        assert "Child runs done" in await words(site, "/runs/r")
        assert bank.refunds == [(ORDER, 1200)]


async def test_a_picture_is_shown_any_other_file_is_only_saved_and_a_viewer_gets_neither(site):
    files = {"image/png": b"\x89PNG", "image/svg+xml": b"<svg onload='x()'/>", "text/html": b"<b>"}
    blocks = [
        {"type": "file", "mime_type": kind, "base64": base64.b64encode(data).decode()}
        for kind, data in files.items()
    ]
    await site.run("r", photos=blocks)
    await site.run("other", do="none")
    page, viewer = (await site.api.get("/runs/r")).text, await site.token("view")
    assert (await site.api.get("/")).text.count("<img") == page.count("<img") == 1
    served = {}
    for link in re.findall(r'href="(/runs/r/files/\w+)"', page):
        answer = await site.api.get(link)
        served[answer.content] = answer.headers["Content-Type"], f'src="{link}"' in page
        assert (await site.api.get(link, headers=viewer)).status_code == 403
        assert (await site.api.get(link.replace("/r/", "/other/"))).status_code == 404
    saved = "application/octet-stream", False
    assert [served[data] for data in files.values()] == [("image/png", True), saved, saved]


async def test_a_weeks_axis_is_in_days(site):
    axis = re.findall(r'"middle"[^>]*>(.*?)<', (await site.api.get("/dashboard?period=week")).text)
    assert axis == ["now", "3 days ago", "6 days ago"]
