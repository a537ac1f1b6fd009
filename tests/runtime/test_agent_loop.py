import json

import pytest
from pydantic import BaseModel

from kingpost import Budget, Escalate, Plan, Step, Team, Worker, tool
from kingpost.core.chat import Reply, ToolCall
from kingpost.core.errors import ContextOverflow
from kingpost.models.tokens import count_messages
from kingpost.testing import ScriptedModel, call
from kingpost.tools import builtin
from tests.shop import ORDER, over_500

ASK = f"Please refund order {ORDER}."
LOOK = call("lookup_order", order_id=ORDER)
PAY = call("refund", order_id=ORDER, cents=1200)
SAY = f"Refunded 1200 cents on {ORDER}."


class Total(BaseModel):
    order_id: str
    cents: int


@pytest.fixture
def clerk(db, bank):
    def make(script, plan=None, approval=False, tools=(), budget=None, **options):
        model = ScriptedModel(script)
        tools = [bank.lookup(), bank.refund(approval=approval), *tools]
        worker = Worker("clerk", "Help.", tools=tools, **options)
        return Team([worker], model=model, plan=plan, db=db, budget=budget), model

    return make


def last(model, request=-1):
    return model.requests[request].messages[-1]["content"]


async def test_a_model_looks_up_pays_and_answers(clerk, bank):
    team, model = clerk([LOOK, PAY, SAY])
    run = await team.run(ASK)
    assert (run.status, run.output, bank.refunds) == ("done", SAY, [(ORDER, 1200)])
    assert run.usage.model_calls == 3
    assert last(model, 1).startswith("ok: <data>")
    assert model.requests[2].messages[:4] == model.requests[1].messages


async def test_a_pause_does_not_ask_the_model_again(clerk, bank):
    team, model = clerk([LOOK, PAY, SAY], approval=over_500)
    run = await team.approve((await team.run(ASK)).approvals[0].id, by="ops")
    assert (run.status, bank.lookups, len(model.requests)) == ("done", 1, 3)


async def test_a_model_is_told_of_a_rejection(clerk):
    team, model = clerk([LOOK, PAY, "I could not do that."], approval=over_500)
    run = await team.reject((await team.run(ASK)).approvals[0].id, by="ops", reason="too late")
    assert (run.status, run.output) == ("partial", "I could not do that.")
    assert "too late" in last(model)


async def test_invalid_output_is_retried_once_with_the_error(clerk):
    good = {"order_id": ORDER, "cents": 1200}
    team, model = clerk([LOOK, {"order_id": ORDER}, good], output=Total)
    assert (await team.run(ASK)).output == good
    assert '"cents" is missing' in last(model) and model.requests[-1].output
    team, _ = clerk(["no", "still no"], output=Total)
    run = await team.run(ASK)
    assert (run.status, run.output, run.advice[0]["answer"]) == ("escalated", None, "still no")


@pytest.mark.parametrize(
    ("mistake", "correction"),
    [
        (call("refnud", order_id=ORDER), 'Did you mean "refund"'),
        (ToolCall("", "refund", '{"order_id": "ORD123456", "cents": 12'), "not valid JSON"),
        (call("refund", order_id=ORDER), '"cents" is missing'),
        (call("refund", order_id="ORD999999", cents=1200), "ORD999999"),
        (Reply(calls=[call("refund", order_id=ORDER, cents=12)], finish="length"), "cut off"),
    ],
)
async def test_a_bad_call_never_runs_and_corrections_are_bounded(clerk, bank, mistake, correction):
    team, model = clerk(lambda messages: mistake)
    run = await team.run(ASK)
    assert (run.status, run.output, bank.refunds) == ("escalated", None, [])
    assert correction in last(model) and len(model.requests) <= 4


