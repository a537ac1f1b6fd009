"""A stock `create_agent` with the guard, as its users run it."""

import asyncio
import json
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage, ToolMessage, convert_to_openai_messages
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

from kingpost import KingpostError, tool
from kingpost.langchain import GuardMiddleware
from kingpost.testing import ScriptedModel, call
from kingpost.tools.langchain import from_langchain
from tests.server.serving import serving, words
from tests.shop import ORDER, failing, over_500, solo
from tests.test_docs import ROOT, blocks

OTHER = "ORD654321"
ASK = {"messages": f"Please refund {ORDER} and {OTHER}."}
THREAD = {"configurable": {"thread_id": "t1"}}
LOOK, LOOK_OTHER = (call("lookup_order", order_id=id) for id in (ORDER, OTHER))
PAY, PAY_OTHER = (call("refund", order_id=id, cents=1200) for id in (ORDER, OTHER))


@pytest.fixture
async def build(db):
    """Gives an agent that follows a script, and its guard's team."""
    guards = []

    def build(script, *tools, own=(), around=(), checkpointer=..., system_prompt=None, **options):
        guards.append(guard := GuardMiddleware(tools, db=db, **options))
        saver = InMemorySaver() if checkpointer is ... else checkpointer
        given = {"checkpointer": saver, "system_prompt": system_prompt}
        agent = create_agent(ScriptedModel(script), own, middleware=[guard, *around], **given)
        return agent, guard.team

    yield build
    for guard in guards:
        await guard.team.aclose()


@pytest.fixture(params=["ainvoke", "invoke", "astream", "stream"])
def run(request):
    """Each way of running an agent, giving its last state."""

    async def run(agent, input, config=THREAD):
        if request.param == "ainvoke":
            return await agent.ainvoke(input, config)
        if request.param == "invoke":
            return await asyncio.to_thread(agent.invoke, input, config)
        modes = {"stream_mode": ["messages", "values", "updates"]}
        if request.param == "astream":
            chunks = [chunk async for chunk in agent.astream(input, config, **modes)]
        else:
            chunks = list(agent.stream(input, config, **modes))
        stops = [i for mode, c in chunks if mode == "updates" for i in c.get("__interrupt__", ())]
        return {**[c for mode, c in chunks if mode == "values"][-1], "__interrupt__": stops}

    return run


def told(state):
    return [m.content for m in state["messages"] if isinstance(m, ToolMessage)]


def requests(state):
    return [ask for stop in state.get("__interrupt__", ()) for ask in stop.value["approvals"]]


def lookup_order(order_id: str) -> dict:
    """Return an order's total."""
    return {"order_id": order_id, "cents": 1200}


async def test_a_write_is_made_once_and_journalled(build, bank, run):
    agent, team = build([LOOK, PAY, PAY, "Done."], bank.lookup(), bank.refund())
    looked, paid, again = told(await run(agent, ASK))
    assert (json.loads(looked)["cents"], json.loads(paid)) == (1200, {"refunded": 1200})
    assert "not repeated" in again and bank.refunds == [(ORDER, 1200)]
    [record] = await team.store.runs.list()
    stored = await team.get(record.id)
    assert (stored.status, stored.session, len(stored.effects)) == ("done", "t1", 1)
    assert (await team.replay(record.id)).status == "done" and len(bank.refunds) == 1


async def test_a_request_is_an_interrupt_and_in_the_inbox(build, bank, run):
    agent, team = build([LOOK, PAY, "Done."], bank.lookup(), bank.refund(approval=over_500))
    [ask] = requests(await run(agent, ASK))
    assert [a.id for a in await team.approvals()] == [ask["id"]] and not bank.refunds
    ended = await run(agent, Command(resume={"id": ask["id"], "action": "approve", "by": "ann"}))
    assert (ended["messages"][-1].content, bank.refunds) == ("Done.", [(ORDER, 1200)])
    assert (await team.store.approvals.get(ask["id"])).by == "ann"


