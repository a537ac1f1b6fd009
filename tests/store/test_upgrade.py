"""What version 0.1.0 stored is migrated whole or not at all, on both databases."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import inspect

from kingpost.core.errors import StoreError
from kingpost.store import format
from kingpost.store.backends import backend_for
from kingpost.store.database import Database
from kingpost.store.tables import metadata
from kingpost.store.tokens import Tokens
from tests.services import Postgres
from tests.store import released_shop

SAMPLE = Path(__file__).with_name("format-1-shop")
KILLED = """
import os, signal, sys
from kingpost.store import format
from kingpost.store.database import Database

format.MIGRATIONS = [*format.MIGRATIONS, lambda conn: os.kill(os.getpid(), signal.SIGKILL)]
Database(sys.argv[1]).read_now(id)
"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def databases(request, tmp_path, monkeypatch):
    """One of format 1, and one that is new."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    if request.param == "sqlite":
        return str(shutil.copy(f"{SAMPLE}.sqlite", tmp_path / "old.db")), str(tmp_path / "new.db")
    postgres = request.getfixturevalue("postgres")
    postgres.sql(Path(f"{SAMPLE}.sql").read_text(encoding="utf-8"), old := postgres.database())
    return old, postgres.database()


@pytest.fixture
def old(databases):
    return databases[0]


@contextmanager
def unmigrated(db):
    engine = backend_for(db).connect()
    with engine.connect() as conn:
        yield conn
    engine.dispose()


def layout(db):
    with unmigrated(db) as conn:
        about = inspect(conn)
        return {
            table: (
                {(c["name"], str(c["type"]), c["nullable"]) for c in about.get_columns(table)},
                {(i["name"], *i["column_names"]) for i in about.get_indexes(table)},
            )
            for table in about.get_table_names()
        }


def contents(db):
    tables = layout(db)
    with unmigrated(db) as conn:
        rows = {t: sorted(map(str, conn.exec_driver_sql(f'SELECT * FROM "{t}"'))) for t in tables}
    return tables, rows


async def test_every_open_run_is_finished_and_nothing_is_paid_twice(old):
    async with released_shop.team(old, paid := [], ["I have refunded A1001."]) as team:
        await team.recover()
        asks = {ask.run: ask for ask in await team.approvals()}
        assert paid == [] and asks["doubt"].kind == asks["crashed"].kind == "doubt"
        runs = [
            await team.approve(asks["second"].id, by="ops"),
            await team.answer(asks["doubt"].id, True, by="ops"),
            await team.answer(asks["crashed"].id, True, by="ops"),
            await team.answer(asks["question"].id, 100, by="ops"),
            await team.approve(asks["yes"].id, by="ops"),
        ]
        assert [run.status for run in runs] == ["done"] * 5
        for order in ("KEYED", "FIRST", "LATE", "CUT", "A1001"):
            assert (await team.run({order: 1}, needs={"pay"})).status == "partial"
        assert paid == ["SECOND", "NEXT", "ASKED", "A1001"]


async def test_a_session_a_memory_and_a_token_are_kept(old):
    async with released_shop.team(old, [], ["You are welcome."]) as team:
        await team.run("Thank you.", needs={"chat"}, user="ann", session="s")
        said = [message["content"] for message in await team.transcript("s", user="ann")]
        assert (said[0], said[3]) == ("A1001 is cracked.", "Shall I refund A1001?")
        assert said[4] == "Yes, refund A1001." and said[-2:] == ["Thank you.", "You are welcome."]
        assert (await team.memory.recall("地址", user="ann"))[0].text == released_shop.MEMORY
        tokens = Tokens(team.store.database)
        assert (await tokens.find(f"kp_{released_shop.SECRET}")).may("approve")
        assert (await tokens.signed_in(released_shop.SECRET)).name == "ops"


async def test_a_migrated_database_has_the_tables_of_a_new_one(databases):
    for db in databases:
        await (database := Database(db)).read(id)
        await database.close()
    migrated, new = map(layout, databases)
    assert migrated == new and new.keys() >= metadata.tables.keys()


def test_a_migration_that_fails_or_is_killed_leaves_format_1_whole(old, monkeypatch):
    before = contents(old)
    assert subprocess.run([sys.executable, "-c", KILLED, old]).returncode == -signal.SIGKILL
    assert contents(old) == before
    breaks = [lambda conn: conn.exec_driver_sql("SELECT nothing FROM nowhere")]
    monkeypatch.setattr(format, "MIGRATIONS", [*format.MIGRATIONS, *breaks])
    with pytest.raises(StoreError):
        Database(old).read_now(id)
    assert contents(old) == before


@pytest.mark.parametrize("databases", ["postgres"], indirect=True)
async def test_a_migration_may_work_for_longer_than_other_transactions(old, monkeypatch):
    from kingpost.store.postgres import backend

    hasty = f"{backend._SESSION};SET idle_in_transaction_session_timeout = '200ms'"
    monkeypatch.setattr(backend, "_SESSION", hasty)
    monkeypatch.setattr(format, "MIGRATIONS", [*format.MIGRATIONS, lambda _: time.sleep(0.4)])
    async with released_shop.team(old, []) as team:
        assert (await team.get("done")).status == "done"