@pytest.mark.parametrize("cycle", [["A"], ["A", "B"]])
async def test_a_loop_gets_one_nudge_and_then_stops(clerk, cycle):
    turns = iter(cycle * 10)
    team, model = clerk(lambda messages: call("lookup_order", order_id=next(turns)))
    run = await team.run(ASK)
    assert (run.status, len(model.requests)) == ("escalated", 3 + len(cycle))
    assert last(model).startswith("Stop:") and "loop" in run.reason


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        ("Order ORD654321 is delivered.", "ORD654321"),
        (f"Order {ORDER} came to $1200.", "1200"),
        (f"I have refunded order {ORDER}.", "refund"),
        (f"You successfully refunded order {ORDER}.", "refund"),
        ("It is delivered, and the order total refunded is $12.", "refund"),
        (f"订单{ORDER}已退款。", "退款"),
    ],
)
async def test_an_unfounded_answer_gets_one_rewrite_then_escalates(clerk, answer, named):
    team, _ = clerk([LOOK, answer, answer])
    run = await team.run(ASK)
    assert (run.status, run.output) == ("escalated", None)
    assert named in run.reason
    team, _ = clerk([LOOK, answer, f"Order {ORDER} came to $12.00."])
    assert (await team.run(ASK)).status == "done"


async def test_a_users_own_check_gets_the_same_rewrite(clerk):
    team, model = clerk(
        ["Hey", "Dear customer"], checks=[lambda a: a.startswith("Dear") or "Be polite."]
    )
    assert (await team.run(ASK)).output == "Dear customer"
    assert "Be polite." in last(model)


async def test_must_call_steers_the_model_to_look_and_then_act(clerk, bank):
    plan = Plan([Step("pay", "Refund it.", must_call=["refund"])])
    team, model = clerk([SAY, LOOK, SAY, PAY, SAY], plan)
    assert ((await team.run(ASK)).status, len(bank.refunds)) == ("done", 1)
    assert [list(r.force) for r in model.requests] == [[], ["lookup_order"], [], ["refund"], []]
    team, _ = clerk(lambda messages: "All sorted.", plan)
    assert "must call refund" in (await team.run(ASK)).reason


@pytest.mark.parametrize("cents", [60, 12, -1200])
async def test_a_required_write_cannot_invent_its_amount(clerk, bank, cents):
    plan = Plan([Step("pay", must_call=["refund"])])
    team, _ = clerk([LOOK, call("refund", order_id=ORDER, cents=cents), PAY, SAY], plan)
    assert ((await team.run(ASK)).status, bank.refunds) == ("done", [(ORDER, 1200)])


@pytest.mark.parametrize(
    "guess", [call("refund", order_id=ORDER, cents=950), call("lookup_order", order_id="ORD999999")]
)
async def test_a_required_write_cannot_rest_on_a_guess(clerk, bank, guess):
    team, _ = clerk([guess, LOOK, PAY, SAY], Plan([Step("pay", must_call=["refund"])]))
    assert ((await team.run(ASK)).status, bank.refunds, bank.lookups) == (
        "done",
        [(ORDER, 1200)],
        1,
    )


async def test_a_model_cannot_pay_one_order_again_with_another_amount_unasked(clerk, bank):
    team, model = clerk([LOOK, PAY, "I refunded $1200.", call("refund", order_id=ORDER, cents=12)])
    run = await team.run({"request": ASK, "fee_cents": 12})
    assert (run.status, bank.refunds) == ("waiting", [(ORDER, 1200)])
    assert not model.requests[-1].tools, "a rewrite is offered no tools once it has written"


async def test_a_call_left_in_the_text_never_becomes_the_answer(db):
    model = ScriptedModel(
        lambda messages: '<tool_call>{"name": "mail", "arguments": {}}</tool_call>'
    )
    assert (await Team([Worker("w")], model=model, db=db).run("Hello")).status == "escalated"


async def test_a_refusal_is_escalated(clerk):
    team, _ = clerk([Reply("I will not.", finish="refusal")])
    assert (await team.run(ASK)).status == "escalated"


