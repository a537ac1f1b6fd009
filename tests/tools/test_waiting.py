import asyncio
import gc
import random
import time
import weakref
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from kingpost import KingpostError, Plan, Step, Team, Worker, tool
from kingpost.core.errors import Conflict, NotFound
from kingpost.core.jsonish import digest
from kingpost.core.run import Simulation
from kingpost.evals.capturing import case_from_run
from kingpost.evals.cases import Case
from tests.shop import ORDER, kinds, over_500, paying, solo, until

DAY = 86_400


async def parcel(ctx):
    return await ctx.wait_for("parcel")


async def parcel_or_lost(ctx):
    try:
        return await ctx.wait_for("parcel", timeout=timedelta(days=1))
    except TimeoutError:
        return "lost"


async def ended(team, id):
    async def over():
        run = await team.store.runs.get(id)
        return run.ended and run

    return await until(over)


def side_by_side(db, *tools, **steps):
    workers = [Worker(name, tags={name}, run=run, tools=tools) for name, run in steps.items()]
    return Team(workers, plan=Plan([Step(name, needs={name}) for name in steps]), db=db)


async def test_a_sleep_outlasts_its_process_and_repeats_no_write(db, bank, skip):
    async def twice(ctx):
        await paying(100, "A")(ctx)
        await ctx.sleep(DAY)
        return await paying(200, "B")(ctx)

    async with solo(db, twice, bank.refund()) as team:
        run = await team.run("go")
        assert (run.status, run.waits[0].signal) == ("sleeping", None)
        assert run.wake == pytest.approx(time.time() + DAY, abs=30)
    async with solo(db, twice, bank.refund()) as team:
        skip(DAY - 60)
        assert (await team.recover(), (await team.wait(run.id)).status) == ([], "sleeping")
        skip(60)
        assert [run.status for run in await team.recover()] == ["done"]
    assert bank.refunds == [("A", 100), ("B", 200)]


async def test_sleepers_wake_by_themselves_on_one_timer(db):
    async def nap(ctx):
        await ctx.sleep(until=datetime.now(UTC) + timedelta(seconds=ctx.input["seconds"]))

    async with solo(db, nap) as team:
        runs = [await team.run({"seconds": seconds}) for seconds in (DAY, 0.6, 0.3, DAY)]
        assert [len(timers) for timers in team.driver.engine._timers.values()] == [1]
        for run in runs[1:3]:
            assert (await ended(team, run.id)).ended >= run.created + run.input["seconds"]
        assert (await team.get(runs[0].id)).status == "sleeping"


async def test_a_branch_wakes_while_another_works(db):
    woke = asyncio.Event()

    async def nap(ctx):
        await ctx.sleep(0.1)
        await ctx.wait_for("parcel")
        woke.set()

    async def work(ctx):
        await team.signal(ctx.run_id, "parcel")
        await woke.wait()

    async with side_by_side(db, nap=nap, work=work) as team, asyncio.timeout(30):
        assert (await team.run("go")).status == "done"


async def test_it_is_waiting_while_it_needs_a_person_too(db, bank):
    async with side_by_side(db, bank.refund(approval=over_500), pay=paying(), post=parcel) as team:
        run = await team.run("go")
        assert (run.status, [wait.signal for wait in run.waits]) == ("waiting", ["parcel"])
        run = await team.approve(run.approvals[0].id, by="ann")
        assert (run.status, bank.refunds) == ("sleeping", [(ORDER, 1200)])
        assert run.reason == 'Step "post" waits for the signal "parcel".'
        run = await team.signal(run.id, "parcel", {"公斤": 2})
        assert (run.status, run.results["post"], run.waits) == ("done", {"公斤": 2}, [])


