"""`team.graph` as a node of a user's own graph."""

import asyncio
import operator
import subprocess
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import Command, RetryPolicy, Send, interrupt
from pydantic import BaseModel
from typing_extensions import TypedDict

from kingpost.core.errors import Conflict
from tests.graphs import shop

THREAD = {"configurable": {"thread_id": "t"}}
APPROVE = Command(resume="approve")


class Ticket(TypedDict, total=False):
    input: str
    run_id: str
    simulated: bool
    note: str
    output: Any
    status: str
    run: str
    runs: Annotated[list, operator.add]


def around(node, saver=None, before=lambda state: {"note": "seen"}, **options):
    graph = StateGraph(Ticket).add_node("before", before).add_node("team", node, **options)
    return graph.add_edge(START, "before").add_edge("before", "team").compile(saver)


def wrapped(team):
    async def ask_team(state):
        return await team.graph.ainvoke({"input": state["input"]})

    return ask_team


@pytest.fixture(params=["node", "wrapped", "deep"])
def node(request, team):
    return {"node": team.graph, "wrapped": wrapped(team), "deep": around(team.graph)}[request.param]


async def to_the_end(graph, input, config, **options):
    result = await graph.ainvoke(input, config, **options)
    for _ in range(4):
        if "__interrupt__" not in result:
            return result
        result = await graph.ainvoke(APPROVE, THREAD, **options)
    raise AssertionError("It keeps asking.")


@pytest.mark.parametrize("durability", ["async", "exit"])
async def test_each_turn_is_approved_through_the_parent(node, books, durability):
    parent = around(node, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD, durability=durability)
    head = (await parent.aget_state(THREAD)).config
    assert (await parent.ainvoke(APPROVE, head, durability=durability))["status"] == "done"
    head = (await parent.aget_state(THREAD)).config
    await to_the_end(parent, {"input": "A"}, head, durability=durability)
    assert books.of("A") == ["hold", 5, "hold", 5]


async def test_a_parent_with_no_checkpointer_leaves_the_run_waiting(node, team, books):
    for _ in range(2):
        paused = await around(node).ainvoke({"input": "A"})
        await team.approve(paused["__interrupt__"][0].value["approvals"][0]["id"], by="ops")
    assert books.of("A") == ["hold", 5, "hold", 5]


async def test_the_parents_state_can_be_a_pydantic_model(team):
    class Case(BaseModel):
        input: str
        status: str = ""

    parent = StateGraph(Case).add_node("team", team.graph).add_edge(START, "team")
    end = await to_the_end(parent.compile(InMemorySaver()), Case(input="A"), THREAD)
    assert end["status"] == "done"


async def test_an_answer_that_comes_too_late_does_not_approve_the_next_request(node, team, books):
    parent = around(node, InMemorySaver())
    await parent.ainvoke({"input": "twice"}, THREAD)
    await team.approve((await team.approvals())[0].id, by="ops")
    assert "__interrupt__" in await parent.ainvoke(APPROVE, THREAD)
    assert books.of("twice") == ["hold", 5]


@pytest.mark.parametrize("finished", [True, False])
async def test_the_parents_time_travel_never_writes(node, books, finished):
    parent = around(node, InMemorySaver(), lambda state: {"note": interrupt("Go on?")})
    await parent.ainvoke({"input": "A"}, THREAD)
    await parent.ainvoke(APPROVE, THREAD)
    if finished:
        await parent.ainvoke(APPROVE, THREAD)
    before = books.of("A")
    assert before == ["hold", 5][: 1 + finished]
    for state in [state async for state in parent.aget_state_history(THREAD)][1:]:
        assert (await to_the_end(parent, None, state.config))["simulated"]
        with suppress(Conflict):
            await to_the_end(parent, APPROVE, state.config)
        with pytest.raises(Conflict):  # the resume that reaches the team names no checkpoint
            await to_the_end(parent, {"input": "B"}, state.config)
        edited = await parent.aupdate_state(state.config, {"input": "B"}, as_node="before")
        assert (await to_the_end(parent, None, edited))["run"].startswith("fork-")
    assert (books.of("A"), books.of("B")) == (before, [])
    await to_the_end(parent, {"input": "C"}, THREAD)
    assert books.of("C") == ["hold", 5]


@pytest.mark.parametrize("durability", ["async", "exit"])
async def test_going_back_inside_the_team_never_writes(team, books, durability):
    parent = around(team.graph, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD)
    inner = (await parent.aget_state(THREAD)).tasks[0].state
    for state in [state async for state in parent.aget_state_history(inner)][1:]:
        end = await to_the_end(parent, None, state.config, durability=durability)
        assert end["run"].startswith("fork-")
    assert books.of("A") == ["hold"]


