"""Generated inputs. A seed takes a size, fills the working folder, and returns a `Given`."""

import json
import random
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

from benchmarks import server, watching
from benchmarks.memory_scale import COLOURS, THINGS, note
from benchmarks.wide.teams import BROKEN
from benchmarks.wide.timing import DB, RUN, Given
from kingpost import Task
from kingpost.evals import evaluate
from kingpost.files import write_rows

USER, SUITE = "ana", "suite.jsonl"
SENTENCES = [
    "The {colour} {thing} from order {order} came broken, so please refund it.",
    "Where is my {thing}? Order {order} was due on 2025-03-{day:02}.",
    "I paid ${day}.99 for a {colour} {thing}, and was charged twice.",
    "Can I swap the {thing} for a {colour} one? Write to buyer{day}@example.com.",
    "订单{order}的快递到哪了？已经等了{day}天。",
    "收到的商品有破损，订单号{order}，请退款{day}元。",
]


def order(number):
    return f"ORD{number:06}"


def sentences(count, english=False):
    chance = random.Random(count)
    return [
        chance.choice(SENTENCES[:4] if english else SENTENCES).format(
            colour=chance.choice(COLOURS),
            thing=chance.choice(THINGS),
            order=order(number),
            day=chance.randint(1, 28),
        )
        for number in range(count)
    ]


def asking(input_of):
    """A task for the worker that has a model."""

    async def seed(size):
        return Given(size, {"kind": "model"}, input_of(size))

    return seed


def paging(pages, rows):
    return json.dumps({"next": {"page": 1, "pages": pages, "rows": rows}}).join(("Read on: ", "."))


letter = asking(lambda n: f"Please refund order ORD000001. {' '.join(sentences(n // 20))}"[:n])
many_pages = asking(lambda n: paging(n, 3))
long_page = asking(lambda n: paging(1, n))
speech = asking(lambda n: f"Say {n} words.")


@cache
def planned(kind, cents=100):
    """A task for one of the teams that have a plan."""

    async def seed(size):
        input = {"orders": list(map(order, range(size))), "last": order(size - 1), "cents": cents}
        letters = [f"{order(n)}: {text}" for n, text in enumerate(sentences(size))]
        other = {"fan-out": {"numbers": list(range(size))}, "models": {"orders": letters}}
        input = other.get(kind, input)
        return Given(size, {"kind": kind, "size": str(size)}, input)

    return seed


@cache
def ran(seed, broken=False):
    """The same task, once it has been run. If it waits, `id` is that of its first request."""

    async def then(size):
        given = await seed(size)
        if broken:
            BROKEN.touch()
        async with given.open() as team:
            run = await team.run(given.input, id=RUN)
        BROKEN.unlink(missing_ok=True)
        given.id = run.approvals[0].id if run.approvals else RUN
        return given

    return then


async def tickets(size):
    rows = [{"id": str(n), "order": order(n), "text": t} for n, t in enumerate(sentences(size))]
    write_rows("rows.csv", rows)
    cases = ({"input": row, "expect": {"intent": "refund", "tools": ["pay"]}} for row in rows)
    Path(SUITE).write_text("\n".join(map(json.dumps, cases)))
    return Given(size, input=rows)


async def answered(size):
    given = await tickets(size)
    async with given.open() as team:
        async for _ in team.batch(given.input):
            pass
    return given


async def orphaned(size):
    given = await tickets(size)
    async with given.open() as team:
        for row in given.input:
            await team.services.begin(team.services.record_for(Task(row)), hold=False)
    return given


async def unshadowed(size):
    given = await answered(size)
    given.settings = {"kind": "rollout"}
    return given


async def evaluated(size):
    given = await tickets(size)
    async with given.open() as team:
        given.input = [(await evaluate(team, SUITE)).id for _ in range(2)]
    return given


async def mixed_runs(size):
    """A day's runs, of every status."""
    with redirect_stdout(StringIO()):
        await server.fill(Path(DB), size)
    return Given(size)


async def old_runs(size):
    """Sixty days' runs, with their checkpoints. One is the user's."""
    async with watching.build(Path(DB)) as team:
        async for _ in team.batch(map(order, range(watching.SEEDS))):
            pass
    watching.fill(Path(DB), size // watching.SEEDS - 1)
    async with team:
        await team.run("B1", user=USER)
    return Given(size)


async def notes(size):
    return Given(size, input=[note("A", number) for number in range(size)])


async def memories(size):
    given = await notes(size)
    async with given.open() as team:
        given.id = (await team.memory.remember_many(given.input, user=USER))[0]
        await team.memory.index(USER)
    return given


async def documents(size):
    Path("policy").mkdir()
    said = sentences(10 * size, english=True)
    for n in range(size):
        text = " ".join(said[10 * n : 10 * n + 10])
        Path(f"policy/{n}.md").write_text(f"# Case {n}\n\n{text}\n")
    return Given(size)


async def knowledge(size):
    given = await documents(size)
    async with given.open() as team:
        await team.memory.knowledge.add("policy", "policy")
        await team.memory.knowledge.search("first")
    return given


def _orders(size):
    about = {"amount": 39.9, "currency": "USD", "status": "delivered", "days_since_delivery": 3}
    write_rows(
        "orders.csv", ({"order_id": order(n), "customer_id": USER, **about} for n in range(size))
    )
    return {"orders": "orders.csv"}


async def desk(size):
    rows = [{"id": str(n), "customer_id": USER, "text": t} for n, t in enumerate(sentences(size))]
    write_rows("rows.csv", rows)
    given = Given(size, _orders(size), rows, "desk")
    async with given.open() as team:
        await team.services.ready()  # which learns from the examples once, and keeps the result
    return given


async def support(size):
    return Given(size, _orders(size), f"Where is order {order(size // 2)}?", "support")


async def invoices(size):
    Path("bills").mkdir()
    items = "Paper, A4    2    $5.00    $10.00\n" * 20
    for n in range(size):
        net = 100 * (n + 1)
        sums = f"Subtotal ${net:,}.00\nTax ${net // 10:,}.00\nTotal ${net + net // 10:,}.00"
        Path(f"bills/{n}.txt").write_text(f"Seller {n % 50}\nInvoice no. {n}\n{items}{sums}")
    return Given(size, {"folder": "bills"}, "Put these in one table", "invoices")


async def operations(size):
    chance, ours = random.Random(0), {"price": 100, "cost": 50, "daily_sales": 10}
    products = ({"sku": f"P{n}", "stock": chance.randint(1, 500), **ours} for n in range(size))
    prices = (
        {"date": f"2025-03-{day:02}", "sku": f"P{n}", "price": chance.randint(95, 105)}
        for n in range(size)
        for day in range(4, 11)
    )
    write_rows("products.csv", products)
    write_rows("prices.csv", prices)
    files = {"products": "products.csv", "prices": "prices.csv"}
    return Given(size, files, {"day": "2025-03-10"}, "operations")


async def competitors(size):
    chance = random.Random(size)
    listings = (
        {"competitor": f"Shop {n % 9}", "id": n, "price": chance.randint(20, 200)}
        | {"title": f"{chance.choice(COLOURS)} {THINGS[n % 2]} {n}", "currency": "USD"}
        for n in range(size)
    )
    write_rows("listings.csv", listings)
    return Given(size, {"source": "listings.csv"}, "kettle", "competitors")
