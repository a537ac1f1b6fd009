import asyncio
import os
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from kingpost import Budget, KingpostError, Task, Team, Worker
from kingpost.core.errors import Conflict, StoreError
from kingpost.core.run import Simulation
from kingpost.evals.rollout import Rollout
from kingpost.store import retention, vacuum
from kingpost.store.evals import Evals
from kingpost.testing import ScriptedModel
from tests.shop import failing, over_500, paying, solo

DAY = 86_400


def sql(db, statement, *values):
    with closing(sqlite3.connect(db, timeout=30)) as conn, conn:
        return conn.execute(statement, values).fetchall()


def age(db, days):
    sql(db, "UPDATE runs SET created = created - ?1, ended = ended - ?1", days * DAY)


def on_disk(db):
    return b"".join(path.read_bytes() for path in Path(db).parent.rglob("*") if path.is_file())


def file_size(db):
    return sum(path.stat().st_size for path in Path(db).parent.glob("runs.db*"))


def echo(ctx):
    return {"said": ctx.input}


async def test_an_old_run_leaves_only_enough_not_to_be_repeated(db, bank):
    async with solo(db, paying(900), bank.refund(approval=over_500)) as team:
        old = await team.run("refund me", id="old")
        await team.approve(old.approvals[0].id, by="ops")
        age(db, 2)
        await team.reject((await team.run("and me", id="new")).approvals[0].id, by="ops")
        age(db, 29)
        assert (await team.prune()).runs == 1
        again = await team.run("refund me", id="old")
        assert (again.status, again.input, again.output) == ("done", None, None)
        assert "pruned" in again.reason and len(bank.refunds) == 1
        with pytest.raises(Conflict, match="another input"):
            await team.run("something else", id="old")
        assert (await team.replay("new")).status == "partial"
        assert (await team.prune()).runs == 0
    for name, column in [("events", "run"), ("approvals", "run"), ("checkpoints", "thread_id")]:
        kept = {id for (id,) in sql(db, f"SELECT {column} FROM {name}")}
        assert "new" in kept and "old" not in kept


async def test_waiting_runs_and_business_keys_survive(db, bank):
    async def pay(ctx):
        return await ctx.call("refund", **ctx.input)

    refund = bank.refund(approval=over_500, key=lambda order_id: order_id)
    async with solo(db, pay, refund) as team:
        await team.run({"order_id": "A", "cents": 1})
        waiting = await team.run({"order_id": "B", "cents": 900})
        age(db, 40)
        assert (await team.prune()).runs == 1
        await team.run({"order_id": "A", "cents": 1})
        assert (await team.approve(waiting.approvals[0].id, by="ops")).status == "done"
    assert bank.refunds == [("A", 1), ("B", 900)]


async def test_a_write_in_doubt_is_neither_pruned_nor_forgotten_unasked(db, bank):
    async with solo(db, paying(), bank.refund(then=failing(1, TimeoutError()))) as team:
        run = await team.cancel((await team.run("refund", user="ana")).id)
        done = await team.prune(0)
        assert (done.runs, done.in_doubt) == (0, [run.id])
        with pytest.raises(Conflict, match="in doubt"):
            await team.forget_user("ana")
        assert len((await team.get(run.id)).doubts) == 1
        assert (await team.forget_user("ana", force=True)).runs == 1


async def test_budgets_outlive_runs_but_not_their_user(db):
    model, budget = ScriptedModel(lambda _: "ok"), Budget(tokens=10**6, per="user")
    async with Team([Worker("w", "Answer.")], model, db=db, budget=budget) as team:
        for user in ("ana", "ana2"):
            await team.run("hi", user=user)
        spent = sql(db, "SELECT * FROM spend")
        await team.prune(0)
        assert len(spent) == 2 and sql(db, "SELECT * FROM spend") == spent
        await team.forget_user("ana")
    assert sql(db, "SELECT * FROM spend") == [row for row in spent if "ana2" in row[0]]


async def test_pruning_spares_other_teams_and_what_a_waiting_fork_reads(db, bank):
    async with solo(db, echo, name="other") as other:
        await other.run("theirs")
    async with solo(db, paying(1), bank.refund()) as team:
        source = await team.run("mine")
    async with solo(db, paying(900), bank.refund(approval=over_500)) as team:
        fork = await team.replay(source.id, live=True)
        assert (fork.status, (await team.prune(0)).runs) == ("waiting", 0)
        await team.cancel(fork.id)
        assert (await team.prune(0)).runs == 2


@pytest.mark.parametrize("quick_to_rewrite", [2**30, 0])
async def test_the_file_shrinks_beside_live_work(db, monkeypatch, quick_to_rewrite):
    monkeypatch.setattr(vacuum, "_QUICK_TO_REWRITE", quick_to_rewrite)
    monkeypatch.setattr(retention, "RUNS_AT_ONCE", 4)
    async with solo(db, echo) as team:
        await team.prune()
        await team.memory.remember("soon gone", expires_in=0.001)
        [_ async for _ in team.batch(os.urandom(50_000).hex() for _ in range(15))]
    age(db, 40)
    before = file_size(db)
    async with team:
        done, *live = await asyncio.gather(team.prune(), *(team.run(n) for n in range(5)))
        assert (done.runs, done.memories) == (15, 1)
        assert [(await team.get(run.id)).output for run in live] == [{"said": n} for n in range(5)]
    assert file_size(db) < before / 5 and done.size_after < done.size_before / 5


