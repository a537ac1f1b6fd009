"""What holds for a run whichever way it came in: `Team`, its graph, a parent graph or Studio."""

import asyncio
from itertools import accumulate
from uuid import uuid4

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from langgraph_sdk import get_client

from tests.graphs import shop
from tests.graphs.external.test_parents import around
from tests.shop import until


class ByGraph:
    """One thread. `start` and `decide` give the run's id."""

    def __init__(self, team, client, name):
        self.team, self.client, self.name, self.graph = team, client, name, team.graph
        self.thread = {"configurable": {"thread_id": str(uuid4())}}

    async def start(self, **input):
        return await self.send(input)

    async def decide(self, request, action):
        return await self.send(Command(resume={"id": request, "action": action, "by": "ann"}))

    async def signal(self, run, name, value):
        return await self.send(Command(resume={"action": "signal", "name": name, "value": value}))

    async def refresh(self, run):
        return await self.send(Command(resume={"action": "refresh"}))

    async def send(self, input):
        result = await self.graph.ainvoke(input, self.thread)
        stops = result.get("__interrupt__")
        return stops[0].value["run"] if stops else result["run"]

    async def steps(self):
        """The nodes of each superstep, and whether the graph was interrupted there."""
        history = self.graph.aget_state_history(await self.own_thread())
        return [(state.next, bool(state.interrupts)) async for state in history][::-1]

    async def own_thread(self):
        return self.thread


class ByTeam(ByGraph):
    async def start(self, input=None, run_id=None):
        run = await (self.team.run(input) if input else self.team.wait(run_id))
        self.thread = {"configurable": {"thread_id": run.id}}
        return run.id

    async def decide(self, request, action):
        return (await getattr(self.team, action)(request, by="ann")).id

    async def signal(self, run, name, value):
        return (await self.team.signal(run, name, value)).id

    async def refresh(self, run):
        return (await self.team.wait(run)).id


class ByParent(ByGraph):
    def __init__(self, team, client, name):
        super().__init__(team, client, name)
        self.graph = around(team.graph, InMemorySaver())

    async def own_thread(self):
        history = [state async for state in self.graph.aget_state_history(self.thread)]
        return next(state.tasks[0].state for state in history if state.next == ("team",))


class ByStudio(ByGraph):
    async def send(self, input):
        id = self.thread["configurable"]["thread_id"]
        given = (
            {"input": input} if isinstance(input, dict) else {"command": {"resume": input.resume}}
        )
        return (await self.client.runs.wait(id, self.name, if_not_exists="create", **given))["run"]

    async def steps(self):
        id = self.thread["configurable"]["thread_id"]
        history = await self.client.threads.get_history(id, limit=100)
        return [(tuple(state["next"]), bool(state["interrupts"])) for state in history][::-1]


@pytest.fixture(params=[ByTeam, ByGraph, ByParent, ByStudio])
async def way(request, studio_folder):
    """Opens a thread of one of the shop's teams."""
    teams, client = {}, None
    if request.param is ByStudio:
        client = get_client(url=request.getfixturevalue("studio_url"), api_key=None)

    def thread(name="shop"):
        teams[name] = teams.get(name) or shop.TEAMS[name](studio_folder)
        return request.param(teams[name], client, name)

    yield thread
    for closable in filter(None, [*teams.values(), client]):
        await closable.aclose()


@pytest.fixture
def books(studio_folder):
    return shop.Books(studio_folder)


@pytest.fixture
def order():
    return f"order-{uuid4().hex}"


async def waiting(thread, order):
    return await thread.team.get(await thread.start(input=order))


async def test_it_goes_along_the_same_edges_and_resumes_its_interrupt(way, books, order):
    run = await waiting(thread := way(), order)
    assert (run.status, (await thread.steps())[-1]) == ("waiting", (("approval",), True))
    assert await thread.decide(run.approvals[0].id, "approve") == run.id
    assert " ".join(node for nodes, _ in await thread.steps() for node in nodes) == (
        "__start__ supervisor clerk supervisor cashier supervisor "
        "approval supervisor cashier finish"
    )
    assert ((await thread.team.get(run.id)).status, books.of(order)) == ("done", ["hold", 5])


