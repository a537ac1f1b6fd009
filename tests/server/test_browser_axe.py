"""axe finds no serious fault on any page of the console, in either colour scheme."""

import base64
import re

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from kingpost import Schedule
from kingpost.evals import Case, Suite, evaluate
from kingpost.evals.rollout import Rollout
from tests.server.browser import PHONE, open_card, press, says
from tests.server.serving import shop, words
from tests.shop import until

KINDS = ("pay", "ask", "review", "wire", "escalate", "flag", "fail", "none")
PICTURE = {"type": "file", "mime_type": "image/png", "base64": base64.b64encode(b"PNG").decode()}


async def pages_of(site):
    """Something for every page to show, and their addresses."""
    for do in KINDS:
        task = {"input": {"do": do, "text": "The mug is cracked.", "severity": "high"}, "id": do}
        await site.api.post("/api/runs?wait=60", json=task | {"priority": int(do == "pay")})
    await site.team.run({"do": "none", "text": "Look", "photo": [PICTURE]}, id="talk", session="s")
    await site.team.take_over("s", by="ana")
    suite = Suite(cases=[Case(id="one", input={"do": "none"}, expect={"status": "failed"})])
    old, new = [await evaluate(team, suite) for team in site.team.versions.values()]
    review = f"/evals/rollouts/{site.team.candidate.version}"

    async def reviewed():
        return "Advice" in await words(site, review)

    await until(reviewed)
    talk = re.search(r'"(/conversations/\w+)"', (await site.api.get("/conversations")).text)[1]
    return [
        *("/", "/runs", "/runs/pay", "/runs/fail", "/runs/talk", "/runs/nowhere", "/new", "/docs"),
        *("/dashboard", "/conversations", talk, "/evals", f"/evals/{new.id}", review, "/signin"),
        f"/evals/compare?baseline={old.id}&candidate={new.id}",
    ]


@pytest.mark.timeout(900)
async def test_axe_finds_no_serious_fault(serve, visit, bank):
    def build(**where):
        daily = [Schedule("0 8 1 1 *", "Report")]
        versions = (shop(bank=bank, version=label, schedules=daily, **where) for label in "12")
        return Rollout(*versions, stage="canary", share=0.5)

    site, faults = await serve(build), {}
    paths, page = await pages_of(site), await visit(site)

    async def check(name):
        """The light scheme on a desktop and the dark on a phone, or the other way round."""
        for scheme, size in zip(("light", "dark"), sizes, strict=True):
            await page.emulate_media(color_scheme=scheme)
            await page.set_viewport_size(size)
            for fault in (await Axe().run(page)).response["violations"]:
                if fault["impact"] in ("serious", "critical"):
                    faults[name, scheme, fault["id"]] = [
                        n["html"][:120] for n in fault["nodes"][:3]
                    ]

    sizes = [{"width": 1280, "height": 800}, PHONE["viewport"]]
    for path in paths:
        assert (await page.goto(path)).status == (404 if "nowhere" in path else 200), path
        await check(path)

    sizes.reverse()
    await page.goto("/")
    for do in ("ask", "wire", "flag"):
        card = await open_card(page, do)
        await check(do)
    await card.get_by_text("refund", exact=True).click()
    await press(card, "Call refund for real")
    await expect(card.get_by_role("alert")).to_be_visible()
    await check("a refusal")
    await open_card(page, "review")
    await press(card, "Approve")
    await says(card, "Approved by ana.")
    await check("an outcome")
    await page.get_by_label("Select pay").check()
    await page.keyboard.press("b")
    await expect(page.locator("#picked")).to_be_visible()
    await check("a summary")
    assert faults == {}, "\n".join(f"{place}: {nodes}" for place, nodes in faults.items())
