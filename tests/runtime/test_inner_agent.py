"""A LangChain agent or a LangGraph graph that a worker's code runs."""

import operator
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.messages import AIMessage
from langchain_core.tools import tool as foreign
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel

from kingpost import Budget, Plan, Step, Team, Worker
from kingpost.core.chat import Reply, ToolCall, Usage
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, kinds, solo

ORDERS = [ORDER, "ORD222222", "ORD333333"]
GOAL = f"Please refund {', '.join(ORDERS)}."
LOOKS = [call("lookup_order", order_id=id) for id in ORDERS]
PAYS = [call("refund", order_id=id, cents=1200) for id in ORDERS]


def agent_of(ctx, **options):
    return create_agent(ctx.chat_model, ctx.langchain_tools, system_prompt="Be brief.", **options)


async def awaited(ctx):
    return (await agent_of(ctx).ainvoke({"messages": ctx.input}))["messages"][-1].text


def blocking(ctx):
    return agent_of(ctx).invoke({"messages": ctx.input})["messages"][-1].text


async def streamed(ctx):
    chunks = agent_of(ctx).astream({"messages": ctx.input}, stream_mode="messages")
    return "".join([chunk.text async for chunk, _ in chunks if isinstance(chunk, AIMessage)])


def with_checkpointer(saver):
    async def work(ctx):
        agent = agent_of(ctx, checkpointer=saver or InMemorySaver())
        state = await agent.ainvoke({"messages": ctx.input}, {"thread_id": ctx.run_id})
        return state["messages"][-1].text

    return work


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    "work",
    [awaited, blocking, streamed, with_checkpointer(None), with_checkpointer(InMemorySaver())],
)
async def test_three_approvals_pay_three_times_and_repeat_no_model_call(db, bank, work, together):
    model = ScriptedModel([LOOKS, *([PAYS] if together else PAYS), "Done."])
    async with solo(db, work, bank.lookup(), bank.refund(approval=True), model=model) as team:
        run = await team.run(GOAL)
        for _ in ORDERS:
            run = await team.approve(run.approvals[0].id, by="ops")
        assert (run.status, run.output) == ("done", "Done.")
        replayed = await team.replay(run.id)
        assert (replayed.status, replayed.output) == ("done", "Done.")
        journalled = await kinds(team, run, "model")
    model.assert_finished()
    assert (sorted(bank.refunds), bank.lookups) == ([(id, 1200) for id in ORDERS], 3)
    assert sum(len(event.messages) for event in journalled) == len(model.requests[-1].messages)


async def test_its_writes_need_a_source(db, bank):
    wrong = call("refund", order_id="ORD999999", cents=1200)
    model = ScriptedModel([LOOKS[0], wrong, wrong, "Sorry."])
    async with solo(db, awaited, bank.lookup(), bank.refund(), model=model) as team:
        assert (await team.run(GOAL)).status == "escalated"
    assert model.requests[-1].messages[-1]["content"].startswith("not run") and not bank.refunds


async def test_a_figure_that_an_earlier_model_repeated_is_no_record(db, bank):
    class Claim(BaseModel):
        cents: int

    claimed = call("refund", order_id=ORDER, cents=9900)
    model = ScriptedModel([{"cents": 9900}, claimed, "Sorry."])
    reader = Worker("reader", "Read.", tags="read", output=Claim)
    payer = Worker("payer", tags="pay", tools=[bank.lookup(), bank.refund()], run=awaited)
    plan = Plan([Step("read", needs="read"), Step("pay", needs="pay", after="read")])
    async with Team([reader, payer], model, plan, db) as team:
        await team.run(f"Refund 9900 cents on {ORDER}.")
    model.assert_finished()
    assert not bank.refunds


async def test_the_budget_stops_it(db, bank):
    model = ScriptedModel(lambda _: LOOKS[0])
    async with solo(db, awaited, bank.lookup(), model=model, budget=Budget(tool_calls=3)) as team:
        assert "budget of 3 tool calls" in (await team.run(GOAL)).reason
    dear = ScriptedModel(lambda _: Reply(calls=[LOOKS[0]], usage=Usage(900, 50)))
    async with solo(db, awaited, bank.lookup(), model=dear, budget=Budget(tokens=3000)) as team:
        run = await team.run(GOAL)
    assert "budget" in run.reason and 0 < run.usage.tokens < 4000


