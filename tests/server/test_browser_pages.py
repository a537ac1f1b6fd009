"""Conversations, the dashboard and reports in a real Chromium, on a phone."""

from playwright.async_api import expect

from kingpost.reports import Report, bar_chart, line_chart
from tests.server.browser import PHONE

OFF_SCREEN = """[...document.querySelectorAll("main :is(a, button, td, text)")]
    .filter((each) => each.getBoundingClientRect().right > document.body.clientWidth)
    .map((each) => each.textContent)"""
SMALLEST_CHART_TEXT = """Math.min(...[...document.querySelectorAll(".chart text")]
    .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


async def test_a_conversation_is_answered_by_hand_in_chinese_and_no_typing_is_lost(site, visit):
    async def send(text):
        task = {"input": {"do": "none", "text": text}, "session": "s"}
        return (await site.api.post("/api/runs?wait=60", json=task)).json()

    async def press(name):
        async with page.expect_navigation():
            await page.get_by_role("button", name=name, exact=True).press("Enter")

    await send("杯子 碎了 请退款")
    page = await visit(site, locale="zh-CN", **PHONE)
    await page.get_by_role("link", name="对话", exact=True).click()
    await page.locator("#conversations a").click()
    await press("接管")
    await page.get_by_label("你的回复").fill("马上处理。")
    await send("在吗？")
    await expect(page.locator(".message").last).to_contain_text("在吗？")
    await expect(page.locator(".message").last).to_be_in_viewport()
    await expect(page.get_by_label("你的回复")).to_have_value("马上处理。")
    await press("发送回复")
    await expect(page.locator(".message").last).to_contain_text("马上处理。")
    await expect(page.get_by_label("你的回复")).to_have_value("")
    await page.get_by_role("link", name="English").click()
    await press("Hand back")
    await expect(page.locator("#holder")).to_have_text("The team is answering")
    assert (await send("谢谢"))["output"]["reply"] == "谢谢"


async def test_nothing_lies_off_a_phones_screen_and_charts_can_be_read(site, visit):
    await site.run("r", do="fail", text="A long reason. " * 20)
    page, warnings = await visit(site, **PHONE), []
    for path in ("/runs", "/runs/r", "/dashboard?period=week"):
        await page.goto(path)
        assert await page.evaluate(OFF_SCREEN) == [], path
    assert await page.evaluate(SMALLEST_CHART_TEXT) >= 12

    async def decline(dialog):
        warnings.append(dialog.message)
        await dialog.dismiss()

    page.on("dialog", decline)
    await page.get_by_role("button", name="Take offline").last.click()
    assert "No other worker that is online can do: pay." in warnings[0]
    assert await site.team.store.roster.workers("shop") == []

    report = Report("Tickets").chart("Bars", bar_chart({"a name that is rather long, too": 12345}))
    report.chart("Lines", line_chart({"a": [(1, 1), (1000, 2e6)]}))
    report.table(
        "Rows", [*"abcdefgh"], [["T-1", "done", *["A10000000004"] * 4, "x" * 300, "y " * 99]]
    )
    await page.goto("about:blank")
    await page.set_content(report.html())
    assert await page.evaluate(OFF_SCREEN) == [] and await page.evaluate(SMALLEST_CHART_TEXT) >= 12
