"""The console in a real Chromium."""

from playwright.async_api import expect

from tests.server.browser import open_card, press, says
from tests.shop import ORDER

MARKUP = "</textarea></title>\"'><i class=x>退款</i><script>document.title=1</script> {{7*7}}"


async def test_a_refund_goes_from_submission_to_approval_to_done(site, page, bank, held):
    assert site.secret not in page.url
    await page.get_by_role("link", name="Runs", exact=True).click()
    await page.get_by_role("link", name="New run").click()
    await page.get_by_label("Input").fill("杯子碎了，请退款。")
    await page.get_by_role("button", name="Start the run").click()
    await expect(page.locator("#status")).to_have_text("waiting")
    run = page.url

    await page.get_by_role("link", name="Inbox").click()
    await expect(page.locator(".exact")).to_contain_text(ORDER)
    await expect(page.locator(".request .left")).to_contain_text("min left")
    assert bank.refunds == []
    await page.keyboard.press("Control+Enter")  # which does nothing until a card has the focus
    await page.locator(".request").focus()
    assert len(await site.team.approvals()) == 1
    await page.keyboard.press("Control+Enter")
    await says(page, f'Approved by ana. refund(order_id="{ORDER}", cents=900) was made.')
    await page.keyboard.press("j")
    await expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    await page.goto(run)
    await expect(page.locator("#status")).to_have_text("done")
    await expect(page.locator("#steps")).to_contain_text("approved by ana")
    assert bank.refunds == [(ORDER, 900)]

    await site.api.post("/api/runs", json={"id": "live", "input": {"do": "hold"}})
    await page.goto("/runs/live")
    await expect(page.locator(".node .state")).to_have_text(["done", "running"])
    await page.locator(".entry summary").first.click()
    held.set()
    await expect(page.locator(".node .state")).to_have_text(["done", "done"])
    await expect(page.locator(".entry[open]")).to_contain_text("delivered")


async def test_markup_is_text_on_every_page_and_survives_each_form(site, page, bank):
    kinds = ("pay", "ask", "review", "wire", "escalate", "flag", "fail")
    for do in kinds:
        await site.run(f"{do}<i class=x>", do=do, text=MARKUP, order=MARKUP, **{MARKUP: 1})
    await page.set_viewport_size({"width": 380, "height": 700})
    runs = [f"/runs/{do}%3Ci%20class=x%3E" for do in kinds]
    for path in ("/", "/runs", "/runs?q=<i class=x>", *runs):
        await page.goto(path)
        assert await page.locator("i.x, body script").count() == 0, path
        await expect(page.locator("main")).to_contain_text(MARKUP)
        assert await page.evaluate("document.documentElement.scrollWidth") <= 380, path

    await page.set_viewport_size({"width": 1280, "height": 800})
    await page.goto("/")
    card = await open_card(page, "pay<i class=x>")
    await card.get_by_text("Edit", exact=True).click()
    await expect(card.get_by_role("button", name="Approve 9.00")).to_be_hidden()
    await card.get_by_label("cents").fill("600")
    await press(card, "Approve with changes")
    await open_card(page, "ask<i class=x>")
    await card.get_by_label("Your answer").fill("007")
    await press(card, "Send the answer")
    await open_card(page, "review<i class=x>")
    await card.get_by_text("Edit", exact=True).click()
    await card.get_by_label("reply").fill("您好\n谢谢")
    await press(card, "Approve with changes")
    await open_card(page, "wire<i class=x>")
    await press(card, "It did not happen: make the call again")
    await says(card, "ana says that it did not happen. Nobody knows whether wire(")
    await page.goto("/runs/wire%3Ci%20class=x%3E")
    await press(card, "It happened: carry on")
    await expect(page.locator("#status")).to_have_text("done")
    await says(card, "ana says that it happened.")
    await page.goto("/")
    for do in ("escalate", "flag"):
        await open_card(page, f"{do}<i class=x>")
        await press(card, "Close with this result")
    await card.get_by_role("link", name="Next").press("Enter")
    await expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    outputs = [(await site.reaches(f"{do}<i class=x>", "done")).output for do in kinds[:6]]
    assert outputs == [
        {"refunded": 600},
        "007",
        {"reply": "您好\n谢谢", "review": True},
        {"order_id": MARKUP},
        {"reply": MARKUP},
        {"reply": MARKUP, "needs_human": False, "reason": "It is vague."},
    ]
    assert bank.refunds == [(MARKUP, 600)]
