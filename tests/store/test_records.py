"""Records, on both databases. Each `Database` stands for a process."""

import asyncio
import csv

import pytest

from kingpost import KingpostError, Team, ToolError, Worker, tool
from kingpost.cli import main
from kingpost.core.errors import LeaseLost
from kingpost.store.database import Database
from kingpost.store.records import Records
from kingpost.store.writer import Lease
from tests.store import test_contract

postgres, db = test_contract.postgres, test_contract.db


@pytest.fixture
async def ledger(db):
    opened = []

    def open_(team="shop", name="refunds", **options):
        opened.append(Database(db))
        return Records(opened[-1], team, name, **options)

    yield open_
    for database in opened:
        await database.close()


async def test_of_many_processes_that_add_a_key_one_wins_and_only_it_can_take_it_back(ledger):
    each = [ledger() for _ in range(4)]
    for key in "abc":
        seen = await asyncio.gather(*(r.aadd(key, {"by": n}) for n, r in enumerate(each)))
        assert seen == [await each[0].aget(key)] * 4
        gone = await asyncio.gather(*(r.adelete(key, {"by": n}) for n, r in enumerate(each)))
        assert gone == [n == seen[0]["by"] for n in range(4)]
    assert await each[0].alist() == {}


async def test_keys_sort_alike_on_both_databases_and_collections_stay_apart(ledger):
    ours, keys = ledger(), ["2025-03-1", "2025-03/", "B", "a", "a\0%", "退款"]
    for key in keys[::-1]:
        await ours.aput(key, 0)
        await ours.aput(key, [key])
    assert await ours.akeys() == keys
    assert await ours.alist("B", "退款") == {key: [key] for key in keys[2:5]}
    for other in (ledger(team="other"), ledger(name="other"), ledger(user="ann")):
        assert (await other.aget("a"), await other.adelete("a")) == (None, False)
    for key, value in (("", 1), (7, 1), ("k" * 201, 1), ("k", None)):
        with pytest.raises(ToolError, match="A record"):
            await ours.aput(key, value)
    with pytest.raises(KingpostError, match=r"await records\.aget"):
        ours.get("a")


async def test_an_import_happens_once_and_brings_no_deleted_record_back(ledger, caplog):
    one, other, old = ledger(), ledger(), {"a": 1, "b": 2, "c": 3}
    await one.aput("c", 30)
    await asyncio.gather(*(r.aimport_once("old.db", old.items) for r in (one, other)))
    await one.adelete("a")
    await other.aimport_once("old.db", old.items)
    assert await one.alist() == {"b": 2, "c": 30}
    assert caplog.text.count("1 records of old.db were left out") == 1


async def test_neither_a_simulated_run_nor_one_that_was_taken_over_changes_anything(ledger):
    real, simulated = ledger(), ledger(simulated=True)
    await real.aput("a", 1)
    assert [await simulated.aadd("a", 2), await simulated.aadd("b", 2)] == [1, 2]
    await simulated.aput("a", 3)
    await simulated.aimport_once("old", {"c": 1}.items)
    assert await simulated.adelete("a")
    with pytest.raises(LeaseLost):
        await ledger(lease=Lease("gone", 1)).aput("a", 4)
    assert await real.alist() == {"a": 1}


async def test_forgetting_a_user_erases_their_personal_records_and_no_ledger(db, tmp_path):
    @tool(risk="write")
    def enter(ctx, order: str) -> None:
        """Enter an order."""
        ctx.records("orders").add(order, {"note": "=1+1"})
        ctx.records("addresses", personal=True).put("home", f"{ctx.user}'s street")

    async def run(ctx):
        await ctx.call(enter, order=ctx.input)

    async with Team([Worker("clerk", run=run, tools=[enter])], db=db) as team:
        for user in ("ann", "bob"):
            assert (await team.run(f"order of {user[0]}", user=user)).status == "done"
        await team.forget_user("ann")
        await team.prune(days=0)
        homes = [Records(team.store.database, team.name, "addresses", u) for u in ("ann", "bob")]
        assert [await home.aget("home") for home in homes] == [None, "bob's street"]
    out = tmp_path / "orders.csv"
    assert await asyncio.to_thread(main, ["records", "orders", "--db", db, "--out", str(out)]) == 0
    assert list(csv.reader(out.read_text("utf-8-sig").splitlines())) == [
        ["record", "note"],
        ["order of a", "'=1+1"],
        ["order of b", "'=1+1"],
    ]
    assert await asyncio.to_thread(main, ["records", "ordrs", "--db", db]) == 2
