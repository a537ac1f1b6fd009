import asyncio
import html
import re

import pytest

from kingpost.server import console
from kingpost.store.queries.figures import Figures
from kingpost.store.queries.inbox import Inbox
from tests.services import Postgres
from tests.shop import solo


def cards(page):
    return re.findall(r'href="/runs/(\w+)">run ', page.text)


async def test_a_run_that_asks_for_a_person_is_in_the_inbox_until_one_resolves_it(site):
    for id in "ab":
        assert (await site.run(id, do="flag", text="您好"))["status"] == "done"
    page = await site.api.get("/")
    assert cards(page) == ["a", "b"] and "It is vague." in page.text
    forms = (site.api.post("/runs/a/resolve", data={"field0": "已处理"}) for _ in "xyz")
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
    assert "Resolve it" not in (await site.api.get("/runs/old")).text


async def test_deciding_keeps_the_page_and_the_next_one_skips_nothing(site, monkeypatch):
    monkeypatch.setattr(console, "CARDS", 2)
    asks = [(await site.run(f"ask{n}"))["approvals"][0]["id"] for n in range(5)]
    for n in range(3):
        await site.run(f"run{n}", do="escalate")

    async def newer(page):
        return await site.api.get(html.unescape(re.search(r'href="(\S+)">Newer', page.text)[1]))

    first = await site.api.get("/")
    await site.team.cancel("ask0")
    second = await newer(first)
    assert cards(first) + cards(second) == ["ask0", "ask1", "run0", "run1", "ask2", "ask3", "run2"]
    assert cards(await newer(second)) == ["ask4"]
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', second.text))
    back = await site.api.post(f"/approvals/{asks[2]}/reject", data=form, follow_redirects=True)
    assert cards(back) == ["ask3", "ask4", "run2"]
    listed = await site.api.get("/api/approvals", params={"after": asks[1], "limit": 1})
    assert [ask["id"] for ask in listed.json()] == [asks[3]]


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
        assert await inbox.escalations(None, 9) == ["flag", "last"]
        assert await inbox.escalations("flag", 9) == ["last"]
        assert ((await inbox.backlog(9)).escalations, await inbox.requests("x", 9)) == (2, [])
        assert [run.id for run in await team.store.runs.list() if run.needs_person] == [
            "last",
            "flag",
        ]


async def test_the_approver_sees_what_the_user_has_said_since(site):
    first = await site.team.run({"do": "pay"}, session="s")
    await site.team.run({"do": "talk", "text": "<b>Wait</b>, no"}, session="s")
    for page in ("/", f"/runs/{first.id}"):
        text = (await site.api.get(page)).text
        assert "has since said" in text and "<b>Wait" not in text
    assert "Wait" in (await site.api.get("/api/approvals")).json()[0]["messages"][0]