async def test_a_call_that_was_cut_off_is_not_made(db, bank):
    model = ScriptedModel(lambda _: Reply(calls=[PAYS[0]], finish="length"))
    async with solo(db, awaited, bank.refund(), model=model) as team:
        assert "cut off" in (await team.run(f"{GOAL} 1200 cents.")).reason and not bank.refunds


async def test_structured_output_and_usage_come_through(db):
    class Mood(BaseModel):
        """How the customer feels."""

        angry: bool

    async def work(ctx):
        with get_usage_metadata_callback() as heard:
            mood = await ctx.chat_model.with_structured_output(Mood).ainvoke(ctx.input)
        return [mood.angry, sum(u["total_tokens"] for u in heard.usage_metadata.values())]

    model = ScriptedModel([Reply(calls=[call("Mood", angry=True)], usage=Usage(10, 5))])
    async with solo(db, work, model=model) as team:
        assert (await team.run("Grr.")).output == [True, 15]
    assert list(model.requests[0].force) == ["Mood"]


async def test_blocking_the_loop_is_refused_with_the_fix(db):
    async def work(ctx):
        return ctx.chat_model.invoke("Hello")

    async with solo(db, work, model=ScriptedModel()) as team:
        assert "await ainvoke" in (await team.run("Go.")).reason


class Notes(TypedDict):
    notes: Annotated[list, operator.add]


def asking(saver=None):
    def size(_):
        return {"notes": [f"size {interrupt('Which size?')}", f"sure {interrupt('Sure?')}"]}

    async def colour(_):
        return {"notes": [f"colour {interrupt({'choose': ['red', 'blue']})}"]}

    inner = StateGraph(Notes).add_node(colour).add_edge(START, "colour").compile()
    graph = StateGraph(Notes).add_node(size).add_node("inner", inner)
    return graph.add_edge(START, "size").add_edge(START, "inner").compile(saver)


ANSWERS = {"Which size?": 42, "Sure?": False, '{"choose":["red","blue"]}': "red"}


@pytest.mark.parametrize("thread", [None, {"configurable": {"thread_id": "1"}}])
async def test_each_interrupt_is_a_question_and_gets_its_own_answer(db, thread):
    async def work(ctx):
        try:
            state = await asking(thread and InMemorySaver()).ainvoke({"notes": []}, thread)
        except Exception:
            return "swallowed"
        return sorted(state["notes"])

    async with solo(db, work) as team:
        run, asked = await team.run("Go."), []
        while run.status == "waiting":
            asked.append((ask := run.approvals[-1]).reason)
            run = await team.answer(ask.id, ANSWERS[ask.reason], by="ann")
        assert sorted(asked) == sorted(ANSWERS)
        assert run.output == ["colour red", "size 42", "sure False"]
        assert (await team.replay(run.id)).output == run.output


async def test_an_answer_is_not_given_to_a_question_that_has_changed(db):
    prices = iter([50, 500, 500])

    def work(ctx):
        price = next(prices)
        graph = StateGraph(Notes).add_node("ask", lambda _: {"notes": [interrupt(f"Pay {price}?")]})
        return graph.add_edge(START, "ask").compile().invoke({"notes": []})

    async with solo(db, work) as team:
        run = await team.answer((await team.run("Go.")).approvals[0].id, "yes", by="ann")
        assert run.approvals[0].reason == "Pay 500?"
        run = await team.reject(run.approvals[0].id, by="ann")
        assert run.status == "partial" and "rejected by ann" in run.reason


async def test_langchains_own_review_is_a_question(db, bank):
    async def work(ctx):
        agent = agent_of(ctx, middleware=[HumanInTheLoopMiddleware({"refund": True})])
        return (await agent.ainvoke({"messages": ctx.input}))["messages"][-1].text

    with ScriptedModel([LOOKS[0], PAYS[0], "Done."]) as model:
        async with solo(db, work, bank.lookup(), bank.refund(), model=model) as team:
            [ask] = (await team.run(GOAL)).approvals
            run = await team.answer(ask.id, {"decisions": [{"type": "approve"}]}, by="ann")
    assert (run.output, bank.refunds) == ("Done.", [(ORDER, 1200)])


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ([ToolCall("", "refund", '{"order_id": ')], "escalated"),
        ([call("refund", order_id=ORDER, cents=3141), PAYS[0], "Done."], "done"),
        ([call("no_such_tool")] * 5, "escalated"),
    ],
)
async def test_it_is_done_only_if_it_put_its_bad_calls_right(db, bank, script, status):
    options = {"model": ScriptedModel([LOOKS[0], *script]), "budget": Budget(tool_calls=4)}
    async with solo(db, awaited, bank.lookup(), bank.refund(), **options) as team:
        run = await team.run(GOAL)
        assert run.status == (await team.replay(run.id)).status == status


