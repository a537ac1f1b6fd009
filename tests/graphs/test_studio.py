"""The real `langgraph dev`, with its detection of blocking calls on, called as Studio calls it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
import pytest
from langgraph_sdk import get_client

from kingpost.store.store import Store
from kingpost.teams.loading import bundled, load_team
from kingpost.teams.studio import project_files
from tests.graphs import shop
from tests.provider import Provider

ROOT = Path(__file__).parents[2]
GOALS = {
    "competitors": "What do rivals charge for headphones?",
    "desk": "Two mugs in order A10000000001 were cracked. Please refund me.",
    "invoices": "Put these invoices in one table",
    "operations": "Write today's report",
    "support": "How long do I have to return an order?",
}
TEAM = """
from kingpost import Model
from tests.graphs import shop

team = shop.build({folder!r}, Model("scripted", base_url={url!r}))
"""
PARENT = """
from kingpost.teams.loading import load_team
from tests.graphs import test_parents

graph = test_parents.sent(load_team("team.py").graph, None)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def url(folder):
    """A project as `kingpost init` leaves it, which also serves the repository's graphs."""
    for name, text in project_files("shop").items():
        (folder / name).write_text(text)
    config = json.loads((folder / "langgraph.json").read_text())
    config["graphs"] |= json.loads((ROOT / "langgraph.json").read_text())["graphs"]
    config["graphs"]["parent"] = "./parent.py:graph"
    (folder / "parent.py").write_text(PARENT)
    (folder / "langgraph.json").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", folder / "server.log"
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--n-jobs-per-worker", "16"]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "KINGPOST_"))}
    with Provider(lambda _: "Hello there, dear customer.") as provider, log.open("w") as out:
        (folder / "team.py").write_text(TEAM.format(folder=str(folder), url=provider.url))
        env["PYTHONPATH"] = str(ROOT)
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=out, stderr=out)
        try:
            while not answers(url):
                assert server.poll() is None, log.read_text()[-3000:]
                time.sleep(0.2)
            yield url
        finally:
            if server.poll() is None:
                for child in psutil.Process(server.pid).children(recursive=True):
                    child.kill()
                server.kill()
            server.wait()


def answers(url):
    try:
        return httpx.get(f"{url}/ok", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def books(folder):
    return shop.Books(folder)


@pytest.fixture
async def team(folder):
    async with load_team(folder / "team.py") as team:
        yield team


@pytest.fixture
async def client(url):
    async with get_client(url=url, api_key=None) as client:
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
    assert list(fields) == ["input", "run_id", "user", "session", "replay"]
    assert all(field["description"] for field in fields.values())
    assert "results" in schemas["state_schema"]["properties"]


@pytest.mark.parametrize("name", bundled())
async def test_a_bundled_team_does_its_work_with_no_blocking_call(client, folder, name):
    thread = await (await Thread.new(client, {"input": GOALS[name]}, name)).approve_all()
    store = Store(folder / "kingpost.db")
    events = await store.runs.events(thread.values["run"])
    await store.database.close()
    assert [event.data for event in events if "Blocking" in json.dumps(event.data)] == []
    assert "Blocking call" not in (folder / "server.log").read_text()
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
            if way == "again" and state["next"]:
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
                assert (await thread.approve_all()).values["status"] == "done"
                assert thread.values["reason"].startswith("Simulated"), (way, state["next"])
        assert (books.of(order), books.of(f"{order}!")) == (before, [])
        assert (await team.get(real)).status == ("done" if finished else "waiting")

    ways = ("again", "answered", "input", "edited")
    await asyncio.gather(*(fork(number, way) for number in range(4) for way in ways))


async def test_a_copy_of_a_thread_is_a_fork(client, books):
    thread = await Thread.new(client, {"input": "copied"})
    copy = Thread(client, (await client.threads.copy(thread.id))["thread_id"], "shop")
    await (await copy.answer("approve")).approve_all()
    assert (copy.values["status"], books.of("copied")) == ("done", ["hold"])
    await thread.approve_all()
    assert books.of("copied") == ["hold", 5]


async def test_a_parent_that_is_edited_in_studio_goes_on_with_the_same_run(client, books):
    thread = await Thread.new(client, {"input": "nested"}, "parent")
    new = await client.threads.update_state(thread.id, {"note": "urgent"}, as_node="before")
    await (await thread.send(input=None, checkpoint=new["checkpoint"])).approve_all()
    assert (thread.values["status"], books.of("nested")) == ("done", ["hold", 5])