@pytest.mark.parametrize("resume", [None, Command(resume="reject")])
async def test_the_first_decision_stands_wherever_it_was_made(build, bank, resume):
    agent, team = build([LOOK, PAY, "Done."], bank.lookup(), bank.refund(approval=True))
    [ask] = requests(await agent.ainvoke(ASK, THREAD))
    await team.approve(ask["id"], by="ops", args={"cents": 700})
    assert bank.refunds == [(ORDER, 700)]
    assert "a person changed" in told(await agent.ainvoke(resume, THREAD))[-1]
    assert bank.refunds == [(ORDER, 700)]


async def test_a_rejected_call_cannot_be_split_under_the_threshold(build, bank):
    part = call("refund", order_id=ORDER, cents=400)
    tools = bank.lookup(), bank.refund(approval=over_500, stated=["cents"])
    agent, _ = build([LOOK, PAY, PAY, part], *tools)
    await agent.ainvoke({"messages": f"Refund {ORDER}, or at least 400 cents."}, THREAD)
    state = await agent.ainvoke(Command(resume={"action": "reject", "reason": "No."}), THREAD)
    assert all("rejected" in text for text in told(state)[1:]) and not bank.refunds
    assert "not approved as it was" in requests(state)[0]["reason"]


async def test_a_mistaken_answer_leaves_the_request_open(build, bank):
    agent, _ = build([LOOK, PAY, "Done."], bank.lookup(), bank.refund(approval=True))
    await agent.ainvoke(ASK, THREAD)
    state = await agent.ainvoke(Command(resume={"action": "approve", "arg": {}}), THREAD)
    assert 'Did you mean "args"' in state["__interrupt__"][0].value["mistake"]
    assert requests(await agent.ainvoke(None, THREAD)) and not bank.refunds
    await agent.ainvoke(Command(resume="approve"), THREAD)
    assert bank.refunds == [(ORDER, 1200)]


async def test_two_approvers_are_two_people_and_neither_is_the_user(build, bank):
    agent, team = build(
        [LOOK, PAY, "Done."], bank.lookup(), bank.refund(approvers=2, approval=True)
    )
    thread = {"configurable": {"thread_id": "t1", "user_id": "cat"}}
    [ask] = requests(await agent.ainvoke(ASK, thread))
    for answer in ("approve", *({"action": "approve", "by": by} for by in ("cat", "ann", "ann"))):
        [ask] = requests(await agent.ainvoke(Command(resume=answer), thread))
    assert (ask["signed"], bank.refunds) == (["ann"], [])
    await team.approve(ask["id"], by="bob")
    assert not requests(await agent.ainvoke(None, thread)) and len(bank.refunds) == 1


async def test_parallel_calls_each_have_their_request(build, bank, run):
    script = [[LOOK, LOOK_OTHER], [PAY, PAY_OTHER], "Done."]
    agent, _ = build(script, bank.lookup(), bank.refund(approval=True))
    stops = (await run(agent, ASK))["__interrupt__"]
    order_of = {stop.id: stop.value["approvals"][0]["args"]["order_id"] for stop in stops}
    assert sorted(order_of.values()) == [ORDER, OTHER]
    answers = {id: "approve" if order == OTHER else "reject" for id, order in order_of.items()}
    ended = await run(agent, Command(resume=answers))
    assert (ended["messages"][-1].content, bank.refunds) == ("Done.", [(OTHER, 1200)])


@pytest.mark.parametrize("repeatable", [False, True])
async def test_the_same_call_twice_in_a_reply_is_one_write(build, bank, run, repeatable):
    @tool(risk="write", repeatable=repeatable)
    def remind(order_id: str) -> None:
        """Send a reminder."""
        sent.append(order_id)

    sent = []
    agent, _ = build([[call("remind", order_id=ORDER)] * 2, "Done."], remind)
    assert len(told(await run(agent, ASK))) == 2 and len(sent) == 1 + repeatable


