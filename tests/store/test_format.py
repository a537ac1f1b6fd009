import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from kingpost.cli import main
from kingpost.core.errors import Halted, StoreError
from kingpost.store import format
from kingpost.store.tables import metadata
from tests.shop import solo
from tests.store import formats


async def echo(ctx):
    return ctx.input


def sql(db, statement):
    with closing(sqlite3.connect(db)) as conn, conn:
        return conn.execute(statement).fetchall()


@pytest.fixture
async def used(db):
    async with solo(db, echo) as team:
        await team.run("kept", id="T")
    return db


@pytest.mark.parametrize("version", range(1, len(format.MIGRATIONS) + 2))
async def test_a_database_of_every_format_opens_and_its_runs_go_on(db, bank, version):
    shutil.copy(Path(formats.__file__).with_name(f"format-{version}.sqlite"), db)
    async with formats.team(db, bank) as team:
        done = await team.get("done")
        assert (done.status, done.effects[0].args["cents"]) == ("done", 100)
        assert (await team.replay("done", (await team.history("done"))[1].id)).output == done.output
        (orphan,) = await team.recover()
        assert (orphan.id, orphan.status) == ("crashed", "done")
        (ask,) = await team.approvals()
        assert (await team.approve(ask.id, by="ops")).status == "done"
        assert (await team.run({"order": "done", "cents": 1})).status == "partial"
        assert (await team.memory.recall("地址", user="ann"))[0].text == formats.MEMORY
    assert bank.refunds == [("crashed", 200), ("waiting", 900)]


@pytest.mark.parametrize(
    ("change", "escalation"),
    [
        ("status = 'escalated'", "open"),
        ("""output = '{"needs_human":true}'""", "open"),
        ("""output = '{"ticket":{"needs_human":true}}'""", None),
        ("""output = '{"needs_human":true}', reason = 'Resolved by ana.'""", "resolved"),
    ],
)
async def test_a_released_run_that_went_to_a_person_still_has(db, bank, change, escalation):
    shutil.copy(Path(formats.__file__).with_name("format-1.sqlite"), db)
    sql(db, f"UPDATE runs SET {change} WHERE id = 'done'")
    async with formats.team(db, bank) as team:
        assert (await team.get("done")).escalation == escalation


async def test_a_released_session_goes_on_with_its_calls(db, bank):
    shutil.copy(Path(formats.__file__).with_name("format-1.sqlite"), db)
    async with formats.team(db, bank) as team:
        await team.run({"order": "next", "cents": 5}, user="bob", session="s")
        said = await team.transcript("s", user="bob")
    assert [m["role"] for m in said] == ["user", "assistant", "tool", "assistant"] * 2
    assert said[0]["run"] == "done" and "100" in said[2]["content"]


def test_the_tables_have_not_changed_without_a_migration(used):
    def layout(db):
        columns = "select m.name, c.name, c.type from sqlite_master m, pragma_table_info(m.name) c"
        indexes = "select tbl_name, name from sqlite_master where type = 'index'"
        return {row for row in sql(db, columns) + sql(db, indexes) if row[0] in metadata.tables}

    newest = Path(formats.__file__).with_name(f"format-{len(format.MIGRATIONS) + 1}.sqlite")
    assert layout(shutil.copy(newest, f"{used}.sample")) == layout(used)


async def test_checkpoint_tables_from_an_older_langgraph_are_brought_up_to_date(used):
    sql(used, "alter table writes drop column task_path")
    assert await solo(used, echo).history("T")


async def test_a_migration_is_all_or_nothing(used, monkeypatch):
    def widen(conn):
        conn.exec_driver_sql("ALTER TABLE runs ADD COLUMN colour TEXT")

    def breaks(conn):
        conn.exec_driver_sql("SELECT nothing FROM nowhere")

    before = format.MIGRATIONS
    monkeypatch.setattr(format, "MIGRATIONS", [*before, widen, breaks])
    with pytest.raises(StoreError):
        await solo(used, echo).get("T")
    monkeypatch.setattr(format, "MIGRATIONS", [*before, widen])
    for _ in range(2):
        assert (await solo(used, echo).get("T")).output == "kept"
    assert sql(used, "select version from kingpost_format") == [(len(before) + 2,)]


