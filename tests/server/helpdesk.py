"""A small desk with a typed result, which needs no model and no files."""

from typing import Literal

from pydantic import BaseModel

from kingpost import Escalate, Plan, Rejected, Step, Team, ToolError, Worker, tool

TOTAL = 803.0


class Closing(BaseModel):
    category: Literal["quality", "logistics", "other"]
    state: Literal["open", "answered", "refunded"] = "open"
    severity: Literal["low", "medium", "high"]
    reply: str
    order_id: str
    refunded: float
    needs_human: bool
    reason: str = ""


def helpdesk(bank, **options):
    """A ticket's "do" is "refund", "hand over" or "escalate"."""

    def within_the_order(ctx, amount):
        total = ctx.results["find"]["total"]
        return f"At most {total:.2f} can be refunded." if amount > total else None

    @tool(
        risk="write",
        require=within_the_order,
        approval=lambda amount: amount > 500 and "It is over 500. The sender is not proven.",
    )
    async def refund(order_id: str, amount: float) -> dict:
        """Return money to the customer."""
        if order_id == "A-closed":
            raise ToolError("The card is closed.")
        bank.refunds.append((order_id, amount))
        return {"receipt": f"R{len(bank.refunds)}"}

    async def find(ctx):
        order = ctx.input.get("order", f"A-{ctx.input['id']}")
        about = {"currency": "USD", "severity": "medium"}
        return {"order_id": order, "total": TOTAL} | {
            k: ctx.input.get(k, v) for k, v in about.items()
        }

    async def answer(ctx) -> Closing:
        found, do, refunded = ctx.results["find"], ctx.input["do"], 0
        if do == "escalate":
            raise Escalate("The ticket cannot be read.")
        if do == "refund":
            try:
                await ctx.call(refund, order_id=found["order_id"], amount=TOTAL)
                refunded = TOTAL
            except (Rejected, ToolError):
                pass
        return Closing(
            category="other",
            severity=found["severity"],
            reply="A colleague will write.",
            order_id=found["order_id"],
            refunded=refunded,
            needs_human=not refunded,
            reason="It is vague.",
        )

    workers = [
        Worker("clerk", tags={"find"}, run=find),
        Worker("cashier", tags={"answer"}, tools=[refund], run=answer),
    ]
    steps = [Step("find", needs={"find"}), Step("answer", needs={"answer"}, after=["find"])]
    return Team(workers, plan=Plan(steps), name="helpdesk", **options)


def ticket(id, do="hand over", **more):
    return {"id": id, "do": do, "text": "Two of the mugs were cracked.", **more}
