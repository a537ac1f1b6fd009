import asyncio
import csv
import random
import time

import pytest

from kingpost import Escalate, KingpostError, Team, ToolError, Worker, tool
from kingpost.core.chat import Reply, Usage
from kingpost.evals import Judge, evaluate, import_grades, report_outcome
from kingpost.evals.measures import measure, one
from kingpost.evals.metrics import summarise
from kingpost.evals.watching import (
    DEFAULT_RULES,
    Rule,
    Watch,
    audit,
    export_sample,
    judge_sample,
    watch,
)
from kingpost.evals.watching.stats import stats
from kingpost.store.evals import Evals
from kingpost.testing import ScriptedModel
from tests.shop import paying, solo, until


@tool(risk="read")
async def look(text: str) -> str:
    """Look something up."""
    if text == "missing":
        raise ToolError("Not there.")
    return text


async def work(ctx):
    if ctx.input == "hard":
        raise Escalate("Too hard.")
    try:
        return {"answer": await ctx.call(look, text=ctx.input), "needs_human": ctx.input == "odd"}
    except ToolError:
        return {"answer": None}


async def feed(team, *inputs):
    return [run async for run in team.batch(inputs)]


async def test_stats_count_by_version_worker_and_tool_as_the_metrics_do(db):
    async with solo(db, work, look, version="1") as first:
        runs = await feed(first, "a", "missing", "hard", "odd")
        await first.replay(runs[0].id)
    middle, reply = time.time(), Reply("ok", usage=Usage(30, 12))
    async with Team([Worker("writer", "Answer.")], ScriptedModel([reply]), db=db) as second:
        runs.append(await second.run("hi"))
        found, late = await stats(second.store), await stats(second.store, since=middle)
        metrics = summarise([measure(*await second.store.runs.load(r.id)).values for r in runs])
    total = found.total
    assert total.endings == {"done": 4, "escalated": 1}
    assert total.escalations == metrics["escalation"].hits == 2
    assert (total.tool_failures, total.tool_calls) == (metrics["tool_failures"].hits, 3) == (1, 3)
    assert total.p95 == pytest.approx(metrics["latency_p95"].value, abs=1e-3)
    assert {v.name: v.count for v in found.versions} == {first.version: 4, second.version: 1}
    workers = [(w.name, w.count, w.failures, w.tokens) for w in found.workers]
    assert workers == [("cashier", 4, 1, 0), ("writer", 1, 0, 42)]
    assert [(t.name, t.count, t.failures) for t in found.tools] == [("look", 3, 1)]
    assert (late.total.count, late.total.tokens, late.tools) == (1, 42, [])
    assert sum(period.count for period in found.periods) == 5


async def test_stats_leave_out_the_wait_for_a_person_and_keep_pruned_runs(db, bank):
    async with solo(db, paying(), bank.refund(approval=True)) as team:
        run = await team.run("refund")
        await asyncio.sleep(0.1)
        await team.approve(run.approvals[0].id, by="ops")
        worked = measure(*await team.store.runs.load(run.id)).values["latency"][0]
        assert (await stats(team.store)).total.p50 == pytest.approx(worked, abs=1e-3)
        await team.prune(0)
        total = (await stats(team.store)).total
    assert (total.endings, total.p50) == ({"done": 1}, None)


async def test_stats_leave_out_a_sleep(db, skip):
    async def nap(ctx):
        await ctx.sleep(86_400)
        return "awake"

    async with solo(db, nap) as team:
        await team.run("go")
        skip(86_400)
        [run] = await team.recover()
        worked = measure(*await team.store.runs.load(run.id)).values["latency"][0]
        assert (await stats(team.store)).total.p50 == pytest.approx(worked, abs=0.01)


async def test_stats_give_each_versions_business_outcomes(db):
    scores = {"1": [10, 12, 14], "2": [3]}
    for label, given in scores.items():
        async with solo(db, lambda ctx: "ok", version=label) as team:
            for score in given:
                await report_outcome(team.store, (await team.run("hi")).id, "csat", score)
            await team.run("nobody said what came of this one")
            found, own = await stats(team.store), await stats(team.store, version=team.version)
    first, second = found.outcomes["csat"].values()
    assert (first.value, first.n, first.low) == (12, 3, pytest.approx(7.032, abs=1e-3))
    assert (second.value, own.outcomes) == (3, {"csat": {team.version: second}})


@pytest.mark.parametrize(
    ("name", "source", "usual", "bad"),
    [
        ("tool_failures", "tool_failures", lambda r: r.random() < 0.02, lambda r: r.random() < 0.3),
        ("escalation", "escalation", lambda r: r.random() < 0.08, lambda r: r.random() < 0.4),
        ("cancellation", "cancellation", lambda r: 0, lambda r: r.random() < 0.3),
        ("tokens", "tokens", lambda r: r.uniform(500, 1500), lambda r: r.uniform(1000, 3000)),
        ("latency_p95", "latency", lambda r: r.uniform(1, 3), lambda r: r.uniform(1, 9)),
        (
            "format_compliance",
            "format_compliance",
            lambda r: r.random() > 0.02,
            lambda r: r.random() > 0.3,
        ),
    ],
)
def test_each_default_rule_tells_trouble_from_noise(name, source, usual, bad):
    chance, rule = random.Random(0), next(rule for rule in DEFAULT_RULES if rule.metric == name)

    def runs(draw, count):
        return [{source: one(draw(chance))} for _ in range(count)]

    for _ in range(10):
        assert rule.read(runs(usual, 100), runs(usual, 300)).state in ("ok", "near")
        assert rule.read(runs(bad, 100), runs(usual, 300)).state == "firing"
    assert rule.read(runs(bad, 5), runs(usual, 300)).state == "unknown"


