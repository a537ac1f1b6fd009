import asyncio
import os
import signal
import subprocess
import sys
import traceback

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from sqlalchemy import func, select

from kingpost import KingpostError
from kingpost.cli import main
from kingpost.core.errors import StoreError
from kingpost.store.database import Database
from kingpost.store.tables import metadata
from kingpost.store.tables.runs import business_keys
from tests.services import free_ports
from tests.shop import ORDER, over_500, paying, solo, until


async def echo(ctx):
    return ctx.input


async def test_no_error_shows_the_password(postgres, url):
    for wrong in (
        url.replace(postgres.password, "s3cret-mule"),
        url.replace(postgres.password, "x@s3cret"),
        url.replace(postgres.password, "s3cret/x"),
        url.replace(postgres.password, "s3cret%zz"),
        url.replace(f":{postgres.port}", f":{free_ports(1)[0]}"),
        url.replace(f"@{postgres.address}", ""),
        url.replace("postgresql", "mysql"),
        f"{url}-missing?password=s3cret-horse",
        "host=127.0.0.1 password=s3cret",
    ):
        with pytest.raises(KingpostError) as caught:
            await solo(wrong, echo).run("x")
        assert "s3cret" not in "".join(traceback.format_exception(caught.value, limit=0))
    async with solo(url, echo) as team:
        with pytest.raises(KingpostError, match=r"postgresql://127\.0\.0\.1:\d+/test"):
            await team.get("nothing")


async def test_a_missing_database_is_not_taken_for_a_full_one(postgres):
    with pytest.raises(KingpostError, match="has that user and that database"):
        await solo(postgres.url("fullerton_unlocked"), echo).run("x")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
async def test_a_database_that_cannot_hold_chinese_is_refused_at_the_start(postgres, encoding):
    postgres.sql(f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(KingpostError, match="ENCODING 'UTF8'"):
        await solo(postgres.url(encoding.lower()), echo).run("x")


@pytest.mark.parametrize(("given", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
async def test_a_commit_is_synced_whatever_the_servers_default(postgres, url, given, used):
    postgres.sql(f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = {given}")
    setting = select(func.current_setting("synchronous_commit"))
    assert Database(url).read_now(lambda conn: conn.scalar(setting)) == used


async def test_a_newer_database_is_refused_and_no_connection_is_left_open(postgres, url):
    Database(url).read_now(id)
    postgres.sql("UPDATE kingpost_format SET version = 99", url)
    refused = f"{url}?application_name=refused"
    async with solo(refused, echo) as team:
        for _ in range(3):
            with pytest.raises(KingpostError, match="newer Kingpost"):
                await team.run("x")
    left = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'refused'"
    await until(lambda: not postgres.sql(left))


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "kingpost.store.postgres.backend", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(KingpostError, match=r"kingpost\[cluster\]"):
        solo("postgresql://127.0.0.1/runs", echo)


async def test_a_teams_files_go_in_a_folder_of_the_users(url, tmp_path):
    async def where(ctx):
        return [ctx.folder.is_dir(), ctx.folder.is_relative_to(tmp_path)]

    async with solo(url, where) as team:
        assert (await team.run("x")).output == [True, sys.platform == "linux"]


async def test_a_run_goes_on_through_a_restart_of_the_server(postgres, url, bank):
    restarts = []

    async def crash():
        await team.store.database.write(None)
        await asyncio.to_thread(postgres.stop)
        restarts.append(asyncio.create_task(asyncio.to_thread(postgres.start)))

    async with solo(url, paying(), bank.refund(crash)) as team:
        try:
            assert (await team.run("x")).status == "done"
        finally:
            await asyncio.gather(*restarts)
    assert bank.refunds == [(ORDER, 1200)]


FREEZES = """
import os, signal, sys
from kingpost.store.database import Database
from kingpost.store.tables.runs import runs

with Database(sys.argv[1]).transaction() as conn:
    conn.execute(runs.update().values(reason="frozen"))
    print(flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


async def test_a_process_frozen_inside_a_transaction_holds_nobody_for_long(url, bank):
    async with solo(url, paying(), bank.refund(approval=over_500)) as team:
        run = await team.run("x")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", FREEZES, url], **pipes) as frozen:
            try:
                await asyncio.to_thread(frozen.stdout.readline)
                assert (await team.approve(run.approvals[0].id, by="ops")).status == "done"
            finally:
                frozen.send_signal(signal.SIGCONT)
            assert frozen.wait() == 1
        assert (await team.get(run.id)).reason != "frozen"


async def test_a_value_that_does_not_fit_spoils_no_other_write(url):
    def row(key):
        return business_keys.insert(), {"key": key, "run": "r", "call": "c", "unsure": False}

    database = Database(url)
    writes = (database.write(None, row(key)) for key in ("a", os.urandom(9000).hex(), "b"))
    first, unfit, last = await asyncio.gather(*writes, return_exceptions=True)
    assert first is last is None and isinstance(unfit, KingpostError)
    await database.close()


def shop(db, bank, then=None):
    async def pay(ctx):
        return await paying(ctx.input["cents"], ctx.input["order"])(ctx)

    refund = bank.refund(then, approval=over_500, key=lambda order_id: order_id)
    return solo(db, pay, refund, memory={"embeddings": DeterministicFakeEmbedding(size=8)})


def counts(db):
    with Database(db).connection() as conn:
        tables = metadata.tables.items()
        return {name: conn.scalar(select(func.count()).select_from(t)) for name, t in tables}


async def test_a_copy_has_everything_and_its_waiting_runs_go_on(db, url, bank, capsys):
    async with shop(db, bank) as old:
        await old.memory.remember("收货地址是南京路 5 号。", user="ann")
        await old.run({"order": "done", "cents": 100, "note": "\0"}, id="done")
        waiting = await old.run({"order": "waiting", "cents": 900})
        history = await old.history("done")
    assert main(["copy", db, url]) == 0
    assert counts(url) == counts(db)
    assert main(["copy", db, url]) == 2
    said = capsys.readouterr()
    assert "Copied 2 runs" in said.out and "not empty" in said.err and "s3cret" not in str(said)
    async with shop(url, bank) as new:
        assert await new.history("done") == history
        state = await new.graph.aget_state({"configurable": {"thread_id": waiting.id}})
        assert state.interrupts[0].value["run"] == waiting.id
        assert (await new.approve(waiting.approvals[0].id, by="ops")).status == "done"
        assert (await new.run({"order": "done", "cents": 1})).status == "partial"
        assert "南京路" in (await new.memory.recall("地址", user="ann"))[0].text
    async with shop(db, bank) as old:
        with pytest.raises(StoreError, match="was copied to Postgres"):
            await old.approve(waiting.approvals[0].id, by="ops")
        with pytest.raises(StoreError, match="was copied to Postgres"):
            await old.run({"order": "waiting", "cents": 100})
        assert await old.history("done") == history
    assert bank.refunds == [("done", 100), ("waiting", 900)]


async def test_a_database_in_use_or_missing_is_not_copied(db, url, bank, capsys):
    assert main(["copy", db, url]) == main(["copy", url, db]) == 2
    async with shop(db, bank, then=asyncio.Future) as old:
        await old.submit({"order": "busy", "cents": 100})
        await until(lambda: bank.refunds)
        assert main(["copy", db, url]) == 2
    assert "Stop it first" in capsys.readouterr().err
    assert counts(url)["runs"] == 0
