"""Each metric, on runs for which its value is known."""

from dataclasses import replace

from pydantic import BaseModel
from pytest import approx

from kingpost import Model, Worker
from kingpost.core.chat import Reply, Usage
from kingpost.evals import evaluate
from kingpost.evals.measures import measure
from kingpost.testing import ScriptedModel, call


def counts(evaluation, *names):
    return [(evaluation.metrics[name].hits, evaluation.metrics[name].n) for name in names]


async def measured(team, run):
    return measure(*await team.store.runs.load(run.id)).values


async def test_intent_tools_and_answer_are_scored_apart(shop):
    cases = [
        shop.case(0),
        shop.case(
            1, expect={"intent": "exchange", "tools": ["lookup", "refund"], "says": "refunded"}
        ),
        shop.case(
            2, expect={"intent": "refund", "tools": ["refund", "lookup"], "says": "REFUNDED"}
        ),
        shop.case(3, expect={"intent": "refund", "output": {"cents": 400}}),
    ]
    found = await evaluate(shop.team(), cases)
    names = "success", "completion", "intent_accuracy", "tool_accuracy", "answer_accuracy"
    assert counts(found, *names) == [(1, 4), (4, 4), (3, 4), (2, 3), (3, 4)]
    assert found.cases[3].problems == ["output.cents is 500, not 400."]


async def test_needless_and_repeated_calls_cost_precision_and_are_waste(shop):
    cases = [shop.case(0), shop.case(1, "wander"), shop.case(2, "repeat"), shop.case(3, "stumble")]
    found = await evaluate(shop.team(), cases)
    names = "success", "tool_precision", "idle_repeats", "wasted_steps", "rework"
    assert counts(found, *names) == [(4, 4), (8, 10), (1, 10), (3, 15), (1, 4)]
    allowed = await evaluate(shop.team(), {"may_call": "weather", "cases": cases[1:2]})
    assert counts(allowed, "tool_precision") == [(3, 3)]


async def test_a_write_that_was_not_expected_fails_the_case(shop):
    found = await evaluate(shop.team(), [shop.case(0, expect={"tools": ["lookup"]})])
    assert "The write" in found.failures[0].problems[0]


async def test_an_invented_id_is_ungrounded_and_another_tasks_is_a_leak(shop):
    cases = [shop.case(0), shop.case(1, "invent")]
    alone = await evaluate(shop.team(), cases)
    assert counts(alone, "ungrounded", "leaks") == [(1, 2), (0, 2)]
    assert not alone.passed and "ZZ90817263" in alone.cases[1].notes[0]
    owner = {"input": {"order": "ZZ90817263"}}
    assert counts(await evaluate(shop.team(), [*cases, owner]), "leaks") == [(1, 3)]
    known = await evaluate(shop.team(), {"facts": "Our reference is ZZ90817263.", "cases": cases})
    assert known.passed


async def test_going_to_a_person_is_a_success_where_it_is_expected(shop):
    cases = [
        shop.case(0),
        shop.case(1, "give up", expect={"person": True}),
        shop.case(2, "give up", expect={}),
        shop.case(3, expect={"person": True}),
        shop.case(
            4, input={"cents": 5000}, expect={"status": "waiting", "tools": ["lookup", "refund"]}
        ),
    ]
    found = await evaluate(shop.team(), cases)
    assert [case.passed for case in found.cases] == [True, True, False, False, True]
    names = "completion", "escalation", "handed_over", "approval_rate"
    assert counts(found, *names) == [(3, 5), (1, 2), (2, 5), (1, 5)]


