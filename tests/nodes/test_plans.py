import asyncio
import random

import pytest

from kingpost import KingpostError, Plan, Step, Team, Worker, load_plan
from kingpost.testing import ScriptedModel
from tests.shop import kinds, solo, until


def jobs(db, steps, *, ran=None, **functions):
    """A team whose one worker does each step by the function named for it, or returns its id."""

    async def work(ctx):
        if ran is not None:
            ran.append(ctx.step.id)
        result = functions.get(ctx.step.id, lambda ctx: ctx.step.id)(ctx)
        return await result if asyncio.iscoroutine(result) else result

    return solo(db, work, plan=steps if isinstance(steps, Plan) else Plan(steps))


def boom(ctx):
    raise RuntimeError("source is down")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (lambda: [Step("a", after=["b"]), Step("b", after=["a"])], "cycle: . → . → ."),
        (lambda: [Step("check"), Step("b", after=["chek"])], 'Did you mean "check"'),
        (lambda: [Step("a"), Step("a")], "Two steps"),
        (lambda: [Step("a", needs={"refund"})], 'tag "refund".*Did you mean "refunds"'),
        (lambda: [Step("a", must_call=["mail"])], "must call mail"),
        (lambda: [Step("a"), Step("b", when="a.ok")], "not a step that it comes after"),
        (lambda: [Step("a", when="1 +")], "not an expression"),
        (lambda: [Step(str(n)) for n in range(20_001)], "20,000"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_runs(steps, message):
    with pytest.raises(KingpostError, match=message):
        Team([Worker("w", tags={"refunds"}, run=boom)], plan=Plan(steps()))


async def test_a_plan_file_passes_arguments_and_skips_by_condition(db, tmp_path):
    file = tmp_path / "plan.yaml"
    file.write_text("""
- id: order
- {id: big, after: order, when: order.cents > 500, args: {cents: order.cents * 2, n: order.items}}
- {id: small, after: order, when: order.cents <= 500}
- {id: thanks, after: small}
- {id: join, after: [big, small]}
""")
    team = jobs(
        db,
        load_plan(file),
        order=lambda ctx: {"cents": 900, "items": 2},
        big=lambda ctx: ctx.args,
        join=lambda ctx: ctx.results,
    )
    run = await team.run("x")
    assert (run.status, run.output) == (
        "done",
        {"join": {"big": {"cents": 1800, "n": 2}, "small": None}},
    )
    file.write_text("- {id: a, aftr: b}")
    with pytest.raises(KingpostError, match=r'plan\.yaml.*Did you mean "after"'):
        load_plan(file)


async def test_a_step_sees_only_those_it_comes_after_and_cannot_change_them(db):
    steps = [
        Step("a"),
        Step("b"),
        Step("c", after="a"),
        Step("d", after=["a", "c"], when=lambda a: a),
    ]
    team = jobs(
        db, steps, a=lambda _: [1], c=lambda x: x.results["a"].clear(), d=lambda x: x.results
    )
    assert (await team.run("x")).results["d"] == {"a": [1], "c": None}


async def test_a_slow_step_holds_up_nothing_else(db):
    done = asyncio.Event()
    steps = [Step("slow"), Step("a"), Step("b", after="a"), Step("c", after="b")]
    team = jobs(db, steps, slow=lambda _: done.wait(), c=lambda _: done.set())
    assert (await team.run("x")).status == "done"


@pytest.mark.parametrize("seed", range(8))
async def test_any_graph_runs_each_step_once_and_in_order(db, seed):
    dice, ran, finished = random.Random(seed), [], set()
    steps = [
        Step(f"s{n}", after=[f"s{m}" for m in range(n) if dice.random() < 0.15]) for n in range(45)
    ]

    async def work(ctx):
        assert set(ctx.results) == set(ctx.step.after) <= finished
        await asyncio.sleep(dice.random() / 200)
        finished.add(ctx.step.id)

    dice.shuffle(steps)
    run = await jobs(db, steps, ran=ran, **{step.id: work for step in steps}).run("x")
    assert (run.status, sorted(ran)) == ("done", sorted(step.id for step in steps))


async def test_a_hard_failure_skips_only_its_dependants_and_retry_does_the_rest(db):
    ran, steps = [], [Step("bad", max_attempts=3), Step("good"), Step("next", after="bad")]
    run = await jobs(db, steps, ran=ran, bad=boom).run("x")
    assert (run.status, run.results, sorted(ran)) == (
        "failed",
        {"good": "good"},
        ["bad"] * 3 + ["good"],
    )
    assert "source is down" in run.reason
    ran.clear()
    team = jobs(db, steps, ran=ran)
    assert ((await team.retry(run.id)).status, ran) == ("done", ["bad", "next"])
    assert (await team.replay(run.id)).status == "done"


async def test_a_soft_failure_is_marked_missing_and_retry_fills_it_in(db):
    ran, steps = [], [Step("extra", soft=True), Step("base"), Step("all", after=["extra", "base"])]
    run = await jobs(db, steps, extra=boom, all=lambda ctx: ctx.results).run("x")
    assert (run.status, run.output["extra"]["status"]) == ("partial", "data missing")
    run = await jobs(db, steps, ran=ran, all=lambda ctx: ctx.results).retry(run.id)
    assert (run.status, run.output["extra"], ran) == ("done", "extra", ["extra", "all"])


async def test_the_failure_path_runs_only_on_failure(db):
    steps = [Step("pay", on_failure="tell", timeout=0.2, max_attempts=1), Step("tell")]
    team = jobs(
        db, steps, pay=lambda ctx: asyncio.sleep(ctx.input, "paid"), tell=lambda x: x.results
    )
    fine, late = await team.run(0), await team.run(60)
    assert (fine.status, fine.output, late.status) == ("done", "paid", "partial")
    assert "0.2 seconds" in late.results["tell"]["pay"]["reason"]


async def test_a_second_fan_out_takes_each_item_as_it_comes(db):
    first_through = asyncio.Event()

    async def double(ctx):
        assert ctx.results == {}
        if ctx.item == 3:
            await first_through.wait()
        return ctx.item * 2

    def add(ctx):
        first_through.set()
        return ctx.item + 1

    steps = [
        Step("list"),
        Step("double", after="list", each="list", when="item != 2"),
        Step("add", after="double", each="double"),
    ]
    team = jobs(db, steps, list=lambda ctx: ctx.input["n"], double=double, add=add)
    assert (await team.run({"n": [1, 2, 3]})).output == [3, None, 7]
    assert (await team.run({"n": []})).output == []
    assert "must give a list" in (await team.run({"n": 5})).reason


@pytest.mark.parametrize(("soft", "status"), [(True, "partial"), (False, "failed")])
async def test_one_bad_item_spares_the_others(db, soft, status):
    steps = [Step("a", each="input", soft=soft), Step("b", after="a", each="a")]
    ran = []
    run = await jobs(db, steps, a=lambda ctx: 6 // ctx.item, b=lambda ctx: ctx.item).run([1, 0, 2])
    assert run.status == status
    run = await jobs(db, steps, ran=ran, a=lambda ctx: 0, b=lambda ctx: ctx.item).retry(run.id)
    assert (run.status, run.output, ran) == ("done", [6, 0, 3], ["a", "b"])


async def test_a_long_chain_keeps_its_checkpoints_small(db):
    steps = [Step(f"s{n}", after=[f"s{n - 1}"] if n else []) for n in range(120)]
    team = jobs(db, steps)
    run = await team.run("x" * 100_000)
    assert run.output == "s119"
    assert max(len(str(saved.state)) for saved in await team.history(run.id)) < 1000


def written(*steps):
    return {
        "steps": [{"id": i, "task": i, "needs": [tag], "after": after} for i, tag, after in steps]
    }


def planned(db, script, plan=None, tools=(), **functions):
    async def work(ctx):
        result = functions.get(ctx.step.id, lambda ctx: ctx.step.id)(ctx)
        return await result if asyncio.iscoroutine(result) else result

    model = ScriptedModel(script)
    workers = [Worker(tag, tags=tag, run=work, tools=tools) for tag in ("read", "write")]
    return Team(workers, model=model, plan=plan, db=db), model


async def test_a_models_bad_plan_goes_back_with_the_errors(db):
    good = written(("a", "read", []), ("b", "write", ["a"]))
    team, model = planned(db, [written(("a", "raed", [])), written(("a", "read", ["a"])), good])
    run = await team.run("goal")
    assert (run.output, (await team.replay(run.id)).output) == ("b", "b")
    assert 'Did you mean "read"' in model.requests[1].messages[-1]["content"]
    assert (await team.run("goal", needs={"read"})).status == "done"
    team, model = planned(db, lambda messages: "no plan")
    assert ((await team.run("goal")).status, len(model.requests)) == ("escalated", 3)


async def test_fixed_and_open_steps_mix(db):
    plan = Plan(
        [
            Step("first", needs="read"),
            Step("dig", after="first", open=True),
            Step("last", after="dig"),
        ]
    )
    part = written(("a", "read", ["first"]), ("b", "write", ["a"]))
    team, _ = planned(
        db, [part], plan, dig=lambda ctx: sorted(ctx.results), last=lambda x: x.results
    )
    run = await team.run("goal")
    assert run.output == (await team.replay(run.id)).output == {"dig": ["dig.a", "first"]}


async def test_a_revised_plan_inherits_the_writes(db, bank):
    async def pay(ctx):
        result = await ctx.call("refund", order_id="A", cents=5)
        return result if ctx.step.id == "again" else boom(ctx)

    plan = Plan([Step("pay", needs="write"), Step("mail", after="pay")], revisions=1)
    team, model = planned(
        db, [written(("again", "write", []))], plan, [bank.refund()], pay=pay, again=pay
    )
    run = await team.run("goal")
    assert (run.status, run.output, len(bank.refunds)) == ("done", {"refunded": 5}, 1)
    assert "source is down" in model.requests[0].messages[-1]["content"]
    assert (await team.replay(run.id)).output == run.output


async def test_revisions_are_bounded(db):
    plan = Plan([Step("a", needs="read")], revisions=2)
    team, model = planned(db, lambda messages: written(("a", "read", [])), plan, a=boom)
    assert ((await team.run("goal")).status, len(model.requests)) == ("failed", 2)


async def test_a_surprise_revises_the_rest_before_it_starts(db):
    plan = Plan([Step("look", needs="read"), Step("ship", after="look")], revisions=1)
    team, _ = planned(
        db, [written(("sorry", "write", ["look"]))], plan, look=lambda x: x.replan("gone")
    )
    assert list((await team.run("goal")).results) == ["look", "sorry"]


async def test_cancelling_stops_every_step_from_another_process(db):
    started, stopped = [], []

    async def forever(ctx):
        started.append(ctx.step.id)
        try:
            await asyncio.Future()
        finally:
            stopped.append(ctx.step.id)

    steps = [Step("a"), Step("b")]
    running = asyncio.create_task(jobs(db, steps, a=forever, b=forever).run("x", id="T"))
    await until(lambda: len(started) == 2)
    other = jobs(db, steps)
    assert ((await other.cancel("T")).status, len(stopped)) == ("cancelled", 2)
    assert (await running).status == "cancelled"
    run = await other.retry("T")
    assert (run.status, len(await kinds(other, run, "result"))) == ("done", 2)


@pytest.mark.parametrize(
    "each", ["input.order_ids", "input['order_ids']", "input.get('order_ids') | list"]
)
async def test_an_item_sees_all_of_the_input_but_its_own_list(db, each):
    model = ScriptedModel(["fine"])
    team = Team([Worker("w", "Check.")], model=model, plan=Plan([Step("a", each=each)]), db=db)
    await team.run({"order_ids": ["first"], "id": "T-1", "order": "oldest"})
    assert '{"id":"T-1","order":"oldest"}' in model.requests[0].messages[-1]["content"]


async def test_an_item_in_code_sees_the_input_but_not_its_list(tmp_path):
    steps = [Step("a", each="input.order['lines']"), Step("b", after="a", each="a")]
    worker = Worker("reader", run=lambda ctx: ctx.input)
    async with Team([worker], plan=Plan(steps), db=tmp_path / "runs.db") as team:
        run = await team.run({"order": {"id": "A1", "lines": [1, 2]}, "currency": "USD"})
    assert run.results["a"] == run.results["b"] == [{"order": {"id": "A1"}, "currency": "USD"}] * 2


async def test_an_item_keeps_the_input_when_its_list_is_found_by_an_index(db):
    input = {"orders": [{"id": "A1", "lines": [1]}]}
    team = jobs(db, [Step("a", each="input.orders[0].lines")], a=lambda ctx: ctx.input)
    assert (await team.run(input)).output == [input]


async def test_a_run_with_nothing_to_do_ends_in_its_checkpoints_too(db):
    team = jobs(db, [Step("a", each="input.orders")])
    run = await team.run({"orders": []})
    assert run.status == (await team.history(run.id))[-1].state["status"] == "done"
