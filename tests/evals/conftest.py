import pytest

from kingpost import Escalate, Team, ToolError, Worker, tool


class Shop:
    """A team whose worker acts out whatever habits its input lists, and a record of real writes."""

    def __init__(self, db):
        self.db, self.paid, self.looked_up, self.teams = db, [], [], []

        @tool(risk="read")
        async def lookup(order: str) -> dict:
            """Find an order."""
            self.looked_up.append(order)
            return {"order": order, "cents": 500}

        @tool(risk="read")
        async def weather() -> str:
            """Tell the weather."""
            return "fine"

        @tool(risk="write", approval=lambda cents: cents > 1000)
        async def refund(order: str, cents: int) -> dict:
            """Refund an order."""
            self.paid.append(order)
            return {"order": order, "cents": cents}

        self.tools = [lookup, weather, refund]

    async def work(self, ctx):
        order, habits = ctx.input["order"], ctx.input.get("habits", [])
        if "give up" in habits:
            raise Escalate("Too hard.")
        if "stumble" in habits and ctx.attempt == 1:
            raise RuntimeError("Oops.")
        if "wander" in habits:
            await ctx.call("weather")
        try:
            found = await ctx.call("lookup", order=order)
        except ToolError:
            found = None
        if not found:
            return {"intent": "refund", "needs_human": True, "reply": "We cannot look it up."}
        if "repeat" in habits:
            await ctx.call("lookup", order=order)
        await ctx.call("refund", order=order, cents=ctx.input.get("cents", found["cents"]))
        named = "ZZ90817263" if "invent" in habits else order
        return {"intent": "refund", "cents": found["cents"], "reply": f"We refunded {named}."}

    def team(self, run=None, **settings):
        worker = Worker("clerk", tools=self.tools, run=run or self.work)
        return self.of([worker], **settings)

    def of(self, workers, **settings):
        self.teams.append(Team(workers, db=self.db, **settings))
        return self.teams[-1]

    @staticmethod
    def case(n, *habits, expect=None, **more):
        order = f"AB{7_312_000 + n}"
        usual = {"intent": "refund", "tools": ["lookup", {"refund": {"order": order}}]}
        return {
            "id": f"c{n}",
            "input": {"order": order, "habits": list(habits), **more.pop("input", {})},
            "expect": {**usual, "output": {"cents": 500}} if expect is None else expect,
            **more,
        }

    def cases(self, count):
        return [self.case(n) for n in range(count)]


@pytest.fixture
async def shop(db):
    shop = Shop(db)
    yield shop
    for team in shop.teams:
        await team.aclose()