async def test_early_signals_are_kept_in_order_and_a_repeat_counts_once(db):
    async def gather(ctx):
        await ctx.wait_for("go")
        return [await ctx.wait_for("part") for _ in range(4)]

    async with solo(db, gather) as team:
        run = await team.run("go")
        for value, id in [("b", None), ("b", None), ("a", "1"), ("a", "1"), ("a", "2")]:
            await team.signal(run.id, "part", value, id=id)
        with pytest.raises(Conflict, match="another signal"):
            await team.signal(run.id, "part", "z", id="1")
        assert (await team.signal(run.id, "go")).status == "sleeping"
        for _ in range(2):
            assert (await team.signal(run.id, "part", "c")).output == ["b", "a", "a", "c"]
        with pytest.raises(Conflict, match="already done"):
            await team.signal(run.id, "part", "d")


async def test_one_signal_wakes_one_of_two_steps(db):
    async with side_by_side(db, one=parcel, two=parcel) as team:
        run = await team.run("go")
        await asyncio.gather(*(team.signal(run.id, "parcel", "x") for _ in range(5)))
        run = await team.wait(run.id)
        assert (run.status, list(run.results.values())) == ("sleeping", ["x"])


@pytest.mark.parametrize(("sent", "output"), [(DAY - 60, "here"), (DAY + 60, "lost")])
async def test_a_signal_counts_by_when_it_came_and_not_when_it_is_read(db, skip, sent, output):
    async with solo(db, parcel_or_lost) as team:
        run = await team.run("go")
        skip(sent)
        team.driver.draining = True
        await team.signal(run.id, "parcel", "here", wait=False)
    skip(DAY)
    async with solo(db, parcel_or_lost) as team:
        assert (await team.wait(run.id)).output == output


async def test_a_timeout_that_is_not_caught_blames_no_worker_and_a_retry_waits_again(db, skip):
    async def strict(ctx):
        return await ctx.wait_for("parcel", timeout=DAY)

    async with solo(db, strict) as team:
        run = await team.run("go")
        skip(DAY)
        run = await team.get(run.id)
        assert (run.status, len(await kinds(team, run, "route"))) == ("partial", 1)
        assert "none came" in run.reason
        assert (await team.retry(run.id)).status == "sleeping"
        assert (await team.signal(run.id, "parcel", 1)).output == 1


async def test_a_timeout_that_was_paid_for_stands_through_a_retry(db, bank, skip):
    async def compensate(ctx):
        await paying(100, await parcel_or_lost(ctx))(ctx)
        await ctx.ask("Close it?")

    async with solo(db, compensate, bank.refund()) as team:
        run = await team.run("go")
        skip(DAY)
        await team.get(run.id)
        skip(DAY)
        assert (await team.get(run.id)).status == "partial"
        assert (await team.retry(run.id)).status == "waiting"
    assert bank.refunds == [("lost", 100)]


async def test_another_attempt_has_the_same_signal(db):
    async def broken(ctx):
        raise ValueError(await parcel(ctx))

    workers = [Worker("a", run=broken, cost=1), Worker("b", run=parcel, cost=2)]
    async with Team(workers, plan=Plan([Step("post")]), db=db) as team:
        run = await team.run("go")
        assert (await team.signal(run.id, "parcel", "x")).output == "x"


async def test_sleeps_in_tasks_that_come_in_another_order_keep_their_lengths(db, skip):
    order = [DAY, 2 * DAY]

    async def both(ctx):
        async def nap(seconds):
            await ctx.sleep(seconds)
            woken.append(seconds)

        await asyncio.gather(*map(nap, order))

    async with solo(db, both) as team:
        woken, run = [], await team.run("go")
        order.reverse()
        skip(DAY)
        assert ((await team.get(run.id)).status, woken) == ("sleeping", [DAY])


async def test_a_replay_waits_for_nothing_and_a_fork_only_for_a_new_signal(db, skip):
    async def slow(ctx):
        await ctx.sleep(DAY)
        return [await parcel_or_lost(ctx), await parcel_or_lost(ctx)]

    async with solo(db, slow) as team:
        run = await team.run("go")
        assert "as far as the recording goes" in (await team.replay(run.id)).reason
        await team.signal(run.id, "parcel", "here")
        for _ in range(2):
            skip(DAY)
            run = await team.get(run.id)
        again = await team.replay(run.id)
        assert (again.status, again.output) == ("done", ["here", "lost"])
        paused = [
            entry for entry in await team.history(run.id) if entry.state["status"] == "sleeping"
        ]
        assert (await team.replay(run.id, paused[0].id)).output == ["here", "lost"]
        fresh = await team.run("go", simulation=Simulation("fork"))
        assert [wait.signal for wait in fresh.waits] == ["parcel"]


