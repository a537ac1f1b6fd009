"""A team for the graph tests: it holds the goods unattended, and pays once a person agrees."""

import asyncio
import json
from pathlib import Path

from kingpost import Context, Plan, Step, Team, Worker, tool
from kingpost.evals.rollout import Rollout


class Books:
    """The writes that were really made, in a file so that another process can read them."""

    def __init__(self, folder):
        self.file = Path(folder) / "books.jsonl"

    def enter(self, *entry):
        with self.file.open("a") as file:
            file.write(json.dumps(entry) + "\n")

    def of(self, order):
        lines = self.file.read_text().splitlines() if self.file.exists() else []
        return [what for name, what in map(json.loads, lines) if name == order]


def build(folder, model=None, after_hold=None, cents=5, cashier="cashier", **options):
    books = Books(folder)

    @tool(risk="write")
    def hold(order: str) -> str:
        """Set the goods aside."""
        books.enter(order, "hold")
        return "held"

    @tool(risk="irreversible", simulate=lambda cents: cents)
    def pay(order: str, cents: int) -> int:
        """Pay the customer."""
        books.enter(order, cents)
        return cents

    async def reserve(ctx: Context):
        held = await ctx.call(hold, order=ctx.input)
        if ctx.input.startswith("slow"):
            books.enter(ctx.input, "in")
            await asyncio.sleep(0.4)
            books.enter(ctx.input, "out")
            return held
        if ctx.input.startswith("overnight"):
            await ctx.sleep(0.5)
        if ctx.input.startswith("parcel"):
            books.enter(ctx.input, await ctx.wait_for("parcel"))
        if after_hold:
            await after_hold()
        if ctx.input.startswith("broken"):
            raise ValueError("The warehouse is on fire.")
        if ctx.input.startswith("chatty"):
            return await ctx.generate("Greet the customer.")
        return await ctx.ask("Which shelves?") if ctx.input.startswith("vague") else held

    async def settle(ctx: Context):
        amounts = [5, 7] if ctx.input.startswith(("both", "twice")) else [cents]
        calls = (ctx.call(pay, order=ctx.input, cents=cents) for cents in amounts)
        if ctx.input.startswith("both"):
            paid = await asyncio.gather(*calls, return_exceptions=True)
            return [cents for cents in paid if isinstance(cents, int)]
        return {"paid": sum([await call for call in calls]), "user": ctx.user}

    workers = [
        Worker("clerk", tags={"stock"}, tools=[hold], run=reserve),
        Worker(cashier, tags={"money"}, tools=[pay], run=settle),
    ]
    steps = [
        Step("reserve", "Hold it.", needs={"stock"}),
        Step("settle", "Pay it.", needs={"money"}, after=["reserve"]),
    ]
    return Team(
        workers, model, Plan(steps), Path(folder) / "runs.db", **{"name": "shop", **options}
    )


TEAMS = {
    "shop": build,
    "strict": lambda folder: build(folder, name="strict", max_running=2, approval_timeout=0.5),
    "rollout": lambda folder: Rollout(
        build(folder, name="rollout"), build(folder, name="rollout", cents=9, cashier="teller")
    ),
}
