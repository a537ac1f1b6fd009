"""The console in a real Chromium."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.shop import ORDER

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
MARKUP = "</textarea></title>\"'><i class=x>退款</i><script>document.title=1</script> {{7*7}}"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH.")
expect.set_options(timeout=60_000)


@pytest.fixture
async def page(site):
    """Signed in by the link. A script error, a blocked resource or a foreign request fails it."""
    faults = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page(base_url=site.url)
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(site.url) or faults.append(sent.url))
        await page.goto("/")
        await expect(page.get_by_role("heading")).to_have_text("Sign in to Kingpost")
        await page.goto(f"/signin?token={site.secret}")
        yield page
        await browser.close()
    assert faults == []


async def press(page, name, within=None):
    async with page.expect_navigation():
        await (within or page).get_by_role("button", name=name, exact=True).click()


async def test_a_refund_goes_from_submission_to_approval_to_done(site, page, bank, held):
    assert site.secret not in page.url
    await page.get_by_role("link", name="Runs", exact=True).click()
    await page.get_by_role("link", name="New run").click()
    await page.get_by_label("Input").fill("杯子碎了，请退款。")
    await press(page, "Start the run")
    await expect(page.locator("#status")).to_have_text("waiting")
    run = page.url

    await page.get_by_role("link", name="Inbox").click()
    await expect(page.locator(".exact")).to_contain_text(ORDER)
    await expect(page.locator(".left")).to_contain_text("min left")
    assert bank.refunds == []
    for key in ("j", "Tab", "Tab"):
        await page.keyboard.press(key)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")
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

    await page.goto("/")
    card = page.locator(".request").first
    await card.get_by_text("Edit", exact=True).click()
    await expect(card.get_by_role("button", name="Approve", exact=True)).to_be_hidden()
    await card.get_by_label("cents").fill("1,200")
    await card.get_by_role("button", name="Approve with changes").click()
    await expect(card.get_by_role("alert")).to_contain_text('like 900, not "1,200"')
    await card.get_by_label("cents").fill("600")
    await site.run("late", cents=700)
    await expect(page.locator(".request")).to_have_count(7)
    await site.team.cancel("late")
    await expect(page.locator(".request").last).to_contain_class("gone")
    await press(page, "Approve with changes", card)
    await card.get_by_label("Your answer").fill("007")
    await press(page, "Answer")
    await card.get_by_text("Edit", exact=True).click()
    await card.get_by_label("reply").fill("您好\n谢谢")
    await press(page, "Approve with changes")
    await press(page, "It happened")
    await card.get_by_text("Resolve it yourself").click()
    await press(page, "Resolve")
    await press(page, "Mark as handled")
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
