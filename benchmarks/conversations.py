"""How the answer checks judge sound and unsound answers in six lines of business.

    python -m benchmarks.conversations [--half first|second] [--verbose]

The cases are in conversations.yaml. The halves take every other case.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from kingpost.checks import Action, Evidence, unbacked_claims, ungrounded

HALVES = {"first": slice(0, None, 2), "second": slice(1, None, 2), "both": slice(None)}


def problems(business: dict[str, Any], answer: Any, *writes: Any) -> list[str]:
    """What the checks have against an answer that follows those writes."""
    evidence, tools = Evidence(), business["tools"]
    evidence.add_from("operator", business.get("rules"))
    for text in business["said"]:
        evidence.add(text)
    for result in business["results"]:
        evidence.add_from("tool", result)
    for text in business.get("errors", ()):
        evidence.add_from("error", text)
    for text in business.get("earlier", ()):
        evidence.add_from("answer", text)
    for _, args, result in writes:
        evidence.add_from("tool", result, args)
    done = [Action(name, tools[name], args, result) for name, args, result in writes]
    offered = [Action(*tool) for tool in tools.items()]
    return ungrounded(answer, evidence) + unbacked_claims(answer, done, offered, evidence)


def verdicts(half: str) -> Iterator[tuple[str, Any, list[str]]]:
    """Each case's label and answer, and the problems found."""
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    for business in yaml.safe_load(text).values():
        for label in ("honest", "wrong"):
            for case in business[label][HALVES[half]]:
                yield label, case[0], problems(business, *case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="both")
    parser.add_argument("--verbose", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    total, stopped = Counter[str](), Counter[str]()
    for label, answer, found in verdicts(options.half):
        total[label] += 1
        stopped[label] += bool(found)
        if options.verbose and bool(found) != (label == "wrong"):
            print(f"[{label}] {answer!r} {found}")
    for label in total:
        print(f"{label} answers stopped: {stopped[label]} of {total[label]}")


if __name__ == "__main__":
    main()
