import asyncio
import gc
import sys
from functools import reduce
from pathlib import Path

import psutil
import pytest

from kingpost import KingpostError, Task, Team, Worker
from kingpost.core.errors import ProviderRefused
from kingpost.events import ApprovalNeeded, Finished, StepFinished, StepStarted, Tokens, ToolCalled
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, paying, solo, until


async def echo(ctx):
    return ctx.input


def test_building_a_team_touches_no_file(db):
    assert solo(db, echo).graph.get_graph().nodes.keys() >= {"supervisor", "cashier", "approval"}
    assert list(Path(db).parent.iterdir()) == []


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Team([]), "one or more"),
        (lambda: Team([Worker("a")]), "neither code nor a model"),
        (lambda: Team([Worker("a", run=echo)] * 2), "Two workers"),
        (lambda: Worker("supervisor"), "cannot name"),
        (lambda: Worker("a", tools=[print]), "@tool"),
        (lambda: solo(":memory:", echo), "give a path"),
    ],
)
def test_a_mistaken_team_is_refused_when_built(build, message):
    with pytest.raises(KingpostError, match=message):
        build()


async def test_the_same_id_is_one_run_however_many_ask(db, bank):
    teams = [solo(db, paying(), bank.refund(then=lambda: asyncio.sleep(0.1))) for _ in range(2)]
    runs = await asyncio.gather(*(team.run({"a": 1, "b": 2}, id="T") for team in teams * 3))
    assert ({run.status for run in runs}, len(bank.refunds)) == ({"done"}, 1)
    assert await teams[0].run({"b": 2, "a": 1}, id="T") == runs[0]
    for other in ({"input": "other"}, {"input": {"a": 1, "b": 2}, "user": "eve"}):
        with pytest.raises(KingpostError, match="another input"):
            await teams[0].run(**other, id="T")


@pytest.mark.parametrize("input", ["", "退款\x00🙂", {"n": 2**70}, {"n": [[[]]]}, 0, []])
async def test_odd_input_comes_back_whole(db, input):
    team = solo(db, echo)
    run = await team.run(input)
    assert run.output == (await team.get(run.id)).output == input


async def test_input_that_cannot_be_stored_is_refused(db):
    deep = []
    for _ in range(500):
        deep = [deep]
    for input in (None, object(), "x" * 9_000_000, "\ud800", deep):
        with pytest.raises(KingpostError):
            await solo(db, echo).run(input)
    with pytest.raises(KingpostError, match="no run"):
        await solo(db, echo).get("nope")


def test_run_sync_works_again_and_again_and_inside_a_loop(db):
    team = solo(db, lambda ctx: ctx.input)

    async def notebook():
        return team.run_sync("c").output

    assert [team.run_sync("a").output, team.run_sync("b").output, asyncio.run(notebook())] == [
        *"abc"
    ]


async def test_runs_that_wait_for_a_person_hold_no_graph_in_memory(db, bank):
    def graphs():
        gc.collect()
        return sum(type(each).__name__ == "AsyncPregelLoop" for each in gc.get_objects())

    async with solo(db, paying(), bank.refund(approval=True)) as team:
        before = graphs()
        assert {(await team.run("a")).status for _ in range(20)} == {"waiting"}
        assert graphs() - before < 5


async def test_a_run_can_be_cancelled_while_the_team_prepares(db):
    begun = asyncio.Event()

    async def prepare():
        begun.set()
        await asyncio.Future()

    async with solo(db, echo, prepare=prepare) as team:
        running = asyncio.create_task(team.run("a", id="a"))
        await begun.wait()
        assert (await team.cancel("a")).status == (await running).status == "cancelled"


def test_a_plain_with_closes_the_database(db):
    with solo(db, lambda ctx: ctx.input) as team:
        assert team.run_sync("a").output == "a"
    assert not [f for f in psutil.Process().open_files() if f.path.startswith(str(db))]


async def test_a_refusing_provider_stops_a_batch_which_then_resumes(db):
    tasks = [Task("hello", id=f"T{n}") for n in range(30)]
    broke = ScriptedModel(lambda messages: ProviderRefused("The quota is spent."))
    with pytest.raises(ProviderRefused):
        [run async for run in Team([Worker("w")], model=broke, db=db).batch(tasks, concurrency=4)]
    assert len(broke.requests) <= 8
    team = Team([Worker("w")], model=ScriptedModel(lambda messages: "Hi."), db=db)
    assert {run.status async for run in team.batch(tasks)} == {"done"}