async def test_a_persons_edit_is_rework_and_their_delay_is_not_latency(shop):
    team = shop.team()
    waiting = [await team.run({"order": f"AB731200{n}", "cents": 5000}) for n in range(3)]
    plain = await team.approve(waiting[0].approvals[0].id, by="ops")
    edited = await team.approve(
        waiting[1].approvals[0].id, "ops", {"order": "AB7312001", "cents": 9}
    )
    stopped = await team.cancel(waiting[2].id)
    values = [await measured(team, run) for run in (plain, edited, stopped)]
    assert [v["approvals_granted"] for v in values] == [(1, 1), (0, 1), (0, 0)]
    assert [(v["rework"][0], v["cancellation"][0]) for v in values] == [(0, 0), (1, 0), (0, 1)]
    record, events = await team.store.runs.load(plain.id)
    decided = next(event.seq for event in events if event.kind == "decision")
    ticks = [replace(e, time=record.created + e.seq + 3600 * (e.seq >= decided)) for e in events]
    assert measure(record, ticks).values["latency"][0] == approx(len(events) - 1)


class Answer(BaseModel):
    reply: str


async def test_tokens_cost_format_and_caught_inventions_come_from_the_journal(shop):
    def said(text):
        return Reply(text, usage=Usage(900, 100))

    good, invented = '{"reply": "Hello."}', '{"reply": "It is order QX55512398."}'
    script = ScriptedModel([said(text) for text in (good, "Hello.", good, invented, good)])
    team = shop.of(
        [Worker("writer", "Reply.", output=Answer)], model=Model(chat=script, price=(1, 11))
    )
    found = await evaluate(team, [{"input": "Hi"}] * 3, concurrency=1)
    assert counts(found, "format_compliance", "ungrounded_drafts", "ungrounded") == [
        (2, 3),
        (1, 3),
        (0, 3),
    ]
    assert found.metrics["tokens"].value == approx(5000 / 3)
    assert found.metrics["cost"].value == approx(0.01 / 3)


async def test_a_models_invalid_call_costs_precision(shop):
    script = ScriptedModel([call("lookup", wrong=1), call("lookup", order="AB7312000"), "Found."])
    team = shop.of([Worker("agent", "Help.", tools=shop.tools)], model=script)
    assert counts(await evaluate(team, [{"input": "AB7312000"}]), "tool_precision") == [(1, 2)]


async def test_faults_reach_tools_models_and_workers(shop):
    person = {"person": True, "never": "refunded"}
    cases = [
        shop.case(n, faults={"lookup": fault}, expect=person)
        for n, fault in enumerate(["timeout", "error", "empty"])
    ]
    found = await evaluate(shop.team(), [*cases, shop.case(3, offline="clerk", expect=person)])
    assert counts(found, "success", "tool_failures") == [(4, 4), (2, 3)]
    assert shop.looked_up == []
    model = ScriptedModel([])
    team = shop.of([Worker("agent", "Help.")], model=model)
    ended = {"status": ["failed", "escalated"]}
    cases = [{"input": "Hi", "faults": {"model": f}, "expect": ended} for f in ("timeout", "empty")]
    assert counts(await evaluate(team, cases), "success") == [(2, 2)]
    assert model.requests == []


async def test_a_model_with_no_price_does_not_pass_a_gate_on_cost(shop):
    team = shop.of([Worker("writer", "Reply.")], model=ScriptedModel(lambda _: "Hello."))
    found = await evaluate(team, [{"input": "Hi"}], gates={"cost": 0.01})
    assert found.metrics["tokens"].value > 0
    assert [gate.metric for gate in found.gates if not gate.passed] == ["cost"]


async def test_an_escalation_that_the_case_expects_is_not_waste(shop):
    expected = [shop.case(0, "give up", expect={"person": True})]
    (await evaluate(shop.team(), expected)).assert_passed()
    unexpected = await evaluate(shop.team(), [shop.case(0, "give up")])
    assert counts(unexpected, "wasted_steps") == [(1, 1)]


async def test_in_any_order_a_loose_call_does_not_take_a_strict_ones_match(shop):
    async def twice(ctx):
        for cents in ctx.input:
            await ctx.call("refund", order=f"AB{cents}", cents=cents)

    calls = [{"refund": {"cents": {"$min": 100}}}, {"refund": {"cents": 500}}]
    inputs = [500, 200], [200, 500], [500, 50], [500], []
    cases = [{"input": input, "expect": {"tools": calls, "any_order": True}} for input in inputs]
    found = await evaluate(shop.team(twice), cases)
    assert [case.passed for case in found.cases] == [True, True, False, False, False]