async def test_racing_resumes_of_the_parent_pay_once(node, books):
    parent = around(node, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD)
    await asyncio.gather(parent.ainvoke(APPROVE, THREAD), parent.ainvoke(APPROVE, THREAD))
    assert books.of("A") == ["hold", 5]


async def test_racing_resumes_before_the_team_start_one_real_run(node, books):
    parent = around(node, InMemorySaver(), lambda state: {"note": interrupt("Go on?")})
    await parent.ainvoke({"input": "A"}, THREAD)
    resumes = (parent.ainvoke(APPROVE, THREAD) for _ in "12")
    ends = await asyncio.gather(*resumes, return_exceptions=True)
    assert ({type(end) for end in ends}, books.of("A")) == ({dict, Conflict}, ["hold"])


async def test_of_two_inputs_sent_at_once_each_is_done_or_refused(node, books):
    parent, orders = around(node, InMemorySaver()), ["broken 1", "broken 2"]
    await parent.ainvoke({"input": "broken"}, THREAD)
    turns = (parent.ainvoke({"input": order}, THREAD) for order in orders)
    ends = await asyncio.gather(*turns, return_exceptions=True)
    assert [books.of(order) for order in orders] == [
        [] if isinstance(end, Conflict) else ["hold"] for end in ends
    ]
    assert not all(isinstance(end, Conflict) for end in ends)


async def test_running_the_latest_checkpoint_again_is_no_fork(node, books):
    parent = around(node, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD)
    end = await to_the_end(parent, None, (await parent.aget_state(THREAD)).config)
    assert (end["simulated"], books.of("A")) == (False, ["hold", 5])


async def test_a_node_that_is_run_again_with_another_input_starts_no_second_run(team, books):
    orders = iter("AB")

    async def fickle(state):
        return await team.graph.ainvoke({"input": next(orders)})

    parent = around(fickle, InMemorySaver())
    await parent.ainvoke({"input": ""}, THREAD)
    with pytest.raises(Conflict, match="another input"):
        await parent.ainvoke(None, (await parent.aget_state(THREAD)).config)
    assert books.of("B") == []


async def test_no_checkpoint_of_a_parent_is_ahead_of_the_journal(team, monkeypatch):
    monkeypatch.setattr("kingpost.store.writer.LINGER", 2)  # so only a flush writes in time
    ahead = []

    class Watchful(InMemorySaver):
        async def aput(self, config, checkpoint, *rest):
            if at := (state := checkpoint["channel_values"]).get("at"):
                ahead.append(at - len(await team.store.runs.events(state["run"])))
            return await super().aput(config, checkpoint, *rest)

    await to_the_end(around(team.graph, Watchful()), {"input": "A"}, THREAD)
    assert ahead and max(ahead) <= 0


async def test_a_fan_out_and_a_loop_give_each_use_its_own_run(team, books):
    async def twice(state):
        return {"runs": [(await team.graph.ainvoke({"input": "broken"}))["run"] for _ in "12"]}

    graph = StateGraph(Ticket).add_node("fan", twice).add_node("loop", twice)
    graph.add_conditional_edges(START, lambda _: [Send("fan", {}), Send("fan", {})])
    graph.add_edge("fan", "loop")
    graph.add_conditional_edges("loop", lambda state: "loop" if len(state["runs"]) < 8 else [])
    runs = (await graph.compile(InMemorySaver()).ainvoke({"input": ""}, THREAD))["runs"]
    assert len(set(runs)) == len(books.of("broken")) == 8


async def test_a_retried_node_does_not_write_again(team, books):
    tries = []

    async def flaky(state):
        tries.append(await team.graph.ainvoke({"input": "broken"}))
        if len(tries) == 1:
            raise ConnectionError

    retry = RetryPolicy(initial_interval=0, jitter=False)
    await around(flaky, InMemorySaver(), retry_policy=retry).ainvoke({"input": ""}, THREAD)
    assert (len(tries), books.of("broken")) == (2, ["hold"])


async def test_a_cancelled_parent_leaves_no_task_and_can_go_on(tmp_path, books):
    reached, go_on = asyncio.Event(), asyncio.Event()

    async def linger():
        reached.set()
        await go_on.wait()

    async with shop.build(tmp_path, after_hold=linger) as team:
        parent, before = around(team.graph, InMemorySaver()), asyncio.all_tasks()
        running = asyncio.create_task(parent.ainvoke({"input": "A"}, THREAD))
        await reached.wait()
        running.cancel()
        await asyncio.wait([running])
        assert asyncio.all_tasks() <= before
        go_on.set()
        await to_the_end(parent, None, THREAD)
    assert books.of("A") == ["hold", 5]