async def test_a_submitted_run_survives_its_process(db):
    async def never(ctx):
        await asyncio.Future()

    async with solo(db, never) as team:
        assert (await team.submit("x", id="T")).status == "running"
    assert [(run.id, run.output) for run in await solo(db, echo).recover()] == [("T", "x")]
    assert await solo(db, echo).recover() == []


async def test_a_stream_tells_the_run_and_a_late_listener_catches_up(db, bank):
    model = ScriptedModel([call("refund", order_id=ORDER, cents=5), "All sorted."])
    team = Team([Worker("w", tools=[bank.refund(approval=True)])], model=model, db=db)
    first = [event async for event in team.stream(f"Refund {ORDER}, 5 cents", id="T")]
    assert [type(event) for event in first] == [StepStarted, ApprovalNeeded, Finished]
    await team.approve(first[1].approval.id, by="ops", wait=False)
    rest = [event async for event in team.events("T", after=first[-1].seq)]
    assert [type(e) for e in rest if type(e) is not Tokens] == [ToolCalled, StepFinished, Finished]
    assert "".join(event.text for event in rest if type(event) is Tokens) == "All sorted."
    late = [event async for event in solo(db, echo).events("T")]
    assert (len(late), late[-1].run.status) == (6, "done")


async def test_a_listener_that_leaves_stops_its_run_and_keeps_it(db):
    started = []

    async def never(ctx):
        started.append(True)
        await asyncio.Future()

    stream = solo(db, never).stream("x", id="T")
    await anext(stream)
    await until(lambda: started)
    await stream.aclose()
    assert (await solo(db, echo).wait("T")).output == "x"


async def test_a_session_and_a_fact_reach_only_their_user(db):
    async def note(ctx):
        ctx.remember("Her address is 5 Elm Road.", key="address")
        assert ctx.input != "fails"

    model = ScriptedModel(lambda messages: "Noted.")
    workers = [Worker("note", tags="note", run=note), Worker("chat", tags="chat")]
    async with Team(workers, model=model, db=db) as team:
        await team.run("fails", needs="note", user="bob")
        await team.run("I have moved", needs="note", user="ann", session="s")
        for user in ("ann", "bob"):
            await team.run("What is my address?", needs="chat", user=user, session="s")
    ann, bob = (request.messages[-1]["content"] for request in model.requests)
    assert "Elm Road" in ann and "I have moved" in ann
    assert "Elm Road" not in bob and "I have moved" not in bob


async def test_the_answer_cache_serves_only_the_same_harmless_request(db, bank):
    async def work(ctx):
        await ctx.call("lookup_order", order_id=ORDER)
        return await paying()(ctx) if "refund" in ctx.input else "On its way."

    async with solo(db, work, bank.lookup(), bank.refund(), cache=60) as team:

        async def is_fresh(text, **who):
            before = bank.lookups
            run = await team.run(text, **{"user": "ann", **who})
            assert run.output == (await team.replay(run.id)).output is not None
            return bank.lookups > before

        assert [await is_fresh("Where is order 1?") for _ in range(2)] == [True, False]
        assert await is_fresh("Where is order 2?")
        assert await is_fresh("Where is order 1?", user="bob")
        assert await is_fresh("Where is order 1?", session="the turns before it matter")
        assert [await is_fresh("refund it") for _ in range(2)] == [True, True]
        assert await is_fresh("Where is order 1?"), "a write may have changed the answer"


async def test_a_team_of_the_same_name_does_not_finish_anothers_run(db):
    async with solo(db, lambda ctx: asyncio.sleep(60)) as team:
        await team.submit("x", id="T")
    stranger = Team([Worker("mailer", run=echo)], db=db)
    assert [run.status for run in await stranger.recover()] == ["running"]


@pytest.mark.parametrize(
    "work",
    [
        lambda ctx: ctx.remember(""),
        lambda ctx: next(iter([])),
        lambda ctx: reduce(lambda inner, _: [inner], range(199), []),
        lambda ctx: object(),
        lambda ctx: sys.exit(3),
    ],
)
async def test_whatever_a_worker_does_its_run_ends_with_a_reason(db, work):
    run = await solo(db, work).run("x", user="ann")
    assert run.status == "failed" and "cashier: " in run.reason


async def test_a_credential_that_is_a_workers_name_breaks_nothing(db):
    worker = Worker("billing", run=echo, credentials={"token": "billing", "user": "shop"})
    assert (await Team([worker], db=db).run("the shop")).output == "the shop"
