from datetime import date

import pytest

from kingpost import KingpostError, Worker
from kingpost.evals import (
    Suite,
    compare_evaluations,
    evaluate,
    load_evaluation,
    load_suite,
    record_comparison,
)
from kingpost.evals.gates import apply, gates_for
from kingpost.evals.matching import matches
from kingpost.evals.statistics import Estimate
from kingpost.store.evals import Evals
from kingpost.testing import ScriptedModel


async def test_an_eval_makes_no_write_and_leaves_nothing_waiting(shop):
    large = {"input": {"cents": 5000}}
    cases = [
        shop.case(0),
        shop.case(1, approvals="approve", **large),
        shop.case(2, expect={"status": "waiting"}, **large),
    ]
    team = shop.team()
    (await evaluate(team, cases)).assert_passed()
    assert shop.paid == []
    assert await team.store.runs.list(status="waiting") == []


async def test_a_worse_worker_fails_the_gate_and_loses_the_comparison(shop):
    async def careless(ctx):
        return {**await shop.work(ctx), **({"cents": 1} if ctx.input["order"][-1] < "7" else {})}

    team, cases = shop.team(), shop.cases(10)
    good, again = await evaluate(team, cases), await evaluate(team, cases)
    bad = await evaluate(shop.team(careless, version="careless"), cases)
    assert good.passed
    with pytest.raises(AssertionError, match=r"success is 30.0%, and must be at least 95.0%"):
        bad.assert_passed()
    lost = await record_comparison(team.store, good, bad)
    assert (lost.verdict, len(lost.broken)) == ("worse", 7)
    assert compare_evaluations(bad, good).having("better")[0].metric == "success"
    same = compare_evaluations(good, again)
    assert (same.fixed, same.broken, same.changed) == ([], [], [])
    assert [d for d in same.differences if d.p < 1 and "latency" not in d.metric] == []
    (row,) = await Evals(team.store.database).comparisons()
    assert (row.baseline, row.candidate, row.verdict) == (good.id, bad.id, "worse")


async def test_a_worse_prompt_fails_and_is_stored_under_its_own_version(shop):
    model = ScriptedModel(lambda m: "Thank you." if "polite" in m[0]["content"] else "Go away.")
    team = shop.of([Worker("writer", "Be polite.", prompt_version="v1")], model=model)
    cases = [{"input": f"Hello {n}", "expect": {"says": "thank you"}} for n in range(7)]
    good, bad = (
        await evaluate(team, cases),
        await evaluate(team, cases, prompts={"writer": "Be curt."}),
    )
    assert (good.passed, bad.passed) == (True, False)
    assert compare_evaluations(good, bad).verdict == "worse"
    stored = await load_evaluation(team.store, team.version)
    assert (stored.id, stored.prompts, stored.metrics) == (good.id, {"writer": "v1"}, good.metrics)
    assert (await load_evaluation(team.store, bad.version)).prompts != stored.prompts
    rows = await Evals(team.store.database).list()
    assert [(row.id, row.summary["passed"]) for row in rows] == [(bad.id, False), (good.id, True)]


async def test_a_case_that_was_edited_is_left_out_of_a_comparison(shop):
    team = shop.team()
    before = await evaluate(team, shop.cases(2))
    after = await evaluate(team, [shop.case(0), shop.case(1, expect={"says": "never said"})])
    assert compare_evaluations(before, after).cases == 1


async def test_the_judge_is_a_metric_and_cannot_pass_a_case(shop):
    suite = {"rubric": "Be kind.", "cases": [shop.case(0), shop.case(1, expect={"says": "sorry"})]}
    judge = ScriptedModel(lambda _: {"reason": "It is kind.", "grade": "right"})
    found = await evaluate(shop.team(), suite, judge=judge, gates={"judge": 0.9})
    assert (found.metrics["judge"].value, found.passed) == (1, False)
    assert [case.disputed for case in found.cases] == [False, True]
    assert "Be kind." in judge.requests[0].messages[0]["content"]
    mute = ScriptedModel(lambda _: "Hmm.")
    found = await evaluate(shop.team(), suite, judge=mute, gates={"judge": 0.9, "success": 0.5})
    assert [str(g) for g in found.gates if not g.passed] == [
        "judge is not measured, and must be at least 90.0%."
    ]


