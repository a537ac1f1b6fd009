import asyncio
import signal
import sys
from contextlib import AsyncExitStack

import pytest

from kingpost import KingpostError, Task, Team, Worker, tool
from kingpost.core.errors import Halted, ProviderRefused
from kingpost.core.run import Simulation
from kingpost.events import Finished, ToolCalled
from tests.services import free_ports
from tests.shop import ORDER, over_500, paying, solo, until


async def never_here(ctx):
    raise AssertionError("This ran in the process that submitted it.")


class Cluster:
    """Each team has its own connections and leases, as another process would."""

    def __init__(self, url, address, stack):
        self.url, self.address, self.stack = url, address, stack

    async def team(self, run, *tools, **options):
        options = {"temporal": self.address, **options}
        return await self.stack.enter_async_context(solo(self.url, run, *tools, **options))

    async def worker(self, team, **options):
        """Start one, and give the way to stop it."""
        from kingpost.cluster.worker import work

        stop = asyncio.Event()
        working = asyncio.create_task(work(team, stop, **{"drain": 0, **options}))

        async def stopping():
            stop.set()
            await working

        self.stack.push_async_callback(stopping)
        return stopping

    async def staffed(self, *args, **options):
        await self.worker(await self.team(*args, **options))
        return await self.team(*args, **options)


@pytest.fixture
async def cluster(url, temporal, monkeypatch):
    monkeypatch.setattr("kingpost.cluster.worker.SWEEP_SECONDS", 0.2)
    async with AsyncExitStack() as stack:
        yield Cluster(url, temporal.address, stack)


async def workflow(team, id):
    server = await team.driver.temporal()
    return server.client.get_workflow_handle(server.workflow_id(id))


async def ends(team, id):
    """The run's end, without doing anything that would bring it about."""

    async def ended():
        return (await team.store.runs.record(id)).ended

    await until(ended)
    return await team.store.runs.get(id)


async def test_run_submit_batch_and_stream_happen_on_a_worker(cluster, bank):
    await cluster.worker(await cluster.team(paying(), bank.refund()))
    team = await cluster.team(never_here, bank.refund())
    assert (await team.run("a", id="单" * 300)).output == {"refunded": 1200}
    assert (await team.run("a", id="单" * 300)).status == "done"
    assert (await team.wait((await team.submit("b")).id)).status == "done"
    assert [(r.input, r.status) async for r in team.batch(range(9))] == [
        (n, "done") for n in range(9)
    ]
    events = [event async for event in team.stream("c")]
    assert any(isinstance(event, ToolCalled) for event in events)
    assert isinstance(events[-1], Finished) and events[-1].run.status == "done"
    assert len(bank.refunds) == 12


async def test_decisions_cancels_and_retries_reach_the_workflow(cluster, bank):
    team = await cluster.staffed(paying(), bank.refund(approval=over_500))
    approved, cancelled = await team.run("a"), await team.run("b")
    assert (await team.approve(approved.approvals[0].id, by="ops")).status == "done"
    assert (await team.cancel(cancelled.id)).status == "cancelled"
    for run in (approved, cancelled):
        await asyncio.wait_for((await workflow(team, run.id)).result(), 60)
    again = await team.retry(cancelled.id)
    await team.approve(again.approvals[0].id, by="ops", wait=False)
    assert (await ends(team, again.id)).status == "done"
    assert bank.refunds == [(ORDER, 1200)] * 2


async def test_the_server_leaves_its_runs_to_workers(cluster, bank):
    pytest.importorskip("fastapi")
    from tests.server.serving import serving, shop

    place, elsewhere = {"temporal": cluster.address}, type(bank)()
    await cluster.worker(await cluster.stack.enter_async_context(shop(cluster.url, bank, **place)))
    async with serving(shop(cluster.url, elsewhere, **place)) as site:
        assert (await site.run("T-1"))["status"] == "waiting"
        [ask] = (await site.api.get("/api/approvals")).json()
        await site.api.post(f"/api/approvals/{ask['id']}/approve", json={})
        await site.reaches("T-1", "done")
    assert (bank.refunds, elsewhere.refunds) == ([(ORDER, 900)], [])


async def test_a_dropped_run_does_not_wait_for_a_free_slot(cluster):
    from kingpost.store.tables.runs import runs

    async def work(ctx):
        return await asyncio.Future() if ctx.input == "for ever" else "ok"

    await cluster.worker(await cluster.team(work), slots=1)
    team = await cluster.team(work)
    busy = await team.submit("for ever")
    await until(lambda: team.store.runs.events(busy.id))
    dropped = await team.submit("x")
    died = runs.update().where(runs.c.id == dropped.id).values(holder="a dead process")
    await team.store.database.write(lambda conn: conn.execute(died))
    assert (await ends(team, dropped.id)).status == "done"


