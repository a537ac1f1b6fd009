"""The real `langgraph dev`, with its detection of blocking calls on, called as Studio calls it."""

import asyncio
import json

import pytest
from langgraph_sdk import get_client

from kingpost.store.store import Store
from kingpost.teams.loading import bundled, load_team
from tests.graphs import shop

GOALS = {
    "competitors": "What do rivals charge for headphones?",
    "desk": "Where is order A10000000002?",
    "invoices": "Put these invoices in one table",
    "operations": "Write today's report",
    "support": "How long do I have to return an order?",
}


@pytest.fixture
def books(studio_folder):
    return shop.Books(studio_folder)


@pytest.fixture
async def team(studio_folder):
    async with load_team(studio_folder / "team.py") as team:
        yield team


@pytest.fixture
async def client(studio_url):
    async with get_client(url=studio_url, api_key=None) as client:
        yield client


class Thread:
    """Like Studio, it names the checkpoint on screen in every request."""

    def __init__(self, client, id, graph):
        self.client, self.id, self.graph, self.state = client, id, graph, {}

    @classmethod
    async def new(cls, client, input, graph="shop", **options):
        thread = cls(client, (await client.threads.create())["thread_id"], graph)
        return await thread.send(input=input, **options)

    async def send(self, **request):
        request.setdefault("checkpoint", self.state.get("checkpoint"))
        modes = ["debug", "messages-tuple", "custom"]
        stream = self.client.runs.stream(self.id, self.graph, stream_mode=modes, **request)
        self.parts = [part async for part in stream]
        assert [part.data for part in self.parts if part.event == "error"] == []
        self.state = await self.client.threads.get_state(self.id)
        self.values = self.state["values"]
        return self

    async def answer(self, value):
        return await self.send(command={"resume": value})

    async def approve_all(self):
        for _ in range(3):
            if self.state["interrupts"]:
                await self.answer("approve")
        return self

    @property
    def asked(self):
        return self.state["interrupts"][0]["value"]

    def heard(self, event):
        return [part.data for part in self.parts if part.event == event]


@pytest.mark.parametrize("name", bundled())
async def test_a_bundled_team_shows_its_workers_and_a_form(client, name):
    [assistant] = await client.assistants.search(graph_id=name)
    drawn = await client.assistants.get_graph(assistant["assistant_id"], xray=True)
    edges = {(edge["source"], edge["target"]) for edge in drawn["edges"]}
    for worker in load_team(name).spec.workers:
        assert {("supervisor", worker.name), (worker.name, "supervisor")} <= edges
    schemas = await client.assistants.get_schemas(assistant["assistant_id"])
    fields = schemas["input_schema"]["properties"]
    assert list(fields) == ["input", "run_id", "user", "session", "run_context", "busy", "replay"]
    assert all(field["description"] for field in fields.values())
    assert "results" in schemas["state_schema"]["properties"]


@pytest.mark.parametrize("name", bundled())
async def test_a_bundled_team_does_its_work_with_no_blocking_call(client, studio_folder, name):
    thread = await (await Thread.new(client, {"input": GOALS[name]}, name)).approve_all()
    store = Store(studio_folder / "kingpost.db")
    events = await store.runs.events(thread.values["run"])
    await store.database.close()
    assert [event.data for event in events if "Blocking" in json.dumps(event.data)] == []
    assert "Blocking call" not in (studio_folder / "server.log").read_text()
    assert thread.values["output"], thread.values["reason"]


async def test_activity_is_streamed_and_an_approval_is_answered(client, books):
    thread = await Thread.new(client, {"input": "chatty", "run_id": "", "user": "", "replay": ""})
    events = [(event["event"], event.get("tool")) for event in thread.heard("custom")]
    assert {("StepStarted", None), ("ToolCalled", "hold"), ("ApprovalNeeded", None)} <= {*events}
    said = [(m["type"], m["content"], at["langgraph_node"]) for m, at in thread.heard("messages")]
    assert said[0] == ("tool", "held", "clerk") and len(said) > 2
    assert "".join(text for _, text, _ in said[1:]) == "Hello there, dear customer."
    assert thread.asked["approvals"][0]["request"] == 'Allow pay(order="chatty", cents=5)?'
    form = thread.state["interrupts"][0]["response_schema"]
    assert form["properties"]["action"]["enum"] == ["approve", "reject"]
    assert "not a decision" in (await thread.answer("maybe")).asked["mistake"]
    await thread.answer({"action": "approve", "args": {}, "reason": "", "by": ""})
    assert (thread.values["status"], books.of("chatty")) == ("done", ["hold", 5])