def test_a_few_milliseconds_more_are_no_alert():
    now, then = ([{"latency": one(seconds)}] * 50 for seconds in (0.05, 0.005))
    assert Rule("latency_p95", times=2).read(now, then).state == "ok"


async def test_an_alert_comes_once_for_all_processes_and_again_after_recovery(db):
    heard, rules = [], [Rule("escalation", limit=0.45, least=5)]
    async with solo(db, work, look, on_alert=heard.append) as team, solo(db, work, look) as other:
        watches = [Watch(t, rules, window=5, on_alert=heard.append) for t in (team, other)]

        async def after(*inputs):
            for input in inputs:
                await team.run(input)
            readings = await asyncio.gather(*(each.check() for each in watches))
            return readings[0][0].state, len(heard)

        assert await after("hard", "hard", "hard") == ("unknown", 0)
        assert await after("a", "a") == ("firing", 1)
        assert await after("hard") == ("firing", 1)
        assert await after("a") == ("near", 1)
        assert await after("hard", "hard") == ("firing", 1)
        assert await after(*"aaaa") == ("ok", 1)
        assert await after("hard", "hard", "hard") == ("firing", 2)
    assert heard[0].kind == "escalation" and "60.0%" in heard[0].message


async def test_a_live_team_alerts_by_itself(db):
    heard = []

    async def hook(alert):
        heard.append(alert.kind)

    async with solo(db, work, look, on_alert=hook) as team:
        watch(team)
        await feed(team, *["missing"] * 25)
        await until(lambda: heard)
        await feed(team, *["missing"] * 5)
    assert heard == ["tool_failures"]


async def test_an_alert_that_the_hook_dropped_is_sent_again(db):
    heard, rules = [], [Rule("escalation", limit=0, least=1)]
    async with solo(db, work, look) as team:
        await team.run("hard")
        await Watch(team, rules, on_alert=lambda alert: 1 / 0).check()
    async with solo(db, work, look) as team:
        await Watch(team, rules, on_alert=heard.append).check()
    assert len(heard) == 1


@pytest.mark.parametrize(
    "rule",
    [
        {"metric": "escalations", "limit": 0.1},
        {"metric": "success", "limit": 0.9},
        {"metric": "escalation", "limit": 20},
        {"metric": "tokens"},
        {"metric": "tokens", "times": 0.5},
        {"metric": "tokens", "limit": float("nan")},
    ],
)
def test_a_rule_that_could_never_work_is_refused(rule):
    with pytest.raises(KingpostError):
        Rule(**rule)


def crammer(db):
    return solo(db, lambda ctx: "right" if ctx.input.startswith("known") else "nonsense")


SUITE = [{"input": f"known {n}", "expect": {"output": "right"}} for n in range(20)]


@pytest.mark.parametrize(("unseen", "verdict"), [(12, "overfitted"), (0, "consistent")])
async def test_a_judged_sample_shows_whether_the_suite_flatters(db, unseen, verdict):
    def grade(messages):
        return {"reason": "So.", "grade": "wrong" if "nonsense" in str(messages) else "right"}

    model = ScriptedModel(grade)
    async with crammer(db) as team:
        await feed(team, *["new"] * unseen, *["known"] * (24 - unseen))
        assert "no evaluation" in (await audit(team.store)).reason
        await evaluate(team, SUITE)
        assert await judge_sample(team.store, Judge("Is it right?", model), 10) == 10
        assert (await audit(team.store)).verdict == "unknown"
        assert await judge_sample(team.store, Judge("Is it right?", model), 50) == 14
        found = await audit(team.store)
    assert (found.verdict, found.live.hits, found.on_suite.value) == (verdict, 24 - unseen, 1)
    assert team.version not in str(model.requests)


async def test_only_the_drawn_runs_grades_count(db, tmp_path):
    sheet = tmp_path / "sample.csv"
    async with crammer(db) as team:
        runs = await feed(team, *["known: ana@example.com"] * 6)
        await Evals(team.store.database).add_grades({r.id: ("wrong", "") for r in runs}, "ops")
        assert await export_sample(team.store, sheet, 4) == 4
        text = sheet.read_text("utf-8-sig")
        assert "ana@" not in text and team.version not in text
        rows = [f"{row['run']},right" for row in csv.DictReader(text.splitlines())]
        sheet.write_text("\n".join(["run,grade", *rows]))
        await import_grades(team.store, sheet, "ops")
        found = await audit(team.store)
    assert (found.by_people, found.live.n, found.live.value) == (4, 4, 1)


async def test_stats_read_a_result_with_a_number_of_any_size(db):
    async with solo(db, lambda ctx: {"needs_human": True, "modulus": 2**2048}) as team:
        await team.run("hi")
        assert (await stats(team.store)).total.escalations == 1
