"""Apprise's real plugins, each pointed at a mock on loopback."""

import asyncio
import email
import email.policy
import json
import re
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web

from kingpost import Alert, KingpostError, Team, Worker
from kingpost.runtime.notifying.message import message
from tests.server.serving import serving
from tests.shop import paying, solo, until

TEXT = (
    '退款 <!channel> <at user_id="all"></at> <@all> @everyone [pay](http://x.test) *now* _a_ '
    "<b>x</b>\nhttps://x.test/approvals/1 \u202e maria@example.com 4111 1111 1111 1111 s3cret-key"
)
CHATS = {
    "slack://T1/B2/c3": "slack.NotifySlack.webhook_url",
    "slack://T1/B2/c3?blocks=yes": "slack.NotifySlack.webhook_url",
    "feishu://token": "feishu.NotifyFeishu.notify_url",
    "dingtalk://token123": "dingtalk.NotifyDingTalk.notify_url",
    "wecombot://key": "wecombot.NotifyWeComBot.notify_url",
}


class Service:
    def __init__(self):
        self.got, self.down = [], set()

    async def take(self, request):
        if request.path in self.down:
            return web.Response(status=500)
        self.got.append((request.path, await request.json()))
        slack = request.path.startswith("/T1")
        return web.Response(text="ok") if slack else web.json_response({"code": 0, "errcode": 0})


@pytest.fixture
async def service(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    mock, app = Service(), web.Application()
    app.router.add_post("/{path:.*}", mock.take)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    mock.host = f"127.0.0.1:{runner.addresses[0][1]}"
    yield mock
    await runner.cleanup()


def asking(db, text=TEXT, **options):
    async def ask(ctx):
        return await ctx.ask(text)

    return Team([Worker("w", run=ask, credentials={"key": "s3cret-key"})], db=db, **options)


@pytest.mark.parametrize("address", CHATS)
async def test_a_users_text_is_masked_and_stays_text_in_a_chat(db, service, address, monkeypatch):
    monkeypatch.setattr(f"apprise.plugins.{CHATS[address]}", f"http://{service.host}")
    async with asking(db, notify=[address], console_url="https://ops.test/desk/") as team:
        (ask,) = (await team.run("x")).approvals
    ((_, payload),) = service.got
    sent = json.dumps(payload, ensure_ascii=False)
    assert f"https://ops.test/desk/?open=ask-{ask.id}" in sent and "退款 ＜!channel＞" in sent
    assert not re.search(r"[<>@*\u202e]|\]\(| _a|://x\.test|maria|4111 1111|s3cret", sent)


async def test_mail_is_plain_text(db):
    got = []

    async def smtp(reader, writer):
        writer.write(b"220 mock\r\n")
        async for line in reader:
            if line.upper().startswith(b"DATA"):
                writer.write(b"354 go on\r\n")
                got.append(await reader.readuntil(b"\r\n.\r\n"))
            writer.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")
        writer.close()

    async with await asyncio.start_server(smtp, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        address = f"mailto://127.0.0.1:{port}?from=kp@shop.test&to=ops@shop.test"
        async with asking(db, notify=address) as team:
            await team.run("x")
    mail = email.message_from_bytes(got[0][:-3], policy=email.policy.default)
    assert (mail["Subject"], mail.get_content_type()) == ("team: Question", "text/plain")
    assert "退款 <!channel>" in mail.get_content() and "maria@" not in mail.get_content()


async def test_a_webhooks_link_leads_to_the_card(db, bank, service):
    tool, hook = bank.refund(approvers=2), f"json://{service.host}/"
    async with serving(solo(db, paying(), tool, notify=[hook, f"{hook}?:message=text"])) as site:
        site.team.services.courier.served_at = site.url
        (ask,) = (await site.team.run("x", id="maria@example.com")).approvals
        await until(lambda: len(service.got) == 2)
        link, *lines = next(p["message"] for _, p in service.got if "message" in p).splitlines()
        assert lines[0] == f"Asks: {ask.summary}" and "maria" not in str(service.got)
        await site.team.reject(ask.id, by="ops")  # or the inbox would open it anyway
        assert f'data-key="ask-{ask.id}"' in (await site.api.get(link)).text


async def test_a_broken_address_holds_up_no_other_and_its_successor_gets_its_backlog(db, service):
    good, broken, new = (f"json://{service.host}/{name}" for name in ("good", "t0ken", "new"))
    service.down = {"/t0ken"}
    async with asking(db, notify=[good, broken]) as team:
        await team.run("x")
    with closing(sqlite3.connect(db)) as conn:
        assert "t0ken" not in "".join(conn.iterdump())
    async with asking(db, notify=[good, new]) as team:
        await team.recover()
    assert [path for path, _ in service.got] == ["/good", "/new"]


async def test_the_longest_notice_fits_wecom(db, bank):
    long = "退" * 5000
    refund = bank.refund(approval=lambda: long, approvers=2, group=long)
    async with solo(db, paying(1, long), refund) as team:
        (ask,) = (await team.run("x")).approvals
    assert len("\r\n".join(message(ask, "desk", "https://ops.example.com", False)).encode()) < 2048


def test_an_alert_links_to_its_run_unless_the_id_is_personal():
    link = lambda run: message(Alert("loop", "Hm.", run=run), "t", "", True)[1].split()[0]  # noqa: E731
    assert [link("a/b"), link("ann@example.com"), link(None)] == [
        "/runs/a%2Fb",
        *["/dashboard"] * 2,
    ]


@pytest.mark.parametrize(
    "wrong", [{"notify": ["slak://t0ken"]}, {"notify": [7]}, {"console_url": "ops"}]
)
def test_a_wrong_address_is_refused_when_the_team_is_built(db, wrong):
    with pytest.raises(KingpostError, match=next(iter(wrong))) as refusal:
        asking(db, **wrong)
    assert "t0ken" not in str(refusal.value)
