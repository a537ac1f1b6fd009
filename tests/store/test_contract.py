"""What the store promises, on both databases. Each `Team` or `Store` stands for a process."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langgraph.checkpoint.conformance import checkpointer_test, validate
from sqlalchemy import select

from kingpost import Budget, KingpostError, Model, Task, Team, Worker
from kingpost.core.attachments import Attachment
from kingpost.core.chat import Reply, Usage
from kingpost.core.errors import Conflict, Halted, LeaseLost, NotFound
from kingpost.core.events import Alerted
from kingpost.store import attachments
from kingpost.store.checkpoints import Checkpointer
from kingpost.store.cluster.rates import SharedLimiter
from kingpost.store.cluster.slots import Slots
from kingpost.store.evals import Evals, EvaluationRow
from kingpost.store.queries import watching
from kingpost.store.queries.figures import Figures
from kingpost.store.queries.search import Search
from kingpost.store.rollouts import Change, Rollouts, RolloutState
from kingpost.store.tables import metadata
from kingpost.store.tables.cluster import slots
from kingpost.store.tables.runs import holders, runs
from kingpost.store.tokens import Tokens
from kingpost.testing import ScriptedModel
from tests.provider import Provider
from tests.services import Chroma, Postgres
from tests.shop import ORDER, over_500, paying, until

AWKWARD = "退款 \0 \\u0000 \uffff0 '; -- %s %(x)s :x \\"


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    if request.param == "sqlite":
        return str(tmp_path / "runs.db")
    return request.getfixturevalue("postgres").database()


async def echo(ctx):
    return ctx.input


@pytest.fixture
async def process(db):
    opened = []

    def open_(run=echo, *tools, concurrency=None, **options):
        worker = Worker("cashier", run=run, tools=tools, concurrency=concurrency)
        opened.append(Team([worker], db=db, **options))
        return opened[-1]

    async with AsyncExitStack() as stack:
        yield open_
        for team in opened:
            stack.push_async_callback(team.aclose)


async def stop_heart(team):
    """As if its process had died on another machine, and its heartbeat had run out."""
    team.store.leases._next_beat = float("inf")
    await team.store.database.write(None)
    mine = holders.update().where(holders.c.id == team.store.leases.holder).values(until=0)
    await team.store.database.write(lambda conn: conn.execute(mine))


async def test_the_checkpointer_passes_the_conformance_suite(process):
    @checkpointer_test(name="kingpost")
    async def saver():
        yield Checkpointer(process().store.database)

    assert (await validate(saver)).passed_all_base()


@pytest.mark.parametrize("input", [AWKWARD, {AWKWARD: [2**70, 0.1, None]}], ids=["text", "dict"])
async def test_a_run_comes_back_exactly_with_its_journal_and_checkpoints(process, input):
    await process().run(input, id="T-1")
    other = process()
    run, history = await other.get("T-1"), await other.history("T-1")
    assert (run.status, run.input, run.output) == ("done", input, input)
    assert history[-1].state["input"] == history[-1].state["output"] == input
    journal = await other.store.runs.events("T-1")
    assert [event.seq for event in journal] == list(range(1, len(journal) + 1))
    for checkpoint in history:
        assert (await other.replay("T-1", checkpoint.id)).output == input
    with pytest.raises(NotFound):
        await other.get("T-1\0")


async def test_processes_that_start_the_same_run_on_a_new_database_pay_once(process, bank):
    teams = [process(paying(), bank.refund()) for _ in range(4)]
    ended = await asyncio.gather(*(team.run("x", id="T") for team in teams))
    assert [run.status for run in ended] == ["done"] * 4
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_live_lease_keeps_others_out_and_a_lapsed_one_is_fenced_off(process):
    first, second = process(), process()
    journal = await first.services.begin(first.services.record_for(Task("x", id="T")))
    assert await second.services.take("T") is None
    await stop_heart(first)
    taken = await second.services.take("T")
    journal.note(Alerted(about="late", worker="w", message="m"))
    with pytest.raises(LeaseLost):
        await journal.flush()
    assert [event.kind for event in await second.store.runs.events("T")] == ["crash"]
    await taken.release()
    with pytest.raises(LeaseLost):
        await journal.release()


async def test_a_run_whose_release_was_lost_is_let_go(process):
    first, second = process(), process()
    kept = await first.services.begin(first.services.record_for(Task("x")))
    await first.services.begin(first.services.record_for(Task("x", id="T")), hold=False)
    stray = runs.update().where(runs.c.id == "T").values(holder=first.store.leases.holder)
    await first.store.database.write(lambda conn: conn.execute(stray))
    assert (await second.wait("T")).status == "done"
    await kept.release()


async def test_racing_decisions_have_one_winner(process, bank):
    teams = [process(paying(), bank.refund(approval=over_500)) for _ in range(3)]
    approved = 0
    async for run in teams[0].batch(range(6)):
        id = run.approvals[0].id
        racing = teams[0].approve(id, "a"), teams[1].reject(id, "b"), teams[2].approve(id, "c")
        outcomes = await asyncio.gather(*racing, return_exceptions=True)
        assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 2
        approved += isinstance(outcomes[1], Conflict)
    assert len(bank.refunds) == approved


async def test_a_business_key_is_taken_once_across_processes(process, bank):
    async def pay(ctx):
        return await paying(order_id=f"ORD{ctx.input}")(ctx)

    teams = [process(pay, bank.refund(key=lambda order_id: order_id)) for _ in range(2)]
    # In opposite orders, so that shared commits may deadlock.
    orders = zip(teams, (range(8), range(7, -1, -1)), strict=True)
    ended = await asyncio.gather(*(team.run(n) for team, numbers in orders for n in numbers))
    assert sorted(run.status for run in ended) == ["done"] * 8 + ["partial"] * 8
    assert sorted(bank.refunds) == [(f"ORD{n}", 1200) for n in range(8)]


async def test_a_budget_holds_across_processes(process):
    model = ScriptedModel(lambda _: Reply("Fine.", usage=Usage(100, 50)))
    options = {"model": Model(model, max_tokens=100), "budget": Budget(tokens=1500, per="user")}
    teams = [process(None, **options) for _ in range(3)]
    ended = await asyncio.gather(*(t.run("x", user="ann") for t in teams for _ in range(6)))
    assert 0 < sum(run.usage.tokens for run in ended) == 150 * len(model.requests) <= 1500


async def test_a_workers_concurrency_holds_across_processes(process):
    at_work, most = set(), []

    async def work(ctx):
        at_work.add(ctx.run_id)
        most.append(len(at_work))
        await until(lambda: max(most) >= 3)
        await asyncio.sleep(0.03)
        return at_work.discard(ctx.run_id) or "ok"

    teams = [process(work, concurrency=3) for _ in range(3)]
    ended = await asyncio.gather(*(t.run(n) for _ in range(8) for n, t in enumerate(teams)))
    assert {run.status for run in ended} == {"done"} and max(most) == 3

    async def all_given_back():
        return not await teams[0].store.database.read(lambda c: c.execute(select(slots)).all())

    await until(all_given_back)


async def test_a_slot_goes_to_the_most_urgent_step_in_any_process(process):
    order, go = [], asyncio.Event()

    async def work(ctx):
        order.append(ctx.input)
        return await go.wait()

    busy, other = process(work, concurrency=1), process(work, concurrency=1)
    started = [await busy.submit("usual") for _ in range(4)]
    await until(lambda: order)
    started.append(await other.submit("urgent", priority=9))
    await until(lambda: busy.services.pool._gates["cashier"]._rival)
    go.set()
    await asyncio.gather(*(busy.wait(run.id) for run in started))
    assert order.index("urgent") == 1


async def test_the_slots_of_a_dead_process_come_back(process):
    entered = asyncio.Event()

    async def hang(ctx):
        entered.set()
        await asyncio.Future()

    dead = process(hang, concurrency=1)
    await dead.submit("x")
    await entered.wait()
    waiting = asyncio.create_task(process(concurrency=1).run("y"))
    assert not (await asyncio.wait([waiting], timeout=0.5))[0]
    await stop_heart(dead)
    assert (await waiting).status == "done"


async def test_a_process_that_wakes_starts_no_step_in_a_slot_that_it_lost(process):
    began, ends = [], {name: asyncio.Event() for name in ("frozen", "next", "successor")}

    async def work(ctx):
        began.append(ctx.input)
        return await ends[ctx.input].wait()

    frozen, other = process(work, concurrency=1), process(work, concurrency=1)
    await frozen.submit("frozen", id="frozen")
    await until(lambda: began)
    await stop_heart(frozen)
    await other.submit("successor")
    await until(lambda: len(began) == 2)
    frozen.store.leases._next_beat = 0
    await frozen.submit("next", id="next")
    rows = select(slots).where(slots.c.wanted > 0)
    await until(lambda: frozen.store.database.read(lambda conn: conn.execute(rows).all()))
    ends["frozen"].set()
    await frozen.wait("frozen")
    await asyncio.sleep(0.2)
    assert began == ["frozen", "successor"]
    ends["successor"].set()
    ends["next"].set()
    assert (await frozen.wait("next")).status == "done"


async def test_quick_steps_keep_their_slot_until_it_is_given_back(process, monkeypatch):
    monkeypatch.setattr("kingpost.store.cluster.slots.POLL_SECONDS", 600)
    monkeypatch.setattr("kingpost.store.cluster.slots.LEASE_SECONDS", 600)
    store, commits = process().store, []
    gate, share = Slots(store, "cashier", 2), Slots._share
    monkeypatch.setattr(Slots, "_share", lambda *args: commits.append(1) or share(*args))
    for _ in range(5):
        async with gate.slot():
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.01)
    assert len(commits) == 1
    await gate.give_back()
    assert await store.database.read(lambda conn: conn.execute(select(slots)).all()) == []


async def test_a_value_that_is_damaged_stops_its_own_run_alone(process):
    team = process()
    for id in ("damaged", "sound"):
        await team.services.begin(team.services.record_for(Task("x", id=id)), hold=False)
    harm = runs.update().where(runs.c.id == "damaged").values(input='"secret')
    await team.store.database.write(lambda conn: conn.execute(harm))
    taken = team.services.take("damaged"), team.services.take("sound")
    error, journal = await asyncio.gather(*taken, return_exceptions=True)
    assert isinstance(error, Halted) and "damaged" in str(error) and "secret" not in str(error)
    assert (await team.driver.drive(journal)).status == "done"
    with pytest.raises(KingpostError):
        await team.get("half a character \ud800")


async def test_a_providers_requests_a_minute_are_shared(process):
    async with Provider(lambda _: "Fine.") as provider:
        model = Model("m", base_url=provider.url, requests_per_minute=1)
        assert (await process(None, model=model).run("x")).status == "done"
        await process(None, model=model).submit("y")
        await asyncio.sleep(1)
        assert len(provider.requests) == 1


async def test_a_providers_tokens_a_minute_are_shared(process):
    limiters = [SharedLimiter(process().store.database, "m", None, 1000) for _ in range(3)]
    waits = await asyncio.gather(*(one.take(300) for one in limiters for _ in range(2)))
    assert waits.count(0) == 3 and max(waits) <= 61
    await limiters[0].charge(90)
    assert await limiters[1].take(20) > 0 and await limiters[2].take(10) == 0


async def test_memories_are_shared_through_a_chroma_server(process):
    with Chroma() as chroma:
        memory = {
            "embeddings": DeterministicFakeEmbedding(size=8),
            "chroma_url": f"http://{chroma.address}",
        }
        one, two = process(memory=memory).memory, process(memory=memory).memory
        await asyncio.gather(
            one.remember("Ann lives in Leeds.", user="ann", id="home"),
            two.remember("Bob lives in Hull.", user="bob"),
            two.remember("安妮喜欢绿茶", user="ann"),
        )
        await one.correct("home", "Ann lives in York.", user="ann")
        assert (await two.recall("lives York", user="ann"))[0].text == "Ann lives in York."
        assert await two.forget_user("ann") == 2
        assert await one.recall("lives", user="ann") == []
        assert [r.text for r in await one.recall("lives", user="bob")] == ["Bob lives in Hull."]


async def test_pruning_and_forgetting_erase_runs_with_their_checkpoints(process):
    team = process()
    for user in ("ann", "bob"):
        await team.run("private", id=user, user=user)
    assert (await team.forget_user("ann")).runs == 1
    assert await team.history("ann") == [] and await team.history("bob")
    assert (await team.prune(days=0)).runs == 1
    assert await team.history("bob") == [] == await team.store.runs.events("bob")


async def test_runs_are_counted_and_searched(process):
    team = process()
    await team.run("Refund 100% of ORD-7", id="a")
    await team.run({"needs_human": True}, id="b")
    database, figures = team.store.database, Figures(team.store.database, team.name)
    (totals,) = await figures.totals(0, time.time() + 1)
    assert (totals.runs, totals.handed_over, totals.tokens) == (2, 1, 0)
    for masked in (False, True):
        found = await Search(database, team.name).page("ÓRD 100% of", masked=masked)
        assert [run.id for run in found.runs] == ["a"]
    assert [run.id for run in await team.store.runs.list(containing="refund")] == ["a"]
    rows = await database.read(lambda conn: [*watching.run_rows(conn, watching.Selection("team"))])
    assert sorted(row[0] for row in rows) == ["a", "b"]


async def test_evaluations_rollouts_alerts_and_tokens_are_shared(process):
    team = process()
    one, two = team.store.database, process().store.database
    await team.run("x", id="T")
    await Evals(one).add(EvaluationRow("e", "team", "v", "suite", 1.5, {}), [{"run": "T"}])
    await Evals(one).add_outcome("T", "kept", 0.1)
    assert await Evals(two).cases("e") == [{"run": "T"}]
    assert await Evals(two).outcomes(["T"]) == {"T": {"kept": 0.1}}
    state = await Rollouts(one).take_up(RolloutState("team", "a", "b", [Change.to("shadow", None)]))
    await Rollouts(two).move(state, "canary", by="ops")
    assert (await Rollouts(one).fresh(state)).stage == "canary"
    trips = [watching.Alerts(database).trip("team", "rule", AWKWARD) for database in (one, two)]
    assert sorted(await asyncio.gather(*trips)) == [False, True]
    assert await watching.Alerts(two).firing("team") == {"rule": AWKWARD}
    secret = await Tokens(one).create("ann", ["view"])
    assert (await Tokens(two).signed_in(await Tokens(two).sign_in(secret))).name == "ann"
    with pytest.raises(KingpostError, match="already"):
        await Tokens(two).create("ann", ["view"])


async def test_every_table_keeps_a_value_of_each_columns_type(process):
    values = {str: AWKWARD, int: 7, float: 1767349123.1234567, bool: True, bytes: b"\0\xff'"}
    database = process().store.database
    for table in metadata.tables.values():
        row = {column.name: values[column.type.python_type] for column in table.c}
        await database.write(None, (table.insert(), row))
        found = await database.read(lambda conn, t=table: conn.execute(select(t)).mappings().all())
        assert row in [dict(stored) for stored in found], table.name


async def test_a_file_is_kept_until_its_last_run_is_forgotten(process):
    team, file = process(), Attachment("image/png", b"\0\xff")
    for user in ("ann", "bob"):
        await team.submit([file.block()], id=user, user=user)
        await team.wait(user)

    async def of(user):
        return await team.store.database.read(lambda conn: attachments.read(conn, [file.id], user))

    await team.forget_user("ann")
    assert (await of("ann"), await of(None), await of("bob")) == ({}, {}, {file.id: file})
