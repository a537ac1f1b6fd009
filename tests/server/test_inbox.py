import asyncio
import random
import re

import pytest

from kingpost import tool
from kingpost.store.queries.figures import Figures
from kingpost.store.queries.inbox import Inbox
from tests.server.serving import EMAIL, serving, words
from tests.services import Postgres
from tests.shop import paying, solo


def cards(page):
    return re.findall(r'class="line ticket">([^<]+)<', page.text)


async def test_a_run_that_asks_for_a_person_is_in_the_inbox_until_one_resolves_it(site):
    for id in "ab":
        assert (await site.run(id, do="flag", text="您好"))["status"] == "done"
    page = await site.api.get("/")
    assert cards(page) == ["a", "b"] and "It is vague." in page.text
    forms = (site.api.post("/runs/a/resolve", data={"/reply": "已处理"}) for _ in "xyz")
    assert sorted(answer.status_code for answer in await asyncio.gather(*forms)) == [303, 409, 409]
    run = await site.team.get("a")
    assert (run.output["reply"], run.output["needs_human"]) == ("已处理", False)
    assert "Resolved by ana." in (await site.api.get("/runs/a")).text
    assert cards(await site.api.get("/")) == ["b"]
    await site.api.post("/api/runs/b/resolve", json={"output": {"needs_human": True}})
    assert cards(await site.api.get("/")) == []
    assert not any(run["needs_human"] for run in (await site.api.get("/api/runs")).json()["runs"])


async def test_a_pruned_escalation_leaves_the_inbox(site):
    await site.run("old", do="escalate")
    await site.team.prune(days=0)
    assert cards(await site.api.get("/")) == []
    assert "Close with" not in (await site.api.get("/runs/old")).text


async def test_the_api_goes_on_after_a_request_that_has_been_decided(site):
    asks = [(await site.run(f"ask{n}"))["approvals"][0]["id"] for n in range(3)]
    await site.team.cancel("ask0")
    listed = await site.api.get("/api/approvals", params={"after": asks[0], "limit": 1})
    assert [ask["id"] for ask in listed.json()] == [asks[1]]


@pytest.fixture(params=["sqlite", "postgres"])
def place(request, db):
    if request.param == "sqlite":
        yield db
    else:
        with Postgres() as server:
            yield server.database()


async def test_only_an_outputs_own_flag_counts_on_either_database(place):
    outputs = {
        "flag": {"needs_human": True, "text": "\0 \\u0000 :x %s"},
        "inner": {"ticket": {"needs_human": True}, "needs_human": 1},
        "list": [{"needs_human": True}],
        "other": {"Needs Human": True},
        "last": {"needs_human": True},
    }
    async with solo(place, lambda ctx: outputs[ctx.input]) as team:
        for id in outputs:
            await team.run(id, id=id)
        (totals,) = await Figures(team.store.database, team.name).totals(0, 1e12)
        assert totals.handed_over == 2
        inbox = Inbox(team.store.database, team.name)
        assert [item.record.id for item in await inbox.queue("", 9)] == ["flag", "last"]
        assert (await inbox.backlog(9), await inbox.requests("x", 9)) == (2, [])
        assert [run.id for run in await team.store.runs.list() if run.needs_person] == [
            "last",
            "flag",
        ]