async def test_a_timer_acts_on_a_deadline(cluster, bank, monkeypatch):
    monkeypatch.setattr("kingpost.cluster.worker._sweep", lambda _: asyncio.sleep(0))
    team = await cluster.staffed(paying(), bank.refund(approval=over_500), approval_timeout=1)
    run = await ends(team, (await team.submit("a")).id)
    assert (run.status, bank.refunds) == ("partial", [])


async def test_what_is_stored_without_telling_temporal_is_still_acted_on(cluster, bank):
    from kingpost.runtime.decisions import Decision, decide
    from kingpost.store.approvals import signal as signal_run

    parts = paying(), bank.refund(approval=over_500)
    async with solo(cluster.url, *parts, approval_timeout=1) as gone:
        overdue = await gone.run("nobody watches its deadline")
    team, unaware = await cluster.staffed(*parts), await cluster.team(*parts, temporal=None)
    decided, cancelled = await team.run("a"), await team.run("b")
    await decide(unaware.services, decided.approvals[0].id, Decision("approve", "ops"))
    await unaware.store.database.write(lambda c: signal_run(c, cancelled.id, cancelled=True))
    await unaware.services.begin(unaware.services.record_for(Task("c", id="stored")), hold=False)
    statuses = [(await ends(team, run.id)).status for run in (decided, cancelled, overdue)]
    assert statuses == ["done", "cancelled", "partial"]

    async def asks():
        return [ask for ask in await team.approvals() if ask.run == "stored"]

    assert await until(asks)
    assert bank.refunds == [(ORDER, 1200)]


async def test_history_holds_no_customer_text_even_from_errors(cluster, bank, caplog):
    secret, broken = "Zhang-Wei-张伟", [True]

    async def pay(ctx):
        if broken:
            raise ProviderRefused(f"The quota ran out over {secret}.")
        return await ctx.call("refund", order_id=secret, cents=900)

    team = await cluster.staffed(pay, bank.refund(approval=over_500))
    with pytest.raises(Halted, match="quota ran out"):
        await team.run(f"Refund {secret}", id="T-1", user=secret, session=secret)
    broken.clear()
    await until(team.approvals)
    run = await team.approve((await team.approvals())[0].id, by=f"{secret} senior")
    assert run.effects[0].args["order_id"] == secret
    handle = await workflow(team, "T-1")
    await handle.result()
    history = b"".join(e.SerializeToString() for e in (await handle.fetch_history()).events)
    assert b"T-1" in history and b"ProviderRefused" in history
    for text in ("Zhang", "张伟", "quota", "s3cret"):
        assert text.encode() not in history
    assert "quota ran out" in caplog.text and "Traceback" not in caplog.text


async def test_urgent_runs_overtake_a_backlog(cluster):
    order, go = [], asyncio.Event()

    async def note(ctx):
        await go.wait()
        order.append(ctx.input)
        return "ok"

    await cluster.worker(await cluster.team(note), slots=1)
    team = await cluster.team(note)
    runs = [await team.submit("usual") for _ in range(60)]
    runs.append(await team.submit("urgent", priority=5))

    async def queued():
        handles = [await workflow(team, run.id) for run in runs]
        return all([(await h.describe()).raw_description.pending_activities for h in handles])

    await until(queued)
    await asyncio.sleep(0.5)
    go.set()
    await asyncio.gather(*(ends(team, run.id) for run in runs))
    # Priority holds within each of a queue's four partitions, which a worker polls at random.
    assert order.index("urgent") < 28


async def test_a_worker_that_stops_leaves_a_slow_run_to_another(cluster, bank):
    async def stuck(ctx):
        await paying()(ctx)
        await asyncio.Event().wait()

    first = await cluster.team(stuck, bank.refund())
    stop = await cluster.worker(first)
    team = await cluster.team(paying(), bank.refund())
    run = await team.submit("a")

    async def paid():
        return (await team.get(run.id)).effects

    await until(paid)
    await stop()
    await cluster.worker(await cluster.team(paying(), bank.refund()))
    assert (await team.wait(run.id)).status == "done"
    assert len(bank.refunds) == 1