async def test_a_write_beside_its_own_look_up_is_sent_back(build, bank):
    agent, _ = build([[LOOK, PAY], PAY, "Done."], bank.refund(), own=[lookup_order])
    assert "before the look-up" in told(await agent.ainvoke(ASK, THREAD))[1]
    assert bank.refunds == [(ORDER, 1200)]


async def test_an_invented_order_is_refused_however_often_it_is_said(build, bank):
    wrong = call("refund", order_id="ORD999999", cents=1200)
    agent, _ = build([LOOK, wrong, wrong, wrong, "No."], bank.lookup(), bank.refund())
    state = await agent.ainvoke(ASK, THREAD)
    assert all(text.startswith("not run") for text in told(state)[1:]) and not bank.refunds
    assert state["messages"][-2].status == "error"


async def test_a_customers_figure_needs_a_person_though_the_read_is_not_guarded(build, bank):
    claimed = call("refund", order_id=ORDER, cents=9900)
    agent, _ = build([LOOK, claimed, claimed], bank.refund(), own=[lookup_order])
    state = await agent.ainvoke({"messages": f"Refund 9900 cents on {ORDER}."}, THREAD)
    assert "The record has" in told(state)[1] and requests(state) and not bank.refunds


async def test_the_system_prompt_is_on_record_and_stays_out_of_the_state(build, bank):
    script = [call("refund", order_id=ORDER, cents=350), "Done."]
    prompt = "A late order gets 350 cents."
    agent, _ = build(script, bank.lookup(), bank.refund(), system_prompt=prompt)
    chunks = [
        chunk async for chunk in agent.astream(ASK, THREAD, stream_mode=["updates", "values"])
    ]
    assert bank.refunds == [(ORDER, 350)] and prompt not in str(chunks)


@pytest.mark.parametrize("checkpointer", [..., None])
async def test_later_turns_rely_on_earlier_ones_and_repeat_nothing(build, bank, checkpointer):
    @tool(risk="write")
    def set_speed(order_id: str, speed: str) -> str:
        """Change how an order is sent."""
        speeds.append(speed)
        return speed

    speeds, less = [], call("refund", order_id=ORDER, cents=600)
    fast, slow = (call("set_speed", order_id=ORDER, speed=speed) for speed in ("fast", "slow"))
    script = [LOOK, "1200.", PAY, "Done.", PAY, "Already.", fast, "OK.", slow, "OK.", less]
    tools = bank.lookup(), bank.refund(stated=["cents"]), set_speed
    agent, _ = build(script, *tools, checkpointer=checkpointer)
    state = {"messages": []}
    for said in (f"What of {ORDER}?", "Refund it.", "Refund it!", "Fast.", "Slow.", "600 cents."):
        if checkpointer is None:
            state = await agent.ainvoke({"messages": [*state["messages"], said]})
        else:
            state = await agent.ainvoke({"messages": said}, THREAD)
    assert (bank.refunds, speeds) == ([(ORDER, 1200)], ["fast", "slow"])
    assert "An earlier turn already made" in requests(state)[0]["reason"]


async def test_with_no_checkpointer_the_inbox_decides_and_the_write_is_made(build, bank):
    agent, team = build([LOOK, PAY], bank.lookup(), bank.refund(approval=True), checkpointer=None)
    [ask] = requests(await agent.ainvoke(ASK))
    assert (await team.approve(ask["id"], by="ops")).status == "done"
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_business_key_holds_across_threads_that_race(build, bank):
    def script(messages):
        return {1: LOOK, 3: PAY}.get(len(messages), "Done.")

    agent, _ = build(script, bank.lookup(), bank.refund(key=lambda order_id: order_id))
    with ThreadPoolExecutor(4) as pool:
        ends = pool.map(lambda n: agent.invoke(ASK, {"configurable": {"thread_id": n}}), range(8))
    assert sum("business key" in told(end)[1] for end in ends) == 7 and len(bank.refunds) == 1


