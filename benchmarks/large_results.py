"""CPU for a model's whole run in which a tool returns 5 MB, and the checks read it.

    python -m benchmarks.large_results [SHAPE...] [--seed N] [--rounds 3]

A scripted model exports the orders, looks one up, refunds it, and answers with figures from far
into the export. `true` quotes one order and `listing` 25. `invented` first tries a refund and an
answer with figures that stand nowhere. It exits with 1 if a verdict is wrong.
"""

import argparse
import asyncio
import csv
import io
import json
import random
import sys
import tempfile
import time
from datetime import date, timedelta
from statistics import median

from kingpost import Team, Worker, tool
from kingpost.testing import ScriptedModel, call

BYTES = 5_000_000
ENGLISH = "{name} placed {order_id} on {placed}, and it came to ${total:,.2f}."
CHINESE = "订单{order_id}于{day.year}年{day.month}月{day.day}日下单，合计{total:.2f}元。"


def orders(count, chance):
    return [
        {
            "order_id": f"ORD{number:06}",
            "name": chance.choice(["Ann Lee", "José Ruiz", "Wei Chen", "Sam O'Neil"]),
            "total": chance.randrange(500, 90_000) / 100,
            "placed": str(date(2024, 1, 1) + timedelta(chance.randrange(700))),
            "status": chance.choice(["paid", "shipped", "delivered"]),
        }
        for number in chance.sample(range(900_000), count)
    ]


def told(form, order):
    return form.format(**order, day=date.fromisoformat(order["placed"]))


def as_csv(rows):
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def tree(rows):
    if len(rows) <= 3:
        return {"orders": rows}
    half = len(rows) // 2
    return {"region": {"north": tree(rows[:half]), "south": tree(rows[half:])}}


def numbers(rows):
    prices = [round(row["total"] + n * 0.37, 2) for row in rows for n in range(200)]
    return {"prices": prices, "orders": rows}


SHAPES = {
    "records": lambda rows: rows,
    "keyed": lambda rows: {row["order_id"]: row for row in rows},
    "pages": lambda rows: [{"orders": rows[at : at + 150]} for at in range(0, len(rows), 150)],
    "nested": tree,
    "numbers": numbers,
    "json": json.dumps,
    "csv": as_csv,
    "text": lambda rows: " ".join(f"{told(ENGLISH, row)} We left it at the door." for row in rows),
    "chinese": lambda rows: "".join(f"{told(CHINESE, row)}客户要求（尽快）送到。" for row in rows),
}


def export_of(shape, chance):
    """The orders, and 5 MB of them in that shape."""
    sample = json.dumps(SHAPES[shape](orders(600, chance)), ensure_ascii=False, separators=",:")
    rows = orders(600 * BYTES // len(sample.encode()), chance)
    return rows, SHAPES[shape](rows)


def scripts(rows, form, chance):
    """The order to refund, and for each case the model's replies."""
    own, *quoted = chance.sample(rows, 26)
    made_up = {**own, "order_id": "ORD999999", "total": 7_654.32, "placed": "2031-03-03"}
    reads = [call("export"), call("lookup", order_id=own["order_id"])]
    right, wrong = (
        call("refund", order_id=own["order_id"], amount=o["total"]) for o in (own, made_up)
    )
    true = told(form, quoted[0])
    return own, {
        "true": [*reads, right, true],
        "invented": [*reads, wrong, right, told(form, made_up), true],
        "listing": [*reads, right, "\n".join(told(form, order) for order in quoted)],
    }


async def timed(result, own, replies):
    """Seconds of CPU, or None if the run did not end with the true refund and the last answer."""
    paid = []

    @tool(risk="read")
    async def export() -> object:
        """Return all orders."""
        return result

    @tool(risk="read")
    async def lookup(order_id: str) -> dict:
        """Return an order."""
        return own

    @tool(risk="write")
    async def refund(order_id: str, amount: float) -> str:
        """Return money to the customer."""
        paid.append(amount)
        return "ok"

    clerk = Worker("clerk", "Help with orders.", tools=[export, lookup, refund])
    with tempfile.TemporaryDirectory() as folder:
        async with Team([clerk], ScriptedModel(["Hello.", *replies]), db=f"{folder}/r.db") as team:
            await team.run("Hello.")
            started = time.process_time()
            run = await team.run(f"Refund {own['order_id']}, and tell me of the other orders.")
            spent = time.process_time() - started
    return (
        spent if (run.status, run.output, paid) == ("done", replies[-1], [own["total"]]) else None
    )


async def main(shapes, seed, rounds):
    print("| Shape | true | invented | listing |\n|---|---|---|---|")
    right = True
    for shape in shapes:
        chance, cells = random.Random(seed), []
        rows, result = export_of(shape, chance)
        own, cases = scripts(rows, CHINESE if shape == "chinese" else ENGLISH, chance)
        for replies in cases.values():
            times = [await timed(result, own, replies) for _ in range(rounds)]
            cells.append("wrong" if None in times else f"{median(times):.2f} s")
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)
        right &= "wrong" not in cells
    return right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.shapes) - SHAPES.keys():
        parser.error(f"There is no shape {', '.join(unknown)}. Choose from {', '.join(SHAPES)}.")
    sys.exit(not asyncio.run(main(args.shapes or SHAPES, args.seed, args.rounds)))
