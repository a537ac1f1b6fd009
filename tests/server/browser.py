"""A real Chromium, and a person's ways with the console."""

import asyncio
import shutil
from contextlib import asynccontextmanager
from unittest import SkipTest

from playwright.async_api import async_playwright, expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
PHONE = {"viewport": {"width": 380, "height": 700}, "has_touch": True, "is_mobile": True}
PATIENCE = 30_000

expect.set_options(timeout=PATIENCE)


@asynccontextmanager
async def chromium():
    if not CHROMIUM:
        raise SkipTest("There is no chromium on PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            yield browser
        finally:
            await browser.close()


@asynccontextmanager
async def signed_in(browser, site, secret=None, **options):
    """A page at the inbox. A script error, a blocked resource or a foreign request fails it."""
    faults = []
    async with await browser.new_context(base_url=site.url, **options) as context:
        page = await context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(site.url) or faults.append(sent.url))
        await page.goto(f"/signin?token={secret or site.secret}")
        yield page
    assert faults == []


def row(page, ticket):
    return page.locator("#rows li").filter(has=page.get_by_text(ticket, exact=True))


async def open_card(page, ticket):
    await row(page, ticket).get_by_role("link").click()
    await expect(page.locator("#opened:not([inert]) .request .ticket")).to_have_text(ticket)
    return page.locator(".request")


async def press(within, name):
    """By key, since a second click in the same place would be taken for half of a double one."""
    button = within.get_by_role("button", name=name)
    await expect(button).to_be_enabled()
    await button.press("Enter")
    await expect(within.locator("[aria-busy]")).to_have_count(0)


async def says(card, outcome):
    await expect(card.locator(".outcome")).to_contain_text(outcome)


async def middle(element):
    box = await element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def tap(session, point, at):
    """A touch that carries its own time, so that a busy machine cannot widen a gap between two."""
    touches = {"touchStart": [point], "touchEnd": []}
    events = ({"type": kind, "touchPoints": on, "timestamp": at} for kind, on in touches.items())
    return asyncio.gather(*(session.send("Input.dispatchTouchEvent", event) for event in events))
