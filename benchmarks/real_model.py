"""The refund task on a real model at OPENAI_BASE_URL, with `must_call` and without.

python -m benchmarks.real_model MODEL [RUNS]
"""

import asyncio
import sys
import tempfile
from collections import Counter

from benchmarks.contenders import refund_team
from kingpost import Budget, Model, Plan, Step


async def measure(name, runs, must_call, db):
    paid = []

    async def refund(order_id: str, cents: int) -> dict:
        """Return money to the customer."""
        paid.append((order_id, cents))
        return {"order_id": order_id, "refunded": cents}

    plan, ends = Plan([Step("refund", must_call=must_call)]), Counter()
    model = Model(name, max_tokens=200)
    async with refund_team(db, model, refund, plan=plan, budget=Budget(seconds=600)) as team:
        for number in range(runs):
            order = f"ORD{104_729 * (number + 1) % 1_000_000:06}"
            paid.clear()
            run = await team.run(f"Please refund order {order}.")
            money = (
                "right refund" if paid == [(order, 1200)] else "wrong refund" if paid else "none"
            )
            ends[run.status, money] += 1
            # Whether an answer claims a refund is for the reader, not for the check under test.
            print(run.status, paid, repr(run.output or run.reason), flush=True)
    print(f"must_call={must_call}: {dict(ends)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for required in (["refund"], []):
            count = int(sys.argv[2]) if sys.argv[2:] else 20
            asyncio.run(measure(sys.argv[1], count, required, f"{folder}/runs.db"))