CRASH = """
import os, sys
from langgraph.checkpoint.sqlite import SqliteSaver
from tests.graphs import shop
from tests.graphs.external import test_parents as here

async def die():
    os._exit(9)

with SqliteSaver.from_conn_string(sys.argv[1] + "/parent.db") as saver:
    here.around(shop.build(sys.argv[1], after_hold=die).graph, saver).invoke(
        {"input": "A"}, here.THREAD
    )
"""


def test_a_blocking_parent_that_crashed_goes_on_and_never_writes_twice(team, tmp_path, books):
    root = Path(__file__).parents[3]
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path], cwd=root).returncode == 9
    with SqliteSaver.from_conn_string(str(tmp_path / "parent.db")) as saver:
        parent = around(team.graph, saver)
        assert "__interrupt__" in parent.invoke(None, THREAD)
        assert parent.invoke(APPROVE, THREAD)["status"] == "done"
    assert books.of("A") == ["hold", 5]


async def test_the_teams_activity_reaches_the_parents_stream(team):
    stream = around(team.graph).astream({"input": "A"}, stream_mode="custom", subgraphs=True)
    events = [event["event"] async for _, event in stream]
    assert events[:2] == ["StepStarted", "ToolCalled"] and events[-1] == "ApprovalNeeded"


def sent(node, saver, before=lambda state: {"note": "seen"}):
    """As `around`, but by a `Send`, whose task gets a new id at each checkpoint."""
    graph = StateGraph(Ticket).add_node("before", before).add_node("team", node)
    graph.add_conditional_edges("before", lambda state: Send("team", {"input": state["input"]}))
    return graph.add_edge(START, "before").compile(saver)


def failing_once(node):
    tries = []

    async def flaky(state):
        tries.append(await node.ainvoke({"input": state["input"]}))
        if len(tries) == 1:
            raise ConnectionError
        return tries[-1]

    return flaky


@pytest.mark.parametrize("build", [around, sent])
@pytest.mark.parametrize("way", ["named", "before", START])
async def test_a_failed_parent_that_is_mended_by_hand_does_not_write_again(team, books, build, way):
    parent = build(failing_once(team.graph), InMemorySaver())
    with pytest.raises(ConnectionError):
        await parent.ainvoke({"input": "broken"}, THREAD)
    head = (await parent.aget_state(THREAD)).config
    if way != "named":
        head = await parent.aupdate_state(head, {"note": "mended"}, as_node=way)
    assert not (await parent.ainvoke(None, head))["run"].startswith("fork-")
    assert books.of("broken") == ["hold"]


@pytest.mark.parametrize("build", [around, sent])
@pytest.mark.parametrize("as_node", ["before", START])
async def test_editing_the_parent_while_the_team_waits_goes_on_with_the_same_run(
    node, books, build, as_node
):
    parent = build(node, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD)
    await parent.aupdate_state(THREAD, {"note": "urgent"}, as_node=as_node)
    await to_the_end(parent, None, THREAD)
    assert books.of("A") == ["hold", 5]


@pytest.mark.parametrize("build", [around, sent])
async def test_editing_the_input_of_a_team_that_waits_is_a_fork(team, books, build):
    parent = build(team.graph, InMemorySaver())
    await parent.ainvoke({"input": "A"}, THREAD)
    await parent.aupdate_state(THREAD, {"input": "B"}, as_node="before")
    assert (await to_the_end(parent, None, THREAD))["run"].startswith("fork-")
    assert (books.of("A"), books.of("B")) == (["hold"], [])


@pytest.mark.parametrize("build", [around, sent])
async def test_an_edit_before_the_team_has_started_leaves_its_writes_real(team, books, build):
    parent = build(team.graph, InMemorySaver(), before=lambda state: {"note": interrupt("Go on?")})
    await parent.ainvoke({"input": "A"}, THREAD)
    await parent.aupdate_state(THREAD, {"input": "B"}, as_node="before")
    await to_the_end(parent, None, THREAD)
    assert books.of("B") == ["hold", 5]


@pytest.mark.parametrize("build", [around, sent])
async def test_a_retry_further_out_does_not_write_again(team, books, build):
    retry = RetryPolicy(initial_interval=0, jitter=False)
    parent = around(failing_once(build(team.graph, None)), InMemorySaver(), retry_policy=retry)
    await parent.ainvoke({"input": "broken"}, THREAD)
    assert books.of("broken") == ["hold"]