def newer(db):
    sql(db, "update kingpost_format set version = 99")


def foreign(db):
    sql(db, "drop table kingpost_format")


def unnumbered(db):
    sql(db, "delete from kingpost_format")


def misnumbered(db):
    sql(db, "update kingpost_format set version = 'one'")


def overwritten(db):
    Path(db).write_bytes(b"id,text\n" * 1000)


def cut_short(db):
    Path(db).write_bytes(Path(db).read_bytes()[:10_000])


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (newer, "newer Kingpost"),
        (foreign, "another program"),
        (unnumbered, "damaged"),
        (misnumbered, "damaged"),
        (overwritten, "damaged"),
        (cut_short, "damaged"),
    ],
)
async def test_a_database_that_cannot_be_used_is_named_and_left_alone(used, harm, message):
    harm(used)
    before = Path(used).read_bytes()
    with pytest.raises(StoreError, match=message):
        await solo(used, echo).run("x")
    assert Path(used).read_bytes() == before


@pytest.mark.parametrize(
    "harm",
    [
        "update events set data = '{'",
        "update runs set input = cast(x'ff' as text) || input",
        "update checkpoints set checkpoint = x'c1'",
        "drop table events",
    ],
)
async def test_damage_that_is_met_later_is_named_and_quotes_no_data(used, harm):
    sql(used, harm)
    with pytest.raises(Halted, match="damaged") as caught:
        async with solo(used, echo) as team:
            await team.get("T")
            await team.graph.aget_state({"configurable": {"thread_id": "T"}})
    assert "kept" not in str(caught.value)


def test_a_command_that_only_looks_adds_no_tables_to_another_programs_file(db):
    sql(db, "create table refunds (id)")
    before = Path(db).read_bytes()
    assert main(["runs", "--db", db]) == 2
    assert Path(db).read_bytes() == before


FILLS = """
import sys
from kingpost import KingpostError
from tests.store.test_format import paying_team

team = paying_team(sys.argv[1])
try:
    for number in range(500):
        team.run_sync("x" * 2000, id=str(number))
except KingpostError as error:
    print(number, error)
"""


def paying_team(db):
    from kingpost import tool

    @tool(risk="write")
    def pay(run: str):
        """Pay."""
        with Path(f"{db}.paid").open("a") as paid:
            print(run, file=paid)

    async def work(ctx):
        await ctx.call(pay, run=ctx.run_id)

    return solo(db, work, pay)


@pytest.mark.parametrize("room", [500_000, 700_000])
async def test_a_full_disk_gives_a_clear_error_and_loses_nothing(used, room):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-c", FILLS, used]
    said = subprocess.check_output(command, preexec_fn=limit_file_size, text=True)
    last, message = said.split(" ", 1)
    assert "space" in message and sql(used, "pragma integrity_check") == [("ok",)]
    ids = [str(number) for number in range(int(last) + 1)]
    runs = [await paying_team(used).run("x" * 2000, id=id) for id in ids]
    assert all(run.status == "done" or run.doubts for run in runs)
    paid = Path(f"{used}.paid").read_text().split()
    assert paid in (ids, ids[:-1]) and (paid == ids or runs[-1].doubts)


def test_processes_can_set_up_one_new_file_together(db):
    opens = (
        "import sys; from kingpost.store.database import Database as D; D(sys.argv[1]).read_now(id)"
    )
    started = [subprocess.Popen([sys.executable, "-c", opens, db]) for _ in range(4)]
    assert [process.wait() for process in started] == [0] * 4