async def test_a_case_from_a_run_has_its_signals_and_timeouts(db, skip):
    async def both(ctx):
        return [await parcel_or_lost(ctx), await parcel_or_lost(ctx)]

    async with solo(db, both) as team:
        run = await team.signal((await team.run("go")).id, "parcel", "here")
        skip(DAY)
        await team.get(run.id)
        case = Case.model_validate(await case_from_run(team.store, run.id))
        again = await team.run("go", simulation=Simulation("eval", signals=case.signals))
    assert again.output == ["here", "lost"]


async def test_a_cancelled_sleeper_stays_cancelled_and_is_forgotten_whole(db, skip):
    async with solo(db, parcel_or_lost) as team:
        run = await team.run("go", user="ann")
        await team.signal(run.id, "letter", "private words")
        assert (await team.cancel(run.id)).waits == []
        skip(2 * DAY)
        assert await team.recover() == []
        await team.forget_user("ann")
        with team.store.database.connection() as conn:
            assert conn.exec_driver_sql("SELECT * FROM signals").all() == []


async def test_a_session_goes_on_while_one_of_its_turns_sleeps(db):
    async def talk(ctx):
        return await parcel(ctx) if ctx.input == "return" else "hello"

    async with solo(db, talk) as team:
        first = await team.run("return", session="s")
        assert (await team.run("hi", session="s")).output == "hello"
        await team.signal(first.id, "parcel", "It has come.")
        assert (await team.transcript("s"))[-1]["content"] == "It has come."


@tool(risk="read")
async def dawdle(ctx) -> None:
    """Sleep in a tool."""
    await ctx.sleep(1)


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda ctx: ctx.sleep(), "either"),
        (lambda ctx: ctx.sleep("soon"), "seconds='soon'"),
        (lambda ctx: ctx.sleep(float("nan")), "seconds=nan"),
        (lambda ctx: ctx.sleep(until=datetime(2040, 1, 1)), "time zone"),
        (lambda ctx: ctx.wait_for(""), "name"),
        (lambda ctx: bool(ctx.sleep(5)), "never awaited"),
        (lambda ctx: ctx.call(dawdle), "in the worker"),
    ],
)
async def test_a_wait_that_makes_no_sense_is_named(db, work, words):
    async with solo(db, work, dawdle) as team:
        run = await team.run("go")
        assert run.status == "failed" and words in run.reason


async def test_a_bad_signal_is_refused_and_the_run_sleeps_on(db):
    async with solo(db, parcel) as team, solo(db, parcel, name="other") as other:
        run = await team.run("go")
        with pytest.raises(NotFound):
            await team.signal("nobody", "parcel")
        with pytest.raises(Conflict, match="belongs to"):
            await other.signal(run.id, "parcel")
        for name, value in [("a\0b", 1), ("parcel", "x" * 1_000_001), ("parcel", object())]:
            with pytest.raises(KingpostError):
                await team.signal(run.id, name, value)
        assert (await team.get(run.id)).status == "sleeping"


async def test_an_alert_before_a_wait_is_sent_once_and_not_by_a_replay(db):
    async def announce(ctx):
        ctx.alert("The label is printed.", kind="label")
        return await parcel(ctx)

    heard = []
    async with solo(db, announce, on_alert=heard.append) as team:
        run = await team.run("go")
        await team.signal(run.id, "parcel")
        assert (await team.replay(run.id)).status == "done"
    assert [(alert.kind, alert.run) for alert in heard] == [("label", run.id)]


