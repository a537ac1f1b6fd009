"""Mistakes that `mypy --strict` has to find in a user's program. Each is silenced with its code,
and strict mode reports a silencer that is not needed. The file is checked, and never run."""

from decimal import Decimal
from typing import Any, assert_type

from pydantic import BaseModel

from kingpost import Context, Model, Run, Team, Worker, tool


class Order(BaseModel):
    cents: int


@tool(risk="read")
def get_order(order_id: str) -> Order:
    raise NotImplementedError


@tool(risk="read")
async def rate(currency: str) -> Decimal:
    raise NotImplementedError


@tool(risk="write", approval=lambda cents: cents > 500)
async def refund(ctx: Context, order_id: str, cents: int, note: str = "") -> int:
    raise NotImplementedError


@tool(risk="read")
def lines(ctx: Context) -> tuple[Order, ...]:
    raise NotImplementedError


async def work(ctx: Context) -> None:
    assert_type(await ctx.call(refund, order_id="A1", cents=5), int)
    assert_type(await ctx.call(get_order, order_id="A1"), dict[str, Any])
    assert_type(await ctx.call(rate, "EUR"), str)
    assert_type(await ctx.call(lines), list[Any])
    assert_type(await ctx.call("refund", anything=1), Any)

    await ctx.call(refund, order_id="A1", cents="five")  # type: ignore[call-overload]
    await ctx.call(refund, order_id="A1")  # type: ignore[call-overload]
    await ctx.call(refund, order_id="A1", cents=5, notes="")  # type: ignore[call-overload]
    await ctx.call(work)  # type: ignore[call-overload]
    print((await ctx.call(get_order, order_id="A1")).cents)  # type: ignore[attr-defined]


def takes_two(ctx: Context, order_id: str) -> None: ...


def takes_text(ctx: str) -> None: ...


tool(risk="wirte")  # type: ignore[arg-type]
tool(risk="write", idempotant=True)  # type: ignore[call-arg]
tool(risk="read", timeout="5")  # type: ignore[arg-type]

worker = Worker("w", run=work, tools=[get_order, refund], model=Model("m"))
Worker("w", run=lambda ctx: ctx.input, model="m")
Worker("w", run=lambda ctx: ctx.inptu)  # type: ignore[attr-defined]
Worker("w", run=takes_two)  # type: ignore[arg-type]
Worker("w", run=takes_text)  # type: ignore[arg-type]
Worker("w", model=42)  # type: ignore[arg-type]
Worker("w", tools=[work])  # type: ignore[list-item]
Team([worker], model=42)  # type: ignore[arg-type]


async def use(team: Team) -> None:
    assert_type(await team.run("x", user="ann", priority=1), Run)
    await team.run("x", sesion="s")  # type: ignore[call-arg]
    await team.submit("x", priorty=1)  # type: ignore[call-arg]
    await team.submit("x", priority="high")  # type: ignore[arg-type]
    team.run_sync("x", usr="ann")  # type: ignore[call-arg]
    team.stream("x", usr="ann")  # type: ignore[call-arg]
