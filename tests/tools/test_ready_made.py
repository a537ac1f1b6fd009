import asyncio
import json
import sqlite3
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from kingpost import Team, Worker
from kingpost.core.errors import ToolError
from kingpost.testing import ScriptedModel, call
from kingpost.tools.files import file_tools
from kingpost.tools.http import http_tool
from kingpost.tools.sql import sql_tool


def test_file_tools_stay_inside_their_folder(tmp_path):
    (root := tmp_path / "in").mkdir()
    (other := tmp_path / "in2.txt").write_text("private")
    (root / "link").symlink_to(other)
    listing, read, write = file_tools([root], write=True)
    assert write("a.txt", "退款") == write("a.txt", "退款")
    assert (read("a.txt")["text"], listing()) == ("退款", ["a.txt", "link"])
    with pytest.raises(ToolError, match="exists"):
        write("a.txt", "other")
    for path in ("../in2.txt", "link", str(other)):
        with pytest.raises(ToolError, match="outside"):
            read(path)
        with pytest.raises(ToolError, match="outside"):
            write(path, "x", overwrite=True)
    assert other.read_text() == "private"


def test_sql_reads_only_its_tables_within_bounds(db):
    sqlite3.connect(db).executescript(
        "CREATE TABLE a(x); CREATE TABLE b(y); INSERT INTO a VALUES (1),(2)"
    ).connection.close()
    query = sql_tool(db, ["a"], max_rows=1)
    assert query("SELECT * FROM a") == {"rows": [{"x": 1}], "truncated": True}
    for sql in (
        "SELECT y FROM b",
        "SELECT count(*) FROM b",
        "DELETE FROM a",
        "PRAGMA user_version",
    ):
        with pytest.raises(ToolError):
            query(sql)
    endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"
    with pytest.raises(ToolError, match="took over"):
        sql_tool(db, ["a"], seconds=0.05)(endless)


async def test_redirects_are_checked_and_carry_no_credentials():
    seen = []

    async def page(request):
        seen.append(request.headers.get("Authorization"))
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        return web.Response(text="hello")

    app = web.Application()
    app.router.add_get("/", page)
    async with Server(app) as one, Server(app) as two:
        a, b = (f"http://127.0.0.1:{server.port}" for server in (one, two))
        ctx = SimpleNamespace(credentials={a: "Bearer one", b: "Bearer two"})
        for url in (b, f"{a}/?to={b}/", f"{a}@127.0.0.1:{two.port}/"):
            with pytest.raises(ToolError, match="refused"):
                await http_tool([a])(ctx, url)
        assert (await http_tool([a, b])(ctx, f"{a}/?to={b}/"))["text"] == "hello"
        assert seen == ["Bearer one", "Bearer one", None]
        with pytest.raises(ToolError, match="larger"):
            await http_tool([a], max_bytes=3)(ctx, a)


async def run(db, tools, script):
    async with Team(
        [Worker("clerk", "Help.", tools=tools)], model=ScriptedModel(script), db=db
    ) as team:
        return await team.run("Go.")


async def test_a_page_that_trickles_in_is_given_up():
    async def trickle(request):
        await (reply := web.StreamResponse()).prepare(request)
        while True:
            await reply.write(b".")
            await asyncio.sleep(0.01)

    app = web.Application()
    app.router.add_get("/", trickle)
    async with Server(app) as server:
        host = f"http://127.0.0.1:{server.port}"
        with pytest.raises(TimeoutError, match=r"over 0\.2 s"):
            await http_tool([host], seconds=0.2)(SimpleNamespace(credentials={}), host)


@pytest.mark.parametrize("line", ["退款已经办理\n", '"a","b"\n', "\x01\x02\\"])
async def test_a_model_that_pages_through_a_file_sees_all_of_it(db, tmp_path, line):
    (tmp_path / "a.txt").write_text(text := line * 3000, encoding="utf-8")
    pages = []

    def reader(messages):
        offset = 0
        if messages[-1]["role"] == "tool":
            page = json.loads(messages[-1]["content"].removeprefix("ok: <data>")[: -len("</data>")])
            pages.append(page["text"])
            offset = page["next_offset"]
        return "Read." if offset is None else call("read_file", path="a.txt", offset=offset)

    assert (await run(db, file_tools(tmp_path), reader)).status == "done"
    assert "".join(pages) == text


async def test_a_model_saves_a_file_but_replacing_it_waits_for_a_person(db, tmp_path):
    first = call("write_file", path="out/a.txt", text="one")
    again = call("write_file", path="out/a.txt", text="two", overwrite=True)
    assert (await run(db, file_tools(tmp_path, write=True), [first, again])).status == "waiting"
    assert (tmp_path / "out/a.txt").read_text() == "one"


async def test_what_sql_and_http_return_grounds_an_answer(db, tmp_path):
    sqlite3.connect(shop := tmp_path / "shop.db").executescript(
        "CREATE TABLE orders(id, cents); INSERT INTO orders VALUES ('ORD000001', 1200)"
    ).connection.close()

    async def fee(request):
        return web.json_response({"fee_cents": 350})

    app = web.Application()
    app.router.add_get("/", fee)
    async with Server(app) as server:
        host = f"http://127.0.0.1:{server.port}"
        reads = [call("query_sql", sql="SELECT * FROM orders"), call("http_get", url=host)]
        script = [reads, "ORD000001 cost $12 plus $350.", right := "ORD000001 cost $15.50 in all."]
        done = await run(db, [sql_tool(shop, ["orders"]), http_tool([host])], script)
    assert (done.status, done.output) == ("done", right)
