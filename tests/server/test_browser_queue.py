"""In a real Chromium, a backlog is worked through with no loss of place or of text."""

from playwright.async_api import expect

from kingpost import Task
from kingpost.server import Tokens
from tests.server.browser import PHONE, open_card, press, row, says
from tests.server.helpdesk import ticket
from tests.server.trials import fill, work_through


async def test_a_backlog_is_worked_through_on_a_phone_by_keyboard(desk, visit):
    found = await work_through(desk, await visit(desk, **PHONE), backlog=12, closed=3)
    assert found == ("T-urgent", 3, "A colleague will write. Half a thought", 0)


async def test_a_draft_and_the_place_survive_whatever_else_happens(desk, visit, browser):
    await fill(desk, [Task(ticket(f"T-{n}"), id=f"T-{n}") for n in range(14)])
    page = await visit(desk)
    await page.goto("/?rows=12")
    last = await page.locator("#rows .ticket").last.inner_text()
    card = await open_card(page, last)
    reply = card.get_by_label("reply")
    await reply.focus()
    await page.keyboard.press("Control+Home")
    await page.keyboard.press("Control+Shift+ArrowRight")
    await desk.team.run(ticket("L", severity="low"))
    await expect(page.locator("#views")).to_contain_text("All 15")
    assert await reply.evaluate("box => [box.selectionStart, box.selectionEnd]") == [0, 1]
    await reply.fill("Half a thought")
    place = await row(page, last).bounding_box()

    # More urgent ones push its row past the end of the list.
    await fill(desk, [ticket(f"U-{n}", severity="high") for n in range(3)])
    await expect(page.locator("#rows .ticket").first).to_contain_text("U-")
    await expect(page.locator("#views")).to_have_text("All 18 Urgent 3 Follow-ups 18")
    await expect(reply).to_be_focused()
    await expect(row(page, last)).to_be_in_viewport()
    assert (await row(page, last).bounding_box())["y"] <= place["y"] + 1
    await page.reload()
    await expect(reply).to_have_value("Half a thought")

    await page.get_by_role("button", name="Sign out").click()
    await page.wait_for_url("**/signin")
    other = await Tokens(desk.team.store.database).create("bob")
    for secret, kept in ((other, "A colleague will write."), (desk.secret, "Half a thought")):
        await page.goto(f"/signin?token={secret}")
        await page.goto(f"/runs/{last}")
        await expect(reply).to_have_value(kept)
    await page.context.request.get(f"{desk.url}/signin?token={desk.secret}")  # as in another tab
    await press(card, "Close with this result")
    await says(card, "Closed by ana.")
    assert (await desk.team.get(last)).output["reply"] == "Half a thought"

    await page.goto("/?open=run-T-0")
    await reply.fill("Too late")
    await desk.team.resolve("T-0", "Called them.", by="bob")
    await says(card, "Closed by bob.")
    await expect(reply).to_have_value("Too late")
    await page.reload()
    await expect(page.get_by_label("What you had typed")).to_have_value("Too late")
