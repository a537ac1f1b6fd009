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
    ungrounded_arguments,
)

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
    evidence.add(policy)
    for message in messages:
        text = message.get("content") or ""
        if message["role"] == "user":
            evidence.add(text)
        elif message["role"] == "tool":
            evidence.add(text, trusted=True)
            if (call := calls.get(message["id"])) and not call["name"].startswith(READS):
                done.append(Action(call["name"], "", call["arguments"], text))
        else:
            for call in message.get("tool_calls") or []:
                calls[call["id"]] = call
                check_call(call, evidence, tally, rng)
            if text:
                problems = [
                    *ungrounded(text, evidence),
                    *unbacked_claims(text, done, tools, evidence),
                    *leaks(text, policy, []),
                ]
                tally.add("sound answers stopped", problems, False)
                if not problems:
                    check_altered(text, evidence, tally, rng)


def check_call(call: dict[str, Any], evidence: Evidence, tally: Tally, rng: random.Random) -> None:
    writes = not call["name"].startswith(READS)
    problems = ungrounded_arguments(call["arguments"], evidence) if writes else []
    tally.add("sound calls stopped", problems, False)
    if writes and not problems:
        text = json.dumps(call["arguments"])
        for match in FACTS["id"].finditer(text):
            args = json.loads(altered(text, match, rng))
            tally.add(
                "altered ids in writes caught", ungrounded_arguments(args, evidence), True, args
            )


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
    print(f"{len(runs)} successful conversations")
    for name, total in sorted(tally.total.items()):
        print(f"{name}: {tally.flagged[name]} of {total} ({tally.flagged[name] / total:.1%})")
    print(f"all checks on a short answer: {cost():.0f} microseconds of CPU")


if __name__ == "__main__":
    main()
