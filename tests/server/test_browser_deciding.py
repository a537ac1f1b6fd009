"""In a real Chromium, nothing is done that was not meant, and what is said to be done was."""

import time

from playwright.async_api import expect

from kingpost.server import Tokens
from tests.server.browser import PHONE, middle, open_card, press, row, says, tap
from tests.server.helpdesk import ticket
from tests.server.trials import double_taps, fill
from tests.shop import ORDER, paying, solo, until


def refusal_of(card, label):
    return card.locator(f".field:has([name='/{label}'][aria-invalid])").get_by_role("alert")


async def test_two_taps_decide_one_card(desk, visit, bank):
    page = await visit(desk, **PHONE)
    tried = await double_taps(desk, page, bank, [0.05, 0.5, 1])
    assert [decided for decided, _ in tried] == [1, 1, 1] and len(bank.refunds) == 3

    # The first tap opens a card, whose button then lies where the second one lands.
    point = await middle(page.get_by_role("button", name="Approve 803"))
    await fill(desk, [ticket(f"U-{n}", "refund") for n in range(6)])
    await page.goto("/", wait_until="networkidle")
    finger, began = await page.context.new_cdp_session(page), time.time()
    await tap(finger, point, began)
    await page.locator("#opened:not([inert])").get_by_role("button", name="Approve 803").wait_for()
    assert await middle(page.get_by_role("button", name="Approve 803")) == point
    await tap(finger, point, began + 0.6)
    await expect(page.locator("[aria-busy], .outcome .note")).to_have_count(0)
    assert len(await desk.team.approvals()) == 7


