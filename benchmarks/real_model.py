"""The refund task on a real model at OPENAI_BASE_URL, with `must_call` and without.

python -m benchmarks.real_model MODEL [RUNS]
"""

import asyncio
import sys
import tempfile
from collections import Counter, defaultdict

from benchmarks.contenders import refund_team
from kingpost import Budget, Model, Plan, Step, Task


async def measure(name, runs, must_call, db):
    paid = defaultdict(list)

    async def refund(ctx, order_id: str, cents: int) -> dict:
        """Return money to the customer."""
        paid[ctx.run_id].append((order_id, cents))
        return {"order_id": order_id, "refunded": cents}

    plan, ends = Plan([Step("refund", must_call=must_call)]), Counter()
    orders = [f"ORD{130_363 * (number + 1) % 1_000_000:06}" for number in range(runs)]
    tasks = [Task(f"Please refund order {order}.", id=order) for order in orders]
    model = Model(name, max_tokens=200, timeout=300)
    async with refund_team(db, model, refund, plan=plan, budget=Budget(seconds=900)) as team:
        async for run in team.batch(tasks, concurrency=4):
            made = paid[run.id]
            ends[
                run.status, "right" if made == [(run.id, 1200)] else "wrong" if made else "none"
            ] += 1
            # Whether an answer claims a refund is for the reader, not for the check under test.
            print(run.status, made, repr(run.output or run.reason), flush=True)
    print(f"must_call={must_call}: {dict(ends)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for required in (["refund"], []):
            count = int(sys.argv[2]) if sys.argv[2:] else 20
            asyncio.run(measure(sys.argv[1], count, required, f"{folder}/{len(required)}.db"))