async def test_a_rejected_call_is_not_made(way, books, order):
    run = await waiting(thread := way(), order)
    await thread.decide(run.approvals[0].id, "reject")
    assert ((await thread.team.get(run.id)).status, books.of(order)) == ("partial", ["hold"])


async def test_history_shows_each_routing_decision(way, order):
    run = await waiting(thread := way(), order)
    await thread.decide(run.approvals[0].id, "approve")
    history = await thread.team.history(run.id)
    assert [entry.state["next"] for entry in history[2:]] == [
        {"to": "workers", "steps": {"clerk": ["reserve"]}},
        {"to": "workers", "steps": {"cashier": ["settle"]}},
        {"to": "approval", "approvals": [run.approvals[0].id]},
        {"to": "finish"},
    ]
    assert (await thread.team.replay(run.id, history[3].id)).output == history[-1].state["output"]


async def test_a_run_is_entered_by_its_id(way, books, order):
    thread = way()
    run = await thread.team.run(order)
    assert await thread.start(run_id=run.id) == run.id
    await thread.decide(run.approvals[0].id, "approve")
    assert books.of(order) == ["hold", 5]


async def test_no_more_than_max_running_go_on_at_once(way, books, order):
    await asyncio.gather(*(way("strict").start(input=f"slow {order}") for _ in range(5)))
    crowd = [{"in": 1, "out": -1}.get(entry, 0) for entry in books.of(f"slow {order}")]
    assert (crowd.count(1), max(accumulate(crowd))) == (5, 2)


async def test_a_deadline_passes_with_nobody_looking(way, books, order):
    thread = way("strict")
    id = await thread.start(input=order)
    async with asyncio.timeout(30):
        while (record := await thread.team.store.runs.record(id)).ended is None:
            await asyncio.sleep(0.1)
    assert (record.status, books.of(order)) == ("partial", ["hold"])


async def test_a_sleep_ends_with_nobody_looking(way, books, order):
    thread = way()
    id = await thread.start(input=f"overnight {order}")
    run = await until(lambda: asked(thread.team, id))
    assert await thread.refresh(id) == id
    await thread.decide(run.approvals[0].id, "approve")
    assert books.of(f"overnight {order}") == ["hold", 5]


async def asked(team, id):
    run = await team.store.runs.get(id)
    return run.status == "waiting" and run


async def test_it_sleeps_at_an_interrupt_until_its_signal(way, books, order):
    run = await waiting(thread := way(), order := f"parcel {order}")
    assert (run.status, (await thread.steps())[-1]) == ("sleeping", (("approval",), True))
    await thread.refresh(run.id)
    await thread.signal(run.id, "letter", "not this")
    assert ((await thread.team.get(run.id)).status, books.of(order)) == ("sleeping", ["hold"])
    await thread.signal(run.id, "parcel", "whole")
    await thread.decide((await thread.team.get(run.id)).approvals[0].id, "approve")
    assert books.of(order) == ["hold", "whole", 5]


async def test_a_signal_from_outside_is_found_on_resuming(way, books, order):
    run = await waiting(thread := way(), order := f"parcel {order}")
    run = await thread.team.signal(run.id, "parcel", "whole")
    await thread.refresh(run.id)
    await thread.decide(run.approvals[0].id, "approve")
    assert books.of(order) == ["hold", "whole", 5]


async def test_a_promoted_version_takes_new_runs_and_keeps_them(way, books, order):
    thread = way("rollout")
    await thread.team.promote(by="ann")
    run = await waiting(thread, order)
    await thread.team.roll_back(by="ann")
    await thread.decide(run.approvals[0].id, "approve")
    assert (run.version, books.of(order)) == (thread.team.candidate.version, ["hold", 9])
    assert (await waiting(way("rollout"), order)).version == thread.team.current.version


async def test_a_cancelled_run_has_nothing_left_to_decide(way, books, order):
    run = await waiting(thread := way(), order)
    await thread.team.cancel(run.id)
    if isinstance(thread, ByParent | ByStudio):  # whose checkpoints are out of the team's reach
        await thread.decide(run.approvals[0].id, "approve")
    assert (await thread.steps())[-1] == ((), False)
    assert ((await thread.team.get(run.id)).status, books.of(order)) == ("cancelled", ["hold"])
