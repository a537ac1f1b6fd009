import sqlite3
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from kingpost.core.errors import ToolError
from kingpost.tools.files import file_tools
from kingpost.tools.http import http_tool
from kingpost.tools.selection import ToolIndex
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


def test_tools_are_found_in_english_and_chinese():
    specs = [
        {"name": "getWeather", "description": "查询天气"},
        {"name": "refund", "description": "给订单退款"},
    ]
    index = ToolIndex(specs, embeddings=False)
    assert index.search("我要退款", 1) == index.search("refunding", 1) == ["refund"]