async def test_a_model_can_ask_the_user_and_keep_notes(clerk):
    script = [
        call("scratchpad", key="plan", value="ask first"),
        call("ask_user", question="Which order?"),
        f"It is {ORDER}.",
        "Nothing more.",
    ]
    plan = Plan([Step("one"), Step("two", after=["one"])])
    team, model = clerk([*script, "A new run."], plan, tools=[builtin.ask_user, builtin.scratchpad])
    run = await team.answer((await team.run("Help")).approvals[0].id, ORDER, by="customer")
    assert run.status == "done" and "ask first" in last(model)
    await team.run("Again", needs=[])
    assert "ask first" not in last(model)


async def test_a_long_loop_has_a_bounded_prompt(clerk):
    turns = iter(range(201))

    def script(messages):
        turn = next(turns)
        return call("lookup_order", order_id=f"A{turn}") if turn < 200 else "Finished."

    team, model = clerk(script, budget=Budget(tool_calls=200), prompt_tokens=2000)
    assert (await team.run("Look at them all.")).status == "done"
    assert max(count_messages(request.messages) for request in model.requests) <= 2000


async def test_context_overflow_shrinks_the_prompt(clerk):
    def script(messages):
        return ContextOverflow("too long") if count_messages(messages) > 1500 else "Read."

    team, _ = clerk(script)
    assert (await team.run("word " * 4000)).output == "Read."


async def test_with_many_tools_the_relevant_are_shown_and_the_rest_searched(clerk):
    def one(topic):
        return tool(risk="read", name=f"get_{topic}", description=f"Report on {topic}.")(
            lambda: topic
        )

    topics = [f"topic{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"] + ["weather", "zebras"]
    script = [call("search_tools", query="zebras"), call("get_zebras"), "Seen."]
    team, model = clerk(script, tools=[one(topic) for topic in topics])
    assert (await team.run("What is the weather?")).status == "done"
    shown = [[spec["function"]["name"] for spec in request.tools] for request in model.requests]
    assert "get_weather" in shown[0] and "get_zebras" in shown[1]
    assert max(map(len, shown)) <= 16


async def test_code_can_have_a_model_write_checked_prose(db):
    async def write(ctx):
        try:
            return await ctx.generate("Write a line.", {"order": ORDER})
        except Escalate:
            return "fallback"

    model = ScriptedModel([f"About {ORDER}.", "About ORD000001.", "About ORD000001."])
    team = Team([Worker("w", run=write)], model=model, db=db)
    assert [(await team.run("x")).output for _ in range(2)] == [f"About {ORDER}.", "fallback"]


async def test_a_combining_worker_gets_at_most_its_share(db):
    async def gather(ctx):
        size = 3 if ctx.step.id == "small" else 3000
        return [
            {"id": f"{ctx.step.id}-{n}", "note": "库存不足 low stock", "none": None}
            for n in range(size)
        ]

    def script(messages):
        return "Stock is low." if "Summarise" in messages[-1]["content"] else "The report."

    model = ScriptedModel(script)
    parts = ["small", "big", "huge"]
    plan = Plan(
        [*(Step(p, needs="data") for p in parts), Step("all", "Report.", needs="w", after=parts)]
    )
    workers = [Worker("data", tags="data", run=gather), Worker("w", tags="w")]
    assert (await Team(workers, model=model, plan=plan, db=db).run("x")).output == "The report."
    assert count_messages(model.requests[-1].messages) <= 6000
    assert all(
        text in last(model) for text in ("small-2", "Stock is low.", "left out", "3,000 rows")
    )


async def test_a_write_spelt_out_among_words_is_made_only_when_it_is_sent_alone(clerk, bank):
    spelt = json.dumps({"name": "refund", "arguments": {"order_id": ORDER, "cents": 1200}})
    team, model = clerk([LOOK, f"One moment. {spelt}", PAY, "I refunded $12."])
    run = await team.run(ASK)
    assert (run.status, bank.refunds) == ("done", [(ORDER, 1200)])
    correction = model.requests[2]
    assert not correction.force and "One moment" not in str(correction.messages)