@pytest.mark.parametrize(("thread", "goes_on"), [(False, False), (True, False), (True, True)])
async def test_a_graph_that_is_left_at_a_breakpoint_is_not_done(db, bank, thread, goes_on):
    async def work(ctx):
        agent = agent_of(ctx, interrupt_before=["tools"], checkpointer=InMemorySaver())
        for input in ({"messages": ctx.input}, *[None] * goes_on):
            await agent.ainvoke(input, {"configurable": {"thread_id": "1"}} if thread else None)

    async with solo(db, work, bank.lookup(), model=ScriptedModel([LOOKS[0], "Done."])) as team:
        run = await team.run(GOAL)
    assert run.status == ("done" if goes_on else "escalated"), run.reason


CLAIM = f"I have refunded {ORDER}."


async def in_a_field(ctx):
    return {"reply": (await awaited(ctx)).upper()}


async def dropped(ctx):
    await awaited(ctx)


@pytest.mark.parametrize("work", [awaited, blocking, in_a_field, dropped])
@pytest.mark.parametrize(
    ("script", "status"),
    [
        ([CLAIM], "escalated"),
        ([f"已为您的订单 {ORDER} 退款。"], "escalated"),
        ([LOOKS[1], PAYS[1], CLAIM], "escalated"),
        ([PAYS[0], CLAIM], "done"),
        ([f"{ORDER} cannot be refunded."], "done"),
    ],
)
async def test_it_may_claim_only_the_writes_that_were_made(db, bank, work, script, status):
    model = ScriptedModel([LOOKS[0], *script])
    async with solo(db, work, bank.lookup(), bank.refund(), model=model) as team:
        run = await team.run(GOAL)
        assert run.status == (await team.replay(run.id)).status == status
        assert ("no such write" in run.reason) == (status == "escalated")


async def test_a_claim_in_a_structured_response_is_checked(db, bank):
    class Outcome(BaseModel):
        """What was done."""

        order_id: str
        refunded: bool

    async def work(ctx):
        state = await agent_of(ctx, response_format=Outcome).ainvoke({"messages": ctx.input})
        return state["structured_response"]

    model = ScriptedModel([call("Outcome", order_id=ORDER, refunded=True)])
    async with solo(db, work, bank.refund(), model=model) as team:
        assert "no such write" in (await team.run(GOAL)).reason


async def test_a_draft_may_tell_of_a_write_that_the_code_then_makes(db, bank):
    async def work(ctx):
        draft = (await ctx.chat_model.ainvoke("Draft the reply.")).text
        await ctx.call("refund", order_id=ORDER, cents=1200)
        return draft

    async with solo(db, work, bank.refund(), model=ScriptedModel([CLAIM])) as team:
        assert (await team.run(GOAL)).status == "done"


@pytest.mark.parametrize(("name", "status"), [("refund", "done"), ("get_refund", "escalated")])
async def test_a_write_by_a_tool_of_its_own_bears_a_claim_out(db, name, status):
    own = foreign(name, description="A tool.")(lambda order_id: "ok")

    async def work(ctx):
        state = await create_agent(ctx.chat_model, [own]).ainvoke({"messages": ctx.input})
        return state["messages"][-1].text

    async with solo(db, work, model=ScriptedModel([call(name, order_id=ORDER), CLAIM])) as team:
        assert (await team.run(GOAL)).status == status


async def test_it_may_tell_of_an_earlier_turns_write(db, bank):
    model = ScriptedModel([LOOKS[0], PAYS[0], CLAIM, CLAIM])
    async with solo(db, awaited, bank.lookup(), bank.refund(), model=model) as team:
        for said in (GOAL, f"Is {ORDER} done?"):
            assert (await team.run(said, session="s")).status == "done"
