"""What a conversation costs, and whether it keeps its order.

python -m benchmarks.chat length [--turns 1000]
python -m benchmarks.chat order [--messages 50]
python -m benchmarks.chat real --model NAME --base-url URL [--language zh]
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from itertools import pairwise
from statistics import median
from typing import Any

from kingpost import Model, Team, Worker, tool
from kingpost.core.events import CheckFailed
from kingpost.core.jsonish import dumps
from kingpost.testing import ScriptedModel, call

INSTRUCTIONS = (
    "You answer the customers of a small kitchen shop. Look an order up before you speak."
)
COMPARED = 27
"""Turns around the 10th and the last whose CPU is compared: one round from fold to fold."""


@tool(risk="read")
async def lookup_order(order_id: str) -> dict[str, Any]:
    """Return an order's status and total."""
    return {"order_id": order_id, "status": "shipped", "total": f"{order_id[-3:]}.50"}


def clerk(messages: list[dict[str, Any]]) -> Any:
    last = messages[-1]
    if last["role"] == "tool":
        id = last["content"].split('"')[3]
        return f"Order {id} is on its way, and its total is ${id[-3:]}.50."
    if last["content"].endswith("?"):
        return call("lookup_order", order_id=last["content"].split()[-1][:-1])
    return "You are welcome. Tell me if there is anything else that I can do."


async def length(db: str, turns: int) -> None:
    """Every other turn looks an order up. Short sessions are timed in turn with the long one."""
    model = ScriptedModel(clerk)
    prompts, early, late = list[str](), list[float](), list[float]()
    async with Team([Worker("clerk", INSTRUCTIONS, tools=[lookup_order])], model, db=db) as team:

        async def turn(who: str, n: int) -> float:
            text = "Thank you, that helps." if n % 2 else f"Where is order A{n:04}{100 + n % 900}?"
            model.requests.clear()
            began = time.process_time()
            run = await team.run(text, user=who, session="s")
            assert run.status == "done", run.reason
            return time.process_time() - began

        for n in range(turns):
            spent = await turn("long", n)
            prompts += [dumps(request.messages)[:-1] for request in model.requests]
            if n >= turns - COMPARED:
                late.append(spent)
                early.append([await turn(f"short{n}", k) for k in range(n - 9, n + 1)][-1])
    for name, some in (("first 20 turns", prompts[:30]), ("all turns", prompts)):
        same = sum(len(os.path.commonprefix(pair)) for pair in pairwise(some))  # noqa: RUF071
        print(
            f"{name}: {same / sum(map(len, some)):.1%} of prompt bytes repeat the last one's start"
        )
    ratio = sum(late) / sum(early)
    print(f"CPU: turn 10 {median(early) * 1e3:.1f} ms, turn {turns:,} {median(late) * 1e3:.1f} ms")
    print(f"ratio of means: {ratio:.2f}")


async def echo(ctx: Any) -> str:
    await asyncio.sleep(0.03)
    before = (await ctx.recall("last")).get("turns", [{"content": ""}])[-1]["content"]
    return f"{ctx.input} after {before.partition(' ')[0]}"


def echoing(db: str) -> Team:
    return Team([Worker("echo", run=echo)], db=db)


async def send(db: str, name: str, count: int) -> None:
    async with echoing(db) as team:
        await team.run("warm")
        print("ready", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        await asyncio.gather(*(team.run(f"{name}{n}", session="s") for n in range(count)))


async def order(db: str, count: int) -> None:
    """Two processes send at once. Once all is accepted, the one with the next turn is killed."""
    senders = {}
    for name in "ab":
        words = "-m", "benchmarks.chat", "send", "--db", db, "--name", name
        senders[name] = await asyncio.create_subprocess_exec(
            sys.executable, *words, "--messages", str(count // 2), stdin=-1, stdout=-1
        )
    for sender in senders.values():
        await sender.stdout.readline()
    for sender in senders.values():
        sender.stdin.write(b"\n")
    async with echoing(db) as team:

        async def said(role: str) -> list[str]:
            return [m["content"] for m in await team.transcript("s") if m["role"] == role]

        while len(accepted := await said("user")) < count:
            await asyncio.sleep(0.01)
        answered = len(await said("assistant"))
        assert answered < count, "Everything was answered before the kill."
        senders[accepted[answered][0]].kill()
        for sender in senders.values():
            await sender.wait()
        await team.recover()  # for those of its messages that nobody came after
        wanted = [f"{now} after {before}" for before, now in pairwise(["", *accepted])]
        right = sum(a == b for a, b in zip(await said("assistant"), wanted, strict=True))
    print(f"{len(accepted)} accepted, {right} answered in that order; killed after {answered}")


CONVERSATIONS = {
    "en": (
        "You are a kitchen shop's support agent, and act by calling tools. Call get_order before "
        "you speak of an order. If an item is damaged, ask the customer to confirm a refund. "
        "When they confirm, call refund.",
        "Hello, what is the status of order A1001?",
        "How much did it cost?",
        "The mug arrived cracked. Can it be refunded?",
        "Yes, I confirm. Refund order A1001 in full now.",
        "Did that go through?",
    ),
    "zh": (
        "你是厨具店的客服，通过调用工具办事。谈到订单前先调用 get_order。"
        "商品损坏时，先请客户确认是否退款；客户确认后，调用 refund。请用中文回答。",
        "你好，订单 A1001 现在是什么状态？",
        "这个订单多少钱？",
        "杯子收到时是裂的，可以退款吗？",
        "是的，我确认。请现在给订单 A1001 全额退款。",
        "退款成功了吗？",
    ),
}


async def real(db: str, model: Model, language: str) -> None:
    """Print five turns with a real model: what it said, what it wrote and which checks failed."""

    @tool(risk="read")
    async def get_order(order_id: str) -> dict[str, Any]:
        """Return an order's status and total."""
        return {"order_id": order_id, "status": "delivered", "item": "mug", "total": 79.5}

    @tool(risk="write")
    async def refund(order_id: str, amount: float) -> dict[str, Any]:
        """Return money to the customer."""
        return {"refunded": amount}

    instructions, *messages = CONVERSATIONS[language]
    async with Team(
        [Worker("agent", instructions, tools=[get_order, refund])], model, db=db
    ) as team:
        for text in messages:
            run = await team.run(text, user="ana", session="s")
            print(f"> {text}\n{run.status}: {run.output or run.reason}")
            for event in await team.store.runs.events(run.id):
                if isinstance(event, CheckFailed):
                    print(f"  sent back: {event.problems}")
            print(f"  writes: {[(e.tool, e.args) for e in run.effects]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["length", "order", "real", "send"])
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--messages", type=int, default=50)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--language", choices=CONVERSATIONS, default="en")
    parser.add_argument("--db", help=argparse.SUPPRESS)
    parser.add_argument("--name", help=argparse.SUPPRESS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = args.db or f"{folder}/runs.db"
        if args.what == "send":
            asyncio.run(send(db, args.name, args.messages))
        elif args.what == "real":
            model = Model(args.model, base_url=args.base_url, temperature=0, max_tokens=300)
            asyncio.run(real(db, model, args.language))
        else:
            asyncio.run(
                length(db, args.turns) if args.what == "length" else order(db, args.messages)
            )


if __name__ == "__main__":
    main()
