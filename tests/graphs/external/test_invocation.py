"""`team.graph`, called with no `Team.run` and no parent."""

import asyncio
from contextlib import suppress

import pytest
from langgraph.errors import InvalidUpdateError
from langgraph.types import Command

from kingpost import KingpostError, Team, Worker, tool
from kingpost.runtime.execution import Execution
from kingpost.testing import ScriptedModel, call

THREAD = {"configurable": {"thread_id": "t"}}
APPROVE = Command(resume="approve")


def asked(result):
    return result["__interrupt__"][0].value


async def test_an_approved_run_pays_once(team, books):
    paused = await team.graph.ainvoke({"input": "A"}, THREAD)
    assert paused["status"] == "waiting"
    assert asked(paused)["approvals"][0]["request"] == 'Allow pay(order="A", cents=5)?'
    done = await team.graph.ainvoke(APPROVE, THREAD)
    assert (done["status"], done["run"]) == ("done", paused["run"])
    await team.graph.ainvoke(APPROVE, THREAD)
    assert books.of("A") == ["hold", 5]


async def test_with_no_thread_it_is_approved_from_python(team, books):
    paused = await team.graph.ainvoke({"input": "A"})
    assert (await team.approve(asked(paused)["approvals"][0]["id"], by="ops")).status == "done"
    assert books.of("A") == ["hold", 5]


async def test_a_run_that_the_team_began_is_resumed_on_its_thread(team, books):
    await team.run("A", id="t")
    assert (await team.graph.ainvoke(APPROVE, THREAD))["run"] == "t"
    assert books.of("A") == ["hold", 5]


@pytest.mark.parametrize("input", ["A", {}, {"user": "ann"}, {"task": "A"}])
async def test_an_input_with_no_task_does_not_run_the_last_one_again(team, books, input):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    with pytest.raises(KingpostError, match="text or a dict"):
        await team.graph.ainvoke(input, THREAD)
    assert books.of("A") == ["hold"]


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("aprove", "not a decision"),
        ({"action": "approve", "arg": {"cents": 1}}, 'Did you mean "args"'),
        ({"action": "approve", "args": {"cents": "lots"}}, "cents"),
        ({"action": "approve", "id": "other"}, "No request shown here"),
        ({"action": "approve", "by": 3}, "who decides"),
        ([], "not a decision"),
    ],
)
async def test_a_bad_answer_is_explained_and_asked_again(team, books, answer, mistake):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    assert mistake in asked(await team.graph.ainvoke(Command(resume=answer), THREAD))["mistake"]
    await team.graph.ainvoke(Command(resume={"action": "approve", "args": {"cents": 2}}), THREAD)
    assert books.of("A") == ["hold", 2]


async def test_a_list_can_answer_a_question(team):
    await team.graph.ainvoke({"input": "vague"}, THREAD)
    paused = await team.graph.ainvoke(Command(resume=["top", "low"]), THREAD)
    assert (await team.get(paused["run"])).results["reserve"] == ["top", "low"]


async def test_racing_resumes_pay_once(team, books):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    ends = await asyncio.gather(*(team.graph.ainvoke(APPROVE, THREAD) for _ in range(3)))
    assert [end["status"] for end in ends] == ["done"] * 3
    assert books.of("A") == ["hold", 5]


async def test_a_command_that_edits_or_jumps_is_a_fork(team, books):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    edit = Command(resume="approve", update={"results": {"reserve": "other"}})
    assert asked(await team.graph.ainvoke(edit, THREAD))["simulated"]
    assert (await team.graph.ainvoke(APPROVE, THREAD))["reason"].startswith("Simulated")
    assert asked(await team.graph.ainvoke(Command(goto="intake"), THREAD))["simulated"]
    assert books.of("A") == ["hold"]


async def test_a_run_stepped_through_breakpoints_is_real_and_writes_once(team, books):
    await team.graph.ainvoke({"input": "A"}, THREAD, interrupt_before="*")
    for _ in range(20):
        if (state := await team.graph.aget_state(THREAD)).next:
            input = APPROVE if state.interrupts else None
            await team.graph.ainvoke(input, state.config, interrupt_before="*")
    assert ((await team.get(state.values["run"])).status, books.of("A")) == ("done", ["hold", 5])


async def test_an_edited_result_is_what_the_fork_goes_on_with(team, books):
    real = (await team.graph.ainvoke({"input": "A"}, THREAD))["run"]
    edited = await team.graph.aupdate_state(THREAD, {"results": {"reserve": "lost"}})
    child = await team.get((await team.graph.ainvoke(None, edited))["run"])
    assert (child.mode, child.parent, child.results["reserve"]) == ("fork", real, "lost")
    await team.graph.ainvoke(APPROVE, THREAD)
    assert ((await team.get(real)).status, books.of("A")) == ("waiting", ["hold"])
    await team.graph.ainvoke({"input": "A", "run_id": real}, THREAD)
    assert (await team.graph.ainvoke(APPROVE, THREAD))["run"] == real
    assert books.of("A") == ["hold", 5]


async def test_model_and_tool_activity_is_streamed(db):
    @tool(risk="read")
    def stock(item: str) -> int:
        """Count an item."""
        return 3

    model = ScriptedModel([call("stock", item="pens"), "There are 3."])
    async with Team([Worker("clerk", "Count.", tools=[stock])], model, db=db) as team:
        stream = team.graph.astream({"input": "Count pens."}, stream_mode=["custom", "messages"])
        chunks = [chunk async for chunk in stream]
        assert not team.store.watchers
    events = [chunk["event"] for mode, chunk in chunks if mode == "custom"]
    assert events == ["StepStarted", "ToolCalled", "Tokens", "StepFinished"]
    messages = [chunk for mode, chunk in chunks if mode == "messages"]
    assert [message.text for message, _ in messages if message.text] == ["3", "There are 3."]
    assert {about["langgraph_node"] for _, about in messages} == {"clerk"}