async def test_several_requests_are_answered_by_id(client, books):
    thread = await Thread.new(client, {"input": "both"})
    ids = {request["args"]["cents"]: request["id"] for request in thread.asked["approvals"]}
    assert "2 requests" in (await thread.answer("approve")).asked["mistake"]
    await thread.answer([{"id": ids[5], "action": "reject"}, {"id": ids[7], "action": "approve"}])
    assert (thread.values["output"], books.of("both")) == ([7], ["hold", 7])


async def test_a_run_paused_in_studio_is_approved_from_python(client, team, books):
    thread = await Thread.new(client, {"input": "python"})
    run = await team.approve(thread.asked["approvals"][0]["id"], by="ops")
    await thread.answer("approve")
    assert (thread.values["run"], thread.values["status"]) == (run.id, "done")
    assert books.of("python") == ["hold", 5]


async def test_a_thread_used_again_keeps_nothing(client, books):
    thread = await Thread.new(client, {"input": "first", "session": "s", "run_id": "R-1"})
    assert (await thread.approve_all()).values["run"] == "R-1"
    await thread.send(input={"input": "second"})
    assert thread.values["run"] != "R-1" and "first" not in json.dumps(thread.values)
    assert (thread.values["output"], thread.values["session"]) == (None, None)
    await thread.approve_all()
    assert books.of("first") == books.of("second") == ["hold", 5]


async def step_through(client, input):
    thread = await Thread.new(client, input, interrupt_before="*")
    nodes = []
    while thread.state["next"] and len(nodes) < 20:
        nodes += thread.state["next"]
        await thread.send(input=None, interrupt_before="*")
    return thread, nodes


async def test_a_run_that_failed_in_an_app_is_stepped_through(client, team, books):
    run = await team.run("broken")
    thread, nodes = await step_through(client, {"replay": run.id})
    assert nodes[:4] == ["intake", "planner", "supervisor", "clerk"] and not thread.state["next"]
    assert thread.values["status"] == run.status and "on fire" in thread.values["reason"]
    assert books.of("broken") == ["hold"]


@pytest.mark.parametrize("finished", [True, False])
async def test_no_fork_makes_a_real_write(client, team, books, finished):
    async def fork(number, way):
        order = f"{finished}-{number}-{way}"
        thread = await Thread.new(client, {"input": order})
        if finished:
            await thread.approve_all()
        real, before = thread.values["run"], books.of(order)
        assert before == ["hold", 5][: 1 + finished]
        history = (await client.threads.get_history(thread.id, limit=100))[::-1]
        for state in history[number::4]:
            old, head = state["checkpoint"], state is history[-1]
            if way == "again" and state["next"] and not head:
                await thread.send(input=None, checkpoint=old)
            elif way == "answered" and state["next"] and not head:
                await thread.send(command={"resume": "approve"}, checkpoint=old)
            elif way == "input" and not head:
                await thread.send(input={"input": order}, checkpoint=old)
            elif way == "edited":
                node = None if "run" in state["values"] else "__start__"
                edit = {"input": f"{order}!"}
                new = await client.threads.update_state(
                    thread.id, edit, checkpoint=old, as_node=node
                )
                await thread.send(input=None, checkpoint=new["checkpoint"])
            else:
                continue
            if state["next"]:
                # An edit between the approval and the call leaves the approved call unmade.
                ends = ("done", "partial") if way == "edited" else ("done",)
                assert (await thread.approve_all()).values["status"] in ends
                assert thread.values["simulated"], (way, state["next"])
        assert (books.of(order), books.of(f"{order}!")) == (before, [])
        assert (await team.get(real)).status == ("done" if finished else "waiting")

    ways = ("again", "answered", "input", "edited")
    await asyncio.gather(*(fork(number, way) for number in range(4) for way in ways))


async def test_a_copy_of_a_thread_does_not_go_on_until_told_how(client, books):
    thread = await Thread.new(client, {"input": "copied"})
    copy = (await client.threads.copy(thread.id))["thread_id"]
    with pytest.raises(Exception, match="Conflict"):
        await client.runs.wait(copy, "shop", command={"resume": "approve"})
    await client.threads.update_state(copy, {"results": {"reserve": "kept"}})
    forked = await (await Thread(client, copy, "shop").send(input=None)).approve_all()
    assert (forked.values["status"], books.of("copied")) == ("done", ["hold"])
    await thread.approve_all()
    assert books.of("copied") == ["hold", 5]


async def test_a_parent_that_is_edited_in_studio_goes_on_with_the_same_run(client, books):
    thread = await Thread.new(client, {"input": "nested"}, "parent")
    new = await client.threads.update_state(thread.id, {"note": "urgent"}, as_node="before")
    await (await thread.send(input=None, checkpoint=new["checkpoint"])).approve_all()
    assert (thread.values["status"], books.of("nested")) == ("done", ["hold", 5])
