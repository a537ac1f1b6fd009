import asyncio

import pytest

from kingpost import Budget, Model, Plan, Step, Team, Worker
from kingpost.core.chat import Reply, Usage
from kingpost.testing import ScriptedModel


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