def test_it_can_be_invoked_with_no_event_loop(team, books):
    team.graph.invoke({"input": "A"}, THREAD)
    assert team.graph.invoke(APPROVE, THREAD)["status"] == "done"
    assert books.of("A") == ["hold", 5]


@pytest.mark.parametrize("by_graph", [True, False])
async def test_a_worker_calls_another_team(team, books, tmp_path, by_graph):
    @tool(risk="write")
    async def delegate(order: str) -> str:
        """Hand an order to the shop."""
        if by_graph:
            return (await team.graph.ainvoke({"input": order}))["status"]
        return (await team.run(order)).status

    async def boss(ctx):
        return await ctx.call(delegate, order=ctx.input)

    async with Team([Worker("boss", tools=[delegate], run=boss)], db=tmp_path / "o.db") as outer:
        assert (await outer.run("A")).output == "waiting"
        assert (await outer.graph.ainvoke({"input": "B"}, THREAD))["output"] == "waiting"
        for state in [state async for state in outer.graph.aget_state_history(THREAD)]:
            await outer.graph.ainvoke(None, state.config)
    for request in await team.approvals():
        await team.approve(request.id, by="ops")
    assert books.of("A") == books.of("B") == ["hold", 5]


async def test_a_run_cut_off_in_intake_is_the_one_that_goes_on(team, books, monkeypatch):
    async def cut_off(services, journal):
        raise ConnectionError

    with monkeypatch.context() as patch, pytest.raises(ConnectionError):
        patch.setattr(Execution, "of", cut_off)
        await team.graph.ainvoke({"input": "A"}, THREAD)
    await team.graph.ainvoke(None, (await team.graph.aget_state(THREAD)).config)
    await team.recover()
    assert books.of("A") == ["hold"]


async def test_a_team_that_cannot_prepare_leaves_no_run_to_be_recovered(db):
    async def prepare():
        raise ConnectionError

    async with Team([Worker("echo", run=lambda ctx: ctx.input)], db=db, prepare=prepare) as team:
        with pytest.raises(ConnectionError):
            await team.graph.ainvoke({"input": "A"})
        assert await team.store.runs.list() == []


async def test_an_input_that_looks_like_a_reference_is_only_an_input(db):
    async with Team([Worker("echo", run=lambda ctx: ctx.input)], db=db) as team:
        for input in ({"$journal": "input"}, "ana's secret", {"$journal": "input"}):
            assert (await team.graph.ainvoke({"input": input}, THREAD))["output"] == input
        long = "x" * 40_000
        await team.graph.ainvoke({"input": long}, THREAD)
        assert (await team.graph.ainvoke(Command(goto="intake"), THREAD))["output"] == long


async def test_a_jump_to_intake_that_was_cut_off_is_still_a_fork(team, books, monkeypatch):
    await team.graph.ainvoke({"input": "broken"}, THREAD)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(team.services, "prepare", lambda: 1 / 0)
        await team.graph.ainvoke(Command(goto="intake"), THREAD)
    await team.graph.ainvoke(None, THREAD)
    assert books.of("broken") == ["hold"]


def test_the_state_can_be_edited_with_no_event_loop(team, books):
    team.graph.invoke({"input": "A"}, THREAD)
    team.graph.invoke(None, team.graph.update_state(THREAD, {"results": {"reserve": "lost"}}))
    end = team.graph.invoke(APPROVE, THREAD)
    assert (end["status"], end["simulated"], books.of("A")) == ("done", True, ["hold"])


async def test_a_fork_stays_one_through_breakpoints(team, books):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    old = [state async for state in team.graph.aget_state_history(THREAD)][-1]
    await team.graph.ainvoke({"input": "B"}, old.config, interrupt_before="*")
    assert asked(await team.graph.ainvoke(None, THREAD))["simulated"]
    assert books.of("B") == []


async def test_the_team_goes_on_with_its_run_after_a_fork_on_its_thread(team, books):
    run = await team.run("A", id="t")
    for state in [state async for state in team.graph.aget_state_history(THREAD)][1:]:
        assert asked(await team.graph.ainvoke(None, state.config))["simulated"]
    assert (await team.approve(run.approvals[0].id, by="ops")).status == "done"
    assert books.of("A") == ["hold", 5]


async def test_a_thread_ends_when_its_run_is_finished_another_way(team):
    paused = await team.graph.ainvoke({"input": "A"}, THREAD)
    run = await team.approve(asked(paused)["approvals"][0]["id"], by="ops")
    state = await team.graph.aget_state(THREAD)
    assert (state.next, state.values["output"]) == ((), run.output)
    assert asked(await team.graph.ainvoke({"input": "B"}, THREAD))["simulated"] is False


async def test_a_jump_beside_a_waiting_node_leaves_no_run_held(team, books):
    await team.graph.ainvoke({"input": "A"}, THREAD)
    with suppress(InvalidUpdateError):
        await team.graph.ainvoke(Command(goto="intake"), THREAD)
    for record in await team.store.runs.list():
        journal = await team.services.take(record.id)
        assert journal, record.id
        await journal.release()
    assert books.of("A") == ["hold"]
