import re

from tests.server.serving import EMAIL, words


async def send(site, text):
    task = {"input": {"do": "none", "text": text}, "session": "s", "user": EMAIL}
    return (await site.api.post("/api/runs?wait=60", json=task)).json()


async def its_address(site):
    return re.search(r'"(/conversations/\w+)"', (await site.api.get("/conversations")).text)[1]


async def test_a_person_takes_over_replies_once_and_hands_back(site):
    await send(site, "Hello")
    page, other = await its_address(site), await site.token("approve")

    async def post(action, headers=None, **form):
        return (await site.api.post(f"{page}/{action}", data=form, headers=headers)).status_code

    assert await post("say", text="Too soon") == 409
    assert await post("take-over") == 303
    assert [await post(action, other, text="x") for action in ("take-over", "say", "release")] == [
        409
    ] * 3
    assert (await send(site, "Anyone there?"))["output"] is None
    assert "Unanswered" in await words(site, "/conversations?held=1")
    assert await post("say", holder="ana", text=" ") == 422
    assert [await post("say", holder="ana", text="我在。<b>") for _ in "ab"] == [303, 303]
    assert (await words(site, page)).count("我在。<b>") == 1
    assert await post("release", holder="ana") == 303
    assert "No conversations" in await words(site, "/conversations?held=1")
    assert (await send(site, "Thanks"))["output"]["reply"] == "Thanks"


async def test_a_viewer_reads_a_conversation_masked_and_cannot_act(site):
    run = await send(site, "Ring 07700900136")
    page, viewer = await its_address(site), await site.token("view")
    assert "07700900136" in await words(site, page)
    assert page in (await site.api.get(f"/runs/{run['id']}")).text
    for path in ("/conversations", page):
        shown = (await site.api.get(path, headers=viewer)).text
        assert "Ring [phone]" in shown and "07700900136" not in shown and EMAIL not in shown
    assert (await site.api.post(f"{page}/take-over", headers=viewer)).status_code == 403
    assert (await site.api.get("/conversations/none")).status_code == 404


async def test_a_long_conversation_is_read_back_page_by_page(site):
    for n in range(65):
        await site.team.say("s", f"Line {n}.", by="ana")
    link, lines = [await its_address(site)], []
    while link:
        page = (await site.api.get(link[0])).text
        lines[:0] = map(int, re.findall(r"Line (\d+)\.", page))
        link = re.findall(r'href="(\S+)">Earlier messages', page)
    assert lines == [*range(65)]


async def test_a_conversation_leads_to_its_open_request(site):
    task = {"id": "r", "input": {"cents": 900}, "session": "s"}
    await site.api.post("/api/runs?wait=60", json=task)
    page = (await site.api.get(await its_address(site))).text
    assert '1 request of this conversation is still open. <a href="/runs/r">' in page