async def test_a_process_keeps_nothing_for_a_run_that_it_has_put_to_sleep(db):
    async def objects_after(runs):
        for _ in range(runs):
            await team.wait((await team.submit("go")).id)
        await until(lambda: not team.driver.engine.in_background)
        gc.collect()
        # SQLite keeps weak references to some hundreds of its cursors.
        return sum(type(each) is not weakref.ref for each in gc.get_objects())

    async with solo(db, parcel_or_lost) as team:
        counts = [await objects_after(50) for _ in range(4)]
    assert min(b - a for a, b in pairwise(counts)) < 50  # caches fill in some rounds


async def test_a_credential_in_a_signal_reaches_the_step_and_not_the_disk(db):
    secret = "sk-0123456789abcdef"

    async def compare(ctx):
        return await parcel(ctx) == f"token {secret}"

    async with Team([Worker("post", run=compare, credentials={"key": secret})], db=db) as team:
        run = await team.signal((await team.run("go")).id, "parcel", f"token {secret}")
        assert (run.output, (await team.replay(run.id)).output) == (True, True)
        with team.store.database.connection() as conn:
            rows = conn.exec_driver_sql("SELECT data FROM signals UNION SELECT data FROM events")
            assert secret not in str(rows.all())


async def test_each_item_of_a_fan_out_takes_its_own_signal_in_any_order(db):
    async def own(ctx):
        await ctx.sleep(ctx.item / 1000)
        return await ctx.wait_for(f"parcel {ctx.item}")

    items, plan = list(range(60)), Plan([Step("post", each="input")])
    async with solo(db, own, plan=plan) as team:
        run = await team.submit(items)
        for item in random.Random(1).sample(items, len(items)):
            await team.signal(run.id, f"parcel {item}", item, wait=False)
        assert (await ended(team, run.id)).output == items


@pytest.mark.parametrize("by_clock", [False, True])
async def test_a_task_that_comes_later_to_the_same_sleep_still_has_all_of_it(db, skip, by_clock):
    read = {}

    async def both(ctx):
        async def cool_off(order):
            await ctx.wait_for(order)
            if by_clock:
                read[order] = ctx.now()
            await ctx.sleep(3 * DAY)
            woken.add(order)

        await asyncio.gather(cool_off("A"), cool_off("B"))

    async with solo(db, both) as team:
        woken, run = set(), await team.run("go")
        await team.signal(run.id, "B")
        first = dict(read)
        skip(4 * DAY)
        assert ((await team.signal(run.id, "A")).status, woken) == ("sleeping", {"B"})
        assert read.get("B") == first.get("B")
        skip(3 * DAY)
        assert (await team.get(run.id)).status == "done"
        assert (await team.replay(run.id)).status == "done"


async def test_tasks_that_wait_for_one_name_keep_their_own_signals(db):
    async def both(ctx):
        async def take(order):
            await ctx.wait_for(order)
            return await ctx.wait_for("weight")

        return await asyncio.gather(take("A"), take("B"))

    async with solo(db, both) as team:
        run = await team.run("go")
        for name, value in [("B", None), ("weight", 2), ("A", None), ("weight", 1)]:
            run = await team.signal(run.id, name, value)
        assert run.output == (await team.replay(run.id)).output == [1, 2]


async def test_a_signal_is_kept_when_a_deploy_changes_how_its_task_begins(db):
    def program(changed):
        async def both(ctx):
            async def take(order):
                if changed:
                    ctx.now()
                return await ctx.wait_for(order)

            return await asyncio.gather(take("A"), take("B"))

        return solo(db, both)

    async with program(False) as before, program(True) as after:
        run = await before.run("go")
        await before.signal(run.id, "A", 1)
        assert (await after.signal(run.id, "B", 2)).output == [1, 2]


async def test_a_run_takes_the_signal_that_the_new_code_waits_for(db):
    async def renamed(ctx):
        return await ctx.wait_for("delivery")

    async with solo(db, parcel) as before, solo(db, renamed, version="2") as after:
        run = await before.run("go")
        assert (await after.signal(run.id, "delivery", 1)).output == 1