async def test_the_queue_goes_by_time_left_then_priority_then_severity(place, bank):
    # Each is a run's seconds to decide, priority and severity. None is for one that is handed over.
    wanted = [
        (300, 0, "low"),
        (600, 9, "critical"),
        (3000, 1, "low"),
        (2000, 0, "high"),
        (None, 2, "low"),
        (None, 0, "Critical"),
        (8000, 0, "high"),
        (None, 0, "high"),
        (7000, 0, "medium"),
        (9000, 0, None),
        (None, 0, "whatever"),
        (7000, 0, "low"),
        (7000, -1, "high"),
    ]

    async def work(ctx):
        return await paying()(ctx) if ctx.input["asks"] else {"needs_human": True}

    for n, (seconds, priority, severity) in random.Random(20).sample([*enumerate(wanted)], 13):
        async with solo(place, work, bank.refund(approval=True), approval_timeout=seconds) as team:
            await team.run({"asks": seconds, "severity": severity}, id=str(n), priority=priority)
    async with solo(place, work) as team:
        inbox = Inbox(team.store.database, team.name)
        views = {"": range(13), "urgent": [*range(8), 12], "handover": [4, 5, 7, 10], "doubt": []}
        for view, ids in views.items():
            assert [int(item.record.id) for item in await inbox.queue(view, 99)] == list(ids)
            assert (await inbox.counts())[view] == len(ids)


async def test_a_decision_on_an_older_view_of_a_card_is_refused(site, bank):
    first = await site.team.run({"do": "pay"}, session="s")
    seen = re.search(r'name="seen" value="(\w+)"', (await site.api.get("/")).text)[1]
    await site.team.run({"do": "talk", "text": "Wait, no"}, session="s")
    refused = await site.api.post(
        f"/approvals/{first.approvals[0].id}/approve", data={"seen": seen}
    )
    assert refused.status_code == 409 and len(await site.team.approvals()) == 1


async def test_a_viewer_sees_every_part_of_a_card_masked_and_can_decide_none(site):
    kinds = ("pay", "ask", "review", "wire", "escalate", "flag")
    for do in kinds:
        await site.run(do, do=do, text=f"Write to {EMAIL} today", order=EMAIL)
    await site.api.post("/runs/flag/write/refund", data={"/order_id": EMAIL, "/cents": "5"})
    viewer = await site.token("view")
    keys = re.findall(r'data-open="([^"]+)"', (await site.api.get("/")).text)
    assert len(keys) == 6
    for query in (*({"open": key} for key in keys), {"pick": keys}):
        assert EMAIL in (await site.api.get("/", params=query)).text
        page = (await site.api.get("/", params=query, headers=viewer)).text
        assert EMAIL not in page and 'class="primary"' not in page
    for path in ("/picked/approve", "/runs/flag/write/refund"):
        assert (await site.api.post(path, headers=viewer)).status_code == 403


async def test_the_approver_sees_what_the_user_has_said_since(site):
    first = await site.team.run({"do": "pay"}, session="s")
    await site.team.run({"do": "talk", "text": "<b>Wait</b>, no"}, session="s")
    for page in ("/", f"/runs/{first.id}"):
        text = (await site.api.get(page)).text
        assert "has since said" in text and "<b>Wait" not in text
    assert "Wait" in (await site.api.get("/api/approvals")).json()[0]["messages"][0]
    handed = await site.team.run({"do": "flag"}, session="t")
    await site.team.run({"do": "talk", "text": "It has come after all"}, session="t")
    assert "It has come after all" in (await site.api.get(f"/runs/{handed.id}")).text


async def test_a_card_shows_other_runs_writes_on_its_target_and_on_no_other(place):
    @tool(risk="write", approval=lambda cents: cents > 500)
    def credit(account_id: int | str, cents: int, order_ids: list[str]) -> None:
        """Credit an account."""

    async def work(ctx):
        return await ctx.call(credit, **ctx.input)

    async with serving(solo(place, work, credit)) as site:
        for account, cents in ((1001, 1), ("#1001", 2), (21001, 3), (7, 100), (1001, 900)):
            await site.run(account_id=account, cents=cents, order_ids=[])
        earlier = re.findall(r"cents=(\d+), order_ids=\[\]\) was made", await words(site, "/"))
        assert earlier == ["2", "1"]
        await site.run("many", account_id=7, cents=900, order_ids=[f"A{n}00" for n in range(1500)])
        assert "Allow credit" in await words(site, "/runs/many")