async def test_a_simulation_needs_no_worker(cluster, bank):
    team = await cluster.team(paying(), bank.refund())
    run = await team.run("a", simulation=Simulation("eval"))
    assert (run.status, len(run.simulated), bank.refunds) == ("done", 1, [])


async def test_two_databases_on_one_server_keep_their_runs_apart(cluster, postgres):
    async def other(ctx):
        return "other"

    async def ours(ctx):
        return "ours"

    elsewhere = Cluster(postgres.database(), cluster.address, cluster.stack)
    teams = await cluster.staffed(ours), await elsewhere.staffed(other)
    runs = await asyncio.gather(*(team.run("a", id="same") for team in teams))
    assert [run.output for run in runs] == ["ours", "other"]


async def test_a_wrong_address_is_a_clear_error_and_stores_nothing(db):
    pytest.importorskip("temporalio")
    workers = [Worker("cashier", run=never_here)]
    with pytest.raises(KingpostError, match="HOST:PORT"):
        Team(workers, db=db, temporal="http://localhost")
    async with Team(workers, db=db, temporal=f"127.0.0.1:{free_ports(1)[0]}") as team:
        with pytest.raises(KingpostError, match=r"Cannot use Temporal at 127\.0\.0\.1"):
            await team.run("a")
        assert await team.store.runs.list() == []


@pytest.mark.parametrize("option", [{"slots": 0}, {"slots": 10**20}, {"drain": float("inf")}])
async def test_a_workers_options_are_checked_before_it_connects(db, option):
    pytest.importorskip("temporalio")
    from kingpost.cluster.worker import work

    team = solo(db, never_here, temporal=f"127.0.0.1:{free_ports(1)[0]}")
    with pytest.raises(KingpostError, match=r"from \d to"):
        await work(team, asyncio.Event(), **option)


async def test_sigterm_lets_a_worker_finish_what_it_holds(postgres, temporal):
    from benchmarks.fleet import fleet

    with fleet(postgres, temporal, workers=1, seconds=1.5, slots=2) as crew:
        async with crew.team as team:
            run, worker = await team.submit({"order": ORDER}), crew.workers[0]
            await until(lambda: crew.held_by(worker))
            worker.send_signal(signal.SIGTERM)
            assert await asyncio.to_thread(worker.wait, 60) == 0
            assert (await team.get(run.id)).status == "done"


async def test_no_refund_is_lost_or_doubled_when_everything_fails_in_turn(postgres, temporal):
    from benchmarks.cluster import faults

    plan = [
        ("kill", "after keyed"),
        ("postgres", "after keyless"),
        ("freeze", "before keyless"),
        ("temporal", "after keyless"),
    ]
    figures = await faults(postgres, temporal, 30, plan, seconds=1.5, slots=2, workers=2, rest=0)
    assert figures["statuses"] == {"done": 30}
    assert figures["paid twice"] == figures["lost"] == 0
    assert figures["cut"]["kill"][0] > 0 and figures["settled"]["key"] > 0


async def test_a_waiting_run_goes_on_with_new_workers_or_is_rejected_by_them(cluster, bank):
    @tool(risk="write", approval=True)
    async def refund(order_id: str, cents: int, fee: int = 0):
        """Return money to the customer."""
        bank.refunds.append((order_id, cents - fee))

    old = await cluster.team(paying(), bank.refund(approval=True))
    stop = await cluster.worker(old)
    first, second = [(await old.run(text)).approvals[0] for text in "ab"]
    await stop()
    stop = await cluster.worker(new := await cluster.team(paying(1100), refund))
    run = await old.approve(first.id, by="ops")
    assert (run.status, run.version, bank.refunds) == ("done", new.version, [(ORDER, 1200)])
    await stop()
    bare = await cluster.staffed(paying())
    with pytest.raises(KingpostError, match='no longer has the tool "refund"'):
        await bare.approve(second.id, by="ops")
    assert (await bare.reject(second.id, by="ops")).status == "partial"


async def test_a_forked_child_of_a_connected_team_hands_runs_over_too(cluster):
    await cluster.staffed(lambda ctx: ctx.input)
    program = f"""
import os, signal
from tests.shop import solo
team = solo({cluster.url!r}, repr, temporal={cluster.address!r})
team.run_sync("before")
if pid := os.fork():
    assert (ended := os.waitpid(pid, 0)[1]) == 0, ended
signal.alarm(100)
print(team.run_sync("parent" if pid else "child").output, flush=True)
"""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdout=asyncio.subprocess.PIPE
    )
    assert (await process.communicate())[0].split() == [b"child", b"parent"]
