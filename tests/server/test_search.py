import random

from kingpost.core.task import Task
from kingpost.store.queries import search
from tests.server.serving import EMAIL, shop


async def found(site, q, headers=None):
    answer = await site.api.get("/api/runs", params={"q": q}, headers=headers)
    return sorted(run["id"] for run in answer.raise_for_status().json()["runs"])


async def test_words_are_found_in_any_order_case_or_accent(site):
    texts = {
        "a": "Où est A10000000004, JOSÉ?",
        "b": "Jose is late",
        "c": "订单A77的杯子碎了",
    }
    for id, text in texts.items():
        await site.run(id, do="none", text=text)
    for headers in (None, await site.token("view")):
        for q, ids in {
            "order A10000000004": ["a"],
            "#a10000000004?": ["a"],
            "josé": ["a", "b"],
            "OU jose": ["a"],
            "late JOSE\u0301": ["b"],
            "杯子 订单号a77": ["c"],
            "late A10000000004": [],
        }.items():
            assert await found(site, q, headers) == ids, q


async def test_a_search_gives_each_match_once_however_it_is_cut_up(db, bank, monkeypatch):
    monkeypatch.setattr(search, "_STRETCH", 3)
    monkeypatch.setattr(search, "SEARCH_SECONDS", 0)
    chance, texts = random.Random(8), {}
    async with shop(db, bank) as team:
        for n in range(60):
            texts[f"r{n}"] = text = chance.choice(["100% cotton", 'a "mug"', "退款", "100 mugs"])
            record = team.services.record_for(Task({"text": text}, id=f"r{n}"))
            record.created = chance.randrange(1, 20)
            await team.services.begin(record, hold=False)
        find = search.Search(team.store.database, team.name).page
        for wanted in ("", "100%", '"MUG"', "退", "r1", "nowhere"):
            for limit in (1, 4, 100):
                page = await find(wanted, limit=limit)
                found = [run.id for run in page.runs]
                while page.next:
                    page = await find(wanted, cursor=page.next, limit=limit)
                    found += [run.id for run in page.runs]
                matches = [id for id, text in texts.items() if wanted.lower() in f"{id} {text}"]
                assert sorted(found) == sorted(matches)


async def test_a_viewer_gets_the_same_answers_for_a_hidden_match_as_for_none(site, monkeypatch):
    monkeypatch.setattr(search, "_STRETCH", 3)
    monkeypatch.setattr(search, "MASKED_STRETCHES", 2)
    for _ in range(12):
        task = Task({"do": "none", "text": "From wang@例子.com, 4155550133"}, user="li@example.com")
        await site.team.driver.run(task)
    viewer = await site.token("view")

    async def pages(q):
        seen = [{"next": ""}]
        while (cursor := seen[-1]["next"]) is not None:
            query = {"q": q, "limit": 2, "cursor": cursor}
            seen.append((await site.api.get("/api/runs", params=query, headers=viewer)).json())
        return seen

    nothing = await pages("nowhere")
    assert len(nothing) > 2 and len(await found(site, "41555")) == 12
    for hidden in ("wang@", "41555", "from li@"):
        assert await pages(hidden) == nothing
    for user in ("li@example.com", "nobody@example.com"):
        assert (await site.api.get(f"/api/runs?user={user}", headers=viewer)).status_code == 403


async def test_a_viewer_reads_a_runs_own_ids_and_no_number(site):
    private = "x" * 265 + " 4155550133"
    await site.run("4155550199", ticket_id="0123-456-789", order=private, text="See 0123-456-789")
    viewer = await site.token("view")
    for path in ("/runs/4155550199", "/api/runs/4155550199", "/api/runs/4155550199/trace"):
        page = (await site.api.get(path, headers=viewer)).text
        assert "See 0123-456-789" in page and " 4155" not in page.replace("4155550199", ""), path


async def test_a_viewer_is_never_shown_the_user_who_answered_or_interrupted(site):
    async def send(id, input, **more):
        task = {"id": id, "input": input, "user": EMAIL, "session": "s", **more}
        return (await site.api.post("/api/runs?wait=60", json=task)).json()

    run = await site.team.run({"do": "ask"}, "r", user=EMAIL, session="s", context={"to": EMAIL})
    [ask] = run.approvals
    await send("answer", "Yes")
    await site.api.post(
        "/api/runs", json={"id": "h", "input": {"do": "hold"}, "user": EMAIL, "session": "s"}
    )
    await send("next", {"do": "none"}, busy="interrupt")
    viewer = await site.token("view")
    paths = [f"/api/approvals/{ask.id}", f"/?open=ask-{ask.id}", "/runs", "/api/runs"]
    paths += [f"/api/sessions/s/transcript?user={EMAIL}"]
    for id in ("r", "h"):
        paths += [f"/runs/{id}", *(f"/api/runs/{id}{part}" for part in ("", "/trace", "/events"))]
    pages = {path: (await site.api.get(path, headers=viewer)).raise_for_status() for path in paths}
    assert [path for path, page in pages.items() if EMAIL in page.text] == []