async def test_two_taps_before_the_scripts_have_come_decide_nothing(desk, visit, bank):
    await fill(desk, [ticket(f"T-{n}", "refund") for n in range(8)])
    page = await visit(desk, **PHONE)
    late = {"body": "await new Promise(() => {})", "content_type": "text/javascript"}
    await page.route("**/inbox.js*", lambda route: route.fulfill(**late))
    await page.goto("/")
    await page.locator("#rows a").first.tap()
    button = page.get_by_role("button", name="Approve 803")
    await button.wait_for()
    await page.wait_for_load_state()
    # The second tap comes at once, however slow this machine is.
    await page.evaluate("opened.style.animation = 'none'; opened.offsetTop; opened.style = ''")
    await page.evaluate("opened.getAnimations()[0].pause()")
    is_hit = """b => {
        const { x, y, width, height } = b.getBoundingClientRect();
        return b.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    assert not await button.evaluate(is_hit)
    await page.evaluate("document.getAnimations().forEach((a) => a.finish())")
    assert await button.evaluate(is_hit)


async def test_a_bad_edit_is_refused_beside_its_field_and_the_outcome_is_true(desk, visit, bank):
    await desk.team.run(ticket("T-1", "refund"))
    await desk.team.run(ticket("T-2", "refund", order="A-closed"))
    page = await visit(desk)
    card = await open_card(page, "T-1")
    await expect(card.get_by_role("heading", level=2)).to_have_text("803.00 USD T-1")
    reasons = ["It is over 500.", "The sender is not proven."]
    await expect(card.get_by_role("listitem")).to_have_text(reasons)
    await card.get_by_text("Edit", exact=True).click()
    for typed, why in {"8030": "At most 803.00", "0": "above 0", "true": "is a number"}.items():
        await card.get_by_label("amount").fill(typed)
        await press(card, "Approve with changes")
        await expect(refusal_of(card, "amount")).to_contain_text(why)
    assert bank.refunds == [] and len(await desk.team.approvals()) == 2
    await card.get_by_label("amount").fill("８０.３")
    await press(card, "Approve with changes")
    await says(card, 'with changes by ana. refund(order_id="A-T-1", amount=80.3) was made.')
    await expect(card.get_by_role("heading", level=2)).to_have_text("80.30 USD T-1")
    await open_card(page, "T-2")
    await press(card, "Approve 803.00 USD")
    await says(card, "Approved by ana. The call was not made. ")
    await says(card, "The card is closed.")
    assert bank.refunds == [("A-T-1", 80.3)]


async def test_a_ticket_is_closed_by_its_type_and_refunded_only_for_real(desk, visit, bank):
    await desk.team.run(ticket("T-1"), id="flagged")
    await desk.team.run(ticket("T-2", "escalate", order="A-T-1"), id="escalated")
    page = await visit(desk)
    card = await open_card(page, "T-1")
    await expect(card.locator("[name='/refunded']")).to_have_count(0)
    await expect(card.get_by_label("state").locator("option")).not_to_contain_text(["refunded"])
    await card.get_by_label("reply").fill("We have sent your money back.")
    await card.get_by_text("Write for real").click()
    await card.get_by_label("amount").fill("900")
    await press(card, "Call refund for real")
    await expect(refusal_of(card, "amount")).to_contain_text("At most 803.00")
    await card.get_by_label("amount").fill("600")
    await press(card, "Call refund for real")
    await expect(card.locator(".written")).to_contain_text("The sender is not proven.")
    await expect(card.get_by_role("button", name="Close with")).to_be_disabled()
    assert bank.refunds == []
    await press(card, "Approve 600.00 USD")
    await expect(card.locator(".written")).to_contain_text("amount=600.0) was made.")
    await press(card, "Close with this result")
    output = (await desk.team.get("flagged")).output
    assert (output["refunded"], output["reply"]) == (600, "We have sent your money back.")
    assert bank.refunds == [("A-T-1", 600)]

    await open_card(page, "T-2")
    await expect(card.locator(".history")).to_contain_text("amount=600.0) was made.")
    await card.get_by_label("category").select_option("quality")
    await press(card, "Close with this result")
    await expect(refusal_of(card, "reply")).to_contain_text("cannot be empty")
    await card.get_by_label("reply").fill("请再写一次。")
    await press(card, "Close with this result")
    assert (await desk.team.get("escalated")).output == {
        "category": "quality",
        "state": "open",
        "severity": "medium",
        "reply": "请再写一次。",
        "order_id": "A-T-1",
        "refunded": 0,
        "needs_human": False,
        "reason": "",
    }


async def test_many_are_decided_after_a_summary_of_their_total(desk, visit, bank):
    for n, currency in enumerate(["USD", "CNY", "USD", "USD", "USD"]):
        await desk.team.run(ticket(f"T-{n}", "refund", currency=currency), id=f"T-{n}")
    await desk.team.run(ticket("T-5"), id="T-5")
    page = await visit(desk)
    card = await open_card(page, "T-4")
    await card.get_by_text("Edit", exact=True).click()
    await card.get_by_label("amount").fill("5")
    await expect(row(page, "T-4").get_by_text("Draft")).to_be_visible()
    await row(page, "T-0").get_by_role("checkbox").check()
    await page.get_by_role("button", name="Select all").click()
    await page.get_by_role("button", name="Review selected 5").click()
    summary = page.locator("#picked")
    await expect(summary.get_by_role("heading")).to_have_text(
        "803.00 CNY + 2,409.00 USD 5 selected"
    )
    await desk.team.cancel("T-3")
    assert bank.refunds == []
    await press(summary, "Approve 4 · 803.00 CNY + 2,409.00 USD · Close 1")
    await expect(summary.get_by_role("alert")).to_contain_text("1 of 5 were not decided.\nT-3")
    await expect(summary.get_by_text("was made.")).to_have_count(3)
    assert sorted(bank.refunds) == [(f"A-T-{n}", 803) for n in range(3)]
    assert (await desk.team.get("T-5")).escalation == "resolved"


async def test_a_card_shows_who_has_signed_and_pays_after_the_last(serve, visit, bank):
    site = await serve(
        lambda **where: solo(where.pop("db"), paying(), bank.refund(approvers=2), **where)
    )
    await site.team.run("Please refund me.", id="T-1")
    bob = await Tokens(site.team.store.database).create("bob")
    first, second = await visit(site), await visit(site, secret=bob)
    await press(first, "Sign 12.00")
    await says(first, "Nothing is done until 1 more")
    await expect(second.locator(".signatures")).to_have_text("1 of 2 signatures · signed by ana")
    assert bank.refunds == []
    await press(second, "Approve 12.00")
    await says(first, "was made.")
    assert await until(lambda: bank.refunds) == [(ORDER, 1200)]
