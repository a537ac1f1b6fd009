"""The teams that are timed. The command loads this file too, so it imports little."""

from pathlib import Path

from benchmarks.contenders import INSTRUCTIONS, lookup_order, refund
from kingpost import Budget, Escalate, Plan, Step, Team, Worker, tool

BROKEN = Path("broken")
"""While this file exists, the cashier escalates the last order."""
ROOMY = Budget(tool_calls=100_000, seconds=3600)


async def read_page(page: int, pages: int, rows: int) -> dict:
    """Return a page of orders, and the arguments for the next."""
    numbers = range(page * rows, (page + 1) * rows)
    return {
        "next": {"page": page + 1, "pages": pages, "rows": rows} if page < pages else None,
        "orders": [{"id": f"A{n:07}", "cents": n * 37 % 9973, "item": "杯子 mug"} for n in numbers],
    }


async def take_back(order: str) -> None:
    pass


@tool(risk="write", approval=lambda cents: cents > 50_000, undo=take_back)
async def pay(order: str, cents: int) -> int:
    """Return money to the customer."""
    return cents


async def add_one(ctx):
    return 1 + sum(ctx.results.values())


async def double(ctx):
    return 2 * ctx.item


async def pay_one(ctx):
    if ctx.item == ctx.input["last"] and BROKEN.exists():
        raise Escalate("The bank does not know this order.")
    return await ctx.call(pay, order=ctx.item, cents=ctx.input["cents"])


async def pay_each(ctx):
    return sum([await ctx.call(pay, order=order, cents=1) for order in ctx.input["orders"]])


async def answer(ctx):
    await ctx.call(pay, order=ctx.input["order"], cents=1200)
    return {"intent": "refund", "reply": f"We have refunded {ctx.input['order']}."}


def build(kind="tickets", size="1"):
    size = int(size)
    if kind in ("model", "models"):
        tools = [tool(risk="read")(lookup_order), tool(risk="write")(refund)]
        clerk = Worker("clerk", INSTRUCTIONS, tools=[*tools, tool(risk="read")(read_page)])
        plan = Plan([Step("main", "Refund it.", each="input.orders")]) if kind == "models" else None
        return Team([clerk], model="m", plan=plan, budget=ROOMY)
    if kind == "crowd":
        crowd = [Worker(f"w{n}", tags={f"t{n}"}, run=add_one) for n in range(size)]
        return Team(crowd, plan=Plan([Step("main")]))
    if kind == "rollout":
        from kingpost.evals.rollout import Rollout

        new = Team(
            [Worker("cashier", tools=[pay], run=answer)], plan=Plan([Step("main")]), version="2"
        )
        return Rollout(build(), new)
    ids = [f"s{n}" for n in range(size)]
    run, steps = {
        "chain": lambda: (add_one, [Step(id, after=ids[n - 1 : n]) for n, id in enumerate(ids)]),
        "join": lambda: (add_one, [*map(Step, ids), Step("join", after=ids)]),
        "fan-out": lambda: (double, [Step("main", each="input.numbers")]),
        "refunds": lambda: (pay_one, [Step("main", each="input.orders")]),
        "writes": lambda: (pay_each, [Step("main")]),
        "tickets": lambda: (answer, [Step("main")]),
    }[kind]()
    return Team([Worker("cashier", tools=[pay], run=run)], plan=Plan(steps), budget=ROOMY)