def test_the_judge_cannot_be_the_only_gate():
    with pytest.raises(KingpostError, match="only gate"):
        gates_for({gate.metric: None for gate in gates_for({})} | {"judge": 0.9})


@pytest.mark.parametrize(
    ("metric", "golden", "passes", "fails"),
    [
        ("success", False, 0.95, 0.949),
        ("success", True, 0.97, 0.969),
        ("tool_precision", False, 0.95, 0.949),
        ("wasted_steps", False, 0.099, 0.1),
        ("escalation", False, 0.2, 0.201),
        ("ungrounded", False, 0, 0.001),
    ],
)
def test_the_default_gates(metric, golden, passes, fails):
    def verdict(value):
        gates = apply(gates_for({}, golden), {metric: Estimate(value, 0, 1, 1000)})
        return all(gate.passed for gate in gates)

    assert verdict(passes) and not verdict(fails)


@pytest.mark.parametrize(
    ("expected", "actual", "fits"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, True),
        ({"a": 1}, {"a": True}, False),
        ({"a": None}, {}, False),
        (0.3, 0.1 + 0.2, True),
        (10**15, 10**15 + 1, False),
        ([1], [1, 2], False),
        ({"$contains": ["退款", "ok"]}, "ＯＫ，已退款", True),
        ({"$contains": {"id": 2}}, [{"id": 1}, {"id": 2, "x": 0}], True),
        ({"$lacks": "x"}, None, False),
        ({"$min": 1, "$max": 2}, 3, False),
        ({"$one_of": ["a", "b"]}, "b", True),
        ({"$length": {"$min": 2}}, [1], False),
    ],
)
def test_patterns(expected, actual, fits):
    assert matches(expected, actual) == fits


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {id: a, input: x, expect: {outptu: 1}}", r'case "a", expect.outptu: .*mean "output"'),
        ("- {id: a, input: x, output: 1}", r'case "a", output: .*under "expect"'),
        ("- {id: a}", r'case "a", input: field required'),
        ("- {input: x, faults: {t: slow}}", r"""case "1", faults.t: it should be 'timeout'"""),
        ("- {input: x, expect: {output: {$contain: a}}}", r'expect.output: .*mean "\$contains"'),
        ("- {input: x, expect: {tools: [{a: {}, b: {}}]}}", r"expect.tools.0: a call is"),
        ("- just text", r"case 1: write it as a mapping"),
        ("- {id: a, input: x}\n- {id: a, input: y}", r'Two cases have the id "a"'),
        ("gates: {succes: 1}\ncases: [{input: x}]", r'mean "success"'),
        ("gates: {success: 95}\ncases: [{input: x}]", r"0.95 or 95%"),
        ("counters: {tokens: outcome:csat}\ncases: [{input: x}]", r"no better direction"),
        ("cases: []", r"at least 1 item"),
        ("name: x", r"list of cases"),
    ],
)
def test_a_mistake_in_a_suite_names_the_case_and_the_field(tmp_path, text, message):
    (file := tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(KingpostError, match=rf"suite.yaml.*{message}"):
        load_suite(file)


async def test_a_name_that_the_team_lacks_is_refused_before_anything_runs(shop):
    cases = [shop.case(0), shop.case(1, faults={"lokup": "error"})]
    with pytest.raises(KingpostError, match=r'case "c1", faults: .*Did you mean "lookup"'):
        await evaluate(shop.team(), cases)
    assert shop.looked_up == []


def test_a_sample_depends_only_on_its_seed():
    suite = Suite.of([{"input": "x"}] * 100)
    first, again, other = ([c.id for c in suite.sample(10, seed).cases] for seed in (1, 1, 2))
    assert first == again != other and len(set(first)) == 10


async def test_a_case_in_python_may_expect_the_very_value_that_the_worker_returns(shop):
    answer = {"due": date(2026, 3, 1), "items": ("tea", "cup")}
    suite = {"gates": {"escalation": "off"}, "cases": [{"input": 1, "expect": {"output": answer}}]}
    found = await evaluate(shop.team(lambda ctx: answer), suite)
    found.assert_passed()
    assert "escalation" not in [gate.metric for gate in found.gates]