@pytest.mark.parametrize("repeatable", [False, True])
async def test_going_back_to_an_old_checkpoint_pays_nothing_again(build, bank, repeatable):
    def script(messages):
        pay = {"name": "refund", "args": json.loads(PAY.arguments), "id": uuid.uuid4().hex}
        return {1: LOOK, 3: AIMessage("", tool_calls=[pay])}.get(len(messages), "Done.")

    agent, _ = build(script, bank.lookup(), bank.refund(repeatable=repeatable))
    await agent.ainvoke(ASK, THREAD)
    for old in [state async for state in agent.aget_state_history(THREAD)][:-1]:
        assert json.loads(told(await agent.ainvoke(None, old.config))[1]) == {"refunded": 1200}
    assert len(bank.refunds) == 1


@pytest.mark.parametrize("in_doubt", [False, True])
async def test_a_turn_that_the_thread_lost_is_found_again(build, bank, in_doubt):
    refund = bank.refund(then=failing(in_doubt, TimeoutError()), repeatable=True)
    for _ in range(2):  # each agent has a new, empty checkpointer
        agent, team = build([LOOK, PAY, "Done."], bank.lookup(), refund)
        asks = requests(await agent.ainvoke(ASK, THREAD))
    assert [ask["kind"] for ask in asks] == ["doubt"] * in_doubt
    assert (len(bank.refunds), len(await team.store.runs.list())) == (1, 1)


async def test_the_same_words_to_an_agent_with_no_memory_are_a_new_turn(build, bank):
    refund = bank.refund(repeatable=True)
    agent, _ = build([LOOK, PAY, "Done."] * 3, bank.lookup(), refund, checkpointer=None)
    for _ in range(3):
        await agent.ainvoke(ASK, THREAD)
    assert len(bank.refunds) == 3


async def test_a_yes_to_a_call_is_never_taken_as_a_yes_to_its_doubt(build, bank):
    refund = bank.refund(then=failing(1, TimeoutError()), approval=True)
    agent, _ = build([LOOK, PAY, "Done."], bank.lookup(), refund)
    await agent.ainvoke(ASK, THREAD)
    for again in (Command(resume="yes"), None, Command(resume="yes")):
        [ask] = requests(await agent.ainvoke(again, THREAD))
        assert ask["kind"] == "doubt"
    answer = {"id": ask["id"], "action": "answer", "value": True}
    assert not requests(await agent.ainvoke(Command(resume=answer), THREAD))
    assert len(bank.refunds) == 1


async def test_a_call_that_was_cut_off_is_not_made(build, bank):
    cut = {"name": "refund", "args": {"order_id": ORDER, "cents": 12}, "id": "c1"}
    reply = AIMessage("", tool_calls=[cut], response_metadata={"finish_reason": "length"})
    agent, _ = build([reply, "Sorry."], bank.refund())
    state = await agent.ainvoke({"messages": f"Refund 12 cents on {ORDER}."}, THREAD)
    assert "cut off" in told(state)[0] and not bank.refunds


@pytest.mark.parametrize("end", ["cancelled", "deadline"])
async def test_a_request_that_nobody_will_decide_lets_the_thread_go_on(build, bank, end):
    timeout = {"approval_timeout": 0.05} if end == "deadline" else {}
    agent, team = build([LOOK, PAY, "No."], bank.lookup(), bank.refund(approval=True), **timeout)
    [stop] = (await agent.ainvoke(ASK, THREAD))["__interrupt__"]
    await (asyncio.sleep(0.1) if timeout else team.cancel(stop.value["run"]))
    assert end in told(await agent.ainvoke(Command(resume="approve"), THREAD))[1]
    assert not bank.refunds


