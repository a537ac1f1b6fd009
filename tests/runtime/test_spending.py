import asyncio

import pytest
from aiohttp import web
from langchain_openai import ChatOpenAI

from kingpost import Budget, Model, Plan, Step, Team, Worker
from kingpost.cli import main
from kingpost.core.chat import Reply, Usage
from kingpost.testing import ScriptedModel
from tests.provider import Provider, error, text


def spender(tokens=300):
    async def reply(messages):
        await asyncio.sleep(0.01)
        return Reply("Fine.", usage=Usage(tokens - 50, 50))

    return ScriptedModel(reply)


@pytest.mark.parametrize("limit", [700, 2500, 4000, 100_000])
async def test_twenty_parallel_workers_never_pass_one_budget(db, limit):
    model = spender(150)
    workers = [Worker(f"w{n}", tags=f"t{n}") for n in range(20)]
    plan = Plan([Step(f"s{n}", needs=f"t{n}") for n in range(20)])
    run = await Team(workers, model=model, plan=plan, db=db, budget=Budget(tokens=limit)).run("x")
    assert run.usage.tokens == 150 * len(model.requests) <= limit
    assert run.usage.tokens >= min(limit - 500, 3000), "what was reserved and not used comes back"
    assert run.status == ("done" if len(run.results) == 20 else "escalated")


@pytest.mark.parametrize("per", ["user", "session", "worker"])
async def test_a_budget_outlives_the_process(db, per):
    async def ask(who):
        async with Team(
            [Worker("w")], model=spender(), db=db, budget=Budget(tokens=700, per=per)
        ) as t:
            return (await t.run("x", user=who, session=who)).status

    assert [await ask("ann") for _ in range(3)] == ["done", "done", "escalated"]
    assert await ask("bob") == ("escalated" if per == "worker" else "done")


async def test_past_a_money_budget_a_cheaper_model_takes_over(db):
    dear, cheap = spender(), spender()
    model = Model(dear, price=(1000, 1000), cheaper=Model(cheap, price=(1, 1)))
    run = await Team([Worker("w")], model=model, db=db, budget=Budget(money=0.01)).run("x")
    assert (run.status, len(dear.requests), run.usage.cost) == ("done", 0, pytest.approx(0.0003))


async def test_a_money_budget_needs_a_price(db):
    run = await Team([Worker("w")], model=spender(), db=db, budget=Budget(money=1)).run("x")
    assert run.status == "escalated" and "price" in run.reason


def chain(steps):
    return Plan([Step(f"s{n}", after=[f"s{n - 1}"] if n else []) for n in range(steps)])


def cap_of(body):
    [cap] = [body[name] for name in body if name.startswith("max_")]
    return cap


@pytest.mark.parametrize("empty_every", [1, 2, 3])
async def test_a_billed_reply_that_is_no_use_is_counted(db, empty_every, monkeypatch):
    monkeypatch.setattr("kingpost.models.endpoint._FIRST_BACKOFF", 0.005)

    def answer(body):
        if len(provider.requests) % empty_every:
            return text("Fine.", usage=(20, cap_of(body)))
        usage = {"prompt_tokens": 20, "completion_tokens": cap_of(body)}
        return web.json_response({"choices": [], "usage": usage})

    async with Provider(answer) as provider:
        model, budget = Model("m", provider.url, max_tokens=300), Budget(tokens=1400)
        async with Team([Worker("w")], model=model, plan=chain(9), budget=budget, db=db) as team:
            run = await team.run("x")
    billed = sum(20 + cap_of(body) for body in provider.requests)
    assert run.status == "escalated" and 1000 < billed == run.usage.tokens <= 1400


@pytest.mark.parametrize(
    "build",
    [
        lambda url: Model("m", url, options={"max_tokens": 8000}),
        lambda url: Model("m", url, options={"max_completion_tokens": 8000}),
        lambda url: ChatOpenAI(base_url=url, api_key="k", extra_body={"max_tokens": 8000}),
    ],
)
async def test_a_cap_given_elsewhere_stays_inside_the_budget(db, build):
    async with Provider(lambda body: text("Fine.", usage=(20, cap_of(body)))) as provider:
        model, budget = build(provider.url), Budget(tokens=10_000)
        async with Team([Worker("w")], model=model, plan=chain(3), budget=budget, db=db) as team:
            run = await team.run("x")
    assert cap_of(provider.requests[0]) == 8000 and run.usage.tokens <= 10_000


@pytest.mark.parametrize(
    ("budget", "thinks", "requests"),
    [(10_000, 6000, 1), (100_000, 40_000, 2), (10**7, 100_000, 1)],
)
async def test_a_budget_with_room_lets_a_model_reason_at_length(db, budget, thinks, requests):
    def answer(body):
        if (cap := body.get("max_tokens", thinks)) < thinks:
            return text("", finish="length", usage=(20, cap))
        return text("Fine.", usage=(20, thinks))

    async with Provider(answer) as provider:
        model = Model("m", provider.url)
        async with Team([Worker("w")], model=model, budget=Budget(tokens=budget), db=db) as team:
            run = await team.run("x")
    assert (run.output, run.usage.model_calls) == ("Fine.", requests)


async def test_a_budgets_cap_that_is_more_than_the_model_can_write_is_left_out(db):
    refusal = error(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")
    async with Provider(lambda body: refusal if "max_tokens" in body else "Fine.") as provider:
        model = Model("m", provider.url)
        async with Team([Worker("w")], model=model, budget=Budget(tokens=50_000), db=db) as team:
            assert (await team.run("x")).output == "Fine."


@pytest.mark.parametrize(
    ("own", "bounds"), [(Budget(money=5), (2, 9)), (Budget(tool_calls=30), (30, 9)), (None, (2, 9))]
)
def test_a_workers_budget_lifts_only_the_bounds_that_it_states(db, own, bounds):
    worker = Worker("w", run=lambda ctx: 1, budget=own)
    team = Team([worker], db=db, budget=[Budget(tool_calls=2), Budget(seconds=9, tool_calls=4)])
    budget = team.spec.step_budget(worker)
    assert (budget.tool_calls, budget.seconds) == bounds


async def test_a_cost_that_leaves_a_model_out_says_so(db, capsys):
    workers = [Worker("a", tags="a", model=Model(spender(), price=(1, 1))), Worker("b", tags="b")]
    plan = Plan([Step("a", needs="a"), Step("b", needs="b")])
    async with Team(workers, model=spender(), plan=plan, db=db) as team:
        run = await team.run("x", id="r")
    assert run.usage.unpriced and run.usage.cost == pytest.approx(0.0003)
    for command in (["show", "r"], ["stats"]):
        assert await asyncio.to_thread(main, [*command, "--db", str(db)]) == 0
        assert "unpriced" in capsys.readouterr().out
