"""A small shop that many tests share: a bank, its tools, and teams of one."""

import asyncio

from kingpost import Team, Worker, tool

ORDER = "ORD123456"


class Bank:
    def __init__(self):
        self.refunds = []
        self.keys = []
        self.undone = []
        self.lookups = 0

    def lookup(self, **options):
        @tool(risk="read", **options)
        async def lookup_order(order_id: str) -> dict:
            """Return an order's status and total."""
            self.lookups += 1
            return {"order_id": order_id, "status": "delivered", "cents": 1200}

        return lookup_order

    def refund(self, then=None, risk="write", **options):
        """`then` is awaited after the money has moved, to make the call go wrong."""

        @tool(risk=risk, **options)
        async def refund(ctx, order_id: str, cents: int) -> dict:
            """Return money to the customer."""
            if not (options.get("idempotent") and ctx.idempotency_key in self.keys):
                self.refunds.append((order_id, cents))
            self.keys.append(ctx.idempotency_key)
            if then is not None:
                await then()
            return {"refunded": cents}

        return refund

    async def undo(self, order_id, result):
        self.undone.append((order_id, result["refunded"]))


def solo(db, run, *tools, **options):
    """A team of one worker in code."""
    return Team([Worker("cashier", run=run, tools=tools)], db=db, **options)


def paying(cents=1200, order_id=ORDER):
    async def pay(ctx):
        return await ctx.call("refund", order_id=order_id, cents=cents)

    return pay


def over_500(cents):
    return cents > 500


def failing(times, error):
    """An awaitable that raises `error` the first `times` it is awaited."""
    left = [times]

    async def fail():
        left[0] -= 1
        if left[0] >= 0:
            raise error

    return fail


async def until(condition):
    """Wait for a condition, which may be async, and return its value."""
    async with asyncio.timeout(60):
        while True:
            value = condition()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            await asyncio.sleep(0.01)


async def kinds(team, run, kind):
    return [event for event in await team.store.runs.events(run.id) if event.kind == kind]