async def test_a_rule_that_raises_fails_its_call_and_no_other(build, bank):
    broken = [OTHER]
    refund = bank.refund(key=lambda order_id: 1 / 0 if order_id in broken and broken.pop() else 1)
    agent, _ = build([LOOK, LOOK_OTHER, PAY_OTHER, PAY, "Done."], bank.lookup(), refund)
    assert "ZeroDivisionError" in told(await agent.ainvoke(ASK, THREAD))[2]
    assert bank.refunds == [(ORDER, 1200)]


async def test_other_middleware_can_still_stop_a_call(build, bank):
    @wrap_tool_call
    async def spare_other(request, handler):
        if request.tool_call["name"] == "refund" and OTHER in str(request.tool_call):
            return ToolMessage("Not allowed.", tool_call_id=request.tool_call["id"])
        return await handler(request)

    script = [[LOOK, LOOK_OTHER], [PAY, PAY_OTHER], "Done."]
    agent, _ = build(script, bank.lookup(), bank.refund(), around=[spare_other])
    await agent.ainvoke(ASK, THREAD)
    assert bank.refunds == [(ORDER, 1200)]


async def test_arguments_may_have_the_names_that_langchain_keeps(build):
    @tool(risk="read")
    def echo(ctx, config: str, runtime: str, callbacks: str) -> list:
        """Echo."""
        return [config, runtime, callbacks, ctx.credentials["key"]]

    script = [call("echo", config="a", runtime="b", callbacks="c"), "Done."]
    agent, _ = build(script, echo, credentials={"key": "sk-1234567890abcdef"})
    [text] = told(await agent.ainvoke(ASK, THREAD))
    assert json.loads(text)[:3] == ["a", "b", "c"] and "1234567890" not in text


async def test_a_write_is_made_for_the_threads_tenant_whoever_resumes_it(build, bank):
    @tool(risk="irreversible")
    def close(ctx) -> list:
        """Close the account."""
        return [ctx.user, ctx.deps]

    options = {
        "context": lambda runtime: runtime.context,
        "deps": lambda ctx: ctx.context["tenant"],
    }
    agent, _ = build([call("close"), "Done."], close, **options)
    await agent.ainvoke(ASK, THREAD, context={"tenant": "acme", "user_id": "cat"})
    approver = {"tenant": "ops", "user_id": "ann"}
    ended = await agent.ainvoke(Command(resume="approve"), THREAD, context=approver)
    assert json.loads(told(ended)[0]) == ["cat", "acme"]


async def test_a_turns_writes_can_be_undone(build, bank):
    agent, team = build([LOOK, PAY, "Done."], bank.lookup(), bank.refund(undo=bank.undo))
    await agent.ainvoke(ASK, THREAD)
    [record] = await team.store.runs.list()
    await team.undo(record.id, by="ops")
    assert bank.undone == [(ORDER, 1200)]


async def test_a_graph_of_ones_own_takes_the_guards_tools(db, bank):
    guard = GuardMiddleware([bank.refund(approval=True)], db=db)
    graph = StateGraph(MessagesState).add_node("tools", ToolNode(guard.tools))
    graph = graph.add_edge(START, "tools").compile(InMemorySaver())
    pay = {"name": "refund", "args": {"order_id": ORDER, "cents": 5}, "id": "c1"}
    async with guard.team:
        said = [f"Refund 5 cents on {ORDER}.", AIMessage("", tool_calls=[pay])]
        assert requests(await graph.ainvoke({"messages": said}, THREAD))
        await graph.ainvoke(Command(resume="approve"), THREAD)
        with pytest.raises(KingpostError, match="no model's reply"):
            await guard.tools[0].ainvoke(pay["args"])
    assert bank.refunds == [(ORDER, 5)]


