"""Only proof says that a write did not happen."""

import asyncio
import itertools
import json
import socket
import sys
import time
import urllib.request
from contextlib import suppress

import aiohttp
import httpx
import pytest
from pydantic import BaseModel

from kingpost import KingpostError, ToolError, tool
from kingpost.tools.gateway import invoke
from tests.shop import ORDER, failing, paying, solo


def answered(status):
    request = httpx.Request("POST", "http://127.0.0.1/pay")
    return httpx.HTTPStatusError("", request=request, response=httpx.Response(status))


def behind(error, cause, explicit=True):
    setattr(error, "__cause__" if explicit else "__context__", cause)
    return error


def from_stripe(status):
    return type("APIError", (Exception,), {"http_status": status})()


def from_boto(status):
    response = {"ResponseMetadata": {"HTTPStatusCode": status}}
    return type("ClientError", (Exception,), {"response": response})()


class OutOfFunds(Exception):
    pass


class RpcError(Exception):
    pass


@pytest.mark.parametrize(
    ("error", "doubt"),
    [
        (ToolError("No."), False),
        (behind(ToolError("No."), KeyError("A1"), explicit=False), False),
        (behind(ToolError("No."), OutOfFunds()), False),
        (behind(ToolError("No."), answered(402)), False),
        (behind(ToolError("Down."), ConnectionRefusedError()), False),
        (answered(422), False),
        (behind(RuntimeError(), answered(404)), False),
        (behind(ToolError("Down."), answered(503)), True),
        (behind(ToolError("Down."), TimeoutError(), explicit=False), True),
        (behind(ToolError("Down."), RpcError()), True),
        (behind(ToolError("Odd."), json.JSONDecodeError("", "", 0)), True),
        (behind(KeyError("receipt"), answered(404), explicit=False), True),
        (behind(ConnectionRefusedError(), ConnectionResetError(), explicit=False), True),
        (behind(answered(409), httpx.ReadTimeout(""), explicit=False), True),
        (ExceptionGroup("", [answered(400)]), True),
        (answered(408), True),
        (from_stripe(402), False),
        (from_boto(400), False),
        (behind(ToolError("Down."), from_stripe(500)), True),
        (behind(ToolError("Down."), from_boto(500)), True),
        (ConnectionError("refused"), True),
        (OutOfFunds(), True),
        (SystemExit(2), True),
        (asyncio.CancelledError(), True),
    ],
)
async def test_what_an_exception_proves(db, bank, error, doubt):
    run = await solo(db, paying(), bank.refund(then=failing(1, error))).run("x")
    assert (run.status, len(run.doubts)) == (("waiting", 1) if doubt else ("done", 0))


async def by_aiohttp(url):
    async with aiohttp.ClientSession() as session:
        await session.post(url)


def direct(url):
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, b"")


@pytest.mark.parametrize("post", [lambda url: httpx.post(url, trust_env=False), direct, by_aiohttp])
async def test_a_connection_that_never_opened_is_no_doubt(db, post):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))

        @tool(risk="write")
        def refund(order_id: str, cents: int):
            """Pay."""
            return post(f"http://127.0.0.1:{unheard.getsockname()[1]}/")

        run = await solo(db, paying(), refund).run("x")
    assert (run.status, run.doubts) == ("failed", [])


async def test_a_refusal_after_a_timeout_does_not_prove_that_the_first_try_failed(db, bank):
    errors = itertools.chain([TimeoutError()], itertools.repeat(ToolError("Duplicate.")))

    async def fail():
        raise next(errors)

    run = await solo(db, paying(), bank.refund(then=fail, idempotent=True)).run("x")
    assert [ask.kind for ask in run.approvals] == ["doubt"]


async def test_a_rule_that_exits_ends_no_process(db, bank):
    run = await solo(db, paying(), bank.refund(approval=lambda: sys.exit(1))).run("x")
    assert (run.status, bank.refunds) == ("waiting", [])


async def test_an_undo_that_failed_keeps_its_run_until_it_is_tried_again(db, bank):
    down = failing(1, ConnectionError())

    async def undo(order_id, result):
        await down()
        await bank.undo(order_id, result)

    team = solo(db, paying(), bank.refund(undo=undo))
    run = await team.undo((await team.run("x", user="ann")).id, by="ops")
    assert (bank.undone, (await team.prune(days=0)).in_doubt) == ([], [run.id])
    with pytest.raises(KingpostError, match="in doubt"):
        await team.forget_user("ann")
    assert (await team.undo(run.id, by="ops")).effects[0].undone
    assert (bank.undone, (await team.prune(days=0)).runs) == ([(ORDER, 1200)], 1)


async def test_a_doubt_holds_up_undoing_and_pruning(db, bank):
    team = solo(db, paying(), bank.refund(then=failing(1, KeyError()), undo=bank.undo))
    run = await team.cancel((await team.run("x")).id)
    with pytest.raises(KingpostError, match="in doubt"):
        await team.undo(run.id, by="ops")
    assert (await team.prune(days=0)).in_doubt == [run.id]


class Page(BaseModel):
    rows: object


async def rows_later():
    for n in range(3):
        yield n


def slowly():
    while not time.sleep(0.01):
        yield 0


async def read_through(db, result):
    @tool(risk="read", timeout=0.5, retries=0)
    async def rows():
        """List them."""
        return result()

    async def work(ctx):
        with suppress(ToolError):
            return await ctx.call(rows)
        return "refused"

    return (await solo(db, work, rows).run("x")).output


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (lambda: {"rows": iter("ab"), 2026: 2**70}, {"rows": ["a", "b"], "2026": 2**70}),
        (lambda: [Page(rows=map(str, [1])), {1: range(2)}], [{"rows": ["1"]}, {"1": [0, 1]}]),
        (rows_later, [0, 1, 2]),
        (itertools.count, "refused"),
        (slowly, "refused"),
    ],
)
async def test_a_lazy_result_is_read_once_within_its_limits(db, monkeypatch, result, expected):
    monkeypatch.setattr(invoke, "MAX_RESULT", 1000)
    assert await read_through(db, result) == expected


async def test_a_person_can_say_that_a_failed_undo_was_made_by_hand(db, bank):
    team = solo(db, paying(), bank.refund(undo=failing(9, TimeoutError())))
    run = await team.undo((await team.run("x")).id, by="ops")
    assert "see whether it took effect" in run.reason
    assert (await team.undo(run.id, by="ops", by_hand=True)).effects[0].undone