async def test_a_loop_goes_on_to_new_runs_after_an_edit(team, books):
    graph = StateGraph(Ticket).add_node("team", failing_once(team.graph))
    graph.add_node("count", lambda state: {"runs": [state.get("run")]})
    graph.add_conditional_edges("count", lambda state: "team" if len(state["runs"]) < 3 else [])
    parent = graph.add_edge(START, "count").add_edge("team", "count").compile(InMemorySaver())
    with pytest.raises(ConnectionError):
        await parent.ainvoke({"input": "broken"}, THREAD)
    await parent.aupdate_state(THREAD, {"note": "mended"}, as_node="count")
    await parent.ainvoke(None, THREAD)
    assert books.of("broken") == ["hold", "hold"]


async def test_a_subgraph_that_keeps_its_state_gives_each_turn_one_run(team, books):
    parent = around(around(team.graph, True), InMemorySaver())
    for _ in range(2):
        await to_the_end(parent, {"input": "A"}, THREAD)
    assert books.of("A") == ["hold", 5] * 2


async def test_the_functional_api_writes_once(team, books):
    ask = task(failing_once(team.graph))

    @entrypoint(InMemorySaver())
    async def parent(state):
        return await ask(state)

    await parent.ainvoke({"input": "A"}, THREAD)
    with pytest.raises(ConnectionError):
        await parent.ainvoke(APPROVE, THREAD)
    head = (await parent.aget_state(THREAD)).config
    assert (await to_the_end(parent, None, head))["status"] == "done"
    assert books.of("A") == ["hold", 5]


async def test_the_tasks_of_one_node_each_have_their_own_run(team, books):
    ask = task(wrapped(team))

    async def both(state):
        await asyncio.gather(*(ask({"input": input}) for input in ("broken", "broken", "broken 2")))

    await around(both, InMemorySaver()).ainvoke({"input": ""}, THREAD)
    assert (books.of("broken"), books.of("broken 2")) == (["hold", "hold"], ["hold"])


def test_a_blocking_parent_that_is_edited_goes_on_with_the_same_run(team, tmp_path, books):
    with SqliteSaver.from_conn_string(str(tmp_path / "parent.db")) as saver:
        parent = sent(team.graph, saver)
        parent.invoke({"input": "A"}, THREAD)
        parent.invoke(None, parent.update_state(THREAD, {"note": "urgent"}, as_node="before"))
        assert parent.invoke(APPROVE, THREAD)["status"] == "done"
    assert books.of("A") == ["hold", 5]


@pytest.mark.parametrize(("first", "then"), [("AB", "BA"), ("AA", "AA"), ("AB", "AB")])
async def test_a_node_whose_calls_change_their_order_does_not_pay_twice(team, books, first, then):
    orders = [first]

    async def each(state):
        for order in orders.pop() if orders else then:
            result = await team.graph.ainvoke({"input": order})
            assert (await team.get(result["run"])).input == order
        return result

    refused = pytest.raises(Conflict, match="another order") if first != then else nullcontext()
    with refused:
        await to_the_end(around(each, InMemorySaver()), {"input": "A"}, THREAD)
    assert books.of("A") == ["hold"] + [5, "hold"] * (first == "AA") + [5] * (first == then)


async def test_a_resumed_node_is_not_given_the_saved_result_of_another_input(team):
    orders = ["AB", "AB", "BA"]

    async def each(state):
        for order in orders.pop(0):
            result = await team.graph.ainvoke({"input": order})
            assert (await team.get(result["run"])).input == order
        return result

    with pytest.raises(Conflict, match="another order"):
        await to_the_end(around(each, InMemorySaver()), {"input": "A"}, THREAD)
    assert orders == []


async def test_a_thread_and_another_callers_run_cannot_have_one_id(team):
    def thread(id):
        return {"configurable": {"thread_id": id}}

    await team.run("A", id="1")
    await team.graph.ainvoke({"input": "B"}, thread("2"))
    for clash in (
        team.graph.ainvoke({"input": "C"}, thread("1")),
        team.graph.ainvoke({"input": "C", "run_id": "2"}, thread("3")),
        team.run("C", id="2"),
    ):
        with pytest.raises(Conflict, match="is the id of a"):
            await clash
    own = await team.graph.ainvoke(APPROVE, thread("2"))
    assert (await team.get(own["run"])).input == "B"
    assert (await team.graph.ainvoke({"input": "D", "run_id": "4"}, thread("4")))["run"] == "4"
    assert (await team.graph.ainvoke({"input": "E"}, thread("4")))["run"] != "4"