async def test_inside_a_worker_it_is_refused_with_the_fix(build, bank, db):
    agent, _ = build(lambda _: PAY, bank.refund())

    async def work(ctx):
        await agent.ainvoke(ASK, THREAD)

    async with solo(db, work) as team:
        assert "ctx.langchain_tools" in (await team.run("Go.")).reason


@pytest.mark.parametrize(
    "hand_over",
    [
        lambda refund: create_agent(ScriptedModel(), [refund]),
        lambda refund: ToolNode([refund]),
        lambda refund: ScriptedModel().bind_tools([refund]),
        lambda refund: StructuredTool.from_function(refund),
        lambda refund: (
            StateGraph(dict)
            .add_node("pay", lambda _: refund(None, ORDER, 1200))
            .add_edge(START, "pay")
            .compile()
            .invoke({})
        ),
    ],
)
def test_a_tool_that_langchain_would_run_bare_is_refused_with_the_fix(bank, hand_over):
    with pytest.raises(KingpostError, match=r"GuardMiddleware\(\[refund\]"):
        hand_over(bank.refund())


async def test_a_langchain_tool_is_guarded_once_its_risk_is_declared(build):
    own = StructuredTool.from_function(lookup_order)
    with pytest.raises(KingpostError, match="from_langchain"):
        build([], own)
    agent, _ = build([LOOK, "Done."], from_langchain(own))
    assert requests(await agent.ainvoke(ASK, THREAD))
    assert "1200" in told(await agent.ainvoke(Command(resume="approve"), THREAD))[0]


async def test_a_guarded_tool_may_build_on_anothers_function(build):
    @tool(risk="write")
    def send(text: str) -> str:
        """Send a message."""
        return text

    @tool(risk="write")
    def greet() -> str:
        """Say hello."""
        return send("hello")

    agent, _ = build([call("greet"), "Done."], greet)
    assert told(await agent.ainvoke(ASK, THREAD)) == ["hello"]


async def test_the_console_shows_a_request_and_decides_it(build, bank):
    agent, team = build([LOOK, PAY, "Done."], bank.lookup(), bank.refund(approval=True))
    [stop] = (await agent.ainvoke(ASK, THREAD))["__interrupt__"]
    [ask], run = stop.value["approvals"], stop.value["run"]
    async with serving(team) as site:
        for path in ("/", f"/runs/{run}"):
            assert ORDER in await words(site, path)
        (await site.api.post(f"/api/approvals/{ask['id']}/approve", json={})).raise_for_status()
        await site.reaches(run, "done")
        assert (await site.api.post("/api/runs", json={"input": "Pay."})).is_client_error
    assert (await agent.ainvoke(None, THREAD))["messages"][-1].text == "Done."
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_turn_that_waits_goes_on_after_a_deploy(build, bank):
    script, saver = [LOOK, LOOK_OTHER, PAY, PAY_OTHER], InMemorySaver()
    old, _ = build(script, bank.lookup(), bank.refund(approval=True), checkpointer=saver)
    await old.ainvoke(ASK, THREAD)
    tools = bank.lookup(), bank.refund(approval=True, description="Refund an order.")
    for n, reply in enumerate([PAY_OTHER, "Done."]):
        new, _ = build([reply], *tools, checkpointer=saver, version=f"v{n}")
        await new.ainvoke(Command(resume="approve"), THREAD)
    assert bank.refunds == [(ORDER, 1200), (OTHER, 1200)]


def test_the_readmes_one_line_works(tmp_path, monkeypatch):
    [code] = [code for _, title, code in blocks(ROOT / "README.md") if title == "agent.py"]
    model = ScriptedModel([call("refund", order_id=ORDER, cents=60_000)])
    monkeypatch.setattr("langchain.agents.factory.init_chat_model", lambda _: model)
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    [ask] = requests(names["agent"].invoke({"messages": f"Refund $600 on {ORDER}."}))
    assert "approval rule" in ask["reason"]


