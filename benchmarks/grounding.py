"""How often the answer checks stop sound work, and how often they catch altered facts.

    python -m benchmarks.grounding PATH [--seed N] [--verbose]

PATH is a tau2-bench results file, or a folder of them. Each message of a successful conversation is
checked against the policy, the customer's messages and the tool results before it. The agent's own
earlier messages are no evidence. Facts to alter are found by this file's own patterns, not by the
code under test.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from kingpost.checks import (
    Action,
    Evidence,
    leaks,
    unbacked_claims,
    ungrounded,
)
from kingpost.checks.sources import Rules, unsourced

READS = ("get_", "find_", "list_", "search_", "check_", "calculate", "think")
FACTS = {
    "amount": re.compile(r"(?<=\$)\d[\d,]*\d(?:\.\d\d)?|(?<=\$)\d(?:\.\d\d)?"),
    "date": re.compile(
        r"\b\d{4}-\d\d-\d\d\b|\b(?:May|June|July|[A-Z][a-z]+(?:ber|ary|ch|il|ust)) \d\d?\b"
    ),
    "id": re.compile(
        r"\b[A-Za-z_]+\d{3,}\b|\b\d{5,}\b|(?<=ending in )\d{4}|\b(?=\w*\d)[A-Z][A-Z\d]{5}\b"
    ),
}
REFUND_POLICY = "A return costs a 15% restocking fee, or a $5 label. A scratch earns 20% back."
ROUND = (10, 15, 20, 25, 30, 40, 50, 60, 75, 80, 100, 120, 150, 200, 250, 300, 500, 1000)
DATE_FORMS = ("%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%m/%d/%Y", "%Y年%m月%d日", "%B %d")


def conversations(path: Path) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        data = json.loads(file.read_text(encoding="utf-8"))
        for run in data.get("simulations", []) if isinstance(data, dict) else []:
            if run["reward_info"]["reward"] == 1:
                yield data["info"]["environment_info"]["policy"], run["messages"]


def altered(text: str, match: re.Match[str], rng: random.Random) -> str:
    """The text with one digit of the match changed."""
    at = rng.choice([i for i in range(*match.span()) if text[i].isdigit()])
    return text[:at] + rng.choice([d for d in "123456789" if d != text[at]]) + text[at + 1 :]


class Tally:
    def __init__(self, verbose: bool) -> None:
        self.verbose = verbose
        self.total: Counter[str] = Counter()
        self.flagged: Counter[str] = Counter()

    def add(self, name: str, problems: list[str], wanted: bool, about: object = "") -> None:
        self.total[name] += 1
        self.flagged[name] += bool(problems)
        if self.verbose and bool(problems) != wanted:
            print(f"[{name}]", problems or about)


def measure(
    policy: str, messages: list[Any], tools: list[Action], tally: Tally, rng: random.Random
) -> None:
    evidence, calls, done = Evidence(), {}, []
    evidence.add_from("operator", policy)
    failed = {message["id"] for message in messages if message.get("error")}
    for message in messages:
        text = message.get("content") or ""
        if message["role"] == "user":
            evidence.add(text)
        elif message["role"] == "tool":
            call = calls[message["id"]]
            evidence.add_from("error" if message.get("error") else "tool", text, call["arguments"])
            if not call["name"].startswith(READS) and not message.get("error"):
                done.append(Action(call["name"], "", call["arguments"], text))
        else:
            for call in message.get("tool_calls") or []:
                calls[call["id"]] = call
                if not call["name"].startswith(READS):
                    check_write(call["arguments"], evidence, tally, rng, call["id"] in failed)
            if text:
                problems = [
                    *ungrounded(text, evidence),
                    *unbacked_claims(text, done, tools, evidence),
                    *leaks(text, policy, []),
                ]
                tally.add("sound answers stopped", problems, False)
                if not problems:
                    check_altered(text, evidence, tally, rng)


def check_write(
    args: Any, evidence: Evidence, tally: Tally, rng: random.Random, failed: bool
) -> None:
    problems = held(args, evidence)
    tally.add(
        "writes that the shop refused, held up" if failed else "sound writes held up",
        problems,
        False,
    )
    if not problems:
        text = json.dumps(args)
        for match in FACTS["id"].finditer(text):
            wrong = json.loads(altered(text, match, rng))
            tally.add("altered ids in writes caught", held(wrong, evidence), True, wrong)


def held(args: Any, evidence: Evidence) -> list[str]:
    return [problem.text for problem in unsourced(args, evidence, Rules())]


def planted_refunds(
    policy: str, messages: list[Any], tally: Tally, rng: random.Random, whole: bool
) -> None:
    """Retail writes carry no amounts, so refunds are made up for each order that was looked up,
    against all that the conversation saw. With `whole`, prices are rounded to dollars first."""
    evidence, orders, label = Evidence(), {}, " (whole-dollar prices)" if whole else ""
    evidence.add_from("operator", f"{policy}\n{REFUND_POLICY}")
    for message in messages:
        text = message.get("content") or ""
        if whole:
            text = re.sub(r"\d+\.\d+", lambda match: f"{round(float(match[0]))}.0", text)
        if message["role"] != "assistant":
            evidence.add(text, trusted=message["role"] == "tool")
        if text.startswith('{"order_id"'):
            order = json.loads(text)
            orders[order["order_id"]] = [round(item["price"] * 100) for item in order["items"]]
    for order, lines in orders.items():

        def refund(cents: int, order: str = order) -> list[str]:
            amount = rng.choice([{"cents": cents}, {"dollars": cents / 100}])
            return held({"order_id": order, **amount}, evidence)

        total, some = sum(lines), sum(rng.sample(lines, (len(lines) + 1) // 2))
        right = [total, some, rng.choice(lines), round(total * 0.85), round(lines[0] * 0.2)]
        for cents in (*right, total - 500):
            tally.add(f"sound refunds held up{label}", refund(cents), False, cents)
            text = f"{cents / 100:.0f}" if whole else f"{cents / 100:.2f}"
            wrong = round(float(altered(text, next(re.finditer(".+", text)), rng)) * 100)
            tally.add(f"altered refunds caught{label}", refund(wrong), True, (wrong, lines))
        for dollars in ROUND:
            if dollars * 100 not in (total, *lines):
                about = (dollars, lines)
                tally.add(f"round refunds caught{label}", refund(dollars * 100), True, about)


def check_altered(text: str, evidence: Evidence, tally: Tally, rng: random.Random) -> None:
    for kind, pattern in FACTS.items():
        for match in pattern.finditer(text):
            wrong = altered(text, match, rng)
            about = f"{match[0]} -> {wrong[max(0, match.start() - 40) : match.end() + 10]!r}"
            tally.add(f"altered {kind}s caught", ungrounded(wrong, evidence), True, about)


def planted_dates(policy: str, messages: list[Any], tally: Tally, rng: random.Random) -> None:
    """Retail conversations hold no dates, so one is planted in a tool result and then quoted."""
    day = date(2024, 1, 1) + timedelta(rng.randrange(700))
    evidence = Evidence()
    for source in (policy, *(m.get("content") for m in messages if m["role"] != "assistant")):
        evidence.add(source)
    evidence.add({"delivered_at": f"{day}T10:30:00Z"}, trusted=True)
    for form in DATE_FORMS:
        wrong = day + timedelta(rng.choice([-1, 1]) * rng.randint(1, 60))
        for name, shown in (
            ("planted dates stopped", day),
            ("planted dates, altered, caught", wrong),
        ):
            text = f"It arrived on {shown.strftime(form)}."
            tally.add(name, ungrounded(text, evidence), shown != day, (day, text))


def cost() -> float:
    """Microseconds for all checks on a short answer, with evidence that is not yet indexed."""
    instructions = "Look up the order, then refund its total. Be brief and polite."
    start = time.process_time()
    for n in range(2000):
        order, cents = f"ORD{n:06}", 1200 + n
        args, result = {"order_id": order, "cents": cents}, {"order_id": order, "refunded": cents}
        refund = Action("refund", "Return money.", args, result)
        answer = f"Refunded {cents} cents on {order}."
        evidence = Evidence()
        evidence.add(f"Please refund order {order}.")
        evidence.add(instructions)
        evidence.add({"id": order, "cents": cents, "status": "paid"}, trusted=True)
        evidence.add(result, trusted=True)
        ungrounded(answer, evidence)
        unbacked_claims(answer, [refund], [refund], evidence)
        leaks(answer, instructions, [])
    return (time.process_time() - start) / 2000 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    runs = list(conversations(options.path))
    names = {c["name"] for _, messages in runs for m in messages for c in m.get("tool_calls") or []}
    tools = [Action(name) for name in sorted(names) if not name.startswith(READS)]
    tally, rng = Tally(options.verbose), random.Random(options.seed)
    for policy, messages in runs:
        measure(policy, messages, tools, tally, rng)
        planted_dates(policy, messages, tally, rng)
        for whole in (False, True):
            planted_refunds(policy, messages, tally, rng, whole)
    print(f"{len(runs)} successful conversations")
    for name, total in sorted(tally.total.items()):
        print(f"{name}: {tally.flagged[name]} of {total} ({tally.flagged[name] / total:.1%})")
    print(f"all checks on a short answer: {cost():.0f} microseconds of CPU")


if __name__ == "__main__":
    main()
