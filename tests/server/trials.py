"""Two trials of the inbox on the helpdesk. The tests run them small, and a benchmark in full."""

import asyncio
import time

from playwright.async_api import expect

from kingpost import Task
from tests.server.browser import middle, says, tap
from tests.server.helpdesk import ticket


async def fill(site, tasks):
    return [run async for run in site.team.batch(tasks, concurrency=16)]


async def double_taps(site, page, bank, gaps):
    """For each gap in seconds, how many cards two taps on Approve decided, and the real gap."""
    await fill(site, [ticket(f"T-{n}", "refund") for n in range(len(gaps) + 1)])
    await page.goto("/")
    await page.locator("#rows a").first.tap()
    await page.evaluate(
        "taps = []; addEventListener('touchend', (event) => taps.push(event.timeStamp), true)"
    )
    touch, found = await page.context.new_cdp_session(page), []

    for gap in gaps:
        card = page.locator("#opened:not([inert]) .request[data-waiting]")
        name, before = await card.locator(".ticket").inner_text(), len(await site.team.approvals())
        button = card.get_by_role("button", name="Approve 803.00 USD")
        await button.scroll_into_view_if_needed()
        await asyncio.sleep(1.6 if not found else 0)  # after the tap that opened the first card
        point, began = await middle(button), time.time()
        first = tap(touch, point, began)
        await asyncio.sleep(gap)
        await asyncio.gather(first, tap(touch, point, began + gap))
        await says(page, "was made")
        await expect(page.locator(".request .ticket")).to_have_text(name)
        assert bank.refunds[-1][0] == f"A-{name}"
        taps = await page.evaluate("taps.splice(0)")
        found.append((before - len(await site.team.approvals()), (taps[-1] - taps[-2]) / 1000))
        await page.keyboard.press("j")
        await asyncio.sleep(max(0, began + 1.6 - time.time()))
    return found


async def work_through(site, page, backlog, closed):
    """Close tickets by keyboard alone, with a draft left on the most urgent one. It gives the
    first ticket, how many replies were stored as typed, the draft at the end, and the reloads."""
    kinds = ["hand over", "hand over", "hand over", "refund", "hand over", "escalate"]
    tickets = [
        ticket(f"T-{n}", kinds[n % 6], severity="medium" if kinds[n % 6] == "hand over" else "low")
        for n in range(backlog)
    ]
    tickets[-2] = ticket("T-urgent", severity="high")
    await fill(site, [Task(each, id=each["id"]) for each in tickets])
    await page.goto("/")
    loads, keys, replies = [], page.keyboard, {}
    page.on("load", loads.append)
    first = await page.locator("#rows .ticket").first.inner_text()
    shown = page.locator("#opened:not([inert]) .request[data-waiting] .ticket")
    await keys.press("j")
    await expect(shown).to_be_visible()
    await keys.type("e Half a thought")
    await keys.press("Escape")
    for n in range(closed):
        await keys.type(f"je Just fixed, box {n}.")  # without waiting for the card
        replies[await shown.inner_text()] = f"A colleague will write. Just fixed, box {n}."
        await keys.press("Control+Enter")
        await says(page, "Closed by")
    for key in "k" * closed:
        if await page.locator(".request .ticket").inner_text() != first:
            await keys.press(key)
            await shown.wait_for()
    kept = [(await site.team.get(id)).output["reply"] == reply for id, reply in replies.items()]
    return first, sum(kept), await page.get_by_label("reply").input_value(), len(loads)