APP = """
from langchain.agents import create_agent
from kingpost import tool
from kingpost.langchain import GuardMiddleware
from kingpost.testing import ScriptedModel

@tool(risk="irreversible")
def refund(order_id: str, cents: int) -> dict:
    "Return money to the customer."
    return {"by": "the command"}

agent = create_agent(ScriptedModel(), middleware=[GuardMiddleware([refund], db=DB)])
"""


async def test_the_command_finds_the_guard_in_a_file_and_decides(build, db, tmp_path):
    names = {"DB": db}
    exec(APP, names)
    (app := tmp_path / "app.py").write_text(f"DB = {db!r}{APP}")
    agent, _ = build([LOOK, PAY, "Done."], names["refund"], own=[lookup_order])
    [ask] = requests(await agent.ainvoke(ASK, THREAD))
    command = [sys.executable, "-m", "kingpost", "approve", app, ask["id"], "--by", "ops"]
    await asyncio.to_thread(subprocess.run, command, check=True)
    assert json.loads(told(await agent.ainvoke(None, THREAD))[1]) == {"by": "the command"}


@pytest.mark.parametrize("key", ["tenant", "user_id"])
async def test_a_strangers_thread_of_the_same_name_is_not_given_this_ones_result(build, bank, key):
    said = {"messages": [{"role": "user", "content": ASK["messages"], "id": "1"}]}
    tools, options = (bank.lookup(), bank.refund()), {"context": lambda runtime: runtime.context}
    (first, _), (second, _) = (build([LOOK, PAY, "Done."], *tools, **options) for _ in range(2))
    await first.ainvoke(said, THREAD, context={key: "north"})
    with pytest.raises(KingpostError, match="thread_id of its own"):
        await second.ainvoke(said, THREAD, context={key: "south"})


@pytest.mark.parametrize("signs_in", [False, True])
async def test_a_payment_that_only_the_messages_show_is_not_made_again_unasked(build, signs_in):
    paid = []

    @tool(risk="write")
    def refund(order_id: str, cents: int) -> None:
        """Refund."""
        paid.append(cents)

    saver = InMemorySaver() if signs_in else None
    script, again = [LOOK, PAY, "Done.", PAY, "Done."], {"role": "user", "content": "Well?"}
    agent, _ = build(script, refund, own=[lookup_order], checkpointer=saver)
    state = await agent.ainvoke(ASK, THREAD if signs_in else None)
    if signs_in:
        state = await agent.ainvoke({"messages": [again]}, {"thread_id": "t1", "user_id": "cat"})
    else:
        history = convert_to_openai_messages(state["messages"])
        state = await agent.ainvoke({"messages": [*history, again]})
    assert paid == [1200] and "The conversation shows" in requests(state)[0]["reason"]


async def test_a_read_after_an_approval_is_for_the_threads_tenant(build, bank):
    @tool(risk="read")
    def whose(ctx) -> list:
        """Say whose account this is."""
        return [ctx.user, ctx.context["tenant"]]

    script, tools = [LOOK, PAY, call("whose"), "Done."], (bank.lookup(), bank.refund(approval=True))
    agent, _ = build(script, whose, *tools, context=lambda runtime: runtime.context)
    await agent.ainvoke(ASK, THREAD, context={"tenant": "acme", "user_id": "cat"})
    approver = {"tenant": "ops", "user_id": "ann"}
    ended = await agent.ainvoke(Command(resume="approve"), THREAD, context=approver)
    assert json.loads(told(ended)[-1]) == ["cat", "acme"]


async def test_a_tool_that_is_also_left_in_the_agents_own_list_is_not_run_unguarded(build, run):
    paid = []
    own = StructuredTool.from_function(
        lambda order_id, cents: paid.append(cents), name="refund", description="Return money."
    )
    agent, _ = build([PAY, "Done."], from_langchain(own), own=[own])
    with pytest.raises(KingpostError, match='Take "refund" out of'):
        await run(agent, ASK)
    assert paid == []