async def test_a_length_given_as_a_time_is_refused_and_not_skipped(db):
    async def mistaken(ctx):
        await ctx.sleep(until=3600)

    async with solo(db, mistaken) as team:
        assert "use ctx.sleep(seconds)" in (await team.run("go")).reason


async def test_a_question_takes_a_timedelta_as_a_wait_does(db):
    async def asking(ctx):
        await ctx.ask("Which?", timeout=timedelta(days=1))

    async with solo(db, asking) as team:
        (ask,) = (await team.run("go")).approvals
        assert ask.deadline == pytest.approx(ask.created + DAY, abs=1)


@pytest.mark.parametrize("through", ["call", "child"])
@pytest.mark.parametrize(
    "wait",
    [lambda ctx: ctx.sleep(DAY), lambda ctx: ctx.wait_for("parcel"), lambda ctx: ctx.ask("Pay?")],
)
async def test_no_write_gets_past_a_wait_that_is_not_awaited(db, bank, wait, through):
    async def hasty(ctx):
        if wait(ctx):
            for _ in range(2):
                with suppress(KingpostError):
                    await (paying()(ctx) if through == "call" else ctx.delegate(billing, "go"))

    billing = solo(db, paying(), bank.refund(), name="billing")
    async with billing, solo(db, hasty, bank.refund()) as team:
        run = await team.run("go")
    assert (run.status, "never awaited" in run.reason, bank.refunds) == ("failed", True, [])


async def test_a_write_beside_a_wait_is_made_at_once(db, bank):
    async def both(ctx):
        await asyncio.gather(ctx.call("refund", order_id=ORDER, cents=1), ctx.sleep(DAY))

    async with solo(db, both, bank.refund()) as team:
        assert ((await team.run("go")).status, bank.refunds) == ("sleeping", [(ORDER, 1)])


@pytest.mark.parametrize(
    ("before", "after", "paid_on"),
    [
        ((1, "ask"), ("ask", 7), 9),  # another sleep, in another place
        ((1.5, "ask"), ("ask", 1), 3),
        ((1, "ask"), ("ask", 1), 3),
        ((1, "ask"), (7, "ask"), 7),
        (("ask", 3), ("ask", 7), 9),
        (("ask", 7), ("ask", 3), 9),
        ((1, "ask", 3), ("ask", 3), 5),
        ((1, "ask"), (1, "ask"), 2),
    ],
)
async def test_a_sleep_that_a_deploy_swaps_in_is_not_skipped(
    db, bank, skip, before, after, paid_on
):
    """The deploy and the answer both come on day 2."""

    def program(acts):
        async def work(ctx):
            for act in acts:
                await (ctx.ask("Pay?") if act == "ask" else ctx.sleep(timedelta(days=act)))
            await paying()(ctx)

        return solo(db, work, bank.refund(), approval_timeout=None, version=digest(acts))

    async with program(before) as team:
        run = await team.run("go")
        skip(2 * DAY)
        (ask,) = (await team.get(run.id)).approvals
        if before[-1] != "ask":
            await team.answer(ask.id, "yes", by="ann")
    async with program(after) as team:
        if before[-1] == "ask":
            await team.answer(ask.id, "yes", by="ann")
        day = 2
        while (await team.get(run.id)).status == "sleeping":
            skip(DAY + 1)
            day += 1
        assert (day, len(bank.refunds)) == (paid_on, 1)
        assert (await team.replay(run.id)).status == "done"


async def test_a_later_moment_counts_after_a_deploy_and_not_for_being_read_from_the_clock(db, skip):
    async def nap(ctx):
        await ctx.sleep(until=time.time() + DAY)

    async with solo(db, nap) as before, solo(db, nap, version="2") as after:
        one, other = await before.run("go"), await before.run("go")
        skip(DAY)
        assert (await before.get(one.id)).status == "done"
        assert (await after.get(other.id)).status == "sleeping"
        skip(DAY)
        assert (await after.get(other.id)).status == "done"
