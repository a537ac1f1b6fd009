import asyncio
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from kingpost import KingpostError, Team, ToolError, Worker
from kingpost.tools.mcp import mcp_tools

BANK = Path(__file__).with_name("mcp_bank.py")


@pytest.fixture
def books(tmp_path):
    (tmp_path / "books").touch()
    return tmp_path / "books"


@pytest.fixture(params=["stdio", "http"])
def bank(request, books):
    command = [sys.executable, BANK, books]
    if request.param == "stdio":
        yield {"server": command, "env": {"BANK_TOKEN": "open"}}
        return
    with socket.create_server(("127.0.0.1", 0)) as listening:
        fd, port = listening.fileno(), listening.getsockname()[1]
        process = subprocess.Popen([*command, str(fd)], pass_fds=[fd])
    yield {"server": f"http://127.0.0.1:{port}/mcp", "headers": {"x-token": "open"}}
    process.kill()
    process.wait()


async def teller(ctx):
    args = dict(ctx.input)
    name = args.pop("tool")
    for _ in range(2):
        try:
            return await ctx.call(name, **args)
        except ToolError as error:
            failure = str(error)
    return failure


async def test_a_servers_tools_pass_the_gateway(bank, books, db):
    async with (
        mcp_tools(**bank, rules={"bank.balance": {"risk": "read"}}) as tools,
        Team([Worker("teller", tools=tools, run=teller)], db=db) as team,
    ):

        async def call(tool, **args):
            run = await team.run({"tool": tool, **args})
            return await team.approve(run.approvals[0].id, by="ops") if run.approvals else run

        assert (await call("bank_balance", account="张三")).output == "余额 12"
        assert (await call("bank_balance", account="token")).output == "open"
        assert "No such account" in (await call("bank_balance", account="x")).output
        assert "'cent' was unexpected" in (await call("pay", account="a", cent=1)).output

        # The server calls `pay` read-only.
        run = await team.run({"tool": "pay", "account": "a"})
        assert (run.approvals[0].args, books.read_text()) == ({"account": "a", "cents": 5}, "")
        assert (await team.approve(run.approvals[0].id, by="ops")).output == {"paid": 5}
        assert (await team.replay(run.id)).output == {"paid": 5}

        assert "receipt" in (await call("pay", account="fails", cents=6)).approvals[0].reason
        lost = await call("pay", account="dies", cents=7)
        assert [request.kind for request in lost.approvals] == ["doubt"]
    assert books.read_text().split() == ["5", "6", "7"]


async def test_tools_are_chosen_and_named_and_the_callers_error_is_its_own(books):
    with pytest.raises(ZeroDivisionError):
        async with mcp_tools([sys.executable, BANK, books], only=["pay"], prefix="b_") as tools:
            assert [(tool.name, tool.risk) for tool in tools] == [("b_pay", "irreversible")]
            raise ZeroDivisionError


async def test_a_rule_for_an_unknown_tool_is_refused(books):
    with pytest.raises(KingpostError, match='Did you mean "pay"'):
        async with mcp_tools([sys.executable, BANK, books], rules={"pays": {"risk": "write"}}):
            pass


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ("python bank.py", "as a list"),
        ([], "as a list"),
        ([BANK.with_name("missing")], "did not answer"),
        ([sys.executable, "-c", "pass"], "did not answer"),
        ([sys.executable, "-c", "import sys; sys.stdin.read()"], "did not answer"),
    ],
)
async def test_a_server_that_cannot_be_used_is_a_clear_error(server, message):
    with pytest.raises(KingpostError, match=message):
        async with mcp_tools(server, timeout=0.5):
            pass


async def test_a_refused_connection_does_not_show_the_key_in_the_url():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(KingpostError, match="did not answer") as caught:
            async with mcp_tools(f"http://127.0.0.1:{unused.getsockname()[1]}/mcp?key=hush"):
                pass
    assert "hush" not in str(caught.value)


async def test_a_server_that_died_is_started_again_and_no_write_is_left_in_doubt(books, db):
    rules = {"pay": {"risk": "write"}, "pid": {"risk": "read"}}
    async with (
        mcp_tools([sys.executable, BANK, books], rules=rules) as tools,
        Team([Worker("teller", tools=tools, run=teller)], db=db) as team,
    ):
        for call in [{"tool": "pay", "account": "a"}, {"tool": "pid"}]:
            server = psutil.Process((await team.run({"tool": "pid"})).output["pid"])
            server.kill()
            while server.is_running():
                await asyncio.sleep(0.02)
            run = await team.run(call)
            assert run.status == "done" and isinstance(run.output, dict)
    assert books.read_text().split() == ["5"]


async def test_invalid_params_means_that_nothing_happened(bank, db):
    async with (
        mcp_tools(**bank, rules={"book": {"risk": "write"}}) as tools,
        Team([Worker("teller", tools=tools, run=teller)], db=db) as team,
    ):
        run = await team.run({"tool": "book", "day": "1/2/27"})
    assert (run.status, run.doubts) == ("done", []) and "must be ISO" in run.output