async def test_a_run_that_was_retried_meanwhile_is_not_pruned(db):
    async with solo(db, lambda ctx: 1 / 0) as team:
        run, before = await team.run("hi"), time.time()
        await team.retry(run.id)
        assert await team.store.database.write(lambda c: retention.prune(c, [run.id], before)) == 0


async def test_a_forgotten_users_text_is_nowhere_on_disk(db, bank):
    async def work(ctx):
        await ctx.call("refund", order_id=ctx.input[:40], cents=900)
        return ctx.input

    def version(label):
        return solo(db, work, bank.refund(approval=over_500), version=label)

    chance, words = random.Random(1), {"zoe-k": "秘密zebra", "bo": "walrus"}
    async with Rollout(version("old"), version("new")) as team:
        for user in [*words] * 6:
            text = f"{words[user]} " * chance.choice([1, 40, 900])
            run = await team.run(text, user=user, session=f"{words[user]}-chat")
            await team.approve(run.approvals[0].id, by="ops")
            if user == "zoe-k":
                hers = run
        await team.catch_up()
        await team.replay((await team.replay(hers.id)).id, live=True)
        unsigned = Simulation("eval", source=hers.id, approvals="approve")
        await team.driver.run(Task(hers.input, simulation=unsigned))
        await team.memory.remember("likes 秘密zebra", user="zoe-k")
        await Evals(team.store.database).add_grades({hers.id: ("wrong", "秘密zebra?")}, "ops")
        assert "秘密zebra".encode() in on_disk(db)
        done = await team.forget_user("zoe-k")
        left = on_disk(db)
        assert done.runs == 6 + 6 + 3 and done.memories > 0
        assert b"zebra" not in left and b"zoe-k" not in left and b"walrus" in left
        assert "forgotten" in (await team.get(hers.id)).reason
        assert (await team.replay(run.id)).output == run.input


async def test_threads_that_a_caller_of_the_graph_named_are_erased_too(db):
    async with solo(db, echo) as team:
        for user, word in [("ana", "zebra"), ("bo", "walrus")]:
            config = {"configurable": {"thread_id": f"thread-{user}"}}
            await team.graph.ainvoke({"input": word, "user": user}, config)
        await team.forget_user("ana")
        await team.prune()
        assert b"zebra" not in on_disk(db)
        assert sql(db, "SELECT DISTINCT thread_id FROM checkpoints") == [("thread-bo",)]
        await team.prune(0)
        assert sql(db, "SELECT * FROM checkpoints") == []


async def test_unfinished_runs_are_named_or_cancelled(db, bank):
    async with solo(db, paying(900), bank.refund(approval=over_500)) as team:
        run = await team.run("zebra", user="ana", id="open-1")
        with pytest.raises(Conflict, match="unfinished runs: open-1"):
            await team.forget_user("ana")
        assert (await team.get(run.id)).input == "zebra"
        assert (await team.forget_user("ana", force=True)).cancelled == [run.id]
        assert (await team.get(run.id)).status == "cancelled" and await team.approvals() == []
        assert b"zebra" not in on_disk(db) and bank.refunds == []


async def test_a_reader_that_keeps_old_copies_alive_is_reported(db, monkeypatch):
    monkeypatch.setattr(vacuum, "_READER_PATIENCE", 0.1)
    async with solo(db, echo) as team:
        await team.run("zebra", user="ana")
        with closing(sqlite3.connect(db)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM runs").fetchall()
            with pytest.raises(StoreError, match="forget the user again"):
                await team.forget_user("ana")
        await team.forget_user("ana")
        assert b"zebra" not in on_disk(db)


async def test_mistakes_erase_nothing(db):
    async with solo(db, echo) as team:
        run = await team.run("hi")
        for days in (-1, float("nan"), "30", None, False):
            with pytest.raises(KingpostError, match="0 days or more"):
                await team.prune(days)
        for user in (None, ""):
            with pytest.raises(KingpostError, match="Name the user"):
                await team.forget_user(user)
        assert (await team.get(run.id)).input == "hi"


@pytest.mark.parametrize("user", [42, "张\u3000三"])
async def test_anyone_who_can_be_remembered_can_be_forgotten(db, user):
    async with solo(db, echo) as team:
        await team.memory.remember("zebra", user)
        assert (await team.forget_user(user)).memories == 1


async def test_looking_for_a_forgotten_user_does_not_store_their_name_again(db):
    async with solo(db, echo) as team:
        assert not await team.memory.forget_session("s", "zoe-k")
        with pytest.raises(KingpostError, match="no memory"):
            await team.memory.forget("id", "zoe-k")
        assert b"zoe-k" not in on_disk(db)


async def test_a_thread_is_erased_though_it_made_no_run_or_has_a_pruned_runs_name(db):
    async with solo(db, echo) as team:
        await team.run("hi", id="old")
        await team.prune(0)
        task = {"input": "zebra", "user": "ana"}
        await team.graph.ainvoke(task, {"configurable": {"thread_id": "old"}})
        with pytest.raises(Conflict):
            await team.graph.ainvoke({**task, "run_id": "old"})
        await team.forget_user("ana")
        assert b"zebra" not in on_disk(db)


async def test_what_was_made_from_a_pruned_copy_is_forgotten_too(db):
    async with solo(db, echo) as team:
        run = await team.run("zebra", user="ana")
        for id in ("copy", "copy of the copy"):
            run = await team.run("zebra", id=id, simulation=Simulation("eval", source=run.id))
        await team.store.database.write(lambda c: retention.prune(c, ["copy"], time.time()))
        await team.forget_user("ana")
        assert b"zebra" not in on_disk(db)
